const clamp = (value, min, max) => Math.min(Math.max(value, min), max);
const interpolate = (start, end, alpha) => start + alpha * (end - start);
const findMinBy = (items, getKey) => items.reduce((best, item) => (getKey(item) < getKey(best) ? item : best));

// A `fit` is a linear predictor: the line itself, or the sigmoid's log-odds.
const evaluateFit = (fit, x) => fit.value_at_centre + fit.slope * (x - fit.centre);
const findCrossing = (fit, y) => fit.centre + (y - fit.value_at_centre) / fit.slope;
const computeSigmoid = (logit) => 1 / (1 + Math.exp(-logit));

// These return SVG path data.
const formatPolyline = (points) => (points.length ? `M${points.join("L")}` : "");
const formatRectangle = (x, y, width, height) => `M${x},${y}h${width}v${height}h${-width}Z`;
const formatCircle = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0Z`;
const formatDiamond = (x, y, r) => `M${x - r},${y}L${x},${y - r}L${x + r},${y}L${x},${y + r}Z`;
const formatArrowhead = (x, y, direction) => `M${x},${y}l${-10 * direction},-5.5v11Z`;
const formatMarker = (label, x, y, radius) => (label ? formatDiamond(x, y, 1.2 * radius) : formatCircle(x, y, radius));

const createBox = (x, y, halfWidth, halfHeight = halfWidth) => ({ x, y, halfWidth, halfHeight });
const boxesOverlap = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
