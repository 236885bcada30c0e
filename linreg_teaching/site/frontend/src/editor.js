// The CodeMirror editor. It is loaded when a code cell first approaches the viewport.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Pygments' classes, so that code looks the same before and after it gets its editor.
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: [tags.string, tags.special(tags.string)], class: "s" },
  { tag: tags.number, class: "m" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

// A long line is better broken inside a bracket, or before a method, than in the middle of a name.
const BREAK_OPPORTUNITY = /[([](?![)\]])|[)\]](?=\.)/g;
const BREAK_DECORATION = Decoration.mark({ class: "break-opportunity" });

/** Indents wrapped lines by two extra columns, which no Python block uses.
 * @param {EditorState} state */
function computeWrapDecorations({ doc }) {
  const decorations = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, text } = doc.line(number),
      depth = text.search(/\S|$/) + 2;
    decorations.push(Decoration.line({ attributes: { style: `--depth: ${depth}ch` } }).range(from));
    for (const { index } of text.matchAll(BREAK_OPPORTUNITY))
      decorations.push(BREAK_DECORATION.range(from + index, from + index + 1));
  }
  return Decoration.set(decorations, true);
}

export class Editor {
  /** @param {HTMLElement} parent @param {string} doc
   * @param {{label: string, onChange: (source: string) => void, onRun: () => void}} cell */
  constructor(parent, doc, { label, onChange, onRun }) {
    const runBindings = ["Shift-Enter", "Mod-Enter"].map((key) => ({
      key,
      run() {
        onRun();
        return true;
      },
    }));
    parent.replaceChildren();
    this.extensions = [
      keymap.of([
        ...runBindings,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      pythonLanguage,
      syntaxHighlighting(HIGHLIGHT_STYLE),
      indentUnit.of("    "),
      indentOnInput(),
      EditorView.lineWrapping,
      EditorView.decorations.compute(["doc"], computeWrapDecorations),
      history(),
      bracketMatching(),
      closeBrackets(),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      // Mobile keyboards insert curly quotes, which are a SyntaxError.
      EditorView.inputHandler.of(straightenQuotes),
      EditorView.updateListener.of((update) => update.docChanged && onChange(this.source)),
    ];
    this.view = new EditorView({ parent, doc, extensions: this.extensions });
  }

  /** Replaces the text with `doc`, and clears the undo history.
   * @param {string} doc */
  reset(doc) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** @returns {string} */
  get source() {
    return this.view.state.doc.toString();
  }

  set source(insert) {
    if (insert !== this.source)
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }
}

/** @param {EditorView} view @param {number} from @param {number} to @param {string} text */
function straightenQuotes(view, from, to, text) {
  const insert = { "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'" }[text];
  if (insert)
    view.dispatch({
      changes: { from, to, insert },
      selection: { anchor: from + 1 },
      userEvent: "input.type",
    });
  return Boolean(insert);
}
