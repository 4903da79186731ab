const READOUT_GAP = 16;
const LEADER_HEIGHT = 16; // The bottom margin of #readouts

/** Positions the readouts near their boundaries, in the given order and without overlap, and draws their leader lines. */
function positionReadouts(plot, boundaries, readouts, [leftModel, rightModel]) {
  const containerLeft = plot.width - plot.svg.parentNode.clientWidth;
  const width = readouts.line.offsetWidth;
  const [leftX, rightX] = [boundaries[leftModel]?.x ?? 0, boundaries[rightModel]?.x ?? plot.width];
  const maxLeft = plot.width - 2 * width - READOUT_GAP;
  const leftEdges = {};
  leftEdges[leftModel] = clamp(Math.min(leftX, (leftX + rightX - READOUT_GAP) / 2) - width, Math.min(0, maxLeft), maxLeft);
  leftEdges[rightModel] = clamp(rightX, leftEdges[leftModel] + width + READOUT_GAP, plot.width - width);
  // The longer leader line passes below the shorter one.
  const getLeaderLength = (model) => Math.abs(boundaries[model]?.x - leftEdges[model] - width / 2);
  const [upperModel, lowerModel] = MODELS.toSorted((a, b) => getLeaderLength(a) - getLeaderLength(b) || 0);
  const elbowY = { [upperModel]: -0.65 * LEADER_HEIGHT, [lowerModel]: -0.25 * LEADER_HEIGHT };

  for (const model of MODELS) {
    const [boundary, left] = [boundaries[model], leftEdges[model]];
    readouts[model].style.marginLeft = `${left - containerLeft}px`;
    readouts[model].classList.toggle("align-right", boundary?.x > left + width / 2);
    if (!boundary) continue;
    const { x, overflowSign } = boundary;
    const startX = clamp(x - 30 * overflowSign, left, left + width);
    const leader = `M${startX},${-LEADER_HEIGHT - 1}V${elbowY[model]}H${x - 9 * overflowSign}`;
    plot.addPath(`leader ${model}`, overflowSign ? leader : `${leader}V0`);
    if (overflowSign) plot.addPath(`arrowhead ${model}`, formatArrowhead(x, elbowY[model], overflowSign));
  }
}

/** Positions `element` in the nearest unoccupied box around `outlier`. */
function positionOutlierValue(plot, outlier, element) {
  const [halfWidth, halfHeight] = [element.offsetWidth / 2, element.offsetHeight / 2];
  const [inward, yUnit] = [-plot.getOutwardSign(outlier.label), outlier.halfHeight + halfHeight + 2];
  const candidates = [1, -1, 1.6, -1.6, 0, 2.2, -2.2, 2.8, -2.8, 3.4].flatMap((yStep) =>
    [0, 1, -1, 1.5, -1.5].map((xStep) => {
      const x = clamp(outlier.x + xStep * (halfWidth + outlier.halfWidth), halfWidth, plot.width - halfWidth);
      const y = clamp(outlier.y + inward * yStep * yUnit, halfHeight, plot.bottom - halfHeight);
      return createBox(x, y, halfWidth, halfHeight);
    }),
  );
  const { x, y } = candidates.find((candidate) => plot.isUnoccupied(candidate)) ?? candidates[0];
  plot.obstacles.push(createBox(x, y, halfWidth, halfHeight));
  element.className = `class-${outlier.label}`;
  positionElement(element, x - halfWidth, y - halfHeight);
}

function positionClassNames(plot) {
  for (const label of [0, 1]) plot.svg.parentNode.querySelector(`.class-name.class-${label}`).style.top = `${plot.toPixelY(label)}px`;
}

function positionElement(element, x, y) {
  Object.assign(element.style, { left: `calc(var(--names-width) + ${x}px)`, top: `${y}px` });
}
