const OUTLIER_RADIUS = 11;
const HALO_RADIUS = 21;
const GROUP_PADDING = 9;
/** A group with more rows than this has no larger markers than the table's rows. */
const MAX_ENLARGED_ROW_COUNT = 12;
const ENLARGED_PITCH = 16;

// Both drawing functions return the centre and half size of the outlier's outline in pixels, and its label.
// `errorRange` is the half-open range of ranks by x that the line misclassifies.

/** Draws a single outlier, offset inward if it would overlap a row. */
function drawOutlier(plot, outlier, errorRange) {
  const [label, anchorY] = [Math.round(outlier.y), plot.toPixelY(outlier.y)];
  const [x, inward] = [plot.toOutlierPixelX(outlier.x), -plot.getOutwardSign(label)];
  const y = plot.isUnoccupied(createBox(x, anchorY, OUTLIER_RADIUS + 2)) ? anchorY : anchorY + inward * (OUTLIER_RADIUS + 15);
  plot.addPath(`stem class-${label}`, `M${x},${y}V${anchorY}`);
  plot.addPath(`halo class-${label}`, formatCircle(x, y, HALO_RADIUS));
  plot.addPath(`outlier marker large class-${label} ${errorRange[1] ? "misclassified" : ""}`, formatMarker(label, x, y, OUTLIER_RADIUS));
  const outline = createBox(x, y, HALO_RADIUS);
  plot.obstacles.push(outline);
  return { ...outline, label };
}

/** Merges `columns` of [pixel x, row count], in ascending order, so that they are at least `width` apart. */
function mergeColumns(columns, width) {
  const mergedColumns = [];
  for (const [x, rowCount] of columns) {
    const mergedX = columns[0][0] + width * Math.round((x - columns[0][0]) / width);
    if (mergedColumns.at(-1)?.[0] === mergedX) mergedColumns.at(-1)[1] += rowCount;
    else mergedColumns.push([mergedX, rowCount]);
  }
  return mergedColumns;
}

/** Splits the rows of one column into adjacent columns of at most `maxRowCount` rows, centred on it. */
function splitColumn([x, rowCount], width, maxRowCount) {
  const length = Math.ceil(rowCount / maxRowCount);
  return Array.from({ length }, (_, index) => [x + (index - (length - 1) / 2) * width, Math.ceil((rowCount - index) / length)]);
}

/** Returns the `columns`, `width` and `pitch` of the largest markers that fit in `maxHeight`, or else of bars. */
function layOutGroup(pixelColumns, rowLayout, maxHeight) {
  const getMaxRowCount = (columns) => Math.max(...columns.map(([, rowCount]) => rowCount));
  const isEnlarged = pixelColumns.reduce((total, [, rowCount]) => total + rowCount, 0) <= MAX_ENLARGED_ROW_COUNT;
  if (isEnlarged || !rowLayout.isHistogram) {
    for (let pitch = isEnlarged ? ENLARGED_PITCH : rowLayout.pitch; pitch >= MARKER_PITCH.min; pitch *= 0.9) {
      let columns = mergeColumns(pixelColumns, pitch);
      if (columns.length === 1) columns = splitColumn(columns[0], pitch, Math.max(1, Math.floor(maxHeight / pitch)));
      const height = pitch * getMaxRowCount(columns);
      if (height <= maxHeight && (pixelColumns.length > 1 || columns.length * pitch <= maxHeight)) return { columns, width: pitch, pitch, height };
    }
  }
  const columns = mergeColumns(pixelColumns, rowLayout.width);
  const pitch = Math.min(rowLayout.pitch, maxHeight / getMaxRowCount(columns));
  return { columns, width: rowLayout.width, pitch, height: pitch * getMaxRowCount(columns), isHistogram: true };
}

/** Draws a framed dot plot of `groupColumns`, stacked inward if it would overlap a row. */
function drawOutlierGroup(plot, rowLayout, outlier, groupColumns, errorRange) {
  const [label, anchorY] = [Math.round(outlier.y), plot.toPixelY(outlier.y)];
  const pixelColumns = groupColumns.map(([offset, rowCount]) => [plot.toOutlierPixelX(outlier.x + offset), rowCount]);
  const wallOffset = getWallThickness(plot) + 1;
  const { columns, width, pitch, height, isHistogram } = layOutGroup(pixelColumns, rowLayout, plot.yPadding - wallOffset - 3);
  const [left, right] = [columns[0][0], columns.at(-1)[0]];
  const createOutline = (baseY, direction) =>
    createBox((left + right) / 2, baseY + (direction * height) / 2, (right - left + width) / 2 + GROUP_PADDING, height / 2 + GROUP_PADDING);
  const outward = plot.getOutwardSign(label);
  const outwardBaseY = anchorY + outward * wallOffset;
  const fitsOutward = plot.isUnoccupied({ ...createOutline(outwardBaseY, outward), halfWidth: (right - left + width) / 2 });
  const [baseY, direction] = fitsOutward ? [outwardBaseY, outward] : [anchorY - outward * (GROUP_PADDING + 6), -outward];
  const outline = createOutline(baseY, direction);

  const { x, y, halfWidth, halfHeight } = outline;
  plot.addPath(`halo class-${label}`, formatRectangle(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight));
  let rowTotal = 0;
  const rankedColumns = columns.map(([columnX, rowCount]) => [columnX, rowCount, (rowTotal += rowCount) - rowCount]);
  drawColumns(plot, "outlier", { columns: rankedColumns, label, baseY, direction, pitch, width, isHistogram }, errorRange);
  plot.obstacles.push(outline);
  return { ...outline, label };
}
