/** The table screen: the columns, their plot, and the reader's problem as a question. */

import { getJson } from "./api.js";
import { toArray } from "./controls.js";
import {
  createButton,
  createElement,
  getElement,
  isEnabled,
  reconcileChildren,
  renderIfChanged,
  setAttributes,
  setEnabled,
  setText,
} from "./dom.js";
import { discardDraft, editDraft } from "./drafts.js";
import { createFieldRenderer } from "./field_view.js";
import { Plot } from "./plot.js";
import { getField, getValue, getVisibleProblem, isReaderKey, store, updateStore } from "./store.js";

/** Appended to a field's label. The label itself stays, because the server's questions quote it. */
const LABEL_SUFFIXES = {
  "data.y": "the column to predict",
  "data.x": "the numbers to predict it from",
  "data.positive": "the outcome that counts as 1",
  "data.negative": "the outcome that counts as 0",
};
const LABEL_KEYS = [
  "data.positive",
  "data.negative",
  "data.classes",
  "data.against_rest",
  "data.cutoff",
];
/** A draft's keys that describe the old value of the given key, and so are dropped with it. */
const DEPENDENT_KEYS = { "data.y": LABEL_KEYS, "data.sheet": ["data.x", "data.y", ...LABEL_KEYS] };

const plot = new Plot(getElement("table-plot"));
const questionText = createElement("p", { id: "question-text", role: "status" });
const revertButton = createButton("Go back to the saved choices", () => discardDraft("data"), {
  class: "link",
});
const question = createElement("div", { class: "question" }, questionText, revertButton);
const renderField = createFieldRenderer((field, value, options) => {
  const droppedChanges = (DEPENDENT_KEYS[field.key] ?? []).map((key) => [key, undefined]);
  editDraft(
    { [field.key]: value, ...Object.fromEntries(droppedChanges) },
    { label: getField(field.key).label, ...options },
  );
});

/** Keys that a question has named. Their controls stay prominent once they are answered. */
const askedKeys = new Set();
let table = null;
let fileName;
let requestedQuery;
let loadedQuery;

async function loadTable() {
  const draft = store.drafts.get("data");
  if (!store.isConnected) requestedQuery = undefined;
  if (!store.isConnected || draft?.status === "pending") return;
  const changes = JSON.stringify(draft?.changes ?? {});
  const query = `${store.state.revision} ${changes}`;
  if (query === requestedQuery) return;
  requestedQuery = query;
  const result = await getJson("table", { changes }).catch(({ problem }) => ({
    columns: [],
    sheets: [],
    selection: {},
    summary: [],
    ...table,
    plot: null,
    problem,
  }));
  if (query !== requestedQuery) return;
  table = result;
  loadedQuery = query;
  updateStore();
}

const getSelection = (key) => getValue(key) ?? table.selection[key] ?? null;

const isReferenceTo = (column, reference) => [column.reference, column.name].includes(reference);

/** Return `field` with the table's columns, labels or sheets as its choices. */
function addChoices(field) {
  const toChoices = (names) => names.map((name) => ({ value: name, label: String(name) }));
  const columnChoices = table.columns.map(({ reference, name }) => ({
    value: reference,
    label: name,
  }));
  const labels =
    table.columns.find((column) => isReferenceTo(column, getSelection("data.y")))?.labels ?? [];
  const result = { ...field, default: table.selection[field.key] ?? field.default };
  if (field.key in LABEL_SUFFIXES) {
    Object.assign(result, { label: `${field.label}: ${LABEL_SUFFIXES[field.key]}`, help: "" });
    if (result.default == null) result.emptyLabel = "Choose…";
  }
  if (field.key === "data.sheet")
    return { ...result, type: "choice", choices: toChoices(table.sheets) };
  if (field.type === "columns") return { ...result, choices: columnChoices };
  if (field.type === "column") {
    const noneChoices = ["data.count", "data.trials"].includes(field.key)
      ? [{ value: "none", label: "None" }]
      : [];
    return { ...result, type: "choice", choices: [...columnChoices, ...noneChoices] };
  }
  if (!labels.length) return result;
  if (field.key === "data.classes")
    return { ...result, type: "classLabels", choices: toChoices(labels) };
  return field.type === "label"
    ? { ...result, type: "choice", choices: toChoices(labels) }
    : result;
}

function renderFields(problem) {
  const problemKeys = (problem?.keys ?? []).filter((key) => key !== "data.table" && getField(key));
  problemKeys.forEach((key) => askedKeys.add(key));
  const prominentKeys = new Set(
    [
      ...(table.sheets.length > 1 ? ["data.sheet"] : []),
      "data.y",
      "data.x",
      ...(toArray(getSelection("data.classes")).length ? ["data.classes"] : []),
      ...(table.selection["data.positive"] != null ? ["data.positive"] : []),
      ...askedKeys,
    ].filter((key) => getField(key)),
  );
  const rareKeys = store.state.fields
    .map(({ key }) => key)
    .filter(
      (key) =>
        isReaderKey(key) && !prominentKeys.has(key) && !["data.table", "data.sheet"].includes(key),
    );
  const renderKey = (key) => {
    const element = renderField(addChoices(getField(key)));
    element.classList.toggle("is-asked", problemKeys.includes(key));
    return element;
  };

  const elements = [...prominentKeys].map(renderKey);
  const questionIndex = elements.findIndex((element) => element.matches(".is-asked"));
  elements.splice(Math.max(questionIndex, 0), 0, question);
  reconcileChildren(getElement("table-fields"), elements);
  reconcileChildren(getElement("table-rare-fields"), rareKeys.map(renderKey));
  setText(questionText, problem?.message ?? "");
  question.classList.toggle("visually-hidden", !problem);
  revertButton.hidden = !problem || !store.drafts.has("data");
}

function createSampleRows(columns) {
  const rowCount = Math.max(0, ...columns.map(({ sample }) => sample.length));
  const getClass = ({ role, is_numeric }) =>
    `${role ? "is-selected" : ""} ${is_numeric ? "is-numeric" : ""}`;
  const headers = columns.map((column) =>
    createElement(
      "th",
      { scope: "col", class: getClass(column) },
      createElement("span", { class: "column-role" }, column.role),
      column.name,
    ),
  );
  const rows = Array.from({ length: rowCount }, (_, index) =>
    createElement(
      "tr",
      {},
      ...columns.map((column) =>
        createElement("td", { class: getClass(column) }, String(column.sample[index] ?? "")),
      ),
    ),
  );
  return [
    createElement("thead", {}, createElement("tr", {}, ...headers)),
    createElement("tbody", {}, ...rows),
  ];
}

function getColumnRole(column) {
  if (isReferenceTo(column, getSelection("data.y"))) return "outcome";
  return toArray(getSelection("data.x")).some((reference) => isReferenceTo(column, reference))
    ? "feature"
    : "";
}

export function renderTableScreen() {
  if (fileName !== store.state.file_name) {
    fileName = store.state.file_name;
    table = null;
    askedKeys.clear();
  }
  loadTable();
  setEnabled(getElement("table-continue"), Boolean(store.state.film) && !store.drafts.has("data"));
  setAttributes(getElement("table-screen"), { "aria-busy": !table });
  if (!table) {
    setText(getElement("table-name"), "Reading the table…");
    return;
  }
  const isSettled =
    loadedQuery === requestedQuery && store.drafts.get("data")?.status !== "pending";
  const savedProblem = store.drafts.has("data") ? null : store.state.problem;
  if (isSettled && store.typingDraftId === null) {
    renderFields(getVisibleProblem("data") ?? table.problem ?? savedProblem);
  }
  const rowCountText = table.row_count ? ` · ${table.row_count.toLocaleString("en")} rows` : "";
  setText(getElement("table-name"), `${table.name || "Table"}${rowCountText}`);
  setText(getElement("table-summary"), table.summary.join(" "));
  plot.render(table.plot);
  const columns = table.columns.map((column) => ({ ...column, role: getColumnRole(column) }));
  renderIfChanged(getElement("table-sample"), columns, createSampleRows);
}

getElement("table-continue").addEventListener("click", ({ currentTarget }) => {
  if (isEnabled(currentTarget)) updateStore({ screen: "film" });
});
