/** A searchable dialog of the lesson's facts and their values. */

import { createButton, createElement, getElement, setText } from "./dom.js";
import { store } from "./store.js";

const dialog = getElement("fact-dialog");
const searchInput = getElement("fact-search");
const list = getElement("fact-list");
let onPick;

const replaceUnderscores = (text) => text.replaceAll("_", " ");

function renderFacts() {
  const terms = replaceUnderscores(searchInput.value).toLowerCase().split(/\s+/);
  const facts = store.film.facts.filter(({ name, value }) =>
    terms.every((term) => `${name} ${value}`.toLowerCase().includes(term)),
  );
  // The shortest matching name is the closest match, and Enter picks the first.
  if (searchInput.value) facts.sort((first, second) => first.name.length - second.name.length);
  const buttons = facts.map(({ name, value }) => {
    const pick = () => {
      dialog.close();
      onPick(name);
    };
    const button = createButton(createElement("span", {}, replaceUnderscores(name)), pick);
    button.append(" ", createElement("b", {}, String(value)));
    return button;
  });
  list.replaceChildren(...buttons);
  setText(getElement("fact-count"), facts.length === 1 ? "1 fact" : `${facts.length} facts`);
}

/** Open the dialog, and call `callback` with the name of the fact that the user picks. */
export function openFactPicker(callback) {
  onPick = callback;
  searchInput.value = "";
  renderFacts();
  dialog.showModal();
}

searchInput.addEventListener("input", renderFacts);

dialog.addEventListener("keydown", (event) => {
  const items = [searchInput, ...list.children];
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (offset) items[items.indexOf(event.target) + offset]?.focus();
  else if (event.key === "Enter" && event.target === searchInput) list.firstChild?.click();
  else return;
  event.preventDefault();
});
