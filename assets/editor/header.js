/** The header: the file name, the save status, undo and redo, and navigation. */

import { postJson } from "./api.js";
import { announce, getElement, isEnabled, setAttributes, setEnabled, setText } from "./dom.js";
import { discardDraft, endEdit } from "./drafts.js";
import { store, updateStore } from "./store.js";
import { runAction, saveDrafts } from "./sync.js";

const screenButtons = document.querySelectorAll("[data-screen]");

const listUnsavedDrafts = () =>
  [...store.drafts].filter(
    ([id, { status }]) =>
      !store.isConnected || (status !== "pending" && id !== store.typingDraftId),
  );

/** @param {"undo"|"redo"} direction Undo first discards input that could not be saved. */
async function stepHistory(direction) {
  endEdit();
  await saveDrafts();
  const invalidEntry = [...store.drafts].findLast(([, { problem }]) => problem);
  if (direction === "undo" && invalidEntry) discardDraft(invalidEntry[0]);
  else if (
    store.state[`can_${direction}`] &&
    (await runAction((revision) => postJson(direction, { revision })))
  ) {
    announce(direction === "undo" ? "Undone." : "Redone.");
  }
}

export function renderHeader() {
  const { state } = store;
  const isOpen = Boolean(state?.revision);
  setText(getElement("file-name"), isOpen ? state.file_name : "why-sigmoid");
  document.title = isOpen ? `${state.file_name} – why-sigmoid` : "why-sigmoid";
  getElement("lesson-actions").hidden = !isOpen;

  const status = getElement("save-status");
  const unsavedLabels = listUnsavedDrafts().map(([, { label }]) => label);
  const isSaving = store.drafts.size > 0 || store.isWriting;
  const statusText = unsavedLabels.length
    ? `Not saved: ${unsavedLabels.join(", ")}`
    : isSaving
      ? "Saving…"
      : "Saved";
  setText(status, isOpen ? statusText : state || !store.isConnected ? "" : "Loading…");
  status.className = unsavedLabels.length ? "is-unsaved" : isSaving ? "is-saving" : "";
  if (!isOpen) return;

  setEnabled(getElement("undo"), state.can_undo || store.drafts.size > 0);
  setEnabled(getElement("redo"), state.can_redo);
  for (const button of screenButtons) {
    const { screen } = button.dataset;
    setAttributes(button, { "aria-current": screen === store.screen ? "step" : null });
    setEnabled(button, screen !== "film" || Boolean(store.film));
  }
}

for (const button of screenButtons) {
  button.addEventListener(
    "click",
    () => isEnabled(button) && updateStore({ screen: button.dataset.screen }),
  );
}

for (const direction of ["undo", "redo"]) {
  getElement(direction).addEventListener("click", () => stepHistory(direction));
}

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  // Without a lesson history to step through, the browser's own text undo applies.
  if (!store.state?.revision || !store.isConnected || document.querySelector("dialog[open]"))
    return;
  event.preventDefault();
  stepHistory(key === "y" || event.shiftKey ? "redo" : "undo");
});
