// The live view: one score in full, or several side by side.

import { Curve } from "./curve.js";
import { el, setText } from "./dom.js";
import { editor } from "./editor.js";
import { Histogram } from "./histogram.js";
import { matrixTable } from "./matrix.js";
import { briefReadout, readout } from "./readout.js";
import { csvButton } from "./save.js";
import { frequencies, percent } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {Host, Score, View} from "./types.js" */

/** @param {Score} score */
const keyed = (score) =>
  el("span", { class: `keyed ${score.dash}`, style: `--key: ${score.colour}` }, score.names.score);

/**
 * @param {View} view
 * @param {Model[]} models
 */
function curves(view, models) {
  const several = models.length > 1;
  const [events, nonEvents] = view.scores[0].totals;
  const rocAreas = view.scores.map((score) =>
    el(
      "span",
      { title: score.auc_note || "The area under the curve, with its 95% interval" },
      several ? keyed(score) : "area",
      ` ${score.auc}`,
    ),
  );
  const prAreas = view.scores.map((score) =>
    el(
      "span",
      { title: "Average precision" },
      several ? keyed(score) : "avg. precision",
      ` ${score.average_precision}`,
    ),
  );
  const chance = el("span", { class: "muted" }, `chance ${percent(events / (events + nonEvents))}`);
  return [
    new Curve(models, view.roc, false, el("strong", {}, "ROC"), ...rocAreas),
    new Curve(models, view.pr, true, el("strong", {}, "Precision-recall"), ...prAreas, ...(several ? [] : [chance])),
  ].map(({ plot }) => plot);
}

/**
 * @param {View} view
 * @param {Model[]} models
 * @param {Host["list"]} list
 */
export function showScores(view, models, list) {
  const several = models.length > 1;
  const histograms = models.map((model) => {
    const [events, nonEvents] = model.score.totals;
    const title = el("strong", {}, several ? keyed(model.score) : "Scores by outcome");
    return new Histogram(model, title, Math.min(events, nonEvents) < (events + nonEvents) / 50).plot;
  });
  const drawnCurves = curves(view, models);
  const curveRow = el("div", { class: "curves" }, ...drawnCurves.map((plot) => plot.element));
  let root;
  if (several) {
    const cards = models.map((model, at) =>
      el(
        "div",
        { class: "card" },
        histograms[at].element,
        matrixTable(model, view.cells, undefined),
        editor(model),
        briefReadout(view, model),
      ),
    );
    root = el("div", { class: "live several" }, el("div", { class: "cards" }, ...cards), curveRow);
  } else {
    const [model] = models;
    const sentence = el("p", { class: "sentence" });
    model.listeners.push(() => setText(sentence, frequencies(model.names, model.count().matrix, view.prevalence)));
    const numbers = el("div", { class: "numbers" }, matrixTable(model, view.cells, list), readout(view, model));
    numbers.querySelector(".heading")?.append(csvButton("Matrix and measures", numbers));
    root = el("div", { class: "live single" }, histograms[0].element, editor(model), numbers, curveRow, sentence);
  }
  return { root, plots: [...histograms, ...drawnCurves] };
}
