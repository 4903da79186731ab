/** The export dialog: options, progress, cancellation and the result. */

import { postJson } from "./api.js";
import { announce, getElement, isEnabled, setEnabled, setText } from "./dom.js";
import { getSelectedBeat, store, updateStore } from "./store.js";
import { saveDrafts } from "./sync.js";

const dialog = getElement("export-dialog");
const form = getElement("export-form");
const openButton = getElement("export-button");
const submitButton = getElement("export-submit");
let requestError = null;
let previousStatus;
let hasUnseenResult = false;

async function sendExportRequest(path, body) {
  requestError = null;
  try {
    const response = await postJson(path, body);
    if (response?.status) store.exportStatus = response;
  } catch (error) {
    requestError = error.message;
  }
  updateStore();
}

function describeStatus() {
  const { status, stage, path, problem } = store.exportStatus ?? {};
  const descriptions = {
    running: `${stage || "Starting"}…`.replace(/[.…]+$/, "…"),
    done: `Done. It is saved as ${path}`,
    failed: `The export failed. ${problem?.message ?? ""}`,
    cancelled: "The export was cancelled.",
  };
  return requestError ?? descriptions[status] ?? "";
}

function openDialog() {
  const beat = getSelectedBeat();
  const chapters = store.film.chapters.filter(({ beats }) =>
    beats.some(({ is_included }) => is_included),
  );
  getElement("clip-range").replaceChildren(
    new Option(`This beat: ${beat.text}`, JSON.stringify({ beat: beat.key })),
    ...chapters.map(
      ({ name, title }) => new Option(`Chapter: ${title}`, JSON.stringify({ chapter: name })),
    ),
  );
  if (!store.film.has_answers && form.elements.kind.value === "answers")
    form.elements.kind.value = "film";
  requestError = null;
  dialog.showModal();
  updateStore();
}

export function renderExportDialog() {
  const { status, progress = 0, kind: exportedKind } = store.exportStatus ?? {};
  const kind = form.elements.kind.value;
  const isRunning = status === "running";
  setEnabled(openButton, Boolean(store.state?.film));
  setText(openButton, isRunning ? `Exporting ${Math.round(progress * 100)}%` : "Export");
  setEnabled(submitButton, !isRunning);
  submitButton.classList.toggle("primary", status !== "done");
  getElement("answers-option").hidden = !store.film?.has_answers;
  getElement("clip-options").hidden = kind !== "clip";
  getElement("video-options").hidden = kind === "answers";
  Object.assign(getElement("export-progress"), { hidden: !isRunning, value: progress });
  if (!isRunning && document.activeElement === getElement("export-cancel")) submitButton.focus();
  getElement("export-cancel").hidden = !isRunning;
  getElement("export-open").hidden = status !== "done";
  getElement("export-result").hidden = status !== "done" || exportedKind === "pack";
  setText(
    getElement("export-status"),
    store.isConnected ? describeStatus() : "The editor is not answering.",
  );
  const hasUnsavedInput = [...store.drafts.values()].some((draft) => draft.status !== "pending");
  setText(
    getElement("export-warning"),
    hasUnsavedInput ? "Some entries are not saved, so the export will not have them." : "",
  );

  if (previousStatus === "running" && !isRunning && !dialog.open) {
    announce(describeStatus());
    hasUnseenResult = true;
  }
  previousStatus = status;
  if (dialog.open) hasUnseenResult = false;
  if (hasUnseenResult) setText(openButton, status === "done" ? "Export ready" : "Export stopped");
}

openButton.addEventListener("click", () => isEnabled(openButton) && openDialog());
form.addEventListener("change", () => updateStore());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!isEnabled(submitButton)) return;
  await saveDrafts();
  const { kind, quality, captions, voice } = form.elements;
  sendExportRequest("export", {
    revision: store.state.revision,
    kind: kind.value,
    quality: quality.value,
    captions: captions.value,
    voice: voice.checked,
    ...(kind.value === "clip" ? JSON.parse(getElement("clip-range").value) : {}),
  });
});
getElement("export-cancel").addEventListener("click", () => sendExportRequest("export/cancel"));
getElement("export-open").addEventListener("click", () => sendExportRequest("export/open"));
