// One score's thresholds: how they are moved and edited, and their exact counts.

import { EXPLORED, LiveModel, MOVED_IN_VIEW } from "./live_model.js";
import { matricesAt } from "./matrix_cells.js";
import { MOST_TIERS, parseThresholds, Thresholds, Tiers, tiersAt } from "./rule_types.js";
import { ScoreStops } from "./score_stops.js";

/** @import {Matrices} from "./matrix_cells.js" */
/** @import {Rule} from "./rule_types.js" */
/** @import {Score, Setting} from "./types.js" */

export class ScoreModel extends LiveModel {
  /** @type {WeakMap<Thresholds, Matrices>} Many parts of a view ask in each frame. */
  #counted = new WeakMap();
  /** @type {Thresholds | undefined} The last that Python was told of in mid-drag. */
  #toldRule;
  /** @type {ScoreModel | undefined} The development cases at this rule, where they are drawn behind. */
  backdrop;

  /**
   * @param {Score} score
   * @param {Setting} setting
   * @param {((rule: Rule) => void) | null} send
   */
  constructor(score, setting, send) {
    super(setting, send);
    this.score = score;
    this.names = score.names;
    this.totals = score.totals;
    this.stops = new ScoreStops(score);
    this.rule = parseThresholds(setting.rule);
    this.origin = setting.origin;
    this.message = "";
    /** Whether the rule has moved since Python was last told that it had come to rest. */
    this.isMoving = false;
    this.receive(setting);
  }

  get hasTiers() {
    return this.rule.kind === "tiers";
  }

  get hasMiddleRow() {
    return this.rule.hasMiddle;
  }

  /** Whether the rule is the one that Python's setting is for. */
  get isSettled() {
    return this.rule.key === this.settledRule.key;
  }

  get matrix() {
    return this.matricesOf(this.rule).matrix;
  }

  /**
   * The matrices of any thresholds whose edges can be counted.
   * @param {Thresholds} rule
   */
  matricesOf(rule) {
    const matrices = this.#counted.get(rule) ?? matricesAt(this.stops.belowEdges(rule), this.totals);
    this.#counted.set(rule, matrices);
    return matrices;
  }

  /**
   * The pairs of an event that gets an answer and a non-event that it outranks.
   * @param {Thresholds} rule
   */
  outrankedPairs(rule) {
    const pairsBelow = this.stops.belowEdges(rule).map(([, , pairs]) => pairs);
    return pairsBelow[0] + this.totals[2] - pairsBelow[pairsBelow.length - 1];
  }

  /**
   * A tier's place along the axis from its place in the order of risk, or the other way about.
   * @param {number} place
   */
  alongAxis(place) {
    return this.names.lower_is_event ? this.rule.edges.length - place : place;
  }

  /** The single cutoff that a band is compared with: its middle, or the stop nearest to that. */
  get middleCutoff() {
    return this.rule.withEdges([this.stops.countable(this.rule.middle)]);
  }

  /** The band that a cutoff opens into. */
  get surroundingBand() {
    return this.rule.withEdges(this.stops.bandAround(this.rule.low));
  }

  /** What the user should know of the rule: the last message, or that an edge lies beyond an assay's limit. */
  get warning() {
    if (this.message) return this.message;
    const limit = this.score.limits.find(({ sign, value }) => this.#splitsLimit(sign, value));
    return limit ? `An edge lies inside the range “${limit.sign}${limit.value}”, so those calls are a guess.` : "";
  }

  /**
   * Whether an edge divides the range of a result such as "<0.01", whose true score could be on either side.
   * @param {string} sign
   * @param {number} limit
   */
  #splitsLimit(sign, limit) {
    const { low, high } = this.rule;
    const cuts = this.stops.cuts(this.rule);
    /**
     * Whether a score exactly on an edge goes with the lower scores.
     * @param {number} edge
     */
    const goesDown = (edge) => cuts.some((cut) => cut.value === edge && cut.inclusive !== this.names.lower_is_event);
    if (sign === ">") return high > limit;
    if (sign === "≥") return high > limit || (high === limit && goesDown(high));
    const isBelowZero = high < 0 || (high === 0 && !goesDown(high));
    if (limit > 0 && isBelowZero) return false; // the range of such a result ends at zero
    return low < limit || (sign === "≤" && low === limit && !goesDown(low));
  }

  /**
   * Take a setting from Python. A late one does not move a handle in mid-drag.
   * @param {Setting} setting
   */
  receive(setting) {
    this.keep(setting);
    if (setting.stops) this.stops.learn(setting.stops);
    if (!this.isMoving) {
      this.rule = parseThresholds(setting.rule);
      this.origin = setting.origin;
    }
    this.requestDraw();
  }

  /** @param {string} message */
  say(message) {
    this.message = message;
    this.requestDraw();
  }

  /**
   * Show other thresholds, without telling Python yet.
   * @param {Thresholds} rule Its edges must be countable.
   */
  move(rule) {
    if (rule.key === this.rule.key) return;
    this.rule = rule;
    this.origin = this.score.side === "validation" ? MOVED_IN_VIEW : EXPLORED;
    this.message = "";
    this.isMoving = true;
    this.requestDraw();
  }

  /** End a move, and tell Python where. */
  commit() {
    if (this.isMoving) this.send?.(this.rule);
    this.isMoving = false;
  }

  /** Tell Python of a move in progress, unless it has this rule already. */
  tellProgress() {
    if (this.isMoving && this.#toldRule !== this.rule) this.send?.(this.rule);
    this.#toldRule = this.rule;
  }

  /**
   * Take up a rule at once. A nested one needs another view, which Python must send.
   * @param {Rule} rule
   */
  use(rule) {
    if (rule instanceof Thresholds) {
      this.move(rule);
      this.commit();
    } else this.send?.(rule);
  }

  /**
   * Move one edge, but keep it a stop away from its neighbours.
   * @param {number} place Among the ascending edges.
   * @param {number} value
   */
  moveEdge(place, value) {
    const { edges } = this.rule;
    const under = edges[place - 1] ?? -Infinity;
    const over = edges[place + 1] ?? Infinity;
    /** @type {number | undefined} */
    let held = value;
    if (value >= over) held = this.stops.next(over, -1);
    else if (value <= under) held = this.stops.next(under, 1);
    if (held !== undefined && under < held && held < over) this.move(this.rule.withEdges(edges.with(place, held)));
  }

  /**
   * Set one edge to a typed value. If the browser cannot count that exactly, Python does, or else it snaps.
   * @param {number} place Among the ascending edges.
   * @param {number} typed
   */
  typeEdge(place, typed) {
    const value = this.send ? typed : this.stops.countable(typed);
    const edges = this.rule.edges.with(place, value);
    if (this.hasTiers) {
      if (new Set(edges).size < edges.length) return this.say("Another cutoff has that value. The rule is unchanged.");
      edges.sort((a, b) => a - b);
    } else if (edges[0] > edges[edges.length - 1]) {
      return this.say("The band's low edge cannot be above its high edge. The rule is unchanged.");
    }

    const rule = this.rule.withEdges(edges);
    if (this.stops.canCount(value)) this.move(rule);
    else this.send?.(rule);
    if (value !== typed) this.say(`Snapped to ${value}, the nearest value with exact counts in this report.`);
    this.commit();
  }

  get #givenNames() {
    return this.rule instanceof Tiers ? this.rule.givenNames : [];
  }

  get canAddCutoff() {
    return this.rule.kind !== "band" && this.rule.edges.length < MOST_TIERS - 1;
  }

  /** Split the largest tier that can be split. */
  addCutoff() {
    if (!this.canAddCutoff) return;
    const split = this.stops.bestSplit(this.rule.edges);
    if (!split) return this.say("Each tier holds a single score, so none can be split.");
    this.use(tiersAt([...this.rule.edges, split.value], this.#givenNames.toSpliced(split.tier + 1, 0, "")));
  }

  /**
   * Join the two tiers beside an edge, under the lower one's name.
   * @param {number} place Among the ascending edges.
   */
  removeCutoff(place) {
    const upperTier = Math.max(this.alongAxis(place), this.alongAxis(place + 1));
    this.use(tiersAt(this.rule.edges.toSpliced(place, 1), this.#givenNames.toSpliced(upperTier, 1)));
  }

  /**
   * @param {number} tier From the lowest risk.
   * @param {string} name A blank gives back the usual name.
   */
  renameTier(tier, name) {
    const names = this.rule.tierNames.map((_, place) => this.#givenNames[place] ?? "");
    const rule = tiersAt(this.rule.edges, names.with(tier, name.trim()));
    if (new Set(rule.tierNames).size < names.length) return this.say("Another tier has that name. Give each its own.");
    this.use(rule);
  }
}
