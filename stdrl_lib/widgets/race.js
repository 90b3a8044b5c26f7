// The race lab. `inPage`, which the book's pages provide, lends it an editor and Python.
import { Chart, assign, button, html, keepDrawn, key, write } from "./draw.js";
import { ruleEditor } from "./race_code.js";
import { jobRunner } from "./race_jobs.js";
import { TUNING_RUNS, tuneAlpha } from "./race_tuning.js";
import { adviceOn, raceInPython, resultOf, verdictOn } from "./race_words.js";
import { drawSeeds } from "./seeds.js";

const LANES = ["variant", "mechanism", "rival", "baseline"].map((x) => ({ color: COLOR[x] }));
const NUMBERS = ["alpha", "lam", "rho", "mu"];

/** The reader's α, λ, ρ and μ, which the controls show for one track at a time. */
function ownNumbers(model) {
  const [tracks, table1] = ["tracks", "table1"].map(model.get);
  let shown = model.get("track");
  let numbers = [];

  /** Take depression's tuned numbers on each track, with some changes. */
  function reset(changes) {
    const pick = (all) => Object.fromEntries(NUMBERS.map((name) => [name, all[name]]));
    numbers = tracks.map(({ rivals }) => pick({ ...table1, ...rivals[0], ...changes }));
    assign(model, numbers[shown]);
  }
  reset({});
  model.on("change", () => {
    if (shown === model.get("track")) {
      for (const name of NUMBERS) numbers[shown][name] = model.get(name);
    } else {
      shown = model.get("track");
      assign(model, numbers[shown]);
    }
  });
  return { reset, get: () => numbers[shown] };
}

function render(view) {
  const { model, el } = view;
  if (!window.inPage) {
    el.previousElementSibling.hidden = true; // the controls
    return el.append(
      html("p.aside", "This lab runs in the book’s web page. Here, use the next cell."),
    );
  }
  const [tracks, names, table1, batch] = ["tracks", "names", "table1", "batch"].map(model.get);
  const redraw = keepDrawn(view, draw);
  const numbers = ownNumbers(model);
  const rule = ruleEditor(model.get("examples"), {
    onExample: numbers.reset,
    onChange: redraw,
    onRun: runRace,
  });
  const start = Object.assign(button("Race", runRace), { className: "primary" });
  const jobs = jobRunner(model.get("worker"), [start, button("Tune α", runTuning)]);

  /** What would be raced now. The reader's learner comes first, and `id` tells entries apart. */
  function entry() {
    const [track, code] = [tracks[model.get("track")], rule.get()];
    const learners = [{ ...track.rivals[0], ...numbers.get() }, ...track.rivals];
    return { track, code, learners, id: JSON.stringify([code, learners[0]]) };
  }
  let race = null; // the latest entry that was raced, with each learner's runs as its `results`
  let tuning = null; // the `id` of the latest that was tuned, and whether its α is `atEdge`

  /** The rivals' results on one seed. They never change, so only the first race plays them. */
  const played = new Map(tracks.map((track) => [track, []]));
  async function rivalsOn(track, run, play) {
    if (!played.get(track)[run]) {
      const results = [];
      for (const rival of track.rivals)
        results.push(await play({ track, run, learner: { ...table1, ...rival }, code: null }));
      played.get(track)[run] = results;
    }
    return played.get(track)[run];
  }

  function runRace() {
    jobs.run(async (play, say) => {
      race = { ...entry(), results: names.map(() => []) };
      const { track, code, learners, results } = race;
      redraw();
      for (let run = 0; run < batch.runs; run++) {
        say(`${run} of ${batch.runs} seeds are done.`);
        const seed = [await play({ track, run, learner: { ...table1, ...learners[0] }, code })];
        seed.push(...(await rivalsOn(track, run, play)));
        seed.forEach((one, i) => results[i].push(one));
        redraw();
      }
      return `Means of ${batch.runs} seeds, with 95% intervals.`;
    });
  }

  function runTuning() {
    jobs.run(async (play, say) => {
      const { track, code, learners, id } = entry();
      let done = 0;
      const { alpha, atEdge } = await tuneAlpha((alpha, run) => {
        say(`${done++} of ${TUNING_RUNS} runs of the search are done.`);
        return play({ track, run, learner: { ...table1, ...learners[0], alpha }, code });
      }, track);
      if (entry().id !== id)
        return `The search found α = ${alpha}, but for your earlier rule or setting.`;
      assign(model, { alpha });
      tuning = { id: entry().id, atEdge };
      redraw();
      return `The search picked α = ${alpha}. Now race it.`;
    });
  }

  const strip = new Chart("The score of each seed, in a lane for each learner", 170, {
    left: 12,
    top: 4,
  });
  const lines = names.map(() => html("span.result"));
  const [advice, call] = [html("p.aside.advice"), html("pre.call")];
  el.append(
    rule.element,
    jobs.element,
    strip.canvas,
    ...names.map((name, i) => html("p", key(`${name}:`, LANES[i].color, "dot"), lines[i])),
    jobs.ending,
    advice,
    html("details", html("summary", "The same race in Python, with other random numbers"), call),
  );

  function draw() {
    const now = entry();
    const { results, track, id } = race ?? { ...now, results: names.map(() => []) };
    const axis = track.toSuccess
      ? { top: track.trials, xLabel: "trials to the tenth success (fewer is better)" }
      : { top: 20, xLabel: "mean seconds upright (more is better)" };
    drawSeeds(strip, LANES, results, { ...batch, ...axis, least: 2 });
    results.forEach((runs, i) => {
      const isJudged = i > 0 && runs.length === batch.runs;
      const verdict = isJudged ? ` ${verdictOn(results[0], runs, track, batch.student)}` : "";
      write(lines[i], resultOf(runs, track, batch.student) + verdict);
    });
    const stale = id === now.id ? "" : "The results above are for an earlier rule or setting. ";
    write(advice, stale + adviceOn(tuning?.id === now.id ? tuning : null));
    write(call, raceInPython(now, names, batch.runs));
  }
}

export default { render };
