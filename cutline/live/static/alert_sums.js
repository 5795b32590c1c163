// The sums of alerts at a dragged rule. See `live_alerts.py`.

import { placeOf } from "./score_stops.js";

/** @import {ScoreModel} from "./score_model.js" */
/**
 * @typedef {object} AlertTable
 * @property {number[]} values Oriented edges, ascending.
 * @property {number[][]} rows Each edge's row: where a score on it is positive, and where it is not.
 * @property {number[][]} columns One for each sum.
 */

/**
 * Each sum at a model's rule, by the name that formulas give it; undefined if its positive edge was not sent.
 * @param {AlertTable[]} tables
 * @param {ScoreModel} model
 * @returns {Record<string, number> | undefined}
 */
export function alertSumsAt(tables, { stops, rule }) {
  const cuts = stops.cuts(rule);
  const { value, inclusive } = cuts[cuts.length - 1];
  const edge = stops.oriented(value);
  for (const { values, rows, columns } of tables) {
    const place = placeOf(values, edge);
    if (values[place] !== edge) continue;
    const row = rows[Number(inclusive)][place];
    return Object.fromEntries(columns.map((column, number) => [`sum ${number}`, column[row]]));
  }
  return undefined;
}
