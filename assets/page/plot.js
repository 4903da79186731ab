const TICK_LABEL_HEIGHT = 26;
const OUTLIER_MARGIN = 22;

/**
 * The mapping from data coordinates to the pixels of `svg`, and the boxes that labels must avoid.
 *
 * If the outlier's range extends past an end of `view`, the axis breaks there and a narrow strip
 * holds the rest of the range. The outlier's pixel x is thus monotonic, and clear of the rows.
 * The range is empty if there is no outlier.
 */
class Plot {
  constructor(svg, view, [outlierMin, outlierMax]) {
    const { width, height } = svg.getBoundingClientRect();
    const stripWidth = clamp(0.17 * width, 76, 190);
    Object.assign(this, { svg, view, outlierMin, outlierMax, width, bottom: height - TICK_LABEL_HEIGHT });
    this.left = outlierMin < view.x_min ? stripWidth : 0;
    this.right = outlierMax > view.x_max ? width - stripWidth : width;
    const hasTallColumns = view.dot_plots[0].columns.flat().some(([, rowCount]) => rowCount > 4);
    this.yPadding = (hasTallColumns ? 0.3 : 0.22) * this.bottom;
    this.obstacles = [];
  }

  toPixelX(x) {
    const { x_min: xMin, x_max: xMax } = this.view;
    return interpolate(this.left, this.right, (x - xMin) / (xMax - xMin));
  }

  toPixelY(y) {
    return interpolate(this.bottom - this.yPadding, this.yPadding, y);
  }

  toDataX(pixelX) {
    return interpolate(this.view.x_min, this.view.x_max, (pixelX - this.left) / (this.right - this.left));
  }

  toDataY(pixelY) {
    return (pixelY - this.toPixelY(0)) / (this.toPixelY(1) - this.toPixelY(0));
  }

  /** Like `toPixelX`, but maps an `x` outside the view into the strip past the axis break. */
  toOutlierPixelX(x) {
    const { x_min: xMin, x_max: xMax } = this.view;
    const normalise = (start, end) => (x - start) / (end - start);
    if (x < xMin) return interpolate(this.left - OUTLIER_MARGIN, OUTLIER_MARGIN, normalise(xMin, this.outlierMin));
    if (x > xMax) return interpolate(this.right + OUTLIER_MARGIN, this.width - OUTLIER_MARGIN, normalise(xMax, this.outlierMax));
    return this.toPixelX(x);
  }

  /** Returns the sign of the pixel y direction from the wall at `label` away from the other wall. */
  getOutwardSign(label) {
    return label ? -1 : 1;
  }

  isUnoccupied(box) {
    return !this.obstacles.some((obstacle) => boxesOverlap(box, obstacle));
  }

  addPath(className, pathData) {
    if (pathData) return this.addElement("path", { class: className, d: pathData });
  }

  /** Adds a polyline through `points`, and obstacles along it. */
  addObstaclePolyline(className, points) {
    this.addPath(className, formatPolyline(points));
    points.slice(1).forEach(([endX, endY], index) => {
      const [startX, startY] = points[index];
      const stepCount = Math.ceil(Math.hypot(endX - startX, endY - startY) / 6);
      for (let step = 1; step <= stepCount; step++) {
        const alpha = step / stepCount;
        this.obstacles.push(createBox(interpolate(startX, endX, alpha), interpolate(startY, endY, alpha), 4));
      }
    });
  }

  addText(className, text, x, y) {
    return Object.assign(this.addElement("text", { class: className, x, y }), { textContent: text });
  }

  addElement(tagName, attributes) {
    const element = document.createElementNS(this.svg.namespaceURI, tagName);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return this.svg.appendChild(element);
  }
}
