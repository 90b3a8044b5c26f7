// The editor for Python. editor.py bundles this with CodeMirror, and python.js loads the result.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** `onEdit` is called when the reader changes the code, and `onRun` at Shift+Enter or Ctrl+Enter. */
document.currentScript.payload = ({ code, label, onEdit, onRun }) => {
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: code,
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        indentWithTab, // CodeMirror lets Tab leave the editor after Escape
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      history(),
      lineNumbers(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((one) => one.docChanged && !one.isUserEvent("set"))) onEdit();
      }),
    ],
  });
  // The book's own shortcuts would take "/" for a search, and an arrow for the next page.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    element: view.dom,
    get: () => view.state.doc.toString(),
    set(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: "set" });
    },
  };
};
