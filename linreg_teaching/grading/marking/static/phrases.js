// Reusable comments: every line that any student has been given for this question.

import { createElement, getElement } from "./dom.js";

/** @param {string} text */
const splitLines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export class PhraseList {
  /** @type {string[]} */
  phrases = [];
  /** @type {string[]} */
  visiblePhrases = [];

  /**
   * Collect the lines of `comments`. Phrases that are still in use keep their order.
   * @param {string[]} comments
   */
  update(comments) {
    const used = new Set(comments.flatMap(splitLines));
    this.phrases = [...new Set([...this.phrases.filter((entry) => used.has(entry)), ...used])];
  }

  /** Render the list, filtered by the comment's last line if `isTyping`. */
  render(isTyping = false) {
    const text = getElement("comment").value;
    const lastLine = isTyping ? (text.split("\n").at(-1) ?? "").trim().toLowerCase() : "";
    this.visiblePhrases = this.phrases.filter((entry) => entry.toLowerCase().includes(lastLine));
    this.hasPartialLine =
      lastLine && !this.phrases.some((entry) => entry.toLowerCase() === lastLine);
    const buttons = this.visiblePhrases.map((phrase, i) => {
      const shortcut = createElement("kbd", {}, i < 9 ? `${i + 1}` : "");
      const button = createElement(
        "button",
        { tabIndex: -1, onclick: () => this.toggle(i) },
        shortcut,
        phrase,
      );
      button.setAttribute("aria-pressed", String(splitLines(text).includes(phrase)));
      button.onmousedown = (event) => event.preventDefault(); // Keep the focus.
      return button;
    });
    getElement("phrases").replaceChildren(...buttons);
  }

  /** @param {number} index */
  toggle(index) {
    const [phrase, field] = [this.visiblePhrases[index], getElement("comment")];
    if (phrase === undefined) return;
    const current = splitLines(field.value).slice(0, this.hasPartialLine ? -1 : undefined);
    const next = current.includes(phrase)
      ? current.filter((entry) => entry !== phrase)
      : [...current, phrase];
    field.value = next.map((line) => `${line}\n`).join("");
    field.dispatchEvent(new Event("input"));
  }
}
