// IndexedDB, for values that are too large for localStorage.
import { openDB } from "idb";
import { requestPersistentStorage, STORAGE_PREFIX } from "./store.js";

/** A database that has one object store. Each method rejects if storage is full or blocked. */
export class Database {
  /** @param {string} name @param {IDBObjectStoreParameters} [options] */
  constructor(name, options) {
    this.name = name;
    this.options = options;
  }

  /** @param {string} key */
  get(key) {
    return this.#withConnection((connection) => connection.get(this.name, key));
  }

  getAll() {
    return this.#withConnection((connection) => connection.getAll(this.name));
  }

  /** @param {unknown} value @param {string} [key] omitted if `options` has a keyPath */
  put(value, key) {
    requestPersistentStorage();
    return this.#withConnection((connection) => connection.put(this.name, value, key));
  }

  clear() {
    return this.#withConnection((connection) => connection.clear(this.name));
  }

  /** @template T @param {(connection: import("idb").IDBPDatabase) => Promise<T>} sendRequest */
  async #withConnection(sendRequest) {
    const connection = await openDB(STORAGE_PREFIX + this.name, 1, {
      upgrade: (created) => created.createObjectStore(this.name, this.options),
    });
    return sendRequest(connection).finally(() => connection.close());
  }
}
