// The home page's thumbnails, each rendered when it approaches the viewport.
import { queryElement, queryElements } from "./dom.js";
import { renderFigures } from "./figures.js";
import { ModelRegistry } from "./models.js";

export function initThumbnails() {
  const renderVisible = (/** @type {IntersectionObserverEntry[]} */ entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      queryElement("[data-scene]", target).className = "picture";
      renderFigures(
        /** @type {HTMLElement} */ (target),
        new ModelRegistry(null),
        "A picture from the lesson",
      );
    }
  };
  const observer = new IntersectionObserver(renderVisible, { rootMargin: "200px" });
  for (const thumbnail of queryElements(".thumbnail")) observer.observe(thumbnail);
}
