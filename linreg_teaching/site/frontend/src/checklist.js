// The checklist at the end of a page: each exercise's or question's state, with a link.
import { queryElement, queryElements } from "./dom.js";

const STATE_LABELS = { done: "done", failing: "needs another look", untouched: "not begun" };

/** @param {import("./notebook.js").Notebook} notebook */
export function initChecklist(notebook) {
  const list = document.querySelector(".checklist");
  if (!list) return;
  const renderChecklist = () => {
    const links = queryElements("a[data-task]", list);
    for (const link of links) {
      const state = getTaskState(notebook, link.dataset.task ?? "");
      link.dataset.state = state;
      link.title = link.ariaLabel = `${link.textContent}: ${STATE_LABELS[state]}`;
    }
    const failingNumbers = queryElements('[data-state="failing"]', list)
      .map((link) => link.textContent)
      .join(", ");
    const doneCount = queryElements('[data-state="done"]', list).length;
    queryElement(".count", list).textContent =
      `${doneCount} of ${links.length} done.${failingNumbers && ` Look again at number ${failingNumbers}.`}`;
  };
  renderChecklist();
  for (const type of ["savedworkchange", "outputchange", "storage"])
    addEventListener(type, renderChecklist);
}

/** @param {import("./notebook.js").Notebook} notebook @param {string} key */
function getTaskState(notebook, key) {
  const { source, passed } = notebook.store.get(key);
  if (!source?.trim() || (key.startsWith("identity:") && notebook.isStudentIdMissing))
    return "untouched";
  if (key.startsWith("exercise:")) return passed ? "done" : "failing";
  const cell = notebook.getCodeCells().find((each) => each.key === key);
  if (cell?.isStale) return "failing";
  const outputs = cell ? [cell, notebook.findFeedbackCell(cell)].map((each) => each?.output) : [];
  return outputs.some((output) => output?.querySelector(".error, .unmet, .awaited"))
    ? "failing"
    : "done";
}
