// The formulas that must run during a drag. `metrics/` defines them, and a test holds the two equal.

import { percent, ratio, three } from "./words.js";

/** @import {Estimate, Matrix, Measure} from "./types.js" */

const Z = 1.959963984540054;
export const EVENTS = ["tp", "equivocal_events", "fn"];
export const NON_EVENTS = ["fp", "equivocal_non_events", "tn"];

/** @type {Record<string, (matrix: Matrix) => number[]>} */
const QUOTIENTS = {
  kappa: ({ tp, fp, fn, tn }) => [2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)],
  f1: ({ tp, fp, fn }) => [2 * tp, 2 * tp + fp + fn],
  mcc: ({ tp, fp, fn, tn }) => [tp * tn - fp * fn, Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))],
  g_mean: ({ tp, fp, fn, tn }) => [Math.sqrt(tp * tn), Math.sqrt((tp + fn) * (tn + fp))],
};

/**
 * @param {Matrix} matrix
 * @param {string[]} cells
 */
export const total = (matrix, cells) => cells.reduce((sum, cell) => sum + matrix[cell], 0);

/**
 * @param {number} part
 * @param {number} whole
 */
function wilson(part, whole) {
  /** @param {number} some */
  const low = (some) =>
    some < 1.5
      ? (-Math.log(0.95) * some) / whole
      : (some + (Z * Z) / 2 - Z * Math.sqrt((some * (whole - some)) / whole + (Z * Z) / 4)) / (whole + Z * Z);
  return { value: part / whole, low: low(part), high: 1 - low(whole - part) };
}

/**
 * The lower bound of a ratio of two shares, by MOVER.
 * @param {{value: number, low: number}} top
 * @param {{value: number, high: number}} bottom
 */
function leastRatio(top, bottom) {
  const [recovered, product] = [top.low * (2 * top.value - top.low), top.value * bottom.value];
  const root = Math.sqrt(Math.max(0, product * product - recovered * bottom.high * (2 * bottom.value - bottom.high)));
  return recovered ? recovered / (product + root) : 0;
}

/**
 * @param {Matrix} matrix
 * @param {string[]} zone
 * @returns {Estimate}
 */
function likelihoodRatio(matrix, zone) {
  const [a, b] = zone.map((cell) => matrix[cell]);
  const [events, nonEvents] = [total(matrix, EVENTS), total(matrix, NON_EVENTS)];
  if (!a && !b) return { value: null, note: "no cases get this call" };
  const [top, bottom] = [wilson(a, events), wilson(b, nonEvents)];
  const low = leastRatio(top, bottom);
  if (!b) return { value: null, low, note: "no non-events get this call" };
  return { value: top.value / bottom.value, low, high: 1 / leastRatio(bottom, top) };
}

/**
 * @param {string} key
 * @param {Measure} measure
 * @param {Matrix} matrix
 * @returns {Estimate}
 */
export function estimate(key, measure, matrix) {
  if (measure.zone) return likelihoodRatio(matrix, measure.zone);
  const shared = measure.part && measure.whole && [total(matrix, measure.part), total(matrix, measure.whole)];
  const [top, bottom] = shared ?? QUOTIENTS[key](matrix);
  if (!bottom) return { value: null, note: measure.empty };
  return shared ? { ...wilson(top, bottom), fraction: shared } : { value: top / bottom };
}

/** @param {Measure} measure */
export const style = (measure) => (measure.part ? percent : measure.zone ? ratio : three);

/**
 * PPV or NPV at another prevalence, from the call's likelihood ratio.
 * @param {Matrix} matrix
 * @param {number} prevalence
 * @param {boolean} positive
 * @returns {Estimate}
 */
export function predictiveValue(matrix, prevalence, positive) {
  const { value, low, high } = likelihoodRatio(matrix, positive ? ["tp", "fp"] : ["fn", "tn"]);
  if (value === null && low === undefined)
    return { value: null, note: `no ${positive ? "positive" : "negative"} calls` };
  /** @param {number | null | undefined} lr Absent where it is infinite. */
  const right = (lr) => {
    const risk = typeof lr === "number" ? (lr * prevalence) / (lr * prevalence + 1 - prevalence) : 1;
    return positive ? risk : 1 - risk;
  };
  return { value: right(value), low: right(positive ? low : high), high: right(positive ? high : low) };
}
