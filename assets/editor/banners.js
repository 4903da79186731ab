/** Page-wide messages: a lost connection, external changes, conflicts and failed actions. */

import {
  createButton,
  createElement,
  getElement,
  getOrCreate,
  reconcileChildren,
  setText,
} from "./dom.js";
import { discardDraft, keepDraft } from "./drafts.js";
import { getSavedValue, store, updateStore } from "./store.js";

const bannerElements = new Map();

/** Return the banner `id` with `message`. `actions` maps button labels to click handlers. */
function renderBanner(id, message, actions = {}) {
  const element = getOrCreate(bannerElements, id, () =>
    createElement(
      "div",
      { class: "banner" },
      createElement("p"),
      ...Object.entries(actions).map(([label, onClick]) => createButton(label, onClick)),
    ),
  );
  setText(element.firstChild, message);
  return element;
}

function renderConflict([draftId, { label, changes }]) {
  const savedValue = getSavedValue(Object.keys(changes)[0]);
  const savedText = savedValue === null ? "" : ` The file now has “${savedValue}”.`;
  return renderBanner(
    `conflict ${draftId}`,
    `“${label}” was changed elsewhere while you were editing it.${savedText} Yours is not saved yet.`,
    { "Keep mine": () => keepDraft(draftId), "Use the file’s": () => discardDraft(draftId) },
  );
}

export function renderBanners() {
  const { state, isConnected, hasExternalChange, actionError } = store;
  const banners = [...store.drafts]
    .filter(([, { status }]) => status === "conflict")
    .map(renderConflict);
  if (!isConnected) {
    banners.push(
      renderBanner(
        "connection",
        "The editor has stopped. What you type stays on this page, and is saved if it answers again. " +
          "If you restart it at a new address, copy your unsaved entries from here.",
      ),
    );
  }
  if (state?.problem && store.screen === "film") {
    banners.push(
      renderBanner(
        "problem",
        `The lesson file has a problem, so this is its last good picture. ${state.problem.message}`,
      ),
    );
  } else if (hasExternalChange && !banners.length) {
    banners.push(
      renderBanner(
        "external",
        "The lesson was changed on disk or in another tab. This page now shows that version.",
        { Dismiss: () => updateStore({ hasExternalChange: false }) },
      ),
    );
  }
  if (actionError)
    banners.push(
      renderBanner("action", actionError, { Dismiss: () => updateStore({ actionError: null }) }),
    );
  reconcileChildren(getElement("banners"), banners);
}
