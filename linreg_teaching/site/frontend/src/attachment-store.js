// Stores attachments in IndexedDB by content hash, so that localStorage holds only the hashes.
import { filterReferencedAttachments } from "./attachments.js";
import { Database } from "./database.js";
import { hashText } from "./hash.js";
import { listStorageKeys, readEntry, writeEntry } from "./store.js";

/** @typedef {import("./store.js").CellState} CellState
 * @typedef {import("./attachments.js").Attachments} Attachments */

const database = new Database("attachments");
/** @type {Map<string, Attachments[string]>} by hash: a preview is rendered on each key press */
const cache = new Map();

/** Returns `savedState` with its inline attachments moved to IndexedDB. If that fails they stay
 * inline, where the Store saves them or reports that it cannot.
 * @param {CellState} savedState @returns {Promise<CellState>} */
export async function saveAttachments(savedState) {
  const { attachments, ...rest } = savedState;
  if (!attachments) return savedState;
  const attachmentHashes = { ...savedState.attachmentHashes };
  try {
    for (const [name, attachment] of Object.entries(attachments)) {
      attachmentHashes[name] = hashText(JSON.stringify(attachment));
      await database.put(attachment, attachmentHashes[name]);
    }
  } catch {
    return savedState;
  }
  return { ...rest, attachmentHashes };
}

/** Returns the attachments of `savedState`, and the number of those that its source references
 * but that could not be read.
 * @param {CellState} savedState */
export async function loadAttachments({ source = "", attachments: inline, attachmentHashes }) {
  /** @type {Attachments} */
  const stored = {};
  let missingCount = 0;
  const referencedHashes = filterReferencedAttachments(attachmentHashes, source) ?? {};
  for (const [name, hash] of Object.entries(referencedHashes)) {
    const attachment = cache.get(hash) ?? (await database.get(hash).catch(() => undefined));
    if (attachment) {
      cache.set(hash, attachment);
      stored[name] = attachment;
    } else missingCount++;
  }
  return {
    attachments: filterReferencedAttachments({ ...stored, ...inline }, source),
    missingCount,
  };
}

/** Moves the inline attachments of every page to IndexedDB. */
export async function migrateAttachments() {
  for (const storageKey of listStorageKeys()) {
    const { attachments } = readEntry(storageKey);
    if (!attachments) continue;
    const { attachmentHashes } = await saveAttachments({ attachments });
    // The entry is read again, because it may have been edited during the write.
    const { attachments: current, ...rest } = readEntry(storageKey);
    if (attachmentHashes && JSON.stringify(current) === JSON.stringify(attachments))
      writeEntry(storageKey, {
        ...rest,
        attachmentHashes: { ...rest.attachmentHashes, ...attachmentHashes },
      });
  }
}

export function clearAttachments() {
  return database.clear().catch(() => {});
}
