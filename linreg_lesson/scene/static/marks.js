// Paints one mark on a canvas.

/** @type {Record<string, number[][] | undefined>} each shape's vertices, in radii */
const POLYGONS = {
  square: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ],
  diamond: [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
  ],
  up: [
    [0, -1],
    [1, 1],
    [-1, 1],
  ],
  toCanvasY: [
    [0, 1],
    [1, -1],
    [-1, -1],
  ],
  left: [
    [-1, 0],
    [1, 1],
    [1, -1],
  ],
  right: [
    [1, 0],
    [-1, 1],
    [-1, -1],
  ],
};

/** @param {Box} box @param {number} x */
const toCanvasX = (box, x) => box.left + x * box.width;
/** @param {Box} box @param {number} y */
const toCanvasY = (box, y) => box.top + (1 - y) * box.height;

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Box} box @param {Theme} theme */
function paintMark(context, mark, box, theme) {
  context.fillStyle = context.strokeStyle = theme.getColor(mark.role);
  context.globalAlpha = mark.alpha ?? 1;
  context.lineWidth = mark.width || 1;
  context.setLineDash(mark.dashed ? [7, 5] : []);
  const { kind, x, y, count } = mark;
  if (kind === "points") {
    for (let i = 0; i < count; i++)
      paintPoint(context, mark, toCanvasX(box, x[i]), toCanvasY(box, y[i]), theme);
  } else if (kind === "text") {
    paintText(context, mark, box, theme);
  } else if (kind === "line" || kind === "area") {
    paintCurves(context, mark, box);
  } else if (kind === "hline" || kind === "vline") {
    for (let i = 0; i < count; i++) {
      if (kind === "hline")
        strokeLine(
          context,
          box.left,
          toCanvasY(box, y[i]),
          toCanvasX(box, 1),
          toCanvasY(box, y[i]),
        );
      else
        strokeLine(context, toCanvasX(box, x[i]), box.top, toCanvasX(box, x[i]), toCanvasY(box, 0));
    }
  } else {
    paintPairs(context, mark, box);
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
 */
function strokeLine(context, x0, y0, x1, y1) {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context @param {Mark} mark
 * @param {number} x @param {number} y @param {Theme} theme
 */
function paintPoint(context, mark, x, y, theme) {
  const { shape, size: r = 4 } = mark;
  if (shape === "cross") {
    context.lineWidth = 2;
    strokeLine(context, x - r, y - r, x + r, y + r);
    return strokeLine(context, x - r, y + r, x + r, y - r);
  }
  context.beginPath();
  const vertices = POLYGONS[shape ?? ""];
  if (vertices) {
    for (const [dx, dy] of vertices) context.lineTo(x + dx * r, y + dy * r);
    context.closePath();
  } else context.arc(x, y, r, 0, 2 * Math.PI);
  if (shape === "ring" || shape === "handle") {
    context.lineWidth = 2;
    if (shape === "handle") {
      context.fillStyle = theme.getColor("paper");
      context.fill();
    }
    context.stroke();
    if (shape === "ring") return;
    context.fillStyle = theme.getColor(mark.role);
    context.beginPath();
    context.arc(x, y, r / 2, 0, 2 * Math.PI);
  } else if (r > 3.5) {
    context.strokeStyle = theme.getColor("paper");
    context.lineJoin = "round";
    context.lineWidth = mark.width ?? 2;
    context.stroke();
  }
  context.fill();
}

/** @param {CanvasRenderingContext2D} context @param {Mark} mark */
function fillAndOutline(context, mark) {
  context.globalAlpha = mark.alpha ?? 1;
  context.fill();
  if (!mark.width) return;
  context.globalAlpha = 0.7;
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Box} box */
function paintCurves(context, mark, box) {
  const { x, y, count } = mark;
  context.lineJoin = "round";
  context.beginPath();
  for (let i = 0; i <= count; i++) {
    if (Number.isFinite(x[i] + y[i])) {
      context.lineTo(toCanvasX(box, x[i]), toCanvasY(box, y[i]));
      continue;
    }
    if (mark.kind === "line") context.stroke();
    else {
      context.closePath();
      fillAndOutline(context, mark);
    }
    context.beginPath();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Box} box */
function paintPairs(context, mark, box) {
  const { kind, x, y, width = 1 } = mark;
  const half = mark.count / 2;
  for (let i = 0; i < half; i++) {
    const x0 = toCanvasX(box, x[i]),
      y0 = toCanvasY(box, y[i]);
    const x1 = toCanvasX(box, x[half + i]),
      y1 = toCanvasY(box, y[half + i]);
    if (kind === "segments") {
      if (x0 === x1 && !mark.dashed) context.fillRect(x0 - width / 2, y0, width, y1 - y0);
      else strokeLine(context, x0, y0, x1, y1);
      continue;
    }
    context.beginPath();
    context.rect(x0, y0, kind === "bars" ? x1 - x0 : Math.sign(x1) * Math.abs(y1 - y0), y1 - y0);
    fillAndOutline(context, mark);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Box} box @param {Theme} theme */
function paintText(context, mark, box, theme) {
  const { text = "", place = "centre" } = mark;
  /** @param {string} direction */
  const hasDirection = (direction) => Number(place !== "centre" && place.includes(direction));
  /** @param {number} center @param {number} half @param {number} start @param {number} length */
  const clampCenter = (center, half, start, length) =>
    Math.max(start + half, Math.min(center, start + length - half));
  context.font = `600 ${theme.font}`;
  const halfWidth = context.measureText(text).width / 2,
    halfHeight = theme.em / 2;
  const x = toCanvasX(box, mark.x[0]) + (hasDirection("e") - hasDirection("w")) * (halfWidth + 8);
  const y = toCanvasY(box, mark.y[0]) + (hasDirection("s") - hasDirection("n")) * (halfHeight + 8);
  const anchor = /** @type {const} */ ([
    clampCenter(x, halfWidth, box.left, box.width),
    clampCenter(y, halfHeight, box.top, box.height),
  ]);
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = theme.getColor("paper");
  context.strokeText(text, ...anchor);
  context.fillText(text, ...anchor);
}
