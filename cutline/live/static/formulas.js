// Runs a formula that `cutline/live/formulas.py` has written out. No measure is defined here.

import { fixed } from "./words.js";

/** @import {Estimate, Formula, Matrix} from "./types.js" */

export const EVENTS = ["tp", "equivocal_events", "fn"];
export const NON_EVENTS = ["fp", "equivocal_non_events", "tn"];

/**
 * @param {Matrix} matrix
 * @param {string[]} cells
 */
export const total = (matrix, cells) => cells.reduce((sum, cell) => sum + matrix[cell], 0);

/** @type {Record<string, (a: number, b: number) => number | boolean>} */
const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  abs: Math.abs,
  floor: Math.floor,
};

/**
 * @param {Formula} formula
 * @param {Record<string, number | string>} inputs The cells of a matrix and, for a formula that uses them, the rule's edges.
 * @returns {Estimate}
 */
export function run({ steps, tree }, inputs) {
  /** @type {Map<number, any>} */
  const known = new Map();
  /** @type {(place: number) => any} */
  const at = (place) => {
    if (known.has(place)) return known.get(place);
    const [kind, a, b] = steps[place];
    let value = a;
    if (kind === "input") value = inputs[a];
    else if (kind === "text") value = fixed(at(a), b);
    else if (kind !== "number") value = OPERATORS[kind](at(a), b === undefined ? 0 : at(b));
    known.set(place, value);
    return value;
  };
  let leaf = tree;
  while (Array.isArray(leaf)) leaf = leaf[at(leaf[0]) ? 1 : 2];
  const [value, low, high] = [leaf.value, leaf.low, leaf.high].map((place) =>
    place === undefined ? place : at(place),
  );
  const words = leaf.words?.map((/** @type {any} */ part) => (typeof part === "string" ? part : at(part))).join("");
  return { value: value ?? null, low, high, note: leaf.note, fraction: leaf.fraction?.map(at), words };
}
