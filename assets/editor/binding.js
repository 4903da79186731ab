/** Two-way binding between a control and a lesson key, and the display of its problem. */

import { createButton, createElement, setAttributes, setText } from "./dom.js";
import { discardDraft, endEdit } from "./drafts.js";
import { ParseError } from "./numbers.js";
import { getVisibleProblem, store, updateStore } from "./store.js";

const TYPED_INPUT_SELECTOR = "textarea, input:not([type=checkbox], [type=radio])";

/**
 * Call `onEdit(value, {isTyping, parseError})` for each input event of `control`.
 * Return a function `(draftId, value, field)` that writes `value` to the control, unless that
 * would replace text that the user is typing or that could not be parsed.
 */
export function bindControl(control, onEdit) {
  const { element } = control;
  let reloadCount;
  let writtenDraftId;
  element.addEventListener("input", (event) => {
    const isTyping = event.target.matches(TYPED_INPUT_SELECTOR);
    try {
      onEdit(control.read(), { isTyping });
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      onEdit(undefined, { isTyping, parseError: error.message });
    }
  });
  element.addEventListener("focusout", () => {
    endEdit();
    // Deferred, because `document.activeElement` is the body until the focus has moved.
    setTimeout(() => updateStore());
  });
  return (draftId, value, field) => {
    const draft = store.drafts.get(draftId);
    const { activeElement } = document;
    const isTyping = element.contains(activeElement) && activeElement.matches(TYPED_INPUT_SELECTOR);
    const isReloaded = reloadCount !== store.reloadCount && !draft;
    const isRebound = writtenDraftId !== draftId;
    reloadCount = store.reloadCount;
    writtenDraftId = draftId;
    control.configure?.(field);
    const hasUserInput = isTyping || draft?.status === "incomplete";
    if (isRebound || isReloaded || !hasUserInput) control.write(value, field);
  };
}

/** Return a live region for the problem of a draft, with a button that discards the draft. */
export function createProblemView(id, controlElement) {
  let currentDraftId;
  const message = createElement("span", { id, role: "status" });
  const listInputs = () =>
    [controlElement, ...controlElement.querySelectorAll("*")].filter((node) =>
      node.matches("input, select, textarea"),
    );
  const revertButton = createButton(
    "Revert",
    () => {
      discardDraft(currentDraftId);
      listInputs()[0]?.focus();
    },
    { class: "link", hidden: "" },
  );
  const element = createElement("p", { class: "error" }, message, revertButton);
  return {
    element,
    update(draftId) {
      currentDraftId = draftId;
      const problem = getVisibleProblem(draftId);
      setText(message, problem?.message ?? "");
      revertButton.hidden = !problem;
      for (const input of listInputs())
        setAttributes(input, { "aria-invalid": problem ? "true" : null });
    },
  };
}
