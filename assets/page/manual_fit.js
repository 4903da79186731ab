const PIXELS_PER_SLOPE_STEP = 12;

/** A `ManualFitData`. Its likelihoods are precomputed from the exact rows, which the page does not have. */
const manualFit = data.manual_fit;
const [fitControls, fitHandle] = ["fit-controls", "fit-handle"].map(getElement);
const fitSvg = document.querySelector("#fit svg");

const createFitPlot = () => new Plot(fitSvg, manualFit.view, []);
const getCurveIndexes = () => ["pivot", "slope"].map((name) => fitControls.elements[name].valueAsNumber);

function renderManualFit() {
  const [pivotIndex, slopeIndex] = getCurveIndexes();
  const [[pivot, pivotText], [slope, slopeText]] = [manualFit.pivots[pivotIndex], manualFit.slopes[slopeIndex]];
  const [likelihood, verdict] = manualFit.scores[pivotIndex][slopeIndex];
  const curve = { centre: pivot, value_at_centre: manualFit.pivot_logit, slope };
  getElement("likelihood").textContent = likelihood;
  for (const element of getElement("verdicts").children) element.classList.toggle("current", element.dataset.verdict === verdict);
  fitControls.elements.pivot.ariaValueText = pivotText;
  fitControls.elements.slope.ariaValueText = slopeText;

  const plot = createFitPlot();
  const layout = chooseDotPlotLayout(plot);
  fitSvg.replaceChildren();
  drawRegions(plot, curve, 0);
  drawTicks(plot);
  for (const label of [0, 1]) {
    drawWall(plot, label);
    if (hasLargeMarkers(layout)) drawChanceBars(plot, layout, label, curve);
  }
  plot.addObstaclePolyline("curve manual", sampleSigmoid(plot, curve));
  if (verdict !== "lower") plot.addObstaclePolyline("fitted sigmoid", sampleSigmoid(plot, data.baseline.sigmoid));
  for (const label of [0, 1]) drawDotPlot(plot, layout, label, [0, 0]);
  const [x, y] = [plot.toPixelX(pivot), plot.toPixelY(computeSigmoid(manualFit.pivot_logit))];
  drawCurveHandle(plot, x, y);
  positionElement(fitHandle, x, y);
  positionClassNames(plot);
  drawRegionNames(plot, curve, 0, data.region_names, 0.5);
}

/** Draws a bar at each column of class `label`, whose length is the probability that `curve` gives to `label`. */
function drawChanceBars(plot, layout, label, curve) {
  for (const [x] of layout.columns[label]) {
    const endpoints = [1 - label, computeSigmoid(evaluateFit(curve, x))].map((y) => [plot.toPixelX(x), plot.toPixelY(y)]);
    plot.addObstaclePolyline(`chance class-${label}`, endpoints);
  }
}

function drawCurveHandle(plot, x, y) {
  plot.addPath("halo curve-handle", formatCircle(x, y, HALO_RADIUS));
  const formatArrowheads = (sign) => `M${x + 16 * sign},${y}l${-8 * sign},-5v10ZM${x},${y + 16 * sign}l-5,${-8 * sign}h10Z`;
  plot.addPath("arrowhead", [-1, 1].map(formatArrowheads).join(""));
  plot.obstacles.push(createBox(x, y, HALO_RADIUS));
}

/** Returns the drag handler of the curve: horizontal travel moves its pivot, and upward travel steepens it. */
function startCurveDrag() {
  const [plot, [pivotIndex, slopeIndex]] = [createFitPlot(), getCurveIndexes()];
  const pivotPixels = manualFit.pivots.map(([x]) => plot.toPixelX(x));
  return (deltaX, deltaY) => {
    const targetX = pivotPixels[pivotIndex] + (removeDrift(deltaX, deltaY) ? deltaX : 0);
    setInputValues(fitControls, {
      pivot: pivotPixels.indexOf(findMinBy(pivotPixels, (x) => Math.abs(x - targetX))),
      slope: slopeIndex - Math.round(removeDrift(deltaY, deltaX) / PIXELS_PER_SLOPE_STEP),
    });
  };
}

addDragListener(fitHandle, startCurveDrag);
connectControls(fitControls, renderManualFit);
new ResizeObserver(renderManualFit).observe(fitSvg.parentNode);
document.fonts.ready.then(renderManualFit);
