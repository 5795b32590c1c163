// One score's rule, and its exact counts from look-ups in the stops.

import { everyEdge, tierNames } from "./words.js";

/** @import {Matrix, Rule, Score, Setting} from "./types.js" */
/** @typedef {"low" | "high"} Outer */
/** @typedef {Outer | number} Edge A number is a place among the inner edges of tiers. */

export const MOST_TIERS = 8;

/**
 * The first place whose value is at least this one.
 * @param {number[]} sorted
 * @param {number} value
 */
export function placeOf(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Tiers with these edges. One edge is a plain cutoff.
 * @param {number[]} edges
 * @param {string[] | null} names
 * @returns {Rule}
 */
function tiered(edges, names) {
  const [sorted, several] = [[...edges].sort((a, b) => a - b), edges.length > 1];
  return {
    low: sorted[0],
    high: sorted[sorted.length - 1],
    strict_positive: false,
    strict_negative: several,
    inner: several ? sorted.slice(1, -1) : null,
    names: several && names?.some(Boolean) ? names : null,
  };
}

/** @param {Rule} rule Whether it reads a second column. */
export const isCompound = (rule) => Boolean(rule.per_group || rule.second_test);

/**
 * @param {Rule} one
 * @param {Rule} other
 */
export const isSame = (one, other) =>
  Object.entries(one).every(
    ([key, value]) => JSON.stringify(value) === JSON.stringify(Reflect.get(other, key) ?? null),
  );

export class Model {
  /**
   * @param {Score} score
   * @param {Setting} setting
   * @param {((rule: Rule) => void) | null} send Tells Python the rule. A report has no Python.
   */
  constructor(score, setting, send) {
    this.score = score;
    this.names = score.names;
    this.sign = score.names.lower_is_event ? -1 : 1;
    const { values, before } = score.stops;
    /** @param {number} at A long score is passed over where the stop before it splits the cases alike. */
    const restful = (at) =>
      !at || String(values[at]).length <= 10 || before[0][at] + before[1][at] !== before[0][at - 1] + before[1][at - 1];
    /** The stops that the slider rests on, in the score's own units and ascending. */
    this.values = values.flatMap((value, at) => (restful(at) ? [this.sign * value + 0] : [])).sort((a, b) => a - b);
    this.send = send;
    /** @type {Map<number, number[][]>} Counts that Python has sent for values between the stops. */
    this.between = new Map();
    /** @type {(() => void)[]} */
    this.listeners = [];
    this.rule = setting.rule;
    this.setting = setting;
    this.told = setting.rule;
    this.origin = setting.origin;
    this.message = "";
    this.moving = false;
    this.frame = 0;
    this.receive(setting);
  }

  get isBand() {
    return this.rule.low < this.rule.high;
  }

  get isTiered() {
    return Boolean(this.rule.inner);
  }

  /** The edges that have a handle, ascending. @returns {Edge[]} */
  handled(rule = this.rule) {
    return rule.low < rule.high ? ["low", ...(rule.inner ?? []).keys(), "high"] : ["low"];
  }

  /** @param {Edge} edge */
  at(edge, rule = this.rule) {
    return typeof edge === "number" ? (rule.inner ?? [])[edge] : rule[edge];
  }

  /** @param {Rule} rule */
  isAt(rule) {
    return isSame(rule, this.rule);
  }

  /** @param {Setting} setting */
  receive(setting) {
    const { rule, origin, stops } = setting;
    for (const [at, value] of stops.values.entries()) {
      this.between.set(
        value,
        [stops.before, stops.through].map((rows) => rows.map((row) => row[at])),
      );
    }
    this.setting = setting;
    if (!this.moving) Object.assign(this, { rule, origin });
    this.changed();
  }

  draw() {
    for (const listener of this.listeners) listener();
  }

  /** Redraw at the next frame, once, however many moves come before it. */
  changed() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  /** @param {Partial<Rule>} change Its edges must be stops. */
  move(change) {
    const rule = { ...this.rule, ...change };
    if (JSON.stringify(rule) === JSON.stringify(this.rule)) return;
    Object.assign(this, { rule, origin: "Explored on these data", message: "", moving: true });
    this.changed();
  }

  /**
   * Move one edge. The edges of a band or of tiers stay a stop apart; a cutoff's go together.
   * @param {Edge} edge
   * @param {number} value
   */
  moveEdge(edge, value) {
    if (!this.isBand) return this.move({ low: value, high: value });
    const [edges, place] = [everyEdge(this.rule), this.handled().indexOf(edge)];
    const [under, over] = [edges[place - 1] ?? -Infinity, edges[place + 1] ?? Infinity];
    const held = value >= over ? this.beside(over, -1) : value <= under ? this.beside(under, 1) : value;
    if (held !== undefined && under < held && held < over) edges[place] = held;
    this.move(this.isTiered ? tiered(edges, this.rule.names) : { low: edges[0], high: edges[1] });
  }

  /**
   * The place of a tier along the axis, from its place in the order of risk, or the other way about.
   * @param {number} place
   */
  along(place) {
    return this.sign > 0 ? place : everyEdge(this.rule).length - place;
  }

  /** Split the largest tier that can be split, at a short number near its median. */
  addCutoff() {
    /** @param {number} value */
    const rank = (value) => {
      const [events, nonEvents] = this.below(value, false) ?? [];
      return events + nonEvents;
    };
    const [edges, [events, nonEvents]] = [everyEdge(this.rule), this.score.totals];
    if (edges.length >= MOST_TIERS - 1) return;
    const ranks = [0, ...edges.map(rank).sort((a, b) => a - b), events + nonEvents];
    const splits = this.values.map((value) => {
      const here = rank(value);
      const next = Math.max(1, placeOf(ranks, here));
      return { value, tier: next - 1, smaller: Math.min(here - ranks[next - 1], ranks[next] - here) };
    });
    const most = splits.reduce((largest, { smaller }) => Math.max(largest, smaller), 0);
    if (!most) return this.say("Each tier holds a single score, so none can be split.");
    const { value, tier } = splits
      .filter(({ smaller }) => smaller >= 0.8 * most)
      .reduce((a, b) => ((String(b.value).length - String(a.value).length || a.smaller - b.smaller) < 0 ? b : a));
    const names = this.rule.names && [...this.rule.names];
    names?.splice(tier + 1, 0, "");
    this.move(tiered([...edges, value], names));
    this.commit();
  }

  /** Join the two tiers beside an edge. @param {number} place Among the ascending edges. */
  removeCutoff(place) {
    const upper = Math.max(this.along(place), this.along(place + 1));
    const edges = everyEdge(this.rule).filter((_, at) => at !== place);
    this.move(tiered(edges, this.rule.names?.filter((_, at) => at !== upper) ?? null));
    this.commit();
  }

  /**
   * As `type`, for one edge of tiers.
   * @param {number} place Among the ascending edges.
   * @param {number} typed
   */
  typeCutoff(place, typed) {
    const value = this.send || this.below(typed, false) ? typed : this.nearest(typed);
    const others = everyEdge(this.rule).filter((_, at) => at !== place);
    if (others.includes(value)) return this.say("Another cutoff has that value. The rule is unchanged.");
    const rule = tiered([...others, value], this.rule.names);
    if (this.below(value, false)) this.move(rule);
    else this.send?.(rule);
    if (value !== typed) this.say(`Snapped to ${value}, the nearest value with exact counts in this report.`);
    this.commit();
  }

  /**
   * @param {number} tier From the lowest risk.
   * @param {string} name A blank gives back the usual name.
   */
  rename(tier, name) {
    const names = tierNames(this.rule).map((_, at) => (at === tier ? name.trim() : (this.rule.names?.[at] ?? "")));
    const rule = tiered(everyEdge(this.rule), names);
    if (new Set(tierNames(rule)).size < names.length) return this.say("Another tier has that name. Give each its own.");
    this.move(rule);
    this.commit();
  }

  /** As `tier_matrices` in Python, though of the weights alone. @returns {Matrix[]} */
  tiers() {
    const [events, nonEvents] = this.score.totals;
    const cuts = everyEdge(this.rule).map((edge) => this.below(edge, false) ?? []);
    const below = [[0, 0], ...(this.sign > 0 ? cuts : cuts.reverse()), [events, nonEvents]];
    const each = below.slice(1).map(([had, hadNot], at) => {
      const [fn, tn] = below[at];
      return {
        tp: events - had,
        fp: nonEvents - hadNot,
        fn,
        tn,
        equivocal_events: had - fn,
        equivocal_non_events: hadNot - tn,
      };
    });
    const pairs = each.slice(1).map(({ equivocal_events: tp, equivocal_non_events: fp }, at) => {
      const { equivocal_events: fn, equivocal_non_events: tn } = each[at];
      return { tp, fp, fn, tn, equivocal_events: 0, equivocal_non_events: 0 };
    });
    return [...each, ...pairs];
  }

  /** Send the rule of a move in progress, unless Python has it already. */
  tell() {
    if (this.moving && this.told !== this.rule) this.send?.(this.rule);
    this.told = this.rule;
  }

  commit() {
    if (this.moving) this.send?.(this.rule);
    this.moving = false;
  }

  /**
   * Set typed edges. Where the browser cannot count them exactly, Python does, or else they snap to a stop.
   * @param {number} low
   * @param {number} high
   */
  type(low, high) {
    if ([low, high].every((value) => this.below(value, false))) this.move({ low, high });
    else if (this.send) this.send({ ...this.rule, low, high });
    else {
      const [first, second] = [low, high].map((value) => (this.below(value, false) ? value : this.nearest(value)));
      this.move({ low: first, high: second });
      this.say(`Snapped to ${first === low ? second : first}, the nearest value with exact counts in this report.`);
    }
    this.commit();
  }

  /** @param {string} message */
  say(message) {
    this.message = message;
    this.changed();
  }

  /** @param {number} value */
  nearest(value) {
    const place = Math.min(placeOf(this.values, value), this.values.length - 1);
    return place > 0 && value - this.values[place - 1] < this.values[place] - value
      ? this.values[place - 1]
      : this.values[place];
  }

  /**
   * The next stop above (1) or below (-1) a value.
   * @param {number} value
   * @param {number} direction
   * @returns {number | undefined}
   */
  beside(value, direction) {
    const place = placeOf(this.values, value);
    return this.values[direction < 0 ? place - 1 : place + Number(this.values[place] === value)];
  }

  /**
   * Events, non-events and outranked pairs on the negative side of a value; undefined if they are not known here.
   * @param {number} value
   * @param {boolean} inclusive
   * @returns {number[] | undefined}
   */
  below(value, inclusive) {
    const { values, before, through, complete } = this.score.stops;
    const oriented = this.sign * value + 0;
    const place = placeOf(values, oriented);
    if (values[place] === oriented) return (inclusive ? through : before).map((row) => row[place]);
    const sent = this.between.get(oriented)?.[Number(inclusive)];
    if (sent || !complete) return sent;
    // Results beyond a limit lie a hair past its stop, on one side or the other.
    const lower = this.score.limits.some(
      ({ sign, value: limit }) => this.sign * limit === values[place] && sign === (this.sign > 0 ? "<" : ">"),
    );
    if (lower) return place ? through.map((row) => row[place - 1]) : [0, 0, 0];
    return place < values.length ? before.map((row) => row[place]) : this.score.totals;
  }

  /** The edge of the negative calls, then that of the positive calls. @returns {Outer[]} */
  get edges() {
    return this.sign > 0 ? ["low", "high"] : ["high", "low"];
  }

  /**
   * Whether a case exactly on this edge falls on its negative side.
   * @param {Edge} edge
   * @param {Rule} rule
   */
  inclusive(edge, rule = this.rule) {
    return rule.low < rule.high && edge === this.edges[0] ? !rule.strict_negative : rule.strict_positive;
  }

  /**
   * The matrix, and the ROC area among the cases with an answer.
   * @param {Rule} rule
   * @returns {{matrix: Matrix, auc: number | null}}
   */
  count(rule = this.rule) {
    const [events, nonEvents, pairs] = this.score.totals;
    const [negative, positive] = this.edges.map((edge) => this.below(rule[edge], this.inclusive(edge, rule)));
    if (!negative || !positive) throw new Error("The rule is not on a stop.");
    const [fn, tn, pairsBelow] = negative;
    const [tp, fp] = [events - positive[0], nonEvents - positive[1]];
    const matrix = { tp, fp, fn, tn, equivocal_events: events - tp - fn, equivocal_non_events: nonEvents - fp - tn };
    const possible = (tp + fn) * (fp + tn);
    return {
      matrix,
      auc: possible ? (pairsBelow + pairs - positive[2] - tp * matrix.equivocal_non_events) / possible : null,
    };
  }

  /** The single cutoff that a band is compared with: its middle, or the stop nearest to that. */
  get middle() {
    const exact = Number((this.rule.low / 2 + this.rule.high / 2).toPrecision(15));
    const value = this.below(exact, false) ? exact : this.nearest(exact);
    return { ...this.rule, low: value, high: value };
  }

  /** A band around the cutoff that takes a tenth of all cases from each side, or half of that side if less. */
  get surroundingBand() {
    const { values, before } = this.score.stops;
    const cases = values.map((_, at) => before[0][at] + before[1][at]);
    const here = cases[Math.min(placeOf(values, this.sign * this.rule.low), values.length - 1)];
    const all = this.score.totals[0] + this.score.totals[1];
    const [low, high] = [here - Math.min(all / 10, here / 2), here + Math.min(all / 10, (all - here) / 2)]
      .map((target) => this.sign * values[Math.min(placeOf(cases, target), values.length - 1)] + 0)
      .map((edge) => this.nearest(Number(edge.toPrecision(2))))
      .sort((a, b) => a - b);
    const centre = this.rule.low;
    return {
      low: low < centre ? low : (this.beside(centre, -1) ?? centre),
      high: high > centre ? high : (this.beside(centre, 1) ?? centre),
    };
  }
}
