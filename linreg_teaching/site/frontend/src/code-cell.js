// A code cell: its editor, its buttons and its output.
import { Cell } from "./cell.js";
import { findEventTarget, queryElement } from "./dom.js";
import { renderFigures } from "./figures.js";
import { showNotification } from "./notifications.js";
import { formatOutput } from "./outputs.js";

/** @typedef {import("./models.js").ModelRegistry} ModelRegistry
 * @typedef {{run: (cell: CodeCell) => void, addCellAfter: (cell: CodeCell, written: boolean) => void,
 *   resetCell: (cell: Cell) => void, store: import("./store.js").Store, storedModels: ModelRegistry}} Notebook */

export class CodeCell extends Cell {
  /** @type {import("./editor.js").Editor | null} */
  #editor = null;
  /** @type {(() => void)[]} */
  #cleanups = [];
  #html = "";
  /** @type {string | undefined} */
  #executedSource;

  /** @param {HTMLElement} element @param {Notebook} notebook */
  constructor(element, notebook) {
    super(element, notebook.store, queryElement(".editor", element).textContent ?? "");
    this.notebook = notebook;
    this.requiredImports = element.dataset.imports?.split(" ").filter(Boolean) ?? [];
    this.output = queryElement(".output", element);
    this.storedHtml = this.#html = this.output.innerHTML;
    this.#renderOutput(notebook.storedModels);
    if (this.role === "added" || this.role === "earlier")
      queryElement('[data-do="reset"]', element).textContent = "Remove";
    element.addEventListener("click", (event) =>
      this.#dispatchAction(findEventTarget(event, "[data-do]")),
    );
    const observer = new IntersectionObserver(
      (entries) =>
        entries.some((entry) => entry.isIntersecting) && this.mountEditor().catch(() => {}),
      { rootMargin: "300px" },
    );
    observer.observe(queryElement(".editor", element));
    this.refresh();
  }

  async mountEditor() {
    const { Editor } = await import("./editor.js").catch((error) => {
      const action = { label: "Reload", callback: () => location.reload() };
      showNotification(
        "editor",
        "The code editor could not be downloaded. Check your connection.",
        {
          action,
          isError: true,
        },
      );
      throw error;
    });
    const description =
      this.role === "exercise" ? `Exercise ${this.key.split(":")[1]}` : "Python code";
    this.#editor ??= new Editor(queryElement(".editor", this.element), this.source, {
      label: `${description}. Shift and Enter runs it. Escape and then Tab leaves it.`,
      onChange: (source) => this.save(source),
      onRun: () => this.notebook.run(this),
    });
    return this.#editor;
  }

  refresh() {
    const { source } = this;
    if (this.#editor) this.#editor.source = source;
    else if (queryElement("code", this.element).textContent !== source)
      queryElement("code", this.element).textContent = source;
    super.refresh();
  }

  /** Whether the source has changed since the run that produced the output. */
  get isStale() {
    return this.#executedSource !== undefined && this.#executedSource !== this.source;
  }

  /** @param {string} source */
  recordRun(source) {
    this.#executedSource = source;
    this.updateClasses();
    dispatchEvent(new Event("outputchange"));
  }

  updateClasses() {
    super.updateClasses();
    this.element.classList.toggle("stale", this.isStale);
  }

  /** Discards the output and the editor's undo history. */
  clearHistory() {
    this.#executedSource = undefined;
    this.#editor?.reset(this.source);
    this.element.classList.remove("tried");
    this.showStoredOutput("");
  }

  /** @param {"waiting" | "next" | "running" | "done" | "held"} state */
  set state(state) {
    this.element.dataset.state = state;
  }

  /** @param {string} html @param {ModelRegistry} models */
  showOutput(html, models) {
    // Skipping identical output preserves the open state of its <details> elements.
    if (html === this.#html && !html.includes("data-widget")) return;
    for (const cleanup of this.#cleanups) cleanup();
    this.output.innerHTML = this.#html = html;
    this.#renderOutput(models);
    dispatchEvent(new Event("outputchange"));
  }

  /** @param {ModelRegistry} models */
  #renderOutput(models) {
    formatOutput(this.output, this.role === "feedback");
    this.#cleanups = renderFigures(this.output, models, this.element.dataset.alt ?? "");
  }

  /** @param {string} reason */
  showStoredOutput(reason) {
    this.showOutput(this.isEdited ? "" : this.storedHtml, this.notebook.storedModels);
    this.setRemark(reason);
    this.state = "held";
  }

  /** @param {HTMLElement | null} button */
  #dispatchAction(button) {
    const action = button?.dataset.do;
    if (action === "run") this.notebook.run(this);
    if (action === "add" || action === "write")
      this.notebook.addCellAfter(this, action === "write");
    if (action === "reset") this.notebook.resetCell(this);
    if (action === "help" && button) {
      const note = queryElement(`.help[data-help="${button.dataset.help}"]`, this.element);
      note.hidden = !note.hidden;
      button.ariaExpanded = String(!note.hidden);
    }
  }
}
