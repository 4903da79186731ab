/** Synchronises the store with the lesson file: the write queue, conflicts and polling. */

import { getJson, postJson, uploadFile } from "./api.js";
import { getSavedValue, isEqual, listBeats, store, updateStore } from "./store.js";

const POLL_INTERVAL_MS = 1000;
const POLL_TIMEOUT_MS = 8000;
const BYTES_PER_MEGABYTE = 1e6;

let queueTail = Promise.resolve();

/** Run `task` after all earlier tasks, so that at most one request can replace the state. */
function enqueue(task) {
  queueTail = queueTail.then(task).catch(reportError);
  return queueTail;
}

function applyState(state) {
  const isSameFile = state.file_name === store.state?.file_name;
  if (!isSameFile) {
    updateStore({ film: null, selectedBeatKey: null, timeline: { beats: {}, seconds: null } });
  }
  updateStore({ state, film: state.film ?? store.film });
  const beats = listBeats();
  if (!beats.some(({ key }) => key === store.selectedBeatKey)) {
    store.selectedBeatKey = beats.find((beat) => beat.is_included)?.key ?? null;
  }
  if (state.revision === null) store.screen = "start";
  else if (!isSameFile || (!store.film && store.screen === "film")) {
    store.screen = store.film ? "film" : "table";
  }
}

/** Apply a state that another writer caused. Drafts of keys that it changed become conflicts. */
function applyExternalState(state) {
  const previousState = store.state;
  const isConflict = ([key, draftValue]) =>
    state.file_name !== previousState.file_name ||
    ![draftValue, getSavedValue(key, previousState)].some((value) =>
      isEqual(value, getSavedValue(key, state)),
    );
  for (const draft of store.drafts.values()) {
    if (Object.entries(draft.changes).some(isConflict)) draft.status = "conflict";
  }
  store.hasExternalChange = Boolean(previousState?.revision);
  store.reloadCount += 1;
  applyState(state);
}

function reportError(error, showError = (actionError) => updateStore({ actionError })) {
  if (error.isDisconnected) updateStore({ isConnected: false });
  else if (error.isStale && error.state) applyExternalState(error.state);
  else showError(error.message);
}

/** Post the changes of `drafts` (pairs of ID and draft) as one write. Return a Problem if invalid. */
async function writeDrafts(drafts) {
  const changes = Object.assign({}, ...drafts.map(([, draft]) => draft.changes));
  const { revision } = store.state;
  try {
    applyState(await postJson("changes", { revision, changes, edit_id: drafts.at(-1)[1].editId }));
  } catch (error) {
    if (error.isDisconnected || (error.isStale && error.state)) throw error;
    return error.problem;
  }
  for (const [id, draft] of drafts) if (store.drafts.get(id) === draft) store.drafts.delete(id);
  return null;
}

const listDrafts = (status) => [...store.drafts].filter(([, draft]) => draft.status === status);

/** Write every pending draft. Typing replaces a draft object, so newer input stays pending. */
async function writePendingDrafts() {
  while (store.isConnected && listDrafts("pending").length) {
    const [entry] = listDrafts("pending");
    const rejectedEntries = listDrafts("rejected");
    try {
      // The new value may make rejected ones valid, as when two class names are swapped.
      if (rejectedEntries.length && !(await writeDrafts([...rejectedEntries, entry]))) continue;
      const problem = await writeDrafts([entry]);
      if (problem) Object.assign(entry[1], { status: "rejected", problem });
    } catch (error) {
      reportError(error);
    }
    updateStore();
  }
}

export const saveDrafts = () => enqueue(writePendingDrafts);

/**
 * Save the drafts, then apply the State that `request(revision)` returns. Resolve to whether it
 * succeeded. `showError` receives the message if the server rejects the request.
 */
export function runAction(request, showError) {
  return enqueue(async () => {
    await writePendingDrafts();
    updateStore({ isWriting: true, actionError: null });
    try {
      const state = await request(store.state.revision);
      store.reloadCount += 1;
      applyState(state);
      return true;
    } catch (error) {
      reportError(error, showError);
      return false;
    } finally {
      updateStore({ isWriting: false });
    }
  });
}

export const setBeatIncluded = (key, isIncluded) =>
  runAction((revision) => postJson("beats", { revision, key, is_included: isIncluded }));

/** @param {"table"|"logo"|"font"} role */
export function sendFile(file, role, revision) {
  const maxBytes = store.sources?.max_upload_bytes ?? Infinity;
  if (file.size > maxBytes) {
    const maxMegabytes = Math.round(maxBytes / BYTES_PER_MEGABYTE);
    throw new Error(`${file.name} is too large. The limit is ${maxMegabytes} MB.`);
  }
  return uploadFile(file, revision ? { role, revision } : { role });
}

async function reloadState() {
  const state = await getJson("state");
  // A write that was in flight during the poll has already applied this revision.
  if (!store.state || state.revision !== store.state.revision) applyExternalState(state);
}

/** Poll for external changes, export progress and the server's availability, indefinitely. */
export async function pollServer() {
  try {
    const status = await getJson("revision", null, AbortSignal.timeout(POLL_TIMEOUT_MS));
    const hasReconnected = !store.isConnected;
    if (hasReconnected || !isEqual(status.export, store.exportStatus)) {
      updateStore({ isConnected: true, exportStatus: status.export });
    }
    const isOutdated = () => status.revision !== store.state?.revision;
    if (isOutdated()) await enqueue(() => isOutdated() && reloadState());
    if (hasReconnected) saveDrafts();
  } catch {
    updateStore({ isConnected: false });
  }
  setTimeout(pollServer, POLL_INTERVAL_MS);
}
