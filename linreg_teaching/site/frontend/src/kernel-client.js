// The main thread's client for one Python kernel, which runs in a web worker.
import { loadDataFiles } from "./data-files.js";

/** @typedef {import("./downloads.js").Download} Download
 * @typedef {{indexPath: string, packs: Record<string, Download>,
 *   imports: Record<string, string[]>}} Manifest
 * @typedef {{html: string, error: string | null, missingModule: string | null, passed: boolean}} Result */

const INTERPRETER_PACKS = ["interpreter", "stdlib"];
const BASE_PACKS = ["widgets", "course", "numpy"];

export class KernelClient {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #pendingRequests = new Map();
  #lastRequestId = 0;
  #installedPacks = new Set(INTERPRETER_PACKS);
  /** @type {Error | null} */
  #terminationReason = null;

  /** @param {Manifest} manifest @param {import("./downloads.js").DownloadQueue} downloads
   * @param {(message: any, buffers: Uint8Array[]) => void} listener receives the kernel's unsolicited messages */
  constructor(manifest, downloads, listener) {
    this.manifest = manifest;
    this.downloads = downloads;
    this.#worker.onerror = (event) =>
      this.terminate(new Error(event.message || "Its script could not be downloaded."));
    this.#worker.onmessage = ({ data: { requestId, json, buffers, failure } }) => {
      if (failure) return this.terminate(new Error(failure));
      if (!requestId) return listener(JSON.parse(json), buffers);
      this.#pendingRequests.get(requestId)?.resolve(JSON.parse(json));
      this.#pendingRequests.delete(requestId);
    };
  }

  /** @param {string[]} initialImports the imports that the first cells will make */
  async start(initialImports) {
    const { manifest, downloads } = this;
    for (const name of [
      ...INTERPRETER_PACKS,
      ...BASE_PACKS,
      ...this.getMissingPacks(initialImports),
    ])
      downloads.enqueue(manifest.packs[name]);
    const [wasm, stdlib] = await Promise.all(
      INTERPRETER_PACKS.map((name) => downloads.take(manifest.packs[name])),
    );
    await this.#sendRequest(
      { type: "start", manifest, siteUrl: new URL(".", location.href).href, wasm, stdlib },
      [wasm, stdlib],
    );
    for (const name of BASE_PACKS) await this.#installPack(name);
    await this.#sendRequest({ type: "connect" });
    for (const file of await loadDataFiles()) await this.addFile(file);
  }

  /** Returns the packs that `imports` require and that are not installed.
   * @param {string[]} imports */
  getMissingPacks(imports) {
    const required = new Set(imports.flatMap((name) => this.manifest.imports[name] ?? []));
    return [...required].filter((name) => !this.#installedPacks.has(name));
  }

  /** @param {string[]} imports */
  async installImports(imports) {
    const names = this.getMissingPacks(imports);
    for (const name of names) this.downloads.enqueue(this.manifest.packs[name]);
    for (const name of names) await this.#installPack(name);
  }

  /** @param {string} code @returns {Promise<Result>} */
  run(code) {
    return this.#sendRequest({ type: "run", code });
  }

  /** @param {string} id @param {object} data */
  sendWidgetMessage(id, data) {
    return this.#sendRequest({ type: "widget", id, data }).catch(() => {});
  }

  /** @param {import("./data-files.js").DataFile} file */
  addFile({ name, bytes }) {
    return this.#sendRequest({ type: "file", name, bytes });
  }

  /** Terminates the worker, which is the only way to interrupt an infinite loop.
   * @param {Error} reason */
  terminate(reason) {
    this.#terminationReason ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#pendingRequests.values()) reject(reason);
  }

  /** @param {string} name */
  async #installPack(name) {
    const compressed = await this.downloads.take(this.manifest.packs[name]);
    await this.#sendRequest({ type: "install", name, compressed }, [compressed]);
    this.#installedPacks.add(name);
  }

  /** @param {object} request @param {Transferable[]} transfer @returns {Promise<any>} */
  #sendRequest(request, transfer = []) {
    return new Promise((resolve, reject) => {
      if (this.#terminationReason) return reject(this.#terminationReason);
      this.#pendingRequests.set(++this.#lastRequestId, { resolve, reject });
      this.#worker.postMessage({ ...request, requestId: this.#lastRequestId }, transfer);
    });
  }
}
