// One panel on the page: its title and legend as DOM text, its axes and marks on a canvas.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {string} name
 */
function appendElement(parent, tag, name) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = `linreg-${name}`;
  return element;
}

/** Skip unchanged text (it would cost a layout) and reuse the text node (to avoid a restyle).
 * @param {Element} element @param {string} text */
function setText(element, text) {
  const node = element.firstChild;
  if (element.textContent === text) return;
  if (node instanceof Text && text) node.data = text;
  else element.textContent = text;
}

class PanelView {
  /** @param {Element} row @param {number} index @param {Panel} panel */
  constructor(row, index, panel) {
    this.index = index;
    this.panel = panel;
    this.element = appendElement(row, "div", "panel");
    this.title = appendElement(this.element, "div", "title");
    this.legend = appendElement(this.element, "div", "legend");
    this.canvas = appendElement(this.element, "canvas", "canvas");
    // A desynchronized canvas reaches the screen a frame sooner but can show a partial paint, so
    // each frame is drawn to a back buffer and then copied.
    this.screenContext = this.canvas.getContext("2d", { desynchronized: true });
    const backBuffer = document.createElement("canvas");
    this.context = /** @type {CanvasRenderingContext2D} */ (backBuffer.getContext("2d"));
    this.size = { width: 0, height: 0 };
    /** @type {Box} the plotting area, in the canvas's CSS pixels */
    this.box = { left: 0, top: 0, width: 1, height: 1 };
    this.signature = "";
  }

  /** @param {Panel} panel @param {number} height */
  update(panel, height) {
    this.panel = panel;
    const labeledMarks = panel.marks.filter((mark) => mark.label);
    const entries = labeledMarks.map((m) => [m.label, m.role, m.shape ?? m.kind, m.dashed]);
    const isInteractive = panel.addable || panel.marks.some((mark) => mark.handle);
    const signature = JSON.stringify([
      panel.title,
      panel.xlabel,
      panel.ylabel,
      entries,
      height,
      panel.square,
      isInteractive,
    ]);
    if (signature === this.signature) return;
    this.signature = signature;
    setText(this.title, panel.title);
    this.legend.replaceChildren();
    for (const mark of labeledMarks) {
      const entry = appendElement(this.legend, "span", "entry");
      const swatch = appendElement(entry, "i", "swatch");
      const isHorizontal = mark.kind === "segments" && mark.x[0] !== mark.x[mark.count / 2];
      const shape = isHorizontal ? "line" : (mark.shape ?? mark.kind);
      swatch.dataset.shape = mark.dashed ? "dashed" : shape;
      swatch.style.color = `var(--linreg-${mark.role})`;
      if (mark.kind === "bars") swatch.style.opacity = String(mark.alpha ?? 1);
      entry.append(mark.label ?? "");
    }
    this.element.style.flexGrow = String(panel.share * 100);
    this.element.style.setProperty("--linreg-height", `${height}px`);
    this.element.classList.toggle("linreg-square", panel.square);
    this.element.classList.toggle("linreg-wide", panel.share > 1);
    this.canvas.role = isInteractive ? "application" : "img";
    this.canvas.ariaLabel = [panel.title, panel.ylabel, panel.xlabel].filter(Boolean).join("; ");
    if (isInteractive) this.canvas.tabIndex = 0;
    else this.canvas.removeAttribute("tabindex");
  }

  /** @param {Theme} theme @param {Target | null} highlighted the point to outline */
  paint(theme, highlighted) {
    const { canvas, context, size, panel } = this;
    if (!size.width || !size.height) return;
    const pixelRatio = window.devicePixelRatio;
    const width = Math.round(size.width * pixelRatio),
      height = Math.round(size.height * pixelRatio);
    for (const surface of [canvas, context.canvas]) {
      if (surface.width !== width || surface.height !== height)
        Object.assign(surface, { width, height });
    }
    context.setTransform(width / size.width, 0, 0, height / size.height, 0, 0);
    context.fillStyle = theme.getColor("paper");
    context.fillRect(0, 0, size.width, size.height);
    context.font = theme.font;
    const box = this.computePlotArea(theme.em);
    this.box = box;
    this.paintAxes(theme);
    for (const mark of panel.marks) {
      // Do not clip a point on the boundary, so that it stays visible and draggable.
      const margin = mark.kind === "points" ? 10 : mark.kind === "text" ? 3 : 0;
      context.save();
      context.beginPath();
      context.rect(
        box.left - margin,
        box.top - margin,
        box.width + 2 * margin,
        box.height + 2 * margin,
      );
      context.clip();
      if (shouldRasterize(mark)) rasterizeMark(context, mark, box, theme.getColor(mark.role));
      else paintMark(context, mark, box, theme);
      context.restore();
    }
    for (const mark of highlighted ? this.findLinkedMarks(highlighted) : []) {
      const i = highlighted?.index ?? 0;
      context.strokeStyle = theme.getColor("ink");
      context.lineWidth = 2;
      context.beginPath();
      const radius = (mark.size ?? 4) + 4;
      context.arc(toCanvasX(box, mark.x[i]), toCanvasY(box, mark.y[i]), radius, 0, 2 * Math.PI);
      context.stroke();
    }
    this.screenContext?.drawImage(context.canvas, 0, 0);
  }

  /** The target's mark, and marks with the same `link`. @param {Target} target */
  findLinkedMarks({ panel, handle, link }) {
    return this.panel.marks.filter(
      (mark) =>
        (link && mark.link === link) || (handle && panel === this.index && mark.handle === handle),
    );
  }

  /** @param {number} em @returns {Box} */
  computePlotArea(em) {
    const { panel, context, size } = this;
    const labelWidths = panel.yticks.map(([, label]) => context.measureText(label).width);
    const left =
      10 +
      (labelWidths.length ? Math.max(1.8 * em, ...labelWidths) : 0) +
      (panel.ylabel ? 1.6 * em : 0);
    const bottom = 10 + (panel.xticks.length ? em : 0) + (panel.xlabel ? 1.6 * em : 0);
    const width = size.width - left - 12,
      height = size.height - bottom - 10;
    if (!panel.square) return { left, top: 10, width, height };
    const side = Math.min(width, height);
    return { left, top: 10, width: side, height: side };
  }

  /** @param {Theme} theme */
  paintAxes(theme) {
    const { panel, context, box } = this;
    const right = toCanvasX(box, 1),
      bottom = toCanvasY(box, 0);
    /** @param {number} pixel */
    const snapToPixel = (pixel) => Math.round(pixel) + 0.5;
    context.lineWidth = 1;
    context.strokeStyle = theme.getColor("grid");
    context.fillStyle = theme.getColor("muted");
    context.textBaseline = "middle";
    context.textAlign = "right";
    for (const [fraction, label] of panel.yticks) {
      const y = toCanvasY(box, fraction);
      strokeLine(context, box.left, snapToPixel(y), right, snapToPixel(y));
      context.fillText(label, box.left - 6, y);
    }
    context.textAlign = "center";
    let nextLabelX = 0;
    for (const [fraction, label] of panel.xticks) {
      const x = toCanvasX(box, fraction),
        half = context.measureText(label).width / 2;
      strokeLine(context, snapToPixel(x), box.top, snapToPixel(x), bottom);
      if (x - half < nextLabelX || x + half > this.size.width) continue;
      context.fillText(label, x, bottom + theme.em / 2 + 6);
      nextLabelX = x + half + 8;
    }
    context.strokeStyle = theme.getColor("muted");
    if (panel.xticks.length)
      strokeLine(context, box.left, snapToPixel(bottom), right, snapToPixel(bottom));
    context.fillStyle = theme.getColor("ink");
    const xlabelY = bottom + 8 + (panel.xticks.length ? 1.9 : 0.8) * theme.em;
    context.fillText(panel.xlabel, toCanvasX(box, 0.5), xlabelY, box.width + 20);
    context.save();
    context.translate(0.7 * theme.em, toCanvasY(box, 0.5));
    context.rotate(-Math.PI / 2);
    context.fillText(panel.ylabel, 0, 0, box.height + 20);
    context.restore();
  }

  /**
   * The pointer's position, as fractions of the plotting area.
   * @param {{clientX: number, clientY: number}} event
   */
  locatePointer({ clientX, clientY }) {
    // The rectangle on screen differs from the canvas's own size under CSS scaling.
    const rect = this.canvas.getBoundingClientRect();
    const { box, size } = this;
    return {
      x: (((clientX - rect.left) * size.width) / rect.width - box.left) / box.width,
      y: 1 - (((clientY - rect.top) * size.height) / rect.height - box.top) / box.height,
    };
  }

  /**
   * The nearest handle or linked point within `radius` pixels of `point`.
   * @param {{x: number, y: number}} point @param {number} radius @returns {Target | null}
   */
  findNearestTarget(point, radius) {
    let nearest = null,
      bestScore = Infinity;
    for (const { handle, link, shape, x, y, count } of this.panel.marks) {
      if (!handle && !link) continue;
      // Where targets overlap, prefer a handle, then a draggable point, then a fixed point.
      const penalty = shape === "handle" ? 0 : handle ? 100 : 1000;
      for (let index = 0; index < count; index++) {
        const dx = (x[index] - point.x) * this.box.width,
          dy = (y[index] - point.y) * this.box.height;
        const squaredDistance = dx * dx + dy * dy;
        if (!(squaredDistance <= radius * radius && squaredDistance + penalty <= bestScore))
          continue;
        bestScore = squaredDistance + penalty;
        nearest = { panel: this.index, handle, link, index };
      }
    }
    return nearest;
  }
}
