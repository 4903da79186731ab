/** The start screen, and opening a file that is dropped anywhere on the page. */

import { getJson, postJson } from "./api.js";
import { createButton, createElement, getElement, renderIfChanged, setText } from "./dom.js";
import { store, updateStore } from "./store.js";
import { runAction, sendFile } from "./sync.js";

let isOpening = false;

/** Open the lesson that `request` returns. A table goes to the table screen even if it is valid. */
async function openSource(name, isTable, request) {
  if (isOpening) return;
  const hasInvalidInput = [...store.drafts.values()].some(({ status }) => status !== "pending");
  if (hasInvalidInput && !confirm("Some entries are not saved. Discard them?")) return;
  isOpening = true;
  updateStore({ screen: "start" });
  setText(getElement("start-status"), `Opening ${name}…`);
  const isOpen = await runAction(async () => {
    const state = await request();
    store.drafts.clear();
    return state;
  });
  isOpening = false;
  setText(getElement("start-status"), "");
  if (isOpen)
    updateStore({ screen: isTable || !store.film ? "table" : "film", hasExternalChange: false });
}

function openFile(file) {
  if (file) openSource(file.name, !/\.toml$/i.test(file.name), () => sendFile(file, "table"));
}

function createSourceList(heading, sourceType, sources) {
  if (!sources.length) return [];
  const cards = sources.map(({ name, title = name, credit }) => {
    const open = () =>
      openSource(name, sourceType === "table", () => postJson("open", { [sourceType]: name }));
    const card = createButton(createElement("b", {}, title), open, { class: "card" });
    if (credit) card.append(createElement("span", { class: "hint" }, credit));
    return card;
  });
  return [createElement("h3", {}, heading), createElement("div", { class: "card-grid" }, ...cards)];
}

export async function loadSources() {
  // On failure the poll reports the lost connection, and the previous list stays.
  updateStore({ sources: await getJson("sources").catch(() => store.sources) });
}

export function renderStartScreen() {
  if (!store.sources) return;
  const toSources = (names) => names.map((name) => ({ name }));
  renderIfChanged(getElement("source-lists"), store.sources, (sources) => [
    ...createSourceList(
      "Continue one of your lessons",
      "lesson_file",
      toSources(sources.lesson_files),
    ),
    ...createSourceList("Or start from an example", "built_in", sources.built_in),
    ...createSourceList("Tables in this folder", "table", toSources(sources.tables)),
  ]);
  setText(getElement("working-directory"), `Lessons are saved in ${store.sources.directory}`);
}

const fileInput = getElement("table-file");
getElement("choose-file").addEventListener("click", () => fileInput.click());
fileInput.addEventListener("change", () => {
  openFile(fileInput.files[0]);
  fileInput.value = "";
});

for (const eventType of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(eventType, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("is-drop-target", eventType === "dragover");
    if (eventType === "drop") openFile(event.dataTransfer.files[0]);
  });
}
