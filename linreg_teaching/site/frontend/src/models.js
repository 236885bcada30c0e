// Front-end ipywidgets models, synchronized by Jupyter's widget protocol.

/** @typedef {(id: string, data: object) => Promise<unknown>} Send */

export class WidgetModel {
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map();
  /** @type {object | null} */
  #pendingChanges = null;
  #isInFlight = false;

  /** @param {Record<string, any>} state @param {(data: object) => Promise<unknown>} sendMessage */
  constructor(state, sendMessage) {
    this.state = state;
    this.sendMessage = sendMessage;
  }

  /** @param {string} key */
  get(key) {
    return this.state[key];
  }

  /** @param {string} event @param {Function} listener */
  on(event, listener) {
    this.#listeners.set(event, (this.#listeners.get(event) ?? new Set()).add(listener));
  }

  /** @param {string} event @param {Function} listener */
  off(event, listener) {
    this.#listeners.get(event)?.delete(listener);
  }

  /** @param {string} event @param {unknown[]} values */
  emit(event, ...values) {
    for (const listener of this.#listeners.get(event) ?? []) listener(...values);
  }

  /** @param {object} content */
  send(content) {
    this.sendMessage({ method: "custom", content });
  }

  /** Sends `changes`. One update is in flight at a time, and only the latest waits.
   * @param {object} changes */
  async requestUpdate(changes) {
    this.#pendingChanges = changes;
    if (this.#isInFlight) return;
    this.#isInFlight = true;
    while (this.#pendingChanges) {
      const state = this.#pendingChanges;
      this.#pendingChanges = null;
      Object.assign(this.state, state);
      await this.sendMessage({ method: "update", state, buffer_paths: [] });
    }
    this.#isInFlight = false;
    this.emit("change");
  }

  /** @param {Record<string, any>} changes */
  update(changes) {
    Object.assign(this.state, changes);
    for (const key of Object.keys(changes)) this.emit(`change:${key}`);
    if (!this.#isInFlight) this.emit("change");
  }
}

export class ModelRegistry {
  /** @type {Map<string, WidgetModel>} */
  #models = new Map();

  /** @param {Send | null} send null for prerendered models, which have no kernel */
  constructor(send) {
    this.send = send;
  }

  /** @param {string} reference */
  getModel(reference) {
    return this.#models.get(reference.replace("IPY_MODEL_", ""));
  }

  /** @param {{type: string, id: string, data: any}} message @param {Uint8Array[]} buffers */
  receive({ type, id, data }, buffers) {
    const views = buffers.map(
      (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength),
    );
    for (const [i, path] of (data.buffer_paths ?? []).entries()) {
      let container = data.state;
      for (const key of path.slice(0, -1)) container = container[key];
      container[path.at(-1)] = views[i];
    }
    if (type === "comm_open")
      this.#models.set(
        id,
        new WidgetModel(data.state, async (message) => this.send?.(id, message)),
      );
    else if (type === "comm_close") this.#models.delete(id);
    else if (data.method === "custom") this.getModel(id)?.emit("msg:custom", data.content, views);
    else if (data.method === "update") this.getModel(id)?.update(data.state);
  }
}
