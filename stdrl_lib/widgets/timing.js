// The spike-timing lab: the combined rule of spiking/plasticity.py. Times are in milliseconds.
import {
  Chart,
  assign,
  button,
  clamp,
  fixed,
  html,
  keepDrawn,
  range,
  status,
  write,
} from "./draw.js";
import { draggable, onGesture } from "./gestures.js";

const SPAN = 200; // the time shown
const MOST = 6; // spikes that a neuron may have
const REACH = 24; // pixels from a spike within which a pointer takes it
const HINT = "Tap a large dot to select its spike, or drag it.";
const TRAINS = {
  pre: { name: "presynaptic", title: "Presynaptic spikes, and their trace r₁" },
  post: { name: "postsynaptic", title: "Postsynaptic spikes, and their trace o₂" },
};
const ROWS = { pre: [46, 106], post: [166, 226], weight: [266, 366] }; // in pixels
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

/** A trace just before `time`, with `tau` in seconds. A spike at that very time does not count. */
function trace(spikes, time, tau, nearest) {
  const left = spikes.filter((t) => t < time).map((t) => Math.exp((t - time) / (1000 * tau)));
  return nearest ? Math.max(0, ...left) : left.reduce((sum, x) => sum + x, 0);
}

/** The middle of the longest stretch with no spike. */
function widestGap(spikes) {
  const edges = [0, ...spikes, SPAN].sort((a, b) => a - b);
  const gaps = edges.slice(1).map((end, i) => [end - edges[i], Math.round((end + edges[i]) / 2)]);
  return gaps.sort((a, b) => b[0] - a[0])[0][1];
}

/** One neuron's row of spikes, which can be selected, and moved by a pointer or by the arrow keys. */
function spikeRow({ model, chart, selection }, train) {
  const spikes = () => model.get(train);
  const move = (i, time) =>
    assign(model, { [train]: spikes().with(i, clamp(Math.round(time), 0, SPAN)) });
  const handles = range(MOST).map((i) =>
    Object.assign(html("div.spike"), {
      role: "slider",
      tabIndex: 0,
      ariaLabel: `${TRAINS[train].name} spike ${i + 1}, in milliseconds`,
      ariaValueMin: 0,
      ariaValueMax: SPAN,
      onfocus: () => selection.set({ train, i }),
      onkeydown(event) {
        if (["Delete", "Backspace"].includes(event.key)) remove(i);
        else if (event.key in KEYS) move(i, spikes()[i] + KEYS[event.key]);
        else return;
        event.preventDefault();
      },
    }),
  );

  // On a phone the handles overlap, so a pointer takes whichever spike is nearest.
  const row = draggable(html("div.spikes", ...handles));
  row.style.top = `${ROWS[train][0] - 14}px`;
  row.onmousedown = (event) => event.preventDefault(); // which would focus the topmost handle
  function take(event) {
    const [time] = chart.pointedAt(event);
    const gaps = spikes().map((spike) => Math.abs(chart.x(spike) - chart.x(time)));
    const i = gaps.indexOf(Math.min(...gaps));
    const near = gaps[i] <= REACH;
    near ? select(i) : selection.clear();
    return near && { i, offset: spikes()[i] - time };
  }
  let held = null;
  onGesture(row, {
    tap: take,
    drag(event, first) {
      held ??= take(first);
      if (held) move(held.i, chart.pointedAt(event)[0] + held.offset);
    },
    drop: () => (held = null),
  });

  const add = button(`Add ${train}`, () => {
    assign(model, { [train]: [...spikes(), widestGap(spikes())] });
    select(spikes().length - 1);
  });
  /** The selected spike is the one that has the focus, so the keys act on it. */
  function select(i) {
    selection.set({ train, i });
    place();
    handles[i].focus({ preventScroll: true });
  }
  /** Delete a spike, and go on to the next of this neuron's. */
  function remove(i) {
    assign(model, { [train]: spikes().toSpliced(i, 1) });
    if (spikes().length) return select(Math.min(i, spikes().length - 1));
    selection.clear();
    place();
    add.focus();
  }
  function place() {
    add.disabled = spikes().length >= MOST;
    handles.forEach((handle, i) => {
      handle.hidden = i >= spikes().length;
      handle.ariaValueNow = spikes()[i] ?? 0;
      handle.style.left = `${chart.x(spikes()[i] ?? 0)}px`;
      handle.classList.toggle("selected", selection.now?.train === train && selection.now.i === i);
    });
  }
  return { train, row, add, place, remove };
}

function drawTrain(chart, train, spikes, level, readAt) {
  const { title } = TRAINS[train];
  const color = COLOR.control;
  const curve = range(SPAN + 1).flatMap((t) => [
    [t, level(t)],
    [t, level(t + 1e-9)],
  ]);
  const top = Math.max(1, Math.ceil(Math.max(...curve.map(([, y]) => y)) - 1e-6));
  const above = (pixels) => top * (1 + pixels / (ROWS[train][1] - ROWS[train][0]));
  chart.limits([0, SPAN], [0, top], ROWS[train]).axes({ yTicks: [0, top] });
  chart.text(title, 0, above(36), { align: "left", weight: 600 });
  chart.area(curve, { color });
  for (const t of spikes) {
    chart.segment([t, 0], [t, above(14)], { color, width: 1 });
    chart.dot(t, above(14), 8);
  }
  for (const t of readAt) chart.dot(t, level(t), 4, { color: COLOR.mechanism });
}

function drawWeight(chart, jumps) {
  let total = 0;
  const path = [
    [0, 0],
    ...jumps.flatMap(({ t, change }) => [
      [t, total],
      [t, (total += change)],
    ]),
  ];
  const top = 0.025 * 2 ** Math.ceil(Math.log2(Math.max(1, Math.abs(total) / 0.025)));
  chart.limits([0, SPAN], [-top, top], ROWS.weight).axes({
    xTicks: range(5).map((i) => (i * SPAN) / 4),
    yTicks: [-top, 0, top],
    xLabel: "time (ms)",
    title: "Change in the weight, in units of κα",
  });
  chart.area([...path, [SPAN, total]], { color: COLOR.mechanism, width: 2.2 });
  return total;
}

function render(view) {
  const { model, el } = view;
  const chart = new Chart("Two spike trains, their traces and the weight", 402, {
    left: 46,
    right: 14,
  });
  const selection = {
    now: null, // the train and the number of the selected spike, if there is one
    set: (spike) => ((selection.now = spike), redraw()),
    clear() {
      selection.set(null);
      el.querySelector(".spike:focus")?.blur();
    },
  };
  const rows = Object.keys(TRAINS).map((train) => spikeRow({ model, chart, selection }, train));
  const remove = button("Delete", () => {
    rows.find(({ train }) => train === selection.now?.train)?.remove(selection.now.i);
  });
  const selected = status("p.selected");
  const readout = status("p.readout");
  el.append(
    html("div.bar", ...rows.map(({ add }) => add), remove),
    selected,
    html("div.board", chart.canvas, ...rows.map(({ row }) => row)),
    readout,
    html("p.note", "Each postsynaptic spike reads both traces, at the blue dots."),
  );

  const redraw = keepDrawn(view, () => {
    const [pre, post, error, p] = ["pre", "post", "error", "triplet"].map(model.get);
    const nearest = model.get("traces") === 0;
    const r1 = (t) => trace(pre, t, p.tau_plus, nearest);
    const o2 = (t) => trace(post, t, p.tau_y, nearest);
    const change = (t) => error * r1(t) * (p.a2_plus + p.a3_plus * o2(t));

    chart.begin([0, SPAN], [0, 1]);
    for (const t of post) chart.segment([t, 0], [t, 0.93], { dash: [2, 4], width: 1, alpha: 0.4 });
    drawTrain(chart, "pre", pre, r1, post);
    drawTrain(chart, "post", post, o2, post);
    const total = drawWeight(
      chart,
      post.toSorted((a, b) => a - b).map((t) => ({ t, change: change(t) })),
    );
    for (const { place } of rows) place();
    const { train, i } = selection.now ?? {};
    const time = train && model.get(train)[i];
    remove.disabled = !train;
    write(selected, train ? `Selected: the ${TRAINS[train].name} spike at ${time} ms.` : HINT);
    write(readout, `Δω / κα = ⟨e, δ⟩ Σ r₁ (A₂ + A₃ o₂) = ${fixed(total, 5)}`);
  });
}

export default { render };
