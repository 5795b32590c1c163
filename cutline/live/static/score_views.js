// The full live view of thresholds on a score: one score, as on Explore, or several side by side, as on Compare.

import { copyButton, shownCells } from "./clipboard.js";
import { Display } from "./display_menu.js";
import { el, setText } from "./dom.js";
import { percent } from "./formatting.js";
import { LiveCurve } from "./live_curve.js";
import { LiveHistogram } from "./live_histogram.js";
import { lowerPanels } from "./lower_panels.js";
import { matrixTable } from "./matrix_table.js";
import { briefMeasures, frequencySentence, numbersPanel } from "./measure_table.js";
import { pinList } from "./pin_marks.js";
import { ruleEditor } from "./rule_editor.js";
import { tierPanel, tierSentence, tiersNow } from "./tier_table.js";

/** @import {Drawing} from "./live_view.js" */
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
  return new LiveCurve(view, [model], kind, ...heading).plot;
}

/**
 * One score with its histogram, its controls, its numbers and its curves.
 * @param {View} view
 * @param {ScoreModel} model
 * @param {Host} host
 * @returns {Drawing}
 */
export function drawOneScore(view, model, { list, ask }) {
  const { definitions } = view;
  const title = el("strong", {}, "Scores by outcome");
  const display = new Display([model]);
  const histogram = new LiveHistogram(model, { title, display }).plot;
  histogram.addTools(display.menu());
  const curves = CURVES.map((curve) => singleCurve(view, model, curve));
  const curveElements = curves.map((plot) => plot.element);
  const panels = lowerPanels(model, curveElements);
  const sentence = el("p", { class: "sentence" });
  model.onDraw(() => {
    if (model.hasTiers) setText(sentence, tierSentence(model.names, tiersNow(view.tiers, model)));
    else setText(sentence, frequencySentence(definitions, model.names, model.matrix));
  });

  const root = el(
    "div",
    { class: "live single" },
    histogram.element,
    ruleEditor(model, ask),
    numbersPanel(definitions, model, list),
    tierPanel(view, model),
    panels.element,
    el("div", { class: "words" }, sentence, pinList(model, definitions)),
  );
  return { root, disposables: [histogram, ...curves, panels] };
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
  return { element: el("div", { class: "card" }, plot.element, ruleEditor(model), beside), plot };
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
 * @returns {Drawing}
 */
export function drawSeveralScores(view, models) {
  const display = new Display(models);
  const cards = models.map((model, place) => scoreCard(view, model, place, display));
  cards[0].plot.addTools(display.menu());
  const cardElements = cards.map((card) => card.element);
  const curves = CURVES.map((curve) => sharedCurve(view, models, cardElements, curve));
  const root = el(
    "div",
    { class: "live several" },
    el("div", { class: "cards" }, ...cardElements),
    el("div", { class: "curves" }, ...curves.map((plot) => plot.element)),
  );
  return { root, disposables: [...cards.map((card) => card.plot), ...curves] };
}
