// A student's work, in localStorage. Each cell has its own entry, so two tabs never overwrite each
// other's cells. The keys and the properties of CellState and Workspaces are a persistent format.

/** @typedef {object} CellState
 * @property {string} [source] absent if it equals the original source
 * @property {boolean} [passed] the current source passed its check
 * @property {boolean} [unfinished] its last run did not finish, so it must not run automatically
 * @property {string} [after] for a cell that the student added: the key of the course cell above
 * @property {number} [position] its order among the cells with the same `after`; ties go by key
 * @property {string} [page] in the "contents" store: the URL of the last visited page
 * @property {boolean} [written] it is Markdown
 * @property {Record<string, string>} [attachmentHashes] by name: its photos' keys in IndexedDB
 * @property {import("./attachments.js").Attachments} [attachments] photos not yet in IndexedDB */

/** @typedef {object} Workspaces A page's separate sets of saved work.
 * @property {string[]} studentIds each workspace's normalized student ID, or "" if it has none
 * @property {number} activeIndex the workspace that every tab shows */

// The path separates courses that share an origin, as on GitHub Pages.
export const STORAGE_PREFIX = `linreg-lesson ${new URL(".", location.href).pathname} `;

/** @type {Map<string, string>} in-memory fallback for entries that localStorage rejected */
const unsaved = new Map();
let isPersistenceRequested = false;

/** Returns the keys of this course's entries.
 * @returns {string[]} */
export function listStorageKeys() {
  try {
    const storageKeys = new Set([...Object.keys(localStorage), ...unsaved.keys()]);
    return [...storageKeys].filter((storageKey) => storageKey.startsWith(STORAGE_PREFIX));
  } catch {
    return [...unsaved.keys()];
  }
}

/** @param {string} storageKey @returns {CellState & Partial<Workspaces>} */
export function readEntry(storageKey) {
  try {
    return JSON.parse(unsaved.get(storageKey) ?? localStorage.getItem(storageKey) ?? "") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} storageKey @param {CellState | Workspaces} entry */
export function writeEntry(storageKey, entry) {
  const text = JSON.stringify(entry, (_, value) => (value === false ? undefined : value));
  if (text === JSON.stringify(readEntry(storageKey))) return;
  try {
    if (text === "{}") localStorage.removeItem(storageKey);
    else localStorage.setItem(storageKey, text);
    unsaved.delete(storageKey);
  } catch {
    if (text === "{}") unsaved.delete(storageKey);
    else unsaved.set(storageKey, text);
  }
  dispatchEvent(new Event("savedworkchange"));
}

/** Returns the key that a cell shares with the cells that were added below it.
 * @param {[string, CellState]} entry */
export function getGroupKey([key, { after }]) {
  return after ?? key;
}

export class Store {
  /** @param {string} page @param {number} [workspaceIndex] by default, whichever is active */
  constructor(page, workspaceIndex) {
    this.page = page;
    this.workspaceIndex = workspaceIndex;
    this.workspacesKey = `${STORAGE_PREFIX}workspaces ${page}`;
  }

  /** @returns {Workspaces} */
  get workspaces() {
    const { studentIds = [""], activeIndex = 0 } = readEntry(this.workspacesKey);
    return { studentIds, activeIndex };
  }

  set workspaces(workspaces) {
    writeEntry(this.workspacesKey, workspaces);
  }

  get #prefix() {
    const index = this.workspaceIndex ?? this.workspaces.activeIndex;
    return `${STORAGE_PREFIX}${this.page}${index ? `#${index}` : ""} `;
  }

  keys() {
    const prefix = this.#prefix;
    const pageKeys = listStorageKeys().filter((storageKey) => storageKey.startsWith(prefix));
    return pageKeys.map((storageKey) => storageKey.slice(prefix.length)).sort();
  }

  /** @param {string} key @returns {CellState} */
  get(key) {
    return readEntry(this.#prefix + key);
  }

  /** Returns every entry, with each cell followed by those added below it, in document order. */
  getAll() {
    /** @type {[string, CellState][]} */
    const entries = this.keys().map((key) => [key, this.get(key)]);
    const groupKeys = entries.map(getGroupKey);
    const getPosition = (/** @type {CellState} */ { after, position = 0 }) =>
      after ? position : -1;
    entries.sort(
      (a, b) =>
        groupKeys.indexOf(getGroupKey(a)) - groupKeys.indexOf(getGroupKey(b)) ||
        getPosition(a[1]) - getPosition(b[1]),
    );
    return new Map(entries);
  }

  /** @param {string} key @param {CellState} savedState */
  set(key, savedState) {
    writeEntry(this.#prefix + key, savedState);
  }

  /** @param {Map<string, CellState>} savedWork */
  replaceAll(savedWork) {
    for (const key of new Set([...savedWork.keys(), ...this.keys()]))
      this.set(key, savedWork.get(key) ?? {});
  }

  /** @param {string} key @param {CellState} changes */
  update(key, changes) {
    this.set(key, { ...this.get(key), ...changes });
  }
}

export function hasUnsavedWork() {
  return [...unsaved.values()].some((text) => text?.includes('"source"'));
}

export function clearSavedWork() {
  for (const storageKey of listStorageKeys()) localStorage.removeItem(storageKey);
  dispatchEvent(new Event("savedworkchange"));
}

/** Asks the browser, once per page load, not to evict this origin's storage. */
export function requestPersistentStorage() {
  if (isPersistenceRequested) return;
  isPersistenceRequested = true;
  // navigator.storage is undefined on a site that is served over HTTP.
  navigator.storage?.persist().catch(() => {});
}

/** Calls `listener` when another tab may have changed the storage.
 * @param {() => void} listener */
export function onExternalStorageChange(listener) {
  addEventListener("storage", listener);
  addEventListener("pageshow", (event) => event.persisted && listener());
}
