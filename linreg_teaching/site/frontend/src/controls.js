// Renders ipywidgets controls as native elements, which support touch, keys and screen readers.
import { createElement } from "./dom.js";

/** @typedef {import("./models.js").WidgetModel} WidgetModel */

/** @param {WidgetModel} model @param {() => void} render */
export function bindModel(model, render) {
  model.on("change", render);
  render();
}

/** @param {WidgetModel} model @param {HTMLInputElement | HTMLSelectElement} input @param {Node[]} trailingNodes */
function wrapInLabel(model, input, ...trailingNodes) {
  const caption = createElement("span");
  bindModel(model, () => {
    input.ariaLabel = caption.textContent = model.get("description");
    input.disabled = model.get("disabled");
  });
  return createElement(
    "label",
    {},
    ...(input.type === "checkbox" ? [input, caption] : [caption, input]),
    ...trailingNodes,
  );
}

/** @param {WidgetModel} model */
function createSlider(model) {
  const input = createElement("input", { type: "range" }),
    readout = createElement("span", { className: "readout", ariaHidden: "true" });
  const key = model.get("_options_labels") ? "index" : "value";
  const updateReadout = () => {
    const decimals = Number(model.get("readout_format")?.match(/\.(\d+)/)?.[1] ?? 0),
      value = input.valueAsNumber;
    input.ariaValueText = readout.textContent =
      model.get("_options_labels")?.[value] ?? value.toFixed(decimals);
  };
  input.oninput = () => {
    model.requestUpdate({ [key]: input.valueAsNumber });
    updateReadout();
  };
  bindModel(model, () => {
    const { _options_labels: labels, min = 0, max = labels.length - 1, step = 1 } = model.state;
    Object.assign(input, { min, max, step }, { value: model.get(key) });
    updateReadout();
  });
  return wrapInLabel(model, input, readout);
}

/** @param {WidgetModel} model */
function createDropdown(model) {
  const select = createElement("select");
  let renderedLabels = "";
  select.onchange = () => model.requestUpdate({ index: select.selectedIndex });
  bindModel(model, () => {
    /** @type {string[]} */
    const labels = model.get("_options_labels");
    if (renderedLabels !== JSON.stringify(labels))
      select.replaceChildren(...labels.map((text) => new Option(text)));
    renderedLabels = JSON.stringify(labels);
    select.selectedIndex = model.get("index") ?? -1;
  });
  return wrapInLabel(model, select);
}

/** @param {string} type @param {"checked" | "value"} property @returns {(model: WidgetModel) => HTMLElement} */
const createInputFactory = (type, property) => (model) => {
  const input = createElement("input", { type });
  input.onchange = () => model.requestUpdate({ value: input[property] });
  bindModel(model, () => Object.assign(input, { [property]: model.get("value") }));
  return wrapInLabel(model, input);
};

/** @param {"innerHTML" | "textContent"} property @returns {(model: WidgetModel) => HTMLElement} */
const createTextFactory = (property) => (model) => {
  const element = createElement("div");
  bindModel(model, () => {
    element[property] = model.get("value");
  });
  return element;
};

/** @param {WidgetModel} model */
function createButton(model) {
  const element = createElement("button", {
    type: "button",
    onclick: () => model.send({ event: "click" }),
  });
  bindModel(model, () =>
    Object.assign(element, {
      textContent: model.get("description"),
      disabled: model.get("disabled"),
    }),
  );
  return element;
}

/** @type {Record<string, (model: WidgetModel) => HTMLElement>} */
export const CONTROL_FACTORIES = {
  ButtonModel: createButton,
  CheckboxModel: createInputFactory("checkbox", "checked"),
  DropdownModel: createDropdown,
  FloatSliderModel: createSlider,
  HTMLModel: createTextFactory("innerHTML"),
  IntSliderModel: createSlider,
  LabelModel: createTextFactory("textContent"),
  SelectionSliderModel: createSlider,
  TextModel: createInputFactory("text", "value"),
};
