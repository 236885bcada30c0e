// Handles horizontal overflow. A prose table becomes a list. Any other element scrolls, shows a
// scroll indicator and becomes focusable.
import { queryElements } from "./dom.js";

const SCROLLABLE_SELECTOR = '.wide, .rich, .figure, pre, .tex[data-display="block"]';

/** @param {HTMLElement} element */
const isOverflowing = (element) => element.scrollWidth > element.clientWidth;

export function observeOverflow() {
  let timer = 0;
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(updateOverflow, 200);
  }).observe(document.body);
}

function updateOverflow() {
  for (const table of queryElements(".stacked")) table.classList.remove("stacked");
  for (const table of queryElements(".wide").filter(isOverflowing)) stackTable(table);
  const sizes = queryElements(SCROLLABLE_SELECTOR).map((element) => {
    const isTall = element.matches("pre") && element.scrollHeight > element.clientHeight;
    return { element, isWide: isOverflowing(element), isTall };
  });
  for (const { element, isWide, isTall } of sizes) {
    element.classList.toggle("scrolls", isWide);
    if (isWide || isTall) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }
}

/** @param {HTMLElement} table */
function stackTable(table) {
  const headings = queryElements("th", table).map((heading) => {
    const copy = /** @type {HTMLElement} */ (heading.cloneNode(true));
    for (const mathml of queryElements(".katex-mathml", copy)) mathml.remove();
    return copy.textContent;
  });
  for (const [i, cell] of queryElements("td", table).entries())
    cell.dataset.heading = headings[i % headings.length];
  table.classList.add("stacked");
}
