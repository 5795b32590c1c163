// Runs a function that `cutline/live/recorded_arithmetic.py` has written out. No measure is defined here.

import { fixed } from "./formatting.js";

/** @import {Estimate, Formula} from "./types.js" */
/** @typedef {Record<string, number | string>} Inputs The cells of a matrix, and whatever else a formula names. */

/** @type {Record<string, (left: number, right: number) => number | boolean>} */
const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "^": (left, right) => left ** right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

/**
 * A function that gives the value of any step. Each step is worked out once, and only if it is asked for.
 * @param {Formula["steps"]} steps
 * @param {Inputs} inputs
 */
function stepValues(steps, inputs) {
  /** @type {any[]} */
  const values = new Array(steps.length);

  /** @type {(step: Formula["steps"][0]) => any} */
  function evaluate([operation, first, second]) {
    if (operation === "number") return first;
    if (operation === "input") return inputs[first];
    if (operation === "text") return fixed(valueAt(first), second);
    if (operation === "abs") return Math.abs(valueAt(first));
    if (operation === "floor") return Math.floor(valueAt(first));
    return OPERATORS[operation](valueAt(first), valueAt(second));
  }

  /** @type {(place: number) => any} */
  function valueAt(place) {
    values[place] ??= evaluate(steps[place]);
    return values[place];
  }

  return valueAt;
}

/**
 * What a formula gives for these inputs.
 * @param {Formula} formula
 * @param {Inputs} inputs
 * @returns {Estimate}
 */
export function run({ steps, tree }, inputs) {
  const valueAt = stepValues(steps, inputs);
  let leaf = tree;
  while (Array.isArray(leaf)) {
    const [test, ifTrue, ifFalse] = leaf;
    leaf = valueAt(test) ? ifTrue : ifFalse;
  }

  if (leaf.words) {
    /** @type {(string | number)[]} */
    const pieces = leaf.words;
    return { value: null, words: pieces.map((piece) => (typeof piece === "string" ? piece : valueAt(piece))).join("") };
  }
  if (leaf.numbers) {
    /** @type {Record<string, number>} */
    const numbers = {};
    for (const name in leaf.numbers) numbers[name] = valueAt(leaf.numbers[name]);
    return { value: null, numbers };
  }
  /** @param {number | undefined} place */
  const optional = (place) => (place === undefined ? null : valueAt(place));
  return {
    value: optional(leaf.value),
    low: optional(leaf.low),
    high: optional(leaf.high),
    note: leaf.note,
    fraction: leaf.fraction?.map(valueAt),
  };
}

/**
 * The words that a formula gives.
 * @type {(formula: Formula, inputs: Inputs) => string}
 */
export const runForWords = (formula, inputs) => run(formula, inputs).words ?? "";

/**
 * The matrix or the point that a formula gives.
 * @type {(formula: Formula, inputs: Inputs) => Record<string, number>}
 */
export const runForNumbers = (formula, inputs) => run(formula, inputs).numbers ?? {};
