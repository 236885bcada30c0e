// A slide show's keys and navigation bar. jupyterlab-deck lays the slides out, but leaves the
// notebook's key and mouse bindings active, where one wrong key edits or cuts a cell.

/** @import { IDeckManager } from "@deathbeds/jupyterlab-deck" */
/** @import { Cell, ICellModel } from "@jupyterlab/cells" */
/** @import { Notebook, NotebookPanel } from "@jupyterlab/notebook" */
/** @typedef {(panel: NotebookPanel, cells: readonly Cell[]) => Promise<Cell[]>} CellRunner */

/** @type {Record<string, number>} */
const STEP_BY_KEY = {
  PageDown: 1,
  ArrowRight: 1,
  ArrowDown: 1,
  " ": 1,
  PageUp: -1,
  ArrowLeft: -1,
  ArrowUp: -1,
};
const OUTSIDE_SHOW =
  ".jp-Dialog, .jp-SidePanel, #jp-right-stack, #jp-left-stack, .jp-mod-completer-active";

const ignoreKey = () => {};

/** @param {ICellModel} cellModel @returns {string | undefined} */
export function getSlideType(cellModel) {
  return cellModel.getMetadata("slideshow")?.slide_type;
}

/** Return the cells of each slide. @param {Notebook} notebook */
function groupSlides(notebook) {
  /** @type {Cell[][]} */
  const slides = [];
  for (const cell of notebook.widgets) {
    const type = getSlideType(cell.model);
    if (type === "skip" || type === "notes") continue;
    if (type === "slide" || type === "subslide" || !slides.length) slides.push([]);
    slides.at(-1)?.push(cell);
  }
  return slides;
}

/** Keeps a `ShowController` attached to whichever notebook the deck is presenting. */
export class SlideShow {
  /** The deck saves its active flag, so it restarts if the browser was closed during a show. */
  hasStaleDeckState = false;
  /** @type {ShowController | null} */
  #controller = null;
  /** @type {Cell[]} */
  #failedCells = [];

  /** @param {IDeckManager} deck @param {CellRunner} runCells */
  constructor(deck, runCells) {
    this.deck = deck;
    this.runCells = runCells;
    // The deck emits no signal when a show ends, but always changes this attribute.
    new MutationObserver(() => this.#syncWithDeck()).observe(document.body, {
      attributeFilter: ["data-jp-deck-mode"],
    });
    deck.activeChanged.connect(() => {
      if (this.hasStaleDeckState && deck.activeWidget) deck.stop();
      this.hasStaleDeckState = false;
      this.#syncWithDeck();
    });
  }

  /** @param {NotebookPanel} panel @param {Cell[]} failedCells */
  async start(panel, failedCells) {
    if (panel.isDisposed || !panel.isVisible) return;
    this.#failedCells = failedCells;
    const notebook = panel.content;
    notebook.activeCellIndex = notebook.widgets.indexOf(groupSlides(notebook)[0]?.[0]);
    this.deck.activateWidget(panel);
    await this.deck.start(false);
  }

  #syncWithDeck() {
    const widget = document.body.dataset.jpDeckMode ? this.deck.activeWidget : null;
    const isPresenting = widget?.hasClass("jp-NotebookPanel") && widget.hasClass("jp-Deck");
    const panel = isPresenting ? /** @type {NotebookPanel} */ (widget) : undefined;
    if (panel !== this.#controller?.panel) {
      if (this.#controller) this.#failedCells = [];
      this.#controller?.dispose();
      this.#controller = panel ? new ShowController(panel, this, this.#failedCells) : null;
      this.#controller?.selectOpeningStep();
    }
    this.#controller?.renderBar();
  }
}

/** The event listeners and navigation bar of one running show. */
class ShowController {
  #listeners = new AbortController();
  #bar = Object.assign(document.createElement("nav"), { className: "linreg-show-bar" });
  #typedSlideNumber = "";
  /** If false, the mouse focused the current control, and the arrow keys still change slides. */
  #isFocusFromTab = false;

  /** @param {NotebookPanel} panel @param {SlideShow} slideShow @param {Cell[]} failedCells */
  constructor(panel, { deck, runCells }, failedCells) {
    this.panel = panel;
    this.notebook = panel.content;
    this.runCells = runCells;
    this.failedCells = failedCells;
    this.#addListeners();

    /** @param {string} tag @param {Partial<HTMLElement>} properties */
    const addToBar = (tag, properties) =>
      this.#bar.appendChild(Object.assign(document.createElement(tag), properties));
    this.warningLabel = addToBar("span", { className: "linreg-show-warning" });
    addToBar("button", { textContent: "‹", ariaLabel: "Step back", onclick: () => this.#step(-1) });
    this.numberLabel = addToBar("span", { className: "linreg-show-number", role: "status" });
    addToBar("button", { textContent: "›", ariaLabel: "Next step", onclick: () => this.#step(1) });
    addToBar("button", { textContent: "Exit show", onclick: () => deck.stop() });
    document.body.append(this.#bar);
  }

  dispose() {
    this.#listeners.abort();
    this.#bar.remove();
  }

  selectOpeningStep() {
    const steps = groupSlides(this.notebook).flat();
    this.#selectCell(steps.includes(this.#activeCell) ? this.#activeCell : steps[0]);
  }

  renderBar() {
    const slides = groupSlides(this.notebook);
    /** Return the 1-based slide number of `cell`, or 0. @param {Cell} cell */
    const getSlideNumber = (cell) => slides.findIndex((cells) => cells.includes(cell)) + 1;
    const slideNumber = getSlideNumber(this.#activeCell);
    this.numberLabel.textContent = this.#typedSlideNumber
      ? `Go to ${this.#typedSlideNumber}`
      : `${slideNumber} / ${slides.length}`;
    // Warn on the first slide only, before the lecture begins.
    const failedCell = slideNumber === 1 && this.failedCells[0];
    const failedSlide = failedCell && getSlideNumber(failedCell);
    this.warningLabel.textContent = failedCell
      ? `A cell ${failedSlide ? `on slide ${failedSlide}` : "between the slides"} failed.`
      : "";
  }

  get #activeCell() {
    return /** @type {Cell} */ (this.notebook.activeCell);
  }

  #addListeners() {
    const { signal } = this.#listeners;
    const capturing = { signal, capture: true };
    window.addEventListener("keydown", (event) => this.#onKeyDown(event), capturing);
    window.addEventListener("pointerdown", () => (this.#isFocusFromTab = false), capturing);
    // A double-click would edit a Markdown cell, and a click would return to that cell's step.
    /** @param {Event} event */
    const stopOutsideEditor = (event) => {
      const target = /** @type {Element} */ (event.target);
      if (!target.closest(".jp-InputArea-editor")) event.stopPropagation();
    };
    this.panel.node.addEventListener("dblclick", stopOutsideEditor, capturing);
    for (const type of ["mousedown", "focusin"])
      this.notebook.viewportNode.addEventListener(type, stopOutsideEditor, { signal });
    // A slide is tall enough for one open answer.
    /** @param {Event} event */
    const closeOtherDetails = ({ target }) => {
      if (!(target instanceof HTMLDetailsElement && target.open)) return;
      for (const details of this.panel.node.querySelectorAll("details"))
        details.open &&= details.contains(target);
    };
    this.panel.node.addEventListener("toggle", closeOtherDetails, capturing);
  }

  /** Activate `cell` in command mode. @param {Cell} [cell] the active cell by default */
  #selectCell(cell) {
    const { notebook } = this;
    this.#isFocusFromTab = false;
    notebook.mode = "command";
    notebook.deselectAll();
    if (cell) notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    for (const widget of notebook.widgets)
      if (widget.model.type === "markdown") Object.assign(widget, { rendered: true });
    this.#activeCell.node.focus({ preventScroll: true });
  }

  /** @param {number} offset */
  #step(offset) {
    const steps = groupSlides(this.notebook).flat();
    this.#selectCell(steps[steps.indexOf(this.#activeCell) + offset]);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const target = /** @type {Element} */ (event.target);
    if (target.closest(OUTSIDE_SHOW)) return;
    const action = this.#getKeyAction(event, target);
    if (action) {
      event.preventDefault();
      action();
    }
    if (action || !this.#shouldPropagate(event, target)) event.stopPropagation();
    if (!/^\d$/.test(event.key) && event.key !== "Shift") this.#typedSlideNumber = "";
    if (event.key === "Tab") this.#isFocusFromTab = true;
    this.renderBar();
  }

  /** Return the show's action for a key, or null. @param {KeyboardEvent} event @param {Element} target */
  #getKeyAction({ key, shiftKey, ctrlKey, metaKey, altKey }, target) {
    const hasModifier = ctrlKey || metaKey;
    const slides = groupSlides(this.notebook);
    const slide = slides.find((cells) => cells.includes(this.#activeCell)) ?? [];
    const visibleCells = slide.slice(0, slide.indexOf(this.#activeCell) + 1);
    const codeCell = visibleCells.findLast((cell) => cell.model.type === "code");
    if (key === "Enter" && (shiftKey || hasModifier || altKey)) {
      return () => {
        this.#selectCell();
        this.runCells(this.panel, codeCell ? [codeCell] : []);
      };
    }
    if (key === "Escape") return () => this.#selectCell();
    if (key === "F5") return ignoreKey; // a presentation remote's play button; it reloads the page
    if (key.startsWith("Page")) return () => this.#step(STEP_BY_KEY[key]);
    if (target.matches(":read-write")) return null;
    // The browser's undo and redo would apply to the last edited cell.
    if (hasModifier)
      return /^[yz]$/i.test(key) && !target.closest(".linreg-explorable") ? ignoreKey : null;
    const isCellFocused = target.matches(".jp-Cell, body");
    if (this.#isFocusFromTab && !isCellFocused) return null;
    if (STEP_BY_KEY[key]) return () => this.#step(key === " " && shiftKey ? -1 : STEP_BY_KEY[key]);
    if (key === "Home") return () => this.#selectCell(slides[0][0]);
    if (key === "End") return () => this.#selectCell(slides.at(-1)?.[0]);
    if (/^\d$/.test(key)) return () => (this.#typedSlideNumber += key);
    if (key !== "Enter") return null;
    if (this.#typedSlideNumber)
      return () => this.#selectCell(slides[Number(this.#typedSlideNumber) - 1]?.[0]);
    const isEditable = isCellFocused && codeCell?.editorWidget?.node.checkVisibility();
    return isEditable ? () => codeCell?.editor?.focus() : null;
  }

  /**
   * Return whether a key may reach `target`. Explorables and editors keep theirs from the notebook.
   * @param {KeyboardEvent} event @param {Element} target
   */
  #shouldPropagate({ key, ctrlKey, metaKey }, target) {
    if ((ctrlKey || metaKey) && key === "s") return true;
    const { editor } = this.#activeCell;
    if (!editor || !target.closest(".jp-InputArea-editor"))
      return Boolean(target.closest(".linreg-explorable")) || target.matches(":read-write");
    // On the editor's first or last line, an arrow key would start editing the adjacent cell.
    const { line } = editor.getCursorPosition();
    return key === "ArrowUp" ? line > 0 : key !== "ArrowDown" || line < editor.lineCount - 1;
  }
}
