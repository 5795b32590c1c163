// "More rules": the one way to add tiers, groups or a second test to a rule, and to take them away.
// It asks for the kind of rule first, and then for any column.

import { button, el, setAttributes, setShown } from "./dom.js";
import { scoreText } from "./rule_text.js";
import { Thresholds } from "./rule_types.js";
import { ScoreModel } from "./score_model.js";

/** @import {Model} from "./live_model.js" */
/** @import {Host, OfferedColumn} from "./types.js" */
/**
 * @typedef {object} RuleKind One line of the menu's first step.
 * @property {string} label
 * @property {string} meaning
 * @property {(column: string) => void} take
 * @property {{question: string, columns: OfferedColumn[]}} [asks] For a kind that needs a column.
 */

const LABEL = "More rules";
const MOST_WITHOUT_SEARCH = 8;
const MARGIN_PIXELS = 8;
const LEAST_ROOM_PIXELS = 300;

/**
 * Adding tiers to a cutoff, or going back from tiers to the cutoff of the highest.
 * @param {Model} model
 * @returns {RuleKind[]}
 */
function tierKinds(model) {
  if (!(model instanceof ScoreModel)) return [];
  const { rule, names } = model;
  if (model.hasTiers) {
    const cutoff = names.lower_is_event ? rule.low : rule.high;
    const meaning = `Keep one cutoff, at ${scoreText(names, cutoff)}`;
    return [{ label: "Remove the tiers", meaning, take: () => model.use(new Thresholds([cutoff])) }];
  }
  if (rule.hasMiddle || !model.stops.bestSplit(rule.edges)) return [];
  return [{ label: "Tiers of risk", meaning: "Low, intermediate and high", take: () => model.addCutoff() }];
}

/**
 * Adding groups or a second test where the data have a column for it, or taking either away.
 * @param {Model} model
 * @param {NonNullable<Host["ask"]>} ask Takes a key of `_CHANGES` in `rule_controls.py`.
 * @returns {RuleKind[]}
 */
function columnKinds({ rule, setting: { offers } }, ask) {
  const hasBand = rule.parts.some((part) => part.thresholds.hasMiddle);
  const edges = hasBand ? "band" : "cutoff";
  /** @type {RuleKind[]} */
  const kinds = [];
  if (!rule.byGroup && offers?.groups.length) {
    kinds.push({
      label: `A ${edges} for each group`,
      meaning: "Such as one for women and one for men",
      asks: { question: "Which column has the groups?", columns: offers.groups },
      take: (column) => ask("groups", column),
    });
  }
  if (!rule.secondStep && offers?.second.length) {
    kinds.push({
      label: "A second test",
      meaning: hasBand ? "To settle the equivocal results" : "To confirm the positives, or beside the first test",
      asks: { question: "Which column is the second test?", columns: offers.second },
      take: (column) => ask("second", column),
    });
  }
  if (rule.byGroup) {
    kinds.push({ label: "Remove the groups", meaning: `One ${edges} for everyone`, take: () => ask("no groups", "") });
  }
  if (rule.secondStep) {
    kinds.push({ label: "Remove the second test", meaning: "Keep the first alone", take: () => ask("no second", "") });
  }
  return kinds;
}

/** @type {(label: string, detail: string, action: () => void) => HTMLButtonElement} */
function menuLine(label, detail, action) {
  const line = button("", action, { class: "line" });
  line.append(el("b", {}, label), " ", el("small", {}, detail));
  return line;
}

/**
 * A box that narrows a list as it is typed in. Enter takes the first line that is left.
 * @param {OfferedColumn[]} columns
 * @param {HTMLElement[]} lines One for each column.
 */
function searchBox(columns, lines) {
  const input = el("input", { "aria-label": "Find a column", placeholder: "Find a column", autocomplete: "off" });
  input.addEventListener("input", () => {
    const typed = input.value.trim().toLowerCase();
    for (const [place, { name }] of columns.entries()) setShown(lines[place], name.toLowerCase().includes(typed));
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the key would go on to press the button that gets the focus back
    lines.find((line) => !line.hidden)?.click();
  });
  return input;
}

/** The button, and the sheet that it opens. The browser closes that on Escape, or on a press outside it. */
class RuleMenu {
  #sheet = el("div", { class: "rule-menu", popover: "", role: "dialog", "aria-label": LABEL });
  #opener = el("button", { type: "button", class: "opener", "aria-haspopup": "dialog" }, LABEL);
  element = el("span", {}, this.#opener, this.#sheet);

  /** @param {() => RuleKind[]} kinds Those that can be taken now. */
  constructor(kinds) {
    this.kinds = kinds;
    this.#opener.popoverTargetElement = this.#sheet;
    this.#sheet.addEventListener("keydown", (event) => this.#onKey(event));
    this.#sheet.addEventListener("beforetoggle", ({ newState }) => {
      if (newState !== "open") return;
      this.#place();
      this.#showKinds();
    });
  }

  /** Put the sheet under its button, or above it if there is little room. */
  #place() {
    const { left, top, bottom } = this.#opener.getBoundingClientRect();
    const roomBelow = innerHeight - bottom;
    const isAbove = roomBelow < Math.min(top, LEAST_ROOM_PIXELS);
    const side = isAbove ? `bottom: ${innerHeight - top}px` : `top: ${bottom}px`;
    const room = (isAbove ? top : roomBelow) - 2 * MARGIN_PIXELS;
    setAttributes(this.#sheet, { style: `${side}; --left: ${left}px; --room: ${room}px` });
  }

  #showKinds() {
    const lines = this.kinds().map((kind) => menuLine(kind.label, kind.meaning, () => this.#pick(kind)));
    lines[0]?.setAttribute("autofocus", "");
    this.#sheet.replaceChildren(...lines);
    lines[0]?.focus();
  }

  /** @param {RuleKind} kind */
  #pick(kind) {
    if (!kind.asks) return this.#take(kind, "");
    const { question, columns } = kind.asks;
    const lines = columns.map(({ column, name, detail }) => menuLine(name, detail, () => this.#take(kind, column)));
    const back = button("‹", () => this.#showKinds(), { "aria-label": "Back" });
    const search = columns.length > MOST_WITHOUT_SEARCH ? searchBox(columns, lines) : null;
    const list = el("div", { class: "columns" }, ...lines, el("p", { class: "muted" }, "No column has such a name."));
    this.#sheet.replaceChildren(el("div", { class: "question" }, back, question), search ?? "", list);
    const isTouched = matchMedia("(pointer: coarse)").matches; // its keyboard would cover the list
    (search && !isTouched ? search : lines[0]).focus();
  }

  /** @type {(kind: RuleKind, column: string) => void} */
  #take(kind, column) {
    this.#sheet.hidePopover();
    kind.take(column);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") event.stopPropagation(); // it closes the menu, and must not also end Present
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...this.#sheet.querySelectorAll("input, .line:not([hidden])")];
    const next = stops.at((stops.indexOf(/** @type {Element} */ (event.target)) + step) % stops.length);
    if (next instanceof HTMLElement) next.focus();
  }
}

/**
 * The menu, which shows only while it has something to offer. Tiers take neither groups nor a second test.
 * @param {Model} model
 * @param {NonNullable<Host["ask"]>} ask
 */
export function ruleMenu(model, ask) {
  const kinds = () => [...tierKinds(model), ...(model.hasTiers ? [] : columnKinds(model, ask))];
  const { element } = new RuleMenu(kinds);
  // Whether a tier can be split takes a search, which a drag must not repeat.
  let checkedFor = "";
  model.onDraw(() => {
    const { groups, second } = model.setting.offers ?? {};
    const state = [model.rule.parts[0].thresholds.kind, groups?.length, second?.length].join();
    if (state !== checkedFor) setShown(element, kinds().length > 0);
    checkedFor = state;
  });
  return element;
}
