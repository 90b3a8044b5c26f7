// The rat in the maze, at one moment of one trial. It shows a live rat and a recorded one alike.
import { Chart, assign, clamp, fixed, html, key, mean, range, write } from "./draw.js";

const ARMS = ["left", "right"];
export const SLOWDOWN = 5; // playback takes this many times as long as the simulated time
// The rat's way through each phase when it turns right. The left is its mirror image.
// prettier-ignore
const ROUTES = {
  delay: [[0, -1], [0, -0.8]],
  go: [[0, -0.8], [0, 0.2]],
  approach: [[0, 0.2], [0, 1]],
  reward: [[0, 1], [1, 1], [1, 1]],
  return: [[1, 1], [1, -1], [0, -1]],
};

/** The point at some fraction of a route's legs. */
function along(route, fraction) {
  const legs = route.length - 1;
  const leg = Math.min(Math.floor(fraction * legs), legs - 1);
  const [from, to] = route.slice(leg);
  return from.map((x, i) => x + (to[i] - x) * (fraction * legs - leg));
}

function drawMaze(chart, trial, phase, fraction) {
  chart.begin([-1.3, 1.3], [-1.25, 1.25]);
  // prettier-ignore
  const corridors = [[0, -1], [0, 1], [1, 1], [1, -1], [-1, -1], [-1, 1], [0, 1]];
  chart.line(corridors, { width: 20, alpha: 0.12 });
  ARMS.forEach((arm, i) => {
    const x = 2 * i - 1;
    chart.dot(x, 1, 13, { color: COLOR[arm] });
    chart.text(`${arm}: ${Math.round(100 * trial.chances[i])}%`, 0.85 * x, 1, { dy: -23 });
  });
  const side = 2 * trial.arm - 1;
  const [x, y] = along(ROUTES[phase], fraction);
  chart.dot(side * x, y, 7);
  if (phase === "reward" && fraction >= 0.5)
    chart.text(trial.reward ? "reward" : "nothing", 0.5 * side, 0.6, { weight: 600 });
}

/** Each arm's value and chance of reward, between the choices made so far. Long ticks paid. */
function drawSession(chart, trials, { now, span, decided }) {
  const first = Math.max(0, now - span);
  chart.begin([first + 0.5, first + span + 0.5], [-0.25, 1.25]).axes({
    xTicks: range(5).map((i) => first + Math.max(1, Math.round((i * span) / 4))),
    yTicks: [[-0.15, "right"], 0, 0.5, 1, [1.15, "left"]],
    xLabel: "trial",
    title: "Choices, and the critic’s values",
    grid: false,
  });
  const shown = trials
    .slice(first, first + span)
    .map((trial, i) => ({ ...trial, n: first + i + 1 }));
  const past = shown.filter(({ n }) => n < now || (n === now && decided));
  ARMS.forEach((arm, i) => {
    const color = COLOR[arm];
    const chances = shown.flatMap(({ n, chances }) =>
      [-0.5, 0.5].map((edge) => [n + edge, chances[i]]),
    );
    chart.line(chances, { color, dash: [3, 3], width: 1 });
    chart.line(
      past.map(({ n, values }) => [n, clamp(values[i], -0.05, 1.05)]),
      { color, width: 2 },
    );
  });
  for (const { n, arm, reward } of past) {
    const [base, out] = arm ? [-0.09, -1] : [1.09, 1];
    const style = { color: COLOR[ARMS[arm]], width: 1.3 };
    chart.segment([n, base], [n, base + out * (reward ? 0.15 : 0.05)], style);
  }
  chart.segment([now, -0.25], [now, 1.25], { width: 1 });
}

function shadePhases(chart, phases) {
  phases.forEach(
    ({ start, end }, i) => i % 2 && chart.box(start, chart.y0, end, chart.y1, { alpha: 0.06 }),
  );
}

/** The spikes so far. `spikes` holds them by nucleus, arm, neuron and bin. */
function drawRasters(chart, { spikes }, { nuclei, neurons, phases, length, bin }, time) {
  const [rows, bins] = [2 * neurons, length / bin];
  const pitch = rows + 3;
  const tall = nuclei.length * pitch;
  chart.begin([0, length], [tall, 0]).axes({
    yTicks: nuclei.map((name, i) => [(i + 0.5) * pitch, name]),
    grid: false,
  });
  shadePhases(chart, phases);
  phases.forEach(({ name, start, end }, i) => {
    const stagger = chart.width < 480 && i % 2 ? -20 : -8;
    chart.text(name, (start + end) / 2, 0, { dy: stagger, size: 11 });
  });
  for (let row = 0; row < nuclei.length * rows; row++) {
    const y = Math.floor(row / rows) * pitch + (row % rows) + 1.5;
    const color = COLOR[ARMS[Math.floor((row % rows) / neurons)]];
    for (let at = 0; at * bin < time; at++)
      if (spikes[row * bins + at]) chart.box(at * bin, y, (at + 0.6) * bin, y + 0.9, { color });
  }
  chart.segment([time, 0], [time, tall], { width: 1.5 });
}

/** The decoded output from which the choice is read, so far. It has a pair of values a bin. */
function drawOutput(chart, { output }, { readout, phases, length, bin }, time) {
  chart.begin([0, length], [-0.05, 1.05]).axes({
    xTicks: range(Math.floor(length / 100) + 1).map((i) => 100 * i),
    yTicks: [0, 0.5, 1],
    xLabel: "time in the trial (ms)",
    title: `Decoded output of the ${readout}`,
  });
  shadePhases(chart, phases);
  ARMS.forEach((arm, i) => {
    const point = (at) => [(at + 0.5) * bin, clamp(output[2 * at + i], -0.05, 1.05)];
    chart.line(range(Math.floor(time / bin)).map(point), { color: COLOR[arm], width: 2 });
  });
  chart.segment([time, -0.05], [time, 1.05], { width: 1.5 });
}

/** What has happened by some moment of a trial, and no more. */
function describe(trial, detail, { readout, phases, bin, tie }, time) {
  const [approach, reward] = phases.slice(2);
  if (time < approach.end) return "The rat has not chosen yet.";
  const bins = range((approach.end - approach.start) / bin).map((i) => approach.start / bin + i);
  const [left, right] = [0, 1].map((arm) => mean(bins.map((at) => detail.output[2 * at + arm])));
  const gap = Math.abs(left - right);
  const digits = gap < 0.001 ? 4 : 3; // enough to show which is the larger
  const outputs =
    gap < tie
      ? "favoured neither arm, so a coin chose"
      : `gave ${fixed(left, digits)} for left and ${fixed(right, digits)} for right`;
  const choice = `Over the approach, the ${readout} ${outputs}. The rat goes ${ARMS[trial.arm]}`;
  if (time < (reward.start + reward.end) / 2) return `${choice}.`;
  return `${choice}, and is ${trial.reward ? "" : "not "}rewarded.`;
}

/** Add the charts to a view, below some buttons. Returns their layout, and what draws them. */
export function mazeView({ model, el }, ...buttons) {
  const layout = { ...model.get("layout_of_trial"), length: 0 }; // times are in milliseconds
  layout.phases = layout.phases.map(([name, ms]) => ({
    name,
    start: layout.length,
    end: (layout.length += ms),
  }));
  const { length, bin } = layout;
  const maze = new Chart("The maze, and where the rat is", 200, { left: 4, right: 4, bottom: 4 });
  const session = new Chart("Choices and values in every trial", (w) => (w < 400 ? 170 : 200));
  const rasters = new Chart("Spikes of each nucleus in this trial", 340, {
    left: 58,
    top: 28,
    bottom: 2,
  });
  const output = new Chart(
    "The output from which the choice is read",
    (w) => (w < 400 ? 115 : 140),
    { left: 58 },
  );
  for (const chart of [rasters, output])
    chart.onDrag((x) => assign(model, { time: clamp(bin * Math.round(x / bin), 0, length) }));
  const readout = html("p.readout.tall");
  const legend = html(
    "p.legend",
    ...ARMS.map((arm) => key(arm, COLOR[arm], "patch")),
    key("value", "inherit"),
    key("chance of reward", "inherit", "dashed"),
    key("rewarded choice", "inherit", "long"),
    key("unrewarded", "inherit", "short"),
  );
  el.append(
    html("div.bar", ...buttons),
    readout,
    html("div.maze", maze.canvas, session.canvas, legend, rasters.canvas, output.canvas),
  );
  for (const [name, chart] of Object.entries({ track: maze, session, rasters, output }))
    chart.canvas.classList.add(name);

  /** `detail` has the spikes and the output of trial `now`. The session's chart spans `span` trials. */
  function draw(trials, now, span, detail) {
    const [trial, time] = [trials[now - 1], model.get("time")];
    const { name, start, end } = layout.phases.findLast((phase) => phase.start <= time);
    drawMaze(maze, trial, name, (time - start) / (end - start));
    drawSession(session, trials, { now, span, decided: time >= layout.phases[3].end });
    drawRasters(rasters, detail, layout, time);
    drawOutput(output, detail, layout, time);
    write(readout, `Trial ${now}, ${name}. ${describe(trial, detail, layout, time)}`);
  }

  let owed = 0;
  /** Move on by some seconds of playback. Returns whether the trial is over. */
  function playOn(seconds) {
    owed += (1000 * seconds) / SLOWDOWN;
    const time = Math.round(model.get("time") + owed - (owed % bin));
    owed %= bin;
    assign(model, { time: Math.min(time, length) });
    return time > length;
  }
  return { draw, playOn, session, length };
}
