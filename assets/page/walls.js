const BRICK_GAP = 1.5;
const BRICK_ROW_COUNT = 2;
/** Each loose brick beside a gap in a wall: x offset and outward offset in brick widths, and angle in degrees. */
const DEBRIS = [[-1.1, 0.35, -24], [0, 0.55, 14], [1.15, 0.4, 38], [-0.6, 1.25, 52], [0.6, 1.4, -18]];

const getBrickHeight = (plot) => clamp(plot.bottom / 60, 4, 8);
const getWallThickness = (plot) => BRICK_ROW_COUNT * getBrickHeight(plot) + BRICK_GAP;

/** Draws the wall at y = `label`, without the bricks that the optional `line` intersects. */
function drawWall(plot, label, line) {
  const [y, outward, brickHeight] = [plot.toPixelY(label), plot.getOutwardSign(label), getBrickHeight(plot)];
  const brickWidth = 3.4 * brickHeight;
  const getLineDepth = (x) => outward * (plot.toPixelY(evaluateFit(line, plot.toDataX(x))) - y);
  const intersectsLine = (left, right) => {
    if (!line?.slope) return false;
    const depths = [left - 8, right + 8].map(getLineDepth);
    return Math.max(...depths) > 0 && Math.min(...depths) < BRICK_ROW_COUNT * brickHeight;
  };

  for (let rowIndex = 0; rowIndex < BRICK_ROW_COUNT; rowIndex++) {
    const bricks = [];
    for (let start = plot.left - (rowIndex * brickWidth) / 2; start < plot.right; start += brickWidth) {
      const [left, right] = [start, start + brickWidth].map((x) => clamp(x, plot.left, plot.right));
      if (right - left > BRICK_GAP && !intersectsLine(left, right)) bricks.push([left, right]);
    }
    const rowY = y + outward * (rowIndex * brickHeight + BRICK_GAP);
    const formatBrick = ([left, right]) => formatRectangle(left, rowY, right - left - BRICK_GAP, outward * (brickHeight - BRICK_GAP));
    plot.addPath(`bricks ${rowIndex ? "outer" : "inner"} wall-${label}`, bricks.map(formatBrick).join(""));
    if (!rowIndex) plot.addPath(`wall wall-${label}`, bricks.map(([left, right]) => `M${left},${y}H${right}`).join(""));
  }
}

function drawDebris(plot, label, line) {
  const [outward, height] = [plot.getOutwardSign(label), getBrickHeight(plot)];
  const [width, gapX] = [2.2 * height, plot.toPixelX(findCrossing(line, label))];
  for (const [xOffset, outwardOffset, degrees] of DEBRIS) {
    const x = gapX + xOffset * width;
    const y = plot.toPixelY(label) + outward * (getWallThickness(plot) + 4 + outwardOffset * width);
    if (plot.left < x && x < plot.right && plot.isUnoccupied(createBox(x, y, height / 2))) {
      const pathData = formatRectangle(x - width / 2, y - height / 2, width, height - 2);
      plot.addElement("path", { class: "debris", d: pathData, transform: `rotate(${degrees} ${x} ${y})` });
    }
  }
}

/** Draws an axis break on both walls, at each end of `plot` that has a strip for the outlier. */
function drawAxisBreaks(plot) {
  for (const [viewEdge, svgEdge] of [[plot.left, 0], [plot.right, plot.width]]) {
    if (viewEdge === svgEdge) continue;
    const direction = Math.sign(svgEdge - viewEdge);
    const x = viewEdge + 9 * direction;
    for (const y of [plot.toPixelY(0), plot.toPixelY(1)]) {
      plot.addPath("axis-break", `M${x - 6},${y + 9}l6,-18m0,18l6,-18`);
      plot.addPath("axis-extension", `M${2 * x - viewEdge + direction * 3},${y}H${svgEdge}`);
    }
  }
}
