/** Records the user's input as drafts, and debounces saving them. */

import { getDraftId, store, updateStore } from "./store.js";
import { saveDrafts } from "./sync.js";

const SAVE_DELAY_MS = 150;
const PROBLEM_DELAY_MS = 1200;

let saveTimer;
let problemTimer;
let editId = crypto.randomUUID();
let lastDraftId;

/**
 * Merge `changes` into their draft, and schedule the write.
 * @param {Object<string, *>} changes Values of keys that share a draft ID. `undefined` removes a
 *   key from the draft.
 * @param {{label: string, isTyping?: boolean, parseError?: string}} options A draft with a
 *   `parseError` is not sent.
 */
export function editDraft(changes, { label, isTyping = false, parseError }) {
  const draftId = getDraftId(Object.keys(changes)[0]);
  const previousDraft = store.drafts.get(draftId);
  if (!isTyping || draftId !== lastDraftId) editId = crypto.randomUUID();
  lastDraftId = isTyping ? draftId : undefined;

  const entries = Object.entries({ ...previousDraft?.changes, ...changes });
  const status = parseError ? "incomplete" : "pending";
  store.drafts.set(draftId, {
    changes: Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
    status: previousDraft?.status === "conflict" ? "conflict" : status,
    problem: parseError ? { message: parseError, keys: Object.keys(changes) } : undefined,
    label,
    editId,
  });
  updateStore({ typingDraftId: isTyping ? draftId : null });

  clearTimeout(saveTimer);
  clearTimeout(problemTimer);
  saveTimer = setTimeout(saveDrafts, isTyping ? SAVE_DELAY_MS : 0);
  problemTimer = setTimeout(() => updateStore({ typingDraftId: null }), PROBLEM_DELAY_MS);
}

/** Start a new undo step with the next input. */
export function endEdit() {
  lastDraftId = undefined;
}

export function discardDraft(draftId) {
  store.drafts.delete(draftId);
  updateStore({ reloadCount: store.reloadCount + 1 });
}

/** Save a conflicting draft over the external value, at the user's request. */
export function keepDraft(draftId) {
  const draft = store.drafts.get(draftId);
  store.drafts.set(draftId, { ...draft, status: "pending", editId: crypto.randomUUID() });
  saveDrafts();
}
