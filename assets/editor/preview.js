/** The still of the selected beat, and playback of its clip. */

import { getBlob } from "./api.js";
import { getElement, setText } from "./dom.js";
import { getSelectedBeat, isEditable, store, updateStore } from "./store.js";
import { saveDrafts, setBeatIncluded } from "./sync.js";

const RETRY_DELAY_MS = 700;

const still = getElement("still");
const video = getElement("clip");
const status = getElement("stage-status");
const includedCheckbox = getElement("is-included");
let stillRequest = null;
let clipController = null;
let fileName;

const getQuery = () => ({ revision: store.state.revision, beat: store.selectedBeatKey });

function setSource(element, blob) {
  URL.revokeObjectURL(element.src);
  element.src = URL.createObjectURL(blob);
  element.hidden = false;
}

function showStatus(text) {
  setText(status, text);
}

async function loadStill(request) {
  const query = getQuery();
  const { signal } = request.controller;
  const { picture, text } = getSelectedBeat();
  // The drawing status is hidden from screen readers, since it changes with each keystroke.
  getElement("stage").classList.add("is-drawing");
  try {
    setSource(still, await getBlob("still", query, signal));
    still.alt = `${picture ?? ""} Caption: ${text}`.trim();
    if (!clipController) showStatus("");
  } catch (error) {
    if (signal.aborted) return;
    if (error.isStale || error.isDisconnected) {
      setTimeout(() => {
        if (stillRequest !== request) return;
        stillRequest = null;
        updateStore();
      }, RETRY_DELAY_MS);
      return;
    }
    showStatus(error.message);
  }
  getElement("stage").classList.remove("is-drawing");
  updateStore({ drawnRevision: query.revision });
}

function stopClip() {
  if (document.activeElement === video) getElement("play").focus();
  clipController?.abort();
  clipController = null;
  video.pause();
  video.hidden = true;
  showStatus("");
  setText(getElement("play"), "Play beat");
}

export async function togglePlayback() {
  if (clipController) return stopClip();
  await saveDrafts();
  const { signal } = (clipController = new AbortController());
  setText(getElement("play"), "Stop");
  showStatus("Preparing the clip…");
  try {
    setSource(video, await getBlob("clip", getQuery(), signal));
    showStatus("");
    await video.play();
  } catch (error) {
    if (signal.aborted) return;
    stopClip();
    showStatus(error.message);
  }
}

export function renderPreview() {
  if (fileName !== store.state.file_name) {
    fileName = store.state.file_name;
    still.hidden = true;
  }
  getElement("film-screen").style.setProperty("--aspect", store.film.aspect.replace(":", " / "));
  const beat = getSelectedBeat();
  if (!beat) return;
  includedCheckbox.parentElement.hidden = !isEditable(beat);
  if (!store.isWriting) includedCheckbox.checked = beat.is_included;
  const id = JSON.stringify(getQuery());
  if (id === stillRequest?.id || !store.state.film || !store.isConnected) return;
  if (stillRequest) stopClip();
  stillRequest?.controller.abort();
  stillRequest = { id, controller: new AbortController() };
  loadStill(stillRequest);
}

getElement("play").addEventListener("click", togglePlayback);
video.addEventListener("ended", stopClip);
includedCheckbox.addEventListener("change", () =>
  setBeatIncluded(store.selectedBeatKey, includedCheckbox.checked),
);
