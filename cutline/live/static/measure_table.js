// The live measures: the few that decide first, and the rest one click away. Python says which they are.

import { keptChoice } from "./display_switches.js";
import { el, setAttributes, setShown, setText } from "./dom.js";
import { fractionText, intervalText, percent, STYLES, valueText } from "./formatting.js";
import { run, runForWords } from "./formula_runner.js";
import { matrixTable } from "./matrix_table.js";
import { callConditions } from "./rule_text.js";
import { tableButtons } from "./save_file.js";
import { ScoreModel } from "./score_model.js";

/** @import {Model} from "./live_model.js" */
/** @import {Definitions, Estimate, Host, MeasureRows, Matrix, Names} from "./types.js" */
/** @typedef {{texts: string[], key?: string, title?: string}} Line A row of the table. One with no key is a heading. */

export const OUT_OF_DATE = "out of date";
const TABS = ["Key measures", "More", "With and without band", "In words"];
const KEY_TAB = 0;
const BAND_TAB = 2;
const WORDS_TAB = 3;
const COLUMNS = 4;
const LONGEST_SHORT_LABEL = 22; // characters

/**
 * A measure at the model's rule. Intervals that take the rows come from Python, for the rule that it last heard of.
 * @param {Definitions} definitions
 * @param {Model} model
 * @param {string} key
 * @returns {Estimate}
 */
export function measureNow({ measures }, model, key) {
  const estimate = run(measures[key].formula, model.matrix);
  const { intervals } = model.setting;
  if (!intervals || estimate.low == null) return estimate;
  if (model.isSettled) return { ...estimate, ...intervals[key] };
  return { ...estimate, low: null, high: null, note: OUT_OF_DATE };
}

/**
 * A matrix in natural frequencies, by Python's own sentence.
 * @param {Definitions} definitions
 * @param {Names} names
 * @param {Matrix} matrix
 */
export function frequencySentence({ sentence }, names, matrix) {
  const inputs = { ...matrix, ...sentence.inputs, event: names.event, people: names.people };
  return sentence.clauses.map((clause) => runForWords(clause, inputs)).join("");
}

/**
 * Some measures under their heading.
 * @param {Definitions} definitions
 * @param {Model} model
 * @param {MeasureRows} rows
 * @returns {Line[]}
 */
function measureLines(definitions, model, { title, keys, names_intervals }) {
  const lines = keys.map((key) => {
    const { label, meaning, style } = definitions.measures[key];
    const estimate = measureNow(definitions, model, key);
    const figures = [valueText(estimate, STYLES[style]), intervalText(estimate, STYLES[style]), fractionText(estimate)];
    return { key, title: meaning, texts: [label, ...figures] };
  });
  return [{ texts: names_intervals ? [title, "", "95% interval", ""] : [title] }, ...lines];
}

/**
 * Kuhn's measures with the band, and with one cutoff at its middle.
 * @param {Definitions} definitions
 * @param {ScoreModel} model
 * @returns {Line[]}
 */
function kuhnLines(definitions, model) {
  const cutoff = model.middleCutoff;
  const inputsOfRules = [model.rule, cutoff].map((rule) => ({
    ...model.matricesOf(rule).matrix,
    outranked_pairs: model.outrankedPairs(rule),
  }));
  const lines = definitions.kuhn.map((key) => {
    const { label, meaning, style, formula } = key === "auc" ? definitions.answered_area : definitions.measures[key];
    const values = inputsOfRules.map((inputs) => valueText(run(formula, inputs), STYLES[style]));
    return { key: `kuhn_${key}`, title: meaning, texts: [label, ...values] };
  });
  return [
    { texts: ["Among answers", "With band", `Cutoff ${callConditions(model.names, cutoff).positive}`] },
    ...lines,
  ];
}

/**
 * The sensitivity and the specificity under each other treatment of the equivocal cases.
 * @param {Definitions} definitions
 * @param {Model} model
 * @returns {Line[]}
 */
function treatmentLines(definitions, model) {
  const { measures } = definitions;
  const lines = Object.entries(definitions.equivocal_as).map(([treatment, keys]) => {
    const estimates = keys.map((key) => measureNow(definitions, model, key));
    const intervals = estimates.map((estimate) => intervalText(estimate, percent));
    const labels = keys.map((key) => measures[key].label);
    return {
      key: `equivocal_as_${treatment}`,
      title: `${labels.join(" and ")}. 95% intervals: ${intervals.join(" and ")}`,
      texts: [treatment, ...estimates.map((estimate) => valueText(estimate, percent))],
    };
  });
  return [
    { texts: ["Equivocals counted as", measures.sensitivity.short_label, measures.specificity.short_label] },
    ...lines,
  ];
}

/** @type {(definitions: Definitions, model: Model, tab: number) => Line[]} */
function linesOfTab(definitions, model, tab) {
  if (tab === BAND_TAB && model instanceof ScoreModel)
    return [...kuhnLines(definitions, model), ...treatmentLines(definitions, model)];
  const tabs = model.hasMiddleRow ? definitions.tabs_with_middle : definitions.tabs_without_middle;
  return tabs[tab].flatMap((rows) => measureLines(definitions, model, rows));
}

/**
 * An empty row with the cells that a line needs.
 * @param {Line} line
 */
function emptyRow({ key, texts }) {
  if (key) return el("tr", { "data-measure": key }, el("th", { scope: "row" }), ...texts.slice(1).map(() => el("td")));
  const colspan = texts.length === 1 ? COLUMNS : 1;
  return el("tr", { class: "head" }, ...texts.map((text) => el(text ? "th" : "td", { colspan })));
}

/** @type {(row: HTMLTableRowElement, line: Line) => void} */
function fillRow(row, { texts, title }) {
  for (const [column, text] of texts.entries()) setText(row.cells[column], text);
  if (title) setAttributes(row, { title });
}

/**
 * The table of measures, under its tabs.
 * @param {Definitions} definitions
 * @param {Model} model
 */
function measureTable(definitions, model) {
  const body = el("tbody");
  const columns = el("colgroup", {}, ...Array.from({ length: COLUMNS }, () => el("col")));
  const table = el("table", { class: "measures", "aria-label": "Measures" }, columns, body);
  const tabs = keptChoice("Measures to show", TABS, (place) => {
    tab = place;
    model.requestDraw();
  });
  const sentence = el("p", { class: "frequencies" });
  let tab = model.setting.fixed_display ? KEY_TAB : tabs.firstPlace;
  let builtFor = "";

  model.onDraw(() => {
    if (model.hasTiers) return;
    const hasBandTab = model instanceof ScoreModel && model.hasMiddleRow;
    if (tab === BAND_TAB && !hasBandTab) {
      tab = KEY_TAB;
      tabs.show(tab);
    }
    setShown(tabs.element.children[BAND_TAB], hasBandTab);
    setShown(sentence, tab === WORDS_TAB);
    setShown(table, tab !== WORDS_TAB);
    if (tab === WORDS_TAB) return setText(sentence, frequencySentence(definitions, model.names, model.matrix));

    const lines = linesOfTab(definitions, model, tab);
    const wanted = `${tab} ${model.hasMiddleRow}`;
    if (wanted !== builtFor) {
      builtFor = wanted;
      body.replaceChildren(...lines.map(emptyRow));
      table.classList.toggle("paired", tab === BAND_TAB);
      const hasLongLabels = lines.some(({ key, texts }) => key && texts[0].length > LONGEST_SHORT_LABEL);
      table.classList.toggle("long-labels", hasLongLabels);
    }
    for (const [place, line] of lines.entries()) fillRow(body.rows[place], line);
  });
  return el("div", { class: "readout" }, el("div", { class: "heading" }, tabs.element), table, sentence);
}

/**
 * The panel with the matrix and its measures. Tiers have a table of their own in its place.
 * @param {Definitions} definitions
 * @param {Model} model
 * @param {Host["list"]} list
 */
export function numbersPanel(definitions, model, list) {
  const measures = measureTable(definitions, model);
  const panel = el("div", { class: "numbers" }, matrixTable(model, definitions, list), measures);
  measures.querySelector(".heading")?.append(tableButtons("Matrix and measures", panel));
  model.onDraw(() => setShown(panel, !model.hasTiers));
  return panel;
}

/**
 * The four chief measures, for a score among several.
 * @param {Definitions} definitions
 * @param {ScoreModel} model
 */
export function briefMeasures({ brief, measures, tier_labels }, model) {
  const slots = brief.cutoff.map(() => ({ label: el("span"), value: el("b") }));
  model.onDraw(() => {
    for (const [place, key] of brief[model.rule.kind].entries()) {
      const { short_label, formula, style } = measures[key];
      setText(slots[place].label, (model.hasTiers && tier_labels[key]) || short_label);
      setText(slots[place].value, valueText(run(formula, model.matrix), STYLES[style]));
    }
  });
  return el("p", { class: "brief" }, ...slots.flatMap(({ label, value }) => [label, value]));
}
