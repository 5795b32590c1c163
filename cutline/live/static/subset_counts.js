// The matrices of a section's subsets, such as its subgroups, at a dragged rule. See `live_sections.py`.

import { matricesAt } from "./matrix_cells.js";
import { placeOf } from "./score_stops.js";

/** @import {Matrices} from "./matrix_cells.js" */
/** @import {ScoreModel} from "./score_model.js" */
/**
 * @typedef {object} Steps
 * @property {number[]} ranks How many of all the cases lie below each cut.
 * @property {number[][][]} gains For each subset, the events and the non-events that it gains at each cut.
 * @property {number[]} [tops] The highest score below each cut but the first, where the rank cannot tell cuts apart.
 */

/** @param {number[]} gains */
function runningTotals(gains) {
  let sum = 0;
  return gains.map((gain) => (sum += gain));
}

export class SubsetCounts {
  /** @param {Steps} steps */
  constructor({ ranks, gains, tops }) {
    this.ranks = ranks;
    this.tops = tops;
    this.subsets = gains.map((classes) => classes.map(runningTotals));
  }

  /**
   * The cut at an edge; undefined if the counts there were not sent.
   * @param {ScoreModel} model
   * @param {{value: number, inclusive: boolean}} edge
   */
  #cutAt({ stops }, { value, inclusive }) {
    const [events, nonEvents] = stops.below(value, inclusive);
    const rank = events + nonEvents;
    let cut = placeOf(this.ranks, rank);
    if (this.tops) {
      const oriented = stops.oriented(value);
      cut = placeOf(this.tops, oriented);
      if (inclusive && this.tops[cut] === oriented) cut += 1;
    }
    return this.ranks[cut] === rank ? cut : undefined;
  }

  /**
   * Each subset's matrices at the model's rule; undefined if the counts at an edge were not sent.
   * @param {ScoreModel} model
   * @returns {Matrices[] | undefined}
   */
  at(model) {
    const cuts = model.stops.cuts(model.rule).map((edge) => this.#cutAt(model, edge));
    if (!cuts.every((cut) => cut !== undefined)) return undefined;
    const last = this.ranks.length - 1;
    return this.subsets.map(([events, nonEvents]) => {
      const belowEdges = cuts.map((cut) => [events[cut], nonEvents[cut]]);
      return matricesAt(belowEdges, [events[last], nonEvents[last]]);
    });
  }
}
