// What the labs share: elements, charts on a canvas, and when to redraw them.
// `COLOR`, the palette of figures/style.py, is put above this file by lab.py.
import { draggable, onGesture } from "./gestures.js";
import { mendSliders } from "./sliders.js";

export const range = (n) => Array.from({ length: n }, (_, i) => i);
export const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** A slider's value, less the noise in its last digits. */
export const tidy = (x) => (Number.isInteger(x) ? x : +x.toPrecision(3));

export const fixed = (x, digits) =>
  x
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

/** An element, from a selector such as "p.note". Strings among the children stay plain text. */
export function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

export const button = (label, onclick) => Object.assign(html("button", label), { onclick });

/** A line of text that screen readers announce when it changes. */
export const status = (selector) => Object.assign(html(selector), { role: "status" });

/** Replace an element's text, unless it is the same: that would undo the reader's selection. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** An entry of a legend. The shape is "line", "dashed", "dot", "patch", "long" or "short". */
export function key(label, color, shape = "line") {
  const mark = html(`i.${shape}`);
  mark.style.color = color;
  return html("span.key", mark, label);
}

/** Set some of the view's traits. The linked controls follow. */
export function assign(model, values) {
  model.set(values);
  model.save_changes();
}

/** A canvas that is drawn on in the units of the data. Marks default to the colour of the text. */
export class Chart {
  /** `height` is in pixels, or is a function of the width. */
  constructor(description, height, margins = {}) {
    this.canvas = Object.assign(html("canvas"), { role: "img", ariaLabel: description });
    this.pen = this.canvas.getContext("2d");
    this.heightFor = typeof height === "function" ? height : () => height;
    this.margins = { left: 36, right: 12, top: 22, bottom: 36, ...margins };
  }

  /** Clear the canvas, fit it to its box, and set the limits of the two axes. */
  begin(xLimits, yLimits) {
    const { canvas, pen } = this;
    this.width = canvas.clientWidth;
    this.height = Math.round(this.heightFor(this.width));
    canvas.style.height = `${this.height}px`;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = "round";
    ({ color: this.ink, fontFamily: this.font } = getComputedStyle(canvas));
    return this.limits(xLimits, yLimits);
  }

  /** Set the limits. `rows` gives the top and bottom in pixels, to stack plots on one canvas. */
  limits([x0, x1], [y0, y1], rows = [this.margins.top, this.height - this.margins.bottom]) {
    const [left, right, top, bottom] = [
      this.margins.left,
      this.width - this.margins.right,
      ...rows,
    ];
    this.x = (x) => left + ((x - x0) / (x1 - x0)) * (right - left);
    this.y = (y) => bottom - ((y - y0) / (y1 - y0)) * (bottom - top);
    this.fromPixels = (x, y) => [
      x0 + ((x - left) / (right - left)) * (x1 - x0),
      y0 + ((bottom - y) / (bottom - top)) * (y1 - y0),
    ];
    return Object.assign(this, { x0, x1, y0, y1 });
  }

  /** Ticks are numbers, or [position, label]. Each y tick gets a faint rule, if `grid` is set. */
  axes({ xTicks = [], yTicks = [], xLabel = "", title = "", grid = true }) {
    const { x0, x1, y0, y1 } = this;
    const soft = { alpha: 0.75, size: 11 };
    const labelled = (tick) => (Array.isArray(tick) ? tick : [tick, `${tick}`.replace("-", "−")]);
    for (const [y, label] of yTicks.map(labelled)) {
      if (grid) this.segment([x0, y], [x1, y], { alpha: 0.12, width: 1 });
      this.text(label, x0, y, { ...soft, align: "right", dx: -5 });
    }
    for (const [x, label] of xTicks.map(labelled)) this.text(label, x, y0, { ...soft, dy: 12 });
    this.text(xLabel, (x0 + x1) / 2, y0, { alpha: 0.75, dy: 27 });
    this.text(title, x0, y1, { align: "left", dy: -12, weight: 600 });
  }

  #style({ color = this.ink, alpha = 1, width = 1.6, dash = [] }) {
    const style = { strokeStyle: color, fillStyle: color, globalAlpha: alpha, lineWidth: width };
    Object.assign(this.pen, style).setLineDash(dash);
    this.pen.beginPath();
    return this.pen;
  }

  /** A line through some [x, y] points, or with `fill` the shape that they enclose. */
  line(points, style = {}) {
    const pen = this.#style(style);
    for (const [x, y] of points) pen.lineTo(this.x(x), this.y(y));
    style.fill ? pen.fill() : pen.stroke();
  }

  segment(from, to, style) {
    this.line([from, to], style);
  }

  /** A curve, lightly shaded down to zero. */
  area(points, style = {}) {
    const ends = [
      [points.at(-1)[0], 0],
      [points[0][0], 0],
    ];
    this.line([...points, ...ends], { ...style, fill: true, alpha: 0.15 });
    this.line(points, style);
  }

  dot(x, y, radius, style = {}) {
    const pen = this.#style(style);
    pen.arc(this.x(x), this.y(y), radius, 0, 2 * Math.PI);
    style.hollow ? pen.stroke() : pen.fill();
  }

  /** A rectangle, on whole pixels of the screen so that neighbours leave no seam. */
  box(xFrom, yFrom, xTo, yTo, style = {}) {
    const snap = (pixel) => Math.round(pixel * devicePixelRatio) / devicePixelRatio;
    const [x, y, x2, y2] = [this.x(xFrom), this.y(yFrom), this.x(xTo), this.y(yTo)].map(snap);
    this.#style(style)[style.hollow ? "strokeRect" : "fillRect"](x, y, x2 - x, y2 - y);
  }

  text(label, x, y, { dx = 0, dy = 0, align = "center", size = 12, weight = 400, ...style } = {}) {
    const font = `${weight} ${size}px ${this.font}`;
    const pen = Object.assign(this.#style(style), {
      font,
      textAlign: align,
      textBaseline: "middle",
    });
    const room = align === "left" ? this.width - this.x(x) - dx : this.width; // or it is narrowed
    pen.fillText(label, this.x(x) + dx, this.y(y) + dy, room);
  }

  /** Where a pointer is, in the latest limits. */
  pointedAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.fromPixels(event.clientX - left, event.clientY - top);
  }

  /** Call `move(x, y)` when the canvas is tapped, and while it is dragged on. */
  onDrag(move) {
    const report = (event) => move(...this.pointedAt(event));
    onGesture(draggable(this.canvas), { tap: report, drag: report });
  }
}

/**
 * Run `draw` whenever a trait, the width or the theme changes, at most once a frame.
 * Returns a function that asks for one more run.
 */
export function keepDrawn({ model, el, signal }, draw) {
  let due = false;
  const redraw = () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      if (el.clientWidth) draw();
    });
  };
  const theme = new MutationObserver(redraw);
  for (const root of [document.documentElement, document.body]) {
    theme.observe(root, { attributeFilter: ["data-theme", "data-jp-theme-name"] });
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
  let lab = null; // the box round the view and its controls, once the view has its place
  const size = new ResizeObserver(() => {
    if (!lab && (lab = el.parentElement)) mendSliders(lab, { model, signal });
    redraw();
  });
  size.observe(el);
  model.on("change", redraw);
  signal.addEventListener("abort", () => [theme, size].forEach((x) => x.disconnect()));
  return redraw;
}

/** A play and pause button. While it plays in sight, `tick(seconds)` is called at every frame. */
export function player({ el, signal }, tick) {
  let frame, last;
  const loop = (now) => {
    frame = requestAnimationFrame(loop);
    const { top, bottom } = el.parentElement.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) tick(clamp((now - last) / 1000, 0, 0.1));
    last = now;
  };
  const toggle = button("Play", () => play(toggle.textContent === "Play"));
  const play = (on) => {
    cancelAnimationFrame(frame);
    write(toggle, on ? "Pause" : "Play");
    if (on) [frame, last] = [requestAnimationFrame(loop), performance.now()];
  };
  toggle.className = "primary";
  signal.addEventListener("abort", () => play(false));
  return { toggle, play };
}
