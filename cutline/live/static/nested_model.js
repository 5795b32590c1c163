// A rule with groups, a second test or both: a model for each of its parts, and the one matrix that they come to.

import { EXPLORED, LiveModel } from "./live_model.js";
import { emptyMatrix, hasEquivocals } from "./matrix_cells.js";
import { countRoutes, countTestedByBin, pooledMatrix } from "./nested_counts.js";
import { IN_TURN } from "./rule_types.js";
import { ScoreModel } from "./score_model.js";

/** @import {Routes} from "./nested_counts.js" */
/** @import {Rule, Thresholds} from "./rule_types.js" */
/** @import {Matrix, NestedScores, Score, Setting} from "./types.js" */
/** @typedef {{matrix: Matrix, groups: Matrix[], routes: Routes | null}} NestedCounts */

export class NestedModel extends LiveModel {
  /** The rule that the parts are put into. It has the groups, the second test and how that is joined. */
  #frame = this.settledRule;
  /** @type {{key: string, counts: NestedCounts} | undefined} */
  #counted;
  hasTiers = false;

  /**
   * @param {NestedScores} scores
   * @param {Setting} setting
   * @param {((rule: Rule) => void) | null} send
   */
  constructor(scores, setting, send) {
    super(setting, send);
    this.keep(setting);
    this.scores = scores;
    this.names = scores.names;
    this.totals = scores.totals;
    /** One for each part of the rule. A group with no case has null. */
    this.partModels = scores.parts.map((score, place) => (score ? this.#partModel(score, place) : null));
    this.models = this.partModels.filter((model) => model !== null);
  }

  /** @type {(score: Score, place: number) => ScoreModel} */
  #partModel(score, place) {
    /** @param {Rule} part */
    const sendPart = (part) => this.send?.(this.#frame.withParts(this.#parts.with(place, part.parts[0].thresholds)));
    const model = new ScoreModel(score, this.#partSetting(place), this.send ? sendPart : null);
    model.requestDraw = () => this.requestDraw(); // a move of any part changes what the others show
    return model;
  }

  /** @type {(place: number) => Setting} */
  #partSetting(place) {
    const { origin, cell_words, part_stops } = this.setting;
    const { thresholds } = this.settledRule.parts[place];
    return { rule: thresholds.flat(), origin, cell_words, stops: part_stops?.[place] ?? null, pins: [] };
  }

  /**
   * The thresholds of each part, as they now stand.
   * @returns {Thresholds[]}
   */
  get #parts() {
    return this.#frame.parts.map((part, place) => this.partModels[place]?.rule ?? part.thresholds);
  }

  /** @returns {Rule} */
  get rule() {
    return this.#frame.withParts(this.#parts);
  }

  /** The rule's counts, which are worked out once for each move. */
  get counts() {
    const key = `${this.#frame.key} ${this.models.map((model) => model.rule.key)}`;
    if (this.#counted?.key !== key) this.#counted = { key, counts: this.#count() };
    return this.#counted.counts;
  }

  /** @returns {NestedCounts} */
  #count() {
    const { second_test: table, ungrouped } = this.scores;
    const way = this.rule.secondStep?.way;
    const lastModel = this.models[this.models.length - 1];
    const routes = table && way ? countRoutes(table, this.partModels.slice(0, -1), lastModel, way) : null;
    const groups = routes?.groups ?? this.partModels.map((model) => model?.matrix ?? emptyMatrix());
    return { matrix: pooledMatrix(groups, ungrouped), groups, routes };
  }

  /**
   * The events and the non-events that get the second test, in each bin of its histogram.
   * @param {number} axis The histogram's place among those of the second score.
   */
  testedByBin(axis) {
    const table = this.scores.second_test;
    const step = this.rule.secondStep;
    if (!table || !step) throw new Error("The rule has no second test.");
    const size = this.models[this.models.length - 1].score.histograms[axis].left.length;
    return countTestedByBin(table, this.partModels.slice(0, -1), step.way, { axis, size });
  }

  get matrix() {
    return this.counts.matrix;
  }

  get hasMiddleRow() {
    return hasEquivocals(this.matrix);
  }

  /** Whether the first test has a band, for everyone or in any group. */
  get hasBands() {
    return this.#parts.some((thresholds) => thresholds.hasMiddle);
  }

  /** Whether the rule is the one that Python's setting is for. */
  get isSettled() {
    return this.rule.key === this.settledRule.key;
  }

  get origin() {
    return this.isSettled ? this.setting.origin : EXPLORED;
  }

  get warning() {
    return this.models.map((model) => model.warning).find(Boolean) ?? "";
  }

  /**
   * Whether the second test decides after this call of the first.
   * @param {number} call
   */
  isDecidedBySecond(call) {
    const way = this.rule.secondStep?.way;
    return Boolean(way && this.scores.second_test?.ways[way].decides.includes(call));
  }

  /**
   * Give each part on the score a band, or else a cutoff.
   * @param {boolean} wanted
   */
  setBands(wanted) {
    this.#adopt(this.#frame.withParts(this.#partsWithBands(wanted)));
  }

  /**
   * Use the second test in another way, with the bands or cutoffs that this needs.
   * @param {string} way
   */
  setWay(way) {
    const joined = ["both", "either"].includes(way) ? way : IN_TURN;
    const step = this.#frame.secondStep;
    if (step) this.#adopt(step.withParts(this.#partsWithBands(way === "equivocals"), joined));
  }

  /** @type {(wanted: boolean) => Thresholds[]} */
  #partsWithBands(wanted) {
    return this.rule.parts.map(({ thresholds, isSecondTest }, place) => {
      if (isSecondTest || thresholds.hasMiddle === wanted) return thresholds;
      const model = this.partModels[place];
      if (!model) return thresholds.withEdges([thresholds.middle]);
      return (wanted ? model.surroundingBand : model.middleCutoff).withComparison({ strictNegative: false });
    });
  }

  /**
   * Show a rule with the same parts, and tell Python of it once.
   * @param {Rule} rule
   */
  #adopt(rule) {
    this.#frame = rule;
    for (const [place, model] of this.partModels.entries()) {
      if (!model) continue;
      model.move(rule.parts[place].thresholds);
      model.isMoving = false;
    }
    this.send?.(rule);
    this.requestDraw();
  }

  /**
   * Take up any rule. Python must count it first, and may need to send another view.
   * @param {Rule} rule
   */
  use(rule) {
    this.send?.(rule);
  }

  /** @param {Setting} setting */
  receive(setting) {
    this.keep(setting);
    this.#frame = this.settledRule;
    for (const [place, model] of this.partModels.entries()) model?.receive(this.#partSetting(place));
  }

  draw() {
    for (const model of this.models) model.draw();
    super.draw();
  }

  /** @param {string} message */
  say(message) {
    this.models[0].say(message);
  }

  tellProgress() {
    for (const model of this.models) model.tellProgress();
  }
}
