// The pendulum lab's buttons and workers. All the learning happens in worker.js.
import { followAddress } from "./address.js";
import {
  Chart,
  assign,
  button,
  html,
  keepDrawn,
  key,
  player,
  range,
  status,
  tidy,
  write,
} from "./draw.js";
import { scriptAddress, startWorker } from "./workers.js";
import { SIDES, agentPanel, drawStanding } from "./pendulum_charts.js";
import { drawSeeds, estimate } from "./seeds.js";

const LEAP = 100; // fast-forward stops at the next multiple of this many trials

/** The two agents differ in ρ and α alone. */
const learnersOf = (settings) => [settings, { ...settings, rho: 1, alpha: settings.alpha_plain }];

function pythonCall({ rho, alpha, alpha_plain, mu, lam, epsilon, cells, seed }, { runs, cap }) {
  const size = `runs=${runs}, trials=${cap}, seed=${seed}`;
  return `import stdrl_lib

shared = dict(mu=${mu}, lam=${lam}, epsilon=${epsilon}, cells=${cells}, ${size})
depressed = stdrl_lib.pendulum(rho=${rho}, alpha=${alpha}, **shared)
plain = stdrl_lib.pendulum(rho=1, alpha=${alpha_plain}, **shared)
print(depressed.n_success.mean(), plain.n_success.mean())`;
}

/** The two agents on show. Requests pile up while the worker is busy, and go to it as one job. */
function liveRun(url, task, onChange) {
  const worker = startWorker(url);
  const run = { agents: [], stop: worker.stop };
  let fresh = null; // the settings of a new start, if one is wanted
  let steps = 0; // that are wanted
  let until = 0; // the trial to fast-forward to
  let done = 0; // trials of the slower agent, leaving out any that has diverged
  let busy = false;

  async function work() {
    if (busy) return;
    busy = true;
    while (fresh || steps >= 1 || done < until) {
      const job = { ...fresh, steps: Math.floor(steps), until: done < until ? done + 1 : 0 };
      [fresh, steps] = [null, steps % 1];
      run.agents = await worker.ask({ job: "live", task, ...job });
      if (fresh) continue;
      done = Math.min(...run.agents.map((one) => (one.diverged ? Infinity : one.standing.length)));
      onChange();
      if (job.until) await new Promise(requestAnimationFrame); // one trial to a frame
    }
    [busy, until] = [false, 0];
  }
  return Object.assign(run, {
    restart(settings) {
      fresh = { learners: learnersOf(settings), seed: settings.seed };
      steps = until = done = 0;
      work();
    },
    step(count) {
      if (!until) steps += count;
      work();
    },
    leap() {
      until = LEAP * (Math.floor(Math.max(until, done) / LEAP) + 1);
      work();
    },
    halt: () => (until = 0),
  });
}

/** Many seeds of both agents, shared among a few workers. `results` fills in as they finish. */
function manyRuns(url, task, settings, { runs, cap }, onChange) {
  const results = [[], []];
  const learners = learnersOf(settings);
  const queue = range(2 * runs).map((i) => [i % 2, Math.floor(i / 2)]);
  const workers = range(Math.min(navigator.hardwareConcurrency, 4)).map(() => startWorker(url));
  workers.forEach(async (worker) => {
    while (queue.length) {
      const [side, run] = queue.shift();
      const job = { job: "run", task, learner: learners[side], seed: settings.seed, run, cap };
      results[side][run] = await worker.ask(job);
      onChange();
    }
    worker.stop();
  });
  const batch = { results, stopped: false };
  return Object.assign(batch, {
    running: () => !batch.stopped && results.some((done) => done.filter(Boolean).length < runs),
    stop() {
      batch.stopped = true;
      workers.forEach((worker) => worker.stop());
    },
  });
}

/** Why the agents do badly on this grid, if the grid is to blame. */
function aboutGrid({ cells }) {
  if (cells <= 14) return `With ${cells} cells a side, the grid is too coarse for good balancing.`;
  if (cells % 2 === 0 || cells > 33) return "";
  return (
    `With ${cells} cells a side, the middle cell straddles the top. Inside it an agent cannot tell ` +
    "which way it is falling, and cells this large give it no time to recover. Try an even number."
  );
}

function summary(done, stopped, { runs, cap, student }) {
  const finished = done.filter(Boolean).length;
  if (finished < runs) return stopped ? `stopped after ${finished} of ${runs} runs.` : "running…";
  const [centre, low, high] = estimate(done, student).map(Math.round);
  const count = (kind) => done.filter((run) => run[kind]).length;
  const result = `${centre}, 95% interval [${low}, ${high}].`;
  if (!count("censored")) return `N_success = ${result}`;
  const lost = `${count("censored")} had no tenth success (hollow dots, counted as ${cap})`;
  const bound = count("censored") < runs ? `N_success ≥ ${result} ` : "All ";
  return `${bound}${lost}; ${count("diverged")} of them diverged.`;
}

function render(view) {
  const { model, el, signal } = view;
  const [task, batch, defaults, presets] = ["task", "batch", "defaults", "presets"].map(model.get);
  const url = scriptAddress(view);
  const redraw = keepDrawn(view, draw);
  const live = liveRun(url, task, redraw);
  let settings = {};
  let seeds = null;

  const { toggle, play } = player(view, (seconds) => live.step(seconds / task.dt));
  toggle.addEventListener("click", live.halt);
  const pause = () => (play(false), live.halt());
  const transport = html(
    "div.bar",
    toggle,
    button("Step", () => (pause(), live.step(1))),
    button("Fast-forward", live.leap),
    button("Reset", () => (pause(), startAgain())),
  );
  const choices = presets.map(([name, values]) => button(name, () => assign(model, values)));
  const runSeeds = button(`Run ${batch.runs} seeds`, () => {
    seeds?.stop();
    seeds = manyRuns(url, task, settings, batch, redraw);
    redraw();
  });
  const stopSeeds = button("Stop", () => (seeds.stop(), redraw(), runSeeds.focus()));
  const panels = SIDES.map((side) => agentPanel(side, task));
  const standing = new Chart("T_stand of both agents, trial by trial", 170, { left: 27 });
  const strip = new Chart("N_success of each seed", 116, { left: 27, top: 4 });
  const lines = SIDES.map(() => status("span.result"));
  const outcome = html(
    "div",
    strip.canvas,
    ...SIDES.map(({ name, color }, i) => html("p", key(`${name}:`, color, "dot"), lines[i])),
  );
  const [gridNote, code] = [status("p.aside.grid"), html("pre")];
  el.append(
    gridNote,
    html("div.bar.spread", transport, html("div.bar", html("span.note", "Presets"), ...choices)),
    html("div.pair.agents", ...panels.map((panel) => panel.element)),
    html(
      "p.note",
      key("clockwise push", COLOR.right, "patch"),
      key("anticlockwise", COLOR.left, "patch"),
      key("rewarded angles", "#8884", "patch"),
    ),
    ...panels.map((panel) => panel.warning),
    standing.canvas,
    html("div.bar", runSeeds, stopSeeds),
    outcome,
    html("p.note", "The same experiment in Python, which draws other random numbers:"),
    code,
  );

  function draw() {
    live.agents.forEach((agent, i) => panels[i].draw(agent));
    drawStanding(standing, live.agents, task);
    outcome.hidden = !seeds;
    stopSeeds.hidden = !seeds?.running();
    if (!seeds) return;
    const xLabel = "trials to the tenth success, N_success";
    drawSeeds(strip, SIDES, seeds.results, { ...batch, top: batch.cap, xLabel });
    seeds.results.forEach((done, i) => write(lines[i], summary(done, seeds.stopped, batch)));
  }

  function startAgain() {
    seeds?.stop();
    seeds = null;
    live.restart(settings);
  }

  /** If the settings have changed, start again with them. Returns whether they had. */
  function follow() {
    const now = Object.fromEntries(
      Object.keys(defaults).map((name) => [name, tidy(model.get(name))]),
    );
    const holds = (values) =>
      Object.keys(values).every((name) => tidy(values[name]) === settings[name]);
    if (holds(now)) return false;
    settings = now;
    startAgain();
    write(gridNote, aboutGrid(settings));
    write(code, pythonCall(settings, batch));
    presets.forEach(([, values], i) => (choices[i].ariaPressed = holds(values)));
    return true;
  }

  const address = followAddress(view, model.get("limits"), (given) => {
    assign(model, { ...(Object.keys(settings).length ? defaults : {}), ...given });
    follow();
  });
  el.prepend(address.notice);
  model.on("change", () => follow() && address.save(settings));
  signal.addEventListener("abort", () => (live.stop(), seeds?.stop()));
}

export default { render };
