// Renders figures and widgets into the placeholders that kernel/outputs.py emits.

import painter from "linreg-painter";
import { bindModel, CONTROL_FACTORIES } from "./controls.js";
import { createElement, queryElements } from "./dom.js";
import { WidgetModel } from "./models.js";

/** @typedef {import("./models.js").ModelRegistry} ModelRegistry
 * @typedef {(() => void)[]} Cleanups */

/** @param {string} text */
export function decodeBase64(text) {
  const characters = atob(text),
    bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** Returns the callbacks that dispose of the rendered views.
 * @param {HTMLElement} output @param {ModelRegistry} models @param {string} alt @returns {Cleanups} */
export function renderFigures(output, models, alt) {
  /** @type {Cleanups} */
  const cleanups = [];
  for (const placeholder of queryElements(".picture", output)) {
    const { scene, widget } = placeholder.dataset;
    if (placeholder instanceof HTMLImageElement) {
      placeholder.alt = alt || placeholder.alt;
      continue;
    }
    const isLive = Boolean(widget && models.send);
    const container = placeholder.appendChild(createElement("div", { inert: !isLive }));
    Object.assign(placeholder, { role: isLive ? "group" : "img", ariaLabel: alt || "A plot" });
    placeholder.classList.toggle("live", isLive);
    if (widget) renderWidget(container, widget, models, cleanups);
    if (scene) {
      const { width, positions, ...rest } = JSON.parse(scene);
      container.className = "linreg-explorable";
      placeholder.classList.toggle("narrow", width < 700);
      const opening = { ...rest, positions: new DataView(decodeBase64(positions).buffer) };
      cleanups.push(painter.render({ model: createStaticModel({ opening }), el: container }));
    }
  }
  return cleanups;
}

/** Returns a canvas model that replies to every message with its initial scene.
 * @param {Record<string, any>} state */
function createStaticModel(state) {
  const { scene, positions } = state.opening;
  /** @type {WidgetModel} */
  const model = new WidgetModel(state, async (/** @type {any} */ { content: { view, serial } }) =>
    queueMicrotask(() => model.emit("msg:custom", { scene, cost: 0, view, serial }, [positions])),
  );
  return model;
}

/** @param {HTMLElement} parent @param {string} id @param {ModelRegistry} models @param {Cleanups} cleanups */
function renderWidget(parent, id, models, cleanups) {
  const model = models.getModel(id);
  if (!model) return;
  const name = model.get("_model_name");
  const element = parent.appendChild(CONTROL_FACTORIES[name]?.(model) ?? createElement("div"));
  element.classList.add(...(model.get("_dom_classes") ?? []));
  const layout = models.getModel(model.get("layout") ?? "");
  if (layout)
    bindModel(layout, () => {
      element.hidden = layout.get("display") === "none";
    });
  if (model.get("children")) {
    element.classList.toggle("horizontal", name === "HBoxModel");
    const renderChildren = () => {
      element.replaceChildren();
      for (const child of model.get("children")) renderWidget(element, child, models, cleanups);
    };
    model.on("change:children", renderChildren);
    renderChildren();
  } else if (model.get("opening")) {
    cleanups.push(
      painter.render({ model: models.send ? model : createStaticModel(model.state), el: element }),
    );
  } else if (!CONTROL_FACTORIES[name]) {
    element.textContent = `This website cannot show a ${name.replace(/Model$/, "")} widget. JupyterLab can.`;
  }
}
