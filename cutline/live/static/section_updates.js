// Keeps a section's numbers, words and marks with the rule in mid-drag. `live_sections.py` sends the data.

import { alertSumsAt } from "./alert_sums.js";
import { addMarks } from "./chart_marks.js";
import { addDial } from "./dial.js";
import { jsonIn, setAttributes, setText } from "./dom.js";
import { fractionText, intervalText, STYLES, valueText } from "./formatting.js";
import { run } from "./formula_runner.js";
import { hasEquivocals, tierPair } from "./matrix_cells.js";
import { callConditions, ruleText, tierSpans } from "./rule_text.js";
import { parseRule, Thresholds } from "./rule_types.js";
import { ScoreModel } from "./score_model.js";
import { SubsetCounts } from "./subset_counts.js";

/** @import {Model} from "./live_model.js" */
/** @import {Matrices} from "./matrix_cells.js" */
/** @import {Plot} from "./plot.js" */
/** @import {Rule} from "./rule_types.js" */
/** @import {Estimate, FlatRule, Formula, Names} from "./types.js" */
/** @typedef {number[]} Place A formula's place, a subset's and any tier. After the tiers come their pairs. */
/** @typedef {(place: Place) => Estimate} Evaluate */
/**
 * @typedef {object} SectionData
 * @property {Names} names
 * @property {string} side
 * @property {number[]} totals
 * @property {FlatRule} rule The rule that the section was written for.
 * @property {Matrices[]} at_rest At that rule: for all the cases, and then for each subset if there is a dial.
 * @property {boolean} has_subsets
 * @property {boolean} is_plain Whether the counts alone give the intervals.
 * @property {Formula[]} formulas
 * @property {Formula} [tier_pair]
 * @property {import("./subset_counts.js").Steps} [steps]
 * @property {import("./alert_sums.js").AlertTable[]} [alert_tables]
 */

/** @type {Model | null} The live view on this page. */
let leader = null;
/** @type {Set<LiveSection>} */
const sections = new Set();

const PAUSE = 150; // milliseconds

/**
 * Have every section on the page follow a model.
 * @param {Model} model
 * @returns {() => void} Ends its lead.
 */
export function leadSections(model) {
  leader = model;
  model.onDraw(() => {
    for (const section of sections) section.follow();
  });
  return () => {
    if (leader === model) leader = null;
  };
}

/**
 * Text that is equal for rules whose tables have the same rows.
 * @param {Rule} rule
 */
function tableShape(rule) {
  const hasBand = rule.parts.some((part) => part.thresholds.hasMiddle);
  return JSON.stringify([hasBand, rule.tierNames, rule.byGroup?.groups.column, rule.secondStep?.test.column]);
}

/**
 * Numbers that change width must not shift their table under the eye.
 * @param {HTMLTableElement} table
 */
function holdColumns(table) {
  const headings = [...table.rows[0].cells];
  const widths = headings.map((cell) => cell.getBoundingClientRect().width);
  table.style.width = `${table.getBoundingClientRect().width}px`;
  table.style.tableLayout = "fixed";
  for (const [column, cell] of headings.entries()) cell.style.width = `${widths[column]}px`;
}

/** @param {HTMLTableElement} table */
function releaseColumns(table) {
  for (const element of [table, ...table.rows[0].cells]) element.removeAttribute("style");
}

/** A number, an interval or some words that follow the rule. */
class LiveSpan {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.data = { ...element.dataset };
    /** @type {Place} */
    this.place = JSON.parse(this.data.follow ?? "");
    this.textAtRest = element.textContent ?? "";
  }

  /** @param {Evaluate | undefined} evaluate With none, the span shows what Python wrote. */
  show(evaluate) {
    const estimate = evaluate?.(this.place);
    const neverHadInterval = this.data.part === "interval" && !this.textAtRest;
    if (!neverHadInterval) setText(this.element, estimate ? this.#text(estimate) : this.textAtRest);
    if (this.data.value !== undefined)
      setAttributes(this.element, { "data-value": estimate ? (estimate.value ?? "") : this.data.value });
  }

  /** @param {Estimate} estimate */
  #text(estimate) {
    const { part, style = "", bracket } = this.data;
    let text;
    if (part === "interval") text = intervalText(estimate, STYLES[style]) || "out of date";
    else if (part === "fraction") text = fractionText(estimate);
    else text = estimate.words ?? valueText(estimate, STYLES[style]);
    return bracket === undefined ? text : `(${text})`;
  }
}

/** A section whose numbers follow the page's live view and its own dial. What cannot follow is marked out of date. */
export class LiveSection {
  #wasMoved = false;
  #isInSight = true;
  #catchingUp = 0;
  #watcher = new IntersectionObserver((entries) => {
    this.#isInSight = entries[entries.length - 1].isIntersecting;
  });

  /**
   * @param {HTMLElement} element
   * @param {Map<Element, Plot>} plots By their holders.
   */
  constructor(element, plots) {
    this.element = element;
    /** @type {SectionData} */
    this.data = jsonIn(element.querySelector(":scope > script"));
    this.ruleAtRest = parseRule(this.data.rule);
    this.subsets = this.data.steps ? new SubsetCounts(this.data.steps) : null;
    const spans = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("span[data-follow]"));
    this.spans = [...spans].map((span) => new LiveSpan(span));
    this.tables = [...element.querySelectorAll("table")].filter((table) => table.querySelector("[data-follow]"));
    this.dial = addDial(element, () => this.update());
    /** @type {ReturnType<typeof addMarks>[]} */
    this.markDrawers = [];
    for (const [holder, plot] of plots) if (element.contains(holder)) this.#adopt(plot, holder);
    sections.add(this);
    this.#watcher.observe(element);
    this.update();
  }

  dispose() {
    sections.delete(this);
    this.#watcher.disconnect();
    clearTimeout(this.#catchingUp);
  }

  /** @type {(plot: Plot, holder: Element) => void} */
  #adopt(plot, holder) {
    plot.pictureOptions = () => ({ dial: this.dial.value || null });
    plot.caption = () => {
      const rule = this.element.matches(".outdated") ? this.ruleAtRest : (this.#model?.rule ?? this.ruleAtRest);
      return rule instanceof Thresholds ? [ruleText(this.data.names, rule)] : [];
    };
    const marks = holder.getAttribute("data-marks");
    if (!marks) return;
    plot.onAxesMoved = () => this.update();
    this.markDrawers.push(addMarks(plot, JSON.parse(marks)));
  }

  /** The page's live view or its backdrop, if that is about this section's score and cases. */
  get #model() {
    if (!leader) return null;
    const { names, totals, side } = this.data;
    const isOfOtherSide = side !== (leader.setting.cases || "development");
    const model = isOfOtherSide ? leader instanceof ScoreModel && leader.backdrop : leader;
    if (!model) return null;
    const hasSameScore = model.names.score === names.score && model.names.lower_is_event === names.lower_is_event;
    const hasSameCases = model.totals[0] === totals[0] && model.totals[1] === totals[1];
    const isAboutScoreAlone = leader.settledRule.isNested && !this.ruleAtRest.isNested;
    return hasSameScore && hasSameCases && !isAboutScoreAlone ? model : null;
  }

  /** The live view's rule, where that began as this section's own but is counted only in the other side's cases. */
  get #ruleOfOtherSide() {
    const isOfOtherSide = leader?.setting.cases && leader.setting.cases !== this.data.side;
    return isOfOtherSide && leader?.settledRule.key === this.ruleAtRest.key ? leader.rule : undefined;
  }

  /**
   * The matrices of all the cases, and then of each subset, at a model's rule; undefined where they are not known.
   * @param {Model} model
   * @returns {Matrices[] | undefined}
   */
  #matricesAt(model) {
    if (model instanceof ScoreModel) {
      const everyone = model.matricesOf(model.rule);
      if (!this.data.has_subsets) return [everyone];
      const subsets = this.subsets?.at(model);
      return subsets && [everyone, ...subsets];
    }
    // A nested rule has no counts for subsets, and its tables have a middle row only while that holds cases.
    const hasSameRows = model.hasMiddleRow === hasEquivocals(this.data.at_rest[0].matrix);
    return hasSameRows && !this.data.has_subsets ? [{ matrix: model.matrix, tiers: [] }] : undefined;
  }

  /**
   * The section's sums of alerts, if it has any, at a model's rule; undefined where they are not known.
   * @param {Model | null} model
   */
  #sumsAt(model) {
    const tables = this.data.alert_tables;
    if (!tables) return {};
    return model instanceof ScoreModel ? alertSumsAt(tables, model) : undefined;
  }

  /**
   * Whether the section can show a rule. A table for a cutoff lacks a band's rows, say.
   * @param {Rule} rule
   */
  #canShow(rule) {
    if (this.spans.length) return tableShape(rule) === tableShape(this.ruleAtRest);
    return this.markDrawers.length > 0;
  }

  /**
   * What runs the section's formulas at a rule. Each is run once for each subset and tier.
   * @param {Rule} rule
   * @param {Matrices[]} matrices
   * @param {Record<string, number>} sums Of any alerts.
   * @returns {Evaluate}
   */
  #evaluator(rule, matrices, sums) {
    const { formulas, names, is_plain } = this.data;
    const { thresholds } = rule.parts[0];
    const spans = tierSpans(names, thresholds);
    const { low, high } = thresholds;
    const shared = { low, high, ...callConditions(names, thresholds), dial: this.dial.value };
    /** @type {Map<string, Estimate>} */
    const known = new Map();

    /** @type {Evaluate} */
    const evaluate = ([formula, subset, tier]) => {
      if (tier === undefined) {
        // A section may have hundreds of sums, which are too many to copy for each formula.
        const estimate = run(formulas[formula], Object.assign(Object.create(sums), matrices[subset].matrix, shared));
        const { value, words, note, fraction } = estimate;
        return is_plain ? estimate : { value, words, note, fraction: this.data.alert_tables && fraction };
      }
      const matrix = this.#tierMatrix(matrices[subset], tier);
      if (!matrix) return { value: null };
      const estimate = run(formulas[formula], { ...matrix, ...shared, span: spans[tier] });
      if (is_plain) return estimate;
      // Without the rows there is no interval, and so no word on two neighbours.
      return { value: estimate.value, words: tier < spans.length ? estimate.words : "" };
    };
    return (place) => {
      const key = String(place);
      const estimate = known.get(key) ?? evaluate(place);
      known.set(key, estimate);
      return estimate;
    };
  }

  /**
   * A tier's matrix or, at a place past the tiers, that of two neighbours. Undefined if the rule has too few tiers.
   * @param {Matrices} matrices
   * @param {number} place
   */
  #tierMatrix({ tiers }, place) {
    if (tiers.length !== this.ruleAtRest.tierNames.length || !this.data.tier_pair) return undefined;
    if (place < tiers.length) return tiers[place];
    const lower = place - tiers.length;
    return tierPair(this.data.tier_pair, tiers[lower], tiers[lower + 1]);
  }

  /** Update now. A section of the backdrop's cases that is out of sight waits for a pause in the drag. */
  follow() {
    clearTimeout(this.#catchingUp);
    const isBehind = leader instanceof ScoreModel && leader.backdrop && this.data.side === "development";
    if (isBehind && !this.#isInSight) this.#catchingUp = setTimeout(() => this.update(), PAUSE);
    else this.update();
  }

  update() {
    const model = this.#model;
    const rule = model?.rule ?? this.#ruleOfOtherSide ?? this.ruleAtRest;
    const isDragged = rule.key !== this.ruleAtRest.key;
    const isMoved = isDragged || this.dial.isTurned;
    const matrices = isDragged ? model && this.#matricesAt(model) : this.data.at_rest;
    const sums = isMoved ? this.#sumsAt(model) : undefined;
    const evaluate = sums && matrices && this.#canShow(rule) ? this.#evaluator(rule, matrices, sums) : undefined;

    this.element.classList.toggle("outdated", isMoved && !evaluate);
    if (isMoved !== this.#wasMoved) {
      this.tables.forEach(isMoved ? holdColumns : releaseColumns);
      // Words that get shorter must not pull up what is under them.
      this.element.style.minHeight = isMoved ? `${this.element.getBoundingClientRect().height}px` : "";
    }
    this.#wasMoved = isMoved;
    for (const span of this.spans) span.show(evaluate);
    for (const drawMarks of this.markDrawers)
      drawMarks((coordinate) => (evaluate && coordinate.place ? evaluate(coordinate.place) : coordinate));
  }
}
