// DOM helpers.

/** Returns the first match of `selector`, which the templates guarantee to exist.
 * @param {string} selector @param {ParentNode} root @returns {HTMLElement} */
export function queryElement(selector, root = document) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} root @returns {HTMLElement[]} */
export function queryElements(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export function findEventTarget(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/** Calls `actions[name]` on a click inside an element with data-action="name".
 * @param {Record<string, () => unknown>} actions */
export function registerActions(actions) {
  document.addEventListener("click", (event) => {
    const action = actions[findEventTarget(event, "[data-action]")?.dataset.action ?? ""];
    if (!action) return;
    findEventTarget(event, "[popover]")?.hidePopover?.();
    action();
  });
}

/** Returns whether `event` targets an input, an editor, a canvas or a dialog.
 * @param {Event} event */
export function isInteractiveTarget(event) {
  return Boolean(findEventTarget(event, "input, textarea, select, .cm-editor, canvas, dialog"));
}

/** Opens the file chooser, and calls `onFile` with the selected file.
 * @param {string} accept @param {(file: File) => unknown} onFile */
export function chooseFile(accept, onFile) {
  document.querySelector("#chooser")?.remove();
  const input = createElement("input", { id: "chooser", type: "file", accept, hidden: true });
  input.onchange = () => input.files?.[0] && onFile(input.files[0]);
  document.body.append(input);
  input.click();
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
