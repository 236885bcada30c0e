// Notebook export and import, and data file uploads.
import { loadAttachments, saveAttachments } from "./attachment-store.js";
import { saveDataFile } from "./data-files.js";
import { chooseFile, createElement, queryElements, registerActions, sleep } from "./dom.js";
import { exportNotebook, extractSavedWork, parseNotebook } from "./ipynb.js";
import { showNotification } from "./notifications.js";
import { Store } from "./store.js";
import { commitStudentId, IDENTITY_KEY, parseStudentId, selectWorkspace } from "./workspaces.js";

/** @typedef {import("./notebook.js").Notebook} Notebook */

const MAX_FILE_BYTES = 100e6;

/** @param {Notebook} notebook */
export function initTransfers(notebook) {
  const fetchTemplate = async () =>
    parseNotebook(
      await (await fetch(`notebooks/${notebook.name}.ipynb`, { cache: "no-cache" })).text(),
    );
  // Prefetched, so that an export still works offline.
  const prefetched = fetchTemplate().catch(() => null);
  const getTemplate = async () =>
    (await prefetched) ??
    fetchTemplate().catch(() =>
      Promise.reject(new Error("The site cannot be reached. Check your connection.")),
    );
  /** @param {Promise<unknown>} task */
  const reportErrors = (task) =>
    task.catch((error) => showNotification("transfer", error.message, { isError: true }));
  const actions = {
    download: () =>
      reportErrors(getTemplate().then((template) => downloadNotebook(notebook, template))),
    load: () =>
      chooseFile(".ipynb,.json", (file) =>
        reportErrors(getTemplate().then((template) => loadNotebook(notebook, template, file))),
      ),
    upload: () => chooseFile("", (file) => reportErrors(addDataFile(notebook, file))),
  };
  registerActions(actions);
  // Turn each mention of the upload button in the prose into a working button.
  for (const name of queryElements(".prose strong").filter(
    (each) => each.textContent === "Add a data file",
  )) {
    name.replaceWith(
      createElement("button", { className: "named", onclick: actions.upload }, name.textContent),
    );
  }
  return actions;
}

/** @param {Notebook} notebook @param {import("./ipynb.js").Ipynb} template */
async function downloadNotebook(notebook, template) {
  commitStudentId(notebook);
  const savedWork = notebook.store.getAll();
  let missingPhotoCount = 0;
  for (const [key, savedState] of savedWork) {
    const { attachments, missingCount } = await loadAttachments(savedState);
    savedWork.set(key, { ...savedState, attachments });
    missingPhotoCount += missingCount;
  }
  const text = JSON.stringify(exportNotebook(template, savedWork), null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  createElement("a", { href, download: `${notebook.name}.ipynb` }).click();
  if (missingPhotoCount) {
    showNotification(
      "photo",
      `This browser could not read ${missingPhotoCount} of your photos, so the notebook lacks them. Add them again, and download it again.`,
      { isError: true },
    );
  }
  if (notebook.isStudentIdMissing) {
    showNotification(
      "transfer",
      "This notebook has no student ID yet. Type yours in the first cell, and download it again.",
      { isError: true },
    );
  }
}

/** @param {Notebook} notebook @param {import("./ipynb.js").Ipynb} template @param {File} file */
async function loadNotebook(notebook, template, file) {
  const { name, patterns, store } = notebook;
  const importedWork = extractSavedWork(parseNotebook(await file.text()), template, patterns);
  for (const [key, savedState] of importedWork)
    importedWork.set(key, await saveAttachments(savedState));
  commitStudentId(notebook);
  const assignment = parseStudentId(importedWork.get(IDENTITY_KEY)?.source ?? "", patterns);
  const previousWorkspaces = store.workspaces,
    workspaces = selectWorkspace(previousWorkspaces, assignment?.studentId ?? "");
  const target = new Store(name, workspaces.activeIndex),
    previousWork = target.getAll();
  const importedSources = new Set(
    [...importedWork.values()].map((savedState) => savedState.source),
  );
  const overwrittenCount = [...previousWork.values()].filter(
    (savedState) => savedState.source && !importedSources.has(savedState.source),
  ).length;
  const question = `This replaces your work in ${overwrittenCount} ${overwrittenCount > 1 ? "cells" : "cell"} of this page with what is in ${file.name}. Go on?`;
  if (overwrittenCount && !confirm(question)) return;
  target.replaceAll(importedWork);
  notebook.activateWorkspace(workspaces);
  const undoLoad = () => {
    target.replaceAll(previousWork);
    notebook.activateWorkspace(previousWorkspaces);
  };
  showNotification("transfer", `Loaded ${file.name}.`, {
    action: { label: "Undo", callback: undoLoad },
  });
}

/** @param {Notebook} notebook @param {File} file */
async function addDataFile({ runner }, file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is over 100 MB, which is too large for this website.`);
  const data = { name: file.name, bytes: await file.arrayBuffer() };
  const isPersisted = await saveDataFile(data);
  const storageMessage = isPersisted
    ? "It stays on this device."
    : "This browser could not keep it, so add it again on your next visit.";
  showNotification("transfer", `Python can now read "${file.name}". ${storageMessage}`, {
    isError: !isPersisted,
  });
  while (!runner.isStarted) await sleep(100);
  await runner.kernel?.addFile(data);
  // Select the file in the nearest explorable that reads uploads.
  const getViewportDistance = (/** @type {{element: Element}} */ { element }) =>
    Math.abs(element.getBoundingClientRect().top);
  const [cell] = runner
    .getCells()
    .filter((each) => each.element.querySelector(".upload"))
    .sort((a, b) => getViewportDistance(a) - getViewportDistance(b));
  if (!cell) return;
  cell.element.scrollIntoView();
  runner.run([cell], true);
  while (!cell.element.matches('[data-state="done"], [data-state="held"]')) await sleep(100);
  const option = queryElements("option", cell.output).find(
    (each) => each.textContent === file.name,
  );
  if (!(option instanceof HTMLOptionElement)) return;
  option.selected = true;
  option.parentElement?.dispatchEvent(new Event("change"));
}
