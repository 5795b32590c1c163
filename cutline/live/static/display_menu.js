// The Display menu: how histograms are drawn. Its choices hold on every page, and over a reload.

import { switches } from "./display_switches.js";
import { choice, el, setShown } from "./dom.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Score} from "./types.js" */

const HEIGHTS = "heights";
const LOOK = "look";
const GAP_PIXELS = 4;
/** @type {Record<string, string>} */
const LOOK_LABELS = { mirrored: "Mirrored", overlaid: "Overlaid", dots: "Dots" };

/** Whether a logarithmic axis suits a score depends on the score, so each has its own switch. @param {Score} score */
const axisKey = (score) => `axis of ${score.names.score}`;

/** @param {Score} score */
const looksOf = (score) => Object.keys(score.histograms[0].figures);

/** @param {Score} score */
const allowsLog = (score) => score.histograms.length > 1;

/**
 * A line of the menu, under its name.
 * @param {string} name
 * @param {Node[]} controls
 */
export const menuLine = (name, ...controls) =>
  el("div", { class: "menu-line" }, el("span", { class: "muted" }, name), el("div", {}, ...controls));

/**
 * A button that opens a panel under its right end. The panel is in the top layer, so nothing clips it.
 * @param {string} label
 * @param {Node[]} lines
 */
function popoverMenu(label, lines) {
  const panel = el("div", { class: "display-menu", popover: "", role: "group", "aria-label": label }, ...lines);
  const opener = el("button", { type: "button", class: "opener" }, label);
  opener.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", () => {
    const { bottom, right } = opener.getBoundingClientRect();
    panel.style.top = `${bottom + GAP_PIXELS}px`;
    panel.style.setProperty("--right", `${document.documentElement.clientWidth - right}px`);
  });
  return el("span", { class: "options" }, opener, panel);
}

/** How some histograms are drawn. They share one look and one kind of height, so that they can be compared. */
export class Display {
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {ScoreModel[]} models
   * @param {boolean} isFixed Whether the visitor's choices are set aside and there is no menu, as in a lesson.
   */
  constructor(models, isFixed = Boolean(models[0].setting.fixed_display)) {
    this.scores = models.map((model) => model.score);
    this.isFixed = isFixed;
    this.beginsWithShares = models[0].setting.shares ?? this.scores.some((score) => score.has_rare_class);
    this.looks = looksOf(this.scores[0]).filter((look) => this.scores.every((score) => looksOf(score).includes(look)));
  }

  /** @param {string} key */
  #chosen(key) {
    return this.isFixed ? undefined : switches.get(key);
  }

  /** Whether each bar is a share of its class. */
  get showsShares() {
    const chosen = this.#chosen(HEIGHTS);
    return chosen ? chosen === "shares" : this.beginsWithShares;
  }

  /** The chosen look, if every score has it. Several scores have no room to begin as dots. */
  get look() {
    const chosen = this.#chosen(LOOK);
    if (chosen && this.looks.includes(chosen)) return chosen;
    return this.scores.length === 1 ? this.scores[0].look : "mirrored";
  }

  /** @param {Score} score */
  isLog(score) {
    const chosen = this.#chosen(axisKey(score));
    return allowsLog(score) && (chosen ? chosen === "log" : score.log);
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * A switch that keeps its choice under some keys.
   * @param {string} name
   * @param {Record<string, string>} labels By the value that is kept.
   * @param {string[]} keys
   * @param {string | undefined} current
   */
  #switchLine(name, labels, keys, current) {
    const values = Object.keys(labels);
    /** @param {number} place */
    const choose = (place) => {
      for (const key of keys) switches.set(key, values[place]);
      for (const listener of this.#listeners) listener();
    };
    return menuLine(name, choice(name, Object.values(labels), choose, values.indexOf(current ?? "")).element);
  }

  #lookLine() {
    if (this.looks.length < 2) return [];
    const labels = Object.fromEntries(this.looks.map((look) => [look, LOOK_LABELS[look]]));
    return [this.#switchLine("Classes", labels, [LOOK], this.look)];
  }

  #heightLine() {
    const labels = { counts: "Counts", shares: "% of class" };
    const line = this.#switchLine("Bars", labels, [HEIGHTS], this.showsShares ? "shares" : "counts");
    line.title = "Each bar as a share of its own class keeps a rare class in view";
    const update = () => setShown(line, this.look !== "dots");
    this.onChange(update);
    update();
    return line;
  }

  /** Where the scores begin on different axes, neither button is pressed. */
  #axisLine() {
    const scores = this.scores.filter(allowsLog);
    if (!scores.length) return [];
    const axes = [...new Set(scores.map((score) => (this.isLog(score) ? "log" : "linear")))];
    const current = axes.length === 1 ? axes[0] : undefined;
    return [this.#switchLine("Axis", { linear: "Linear", log: "Log" }, scores.map(axisKey), current)];
  }

  /**
   * The menu, or nothing where the display is fixed.
   * @param {Node[]} furtherLines
   */
  menu(...furtherLines) {
    if (this.isFixed) return "";
    return popoverMenu("Display", [...this.#lookLine(), this.#heightLine(), ...this.#axisLine(), ...furtherLines]);
  }
}
