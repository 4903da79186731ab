/** Parsing and formatting of numbers. */

/** Thrown for input that is not a value yet. Its message is shown at the field. */
export class ParseError extends Error {}

/** Return the number in `text`, or `null` if it is blank. A decimal comma is accepted. */
export function parseNumber(text) {
  const trimmedText = text.trim().replace("−", "-");
  if (!trimmedText) return null;
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(trimmedText)) {
    throw new ParseError("Leave out the thousands separator, or use a point for decimals.");
  }
  const value = Number(trimmedText.replace(",", "."));
  if (!Number.isFinite(value)) throw new ParseError("Enter a number, such as 12 or 0.5.");
  return value;
}

/** Return `value` without floating-point noise. */
export const trimPrecision = (value) => Number(value.toPrecision(12));

export const roundToStep = (value, step) => trimPrecision(Math.round(value / step) * step);

export const clamp = (value, low, high) =>
  Math.min(Math.max(value, low ?? -Infinity), high ?? Infinity);

/** Return the smallest of 1, 2 and 5 times a power of ten that is at least `minStep`. */
export function computeNiceStep(minStep) {
  const magnitude = 10 ** Math.floor(Math.log10(minStep));
  return magnitude * [1, 2, 5, 10].find((factor) => factor * magnitude >= minStep);
}

export function formatDuration(seconds) {
  const wholeSeconds = Math.round(seconds);
  return `${Math.floor(wholeSeconds / 60)}:${String(wholeSeconds % 60).padStart(2, "0")}`;
}
