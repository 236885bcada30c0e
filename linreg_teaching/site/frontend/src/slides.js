// Presents the page as slides, from the same slide_type metadata that JupyterLab uses.
import {
  findEventTarget,
  isInteractiveTarget,
  queryElement,
  queryElements,
  registerActions,
} from "./dom.js";

const FORWARD_KEYS = [" ", "ArrowRight", "ArrowDown", "PageDown"];
const BACK_KEYS = ["ArrowLeft", "ArrowUp", "PageUp"];
const SPACE_KEY_TARGETS =
  'button, summary, select, textarea, .cm-editor, input:not([type="range"])';
const MIN_SCALE = 0.6;

const root = document.documentElement;
/** @type {HTMLElement[][][]} each slide's steps, and each step's cells */
let slides = [];
let slideIndex = 0,
  stepIndex = 0;

export function initSlides() {
  if (!document.querySelector('.bar [data-action="present"]')) return;
  registerActions({
    present: () => (slides.length ? exitPresentation() : enterPresentation(true)),
    forward: () => moveBy(1),
    back: () => moveBy(-1),
  });
  addEventListener("keydown", navigateByKey, { capture: true }); // A canvas stops key propagation.
  addEventListener("resize", () => slides.length && fitSlide());
  document.fonts.addEventListener("loadingdone", () => slides.length && fitSlide());
  document.addEventListener(
    "fullscreenchange",
    () => !document.fullscreenElement && slides.length && exitPresentation(),
  );
  const number = location.hash.match(/^#slide-(\d+)$/)?.[1];
  if (number) enterPresentation(false, Number(number) - 1);
}

/** @param {boolean} fullScreen @param {number} [initialIndex] by default, the slide in the viewport */
function enterPresentation(fullScreen, initialIndex) {
  for (const cell of queryElements(
    'article > .cell:not([data-slide="skip"], [data-slide="notes"])',
  )) {
    const slideType = cell.dataset.slide;
    if (slideType === "slide" || slideType === "subslide") slides.push([[cell]]);
    else if (slideType === "fragment") slides.at(-1)?.push([cell]);
    else slides.at(-1)?.at(-1)?.push(cell);
  }
  const visibleIndex = slides.findIndex((steps) =>
    steps.flat().some((cell) => cell.getBoundingClientRect().bottom > 100),
  );
  slideIndex = Math.max(0, Math.min(initialIndex ?? visibleIndex, slides.length - 1));
  stepIndex = 0;
  root.classList.add("presenting");
  queryElement("#remote").hidden = false;
  if (fullScreen) root.requestFullscreen?.().catch(() => {});
  renderSlide();
}

function exitPresentation() {
  const cells = slides[slideIndex].flat();
  slides = [];
  root.classList.remove("presenting");
  queryElement("#remote").hidden = true;
  history.replaceState(null, "", location.pathname);
  if (document.fullscreenElement) document.exitFullscreen();
  cells.find((cell) => cell.offsetHeight)?.scrollIntoView();
}

/** @param {number} offset */
function moveBy(offset) {
  if (slides[slideIndex][stepIndex + offset]) stepIndex += offset;
  else if (slides[slideIndex + offset]) {
    slideIndex += offset;
    stepIndex = offset > 0 ? 0 : slides[slideIndex].length - 1;
  }
  renderSlide();
}

function renderSlide() {
  const cells = slides[slideIndex].flat(),
    revealedCells = slides[slideIndex].slice(0, stepIndex + 1).flat();
  for (const cell of queryElements("article > .cell")) {
    cell.classList.toggle("on-slide", cells.includes(cell));
    cell.classList.toggle("unrevealed", cells.includes(cell) && !revealedCells.includes(cell));
  }
  queryElement("#remote span").textContent = `${slideIndex + 1} / ${slides.length}`;
  history.replaceState(null, "", `#slide-${slideIndex + 1}`);
  if (document.activeElement instanceof HTMLElement && !document.activeElement.closest("#remote"))
    document.activeElement.blur();
  if (stepIndex) slides[slideIndex][stepIndex][0].scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
  fitSlide();
}

/** Scales the current slide down until it fits the viewport, or reaches MIN_SCALE. */
async function fitSlide() {
  const fittedIndex = slideIndex,
    article = queryElement("article");
  for (let scale = 1; scale >= MIN_SCALE && fittedIndex === slideIndex; scale -= 0.05) {
    root.style.setProperty("--fit", `${scale}`);
    root.style.setProperty(
      "--picture-scale",
      `${scale * Math.max(1, Math.min(innerHeight / 640, innerWidth / 1140))}`,
    );
    // A canvas repaints, and so takes its height, when the theme is set.
    root.setAttribute("theme", root.getAttribute("theme") ?? "light");
    await Promise.resolve();
    if (article.offsetHeight <= innerHeight) return;
  }
}

/** @param {KeyboardEvent} event */
function navigateByKey(event) {
  if (!slides.length || event.altKey || event.ctrlKey || event.metaKey) return;
  // A presenter's remote sends Page Up and Page Down, which work wherever the focus is.
  const isPageKey = event.key.startsWith("Page");
  const isConsumed =
    event.key === " " ? findEventTarget(event, SPACE_KEY_TARGETS) : isInteractiveTarget(event);
  if (isConsumed && !isPageKey) return;
  if (event.key === "Escape") exitPresentation();
  else if (BACK_KEYS.includes(event.key) || (event.key === " " && event.shiftKey)) moveBy(-1);
  else if (FORWARD_KEYS.includes(event.key)) moveBy(1);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
