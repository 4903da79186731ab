/** The story that the table tells, and the choice of another scenario. */

import {
  createElement,
  getElement,
  getOrCreate,
  reconcileChildren,
  renderIfChanged,
  setText,
} from "./dom.js";
import { createProblemView } from "./binding.js";
import { editDraft } from "./drafts.js";
import { renderOutlierEditor } from "./outlier_editor.js";
import { store } from "./store.js";

const optionElements = new Map();
const problemView = createProblemView("scenario-error", getElement("scenario-options"));
getElement("scenarios").append(problemView.element);

function createOption(value) {
  const input = createElement("input", {
    type: "radio",
    name: "scenario",
    "aria-describedby": "scenario-error",
  });
  input.addEventListener("change", () => {
    store.drafts.delete("outlier");
    editDraft({ "outlier.scenario": value }, { label: "Story" });
  });
  return createElement("label", { class: "check" }, input, createElement("span"));
}

const createListItems = (texts) => texts.map((text) => createElement("li", {}, text));

export function renderStoryPanel() {
  const { story, notices } = store.film;
  const draftScenario = store.drafts.get("outlier")?.changes["outlier.scenario"];
  const options = story.options.map(({ value, label, is_selected }) => {
    const element = getOrCreate(optionElements, value, () => createOption(value));
    element.firstChild.checked = draftScenario ? value === draftScenario : is_selected;
    setText(element.lastChild, label);
    return element;
  });
  reconcileChildren(getElement("scenario-options"), options);
  getElement("scenarios").hidden = !options.length;
  problemView.update(draftScenario ? "outlier" : undefined);
  setText(getElement("story-reason"), story.reason ?? "");
  renderIfChanged(getElement("story-summary"), story.summary, createListItems);
  renderIfChanged(getElement("notices"), notices, createListItems);
  renderOutlierEditor();
}
