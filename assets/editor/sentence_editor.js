/** The selected beat's sentence, and the values of the facts that it uses. */

import { bindControl, createProblemView } from "./binding.js";
import {
  createElement,
  getElement,
  isEnabled,
  renderIfChanged,
  setAttributes,
  setEnabled,
} from "./dom.js";
import { editDraft } from "./drafts.js";
import { openFactPicker } from "./fact_picker.js";
import { ParseError } from "./numbers.js";
import { getSelectedBeat, getSentenceKey, isEditable, store } from "./store.js";

const textarea = getElement("sentence");
const resetButton = getElement("reset-sentence");
const problemView = createProblemView("sentence-error", textarea);
textarea.after(problemView.element);

function editSentence(template, options) {
  editDraft({ [getSentenceKey(getSelectedBeat())]: template }, { label: "Sentence", ...options });
}

const writeTemplate = bindControl(
  {
    element: textarea,
    read() {
      const template = textarea.value.replace(/\s*\n\s*/g, " ").trim();
      if (!template)
        throw new ParseError("Write a sentence, or untick “In the film” to leave the beat out.");
      return template === getSelectedBeat().default_template ? null : template;
    },
    write(template) {
      // Assigning the value moves the caret, which marks where a fact is inserted.
      if (textarea.value.trim() !== template) textarea.value = template;
    },
  },
  editSentence,
);

function createFactChips(facts) {
  if (!facts.length)
    return ["Rewrite the sentence as you like. Facts from your table go in {braces}."];
  return facts.map(({ name, value }) =>
    createElement("span", { class: "chip" }, `{${name}} `, createElement("b", {}, String(value))),
  );
}

export function renderSentenceEditor() {
  const beat = getSelectedBeat();
  if (!beat) return;
  const key = getSentenceKey(beat);
  const draft = store.drafts.get(key);
  const draftTemplate = draft?.changes[key];
  writeTemplate(
    key,
    draftTemplate === undefined ? beat.template : (draftTemplate ?? beat.default_template),
  );
  setAttributes(textarea, {
    lang: /^[a-z]{2}$/.test(store.film.language) ? store.film.language : null,
  });
  textarea.readOnly = resetButton.hidden = getElement("insert-fact").hidden = !isEditable(beat);
  setEnabled(resetButton, beat.is_overridden || Boolean(draft));
  problemView.update(key);

  const names = [...textarea.value.matchAll(/\{(\w+)/g)].map((match) => match[1]);
  const facts = store.film.facts.filter(({ name }) => names.includes(name));
  renderIfChanged(getElement("sentence-facts"), facts, createFactChips);
}

resetButton.addEventListener("click", () => isEnabled(resetButton) && editSentence(null));

getElement("insert-fact").addEventListener("click", () =>
  openFactPicker((name) => {
    const { selectionStart, selectionEnd, value } = textarea;
    const space = /[\p{Script=Latin}\d.,;:!?}]$/u.test(value.slice(0, selectionStart)) ? " " : "";
    textarea.focus();
    textarea.setRangeText(`${space}{${name}}`, selectionStart, selectionEnd, "end");
    textarea.dispatchEvent(new Event("input"));
  }),
);

textarea.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) event.preventDefault();
});
