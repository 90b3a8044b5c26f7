// The pictures of the pendulum lab. They draw the snapshots and results that worker.js sends.
import { Chart, clamp, fixed, html, key, mean, range, status, write } from "./draw.js";

export const SIDES = [
  { name: "With depression", color: COLOR.mechanism },
  { name: "No depression", color: COLOR.baseline },
];
const UPRIGHT = Math.PI / 4;
const NO_MARGINS = { left: 0, right: 0, top: 0, bottom: 0 };
const signed = (x) => (Math.abs(x) < 1e5 ? fixed(x, 2) : x.toExponential(1).replace("-", "−"));

/** A canvas for `drawPendulum`. */
export const pendulumChart = (name, height) =>
  new Chart(`${name}: the pendulum`, height, NO_MARGINS);

/** A diverged agent's pendulum is not drawn, since it could be taken for one that balances. */
export function drawPendulum(chart, { theta, a, diverged }, color) {
  const half = (1.25 * chart.canvas.clientWidth) / chart.heightFor();
  chart.begin([-half, half], [-1.25, 1.25]);
  const at = (angle, radius = 1) => [radius * Math.sin(angle), radius * Math.cos(angle)];
  const arc = (from, to, radius) => range(41).map((i) => at(from + ((to - from) * i) / 40, radius));
  chart.line(arc(0, 2 * Math.PI, 1), { alpha: 0.15, width: 1 });
  chart.line([[0, 0], ...arc(-UPRIGHT, UPRIGHT, 1)], { fill: true, alpha: 0.1 });
  if (diverged) {
    chart.text("✕", 0, 0.1, { color, size: 34, weight: 700 });
    return chart.text("diverged", 0, -0.45, { weight: 600 });
  }
  // The motor's push, as an arrow round the pivot.
  const turn = a ? 1 : -1;
  const push = { color: a ? COLOR.right : COLOR.left, width: 3 };
  const tip = theta + 1.4 * turn;
  chart.line(arc(theta, tip, 0.4), push);
  chart.line([at(tip, 0.27), at(tip + 0.5 * turn, 0.42), at(tip, 0.53)], { ...push, fill: true });
  chart.line([[0, 0], at(theta)], { width: 3 });
  chart.dot(0, 0, 3.5);
  chart.dot(...at(theta), 9, { color });
}

/** The grid over θ and ω. `shade(s)` gives a cell's style, or nothing to leave it blank. */
function drawPlane(chart, title, { cells, trail, theta, omega }, limit, shade) {
  const edge = (i) => limit * ((2 * i) / cells - 1);
  const inside = (point) => point.map((x) => clamp(x, -limit, limit));
  chart.begin([-limit, limit], [-limit, limit]);
  chart.box(-limit, -limit, limit, limit, { alpha: 0.05 });
  chart.box(-UPRIGHT, -limit, UPRIGHT, limit, { alpha: 0.1 });
  for (let s = 0; s < cells * cells; s++) {
    const row = Math.floor(s / cells);
    const column = s % cells;
    const style = shade(s);
    if (style) chart.box(edge(row), edge(column), edge(row + 1), edge(column + 1), style);
  }
  chart.line(trail.map(inside), { width: 1 });
  chart.dot(...inside([theta, omega]), 3);
  const ticks = (name) => [
    [-0.92 * limit, "−4π"],
    [0, name],
    [0.92 * limit, "4π"],
  ];
  chart.axes({ xTicks: ticks("θ"), yTicks: ticks("ω"), title, grid: false });
}

/** One agent: its pendulum, its d(s) and its policy. */
export function agentPanel({ name, color }, task) {
  const margins = { left: 27, right: 2, bottom: 20 };
  const plane = (what) => new Chart(`${name}: ${what} on the phase plane`, (w) => w + 13, margins);
  const rod = pendulumChart(name, 124);
  const [rates, policy] = [plane("d(s)"), plane("the policy")];
  const [readout, warning] = [html("p.readout"), status("p.aside")];
  const stage = html("div.stage", rod.canvas, readout);
  const planes = html("div.pair", rates.canvas, policy.canvas);

  function draw(agent) {
    const { q, d, visits, standing, over, diverged } = agent;
    drawPendulum(rod, agent, color);
    drawPlane(rates, "Depression, 1 − d", agent, task.limit, (s) => {
      return d[s] < 0.99 && { color, alpha: Math.sqrt(1 - d[s]) };
    });
    drawPlane(policy, "Policy", agent, task.limit, (s) => {
      const lead = q[2 * s + 1] - q[2 * s];
      return visits[s] && (lead ? { color: lead > 0 ? COLOR.right : COLOR.left } : { alpha: 0.15 });
    });
    const lines = [
      `trial ${standing.length + !over}, t = ${fixed(agent.t * task.dt, 2)} s`,
      `δ = ${signed(agent.delta)}, α·d·e = ${fixed(agent.gain, 2)}`,
      `largest |Q| = ${signed(q.reduce((most, value) => Math.max(most, Math.abs(value))))}`,
      agent.nSuccess ? `N_success = ${agent.nSuccess}` : `successes: ${agent.successes}`,
    ];
    if (diverged) lines[0] = `diverged in trial ${diverged}`;
    write(readout, lines.join("\n"));
    const explanation =
      `${name}: diverged in trial ${diverged}, where δ passed a million times the largest ` +
      `reward or penalty. Updates moved a value by up to α·d·e = ${fixed(agent.peakGain, 1)} ` +
      "times its error. An update that overshoots feeds the next error, so Q kept growing. " +
      "The agent has stopped.";
    write(warning, diverged ? explanation : "");
  }
  return { element: html("div.agent", key(name, color, "dot"), stage, planes), warning, draw };
}

/** T_stand in each trial as dots, under its mean over the last ten. */
export function drawStanding(chart, agents, task, least = 1, title = "Seconds upright, T_stand") {
  const trials = Math.max(least, ...agents.map((agent) => agent.standing.length));
  const last = 100 * Math.ceil(trials / 100);
  const success = task.success_steps * task.dt;
  chart.begin([0, last], [0, 2 * success]).axes({
    xTicks: range(5).map((i) => (i * last) / 4),
    yTicks: [0, success, 2 * success],
    xLabel: "trial",
    title,
  });
  chart.segment([0, success], [last, success], { dash: [4, 4], width: 1, alpha: 0.6 });
  chart.text("success", 0, success, { align: "left", dx: 4, dy: -8, size: 11, alpha: 0.75 });
  agents.forEach(({ standing, diverged }, i) => {
    const { color } = SIDES[i];
    standing.forEach((seconds, n) => chart.dot(n + 1, seconds, 1.6, { color, alpha: 0.6 }));
    const recent = (n) => standing.slice(Math.max(0, n - 9), n + 1);
    chart.line(
      standing.map((_, n) => [n + 1, mean(recent(n))]),
      { color, width: 2 },
    );
    if (diverged) chart.text("✕", diverged, 0, { color, size: 16, weight: 700 });
  });
}
