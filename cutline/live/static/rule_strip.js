// The rule strip: a small histogram for each part of the rule, the rule to type in, and the counts.

import { el, setShown, setText } from "./dom.js";
import { whole } from "./formatting.js";
import { LiveHistogram } from "./live_histogram.js";
import { ANSWER_CELLS } from "./matrix_table.js";
import { NestedModel } from "./nested_model.js";
import { nestedEditor, partControls, partPlots } from "./nested_view.js";
import { pinKey } from "./pin_marks.js";
import { ruleEditor } from "./rule_editor.js";
import { tierRisks } from "./tier_table.js";

/** @import {Model} from "./live_model.js" */
/** @import {Drawing} from "./live_view.js" */
/** @import {ScoreModel} from "./score_model.js" */
/** @import {View} from "./types.js" */

/** @type {Record<string, string>} */
const MIDDLE_WORDS = { equivocal_events: "equivocal events", equivocal_non_events: "equivocal others" };

/**
 * The cells of the matrix, in one row.
 * @param {Model} model
 */
function stripCounts(model) {
  const row = el("div", { class: "counts" });
  for (const cell of [...ANSWER_CELLS, ...Object.keys(MIDDLE_WORDS)]) {
    const words = el("small");
    const count = el("b", { "data-cell": cell });
    const behind = el("span", { class: "behind", title: "In the development cases" });
    const holder = el("div", { class: `cell ${cell}` }, el("div", {}, count, behind, words));
    row.append(holder);
    model.onDraw(() => {
      setText(count, whole(model.matrix[cell]));
      setText(words, MIDDLE_WORDS[cell] ?? model.setting.cell_words[cell].tag);
      const backdrop = model instanceof NestedModel ? undefined : model.backdrop;
      setText(behind, backdrop ? ` (${whole(backdrop.matrix[cell])})` : "");
      setShown(holder, ANSWER_CELLS.includes(cell) || model.hasMiddleRow);
    });
  }
  model.onDraw(() => setShown(row, !model.hasTiers));
  return row;
}

/** @type {(view: View, model: ScoreModel) => Drawing} */
function scoreStrip(view, model) {
  const { plot } = new LiveHistogram(model, { title: el("span"), isSlim: true });
  const contents = [plot.element, ruleEditor(model), stripCounts(model), tierRisks(view.tiers, model), pinKey(model)];
  return { root: el("div", { class: "live strip" }, ...contents), disposables: [plot] };
}

/** @type {(model: NestedModel) => Drawing} */
function nestedStrip(model) {
  const parts = partPlots(model, true);
  const cards = parts.map((part) =>
    el("div", { class: "part" }, part.plot.element, el("b", {}, part.name), partControls(model, part)),
  );
  const contents = [stripCounts(model), el("div", { class: "parts" }, ...cards), nestedEditor(model)];
  return { root: el("div", { class: "live strip nested" }, ...contents), disposables: parts.map((part) => part.plot) };
}

/**
 * The strip of any rule.
 * @type {(view: View, model: Model) => Drawing}
 */
export function drawStrip(view, model) {
  return model instanceof NestedModel ? nestedStrip(model) : scoreStrip(view, model);
}
