// A rule that reads a second column: a model for each group or test, and the one matrix that they come to.

import { EVENTS, NON_EVENTS } from "./formulas.js";
import { isSame, Model, placeOf } from "./model.js";

/** @import {Matrix, Parts, Rule, Score, Setting} from "./types.js" */

const NO_STOPS = { values: [], before: [], through: [], complete: false };

/**
 * The least rank past each edge: the negative calls' and the positive calls'.
 * @param {Model} model
 */
const thresholds = (model) =>
  model.edges.map(
    (edge) => 2 * placeOf(model.score.stops.values, model.sign * model.rule[edge]) + 1 + Number(model.inclusive(edge)),
  );

/**
 * Moves those who lack a second result to the negative and the positive ones, in proportion, and returns how many.
 * @param {Float64Array} sizes
 * @param {number} negative The place of the negative ones. The lacking are two on, and the positive four.
 */
function shareOut(sizes, negative) {
  const lacking = sizes[negative + 2];
  const tested = sizes[negative] + sizes[negative + 4];
  if (!tested) return 0;
  sizes[negative] *= 1 + lacking / tested;
  sizes[negative + 4] *= 1 + lacking / tested;
  sizes[negative + 2] = 0;
  return lacking;
}

export class Compound {
  /**
   * @param {Score} score
   * @param {Parts} data
   * @param {Setting} setting
   * @param {((rule: Rule) => void) | null} send
   */
  constructor(score, data, setting, send) {
    this.score = score;
    this.names = score.names;
    this.data = data;
    this.setting = setting;
    this.send = send;
    this.joinedAs = setting.rule.second_test?.joined ?? "";
    this.isTiered = false;
    /** @type {(() => void)[]} */
    this.listeners = [];
    this.frame = 0;
    /** @type {{of: unknown[], rule: Rule, matrix: Matrix, routes: number[][][], stoodFor: number} | undefined} */
    this.known = undefined;
    /** @type {(Model | null)[]} */
    this.parts = data.parts.map(
      (part, place) => part && new Model(part, this.own(place), send && ((rule) => send(this.joined(place, rule)))),
    );
    this.models = this.parts.filter((part) => part !== null);
    for (const model of this.models) model.changed = () => this.changed();
  }

  /** One part's share of the setting. @param {number} place @returns {Setting} */
  own(place) {
    const { rule, origin, parts } = this.setting;
    const own = rule.per_group?.rules[place] ??
      (place ? rule.second_test?.rule : undefined) ?? { ...rule, second_test: null };
    return { rule: own, origin, stops: parts?.[place] ?? NO_STOPS, pins: [] };
  }

  /**
   * The whole rule, with another in one place if that is given.
   * @param {number} [place]
   * @param {Rule} [instead]
   * @returns {Rule}
   */
  joined(place, instead) {
    const { per_group, second_test } = this.setting.rule;
    const rules = this.parts.map((part, at) => (at === place ? instead : part?.rule) ?? this.own(at).rule);
    if (per_group) return { ...rules[0], per_group: { ...per_group, rules } };
    const joined = rules[0].low < rules[0].high ? "in turn" : this.joinedAs;
    return { ...rules[0], second_test: second_test && { ...second_test, rule: rules[1], joined } };
  }

  /** Worked out once for each move. */
  get now() {
    const of = [this.setting, this.joinedAs, ...this.models.map((model) => model.rule)];
    if (this.known?.of.every((each, at) => each === of[at])) return this.known;
    const rule = this.joined();
    this.known = { of, rule, ...(rule.second_test ? this.inTurn(rule) : this.pooled()) };
    return this.known;
  }

  get rule() {
    return this.now.rule;
  }

  /** Whether its matrix has a middle row. */
  get isBand() {
    const { matrix } = this.now;
    return matrix.equivocal_events + matrix.equivocal_non_events > 0;
  }

  get origin() {
    return this.isAt(this.setting.rule) ? this.setting.origin : "Explored on these data";
  }

  /** As `Rule.way` in Python. */
  way(rule = this.rule) {
    const joined = rule.second_test?.joined ?? "";
    return joined !== "in turn" ? joined : rule.low < rule.high ? "equivocals" : "positives";
  }

  /** @param {string} way */
  take(way) {
    const [first] = this.models;
    this.joinedAs = ["both", "either"].includes(way) ? way : "in turn";
    if (first.isBand !== (way === "equivocals"))
      first.move({ ...(first.isBand ? first.middle : first.surroundingBand), strict_negative: false });
    first.moving = false;
    this.send?.(this.rule);
    this.changed();
  }

  pooled() {
    const [events, nonEvents] = this.data.rest;
    /** @type {Matrix} */
    const matrix = { tp: 0, fp: 0, fn: 0, tn: 0, equivocal_events: events, equivocal_non_events: nonEvents };
    for (const model of this.models)
      for (const [cell, size] of Object.entries(model.count().matrix)) matrix[cell] += size;
    return { matrix, routes: [], stoodFor: 0 };
  }

  /**
   * `routes` has the events and non-events by the first test's call, and then by the second's. As in
   * `Source.sample_under`, those with a second result stand for those who need one and lack it.
   * @param {Rule} rule
   */
  inTurn(rule) {
    const [firsts, seconds, events, nonEvents, ranges] = this.data.pairs;
    const [[end, begin], [, cut]] = this.models.map(thresholds);
    /** @type {Float64Array[]} */
    const byRange = [];
    for (let at = 0; at < firsts.length; at++) {
      const first = firsts[at] < end ? 0 : firsts[at] < begin ? 6 : 12;
      const place = first + (seconds[at] < 0 ? 2 : seconds[at] < cut ? 0 : 4);
      byRange[ranges[at]] ??= new Float64Array(18);
      byRange[ranges[at]][place] += events[at];
      byRange[ranges[at]][place + 1] += nonEvents[at];
    }
    const { decides } = this.data.ways[this.way(rule)];
    const sums = new Float64Array(18);
    let stoodFor = 0;
    byRange.forEach((sizes) => {
      for (const first of decides) stoodFor += shareOut(sizes, 6 * first) + shareOut(sizes, 6 * first + 1);
      for (const [place, size] of sizes.entries()) sums[place] += size;
    });
    const routes = [0, 6, 12].map((first) => [0, 2, 4].map((second) => [...sums.slice(first + second).slice(0, 2)]));
    const matrix = Object.fromEntries([...EVENTS, ...NON_EVENTS].map((cell) => [cell, 0]));
    for (const [first, each] of routes.entries())
      for (const [second, sizes] of each.entries()) {
        const call = decides.includes(first) ? second : first;
        matrix[EVENTS[2 - call]] += sizes[0];
        matrix[NON_EVENTS[2 - call]] += sizes[1];
      }
    return { matrix, routes, stoodFor };
  }

  count() {
    return { matrix: this.now.matrix, auc: null };
  }

  /** @param {Rule} rule */
  isAt(rule) {
    return isSame(rule, this.rule);
  }

  /** @param {Setting} setting */
  receive(setting) {
    this.setting = setting;
    this.joinedAs = setting.rule.second_test?.joined ?? "";
    for (const [place, part] of this.parts.entries()) part?.receive(this.own(place));
  }

  draw() {
    for (const model of this.models) model.draw();
    for (const listener of this.listeners) listener();
  }

  changed() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  /** @param {string} message */
  say(message) {
    this.models[0].say(message);
  }

  tell() {
    for (const model of this.models) model.tell();
  }
}
