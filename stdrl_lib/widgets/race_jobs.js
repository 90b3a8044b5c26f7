// A race or a search, as one long job in Python's worker, with its progress and its messages.
import { button, html, status, write } from "./draw.js";

const USE_THE_NOTEBOOK =
  "Use the student’s notebook, at the top of this page, with the call below.";

class RuleFailed extends Error {}

/** `buttons` start the jobs. Returns the element that holds them, the closing line, and `run`. */
export function jobRunner(workerScript, buttons) {
  const ask = inPage.python(workerScript);
  let job = null; // the AbortController of the one that is under way

  const stop = Object.assign(
    button("Stop", () => (job.abort(), buttons[0].focus())),
    { hidden: true },
  );
  const loading = Object.assign(html("progress"), { hidden: true, ariaLabel: "Loading Python" });
  const news = html("span.note.news", `The first race loads Python (${inPage.megabytes} MB).`);
  const [problem, ending] = [status("p.aside.problem"), status("p.note.ending")];
  const printed = html("pre.printed");

  function setJob(next) {
    job = next;
    stop.hidden = !job;
    for (const one of buttons) one.ariaDisabled = Boolean(job);
  }

  /**
   * Do `steps(play, say)`, which returns the closing line. `play(message)` resolves to a run of
   * race_worker.js, and `say(text)` tells how far the job has come.
   */
  async function run(steps) {
    if (job) return;
    setJob(new AbortController());
    const { signal } = job;
    let progress = "";
    function report(text, share = 0) {
      write(news, text || progress);
      Object.assign(loading, { hidden: !text, value: share });
    }
    async function play(message) {
      signal.throwIfAborted();
      const print = printed.textContent ? () => {} : (text) => printed.append(text); // of one run
      const done = await ask(message, { signal, report, print });
      if (done.problem) throw new RuleFailed(done.problem);
      return done;
    }
    for (const element of [problem, printed, ending]) write(element, "");
    try {
      write(ending, await steps(play, (text) => (progress = text)));
    } catch (error) {
      if (signal.aborted) write(ending, `Stopped. ${progress}`);
      else if (error instanceof RuleFailed) write(problem, `Your rule failed.\n${error.message}`);
      else write(problem, `${error.message} ${USE_THE_NOTEBOOK}`);
    }
    progress = "";
    report("");
    setJob(null);
  }

  const bar = html("div.bar", ...buttons, stop, loading, news);
  return { element: html("div", bar, problem, printed), ending, run };
}
