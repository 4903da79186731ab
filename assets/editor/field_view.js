/** A labelled control for one field of the lesson, with its help text and its problem. */

import { bindControl, createProblemView } from "./binding.js";
import { createControl, toArray } from "./controls.js";
import { createButton, createElement, getOrCreate, setAttributes, setText } from "./dom.js";
import { editDraft } from "./drafts.js";
import { getDraftId, getValue, isReaderKey } from "./store.js";
import { runAction, sendFile } from "./sync.js";

const UPLOAD_EXTENSIONS = { logo: ".svg,.png", font: ".ttf,.otf" };

const editField = (field, value, options) =>
  editDraft({ [field.key]: value }, { label: field.label, ...options });

function createInputView(field, onEdit) {
  const id = `field-${field.key}`;
  const control = createControl(field);
  const isGroup = control.element.matches("div");
  const label = isGroup ? createElement("legend") : createElement("label", { for: id });
  const help = createElement("p", { id: `${id}-help`, class: "hint" });
  const problemView = createProblemView(`${id}-error`, control.element);
  const element = createElement(
    isGroup ? "fieldset" : "div",
    { class: `field field-${field.type}`, "data-key": field.key, "data-column": field.column },
    label,
    control.element,
    help,
    problemView.element,
  );
  control.element.id = id;
  for (const input of element.querySelectorAll("input, select")) {
    setAttributes(input, { "aria-describedby": `${id}-error ${id}-help` });
  }
  const writeValue = bindControl(control, (value, options) => onEdit(field, value, options));
  return {
    element,
    update(currentField) {
      const { key } = currentField;
      setText(label, currentField.label);
      setText(help, currentField.help ?? "");

      writeValue(getDraftId(key), getValue(key), currentField);
      // The table screen shows a reader problem once, as a question.
      if (!isReaderKey(key)) problemView.update(getDraftId(key));
    },
  };
}

function createUploadView(field) {
  const role = field.key.split(".").at(-1);
  const input = createElement("input", {
    type: "file",
    accept: UPLOAD_EXTENSIONS[role],
    hidden: "",
  });
  const fileName = createElement("p", { class: "hint" });
  const error = createElement("p", { class: "error", role: "status" });
  const chooseButton = createButton(`Choose a ${role}…`, () => input.click());
  const removeButton = createButton(
    "Remove",
    () => {
      editField(field, null);
      chooseButton.focus();
    },
    { class: "quiet", "aria-label": `Remove the ${role}` },
  );
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    setText(error, "");
    if (file)
      runAction(
        (revision) => sendFile(file, role, revision),
        (message) => setText(error, message),
      );
  });
  const buttons = createElement("div", { class: "button-row" }, chooseButton, removeButton, input);
  const legend = createElement("legend", {}, field.label);
  return {
    element: createElement(
      "fieldset",
      { class: "field", "data-key": field.key },
      legend,
      buttons,
      fileName,
      error,
    ),
    update() {
      const names = toArray(getValue(field.key));
      setText(fileName, names.join(", ") || field.help);
      removeButton.hidden = !names.length;
    },
  };
}

/** Return a function that maps a field to its up-to-date element, and reuses the element. */
export function createFieldRenderer(onEdit = editField) {
  const views = new Map();
  return (field) => {
    const view = getOrCreate(views, `${field.key} ${field.type}`, () =>
      field.type === "upload" ? createUploadView(field) : createInputView(field, onEdit),
    );
    view.update(field);
    return view.element;
  };
}
