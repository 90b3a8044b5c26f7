// The synapse lab. It keeps only which steps had a spike, and works out both equations afresh for
// each picture. So ρ and μ also act on the spikes that are already there.
import { Chart, button, fixed, html, keepDrawn, key, player, range, write } from "./draw.js";

const SHOWN = 150; // steps
const KEPT = 2000; // steps, long enough for older spikes to be forgotten
const FIRST_SPIKES = [15, 18, 21, 24, 27, 100, 110, 120, 130, 140];

/** Eq. 4, solved exactly: D at a fraction of the way through a step that began at `d`. */
const exact = (d, spike, rho, mu, fraction = 1) =>
  1 - (1 - (spike ? rho * d : d)) * Math.exp(-mu * fraction);

/** Eq. 5: one Euler step. */
const stepped = (d, spike, rho, mu) => (spike ? rho * d : d) + mu * (1 - d);

/** D at the start of each shown step, and now. */
function strengths(equation, spikes, rho, mu) {
  const d = [1];
  for (const spike of spikes) d.push(equation(d.at(-1), spike, rho, mu));
  return d.slice(-SHOWN - 1);
}

/** Where Eq. 5 settles, just before a spike, with one in every `period` steps. */
const steadyState = (period, rho, mu) =>
  (1 - (1 - mu) ** period) / (1 - (rho - mu) * (1 - mu) ** (period - 1));

function render(view) {
  const { model, el } = view;
  const dt = model.get("dt");
  const period = () => model.get("periods")[model.get("rate")];
  let spikes = range(SHOWN).map((t) => FIRST_SPIKES.includes(t));
  let owed = 0; // steps that are due
  let quiet = 0; // steps since the last regular spike

  function step(tapped) {
    const regular = period() > 0 && ++quiet >= period();
    if (regular) quiet = 0;
    spikes.push(tapped || regular);
    if (spikes.length > KEPT) spikes.shift();
    redraw();
  }
  const { toggle, play } = player(view, (seconds) => {
    for (owed += seconds / dt; owed >= 1; owed--) step(false);
  });
  const stepOnce = () => (play(false), step(false));
  const clear = () => ((spikes = spikes.map(() => false)), redraw());
  model.on("change:rate", () => period() && play(true));

  const chart = new Chart("The strength of the synapse over the last three seconds", 250, {
    right: 40,
  });
  const readout = html("p.readout");
  const legend = html(
    "span",
    key("Eq. 4, exact", "inherit"),
    key("Eq. 5, in steps", COLOR.mechanism, "dot"),
  );
  const buttons = html(
    "div.bar",
    toggle,
    button("Spike", () => step(true)),
    button("Step", stepOnce),
    button("Clear", clear),
  );
  el.append(html("div.bar.spread", buttons, legend), chart.canvas, readout);

  const redraw = keepDrawn(view, () => {
    const [rho, mu] = ["rho", "mu"].map(model.get);
    const shown = spikes.slice(-SHOWN);
    const [four, five] = [exact, stepped].map((equation) => strengths(equation, spikes, rho, mu));
    chart.begin([0, SHOWN], [0, 1.15]).axes({
      xTicks: range(4).map((i) => [SHOWN - i / dt, i ? `−${i} s` : "now"]),
      yTicks: [0, 0.5, 1],
      title: "Spikes, and the strength D",
    });
    shown.forEach((spike, t) => spike && chart.segment([t, 1.06], [t, 1.15]));
    const within = (spike, t) =>
      [0, 0.5, 1].map((part) => [t + part, exact(four[t], spike, rho, mu, part)]);
    chart.line([[0, four[0]], ...shown.flatMap(within)], { width: 1.2 });
    five.forEach((d, t) =>
      chart.dot(t, d, chart.width > 500 ? 2 : 1.4, { color: COLOR.mechanism }),
    );
    // Ten release sites, of which the share D hold a vesicle.
    for (const site of range(10)) {
      const hollow = site + 0.5 > 10 * four.at(-1);
      chart.dot(SHOWN * (1 + 24 / (chart.width - 76)), (site + 0.5) / 10, 6, {
        hollow,
        width: 1,
        alpha: 0.5,
      });
    }

    const gap = Math.max(...four.map((d, t) => Math.abs(d - five[t])));
    let text = `Now D = ${fixed(four.at(-1), 3)} by Eq. 4, and ${fixed(five.at(-1), 3)} by Eq. 5. `;
    text += `Largest gap: ${fixed(gap, 3)}.`;
    if (period()) {
      const level = steadyState(period(), rho, mu);
      chart.segment([0, level], [SHOWN, level], { color: COLOR.mechanism, dash: [5, 4], width: 1 });
      text += ` Steady state (dashed): ${fixed(level, 3)}.`;
    }
    write(readout, text);
  });
}

export default { render };
