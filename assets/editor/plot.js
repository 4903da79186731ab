/** An SVG scatter plot of the table, with the fitted lines and the outliers. */

import { createElement, createSvgElement, renderIfChanged, setAttributes } from "./dom.js";
import { clamp, computeNiceStep, trimPrecision } from "./numbers.js";

const MARGIN = { left: 12, right: 12, top: 10, bottom: 36 };
const Y_AXIS_WIDTH = 34;
const MIN_PIXELS_PER_TICK = 40;
const MIN_TICK_COUNT = 5;
const MAX_TICK_COUNT = 12;
/** Padding as a fraction of the data's span. It is larger where an outlier can be dragged. */
const PADDING = { fixed: 0.06, draggable: 0.22 };

function createScale([low, high], [start, end]) {
  return {
    low,
    high,
    toPixel: (value) => start + ((value - low) / (high - low)) * (end - start),
    toValue: (pixel) => low + ((pixel - start) / (end - start)) * (high - low),
    listTicks() {
      const step = computeNiceStep(
        (high - low) /
          clamp(Math.abs(end - start) / MIN_PIXELS_PER_TICK, MIN_TICK_COUNT, MAX_TICK_COUNT),
      );
      const firstIndex = Math.ceil(low / step);
      const length = Math.floor(high / step) - firstIndex + 1;
      return Array.from({ length }, (_, index) => trimPrecision((firstIndex + index) * step));
    },
  };
}

function computeDomain(values, padding) {
  const low = values.reduce((first, second) => Math.min(first, second));
  const high = values.reduce((first, second) => Math.max(first, second));
  const margin = (high - low || Math.abs(low) || 1) * padding;
  return [low - margin, high + margin];
}

function formatTick(value) {
  const notation = Math.abs(value) >= 1e4 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, useGrouping: false, maximumSignificantDigits: 6 });
}

/** Each class has its own shape, so that colour is not the only cue. */
function createMarker(x, y, classIndex, radius) {
  const size = radius * 1.3;
  const paths = [
    `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`,
    `M${x} ${y - size}l${size} ${size}l${-size} ${size}l${-size} ${-size}z`,
    `M${x} ${y - size}l${size} ${2 * size}h${-2 * size}z`,
  ];
  return createSvgElement("path", { d: paths[classIndex], class: `marker class-${classIndex}` });
}

export class Plot {
  #container;
  #content = createSvgElement("g", { role: "img" });
  #legend = createElement("p", { class: "legend" });
  #arguments = [null];
  svg = createSvgElement("svg", {}, this.#content);
  xScale;
  yScale;
  /** Called after each render, when the scales may have changed. */
  onRender;

  constructor(container) {
    this.#container = container;
    container.append(this.#legend, this.svg);
    new ResizeObserver(() => this.render(...this.#arguments)).observe(this.svg);
  }

  /** Draw `data` (the server's Plot, or `null` to hide it), and `outlier` if there is one. */
  render(data, outlier = null) {
    this.#arguments = [data, outlier];
    this.#container.hidden = !data?.points.length;
    const { width, height } = this.svg.getBoundingClientRect();
    if (this.#container.hidden || !width) return;

    const isPlane = data.points[0][1] !== null;
    const padding = outlier ? PADDING.draggable : PADDING.fixed;
    const getDomain = (index, extraValues = []) =>
      computeDomain([...data.points.map((point) => point[index]), ...extraValues], padding);
    const box = {
      left: MARGIN.left + (isPlane ? Y_AXIS_WIDTH : 0),
      right: width - MARGIN.right,
      top: MARGIN.top,
      bottom: height - MARGIN.bottom,
    };
    const yDomain = isPlane
      ? getDomain(1, outlier?.second_x)
      : [-0.25, data.class_names.length - 0.75];
    this.xScale = createScale(getDomain(0, outlier?.x), [box.left, box.right]);
    this.yScale = createScale(yDomain, [box.bottom, box.top]);

    const featureNames = isPlane ? `${data.x_name} and ${data.second_name}` : data.x_name;
    const description = `Plot of ${data.y_name} against ${featureNames}, for ${data.class_names.join(" and ")}`;
    setAttributes(this.#content, { "aria-label": description });
    renderIfChanged(this.#content, [data, outlier, box], () => [
      ...this.#createAxes(data, box, isPlane),
      this.#createLines(data, box),
      ...this.#createPoints(data, outlier, isPlane),
    ]);
    renderIfChanged(this.#legend, data.class_names, (names) =>
      names
        .map((name, index) => {
          const icon = createSvgElement(
            "svg",
            { viewBox: "-6 -6 12 12", "aria-hidden": true },
            createMarker(0, 0, index, 4),
          );
          return createElement("span", {}, icon, name);
        })
        .reverse(),
    );
    this.onRender?.();
  }

  #createAxes(data, { left, right, top, bottom }, isPlane) {
    const { xScale, yScale } = this;
    const createText = (text, attributes) => createSvgElement("text", attributes, text);
    const yTicks = isPlane ? yScale.listTicks() : data.class_names.map((_, index) => index);
    const elements = [
      ...yTicks.map((tick) =>
        createSvgElement("path", { class: "grid", d: `M${left} ${yScale.toPixel(tick)}H${right}` }),
      ),
      ...xScale
        .listTicks()
        .map((tick) => createText(formatTick(tick), { x: xScale.toPixel(tick), y: bottom + 14 })),
      createText(data.x_name, { x: (left + right) / 2, y: bottom + 29 }),
    ];
    if (!isPlane) return elements;
    return [
      ...elements,
      ...yTicks.map((tick) =>
        createText(formatTick(tick), { x: left - 14, y: yScale.toPixel(tick) + 4 }),
      ),
      createText(data.second_name, {
        transform: `translate(14 ${(top + bottom) / 2}) rotate(-90)`,
      }),
    ];
  }

  /** Return the fitted lines in a nested viewport, which clips them to `box`. */
  #createLines(data, { right, bottom }) {
    const { xScale, yScale } = this;
    const lines = [data.line_with_outlier, data.line]
      .filter(Boolean)
      .map(({ intercept, slope }, index) => {
        const points = [xScale.low, xScale.high].map(
          (x) => `${xScale.toPixel(x)},${yScale.toPixel(intercept + slope * x)}`,
        );
        return createSvgElement("polyline", {
          points: points.join(" "),
          class: index ? "fit is-previous" : "fit",
        });
      });
    return createSvgElement("svg", { width: right, height: bottom }, ...lines);
  }

  #createPoints(data, outlier, isPlane) {
    const baseRadius = data.points.length > 100 ? 2.2 : 3.6;
    const outlierPoints = (outlier?.x ?? []).map((x, index) => [
      x,
      outlier.second_x[index],
      outlier.label,
      1,
    ]);
    // A large group repeats its values, and needs one marker for each.
    const distinctPoints = new Map(outlierPoints.map((point) => [String(point), point])).values();
    return [...data.points, ...distinctPoints].map(([x, secondX, classIndex, count]) =>
      createMarker(
        this.xScale.toPixel(x),
        this.yScale.toPixel(isPlane ? secondX : classIndex),
        classIndex,
        baseRadius * Math.min(count ** 0.2, 2),
      ),
    );
  }
}
