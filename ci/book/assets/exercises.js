// Gives each exercise that can run in the page an editor and its buttons. exercises.py made its HTML.
(() => {
  const NOT_KEPT = "This browser does not keep your answers. Download them before you leave.";
  const KEYS = "Shift+Enter checks. Tab indents, and Escape and then Tab leaves the editor.";
  const ask = inPage.python(`function work({ preamble, code, call }, inPage) {
    return inPage.mark(preamble, code, call).toString();
  }`);
  const exercises = [...document.querySelectorAll(".exercise.in-page")];
  const answers = new Map(); // for each name, a function that gives the answer with its check
  let running = null; // the one check that is under way

  const button = (text, onclick, more) =>
    makeElement("button", { type: "button", onclick, ...more }, text);

  async function enliven(exercise) {
    const { name, ending, notebook } = exercise.dataset;
    const call = ending.trim();
    const given = exercise.querySelector(".given pre")?.textContent ?? "";
    const preamble = `${exercise.dataset.preamble}\n${given}`;
    const stub = exercise.querySelector(".stub");
    const store = inPage.kept(name);
    let code = store.get() ?? stub.textContent;
    let beforeReset = null;
    answers.set(name, () => code.trimEnd() + ending);

    const news = makeElement("span", { className: "news", role: "status" });
    const bar = makeElement("progress", { hidden: true, ariaLabel: "Loading Python" });
    const printed = makeElement("pre", { className: "printed", tabIndex: 0 });
    const mark = makeElement("div", { className: "mark", role: "status" });
    const warning = makeElement("p", { className: "warning-line", role: "status" });
    const check = button("Check", run, { className: "primary" });
    const stop = button("Stop", () => (running.abort(), check.focus()), { hidden: true });
    const reset = button("Reset", resetOrUndo);

    function show(kind, ...content) {
      mark.dataset.kind = kind;
      mark.replaceChildren(...content);
    }
    function offerNotebook(reason) {
      const link = makeElement("a", { href: notebook, download: "" }, "the student’s notebook");
      show("trouble", `${reason} You can also do this exercise in `, link, ".");
    }
    function keep(text) {
      code = text;
      warning.textContent = store.set(code === stub.textContent ? null : code) ? "" : NOT_KEPT;
      reset.textContent = beforeReset === null ? "Reset" : "Undo the reset";
      if (mark.dataset.kind === "right") show(""); // it was the mark of another answer
    }
    function resetOrUndo() {
      const text = beforeReset ?? stub.textContent;
      beforeReset = beforeReset === null && code !== text ? code : null;
      editor.set(text);
      keep(text);
      show("");
      printed.textContent = "";
    }
    function report(text, share) {
      news.textContent = text || "Running…";
      Object.assign(bar, { hidden: !text, value: share ?? 0 });
    }

    async function checked(signal, earlier) {
      await earlier;
      show("");
      printed.textContent = "";
      stop.hidden = false;
      try {
        signal.throwIfAborted();
        const print = (text) => printed.append(text);
        const said = await ask({ preamble, code, call }, { signal, report, print });
        show(said.startsWith("✓") ? "right" : "wrong", said);
      } catch (error) {
        if (signal.aborted) show("trouble", "Stopped. Your answer is still here.");
        else offerNotebook(error.message);
      }
      news.textContent = "";
      stop.hidden = bar.hidden = true;
    }
    function run() {
      if (running?.exercise === exercise && !stop.hidden) return;
      running?.abort();
      const earlier = running?.done;
      running = Object.assign(new AbortController(), { exercise });
      running.done = checked(running.signal, earlier);
    }

    const onEdit = () => ((beforeReset = null), keep(editor.get()));
    const label = `Your answer, in Python. ${KEYS}`;
    const editor = await inPage
      .editor(exercise, { code, label, onEdit, onRun: run })
      .catch(() => offerNotebook("The editor did not load."));
    if (!editor) return exercise.append(mark);
    const buttons = makeElement("div", { className: "buttons" }, check, stop, reset, bar, news);
    stub.after(editor.element, buttons, printed, mark, warning);
  }

  /** The student's notebook, with the answers in the place of its stubs. */
  async function download({ target }) {
    const address = new URL(exercises[0].dataset.notebook, location).href;
    try {
      const notebook = structuredClone(await inPage.payload(address.replace(/ipynb$/, "js")));
      for (const cell of notebook.cells)
        cell.source = answers.get(cell.metadata.exercise)?.() ?? cell.source;
      const file = new Blob([JSON.stringify(notebook, null, 1)], {
        type: "application/x-ipynb+json",
      });
      const name = address.split("/").at(-1).replace("student", "answers");
      makeElement("a", { href: URL.createObjectURL(file), download: name }).click();
    } catch {
      target.after(" The notebook did not load. Please try again.");
    }
  }

  if (!exercises.length) return;
  exercises.forEach(enliven);
  const about =
    `Your answers run in this browser, and stay in it. The first check loads Python ` +
    `(${inPage.megabytes} MB), with NumPy as np.`;
  const keys = makeElement("span", { className: "keys" }, ` ${KEYS}`);
  const intro = makeElement("div", { className: "exercise about on-screen" });
  intro.append(makeElement("p", {}, about, keys));
  intro.append(button("Download the notebook with my answers", download));
  exercises[0].closest("section").querySelector("h2").after(intro);
})();
