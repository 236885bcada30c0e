// Runs queued cells one at a time in document order, and restarts the kernel after a crash.
import { findEventTarget, sleep } from "./dom.js";
import { DownloadQueue } from "./downloads.js";
import { KernelClient } from "./kernel-client.js";
import { ModelRegistry } from "./models.js";
import {
  dismissNotification,
  setStatusText,
  showNotification,
  showStatus,
} from "./notifications.js";

/** @typedef {import("./code-cell.js").CodeCell} CodeCell */

const STOP_BUTTON_DELAY_MS = 1000;
// Run time after which a cell is flagged as hung. One that imports a library gets longer.
const HANG_TIMEOUT_MS = { cell: 5000, library: 30_000 };
// Time since the last widget interaction before a background cell, or a download, starts.
const IDLE_DELAY_MS = { cell: 700, library: 4000 };
const UNFINISHED_REMARK =
  "This cell did not finish last time, so it was not run again. Look for an endless loop, then press Run.";

export class Runner {
  #downloads = new DownloadQueue();
  /** @type {Map<CodeCell, boolean>} queued cells, and whether the user requested each */
  #queue = new Map();
  /** @type {CodeCell | null} */
  #runningCell = null;
  /** @type {(html: string) => void} */
  #onProgress = () => {};
  isStarted = false;
  #isBusy = false;
  #failureCount = 0;
  #lastInteractionTime = -Infinity;
  #lastWidgetRenderTime = -Infinity;

  /** @param {import("./kernel-client.js").Manifest} manifest @param {() => CodeCell[]} getCells returns them in document order */
  constructor(manifest, getCells) {
    this.manifest = manifest;
    this.getCells = getCells;
    /** @type {KernelClient | null} */
    this.kernel = null;
    this.models = new ModelRegistry(null);
    for (const type of ["pointerdown", "pointermove", "keydown", "input"]) {
      const recordInteraction = (/** @type {Event} */ event) => {
        const isHover = event instanceof PointerEvent && !event.buttons;
        if (!isHover && findEventTarget(event, ".picture.live"))
          this.#lastInteractionTime = performance.now();
      };
      addEventListener(type, recordInteraction, { capture: true, passive: true });
    }
  }

  /** Starts a new kernel, and runs every cell. */
  async restart() {
    this.kernel?.terminate(new Error("Restarted"));
    const kernel = new KernelClient(this.manifest, this.#downloads, (message, buffers) => {
      if (message.type === "progress") this.#onProgress(message.html);
      else if (message.type === "downloading")
        this.#runningCell && setStatusText(`Loading ${message.name}…`);
      else this.models.receive(message, buffers);
    });
    this.kernel = kernel;
    this.models = new ModelRegistry((id, data) => kernel.sendWidgetMessage(id, data));
    this.isStarted = false;
    this.#isBusy = true;
    this.#runningCell = null;
    this.#queue.clear();
    const cells = this.getCells();
    for (const cell of cells) if (cell.output.querySelector(".live")) cell.showStoredOutput("");
    this.run(cells, false);
    showStatus("starting", "Starting Python…");
    const initialCells = cells.slice(
      0,
      1 + cells.findIndex((cell) => cell.storedHtml.includes("data-widget")) || 1,
    );
    try {
      await kernel.start(initialCells.flatMap((cell) => cell.requiredImports));
    } catch (error) {
      return this.#recoverFromCrash(kernel, error);
    }
    dismissNotification("python");
    this.isStarted = true;
    return this.#processQueue(kernel);
  }

  /** @param {CodeCell[]} cells @param {boolean} isUserRequested */
  run(cells, isUserRequested) {
    for (const cell of cells.filter((each) => isUserRequested || each.role !== "earlier")) {
      this.#queue.set(cell, isUserRequested || Boolean(this.#queue.get(cell)));
      if (cell !== this.#runningCell) cell.state = isUserRequested ? "next" : "waiting";
    }
    if (!this.#isBusy && this.kernel) this.#processQueue(this.kernel);
  }

  /** @param {KernelClient} kernel */
  async #processQueue(kernel) {
    this.#isBusy = true;
    try {
      while (kernel === this.kernel) {
        const cell = this.getCells().find((each) => this.#queue.has(each));
        if (!cell) break;
        showStatus(
          document.body.dataset.python === "starting" ? "starting" : "running",
          "Running the cells…",
        );
        if (this.#shouldDefer(cell, kernel)) await sleep(100);
        else await this.#runCell(cell, kernel);
      }
    } catch (error) {
      return this.#recoverFromCrash(kernel, error);
    }
    if (kernel !== this.kernel) return;
    this.#isBusy = false;
    this.#failureCount = 0;
    showStatus("ready", "Python is ready");
  }

  /** Returns whether to delay `cell`, so that it does not block an interaction with a widget.
   * @param {CodeCell} cell @param {KernelClient} kernel */
  #shouldDefer(cell, kernel) {
    if ([...this.#queue.values()].includes(true)) return false;
    const now = performance.now(),
      isFarBelow = cell.element.getBoundingClientRect().top > 2 * innerHeight;
    const needsDownload = isFarBelow && kernel.getMissingPacks(cell.requiredImports).length > 0;
    return needsDownload
      ? now - Math.max(this.#lastInteractionTime, this.#lastWidgetRenderTime) <
          IDLE_DELAY_MS.library
      : now - this.#lastInteractionTime < IDLE_DELAY_MS.cell;
  }

  /** @param {CodeCell} cell @param {KernelClient} kernel */
  async #runCell(cell, kernel) {
    const missingPacks = kernel.getMissingPacks(cell.requiredImports);
    if (missingPacks.length) showStatus("running", `Downloading ${missingPacks.at(-1)}…`);
    await kernel.installImports(cell.requiredImports);
    if (kernel !== this.kernel) return;
    const isUserRequested = this.#queue.get(cell),
      { library } = cell.element.dataset;
    this.#queue.delete(cell);
    if (library && !this.manifest.imports[library] && !cell.isEdited)
      return cell.showStoredOutput(formatMissingLibrary(library));
    if (cell.savedState.unfinished && !isUserRequested)
      return cell.showStoredOutput(UNFINISHED_REMARK);

    const cellsSoFar = this.getCells().slice(0, this.getCells().indexOf(cell) + 1),
      { source } = cell;
    const stopWatching = this.#watchForHang(
      cell,
      Boolean(isUserRequested),
      cellsSoFar.some((each) => each.isEdited),
    );
    this.#runningCell = cell;
    cell.state = "running";
    if (isUserRequested && !cell.storedHtml.includes("picture")) cell.output.ariaLive = "polite";
    this.#applyResult(cell, source, await kernel.run(source).finally(stopWatching), cellsSoFar);
    this.#runningCell = null;
  }

  /** Streams a slow cell's output, shows Stop, and flags the cell so that the next visit skips
   * it. Returns the function to call when the cell finishes.
   * @param {CodeCell} cell @param {boolean} isUserRequested @param {boolean} mayLoop false if no cell so far is edited */
  #watchForHang(cell, isUserRequested, mayLoop) {
    let partialHtml = "";
    this.#onProgress = (html) => {
      partialHtml = html;
    };
    if (!mayLoop) return () => {};
    const flagUnfinished = () => cell.store.update(cell.key, { unfinished: true });
    const showStopButton = () => {
      this.#onProgress = (html) => cell.showOutput(html, this.models);
      if (partialHtml) this.#onProgress(partialHtml);
      const callback = () => {
        flagUnfinished();
        this.restart();
      };
      showStatus("running", "Running a cell…", { label: "Stop", callback });
    };
    if (isUserRequested && cell.isEdited) flagUnfinished();
    const timeout = cell.requiredImports.length ? HANG_TIMEOUT_MS.library : HANG_TIMEOUT_MS.cell;
    const timers = [
      setTimeout(showStopButton, STOP_BUTTON_DELAY_MS),
      setTimeout(flagUnfinished, timeout),
    ];
    return () => timers.forEach(clearTimeout);
  }

  /** @param {CodeCell} cell @param {string} source @param {import("./kernel-client.js").Result} result @param {CodeCell[]} cellsSoFar */
  #applyResult(cell, source, { html, error, missingModule, passed }, cellsSoFar) {
    // Another tab may have changed the answer while this one ran.
    const verdict = cell.role === "exercise" && source === cell.source ? { passed } : {};
    cell.store.update(cell.key, { unfinished: false, ...verdict });
    cell.recordRun(source);
    if (!cell.isEdited && missingModule && !missingModule.includes("."))
      return cell.showStoredOutput(formatMissingLibrary(missingModule));
    if (
      !cell.isEdited &&
      error === "NameError" &&
      cellsSoFar.some((each) => each.element.dataset.state === "held")
    ) {
      return cell.showStoredOutput(
        "This cell needs one above it that has not run, so it shows its stored output.",
      );
    }
    if (html.includes("data-widget")) this.#lastWidgetRenderTime = performance.now();
    cell.setRemark("");
    cell.showOutput(html, this.models);
    cell.state = this.#queue.has(cell) ? "waiting" : "done";
  }

  /** @param {KernelClient} kernel @param {unknown} error */
  async #recoverFromCrash(kernel, error) {
    if (kernel !== this.kernel) return;
    // A cell that crashed this kernel would also crash the next.
    this.#runningCell?.store.update(this.#runningCell.key, { unfinished: true });
    const action = { label: "Try now", callback: () => this.restart() };
    const reason = (error instanceof Error ? error.message : "").trim().split("\n").at(-1);
    showStatus("error", "Python has stopped", action);
    showNotification(
      "python",
      `Python has stopped, and will be started again. Your work is kept. (${reason})`,
      { action, isError: true },
    );
    await sleep(1000 * 2 ** Math.min(6, this.#failureCount++));
    if (kernel === this.kernel) this.restart();
  }
}

/** @param {string} library */
function formatMissingLibrary(library) {
  return `This website has no ${library}, so the cell shows its stored output. It runs in JupyterLab.`;
}
