// Downloads packs sequentially, in the order of use, so that each is installed while the next
// downloads.
import { sleep } from "./dom.js";
import { dismissNotification, showNotification, showProgress } from "./notifications.js";

/** @typedef {{path: string, size: number}} Download */

const MAX_RETRY_DELAY_MS = 15_000;
const STALL_TIMEOUT_MS = 20_000;

export class DownloadQueue {
  /** @type {Map<string, Promise<ArrayBuffer>>} */
  #pending = new Map();
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #expectedBytes = 0;
  #receivedBytes = 0;

  /** @param {Download} file */
  enqueue(file) {
    const download =
      this.#pending.get(file.path) ?? this.#last.then(() => this.#fetchWithRetry(file));
    if (!this.#pending.has(file.path)) {
      this.#expectedBytes += file.size;
      this.#last = download;
      this.#pending.set(file.path, download);
      this.#addProgress(0);
    }
    return download;
  }

  /** Resolves to the bytes of `file` and drops them from the queue. The HTTP cache retains them.
   * @param {Download} file */
  async take(file) {
    const bytes = await this.enqueue(file);
    this.#pending.delete(file.path);
    return bytes;
  }

  /** @param {Download} file */
  async #fetchWithRetry(file) {
    for (let delay = 1000; ; delay = Math.min(2 * delay, MAX_RETRY_DELAY_MS)) {
      const previousBytes = this.#receivedBytes;
      try {
        // A pack's path contains its content hash, so a cached response is never stale.
        const bytes = await this.#fetchOnce(file, delay === 1000 ? "force-cache" : "reload");
        dismissNotification("download");
        return bytes;
      } catch (error) {
        this.#addProgress(previousBytes - this.#receivedBytes);
        await Promise.race([sleep(delay), reportFailure(error)]);
      }
    }
  }

  /** @param {Download} file @param {RequestCache} cache */
  async #fetchOnce({ path, size }, cache) {
    const controller = new AbortController(),
      bytes = new Uint8Array(size);
    let offset = 0;
    let timer = setTimeout(() => controller.abort(), STALL_TIMEOUT_MS);
    const response = await fetch(path, { cache, signal: controller.signal });
    if (!response.ok || !response.body) throw response;
    for (const reader = response.body.getReader(); ;) {
      const { value } = await reader.read();
      clearTimeout(timer);
      if (!value) break;
      timer = setTimeout(() => controller.abort(), STALL_TIMEOUT_MS);
      bytes.set(value, offset);
      offset += value.length;
      this.#addProgress(value.length);
    }
    // A captive portal, for example, returns its own page with status 200.
    if (offset !== size) throw new Error(`${path} has ${offset} bytes, expected ${size}`);
    return bytes.buffer;
  }

  /** @param {number} bytes */
  #addProgress(bytes) {
    this.#receivedBytes += bytes;
    if (this.#receivedBytes === this.#expectedBytes) this.#receivedBytes = this.#expectedBytes = 0;
    showProgress(this.#expectedBytes ? this.#receivedBytes / this.#expectedBytes : null);
  }
}

/** Shows a notification for `error`, and resolves if the user asks to retry.
 * @param {unknown} error */
function reportFailure(error) {
  return new Promise((resolve) => {
    const isNotFound = error instanceof Response && error.status === 404;
    const action = isNotFound
      ? { label: "Reload", callback: () => location.reload() }
      : { label: "Try now", callback: () => resolve(null) };
    const cause = isNotFound ? "The site may have a new edition." : "Check your connection.";
    const message = `Part of Python could not be downloaded. ${cause} The page keeps trying, and you can go on reading.`;
    showNotification("download", message, { action, isError: true });
  });
}
