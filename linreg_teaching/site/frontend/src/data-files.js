// A student's uploaded data files, stored in IndexedDB and shared by all pages.
import { Database } from "./database.js";

/** @typedef {{name: string, bytes: ArrayBuffer}} DataFile */

const database = new Database("files", { keyPath: "name" });
/** @type {Map<string, DataFile>} survives a kernel restart even if IndexedDB is unavailable */
const sessionFiles = new Map();

/** @returns {Promise<DataFile[]>} */
export async function loadDataFiles() {
  return [...(await database.getAll().catch(() => [])), ...sessionFiles.values()];
}

/** Resolves to whether `file` was persisted.
 * @param {DataFile} file */
export function saveDataFile(file) {
  sessionFiles.set(file.name, file);
  return database.put(file).then(
    () => true,
    () => false,
  );
}

export function clearDataFiles() {
  return database.clear().catch(() => {});
}
