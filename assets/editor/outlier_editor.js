/** Moves the outlier by pointer, arrow keys or number fields. A group moves as a whole. */

import { bindControl, createProblemView } from "./binding.js";
import { createControl, toArray } from "./controls.js";
import { createElement, createSvgElement, getElement, setAttributes, setText } from "./dom.js";
import { editDraft, endEdit } from "./drafts.js";
import { ParseError, clamp, computeNiceStep, roundToStep, trimPrecision } from "./numbers.js";
import { Plot } from "./plot.js";
import { getSavedValue, store } from "./store.js";

const AXES = ["x", "second_x"];
const DRAG_STEP_COUNT = 200;
const KEY_STEP_COUNT = 50;
/** The axis index and the number of steps for each key. */
const KEY_MOVES = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowDown: [1, -1],
  ArrowUp: [1, 1],
  PageDown: [0, -5],
  PageUp: [0, 5],
};

const plot = new Plot(getElement("story-plot"));
const handle = createSvgElement(
  "g",
  {
    class: "outlier-handle",
    role: "slider",
    tabindex: 0,
    "aria-label": "Outlier",
    "aria-describedby": "outlier-hint outlier-error",
  },
  createSvgElement("circle", { r: 13 }),
  createSvgElement("circle", { r: 3, class: "handle-centre" }),
);
plot.svg.append(handle);
const problemView = createProblemView("outlier-error", getElement("outlier-position"));
getElement("outlier-controls").append(problemView.element);
let isDragging = false;

const isPlane = () => store.film.kind === "plane";
const getScale = (axisIndex) => [plot.xScale, plot.yScale][axisIndex];
const getLimits = (axisIndex) =>
  [store.film.story.limits, store.film.story.second_limits][axisIndex] ?? [];
const getStep = ({ low, high }, stepCount) => computeNiceStep((high - low) / stepCount);

/** Return the outlier of the draft if it has one, and otherwise the film's. */
function getOutlier() {
  const changes = store.drafts.get("outlier")?.changes;
  if (!changes?.["outlier.x"]) return store.film.story.outlier;
  return {
    x: changes["outlier.x"],
    second_x: toArray(changes["outlier.second_x"]),
    label: changes["outlier.label"],
  };
}

/** Return the median of the outlier's values on an axis, which is where the handle is. */
function getPosition(axisIndex) {
  const values = getOutlier()[AXES[axisIndex]].toSorted((first, second) => first - second);
  return values[Math.floor(values.length / 2)];
}

function editOutlier({ x, second_x, label }, options) {
  const changes = { "outlier.x": x, "outlier.label": label, "outlier.scenario": null };
  if (isPlane()) changes["outlier.second_x"] = second_x;
  editDraft(changes, { label: "Outlier", ...options });
}

function moveOutlier(axisIndex, position) {
  const outlier = getOutlier();
  const offset = position - getPosition(axisIndex);
  const values = outlier[AXES[axisIndex]].map((value) => trimPrecision(value + offset));
  editOutlier({ ...outlier, [AXES[axisIndex]]: values }, { isTyping: true });
}

/** Add an outlier at the right edge of the plot, in the class of the rightmost row. */
function addOutlier() {
  const [, secondX, label] = store.film.story.plot.points.reduce((first, second) =>
    second[0] > first[0] ? second : first,
  );
  const x = clamp(
    roundToStep(plot.xScale.high, getStep(plot.xScale, KEY_STEP_COUNT)),
    ...getLimits(0),
  );
  editOutlier({ x: [x], second_x: [secondX], label });
}

function removeOwnOutlier() {
  const changes = { "outlier.x": null, "outlier.label": null };
  if (isPlane()) changes["outlier.second_x"] = null;
  editDraft(changes, { label: "Outlier" });
}

function createPositionField(control, onEdit) {
  const text = createElement("span");
  const element = createElement("label", {}, text, control.element);
  setAttributes(control.element, { "aria-describedby": "outlier-error" });
  getElement("outlier-position").append(element);
  return { element, text, writeValue: bindControl(control, onEdit) };
}

const positionFields = AXES.map((_, axisIndex) => {
  const numberControl = createControl({ type: "number" });
  const read = () => {
    const position = numberControl.read();
    if (position === null) throw new ParseError("Enter the outlier’s value.");
    return position;
  };
  return createPositionField({ ...numberControl, read }, (position, options) =>
    options.parseError ? editOutlier(getOutlier(), options) : moveOutlier(axisIndex, position),
  );
});
const classField = createPositionField(createControl({ type: "choice" }), (label) =>
  editOutlier({ ...getOutlier(), label }),
);

function renderHandle() {
  const outlier = getOutlier();
  handle.classList.toggle("is-hidden", !outlier);
  if (!outlier || !plot.xScale) return;
  const { xScale, yScale } = plot;
  const position = isPlane() ? [getPosition(0), getPosition(1)] : [getPosition(0)];
  const x = xScale.toPixel(clamp(position[0], xScale.low, xScale.high));
  const y = yScale.toPixel(clamp(position[1] ?? outlier.label, yScale.low, yScale.high));
  setAttributes(handle, {
    transform: `translate(${x} ${y})`,
    "aria-valuenow": position[0],
    "aria-valuemin": Math.min(xScale.low, position[0]),
    "aria-valuemax": Math.max(xScale.high, position[0]),
    "aria-valuetext": `${position.join(", ")}: ${store.film.story.plot.class_names[outlier.label]}`,
  });
}
plot.onRender = renderHandle;

export function renderOutlierEditor() {
  const { story } = store.film;
  const outlier = getOutlier();
  // Rescaling during a drag would move the axis under the pointer.
  if (!isDragging) plot.render(story.plot, story.outlier);
  renderHandle();

  const toggleButton = getElement("own-outlier");
  toggleButton.hidden =
    story.scenario === null || (Boolean(outlier) && !getSavedValue("outlier.x"));
  setText(toggleButton, outlier ? "Remove the lesson’s own outlier" : "Place my own outlier");
  getElement("outlier-controls").hidden = !outlier;
  if (!outlier) return;

  const subject = outlier.x.length > 1 ? `the ${outlier.x.length} outliers` : "the outlier";
  setText(getElement("outlier-hint"), `Drag the ring to move ${subject}.`);
  positionFields.forEach(({ element, text, writeValue }, axisIndex) => {
    element.hidden = axisIndex === 1 && !isPlane();
    if (element.hidden) return;
    setText(text, isPlane() ? ["Across", "Up"][axisIndex] : "Outlier at");
    writeValue("outlier", getPosition(axisIndex), {});
  });
  setText(classField.text, "Its class");
  const choices = story.plot.class_names.map((label, value) => ({ value, label }));
  classField.writeValue("outlier", outlier.label, { choices, default: outlier.label });
  // The story panel shows the problem of a draft that chooses a scenario.
  problemView.update(
    store.drafts.get("outlier")?.changes["outlier.scenario"] ? undefined : "outlier",
  );
}

getElement("own-outlier").addEventListener("click", () =>
  getOutlier() ? removeOwnOutlier() : addOutlier(),
);

handle.addEventListener("pointerdown", (event) => {
  isDragging = true;
  endEdit();
  handle.setPointerCapture(event.pointerId);
});

handle.addEventListener("pointermove", (event) => {
  if (!isDragging) return;
  const bounds = plot.svg.getBoundingClientRect();
  const pixels = [event.clientX - bounds.left, event.clientY - bounds.top];
  for (const axisIndex of isPlane() ? [0, 1] : [0]) {
    const scale = getScale(axisIndex);
    const value = clamp(scale.toValue(pixels[axisIndex]), scale.low, scale.high);
    moveOutlier(
      axisIndex,
      clamp(roundToStep(value, getStep(scale, DRAG_STEP_COUNT)), ...getLimits(axisIndex)),
    );
  }
  if (isPlane()) return;
  const label = plot.yScale.toValue(pixels[1]) > 0.5 ? 1 : 0;
  editOutlier({ ...getOutlier(), label }, { isTyping: true });
});

handle.addEventListener("lostpointercapture", () => {
  isDragging = false;
  endEdit();
  renderOutlierEditor();
});

handle.addEventListener("keydown", (event) => {
  if (!(event.key in KEY_MOVES)) return;
  event.preventDefault();
  const [axisIndex, stepCount] = KEY_MOVES[event.key];
  if (axisIndex === 1 && !isPlane()) {
    editOutlier({ ...getOutlier(), label: stepCount > 0 ? 1 : 0 });
    return;
  }
  const step = getStep(getScale(axisIndex), KEY_STEP_COUNT);
  moveOutlier(
    axisIndex,
    clamp(roundToStep(getPosition(axisIndex) + stepCount * step, step), ...getLimits(axisIndex)),
  );
});
