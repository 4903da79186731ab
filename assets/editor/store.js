/** The page's state, its selectors, and change notification. */

/**
 * @typedef {object} Draft Input that the lesson file does not contain yet.
 * @property {Object<string, *>} changes Values by dotted key. `null` unsets a key.
 * @property {"pending"|"incomplete"|"rejected"|"conflict"} status `incomplete` input could not be
 *   parsed, `rejected` input failed the server's validation, and a `conflict` also changed on disk.
 * @property {{message: string, keys: string[]}} [problem]
 * @property {string} label The name of the control that was edited last.
 * @property {string} editId Consecutive writes with the same ID are one undo step.
 */

export const store = {
  /** The server's most recent State. */
  state: null,
  /** The open file's last valid Film. It outlives an invalid change on disk. */
  film: null,
  /** @type {Map<string, Draft>} */
  drafts: new Map(),
  /** The ID of the draft being typed. Its problem is hidden until typing pauses. */
  typingDraftId: null,
  /** Counts states that did not come from typing. They also update a focused control. */
  reloadCount: 0,
  /** @type {"start"|"table"|"film"|null} */
  screen: null,
  selectedBeatKey: null,
  /** The revision whose still has arrived. The timeline is requested only after it. */
  drawnRevision: null,
  timeline: { beats: {}, seconds: null },
  exportStatus: null,
  /** The server's list of lessons and tables. */
  sources: null,
  isConnected: true,
  isWriting: false,
  hasExternalChange: false,
  /** The message of a failed action that belongs to no field. */
  actionError: null,
};

const listeners = [];
let isNotificationScheduled = false;

export function subscribe(listener) {
  listeners.push(listener);
}

/** Assign `properties` to `store`, and call the listeners once in a microtask. */
export function updateStore(properties = {}) {
  Object.assign(store, properties);
  if (isNotificationScheduled) return;
  isNotificationScheduled = true;
  queueMicrotask(() => {
    isNotificationScheduled = false;
    const focusedElement = document.activeElement;
    for (const listener of listeners) listener();
    // Moving an element to another parent blurs it.
    if (document.activeElement === document.body) focusedElement?.focus({ preventScroll: true });
  });
}

export const listBeats = (film = store.film) => film?.chapters.flatMap(({ beats }) => beats) ?? [];

export const getSelectedBeat = () => listBeats().find(({ key }) => key === store.selectedBeatKey);

/** A beat that a user's scene narrates has no key in the lesson file. */
export const isEditable = (beat) => beat.override_key !== null;

export const getSentenceKey = (beat) => `sentences.${beat.override_key}`;

export const getField = (key, state = store.state) =>
  state.fields.find((field) => field.key === key);

/** Whether `key` tells the table reader what to read. */
export const isReaderKey = (key) => key.startsWith("data.") && !key.endsWith("range");

/** Reader keys depend on each other, as do outlier keys, so each group shares one draft. */
export function getDraftId(key) {
  if (isReaderKey(key)) return "data";
  return key.startsWith("outlier.") ? "outlier" : key;
}

/** Return the value of `key` in the lesson file of `state`, or `null` if it is unset. */
export function getSavedValue(key, state = store.state) {
  const beat = listBeats(state.film).find((candidate) => getSentenceKey(candidate) === key);
  if (beat) return beat.is_overridden ? beat.template : null;
  return getField(key, state)?.value ?? null;
}

/** Return the draft value of `key` if there is one, and otherwise its saved value. */
export function getValue(key) {
  const changes = store.drafts.get(getDraftId(key))?.changes ?? {};
  return key in changes ? changes[key] : getSavedValue(key);
}

export function getVisibleProblem(draftId) {
  return draftId === store.typingDraftId ? undefined : store.drafts.get(draftId)?.problem;
}

export const isEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);
