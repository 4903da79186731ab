/** Travel along one axis is unintended up to this many pixels, or this fraction of the travel along the other. */
const DRIFT = { pixels: 10, fraction: 0.1 };

/** Returns `delta` without its unintended part. `crossDelta` is the travel along the other axis. */
function removeDrift(delta, crossDelta) {
  const maxDrift = Math.max(DRIFT.pixels, DRIFT.fraction * Math.abs(crossDelta));
  return delta - clamp(delta, -maxDrift, maxDrift);
}

/** Calls `startDrag` when `element` is grabbed, then its result with the pointer's x and y travel since the grab. */
function addDragListener(element, startDrag) {
  let drag;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey) return;
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, y: event.clientY, handleMove: startDrag() };
  });
  element.addEventListener("lostpointercapture", () => (drag = null));
  element.addEventListener("pointermove", (event) => drag?.handleMove(event.clientX - drag.x, event.clientY - drag.y));
}

/** Sets the inputs of `form` by name, and dispatches an input event if any of them changed. */
function setInputValues(form, values) {
  const serialiseValues = () => Object.keys(values).map((name) => form.elements[name].value).join();
  const previousValues = serialiseValues();
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  if (serialiseValues() !== previousValues) form.dispatchEvent(new Event("input"));
}

/** Defers a touch's change to `slider` until it is a tap or a horizontal drag, and discards it if the page scrolls. */
function ignoreTouchScroll(slider) {
  let touch;
  const acceptTouch = () => {
    if (!touch || touch.isScrolling) return;
    const { pendingValue } = touch;
    touch = null;
    setInputValues(slider.form, { [slider.name]: pendingValue });
  };
  slider.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
    touch = pointerType === "touch" ? { x: clientX, y: clientY, startValue: slider.value, pendingValue: slider.value } : null;
  });
  slider.addEventListener("input", (event) => {
    if (!touch) return;
    event.stopPropagation();
    [touch.pendingValue, slider.value] = [slider.value, touch.startValue];
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (touch && Math.abs(clientX - touch.x) > DRIFT.pixels + Math.abs(clientY - touch.y)) acceptTouch();
  });
  slider.addEventListener("pointerup", acceptTouch);
  // The browser cancels the pointer when it starts to scroll, but moves the slider until the touch ends.
  slider.addEventListener("pointercancel", () => touch && (touch.isScrolling = true));
  for (const type of ["touchend", "touchcancel"]) slider.addEventListener(type, () => (touch = null), { passive: true });
}

/** Calls `applyValues` whenever the values of `form` change. */
function connectControls(form, applyValues) {
  form.querySelectorAll("[type=range]").forEach(ignoreTouchScroll);
  form.addEventListener("input", applyValues);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The browser resets the inputs after it dispatches this event.
  form.addEventListener("reset", () => setTimeout(applyValues));
  // Keyboard focus only: scrolling would move the control away from a pointer.
  form.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) form.closest(".chart-panel").scrollIntoView({ block: "nearest" });
  });
}
