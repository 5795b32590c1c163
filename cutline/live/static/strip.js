// The rule strip: a small histogram with its handles, the rule to type in, and the counts.

import { el, setText } from "./dom.js";
import { editor } from "./editor.js";
import { Histogram } from "./histogram.js";
import { tierCells } from "./tiers.js";
import { whole } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {Figure, Whole} from "./types.js" */

const WORDS = {
  tp: "found",
  fn: "missed",
  fp: "false alarms",
  tn: "cleared",
  equivocal_events: "equivocal events",
  equivocal_non_events: "equivocal others",
};

/** Only the bars and the score's ticks. @param {Figure} figure */
const slim = ({ data, layout }) => ({
  data,
  layout: {
    ...layout,
    showlegend: false,
    annotations: [],
    margin: { ...layout.margin, l: 14, r: 14, t: 2, b: 20 },
    xaxis: { ...layout.xaxis, title: undefined },
    yaxis: { ...layout.yaxis, visible: false },
  },
});

/** @param {Histogram} histogram */
export function slimmed({ plot }) {
  const draw = plot.draw.bind(plot);
  plot.draw = (figure = plot.figure) => draw(slim(figure));
  return plot;
}

/** @param {Whole} model */
export function stripCounts(model) {
  const cells = Object.entries(WORDS).map(([cell, words]) => {
    const number = el("b", { "data-cell": cell });
    const holder = el("div", { class: `cell ${cell}` }, el("div", {}, number, el("small", {}, words)));
    model.listeners.push(() => {
      setText(number, whole(model.count().matrix[cell]));
      holder.toggleAttribute("hidden", cell.startsWith("equivocal") && !model.isBand);
    });
    return holder;
  });
  const counts = el("div", { class: "counts" }, ...cells);
  model.listeners.push(() => counts.toggleAttribute("hidden", model.isTiered));
  return counts;
}

/** @param {Model} model */
export function showStrip(model) {
  const [plot, counts] = [slimmed(new Histogram(model, el("span"), true)), stripCounts(model)];
  const root = el("div", { class: "live strip" }, plot.element, editor(model), counts, tierCells(model));
  return { root, plots: [plot] };
}
