// Prepares a cell's output for the page's styles.
import { createElement, queryElements } from "./dom.js";

// Printed text of up to this many lines wraps. More may be a table, which must scroll instead.
const MAX_WRAPPED_LINES = 4;
/** @type {Record<string, string>} keyed by the first character of a line of homework feedback */
const CLASS_BY_SYMBOL = { "✓": "met", "✗": "unmet", "○": "awaited" };

/** @param {HTMLElement} output @param {boolean} isFeedback */
export function formatOutput(output, isFeedback) {
  for (const block of queryElements(":scope > pre", output)) {
    block.classList.toggle(
      "brief",
      block.textContent.trim().split("\n").length <= MAX_WRAPPED_LINES,
    );
    if (!isFeedback || !block.matches(".stdout")) continue;
    const messages = block.textContent.split(/^(?=[✓✗○])/m);
    block.replaceChildren(
      ...messages.map((message) =>
        createElement("span", { className: CLASS_BY_SYMBOL[message[0]] ?? "" }, message),
      ),
    );
  }
  // A matplotlib image cannot reflow on a narrow screen, so it gets a scrolling wrapper.
  for (const image of queryElements(":scope > img", output)) {
    const wrapper = createElement("div", { className: "figure" });
    image.replaceWith(wrapper);
    wrapper.append(image);
  }
}
