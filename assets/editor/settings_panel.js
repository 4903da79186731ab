/** The tabs of fields beside the preview. A field that no tab lists appears under "More". */

import {
  createButton,
  createElement,
  getElement,
  reconcileChildren,
  setAttributes,
} from "./dom.js";
import { createFieldRenderer } from "./field_view.js";
import { getField, getVisibleProblem, store, updateStore } from "./store.js";

const LEFT_COLUMN = { column: "left", help: "" };
const RIGHT_COLUMN = { column: "right", help: "" };
const UNIT_HELP = "Such as $ before the number, or km after it.";

/** `fields` lists the prominent keys in order, with overrides of the server's Field. */
const TABS = [
  {
    name: "Names",
    rareKeyPattern: /^(words|terms)\./,
    fields: {
      "words.row": { label: "One row is a", ...LEFT_COLUMN },
      "words.rows": { label: "Several are", ...RIGHT_COLUMN },
      "words.positive": { label: "1 means", ...LEFT_COLUMN },
      "words.negative": { label: "0 means", ...RIGHT_COLUMN },
      "words.classes": { label: "The classes", type: "classNames", help: "" },
      "words.feature": { label: "The feature", help: "" },
      "words.unit": { label: "Its unit", type: "unit", help: UNIT_HELP },
      "data.range": {
        label: "Its possible values",
        help: "The film invents no value outside them.",
      },
      "words.second_feature": { label: "The second feature", help: "" },
      "words.second_unit": { label: "Second unit", type: "unit", help: "" },
      "data.second_range": { label: "Second feature’s possible values", help: "" },
      "words.outcome": { label: "The outcome", help: "" },
    },
  },
  {
    name: "Settings",
    rareKeyPattern: /^[^.]+$/,
    fields: {
      title: { help: "" },
      credit: { label: "Source of the data", help: "" },
      cut: {},
      aspect: { label: "Shape", ...LEFT_COLUMN },
      theme: RIGHT_COLUMN,
      language: LEFT_COLUMN,
      notation: RIGHT_COLUMN,
      pace: { type: "slider", help: "" },
    },
  },
  {
    name: "Brand",
    rareKeyPattern: /^brand\./,
    rareLabel: "Colours",
    fields: {
      "brand.byline": {},
      "brand.logo": { type: "upload" },
      "brand.font": { type: "upload", help: "A TTF or OTF file." },
    },
  },
];

/** Keys that the timeline edits, or that the editor may not set. */
const EXCLUDED_KEYS = ["format", "scene", "skip", "include", "beats", "sentences"];

const renderField = createFieldRenderer();
let selectedIndex = 0;
let fileName;

function selectTab(index) {
  selectedIndex = (index + TABS.length) % TABS.length;
  tabViews[selectedIndex].button.focus();
  updateStore();
}

const tabViews = TABS.map((tab, index) => {
  const button = createButton(tab.name, () => selectTab(index), {
    id: `tab-${index}`,
    role: "tab",
    "aria-controls": `tab-panel-${index}`,
  });
  const fieldList = createElement("div", { class: "field-list" });
  const rareFieldList = createElement("div", { class: "field-list" });
  const summary = createElement("summary", {}, tab.rareLabel ?? `More ${tab.name.toLowerCase()}`);
  const panel = createElement(
    "div",
    { id: `tab-panel-${index}`, role: "tabpanel", "aria-labelledby": button.id },
    fieldList,
    createElement("details", {}, summary, rareFieldList),
  );
  getElement("settings-tabs").append(button);
  getElement("settings").append(panel);
  return { button, panel, fieldList, rareFieldList };
});

getElement("settings-tabs").addEventListener("keydown", (event) => {
  const index = { ArrowLeft: selectedIndex - 1, ArrowRight: selectedIndex + 1, Home: 0, End: -1 }[
    event.key
  ];
  if (index === undefined) return;
  event.preventDefault();
  selectTab(index);
});

function renderFields(list, fields) {
  const { points } = store.film.story.plot;
  const samplePoint = points[Math.floor(points.length / 2)] ?? [];
  const elements = fields.map((field) => {
    const sampleValue = samplePoint[field.key.includes("second") ? 1 : 0];
    return renderField({
      ...field,
      default: store.film.defaults[field.key] ?? field.default,
      sampleValue: sampleValue == null ? undefined : Number(sampleValue.toPrecision(3)),
    });
  });
  reconcileChildren(list, elements);
}

export function renderSettingsPanel() {
  if (fileName !== store.state.file_name) {
    fileName = store.state.file_name;
    selectedIndex = 0;
  }
  TABS.forEach((tab, index) => {
    const { button, panel, fieldList, rareFieldList } = tabViews[index];
    const fields = Object.entries(tab.fields)
      .filter(([key]) => getField(key))
      .map(([key, overrides]) => ({ ...getField(key), ...overrides }));
    const rareFields = store.state.fields.filter(
      ({ key }) =>
        tab.rareKeyPattern.test(key) && !(key in tab.fields) && !EXCLUDED_KEYS.includes(key),
    );
    renderFields(fieldList, fields);
    renderFields(rareFieldList, rareFields);
    const isSelected = index === selectedIndex;
    panel.hidden = !isSelected;
    setAttributes(button, { "aria-selected": isSelected, tabindex: isSelected ? 0 : -1 });
    button.classList.toggle(
      "has-problem",
      [...fields, ...rareFields].some(({ key }) => getVisibleProblem(key)),
    );
  });
}
