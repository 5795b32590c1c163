// What the model of one score and that of a nested rule share: listeners, pins and the last word from Python.

import { whole } from "./formatting.js";
import { parseRule } from "./rule_types.js";

/** @import {Rule} from "./rule_types.js" */
/** @import {FlatPin, Setting} from "./types.js" */
/** @typedef {import("./score_model.js").ScoreModel | import("./nested_model.js").NestedModel} Model */
/** @typedef {Omit<FlatPin, "rule"> & {rule: Rule}} Pin */

export const EXPLORED = "Explored on these data";
export const MOVED_IN_VIEW = "Moved while the validation cases were shown";

export class LiveModel {
  /** @type {(() => void)[]} */
  #listeners = [];
  #isDrawDue = false;

  /**
   * @param {Setting} setting
   * @param {((rule: Rule) => void) | null} send Tells Python the rule. A report has no Python.
   */
  constructor(setting, send) {
    this.send = send;
    this.setting = setting;
    /** The rule that Python's setting is for. */
    this.settledRule = parseRule(setting.rule);
    /** @type {Pin[]} */
    this.pins = [];
  }

  /**
   * Keep a setting from Python, with its rules parsed.
   * @param {Setting} setting
   */
  keep(setting) {
    this.setting = setting;
    this.settledRule = parseRule(setting.rule);
    this.pins = setting.pins.map((pin) => ({ ...pin, rule: parseRule(pin.rule) }));
  }

  /**
   * What follows so many of a cell's cases, in the study's own words.
   * @param {string} cell
   * @param {number} count
   */
  cellNoun(cell, count) {
    const { one, many } = this.setting.cell_words[cell];
    return whole(count) === "1" ? one : many;
  }

  /** @param {() => void} listener Called at each frame in which something has changed. */
  onDraw(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => void} listener Called when Python has sent other pins. */
  onPins(listener) {
    let known = this.setting.pins;
    this.onDraw(() => {
      const { pins } = this.setting;
      const differ = pins !== known && JSON.stringify(pins) !== JSON.stringify(known);
      known = pins;
      if (differ) listener();
    });
  }

  draw() {
    for (const listener of this.#listeners) listener();
  }

  /** Draw at the next frame, once, however many moves come before it. */
  requestDraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.draw();
    });
  }
}
