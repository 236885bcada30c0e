// A page's cells, merged with the student's saved work.
import { initChecklist } from "./checklist.js";
import { CodeCell } from "./code-cell.js";
import { queryElement, queryElements, registerActions } from "./dom.js";
import { decodeBase64 } from "./figures.js";
import { ModelRegistry } from "./models.js";
import {
  dismissNotification,
  dismissUndoNotifications,
  showNotification,
} from "./notifications.js";
import { Runner } from "./runner.js";
import { getGroupKey, hasUnsavedWork, onExternalStorageChange, Store } from "./store.js";
import { initTransfers } from "./transfer.js";
import { commitStudentId, IDENTITY_KEY, parseStudentId } from "./workspaces.js";
import { WrittenCell } from "./written-cell.js";

/** @typedef {import("./store.js").CellState} CellState
 * @typedef {{checkLine: string, studentIdLine: string}} RolePatterns from course/cell_roles.py
 * @typedef {{name: string, manifest: import("./kernel-client.js").Manifest,
 *   patterns: RolePatterns, widgets: any[]}} PageData */

const ORPHANED_CELL_REMARK =
  "You wrote this in an earlier edition of the page, whose cell has since changed. It is kept here, and does not run by itself.";

export class Notebook {
  /** @type {Map<string, CodeCell | WrittenCell>} */
  #cells = new Map();
  #renderedWorkspaceIndex;

  /** @param {PageData} data */
  constructor({ name, manifest, patterns, widgets }) {
    this.patterns = patterns;
    this.name = name;
    /** @type {Store} */
    this.store = new Store(name);
    this.#renderedWorkspaceIndex = this.store.workspaces.activeIndex;
    this.storedModels = new ModelRegistry(null);
    for (const message of widgets)
      this.storedModels.receive(message, message.buffers.map(decodeBase64));
    this.runner = new Runner(manifest, () => this.getCodeCells());
    for (const element of queryElements("article :is(.code, .written)"))
      this.#registerCell(element);
    this.refresh();
  }

  /** Returns the code cells in document order. */
  getCodeCells() {
    return queryElements("article .code").flatMap((element) => {
      const cell = this.#cells.get(element.dataset.key ?? "");
      return cell instanceof CodeCell ? [cell] : [];
    });
  }

  /** The source of the cell that assigns student_id, or "" if the page has none. */
  get identitySource() {
    return this.#cells.get(IDENTITY_KEY)?.source ?? "";
  }

  get isStudentIdMissing() {
    return parseStudentId(this.identitySource, this.patterns)?.studentId === "";
  }

  /** Runs `cell`, and the later cells that use or check its result.
   * @param {CodeCell} cell */
  run(cell) {
    commitStudentId(this);
    const laterCells = this.getCodeCells().slice(this.getCodeCells().indexOf(cell) + 1);
    const feedback = this.findFeedbackCell(cell);
    cell.element.classList.add("tried");
    this.runner.run([cell], true);
    if (cell.role === "identity") this.runner.run(laterCells, false);
    if (feedback) this.runner.run([feedback], true);
    if (cell.role === "exercise") {
      const name = new RegExp(`[^\\w."]${cell.key.split(":")[1]}\\b`);
      this.runner.run(
        laterCells.filter((each) => each.role === "code" && name.test(each.source)),
        false,
      );
    }
  }

  /** Returns the feedback cell that follows `cell`, skipping student-added cells.
   * @param {CodeCell} cell */
  findFeedbackCell(cell) {
    const cells = this.getCodeCells(),
      next = cells.slice(cells.indexOf(cell) + 1).find((each) => !isExtraCell(each));
    return next?.role === "feedback" ? next : undefined;
  }

  /** @param {CodeCell} cell @param {boolean} written */
  async addCellAfter(cell, written) {
    const key = `added:${Date.now()}`;
    const after = getGroupKey([cell.key, cell.savedState]);
    const keys = [...this.store.getAll()]
      .filter(([, savedState]) => savedState.after === after)
      .map(([siblingKey]) => siblingKey);
    keys.splice(keys.indexOf(cell.key) + 1, 0, key);
    for (const [position, each] of keys.entries())
      this.store.update(
        each,
        each === key ? { source: "", after, written, position } : { position },
      );
    this.refresh();
    const added = this.#cells.get(key);
    if (added instanceof CodeCell) (await added.mountEditor()).view.focus();
    else added?.textarea.focus();
  }

  /** Restores a course cell's original source, or removes a student-added cell.
   * @param {import("./cell.js").Cell} cell */
  resetCell({ key, savedState: previousState }) {
    /** @param {CellState} savedState */
    const restoreState = (savedState) => {
      this.store.set(key, savedState);
      this.refresh();
      const cell = this.#cells.get(key);
      if (cell instanceof CodeCell && cell.role !== "earlier") this.run(cell);
    };
    restoreState({});
    const message = this.#cells.has(key) ? "The cell is as it began." : "The cell was removed.";
    if (previousState.source)
      showNotification("undo", message, {
        action: { label: "Undo", callback: () => restoreState(previousState) },
      });
  }

  /** Renders the active one of `workspaces`, and discards the outputs, undo history and Python
   * variables of the work that was shown before.
   * @param {import("./store.js").Workspaces} workspaces */
  activateWorkspace(workspaces) {
    this.store.workspaces = workspaces;
    this.#renderedWorkspaceIndex = workspaces.activeIndex;
    dismissUndoNotifications();
    dismissNotification("workspace");
    for (const [key, cell] of this.#cells) {
      if (isExtraCell(cell)) this.#removeCell(key);
      else if (cell instanceof CodeCell) cell.clearHistory();
    }
    this.#renderCells();
    this.runner.restart();
  }

  /** Synchronizes the DOM with the store. */
  refresh() {
    const { workspaces } = this.store;
    if (workspaces.activeIndex === this.#renderedWorkspaceIndex) this.#renderCells();
    else this.activateWorkspace(workspaces);
  }

  #renderCells() {
    for (const [key, cell] of this.#cells) {
      if (isExtraCell(cell) && cell.savedState.source === undefined) this.#removeCell(key);
      else cell.refresh();
    }
    /** @type {Map<string, string>} */
    const lastKeyByGroup = new Map();
    for (const [key, savedState] of this.store.getAll()) {
      if (savedState.source === undefined) continue;
      const groupKey = getGroupKey([key, savedState]);
      if (!this.#cells.has(key))
        this.#insertCell(key, savedState, lastKeyByGroup.get(groupKey) ?? savedState.after);
      lastKeyByGroup.set(groupKey, key);
    }
  }

  /** @param {HTMLElement} element @returns {CodeCell | WrittenCell} */
  #registerCell(element) {
    const cell = element.matches(".code")
      ? new CodeCell(element, this)
      : new WrittenCell(element, this);
    this.#cells.set(cell.key, cell);
    return cell;
  }

  /** @param {string} key */
  #removeCell(key) {
    this.#cells.get(key)?.element.remove();
    this.#cells.delete(key);
  }

  /** Inserts a student-added cell, or an orphaned one whose key is no longer on the page.
   * @param {string} key @param {CellState} savedState @param {string} [previousKey] the cell above */
  #insertCell(key, { written }, previousKey) {
    const template = /** @type {HTMLTemplateElement} */ (
      queryElement(written || key.startsWith("written:") ? "#new-written" : "#new-code")
    );
    const element = queryElement(".cell", document.importNode(template.content, true));
    const added = key.startsWith("added:");
    Object.assign(element.dataset, { key, role: added ? "added" : "earlier" });
    const previousElement = queryElements("article > .cell").find(
      (each) => each.dataset.key === previousKey,
    );
    if (previousElement) previousElement.after(element);
    else queryElement("article").append(element);
    this.#registerCell(element).setRemark(added ? "" : ORPHANED_CELL_REMARK);
  }
}

/** @param {CodeCell | WrittenCell} cell */
function isExtraCell({ role }) {
  return role === "added" || role === "earlier";
}

/** @param {PageData} data */
export function initNotebook(data) {
  const notebook = new Notebook(data),
    { runner, store } = notebook;
  runner.restart();
  if (data.name === "index") return;
  commitStudentId(notebook);
  // The document loses focus when the student switches windows, perhaps to copy the ID.
  document
    .querySelector('[data-role="identity"]')
    ?.addEventListener("focusout", () => document.hasFocus() && commitStudentId(notebook));
  const { download } = initTransfers(notebook);
  initChecklist(notebook);
  registerActions({
    "run-all"() {
      for (const key of store.keys()) store.update(key, { unfinished: false });
      runner.run(notebook.getCodeCells(), false);
    },
    restart: () => runner.restart(),
  });
  onExternalStorageChange(() => notebook.refresh());
  addEventListener("savedworkchange", () => {
    if (!hasUnsavedWork()) return dismissNotification("unsaved");
    const message =
      "Your work could not be saved: this browser’s storage is full or blocked. Download the notebook before you leave.";
    if (!document.querySelector('[data-topic="unsaved"]'))
      showNotification("unsaved", message, {
        action: { label: "Download", callback: download },
        isError: true,
      });
  });
  // The browser's Save command would write the HTML without the answers.
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (hasUnsavedWork()) download();
    else
      showNotification("saved", "Your work is saved as you type, in this browser only.", {
        action: { label: "Download", callback: download },
      });
  });
  addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
  const orphanedCell = document.querySelector('[data-role="earlier"]');
  if (orphanedCell) {
    const action = {
      label: "Show me",
      callback: () => orphanedCell.scrollIntoView({ block: "center" }),
    };
    showNotification(
      "earlier",
      "This page has a new edition. Work on cells that have changed is kept at its end.",
      { action },
    );
  }
}
