/** The height of a region's name, from the other class's wall (0) to the threshold (1). */
const REGION_NAME_HEIGHT = 0.56;
/** Candidate positions of a region's name, as fractions of the free width. */
const REGION_NAME_POSITIONS = [0.5, 0.75, 0.25, 1, 0];
const REGION_NAME_MARGIN = 8;

/** Returns the left and right pixel x of the region predicted as `label`. Class 1 is where `fit` exceeds `cutoff`. */
function findRegion(plot, fit, cutoff, label) {
  if (!fit.slope) return [plot.left, Number(fit.value_at_centre > cutoff) === label ? plot.right : plot.left];
  const x = clamp(plot.toPixelX(findCrossing(fit, cutoff)), plot.left, plot.right);
  return Number(fit.slope > 0) === label ? [x, plot.right] : [plot.left, x];
}

/** Fills each decision region between the walls with the colour of its class. */
function drawRegions(plot, fit, cutoff) {
  const [top, bottom] = [plot.toPixelY(1), plot.toPixelY(0)];
  for (const label of [0, 1]) {
    const [left, right] = findRegion(plot, fit, cutoff, label);
    if (left < right) plot.addPath(`region class-${label}`, formatRectangle(left, top, right - left, bottom - top));
  }
}

/** Draws in each region the first of its `names` that fits clear of every obstacle. `threshold` is `cutoff` on the y axis. */
function drawRegionNames(plot, fit, cutoff, names, threshold = cutoff) {
  for (const label of [0, 1]) {
    const [left, right] = findRegion(plot, fit, cutoff, label);
    const y = plot.toPixelY(interpolate(1 - label, threshold, REGION_NAME_HEIGHT));
    for (const name of names[label]) {
      const element = plot.addText(`region-name class-${label}`, name, 0, y);
      const { width, height } = element.getBBox();
      const [minX, maxX] = [left + width / 2 + REGION_NAME_MARGIN, right - width / 2 - REGION_NAME_MARGIN];
      const fitsRegion = minX <= maxX && height < Math.abs(plot.toPixelY(threshold) - plot.toPixelY(1 - label));
      const candidates = REGION_NAME_POSITIONS.map((alpha) => createBox(interpolate(minX, maxX, alpha), y, width / 2, height / 2));
      const box = fitsRegion && candidates.find((candidate) => plot.isUnoccupied(candidate));
      if (box) {
        element.setAttribute("x", box.x);
        break;
      }
      element.remove();
    }
  }
}
