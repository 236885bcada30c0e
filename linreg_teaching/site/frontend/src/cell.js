// Base class of code cells and written answers. It saves the source on every edit.
import { queryElement } from "./dom.js";
import { dismissUndoNotifications } from "./notifications.js";

export class Cell {
  /** @param {HTMLElement} element @param {import("./store.js").Store} store @param {string} originalSource */
  constructor(element, store, originalSource) {
    this.element = element;
    this.store = store;
    this.key = element.dataset.key ?? "";
    this.role = element.dataset.role;
    this.originalSource = originalSource;
  }

  get savedState() {
    return this.store.get(this.key);
  }

  get source() {
    return this.savedState.source ?? this.originalSource;
  }

  get isEdited() {
    return this.source !== this.originalSource;
  }

  /** @param {string} source */
  save(source) {
    if (source === this.source) return;
    dismissUndoNotifications();
    const shouldStore = source !== this.originalSource || this.role === "added";
    this.store.update(this.key, { source: shouldStore ? source : undefined, passed: false });
    this.updateClasses();
  }

  /** Renders the saved state, which another tab or an imported notebook may have changed. */
  refresh() {
    this.updateClasses();
  }

  updateClasses() {
    this.element.classList.toggle("edited", this.isEdited);
    this.element.classList.toggle("passed", Boolean(this.savedState.passed));
  }

  /** @param {string} message */
  setRemark(message) {
    Object.assign(queryElement(".remark", this.element), {
      textContent: message,
      hidden: !message,
    });
  }
}
