// The JupyterLab plugin, with the toolbar's Run lesson and Present buttons.

import { makeOutputFocusable, routeTabToExplorables, suppressNotebookShortcuts } from "./keys.js";
import { getSlideType, SlideShow } from "./slide_show.js";

/** @import { Cell } from "@jupyterlab/cells" */
/** @import { NotebookPanel } from "@jupyterlab/notebook" */

/**
 * @param {(name: string) => Promise<any>} importShared
 * @returns {Promise<import("@jupyterlab/application").JupyterFrontEndPlugin<void>>}
 */
export async function createPlugin(importShared) {
  /**
   * @type {[typeof import("@jupyterlab/apputils"), typeof import("@jupyterlab/cells"),
   *   typeof import("@jupyterlab/settingregistry"), typeof import("@deathbeds/jupyterlab-deck")]}
   */
  const [{ Notification, ToolbarButton }, { CodeCell }, { ISettingRegistry }, { IDeckManager }] =
    await Promise.all([
      importShared("@jupyterlab/apputils"),
      importShared("@jupyterlab/cells"),
      importShared("@jupyterlab/settingregistry"),
      importShared("@deathbeds/jupyterlab-deck"),
    ]);

  /**
   * Run the code cells among `cells` in order, continuing after errors. Return those that failed.
   * @param {NotebookPanel} panel @param {readonly Cell[]} cells
   */
  async function runCells({ sessionContext }, cells) {
    await sessionContext.ready;
    if (sessionContext.hasNoKernel) await sessionContext.changeKernel({ name: "python3" });
    const failedCells = [];
    for (const cell of cells.filter((cell) => cell instanceof CodeCell)) {
      if (cell.isDisposed) continue;
      // The tag stops the kernel from aborting the requests that follow an error.
      const execution = CodeCell.execute(cell, sessionContext, { tags: ["raises-exception"] });
      const reply = await execution.catch(() => null);
      if (reply === null) break;
      if (reply?.content.status !== "error") continue;
      failedCells.push(cell);
      if (reply.content.ename === "KeyboardInterrupt") break;
    }
    return failedCells;
  }

  /** @param {NotebookPanel} panel */
  async function runLesson(panel) {
    const [failedCell] = await runCells(panel, panel.content.widgets);
    if (!failedCell) return;
    const callback = () => panel.content.scrollToCell(failedCell, "center");
    Notification.warning("A cell of this lesson ended with an error.", {
      actions: [{ label: "Show me", callback }],
      autoClose: 10_000,
    });
  }

  /** @param {NotebookPanel} panel @param {SlideShow} slideShow */
  function addButtons(panel, slideShow) {
    /** Disable both buttons until `action` settles. @param {() => Promise<void>} action */
    async function runExclusively(action) {
      for (const button of buttons) button.enabled = false;
      try {
        await action();
      } finally {
        for (const button of buttons) button.enabled = true;
      }
    }
    const startShow = async () =>
      slideShow.start(panel, await runCells(panel, panel.content.widgets));
    const runButton = new ToolbarButton({
      label: "Run lesson",
      tooltip: "Run every cell from the top, to make the pictures live",
      className: "linreg-run",
      noFocusOnClick: true,
      onClick: () => runExclusively(() => runLesson(panel)),
    });
    const presentButton = new ToolbarButton({
      label: "Present",
      tooltip: "Run every cell, then show the slides from the first",
      className: "linreg-present",
      noFocusOnClick: true,
      onClick: () => runExclusively(startShow),
    });
    const buttons = [runButton, presentButton];
    for (const [index, button] of buttons.entries())
      panel.toolbar.insertItem(index, `linreg-${index}`, button);

    // A hub also serves other courses' notebooks, and homework has no slides.
    function updateVisibility() {
      const cells = [...(panel.model?.cells ?? [])];
      const hasSlides = cells.some(getSlideType);
      const isLesson = cells.some((cell) => cell.sharedModel.getSource().includes("linreg_lesson"));
      runButton.setHidden(!isLesson);
      presentButton.setHidden(!hasSlides);
      panel.toggleClass("linreg-lesson", isLesson);
      panel.toggleClass("linreg-no-slides", !hasSlides);
    }
    updateVisibility();
    panel.context.ready.then(updateVisibility);
    panel.model?.contentChanged.connect(updateVisibility, panel);
  }

  return {
    id: "linreg-lesson:plugin",
    autoStart: true,
    requires: [IDeckManager, ISettingRegistry],
    /**
     * @param {import("@deathbeds/jupyterlab-deck").IDeckManager} deck
     * @param {import("@jupyterlab/settingregistry").ISettingRegistry} settingRegistry
     */
    async activate(app, deck, settingRegistry) {
      const slideShow = new SlideShow(deck, runCells);
      window.addEventListener("keydown", suppressNotebookShortcuts, { capture: true });
      window.addEventListener("pointerdown", makeOutputFocusable, { capture: true });
      app.docRegistry.addWidgetExtension("Notebook", {
        /** @param {NotebookPanel} panel */
        createNew(panel) {
          addButtons(panel, slideShow);
          routeTabToExplorables(panel.content);
        },
      });
      const deckSettings = await settingRegistry.load("@deathbeds/jupyterlab-deck:plugin");
      slideShow.hasStaleDeckState = Boolean(deckSettings.composite.active);
    },
  };
}
