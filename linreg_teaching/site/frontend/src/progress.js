// The table of contents: task counts, the current section, and the last visited page.
import { queryElement, queryElements } from "./dom.js";
import { onExternalStorageChange, Store } from "./store.js";

export function initProgress() {
  renderTaskCounts();
  addEventListener("savedworkchange", renderTaskCounts);
  onExternalStorageChange(renderTaskCounts);
  highlightCurrentSection();
  initResumeLink();
}

function renderTaskCounts() {
  for (const element of queryElements(".task-count")) {
    const { page = "", tasks } = element.dataset;
    if (!tasks) continue;
    const store = new Store(page),
      keys = tasks.split(" ");
    // Homework is graded later, so any answer counts as done.
    const isLesson = keys[0].startsWith("exercise:");
    const doneCount = keys.filter((key) => store.get(key)[isLesson ? "passed" : "source"]).length;
    const message = `${doneCount} of ${keys.length} ${isLesson ? "passed" : "answered"}`;
    const isComplete = doneCount === keys.length;
    element.textContent = doneCount ? `${isComplete ? "✓ " : ""}${doneCount}/${keys.length}` : "";
    Object.assign(element, {
      title: message,
      role: doneCount ? "img" : null,
      ariaLabel: doneCount ? message : null,
    });
    element.classList.toggle("complete", isComplete);
  }
}

function highlightCurrentSection() {
  const contents = queryElement("#contents"),
    links = queryElements(".sections a"),
    headings = queryElements("article h2[id]");
  const current = contents.querySelector("[aria-current]");
  if (current instanceof HTMLElement)
    contents.scrollTop = current.offsetTop - contents.clientHeight / 3;
  contents.addEventListener("click", () => contents.hidePopover?.());
  const updateHighlight = () => {
    const headingsAbove = headings.filter(
      (each) => each.getBoundingClientRect().top < innerHeight / 3,
    );
    for (const [i, link] of links.entries())
      link.classList.toggle("here", i === headingsAbove.length - 1);
  };
  addEventListener("scroll", updateHighlight, { passive: true });
}

function initResumeLink() {
  const store = new Store("contents"),
    resume = document.querySelector("#resume");
  if (document.body.matches(".lesson, .homework")) {
    store.set("last", {
      page: queryElement("#contents [aria-current]").getAttribute("href") ?? "",
    });
  }
  const lastVisitedLink = queryElements("#contents a").find(
    (link) => link.getAttribute("href") === store.get("last").page,
  );
  if (resume && lastVisitedLink) {
    const textContent = `Go on with ${lastVisitedLink.children[1].textContent}`;
    Object.assign(resume, {
      hidden: false,
      href: lastVisitedLink.getAttribute("href"),
      textContent,
    });
  }
}
