// One view of an explorable: lays out and paints the panels that Python sends.

const UNRESPONSIVE_MESSAGE =
  "Python is not answering. If a cell is running, wait for it. If the kernel has stopped, " +
  "press Run lesson in the toolbar.";

class SceneView {
  /** @param {Model} model @param {HTMLElement} element */
  constructor(model, element) {
    // The two "ignore" classes keep MathJax away from any dollar signs in a label.
    this.root = appendElement(element, "div", "scene tex2jax_ignore mathjax_ignore");
    // Browser tests find the handles through this.
    Object.assign(this.root, { view: this });
    this.rows = appendElement(this.root, "div", "rows");
    this.readouts = new ReadoutRow(appendElement(this.root, "div", "readouts"));
    this.message = appendElement(this.root, "div", "message");
    this.kernelStatus = appendElement(this.root, "div", "message");
    this.message.role = this.kernelStatus.role = "alert";
    this.keyHint = appendElement(this.root, "div", "key-hint");
    this.liveRegion = appendElement(this.root, "div", "live-region");
    this.liveRegion.role = "status";
    this.undoable = model.get("opening").undoable;
    /** @type {HTMLElement | null} the ancestor of the controls and panels, once attached */
    this.container = null;
    this.abortController = new AbortController();
    /** @type {PanelView[]} */
    this.panels = [];
    /** @type {Scene | null} */
    this.scene = null;
    /** @type {Theme | null} */
    this.theme = null;
    /** @type {Target | null} the target of keyboard commands */
    this.selected = null;
    /** @type {Target | null} the point drawn with an outline */
    this.highlighted = null;
    /** @type {{target: Target, x: number, y: number} | null} not yet confirmed by Python */
    this.optimisticMove = null;
    this.dragging = false;
    this.layoutSignature = "";
    this.frame = this.paintTimeoutId = this.announceTimeoutId = 0;
    this.link = new GestureChannel(model, (isUnresponsive) =>
      setText(this.kernelStatus, isUnresponsive ? UNRESPONSIVE_MESSAGE : ""),
    );
    this.resizeObserver = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        const panel = this.panels.find(({ canvas }) => canvas === target);
        if (panel) panel.size = contentRect;
      }
      if (!this.container && this.root.isConnected) {
        this.container = this.root.closest(".linreg-explorable") ?? this.root;
        isolateKeyEvents(/** @type {HTMLElement} */ (this.container), this);
        this.container.addEventListener("focusin", () => this.labelSliders(), {
          signal: this.abortController.signal,
        });
      }
      this.refreshStyles();
    });
    this.themeObserver = new MutationObserver(() => this.refreshStyles());
    for (const themeRoot of [document.body, document.documentElement]) {
      this.themeObserver.observe(themeRoot, {
        attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind", "theme"],
      });
    }
  }

  dispose() {
    this.abortController.abort();
    for (const observer of [this.resizeObserver, this.themeObserver, this.readouts.widthObserver])
      observer.disconnect();
  }

  /** @param {Scene} scene @param {DataView} buffer */
  show(scene, { buffer, byteOffset, byteLength }) {
    const positions = new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
    // All views of a widget receive the same object, and each applies its own optimistic move.
    this.scene = structuredClone(scene);
    let start = 0;
    for (const mark of this.scene.rows.flat().flatMap((panel) => panel.marks)) {
      mark.x = positions.subarray(start, start + mark.count);
      mark.y = positions.subarray(start + mark.count, start + 2 * mark.count);
      start += 2 * mark.count;
    }
    if (!this.dragging && this.link.idle) this.optimisticMove = null;
    this.updateLayout(this.scene);
    this.paint();
    this.labelSliders();
  }

  /** Set ARIA labels: an ipywidgets slider has no name, and reports its index as its value. */
  labelSliders() {
    for (const slider of this.container?.querySelectorAll(".widget-slider") ?? []) {
      const thumb = slider.querySelector("[role=slider]");
      if (!thumb) continue;
      thumb.ariaLabel = slider.querySelector(".widget-label")?.textContent ?? null;
      thumb.ariaValueText = slider.querySelector(".widget-readout")?.textContent ?? null;
    }
  }

  /** @param {Scene} scene */
  updateLayout({ rows }) {
    const layoutSignature = rows.map((row) => row.map((panel) => panel.share)).join(";");
    if (layoutSignature !== this.layoutSignature) {
      this.layoutSignature = layoutSignature;
      this.resizeObserver.disconnect();
      if (this.rows.contains(document.activeElement)) this.container?.focus(SILENT_FOCUS);
      this.rows.replaceChildren();
      this.panels = [];
      for (const row of rows) {
        const element = appendElement(this.rows, "div", "row");
        for (const panel of row) {
          const view = new PanelView(element, this.panels.length, panel);
          this.panels.push(view);
          this.resizeObserver.observe(view.canvas);
          addPointerListeners(view, this);
          addKeyListeners(view, this);
        }
      }
    }
    let index = 0;
    for (const row of rows) {
      const height = Math.max(...row.map((panel) => panel.height));
      for (const panel of row) this.panels[index++].update(panel, height);
    }
  }

  refreshStyles() {
    this.theme = null;
    this.readouts.resetWidths();
    this.paint();
  }

  schedulePaint() {
    this.frame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.paintTimeoutId);
    this.frame = this.paintTimeoutId = 0;
    if (!this.scene || !this.root.isConnected) return;
    this.theme ??= readTheme(this.root);
    const { optimisticMove } = this;
    const mark = optimisticMove && this.findMark(optimisticMove.target);
    if (mark) {
      mark.x[optimisticMove.target.index] = optimisticMove.x;
      mark.y[optimisticMove.target.index] = optimisticMove.y;
    }
    for (const panel of this.panels) panel.paint(this.theme, this.highlighted);
    this.updateText(this.scene);
  }

  /** @param {Scene} scene */
  updateText({ readouts, message }) {
    this.readouts.update(readouts);
    setText(this.message, message);
    const focused = this.panels.find(({ canvas }) => canvas === document.activeElement);
    if (focused) setText(this.keyHint, formatKeyHint(focused.panel, this.undoable));
  }

  /** Update the live region, debounced. @param {string} text */
  announce(text) {
    clearTimeout(this.announceTimeoutId);
    this.announceTimeoutId = setTimeout(() => setText(this.liveRegion, text), 400);
  }

  /** @param {Target} target */
  findMark({ panel, handle }) {
    return this.panels[panel]?.panel.marks.find((mark) => handle && mark.handle === handle);
  }

  /** @param {Target} target */
  getPosition(target) {
    const move = this.optimisticMove;
    const mark = this.findMark(target);
    if (!mark || target.index >= mark.count) return null;
    if (move?.target.index === target.index && this.findMark(move.target) === mark) return move;
    return { x: mark.x[target.index], y: mark.y[target.index] };
  }

  /** @param {Target | null} target */
  setHighlight(target) {
    if (JSON.stringify(target) === JSON.stringify(this.highlighted)) return;
    this.highlighted = target;
    this.schedulePaint();
  }

  /** Move the handle optimistically, before the kernel replies, to hide latency.
   * @param {Target} target @param {number} x @param {number} y */
  moveHandle(target, x, y, continuesUndoStep = false) {
    const from = this.getPosition(target);
    if (!from) return;
    const along = this.findMark(target)?.along ?? "xy";
    /** @param {number} fraction */
    const clampFraction = (fraction) => Math.max(0, Math.min(1, fraction));
    const to = {
      x: along.includes("x") ? clampFraction(x) : from.x,
      y: along.includes("y") ? clampFraction(y) : from.y,
    };
    this.optimisticMove = { target, ...to };
    this.dragging = true;
    this.link.send({ type: "move", ...target, ...to, continuesUndoStep });
    // If the reply is due within a frame, an optimistic paint would only delay it.
    if (this.link.isLowLatency) this.paintTimeoutId ||= setTimeout(() => this.schedulePaint(), 25);
    else this.schedulePaint();
  }

  endDrag() {
    if (this.dragging) this.link.send({ type: "release" });
    this.dragging = false;
  }

  /** Request a new point at `point`, and select it.
   * @param {PanelView} view @param {{x: number, y: number}} point */
  addPoint({ index, panel }, point) {
    this.link.send({ type: "add", panel: index, ...point });
    const mark = panel.marks.find(({ removable }) => removable);
    if (!mark) return;
    this.selected = { panel: index, handle: mark.handle, link: mark.link, index: mark.count };
    this.setHighlight(this.selected);
  }

  /** @param {Target} target */
  removePoint(target) {
    if (!this.findMark(target)?.removable) return;
    this.link.send({ type: "remove", ...target });
    this.optimisticMove = null;
    this.setHighlight(null);
  }
}

/** @param {Element} element @returns {Theme} */
function readTheme(element) {
  const style = getComputedStyle(element);
  /** @type {Record<string, string>} */
  const colors = {};
  return {
    getColor: (role) => (colors[role] ??= style.getPropertyValue(`--linreg-${role}`).trim()),
    font: `${style.fontSize} ${style.fontFamily}`,
    em: parseFloat(style.fontSize),
  };
}
