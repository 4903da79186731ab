const MODELS = ["line", "sigmoid"];
const TICK_CHARACTER_WIDTH = 9;

/** Draws the fits, threshold and outlier of `state`. Returns the pixel positions of the drag handle and the boundaries. */
function drawChart(plot, data, state, { error_ranges: errorRanges, outlier_error_range: outlierErrorRange }) {
  const { line, sigmoid, threshold } = state;
  const { baseline } = data;
  const [yMin, yMax] = [plot.toDataY(plot.bottom), plot.toDataY(0)];
  const thresholdY = plot.toPixelY(threshold.value);
  const findBoundaries = (fits, p) => ({ line: findCrossing(fits.line, p), sigmoid: findCrossing(fits.sigmoid, Math.log(p / (1 - p))) });
  // The arrows show the shift that the outlier causes, so without one they have no length.
  const [baselineX, currentX] = [baseline, state].map((fits) => findBoundaries(fits, threshold.value));

  plot.svg.replaceChildren();
  drawRegions(plot, line, threshold.value);
  drawTicks(plot);
  drawAxisBreaks(plot);
  for (const label of [0, 1]) drawWall(plot, label, line);
  plot.addPath("threshold", `M${plot.left},${thresholdY}H${plot.right}`);
  plot.addText("threshold", threshold.text, -10, thresholdY + 5);

  if (state.outlier) {
    plot.addPath("baseline line", formatPolyline(clipLine(plot, baseline.line, yMin, yMax)));
    plot.addPath("baseline sigmoid", formatPolyline(sampleSigmoid(plot, baseline.sigmoid)));
  }
  const boundaries = {};
  for (const model of MODELS) boundaries[model] = drawBoundary(plot, model, baselineX[model], currentX[model], thresholdY);
  plot.addObstaclePolyline("curve danger", clipLine(plot, line, yMin, 0));
  plot.addObstaclePolyline("curve danger", clipLine(plot, line, 1, yMax));
  plot.addObstaclePolyline("curve line", clipLine(plot, line, 0, 1));
  plot.addObstaclePolyline("curve sigmoid", sampleSigmoid(plot, sigmoid));
  for (const model of MODELS) {
    if (boundaries[model]?.overflowSign === 0) plot.addPath(`crossing ${model}`, formatCircle(boundaries[model].x, thresholdY, 5));
  }

  // The outlier avoids the rows, but may overlap a curve.
  const curveObstacles = plot.obstacles.splice(0);
  const layout = chooseDotPlotLayout(plot);
  for (const label of [0, 1]) drawDotPlot(plot, layout, label, errorRanges[label]);
  let handlePosition;
  if (!state.outlier) handlePosition = drawThresholdHandle(plot, thresholdY);
  else if (data.group_columns.length) handlePosition = drawOutlierGroup(plot, layout, state.outlier, data.group_columns, outlierErrorRange);
  else handlePosition = drawOutlier(plot, state.outlier, outlierErrorRange);
  plot.obstacles.push(...curveObstacles);
  for (const label of [0, 1]) drawDebris(plot, label, line);
  return { handlePosition, boundaries };
}

function drawTicks(plot) {
  const getLabelWidth = (ticks) => TICK_CHARACTER_WIDTH * Math.max(...ticks.map(([, text]) => text.length));
  const labelsFit = (ticks) => ticks.length < 2 || plot.toPixelX(ticks[1][0]) - plot.toPixelX(ticks[0][0]) > getLabelWidth(ticks) + 24;
  const tickSets = plot.view.tick_sets;
  for (const [x, text] of tickSets.find(labelsFit) ?? tickSets.at(-1).slice(0, 1)) {
    const halfWidth = getLabelWidth([[x, text]]) / 2;
    plot.addPath("tick", `M${plot.toPixelX(x)},${plot.bottom}v5`);
    plot.addText("tick", text, Math.min(plot.toPixelX(x), plot.width - halfWidth), plot.bottom + 21);
  }
}

/** Returns the pixel endpoints of `fit`, clipped to the view and to y in [`yMin`, `yMax`]. */
function clipLine(plot, fit, yMin, yMax) {
  const { x_min: xMin, x_max: xMax } = plot.view;
  if (!fit.slope && (fit.value_at_centre < yMin || fit.value_at_centre > yMax)) return [];
  const endpoints = fit.slope ? [yMin, yMax].map((y) => clamp(findCrossing(fit, y), xMin, xMax)) : [xMin, xMax];
  return endpoints[0] === endpoints[1] ? [] : endpoints.map((x) => [plot.toPixelX(x), plot.toPixelY(evaluateFit(fit, x))]);
}

function sampleSigmoid(plot, fit) {
  const points = [];
  for (let x = plot.left; x <= plot.right; x += 0.5) {
    points.push([x, plot.toPixelY(computeSigmoid(evaluateFit(fit, plot.toDataX(x))))]);
  }
  return points;
}

/**
 * Draws a vertical line at `currentX`, and an arrow to it from `baselineX` at pixel height `arrowY`.
 * Returns its clamped pixel `x`, and an `overflowSign` of -1 or 1 if it is left or right of the view.
 */
function drawBoundary(plot, model, baselineX, currentX, arrowY) {
  if (!Number.isFinite(currentX)) return null;
  const [startX, x] = [baselineX, currentX].map((value) => clamp(plot.toPixelX(value), plot.left, plot.right));
  const direction = Math.sign(x - startX);
  const overflowSign = Math.sign(plot.toPixelX(currentX) - x);
  if (!overflowSign) plot.addObstaclePolyline(`boundary-line ${model}`, [[x, 0], [x, plot.bottom]]);
  if (Number.isFinite(baselineX) && Math.abs(x - startX) > 22) {
    const endX = overflowSign ? x : x - 7 * direction;
    plot.addPath(`shift ${model}`, `M${startX},${arrowY}H${endX - 9 * direction}`);
    plot.addPath(`arrowhead ${model}`, formatArrowhead(endX, arrowY, direction));
  }
  return { x, overflowSign };
}

/** Draws a handle at the left end of the threshold, which is at pixel height `y`. */
function drawThresholdHandle(plot, y) {
  const x = plot.left + HALO_RADIUS + 4;
  plot.addPath("halo threshold-handle", formatCircle(x, y, HALO_RADIUS));
  plot.addPath("arrowhead threshold-handle", `M${x},${y - 13}l7,9h-14ZM${x},${y + 13}l7,-9h-14Z`);
  return createBox(x, y, HALO_RADIUS);
}
