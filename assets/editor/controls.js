/** The input controls, one for each type of field. */

import { createElement, renderIfChanged, setAttributes, setText } from "./dom.js";
import { ParseError, parseNumber } from "./numbers.js";
import { isEqual } from "./store.js";

/**
 * @typedef {object} Control
 * @property {HTMLElement} element A form control, or a container of labelled ones.
 * @property {() => *} read Returns the value, or `null` to unset the key. Throws `ParseError`.
 * @property {(value: *, field: object) => void} write Displays the value.
 * @property {(field: object) => void} [configure] Updates the placeholder or the options.
 */

const CLASS_COUNT = 3;
const UNIT_PLACEHOLDER = "{}";

export const toArray = (value) => (value == null ? [] : [value].flat());

export const createTextInput = (attributes = {}) =>
  createElement("input", { type: "text", autocomplete: "off", dir: "auto", ...attributes });

function createTextControl(parse = (text) => text.trim() || null, separator = ", ") {
  const element = createTextInput();
  const format = (value) => toArray(value).join(separator);
  return {
    element,
    read: () => parse(element.value),
    write: (value) => (element.value = format(value)),
    configure: (field) => setAttributes(element, { placeholder: format(field.default) || null }),
  };
}

function createListControl(parseItem) {
  return createTextControl((text) => {
    const items = text.split(/[,;]/).filter((item) => item.trim());
    return items.length ? items.map(parseItem) : null;
  });
}

function createCheckboxControl() {
  const element = createElement("input", { type: "checkbox" });
  return {
    element,
    read: () => element.checked || null,
    write: (value, field) => (element.checked = Boolean(value ?? field.default)),
  };
}

/** Options hold JSON, so that a value keeps its type. */
function createSelectControl() {
  const element = createElement("select");
  return {
    element,
    read: () => JSON.parse(element.value || "null"),
    write(value, field) {
      const selectedValue = value ?? field.default ?? null;
      const choices = [...field.choices];
      if (field.emptyLabel || (field.default ?? null) === null) {
        choices.unshift({ value: null, label: field.emptyLabel ?? "Automatic" });
      }
      if (!choices.some((choice) => isEqual(choice.value, selectedValue))) {
        choices.push({ value: selectedValue, label: String(selectedValue) });
      }
      renderIfChanged(element, choices, () =>
        choices.map((choice) => new Option(choice.label, JSON.stringify(choice.value))),
      );
      element.value = JSON.stringify(selectedValue);
    },
  };
}

function createColumnsControl() {
  const selects = [createSelectControl(), createSelectControl()];
  setAttributes(selects[0].element, { "aria-label": "Feature column" });
  setAttributes(selects[1].element, { "aria-label": "Second column" });
  return {
    element: createElement(
      "div",
      { class: "input-stack" },
      ...selects.map(({ element }) => element),
    ),
    read() {
      const columns = selects.map(({ read }) => read()).filter((column) => column !== null);
      return columns.length > 1 ? columns : (columns[0] ?? null);
    },
    write(value, field) {
      const [first, second] = toArray(value ?? field.default);
      selects[0].write(first, { choices: field.choices, emptyLabel: "Choose…" });
      selects[1].write(second, { choices: field.choices, emptyLabel: "No second column" });
    },
  };
}

/** One control for each of three classes. The value is set only when all three are. */
function createClassesControl(field, createItemControl) {
  const controls = Array.from({ length: CLASS_COUNT }, () => createItemControl());
  const elements = controls.map(({ element }, index) =>
    setAttributes(element, { "aria-label": `${field.label}: class ${index + 1}` }),
  );
  const getItemField = (parentField, index) => ({
    choices: parentField.choices,
    emptyLabel: "None",
    default: toArray(parentField.default)[index],
  });
  return {
    element: createElement("div", { class: "input-stack" }, ...elements),
    read() {
      const names = controls.map(({ read }) => read());
      if (names.every((name) => name === null)) return null;
      const completedNames = names.map(
        (name, index) => name ?? (elements[index].placeholder || null),
      );
      if (completedNames.includes(null)) throw new ParseError("Give all three classes, or none.");
      return completedNames;
    },
    write: (value, parentField) =>
      controls.forEach(({ write }, index) =>
        write(toArray(value)[index], getItemField(parentField, index)),
      ),
    configure: (parentField) =>
      controls.forEach(({ configure }, index) => configure?.(getItemField(parentField, index))),
  };
}

function createRangeControl(field) {
  const inputs = ["lowest", "highest"].map((end) =>
    createTextInput({ "aria-label": `${field.label}: ${end}` }),
  );
  return {
    element: createElement("div", { class: "input-row" }, inputs[0], "to", inputs[1]),
    read() {
      const [low, high] = inputs.map((input) => parseNumber(input.value));
      return low === null && high === null ? null : [low ?? "-inf", high ?? "inf"];
    },
    write: (value) =>
      inputs.forEach(
        (input, index) => (input.value = Number.isFinite(value?.[index]) ? value[index] : ""),
      ),
    configure: ({ default: limits }) =>
      inputs.forEach((input, index) => {
        input.placeholder = Number.isFinite(limits?.[index]) ? limits[index] : "no limit";
      }),
  };
}

/** Edits a template such as "${}k" as the text before and after a sample number. */
function createUnitControl(field) {
  const prefixInput = createTextInput({
    "aria-label": `${field.label}: before the number`,
    placeholder: "before",
  });
  const suffixInput = createTextInput({
    "aria-label": `${field.label}: after the number`,
    placeholder: "after",
  });
  const example = createElement("span", { class: "unit-example" });
  return {
    element: createElement("div", { class: "input-row unit" }, prefixInput, example, suffixInput),
    read() {
      const prefix = prefixInput.value.trimStart();
      const suffix = suffixInput.value.trimEnd();
      // "km" means "12 km", whereas "%" and the "k" of "$12k" follow the number directly.
      const space = !prefix && /^\p{L}/u.test(suffix) ? " " : "";
      return prefix || suffix ? `${prefix}${UNIT_PLACEHOLDER}${space}${suffix}` : null;
    },
    write(value, { default: defaultUnit }) {
      const [prefix = "", suffix = ""] = String(value ?? defaultUnit ?? "").split(UNIT_PLACEHOLDER);
      prefixInput.value = prefix;
      suffixInput.value = prefix ? suffix : suffix.replace(/^ (?=\p{L})/u, "");
    },
    configure: ({ sampleValue }) => setText(example, String(sampleValue ?? 12)),
  };
}

function createSliderControl(field) {
  const { minimum: min, maximum: max, label } = field;
  const input = createElement("input", {
    type: "range",
    min,
    max,
    step: 0.05,
    "aria-label": label,
  });
  const output = createElement("span", { class: "slider-value" });
  const showValue = () => setText(output, `${Number(input.value).toFixed(2)}×`);
  input.addEventListener("input", showValue);
  return {
    element: createElement("div", { class: "input-row" }, input, output),
    read: () => Number(input.value),
    write(value) {
      input.value = value ?? field.default;
      showValue();
    },
  };
}

function createColourControl(field) {
  const textControl = createTextControl();
  const textInput = setAttributes(textControl.element, {
    "aria-label": `${field.label}: colour code`,
    placeholder: "Theme’s",
  });
  const picker = createElement("input", {
    type: "color",
    "aria-label": `${field.label}: colour picker`,
  });
  const updatePicker = () => {
    const isSet = /^#[\da-f]{6}$/i.test(textInput.value);
    picker.classList.toggle("is-unset", !isSet);
    if (isSet) picker.value = textInput.value;
  };
  picker.addEventListener("input", () => (textInput.value = picker.value));
  const element = createElement("div", { class: "input-row" }, picker, textInput);
  element.addEventListener("input", updatePicker);
  return {
    element,
    read: textControl.read,
    write(value) {
      textControl.write(value);
      updatePicker();
    },
  };
}

const CONTROL_FACTORIES = {
  number: () => createTextControl(parseNumber),
  numbers: () => createListControl(parseNumber),
  texts: () => createListControl((item) => item.trim()),
  labels: () => createListControl((item) => item.trim()),
  boolean: createCheckboxControl,
  choice: createSelectControl,
  columns: createColumnsControl,
  classNames: (field) => createClassesControl(field, createTextControl),
  classLabels: (field) => createClassesControl(field, createSelectControl),
  range: createRangeControl,
  unit: createUnitControl,
  slider: createSliderControl,
  colour: createColourControl,
};

/** @returns {Control} */
export function createControl(field) {
  return CONTROL_FACTORIES[field.type]?.(field) ?? createTextControl();
}
