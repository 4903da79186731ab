const TRANSITION_MILLISECONDS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 260;
/** The minimum vertical travel that changes the outlier's label, however close the walls are. */
const MIN_FLIP_PIXELS = 30;

const getElement = (id) => document.getElementById(id);
/** A `Playground`, as declared in why_sigmoid/exports/page/playground_schema.py. */
const data = JSON.parse(getElement("playground").textContent);
const [handle, outlierValue, controls] = ["handle", "outlier-value", "controls"].map(getElement);
const readouts = Object.fromEntries(MODELS.map((model) => [model, getElement(`${model}-readout`)]));
const svg = document.querySelector("#plot svg");
const xValues = data.positions.map((position) => position.x);
const inputs = controls.elements;

// Without an outlier, the slider and the handle select the threshold.
const hasOutlier = data.positions.length > 0;
const groupWidth = data.group_columns.at(-1)?.[0] ?? 0;

const getSelectedPosition = () => (hasOutlier ? data.positions : data.threshold_steps)[inputs.position.value];
const getSelectedFits = () => (hasOutlier ? getSelectedPosition().fits[inputs.label.value] : getSelectedPosition().fits);
const getSelectedView = () => data.views[inputs.closeUp?.checked ? 1 : 0];
const createPlot = () => new Plot(svg, getSelectedView(), hasOutlier ? [xValues[0], xValues.at(-1) + groupWidth] : []);

function getTargetState() {
  const position = getSelectedPosition();
  if (!hasOutlier) return { ...getSelectedFits(), threshold: position };
  return { ...getSelectedFits(), threshold: data.threshold, outlier: { x: position.x, y: Number(inputs.label.value) } };
}

let state = getTargetState();
let animationFrameId;
// The order is that of the initial boundaries. It is constant, so that the readouts never swap sides.
const getInitialBoundary = (model) => findCrossing(state[model], model === "line" ? 0.5 : 0);
const readoutOrder = MODELS.toSorted((a, b) => getInitialBoundary(a) - getInitialBoundary(b) || 0);

function render() {
  const plot = createPlot();
  const { handlePosition, boundaries } = drawChart(plot, data, state, getSelectedFits());
  positionReadouts(plot, boundaries, readouts, readoutOrder);
  if (hasOutlier) positionOutlierValue(plot, handlePosition, outlierValue);
  positionElement(handle, handlePosition.x, handlePosition.y);
  handle.style.setProperty("--half-width", `${handlePosition.halfWidth}px`);
  handle.style.setProperty("--half-height", `${handlePosition.halfHeight}px`);
  positionClassNames(plot);
  drawRegionNames(plot, state.line, state.threshold.value, data.region_names);
}

function interpolateState(start, end, alpha) {
  const interpolateFit = (startFit, endFit) => ({
    centre: endFit.centre,
    value_at_centre: interpolate(evaluateFit(startFit, endFit.centre), endFit.value_at_centre, alpha),
    slope: interpolate(startFit.slope, endFit.slope, alpha),
  });
  return {
    line: interpolateFit(start.line, end.line),
    sigmoid: interpolateFit(start.sigmoid, end.sigmoid),
    threshold: { ...end.threshold, value: interpolate(start.threshold.value, end.threshold.value, alpha) },
    outlier: end.outlier && { x: interpolate(start.outlier.x, end.outlier.x, alpha), y: interpolate(start.outlier.y, end.outlier.y, alpha) },
  };
}

/** Animates the shapes to the target state. The readouts never show an interpolated fit. */
function startTransition() {
  const [startState, endState, startTime] = [state, getTargetState(), performance.now()];
  const renderFrame = () => {
    const remaining = 1 - (performance.now() - startTime) / TRANSITION_MILLISECONDS;
    state = remaining > 0 ? interpolateState(startState, endState, 1 - remaining ** 3) : endState;
    render();
    if (remaining > 0) animationFrameId = requestAnimationFrame(renderFrame);
  };
  cancelAnimationFrame(animationFrameId);
  renderFrame();
}

function applyInputs() {
  const fits = getSelectedFits();
  for (const model of MODELS) {
    const readout = readouts[model];
    for (const field of ["boundary", "score"]) {
      readout.querySelector(`.${field}`).textContent = fits[model][field];
    }
    readout.style.setProperty("--character-count", Math.max(fits[model].boundary.length, data.baseline[model].boundary.length));
  }
  getElement("capped")?.style.setProperty("visibility", fits.is_capped ? "" : "hidden");
  inputs.position.ariaValueText = getSelectedPosition().text;
  if (hasOutlier) outlierValue.textContent = getSelectedPosition().text;
  [getElement("overflow-left").textContent, getElement("overflow-right").textContent] = getSelectedView().overflow_texts;
  startTransition();
}

/** Returns the drag handler of the threshold. */
function startThresholdDrag() {
  const plot = createPlot();
  const startY = plot.toPixelY(getSelectedPosition().value);
  return (_, deltaY) => {
    const step = findMinBy(data.threshold_steps, ({ value }) => Math.abs(plot.toPixelY(value) - startY - deltaY));
    setInputValues(controls, { position: data.threshold_steps.indexOf(step) });
  };
}

/** Returns the drag handler of the outlier. */
function startOutlierDrag() {
  const [plot, startIndex, startLabel] = [createPlot(), inputs.position.valueAsNumber, Number(inputs.label.value)];
  const startX = plot.toOutlierPixelX(xValues[startIndex]);
  const flipDistance = Math.max((plot.toPixelY(0) - plot.toPixelY(1)) / 2, MIN_FLIP_PIXELS);
  return (deltaX, deltaY) => {
    const nearestIndex = xValues.indexOf(findMinBy(xValues, (x) => Math.abs(plot.toOutlierPixelX(x) - startX - deltaX)));
    // Past an axis break, one pixel can span several positions. A drag moves by at most one per pixel.
    const maxStepCount = Math.floor(Math.abs(removeDrift(deltaX, deltaY)));
    const isFlipped = -plot.getOutwardSign(startLabel) * deltaY > flipDistance;
    setInputValues(controls, {
      position: clamp(nearestIndex, startIndex - maxStepCount, startIndex + maxStepCount),
      label: isFlipped ? 1 - startLabel : startLabel,
    });
  };
}

addDragListener(handle, hasOutlier ? startOutlierDrag : startThresholdDrag);
connectControls(controls, applyInputs);
new ResizeObserver(render).observe(svg.parentNode);
document.fonts.ready.then(render);
applyInputs();
