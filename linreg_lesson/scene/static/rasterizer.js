// Rasterizes large marks (circles or vertical segments) into a pixel buffer, which costs one canvas
// call per mark instead of one per element.

const RASTERIZE_THRESHOLD = 150;
const scratchCanvas = new OffscreenCanvas(1, 1);
const scratchContext = /** @type {OffscreenCanvasRenderingContext2D} */ (
  scratchCanvas.getContext("2d", { willReadFrequently: true })
);
// `coverage` counts the elements over each pixel, in units of 1 / FULL_COVERAGE. `pixels` is the
// RGBA image computed from it. Both buffers are reused between calls.
const FULL_COVERAGE = 16;
let coverage = new Int32Array(0);
let pixels = new Uint32Array(0);

/** @param {Mark} mark */
function shouldRasterize({ kind, shape, count, dashed, x }) {
  if (kind === "points") return shape === "circle" && count > RASTERIZE_THRESHOLD;
  if (kind !== "segments" || dashed || count <= 2 * RASTERIZE_THRESHOLD) return false;
  for (let i = 0, half = count / 2; i < half; i++) if (x[i] !== x[half + i]) return false;
  return true;
}

/**
 * @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Box} box
 * @param {string} color as #rrggbb
 */
function rasterizeMark(context, mark, box, color) {
  const { width, height } = context.canvas,
    pixelRatio = context.getTransform().a;
  // Process only the mark's bounding box, padded by the point radius or line width.
  const padding = Math.ceil(pixelRatio * (mark.size ?? mark.width ?? 1)) + 1;
  const xs = toPixels(mark.x, (x) => pixelRatio * toCanvasX(box, x), width, padding);
  const ys = toPixels(mark.y, (y) => pixelRatio * toCanvasY(box, y), height, padding);
  const stride = xs.size,
    area = stride * ys.size;
  if (stride < 1 || ys.size < 1) return;
  if (coverage.length < area) [coverage, pixels] = [new Int32Array(area), new Uint32Array(area)];
  coverage.fill(0, 0, area);
  if (mark.kind === "points") {
    accumulatePointCoverage(xs.offsets, ys.offsets, pixelRatio * (mark.size ?? 1), stride);
  } else {
    const thickness = Math.max(1, Math.round(pixelRatio * (mark.width ?? 1)));
    accumulateSegmentCoverage(xs.offsets, ys.offsets, thickness, stride, area);
  }
  shadePixels(color, mark.alpha ?? 1, area);

  if (scratchCanvas.width < stride) scratchCanvas.width = stride;
  if (scratchCanvas.height < ys.size) scratchCanvas.height = ys.size;
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer, 0, 4 * area), stride);
  scratchContext.putImageData(image, 0, 0);
  context.resetTransform();
  context.drawImage(scratchCanvas, 0, 0, stride, ys.size, xs.start, ys.start, stride, ys.size);
}

/**
 * Convert `fractions` to integer pixel offsets from the start of their padded extent, or −1 for
 * NaN. Positions outside [0, limit] are clamped to `padding` pixels beyond that range.
 * @param {Float32Array} fractions @param {(fraction: number) => number} toDevice
 * @param {number} limit @param {number} padding
 */
function toPixels(fractions, toDevice, limit, padding) {
  const offsets = new Int32Array(fractions.length),
    origin = toDevice(0),
    scale = toDevice(1) - origin;
  let low = limit,
    high = 0;
  for (let i = 0; i < offsets.length; i++) {
    const pixel = Math.floor(
      Math.max(-padding, Math.min(limit + padding, origin + scale * fractions[i])),
    );
    offsets[i] = pixel;
    if (pixel < low) low = pixel;
    if (pixel > high) high = pixel;
  }
  for (let i = 0; i < offsets.length; i++)
    offsets[i] = Number.isNaN(fractions[i]) ? -1 : offsets[i] - low + padding;
  return { offsets, start: low - padding, size: high - low + 2 * padding + 1 };
}

/** @param {Int32Array} xs @param {Int32Array} ys @param {number} radius @param {number} stride */
function accumulatePointCoverage(xs, ys, radius, stride) {
  const padding = Math.ceil(radius);
  for (let dy = -padding; dy <= padding; dy++) {
    for (let dx = -padding; dx <= padding; dx++) {
      const weight = Math.round(FULL_COVERAGE * Math.min(1, radius + 0.5 - Math.hypot(dx, dy)));
      for (let i = 0; weight > 0 && i < xs.length; i++) {
        if ((xs[i] | ys[i]) >= 0) coverage[(ys[i] + dy) * stride + xs[i] + dx] += weight;
      }
    }
  }
}

/**
 * Record each segment's ends in a difference array, then take prefix sums down the columns.
 * @param {Int32Array} xs @param {Int32Array} ys
 * @param {number} thickness @param {number} stride @param {number} area
 */
function accumulateSegmentCoverage(xs, ys, thickness, stride, area) {
  for (let i = 0, half = xs.length / 2; i < half; i++) {
    const top = Math.min(ys[i], ys[half + i]),
      bottom = Math.max(ys[i], ys[half + i]);
    for (let k = 0; top >= 0 && k < thickness; k++) {
      const x = xs[i] + k - (thickness >> 1);
      coverage[top * stride + x] += FULL_COVERAGE;
      coverage[bottom * stride + x] -= FULL_COVERAGE;
    }
  }
  for (let i = stride; i < area; i++) coverage[i] += coverage[i - stride];
}

/** @param {string} color @param {number} alpha @param {number} area */
function shadePixels(color, alpha, area) {
  const [red, green, blue] = [1, 3, 5].map((i) => parseInt(color.slice(i, i + 2), 16));
  const palette = new Uint32Array(64 * FULL_COVERAGE),
    channels = new Uint8ClampedArray(palette.buffer);
  for (let k = 1; k < palette.length; k++) {
    const transparency =
      (1 - alpha) ** Math.floor(k / FULL_COVERAGE) *
      (1 - (alpha * (k % FULL_COVERAGE)) / FULL_COVERAGE);
    channels[4 * k] = red;
    channels[4 * k + 1] = green;
    channels[4 * k + 2] = blue;
    channels[4 * k + 3] = 255 * (1 - transparency);
  }
  for (let i = 0, last = palette.length - 1; i < area; i++)
    pixels[i] = palette[Math.min(coverage[i], last)];
}
