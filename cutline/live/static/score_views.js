// The full live view of thresholds on a score: one score, as on Explore, or several side by side, as on Compare.

import { copyButton, shownCells } from "./clipboard.js";
import { CutoffTable } from "./cutoff_table.js";
import { Display } from "./display_menu.js";
import { el } from "./dom.js";
import { percent } from "./formatting.js";
import { LiveCurve } from "./live_curve.js";
import { LiveHistogram } from "./live_histogram.js";
import { matrixTable } from "./matrix_table.js";
import { briefMeasures, numbersPanel } from "./measure_table.js";
import { pinKey, pinList } from "./pin_marks.js";
import { ruleEditor } from "./rule_editor.js";
import { parseThresholds } from "./rule_types.js";
import { SideCharts } from "./side_charts.js";
import { tierPanel } from "./tier_table.js";

/** @import {Drawing} from "./live_view.js" */
/** @import {Thresholds} from "./rule_types.js" */
/** @import {Plot} from "./plot.js" */
/** @import {ScoreModel} from "./score_model.js" */
/** @import {Host, Score, View} from "./types.js" */
/**
 * @typedef {object} CurveKind
 * @property {"roc" | "pr"} kind
 * @property {string} name
 * @property {string} measure What its area is called.
 * @property {(score: Score) => {text: string, title: string}} area
 */

/** @type {CurveKind[]} */
const CURVES = [
  {
    kind: "roc",
    name: "ROC",
    measure: "area",
    area: (score) => ({ text: score.auc, title: score.auc_note || "The area under the curve, with its 95% interval" }),
  },
  {
    kind: "pr",
    name: "Precision-recall",
    measure: "avg. precision",
    area: (score) => ({ text: score.average_precision, title: "Average precision" }),
  },
];

/** @type {(view: View) => CurveKind[]} */
const offeredCurves = (view) => CURVES.filter(({ kind }) => kind in view.curves);

/**
 * A score's name, after a sample of its line.
 * @param {Score} score
 */
const keyedName = ({ names, dash, colour }) =>
  el("span", { class: `keyed ${dash}`, style: `--key: ${colour}` }, names.score);

/**
 * One score's curve, with its area in the heading.
 * @param {View} view
 * @param {ScoreModel} model
 * @param {CurveKind} curve
 */
function singleCurve(view, model, { kind, name, measure, area }) {
  const { text, title } = area(model.score);
  const heading = [el("strong", {}, name), el("span", { title }, `${measure} ${text}`)];
  if (kind === "pr") heading.push(el("span", { class: "muted" }, `chance ${percent(view.curves.chance_precision)}`));
  return new LiveCurve(view, [model], kind, ...heading);
}

/**
 * Youden's cutoff, made ready to be counted, if the view has one.
 * @param {View} view
 * @param {ScoreModel} model
 * @returns {Thresholds | undefined}
 */
function bestBalance({ best }, model) {
  if (!best) return undefined;
  model.stops.learn(best.stops);
  return parseThresholds(best.rule);
}

/**
 * One score with its histogram, its controls, its numbers and its curves.
 * @param {View} view
 * @param {ScoreModel} model
 * @param {Host} host
 * @returns {Drawing}
 */
export function drawOneScore(view, model, host) {
  const { definitions } = view;
  const display = new Display([model]);
  const histogram = new LiveHistogram(model, { title: el("strong", {}, "Scores by outcome"), display }).plot;
  const curves = offeredCurves(view).map((curve) => singleCurve(view, model, curve));
  const [roc] = curves;
  const plots = curves.map((curve) => curve.plot);
  const best = bestBalance(view, model);
  if (best) roc.offerBest(model, best);
  const charts = new SideCharts(
    model,
    plots.map((plot) => plot.element),
    host,
  );
  const table = view.cutoffs && new CutoffTable(view.cutoffs, definitions, model, best);
  histogram.addTools(charts.curvesToggle, table?.toggle ?? "", display.menu(charts.menuLine));

  const root = el(
    "div",
    { class: "live single one-score" },
    histogram.element,
    ruleEditor(model, host.ask),
    numbersPanel(definitions, model, host.list),
    tierPanel(view, model),
    table?.element ?? "",
    charts.element,
    el("div", { class: "words" }, pinList(model, definitions)),
  );
  return { root, disposables: [histogram, ...plots, charts] };
}

/**
 * One of several scores: its histogram, its controls, its matrix and its chief measures.
 * @param {View} view
 * @param {ScoreModel} model
 * @param {number} place
 * @param {Display} display
 * @returns {{element: HTMLElement, plot: Plot}}
 */
function scoreCard({ definitions }, model, place, display) {
  const title = el("strong", {}, keyedName(model.score));
  const { plot } = new LiveHistogram(model, { title, display, place });
  const matrix = matrixTable(model, definitions);
  const copy = copyButton(`the matrix of ${model.names.score}`, () => shownCells(matrix));
  plot.element.querySelector(".downloads")?.prepend(copy);
  const beside = el("div", { class: "beside" }, matrix, briefMeasures(definitions, model));
  return { element: el("div", { class: "card" }, plot.element, ruleEditor(model), beside, pinKey(model)), plot };
}

/**
 * Several scores' curves in one figure. A click on a score in its key scrolls to that score's card.
 * @param {View} view
 * @param {ScoreModel[]} models
 * @param {HTMLElement[]} cards
 * @param {CurveKind} curve
 */
function sharedCurve(view, models, cards, { kind, name, measure, area }) {
  const { plot } = new LiveCurve(view, models, kind, el("strong", {}, name), el("span", {}, measure));
  const entries = models.map(({ score }, place) => {
    const { text, title } = area(score);
    const entry = el("button", { type: "button", title }, keyedName(score), el("span", { class: "muted" }, text));
    entry.addEventListener("click", () => cards[place].scrollIntoView({ block: "nearest" }));
    return entry;
  });
  plot.element.append(el("div", { class: "key" }, ...entries));
  return plot;
}

/**
 * A card for each score, beside the curves of them all.
 * @param {View} view
 * @param {ScoreModel[]} models
 * @param {Host} host
 * @returns {Drawing}
 */
export function drawSeveralScores(view, models, host) {
  const display = new Display(models);
  const cards = models.map((model, place) => scoreCard(view, model, place, display));
  const cardElements = cards.map((card) => card.element);
  const curves = offeredCurves(view).map((curve) => sharedCurve(view, models, cardElements, curve));
  const curveElements = curves.map((plot) => plot.element);
  const charts = new SideCharts(models[0], curveElements, host);
  cards[0].plot.addTools(display.menu(charts.menuLine));
  const root = el("div", { class: "live several" }, el("div", { class: "cards" }, ...cardElements), charts.element);
  return { root, disposables: [...cards.map((card) => card.plot), ...curves] };
}
