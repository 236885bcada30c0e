// Keyboard handling in a lesson, outside a slide show. An explorable handles its own keys.

const FOCUSABLE =
  ".jp-RenderedHTMLCommon :is(a[href]:not(.jp-InternalAnchorLink), summary), .jupyter-widgets";

/**
 * Stop a key on an output, `<details>` or link from triggering a notebook shortcut, such as X to
 * cut the cell. Only the keys that run, save or move between cells reach the notebook.
 * @param {KeyboardEvent} event
 */
export function suppressNotebookShortcuts(event) {
  const { target, key, shiftKey, ctrlKey, metaKey } = event;
  if (!(target instanceof Element) || !target.matches(".linreg-lesson .jp-Cell *")) return;
  if (target.closest(".jp-InputArea-editor, .jp-Stdin, .linreg-explorable")) return;
  const hasModifier = ctrlKey || metaKey;
  const isNavigation =
    /^Arrow(Up|Down)$/.test(key) && !hasModifier && !target.closest(".jupyter-widgets");
  const isAllowed =
    isNavigation || (key === "Enter" && (hasModifier || shiftKey)) || (hasModifier && key === "s");
  target.toggleAttribute("data-lm-suppress-shortcuts", !isAllowed);
  if (key === "Escape")
    /** @type {HTMLElement} */ (target.closest(".jp-Cell")).focus({ preventScroll: true });
  // The browser's undo and redo would apply to the last edited cell.
  if (hasModifier && /^[yz]$/i.test(key) && !target.matches(":read-write")) event.preventDefault();
}

/**
 * Make a clicked output take the focus, so that `suppressNotebookShortcuts` applies to it. A still
 * picture looks like a live one, and otherwise leaves the focus on the cell.
 * @param {Event} event
 */
export function makeOutputFocusable({ target }) {
  const output =
    target instanceof Element && target.closest(".linreg-lesson .jp-OutputArea-output");
  if (output && !output.hasAttribute("tabindex")) output.setAttribute("tabindex", "-1");
}

/**
 * Make Tab move from the active cell through its focusable elements, then to the nearest
 * explorable at or above that cell.
 * @param {import("@jupyterlab/notebook").Notebook} notebook
 */
export function routeTabToExplorables(notebook) {
  /** Cleared after each redirect, so that Tab can leave the notebook. @type {Element | null} */
  let originCell = null;
  notebook.node.addEventListener("keydown", ({ key, shiftKey, target }) => {
    const { widgets, activeCell, activeCellIndex } = notebook;
    if (key !== "Tab" || shiftKey || !activeCell || !(target instanceof Element)) return;
    if (target === activeCell.node) originCell = target;
    if (!originCell?.contains(target) || target.matches(":read-write")) return;
    const focusable = [...originCell.querySelectorAll(FOCUSABLE)];
    const lastFocusable = focusable.findLast((element) => element.checkVisibility()) ?? originCell;
    if (target !== lastFocusable && !findExplorable(activeCell)) return;
    originCell = null;
    // The key's default action then moves the focus to the explorable's first control.
    widgets
      .slice(0, activeCellIndex + 1)
      .map(findExplorable)
      .findLast(Boolean)
      ?.focus();
  });
}

/** @param {import("@jupyterlab/cells").Cell} cell @returns {HTMLElement | null} */
function findExplorable(cell) {
  return cell.node.querySelector(".linreg-explorable");
}
