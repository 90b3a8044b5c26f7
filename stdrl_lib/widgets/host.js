// Runs a lab's view without ipywidgets: the browser's own controls, and a model that holds the state.
// A bad number in a box never reaches the model: sliders.js refuses it, here as under ipywidgets.
import { html, tidy } from "./draw.js";
import { onGesture } from "./gestures.js";

/** As much of anywidget's model as the labs use. */
function modelOf(state) {
  const events = new EventTarget();
  return {
    get: (name) => state[name],
    set(values) {
      const changed = Object.keys(values).filter((name) => values[name] !== state[name]);
      Object.assign(state, values);
      for (const name of changed) events.dispatchEvent(new Event(`change:${name}`));
      if (changed.length) events.dispatchEvent(new Event("change"));
    },
    on: (type, listener) => events.addEventListener(type, listener),
    save_changes() {},
  };
}

/** One labelled control, kept in step with the model. The value of one with `options` is an index. */
function control(model, { name, label, kind, options, live, ...limits }) {
  const input =
    kind === "menu"
      ? html("select", ...options.map((text, i) => new Option(text, i)))
      : Object.assign(html("input"), { type: kind === "box" ? "number" : "range" }, limits);
  const output = Object.assign(html("output"), { ariaHidden: true });
  const value = () =>
    kind === "box" ? +input.value : tidy(kind === "log" ? 10 ** input.value : +input.value);
  function say(x) {
    if (input.type === "range") output.value = input.ariaValueText = options?.[x] ?? tidy(x);
  }
  function show() {
    const x = model.get(name);
    input.value = kind === "log" ? Math.log10(x) : x;
    say(x);
  }
  const commit = () => model.set({ [name]: value() });
  // A slider jumps to a finger at once. That counts only when we know that it is not a scroll.
  let mayScroll = false;
  const trust = () => (mayScroll = false);
  onGesture(input, { tap: trust, drag: trust });
  input.addEventListener("pointerdown", (event) => (mayScroll = event.pointerType === "touch"));
  input.addEventListener("pointercancel", show);
  input.addEventListener("keydown", trust);
  input.addEventListener("input", () => (live && !mayScroll ? commit() : say(value())));
  input.addEventListener("change", () => (mayScroll ? show() : commit()));
  model.on(`change:${name}`, show);
  show();
  return html("label", label, input, ...(input.type === "range" ? [output] : []));
}

/** Put a lab in an empty element. */
export async function host(root, { classes, script, style, state }) {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const { render } = (await import(url)).default;
  const [model, el, life] = [modelOf(state), html("div"), new AbortController()];
  const panel = html("div.lab-controls", ...state.panel.map((one) => control(model, one)));
  root.append(html("style", style), html(`div.jupyter-widgets.${classes.join(".")}`, panel, el));
  render({ model, el, signal: life.signal });
}
