// The values that a score's slider can rest on, and the exact counts on either side of each.

/** @import {Thresholds} from "./rule_types.js" */
/** @import {Score, Stops} from "./types.js" */

const SHORT_DIGITS = 5;

/**
 * How many characters a number takes to write.
 * @param {number} value
 */
export const digits = (value) => String(value).length;

/**
 * The first place whose value is at least this one.
 * @param {number[]} sorted
 * @param {number} value
 */
export function placeOf(sorted, value) {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(rows: number[][], place: number) => number[]} */
const column = (rows, place) => rows.map((row) => row[place]);

/** Looks counts up by a score's value. "Below" always means less like the event, whichever way the score runs. */
export class ScoreStops {
  /** @type {Map<number, {before: number[], through: number[]}>} What Python has counted between the stops. */
  #between = new Map();

  /** @param {Score} score */
  constructor(score) {
    this.score = score;
    this.sign = score.names.lower_is_event ? -1 : 1;
    const { values, before } = score.stops;
    this.casesBefore = values.map((_, place) => before[0][place] + before[1][place]);
    // A long score is passed over where the stop before it splits the cases alike.
    const resting = values.filter(
      (value, place) =>
        Number(value.toPrecision(SHORT_DIGITS)) === value || this.casesBefore[place] !== this.casesBefore[place - 1],
    );
    /** The stops that the slider rests on, in the score's own units and ascending. */
    this.values = resting.map((value) => this.oriented(value)).sort((a, b) => a - b);
  }

  /**
   * A value as it is among Python's stops, or the other way about. Adding 0 mends a −0.
   * @param {number} value
   */
  oriented(value) {
    return this.sign * value + 0;
  }

  /**
   * Keep the counts that Python has sent for values that may lie between the stops.
   * @param {Stops} stops
   */
  learn({ values, before, through }) {
    for (const [place, value] of values.entries())
      this.#between.set(value, { before: column(before, place), through: column(through, place) });
  }

  /**
   * The stop that is nearest to a value.
   * @param {number} value
   */
  nearest(value) {
    const place = Math.min(placeOf(this.values, value), this.values.length - 1);
    const isPreviousNearer = place > 0 && value - this.values[place - 1] < this.values[place] - value;
    return this.values[isPreviousNearer ? place - 1 : place];
  }

  /**
   * The next stop above a value, or with a negative direction, below it.
   * @param {number} value
   * @param {number} direction
   * @returns {number | undefined}
   */
  next(value, direction) {
    const place = placeOf(this.values, value);
    if (direction < 0) return this.values[place - 1];
    return this.values[this.values[place] === value ? place + 1 : place];
  }

  /**
   * Whether the counts at a value are known here.
   * @param {number} value
   */
  canCount(value) {
    return this.#lookUp(value, false) !== undefined;
  }

  /**
   * A value whose counts are known: this one, or else the nearest stop.
   * @param {number} value
   */
  countable(value) {
    return this.canCount(value) ? value : this.nearest(value);
  }

  /**
   * The events, non-events and outranked pairs below a value.
   * @param {number} value
   * @param {boolean} inclusive Whether to count the cases exactly on it too.
   */
  below(value, inclusive) {
    const counts = this.#lookUp(value, inclusive);
    if (!counts) throw new Error("The rule is not on a stop.");
    return counts;
  }

  /** @type {(value: number, inclusive: boolean) => number[] | undefined} */
  #lookUp(value, inclusive) {
    const { values, before, through, complete } = this.score.stops;
    const oriented = this.oriented(value);
    const place = placeOf(values, oriented);
    if (values[place] === oriented) return column(inclusive ? through : before, place);
    const sent = this.#between.get(oriented);
    if (sent) return inclusive ? sent.through : sent.before;
    if (!complete) return undefined;
    if (this.#hasResultsJustBefore(values[place])) return place ? column(through, place - 1) : [0, 0, 0];
    return place < values.length ? column(before, place) : this.score.totals;
  }

  /**
   * Whether a stop is an assay's limit, and the results beyond it lie a hair before it.
   * @param {number} stop
   */
  #hasResultsJustBefore(stop) {
    const signBefore = this.sign > 0 ? "<" : ">";
    return this.score.limits.some((limit) => limit.sign === signBefore && this.oriented(limit.value) === stop);
  }

  /**
   * A rule's edges, from the least like the event. At an inclusive one, a case exactly on it counts as below.
   * @param {Thresholds} rule
   * @returns {{place: number, value: number, inclusive: boolean}[]} A place is one among the rule's ascending edges.
   */
  cuts(rule) {
    const cuts = rule.edges.map((value, place) => ({ place, value, inclusive: rule.strictPositive }));
    if (this.sign < 0) cuts.reverse();
    if (rule.hasMiddle) cuts[0].inclusive = !rule.strictNegative;
    return cuts;
  }

  /**
   * The counts below each of a rule's edges, from the least like the event.
   * @param {Thresholds} rule
   */
  belowEdges(rule) {
    return this.cuts(rule).map(({ value, inclusive }) => this.below(value, inclusive));
  }

  /**
   * The edges of a band round a cutoff, with a tenth of all cases from each side, or half of that side if less.
   * @param {number} cutoff
   */
  bandAround(cutoff) {
    const { values } = this.score.stops;
    const last = values.length - 1;
    const all = this.score.totals[0] + this.score.totals[1];
    const below = this.casesBefore[Math.min(placeOf(values, this.oriented(cutoff)), last)];
    const ranks = [below - Math.min(all / 10, below / 2), below + Math.min(all / 10, (all - below) / 2)];
    const edges = ranks.map((rank) => {
      const value = this.oriented(values[Math.min(placeOf(this.casesBefore, rank), last)]);
      return this.nearest(Number(value.toPrecision(2)));
    });
    const low = Math.min(...edges);
    const high = Math.max(...edges);
    return [
      low < cutoff ? low : (this.next(cutoff, -1) ?? cutoff),
      high > cutoff ? high : (this.next(cutoff, 1) ?? cutoff),
    ];
  }

  /**
   * A short number near the median of the largest tier that can be split; undefined if none can.
   * @param {number[]} edges
   * @returns {{value: number, tier: number} | undefined} The tier is counted from the lowest risk.
   */
  bestSplit(edges) {
    /** @param {number} value */
    const rankOf = (value) => {
      const [events, nonEvents] = this.below(value, false);
      return events + nonEvents;
    };
    const all = this.score.totals[0] + this.score.totals[1];
    const tierEnds = [0, ...edges.map(rankOf).sort((a, b) => a - b), all];
    const splits = this.values.map((value) => {
      const rank = rankOf(value);
      const tier = Math.max(1, placeOf(tierEnds, rank)) - 1;
      return { value, tier, smallerHalf: Math.min(rank - tierEnds[tier], tierEnds[tier + 1] - rank) };
    });
    const largest = splits.reduce((most, split) => Math.max(most, split.smallerHalf), 0);
    if (!largest) return undefined;
    const nearlyEven = splits.filter((split) => split.smallerHalf >= 0.8 * largest);
    return nearlyEven.sort((a, b) => digits(a.value) - digits(b.value) || b.smallerHalf - a.smallerHalf)[0];
  }
}
