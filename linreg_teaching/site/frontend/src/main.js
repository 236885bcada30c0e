// The entry point of every page.
import { clearAttachments, migrateAttachments } from "./attachment-store.js";
import { clearDataFiles } from "./data-files.js";
import { registerActions } from "./dom.js";
import { typesetMath } from "./math.js";
import { initNotebook } from "./notebook.js";
import { showNotification } from "./notifications.js";
import { observeOverflow } from "./overflow.js";
import { initProgress } from "./progress.js";
import { initSearch } from "./search.js";
import { initSlides } from "./slides.js";
import { clearSavedWork } from "./store.js";
import { initThumbnails } from "./thumbnails.js";

const pageData = document.querySelector("#page-data")?.textContent;
if (pageData) initNotebook(JSON.parse(pageData));
typesetMath(document);
initProgress();
initSearch();
initSlides();
observeOverflow();
initThumbnails();
migrateAttachments();
registerActions({
  theme: () => dispatchEvent(new Event("switch-theme")),
  print: () => print(),
  async forget() {
    if (
      !confirm(
        "Remove all answers, photos and data files from this browser, for every student ID? This cannot be undone.",
      )
    )
      return;
    clearSavedWork();
    await Promise.all([clearDataFiles(), clearAttachments()]);
    showNotification("forget", "Your work has been removed from this browser.");
  },
});
