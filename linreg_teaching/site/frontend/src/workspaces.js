// Gives each student ID its own saved work on a homework page, for shared computers.
import { showNotification } from "./notifications.js";
import { requestPersistentStorage, Store } from "./store.js";

/** @typedef {import("./notebook.js").Notebook} Notebook
 * @typedef {import("./store.js").Workspaces} Workspaces */

export const IDENTITY_KEY = "identity::1";

/** Returns the last assignment to student_id in `source`, or undefined if there is none.
 * `studentId` is normalized as in linreg_lesson/homework/identity.py, which may not have loaded yet.
 * @param {string} source @param {import("./notebook.js").RolePatterns} patterns */
export function parseStudentId(source, patterns) {
  const [line, value] = [...source.matchAll(new RegExp(patterns.studentIdLine, "gm"))].at(-1) ?? [];
  if (line === undefined) return undefined;
  const literal = /^\s*(["'])(.*?)\1/.exec(value)?.[2] ?? value.replace(/#.*|["']/g, "");
  const studentId = literal
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cf}]/gu, "")
    .replace(/^0+(?=\d+$)/, "");
  return { line, studentId };
}

/** Returns `workspaces` with that of `studentId` active. A new ID takes over the active workspace
 * if that has no ID, and otherwise gets an empty one.
 * @param {Workspaces} workspaces @param {string} studentId @returns {Workspaces} */
export function selectWorkspace({ studentIds, activeIndex }, studentId) {
  if (studentIds.includes(studentId))
    return { studentIds, activeIndex: studentIds.indexOf(studentId) };
  if (studentIds[activeIndex] === "")
    return { studentIds: studentIds.with(activeIndex, studentId), activeIndex };
  return { studentIds: [...studentIds, studentId], activeIndex: studentIds.length };
}

/** Activates the workspace of the ID in the identity cell. This is not called on each key press,
 * because a partly typed ID is not a student.
 * @param {Notebook} notebook */
export function commitStudentId(notebook) {
  const { name, patterns, store, identitySource } = notebook;
  const assignment = parseStudentId(identitySource, patterns);
  if (!assignment) return;
  const previousIndex = store.workspaces.activeIndex;
  const workspaces = selectWorkspace(store.workspaces, assignment.studentId);
  if (assignment.studentId) requestPersistentStorage();
  if (workspaces.activeIndex === previousIndex) {
    store.workspaces = workspaces;
    return;
  }
  // An inactive workspace's identity cell has the ID that was typed to leave it.
  const target = new Store(name, workspaces.activeIndex);
  const savedSource = target.get(IDENTITY_KEY).source ?? "";
  const staleLine = parseStudentId(savedSource, patterns)?.line;
  target.update(IDENTITY_KEY, {
    source: staleLine ? savedSource.replaceAll(staleLine, () => assignment.line) : identitySource,
  });
  notebook.activateWorkspace(workspaces);
  notifyOfSwitch(notebook, new Store(name, previousIndex), assignment.studentId);
}

/** @param {Notebook} notebook @param {Store} previousStore @param {string} studentId */
function notifyOfSwitch(notebook, previousStore, studentId) {
  const { store } = notebook;
  const getAnswers = (/** @type {Store} */ workspace) =>
    [...workspace.getAll()].filter(([key, { source }]) => key !== IDENTITY_KEY && source);
  if (!getAnswers(previousStore).length) return;
  const copyAnswers = () => {
    for (const [key, savedState] of getAnswers(previousStore))
      if (!store.get(key).source) store.set(key, savedState);
    notebook.activateWorkspace(store.workspaces);
  };
  const mayBeCorrection = studentId !== "" && !getAnswers(store).length;
  showNotification(
    "workspace",
    "Each ID has its own answers. Those that were on this page are kept: put the ID back as it was to see them.",
    {
      action: mayBeCorrection ? { label: "They are mine", callback: copyAnswers } : undefined,
      isPersistent: true,
    },
  );
}
