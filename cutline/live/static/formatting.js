// Numbers as text, as in `cutline/words/`. A test holds the two equal.

/** @import {Estimate} from "./types.js" */
/** @typedef {(value: number) => string} Style */

const HALF = 0.5 + 1e-9; // a little over, since a true half such as 115 of 400, 28.75%, can be stored just under it

/**
 * A number with so many decimals and grouped thousands. Halves round away from zero.
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  const rounded = Math.floor(Math.abs(value) * 10 ** decimals + HALF) / 10 ** decimals;
  const [integer, fraction] = rounded.toFixed(decimals).split(".");
  const sign = value < 0 && rounded ? "−" : "";
  const grouped = integer.replace(/\B(?=(\d{3})+$)/g, ",");
  return fraction ? `${sign}${grouped}.${fraction}` : `${sign}${grouped}`;
}

/** A count. A weighted one of a half rounds up, on whichever side of that its last digit fell. @type {Style} */
export const whole = (count) => fixed(count * (1 + 1e-11), 0);

/** A share in percent, which is never rounded to all or none. @type {Style} */
export function percent(value) {
  const digits = fixed(value * 100, 1);
  if (value > 0 && digits === "0.0") return "<0.1%";
  if (value < 1 && digits === "100.0") return ">99.9%";
  return `${digits}%`;
}

/** @type {Record<string, Style>} By their names in Python. */
export const STYLES = {
  percent,
  whole,
  three: (value) => fixed(value, 3),
  tenths: (value) => fixed(value, 1),
  ratio: (value) => fixed(value, value < 0.1 ? 3 : 2),
};

/**
 * An estimate's value, or the word for having none.
 * @type {(estimate: Estimate, style: Style) => string}
 */
export const valueText = ({ value }, style) => (value === null ? "undefined" : style(value));

/**
 * An estimate's counts, as in "26 of 41".
 * @param {Estimate} estimate
 */
export const fractionText = ({ fraction }) => fraction?.map(whole).join(" of ") ?? "";

/**
 * An estimate's interval, or else the reason why there is none.
 * @param {Estimate} estimate
 * @param {Style} style
 */
export function intervalText({ low, high, note }, style) {
  if (low == null) return note ?? "";
  const interval = high == null ? `at least ${style(low)}` : `${style(low)} to ${style(high)}`;
  return note ? `${interval}; ${note}` : interval;
}
