/**
 * Create an element. A string in `children` becomes a text node, not HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function createElement(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/** @param {string} id */
export const getElement = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} text */
export const createWarning = (text) => createElement("p", { className: "warning" }, text);

/** @param {string} text */
export const createLabel = (text) => createElement("h2", { className: "label" }, text);
