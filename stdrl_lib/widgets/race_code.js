// The race's editor, with buttons for the examples and for what the reader has written.
import { button, html, status, write } from "./draw.js";

const LABEL = "Your rule, in Python. Shift+Enter races it. Escape and then Tab leaves the editor.";
const NOT_KEPT = "This browser does not keep your rule. Copy it before you leave.";

/**
 * Calls `onExample(changes)` when an example is chosen, and `onChange` whenever the code changes.
 * Returns its `element`, and `get()` for the code.
 */
export function ruleEditor(examples, { onExample, onChange, onRun }) {
  const stores = { "My rule": inPage.kept("rule"), "My earlier rule": inPage.kept("earlier-rule") };
  const own = Object.entries(stores).map(([name, store]) => ({ name, store, text: store.get() }));
  const [latest, earlier] = own;
  const choices = [...examples.map(([name, text, changes]) => ({ name, text, changes })), ...own];
  let code = latest.text ?? choices[0].text;
  let editor = null;

  function choose({ text, changes }) {
    code = text;
    editor?.set(text);
    if (changes) onExample(changes);
    show();
  }
  function keep(choice, text) {
    choice.text = text;
    write(warning, choice.store.set(text) ? "" : NOT_KEPT);
  }
  /** To start afresh from an example must not cost the reader their last rule. */
  function onEdit() {
    if (latest.text !== null && latest.text !== code) keep(earlier, latest.text);
    code = editor.get();
    keep(latest, code);
    show();
  }
  function show() {
    choices.forEach(({ text }, i) =>
      Object.assign(buttons[i], { hidden: text === null, ariaPressed: text === code }),
    );
    onChange();
  }

  const buttons = choices.map((choice) => button(choice.name, () => choose(choice)));
  const [place, warning] = [html("div"), status("p.aside")];
  inPage.editor(place, { code, label: LABEL, onEdit, onRun }).then(
    (made) => {
      editor = made;
      place.append(editor.element);
      editor.set(code); // an example may have been chosen meanwhile
    },
    () => write(warning, "The editor did not load, so only these rules can be raced."),
  );
  show();
  const bar = html("div.bar", html("span.note", "Examples"), ...buttons);
  return { element: html("div", bar, place, warning), get: () => code };
}
