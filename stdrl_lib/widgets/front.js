// The front page: two agents practise quickly, while a pendulum shows what each can do so far.
import { Agent } from "./agent.js";
import { Chart, button, html, keepDrawn, key, player, tidy, write } from "./draw.js";
import { SIDES, drawPendulum, drawStanding, pendulumChart } from "./pendulum_charts.js";
import { generator } from "./random.js";

const TRIALS = 400;
const PACE = 10; // trials of practice in a second
const SHOW = 10; // seconds, after which the pendulum on show hangs from rest again

/** A pendulum of its own that follows an agent's values as they change, and teaches it nothing. */
function understudy(agent) {
  return Object.assign(Object.create(agent), {
    theta: Math.PI,
    omega: 0,
    t: 0,
    random: Math.random,
  });
}

function progress({ standing, successes, nSuccess, diverged, task }) {
  if (diverged) return `Its values blew up in trial ${diverged}.`;
  if (nSuccess) return `Tenth success in trial ${nSuccess}.`;
  return `Trial ${standing.length}: ${successes} of ${task.successes} successes`;
}

function render(view) {
  const { model, el } = view;
  const [task, shared, baseline] = ["task", "shared", "baseline"].map(model.get);
  let [seed, agents, shown] = [0, [], []];
  let [trialsDue, stepsDue] = [0, 0];

  function practise(trials) {
    for (const agent of agents)
      while (agent.standing.length < Math.min(trials, TRIALS) && !agent.diverged) agent.trial();
  }
  const { toggle, play } = player(view, (seconds) => {
    practise(Math.floor((trialsDue += PACE * seconds)));
    for (stepsDue += seconds / task.dt; stepsDue >= 1; stepsDue--) {
      shown = shown.map((one, i) => {
        one.a = one.choose(one.locate());
        return one.swing() < 0 || ++one.t * task.dt > SHOW ? understudy(agents[i]) : one;
      });
    }
    redraw();
  });

  /** While the page is still, a new run is shown at its end. */
  function start() {
    const own = { rho: tidy(model.get("rho")), alpha: tidy(model.get("alpha")) };
    agents = [own, baseline].map((x) => new Agent(task, { ...shared, ...x }, generator(seed, 0)));
    shown = agents.map(understudy);
    trialsDue = toggle.textContent === "Play" ? TRIALS : 0;
    practise(trialsDue);
    redraw();
  }

  const rods = SIDES.map(({ name }) => pendulumChart(name, 150));
  const lines = SIDES.map(() => html("p.readout"));
  const standing = new Chart("How long each pendulum stood, trial by trial", 160, { left: 27 });
  const panel = ({ name, color }, i) =>
    html("div.agent", key(name, color, "dot"), rods[i].canvas, lines[i]);
  el.append(
    html("div.pair.agents", ...SIDES.map(panel)),
    standing.canvas,
    html(
      "div.bar",
      toggle,
      button("Another run", () => (seed++, start())),
    ),
  );
  const redraw = keepDrawn(view, () => {
    shown.forEach((one, i) => drawPendulum(rods[i], one, SIDES[i].color));
    agents.forEach((agent, i) => write(lines[i], progress(agent)));
    drawStanding(standing, agents, task, TRIALS, "Seconds upright in each trial of practice");
  });
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  model.on("change", start);
  start();
}

export default { render };
