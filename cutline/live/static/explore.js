// The live view: one score in full, or several side by side.

import { copyButton, shownCells } from "./copy.js";
import { Curve } from "./curve.js";
import { el, setText } from "./dom.js";
import { editor } from "./editor.js";
import { Histogram } from "./histogram.js";
import { matrixTable } from "./matrix.js";
import { panels } from "./panels.js";
import { pinList } from "./pins.js";
import { briefReadout, readout } from "./readout.js";
import { csvButton } from "./save.js";
import { tierSentence, tierTable } from "./tiers.js";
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
  const [events, nonEvents] = view.scores[0].totals;
  const chance = el("span", { class: "muted" }, `chance ${percent(events / (events + nonEvents))}`);
  return [false, true].map((pr) => {
    const measure = pr ? "avg. precision" : "area";
    const areas = view.scores.map((score) => {
      const title = pr ? "Average precision" : score.auc_note || "The area under the curve, with its 95% interval";
      const value = pr ? score.average_precision : score.auc;
      return models.length > 1
        ? el("button", { type: "button", title }, keyed(score), el("span", { class: "muted" }, value))
        : el("span", { title }, `${measure} ${value}`);
    });
    const name = el("strong", {}, pr ? "Precision-recall" : "ROC");
    const heading = models.length > 1 ? [el("span", {}, measure)] : [...areas, pr ? chance : ""];
    const { plot } = new Curve(models, pr ? view.pr : view.roc, pr, name, ...heading);
    if (models.length > 1) plot.element.append(el("div", { class: "key" }, ...areas));
    return plot;
  });
}

/**
 * @param {View} view
 * @param {Model[]} models
 * @param {Host} host
 */
export function showScores(view, models, { list, ask }) {
  const several = models.length > 1;
  const histograms = models.map((model, place) => {
    const [events, nonEvents] = model.score.totals;
    const title = el("strong", {}, several ? keyed(model.score) : "Scores by outcome");
    const rare = Math.min(events, nonEvents) < (events + nonEvents) / 5;
    return new Histogram(model, title, model.setting.shares ?? rare, several ? "mirrored" : model.score.look, place)
      .plot;
  });
  const drawnCurves = curves(view, models);
  const curveRow = el("div", { class: "curves" }, ...drawnCurves.map((plot) => plot.element));
  const swapped = panels(
    models[0],
    curveRow,
    drawnCurves.map((plot) => plot.element),
  );
  let root;
  if (several) {
    const cards = models.map((model, at) => {
      const matrix = matrixTable(model, view.cells, undefined);
      const copy = copyButton(`the matrix of ${model.names.score}`, () => shownCells(matrix));
      histograms[at].element.querySelector(".downloads")?.prepend(copy);
      const beside = el("div", { class: "beside" }, matrix, briefReadout(view, model));
      return el("div", { class: "card" }, histograms[at].element, editor(model), beside);
    });
    for (const key of curveRow.querySelectorAll(".key"))
      for (const [at, entry] of [...key.children].entries())
        entry.addEventListener("click", () => cards[at].scrollIntoView({ block: "nearest" }));
    root = el("div", { class: "live several" }, el("div", { class: "cards" }, ...cards), curveRow);
  } else {
    const [model] = models;
    const sentence = el("p", { class: "sentence" });
    const numbers = el("div", { class: "numbers" }, matrixTable(model, view.cells, list), readout(view, model));
    numbers.querySelector(".heading")?.append(csvButton("Matrix and measures", numbers));
    model.listeners.push(() => {
      numbers.toggleAttribute("hidden", model.isTiered);
      setText(
        sentence,
        model.isTiered ? tierSentence(model) : frequencies(model.names, model.count().matrix, view.prevalence),
      );
    });
    const words = el("div", { class: "words" }, sentence, pinList(model, view));
    root = el(
      "div",
      { class: "live single" },
      histograms[0].element,
      editor(model, ask),
      numbers,
      tierTable(view, model),
      curveRow,
      words,
    );
  }
  return { root, plots: [...histograms, ...drawnCurves, swapped] };
}
