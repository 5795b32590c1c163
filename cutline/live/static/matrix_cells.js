// The cells of a confusion matrix, and the matrices that running totals of cases come to.

import { runForNumbers } from "./formula_runner.js";

/** @import {Formula, Matrix} from "./types.js" */
/** @typedef {{matrix: Matrix, tiers: Matrix[]}} Matrices A rule's matrix, and that of each zone between its edges. */

export const NEGATIVE = 0;
export const EQUIVOCAL = 1;
export const POSITIVE = 2;
export const CALLS = [NEGATIVE, EQUIVOCAL, POSITIVE];

/** Each class's cells, by the number of their call. */
export const EVENTS = ["fn", "equivocal_events", "tp"];
export const NON_EVENTS = ["tn", "equivocal_non_events", "fp"];
export const CELLS = [...EVENTS, ...NON_EVENTS];

/**
 * The cell of a call's events, and that of its non-events.
 * @param {number} call
 */
export const cellsOf = (call) => [EVENTS[call], NON_EVENTS[call]];

/** @returns {Matrix} */
export const emptyMatrix = () => ({ tp: 0, fp: 0, fn: 0, tn: 0, equivocal_events: 0, equivocal_non_events: 0 });

/**
 * The cases in some cells, or else in all.
 * @type {(matrix: Matrix, cells?: string[]) => number}
 */
export const total = (matrix, cells = CELLS) => cells.reduce((sum, cell) => sum + matrix[cell], 0);

/** @param {Matrix} matrix */
export const hasEquivocals = (matrix) => total(matrix, cellsOf(EQUIVOCAL)) > 0;

/**
 * Add one matrix's cases to another's.
 * @type {(sum: Matrix, matrix: Matrix) => void}
 */
export function addTo(sum, matrix) {
  for (const cell of CELLS) sum[cell] += matrix[cell];
}

/**
 * The matrix whose middle row lies between two cuts. Each argument holds a number of events, and then of non-events.
 * @param {number[]} belowMiddle
 * @param {number[]} belowPositives
 * @param {number[]} totals
 * @returns {Matrix}
 */
export function matrixBetween(belowMiddle, belowPositives, totals) {
  const [fn, tn] = belowMiddle;
  const tp = totals[0] - belowPositives[0];
  const fp = totals[1] - belowPositives[1];
  return { tp, fp, fn, tn, equivocal_events: belowPositives[0] - fn, equivocal_non_events: belowPositives[1] - tn };
}

/**
 * A rule's matrices. As in Python, each tier is the middle row of a matrix of its own.
 * @param {number[][]} belowEdges The events and non-events below each edge, from the least like the event.
 * @param {number[]} totals
 * @returns {Matrices}
 */
export function matricesAt(belowEdges, totals) {
  const cuts = [[0, 0], ...belowEdges, totals];
  return {
    matrix: matrixBetween(belowEdges[0], belowEdges[belowEdges.length - 1], totals),
    tiers: cuts.slice(1).map((top, tier) => matrixBetween(cuts[tier], top, totals)),
  };
}

/**
 * The matrix of two neighbouring tiers, by Python's formula for it.
 * @param {Formula} formula
 * @param {Matrix} lower
 * @param {Matrix} upper
 */
export function tierPair(formula, lower, upper) {
  const lowerCases = { lower_events: lower.equivocal_events, lower_non_events: lower.equivocal_non_events };
  return runForNumbers(formula, { ...upper, ...lowerCases });
}
