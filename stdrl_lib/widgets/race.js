// The race lab's editor and buttons. `inPage`, which the book's pages provide, lends it Python.
import { Chart, assign, button, html, keepDrawn, key, status, write } from "./draw.js";
import { TUNING_RUNS, tuneAlpha } from "./race_tuning.js";
import { raceInPython, resultOf, verdictOn } from "./race_words.js";
import { drawSeeds } from "./seeds.js";

const LANES = ["variant", "mechanism", "rival", "baseline"].map((x) => ({ color: COLOR[x] }));
const NUMBERS = ["alpha", "lam", "rho", "mu"];
const UNTUNED =
  "You have not tuned α for this rule and setting. The rivals are tuned, and one setting is not a comparison.";
const NO_PYTHON = "Use the student’s notebook, at the top of this page, with the call below.";

class RuleFailed extends Error {}

function render(view) {
  const { model, el } = view;
  const [tracks, names, table1, batch] = ["tracks", "names", "table1", "batch"].map(model.get);
  const examples = model.get("examples");
  if (!window.inPage) {
    el.previousElementSibling.hidden = true;
    return el.append(
      html("p.aside", "This lab runs in the book’s web page. Here, use the next cell."),
    );
  }
  const ask = inPage.python(model.get("worker"));
  const store = inPage.kept("rule");
  const redraw = keepDrawn(view, draw);

  let ownCode = store.get(); // what the reader last wrote, which an example does not replace
  let code = ownCode ?? examples[0][1];
  let editor = null;
  let trackIndex = model.get("track");
  let numbers = numbersFor({}); // the reader's α, λ, ρ and μ on each track
  let race = null; // the latest: what was raced, and each learner's runs
  let tuning = null; // the latest: what was tuned, and whether its α is at an edge
  let job = null; // the AbortController of a race or a search that is under way

  const track = () => tracks[trackIndex];
  const learners = () => [{ ...track().rivals[0], ...numbers[trackIndex] }, ...track().rivals];
  const entry = () => JSON.stringify([code, learners()[0]]);

  /** Depression's tuned numbers on each track, with some changes. */
  function numbersFor(changes) {
    const pick = (all) => Object.fromEntries(NUMBERS.map((name) => [name, all[name]]));
    return tracks.map(({ rivals }) => pick({ ...table1, ...rivals[0], ...changes }));
  }

  function setCode(text) {
    editor?.set((code = text));
    redraw();
  }
  const choices = examples.map(([name, text, changes]) =>
    button(name, () => {
      numbers = numbersFor(changes);
      assign(model, { ...numbers[trackIndex] });
      setCode(text);
    }),
  );
  const mine = button("My rule", () => setCode(ownCode));
  const start = Object.assign(button("Race", runRace), { className: "primary" });
  const tune = button("Tune α", runTuning);
  const stop = button("Stop", () => (job.abort(), start.focus()));
  const [news, problem, advice] = [
    html("span.note.news"),
    status("p.aside.problem"),
    html("p.aside.advice"),
  ];
  const [place, printed, call] = [html("div"), html("pre.printed"), html("pre.call")];
  const [notKept, ending] = [status("p.aside"), status("p.note.ending")];
  const loading = Object.assign(html("progress"), { hidden: true, ariaLabel: "Loading Python" });
  const strip = new Chart("The score of each seed, in a lane for each learner", 170, {
    left: 12,
    top: 4,
  });
  const lines = names.map(() => html("span.result"));
  const legend = names.map((name, i) =>
    html("p", key(`${name}:`, LANES[i].color, "dot"), lines[i]),
  );
  const about = "The same race in Python, which draws other random numbers";
  el.append(
    html("div.bar", html("span.note", "Examples"), ...choices, mine),
    place,
    notKept,
    html("div.bar", start, tune, stop, loading, news),
    problem,
    printed,
    strip.canvas,
    ...legend,
    ending,
    advice,
    html("details", html("summary", about), call),
  );
  write(news, `The first race loads Python (${inPage.megabytes} MB).`);

  function onEdit() {
    code = ownCode = editor.get();
    write(
      notKept,
      store.set(code) ? "" : "This browser does not keep your rule. Copy it before you leave.",
    );
    redraw();
  }
  const label =
    "Your rule, in Python. Shift+Enter races it. Escape and then Tab leaves the editor.";
  inPage.editor(el, { code, label, onEdit, onRun: runRace }).then(
    (made) => (place.append((editor = made).element), setCode(code)),
    () => write(problem, `The editor did not load. ${NO_PYTHON}`),
  );

  /** Do `steps(play, say)`, with the buttons and the messages that any long job needs. */
  async function attempt(steps) {
    if (job) return;
    const { signal } = (job = new AbortController());
    const [ofTrack, rule] = [track(), code];
    let progress = "";
    function report(text, share) {
      write(news, text || progress);
      Object.assign(loading, { hidden: !text, value: share ?? 0 });
    }
    async function play(learner, run, isOwn) {
      signal.throwIfAborted();
      const print = printed.textContent ? () => {} : (text) => printed.append(text); // of one run
      const message = { track: ofTrack, learner: { ...table1, ...learner }, run };
      const done = await ask(isOwn ? { ...message, code: rule } : message, {
        signal,
        report,
        print,
      });
      if (done.problem) throw new RuleFailed(done.problem);
      return done;
    }
    for (const element of [problem, printed, ending]) write(element, "");
    redraw();
    try {
      write(ending, await steps(play, (text) => (progress = text)));
    } catch (error) {
      if (signal.aborted) write(ending, `Stopped. ${progress}`);
      else if (error instanceof RuleFailed) write(problem, `Your rule failed.\n${error.message}`);
      else write(problem, `${error.message} ${NO_PYTHON}`);
    }
    [job, progress] = [null, ""];
    report("");
    redraw();
  }

  function runRace() {
    attempt(async (play, say) => {
      const field = learners();
      const { results } = (race = { entry: entry(), track: track(), results: field.map(() => []) });
      for (let run = 0; run < batch.runs; run++) {
        say(`${run} of ${batch.runs} seeds are done.`);
        const seed = [];
        for (const [i, learner] of field.entries()) seed.push(await play(learner, run, i === 0));
        seed.forEach((one, i) => results[i].push(one));
        redraw();
      }
      return `Means of ${batch.runs} seeds, with 95% intervals.`;
    });
  }

  function runTuning() {
    attempt(async (play, say) => {
      const [[own], before] = [learners(), entry()];
      let done = 0;
      const { alpha, atEdge } = await tuneAlpha((alpha, run) => {
        say(`${done++} of ${TUNING_RUNS} runs of the search are done.`);
        return play({ ...own, alpha }, run, true);
      }, track());
      if (entry() !== before)
        return `The search found α = ${alpha}, but for your earlier rule or setting.`;
      assign(model, { alpha });
      tuning = { entry: entry(), atEdge };
      return `The search picked α = ${alpha}. Now race it.`;
    });
  }

  function adviceNow() {
    if (tuning?.entry !== entry()) return UNTUNED;
    const edge = tuning.atEdge
      ? " It is at an edge of the search, so a better one may lie beyond."
      : "";
    return (
      `Your α is tuned, on ${TUNING_RUNS} other runs.${edge} The rivals’ searches were far larger, ` +
      "and also tuned λ and their own parameters."
    );
  }

  function draw() {
    const { results, track: raced } = race ?? { results: names.map(() => []), track: track() };
    const axis = raced.toSuccess
      ? { top: raced.trials, xLabel: "trials to the tenth success (fewer is better)" }
      : { top: 20, xLabel: "mean seconds upright (more is better)" };
    drawSeeds(strip, LANES, results, { ...batch, ...axis, least: 2 });
    results.forEach((runs, i) => {
      const isJudged = i > 0 && runs.length === batch.runs;
      const verdict = isJudged ? ` ${verdictOn(results[0], runs, raced, batch.student)}` : "";
      write(lines[i], resultOf(runs, raced, batch.student) + verdict);
    });
    const isStale = race && race.entry !== entry();
    write(
      advice,
      (isStale ? "The results above are for an earlier rule or setting. " : "") + adviceNow(),
    );
    write(call, raceInPython(code, names, learners(), track(), batch.runs));
    examples.forEach(([, text], i) => (choices[i].ariaPressed = text === code));
    Object.assign(mine, { hidden: ownCode === null, ariaPressed: ownCode === code });
    start.ariaDisabled = tune.ariaDisabled = Boolean(job);
    stop.hidden = !job;
  }

  model.on("change", () => {
    if (trackIndex !== model.get("track"))
      assign(model, { ...numbers[(trackIndex = model.get("track"))] });
    else for (const name of NUMBERS) numbers[trackIndex][name] = model.get(name);
  });
}

export default { render };
