const MARKER_PITCH = { min: 2.5, large: 10, max: 18 };

const hasLargeMarkers = (layout) => !layout.isHistogram && layout.pitch >= MARKER_PITCH.large;

/** Returns the view's dot plot with the largest markers that fit in `plot`, or else a histogram. */
function chooseDotPlotLayout(plot) {
  const layouts = plot.view.dot_plots.map((dotPlot) => {
    const width = plot.toPixelX(plot.view.x_min + dotPlot.bin_width) - plot.left;
    const maxRowCount = Math.max(1, ...dotPlot.columns.flat().map(([, rowCount]) => rowCount));
    const heightPerRow = (plot.yPadding - getWallThickness(plot) - 4) / maxRowCount;
    return { ...dotPlot, width, pitch: Math.min(width, heightPerRow, MARKER_PITCH.max), heightPerRow };
  });
  const markerLayouts = layouts.filter((layout) => layout.has_markers && layout.pitch >= MARKER_PITCH.min);
  if (markerLayouts.length) return findMinBy(markerLayouts, (layout) => -layout.pitch);
  const histogram = layouts.find((layout) => !layout.has_markers) ?? layouts[0];
  return { ...histogram, pitch: histogram.heightPerRow, isHistogram: true };
}

/** Returns the y of the base of the columns of class `label`. Large markers start on the wall. */
function getColumnBaseY(plot, layout, label) {
  return plot.toPixelY(label) + plot.getOutwardSign(label) * (hasLargeMarkers(layout) ? -layout.pitch / 2 : getWallThickness(plot) + 1);
}

/** Draws class `label`. Its rows of rank `errorRange[0]` up to `errorRange[1]`, by x, are misclassified. */
function drawDotPlot(plot, layout, label, errorRange) {
  const { pitch, width, isHistogram } = layout;
  const [baseY, direction] = [getColumnBaseY(plot, layout, label), plot.getOutwardSign(label)];
  const columns = layout.columns[label].map(([x, ...ranks]) => [plot.toPixelX(x), ...ranks]);
  drawColumns(plot, `rows-${label}`, { ...layout, columns, label, baseY, direction }, errorRange);
  for (const [x, rowCount] of columns) {
    const halfHeight = (rowCount * pitch) / 2;
    plot.obstacles.push(createBox(x, baseY + direction * halfHeight, (isHistogram ? width : pitch) / 2, halfHeight));
  }
}

/** Draws `columns` of [pixel x, row count, first rank] from `baseY`, with the misclassified rows last in each. */
function drawColumns(plot, className, layout, [errorStart, errorStop]) {
  const { columns, label, baseY, direction, pitch, width, isHistogram } = layout;
  const [correctShapes, errorShapes] = [[], []];

  for (const [x, rowCount, firstRank] of columns) {
    const errorCount = clamp(errorStop - firstRank, 0, rowCount) - clamp(errorStart - firstRank, 0, rowCount);
    const correctCount = rowCount - errorCount;
    if (isHistogram) {
      const getHeight = (count) => Math.max(count * pitch, count === rowCount ? 1 : 0);
      const formatBar = (start, stop) =>
        formatRectangle(x - 0.42 * width, baseY + direction * getHeight(start), 0.84 * width, direction * (getHeight(stop) - getHeight(start)));
      if (correctCount) correctShapes.push(formatBar(0, correctCount));
      if (errorCount) errorShapes.push(formatBar(correctCount, rowCount));
    } else {
      for (let rowIndex = 0; rowIndex < rowCount; rowIndex++) {
        const marker = formatMarker(label, x, baseY + direction * (rowIndex + 0.5) * pitch, 0.42 * pitch);
        (rowIndex < correctCount ? correctShapes : errorShapes).push(marker);
      }
    }
  }

  const classNames = `${className} ${isHistogram ? "bar" : hasLargeMarkers(layout) ? "marker large" : "marker"} class-${label}`;
  plot.addPath(classNames, correctShapes.join(""));
  const outlineWidth = clamp(0.14 * (isHistogram ? width : pitch), 0.8, 2.5);
  plot.addPath(`${classNames} misclassified`, errorShapes.join(""))?.style.setProperty("stroke-width", outlineWidth);
}
