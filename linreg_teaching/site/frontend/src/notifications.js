// The kernel status in the top bar, and notifications at the bottom of the page.
import { createElement, queryElement, queryElements } from "./dom.js";

/** @typedef {{label: string, callback: () => unknown}} Action */

/** @param {"starting" | "running" | "ready" | "error"} state @param {string} message @param {Action} [action] */
export function showStatus(state, message, action) {
  document.body.dataset.python = state;
  setStatusText(message);
  Object.assign(queryElement("#status-action"), {
    hidden: !action,
    textContent: action?.label,
    onclick: action?.callback,
  });
}

/** @param {string} message */
export function setStatusText(message) {
  const status = queryElement("#status");
  if (status.textContent !== message) status.textContent = status.title = message;
}

/** @param {number | null} fraction null hides the progress bar */
export function showProgress(fraction) {
  Object.assign(queryElement("#progress"), { hidden: fraction === null, value: fraction ?? 0 });
}

/** Replaces any notification with the same `topic`. A persistent one stays until it is closed.
 * @param {string} topic @param {string} message
 * @param {{action?: Action, isError?: boolean, isPersistent?: boolean}} options */
export function showNotification(
  topic,
  message,
  { action, isError = false, isPersistent = isError } = {},
) {
  dismissNotification(topic);
  const notification = createElement(
    "div",
    { className: isError ? "error" : "" },
    createElement("p", {}, message),
  );
  Object.assign(notification.dataset, { topic, actionLabel: action?.label ?? "" });
  for (const { label, callback } of [
    ...(action ? [action] : []),
    { label: "Close", callback() {} },
  ]) {
    const onclick = () => {
      notification.remove();
      callback();
    };
    notification.append(createElement("button", { onclick }, label));
  }
  queryElement("#notices").append(notification);
  if (!isPersistent)
    setTimeout(
      () => notification.matches(":hover, :focus-within") || notification.remove(),
      15_000,
    );
}

/** @param {string} topic */
export function dismissNotification(topic) {
  document.querySelector(`#notices [data-topic="${topic}"]`)?.remove();
}

/** Called on each edit, because an undo would then overwrite newer work. */
export function dismissUndoNotifications() {
  for (const notification of queryElements('#notices [data-action-label="Undo"]'))
    notification.remove();
}
