// Full-text search. The index is fetched and built on first use.
import {
  createElement,
  isInteractiveTarget,
  queryElement,
  queryElements,
  registerActions,
} from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (queryElement("#search"));
const input = /** @type {HTMLInputElement} */ (queryElement("input", dialog));
/** @type {Promise<import("minisearch").default> | undefined} */
let index;

export function initSearch() {
  const openDialog = () => {
    dialog.showModal();
    input.select();
    updateResults();
  };
  registerActions({ search: openDialog, "close-search": () => dialog.close() });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || isInteractiveTarget(event)) return;
    event.preventDefault();
    openDialog();
  });
  input.oninput = updateResults;
  dialog.onclick = ({ target }) =>
    (target === dialog || (target instanceof Element && target.closest("a"))) && dialog.close();
  dialog.onkeydown = navigateResults;
}

async function loadIndex() {
  const [{ default: MiniSearch }, sections] = await Promise.all([
    import("minisearch"),
    fetch("search.json", { cache: "no-cache" }).then((response) => response.json()),
  ]);
  /** @type {import("minisearch").SearchOptions} */
  const searchOptions = {
    boost: { heading: 3, page: 1.5 },
    prefix: true,
    fuzzy: 0.15,
    combineWith: "AND",
  };
  const fields = ["page", "heading", "text"];
  const searchIndex = new MiniSearch({
    idField: "url",
    fields,
    storeFields: fields,
    searchOptions,
  });
  searchIndex.addAll(sections);
  return searchIndex;
}

async function updateResults() {
  const status = queryElement("[role=status]", dialog);
  try {
    index ??= loadIndex();
    const results = (await index).search(input.value);
    queryElement("ol", dialog).replaceChildren(...results.slice(0, 20).map(renderResult));
    status.textContent =
      results.length || !input.value.trim() ? "" : "Nothing in the course matches that.";
  } catch {
    index = undefined;
    status.textContent =
      "The index could not be downloaded. Check your connection, and type again.";
  }
}

/** @param {import("minisearch").SearchResult} result */
function renderResult({ id, page, heading, text, terms }) {
  const termPattern = new RegExp(
    `(${terms.map((term) => term.replace(/[^\p{L}\d]/gu, ".")).join("|")})`,
    "iu",
  );
  const start = text.lastIndexOf(" ", Math.max(0, text.search(termPattern) - 50)) + 1;
  /** @type {string[]} */
  const pieces = `${start ? "…" : ""}${text.slice(start, start + 170)}…`.split(termPattern);
  const excerpt = pieces.map((piece, i) => (i % 2 ? createElement("mark", {}, piece) : piece));
  const parts = [
    createElement("small", {}, page),
    createElement("b", {}, heading),
    createElement("span", {}, ...excerpt),
  ];
  return createElement("li", {}, createElement("a", { href: id }, ...parts));
}

/** @param {KeyboardEvent} event */
function navigateResults(event) {
  const focusTargets = [input, ...queryElements("a", dialog)],
    focusIndex = focusTargets.indexOf(/** @type {HTMLElement} */ (event.target));
  if (event.key === "Enter" && focusIndex === 0) focusTargets[1]?.click();
  else if (event.key === "ArrowDown") focusTargets[focusIndex + 1]?.focus();
  else if (event.key === "ArrowUp") focusTargets[focusIndex - 1]?.focus();
  else if (event.key === "Escape") dialog.close();
  else return;
  event.preventDefault();
}
