// Sends each edit immediately, in a keepalive request, and retries until the server has saved it.

import { getElement } from "./dom.js";

/** @typedef {import("./types.js").Student} Student */
/** @typedef {{page: string, sequence: number, key: string, column: string, value: string}} Edit */

const pageId = crypto.randomUUID();
/** @type {Map<string, Edit>} */
const unsavedEdits = new Map();
/** @type {Promise<unknown>} */
let pendingRequests = Promise.resolve();
let editCount = 0;
let retryTimer = 0;
// Shown until the page is reloaded, because the marker may already be on another student.
let resubmissionWarning = "";

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function requestJson(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The command has stopped. Run `homework mark` again, and keep this tab open.");
  });
  const reply = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/**
 * @param {Student} student
 * @param {string} column
 * @param {string} value
 */
export function saveEdit(student, column, value) {
  if (student.cells[column] === value) return;
  student.cells[column] = value;
  const edit = { page: pageId, sequence: ++editCount, key: student.key, column, value };
  unsavedEdits.set(`${student.key} ${column}`, edit);
  getElement("saved").textContent = "Saving…";
  pendingRequests = Promise.all([pendingRequests, sendEdit(edit)]).then(() => {});
}

/** @param {Edit} edit */
async function sendEdit(edit) {
  const field = `${edit.key} ${edit.column}`;
  try {
    // A browser allows 64 kB of such requests at a time.
    const keepalive = edit.value.length < 4000;
    const options = { method: "POST", body: JSON.stringify(edit), keepalive };
    const reply = await requestJson("change", options);
    if (!reply.is_counted) {
      resubmissionWarning = `A newer notebook has replaced the one whose ${edit.column} you edited. Reload the page to mark it.`;
    }
    if (unsavedEdits.get(field) === edit) unsavedEdits.delete(field);
    if (unsavedEdits.size) return;
    getElement("saved").textContent = reply.is_counted ? "✓ Saved" : "Not counted";
    getElement("error").textContent = resubmissionWarning;
  } catch (error) {
    if (unsavedEdits.get(field) !== edit) return;
    getElement("saved").textContent = "Not saved";
    getElement("error").textContent = `Not saved yet. ${/** @type {Error} */ (error).message}`;
    clearTimeout(retryTimer);
    retryTimer = setTimeout(() => unsavedEdits.forEach(sendEdit), 1000);
  }
}

/**
 * Return the saved students, or undefined if local edits are newer.
 * @returns {Promise<Student[] | undefined>}
 */
export async function fetchStudents() {
  await pendingRequests;
  const [wasSaved, initialEditCount] = [!unsavedEdits.size, editCount];
  const { students } = await requestJson("students");
  return wasSaved && editCount === initialEditCount ? students : undefined;
}

addEventListener("beforeunload", (event) => {
  if (unsavedEdits.size) event.preventDefault();
});
