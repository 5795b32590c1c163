// The live view of a compound rule: a histogram for each group or test, and the one matrix.

import { button, el, set, setText } from "./dom.js";
import { caution, condition } from "./editor.js";
import { run } from "./formulas.js";
import { Histogram } from "./histogram.js";
import { matrixTable } from "./matrix.js";
import { pinList } from "./pins.js";
import { readout } from "./readout.js";
import { flow, flows } from "./routes.js";
import { csvButton } from "./save.js";
import { slimmed, stripCounts } from "./strip.js";
import { frequencies, ruleText, whole } from "./words.js";

/** @import {Compound} from "./compound.js" */
/** @import {Model} from "./model.js" */
/** @import {Host, View} from "./types.js" */

const WAYS = {
  equivocals: "Equivocals get the second test",
  positives: "Positives are confirmed",
  both: "Both must be positive",
  either: "Either may be positive",
};

/**
 * Each part that has cases, with its name and its histogram.
 * @param {Compound} compound
 */
function histograms(compound) {
  const { per_group } = compound.rule;
  return compound.parts.flatMap((model, place) => {
    if (!model) return [];
    const [events, nonEvents] = model.score.totals;
    const name = per_group ? `${per_group.column}: ${per_group.names[place]}` : `${place + 1}. ${model.names.score}`;
    const histogram = new Histogram(
      model,
      el("strong", { title: name }, name),
      Math.min(events, nonEvents) < (events + nonEvents) / 5,
    );
    histogram.plot.title = `${model.names.score} by outcome${per_group ? `, ${name}` : ""}`;
    histogram.plot.wish = () => null;
    histogram.plot.caption = () => [`${per_group ? name : "One of two tests"}. ${ruleText(model.names, model.rule)}`];
    histogram.slider.subject = per_group ? `${model.names.score}, ${name}` : model.names.score;
    if (!per_group) {
      /** @param {number} call */
      const decides = (call) => compound.data.ways[compound.way()].decides.includes(call);
      histogram.sides = () =>
        ["Negative", "Positive"].map((call, side) => (!place && decides(2 * side) ? "Second test decides" : call));
    }
    return [{ model, name, histogram, group: per_group?.names[place] }];
  });
}

/** @param {Model} model */
const conditions = (model) => (model.sign > 0 ? [0, 1] : [1, 0]).map((side) => condition(model, side));

/** A group's own counts. @param {Model} model */
function ownCounts(model) {
  const words = { tp: "found", fn: "missed", fp: "false", tn: "cleared" };
  const cells = Object.entries(words).map(([cell, word]) => {
    const number = el("b", { "data-cell": cell });
    model.listeners.push(() => setText(number, whole(model.count().matrix[cell])));
    return el("span", {}, number, ` ${word}`);
  });
  return el("span", { class: "own" }, ...cells);
}

/** @param {Compound} compound */
function wayMenu(compound) {
  const options = Object.entries(WAYS).map(([value, words]) => el("option", { value }, words));
  const select = el("select", { "aria-label": "How the two tests are joined" }, ...options);
  select.addEventListener("change", () => compound.take(select.value));
  compound.listeners.push(() => {
    if (select.value !== compound.way()) select.value = compound.way();
  });
  return select;
}

/** @param {Compound} compound */
function status(compound) {
  const element = el("span", { class: "status", role: "status" });
  compound.listeners.push(() => {
    const warning = compound.models.map((model) => model.message || caution(model)).find(Boolean);
    setText(element, warning ?? compound.origin);
    set(element, { title: warning ?? compound.origin });
    element.classList.toggle("warning", Boolean(warning));
  });
  return element;
}

/** The cost of two tests follows a drag. The gain of groups takes a search, and so waits for its end. @param {Compound} compound */
function remark(compound) {
  const element = el("p", { class: "remark" });
  compound.listeners.push(() => {
    const { gain, cost, rule } = compound.setting;
    const costs = cost && run(cost, { ...compound.now.matrix, dial: flows(compound).tests }).words;
    const stale = gain && !compound.isAt(rule);
    const { stoodFor } = compound.now;
    const estimated = stoodFor && `No second result in ${whole(stoodFor)}: like cases that have one stand for them.`;
    const text = gain || [estimated, costs].filter(Boolean).join(" ");
    setText(element, stale ? "The gain over one cutoff is out of date until the rule is set." : text);
    element.classList.toggle("muted", Boolean(stale));
    element.toggleAttribute("hidden", !text);
  });
  return element;
}

/**
 * @param {View} view
 * @param {Compound} compound
 * @param {Host} host
 */
export function showParts(view, compound, { list, ask }) {
  const [each, { second_test }] = [histograms(compound), compound.rule];
  const cards = each.map(({ model, histogram, group }) => {
    const below = el("div", { class: "editor" }, ...conditions(model), second_test ? "" : ownCounts(model));
    return el(
      "div",
      { class: "part", ...(second_test ? {} : { "data-group": group ?? "" }) },
      histogram.plot.element,
      below,
    );
  });
  const numbers = el("div", { class: "numbers" }, matrixTable(compound, view.cells, list), readout(view, compound));
  numbers.querySelector(".heading")?.append(csvButton("Matrix and measures", numbers));
  const sentence = el("p", { class: "sentence" });
  compound.listeners.push(() => setText(sentence, frequencies(compound.names, compound.now.matrix, view.prevalence)));
  const back = ask ? button(second_test ? "Remove the second test" : "One cutoff for all", () => ask("alone", "")) : "";
  const columns = second_test ? 2 : cards.length > 3 ? 2 : 1;
  const root = el(
    "div",
    { class: `live single compound ${second_test ? "in-turn" : "by-group"}` },
    numbers,
    el("div", { class: "parts", style: `--columns: ${columns}` }, ...cards),
    el("div", { class: "editor" }, second_test ? wayMenu(compound) : "", back, status(compound)),
    el("div", { class: "below" }, second_test ? flow(compound, list) : "", remark(compound)),
    el("div", { class: "words" }, sentence, pinList(compound, view)),
  );
  return { root, plots: each.map(({ histogram }) => histogram.plot) };
}

/** @param {Compound} compound */
export function showPartsStrip(compound) {
  const each = histograms(compound);
  const plots = each.map(({ histogram }) => slimmed(histogram));
  const cards = each.map(({ model, name }, at) =>
    el(
      "div",
      { class: "part" },
      plots[at].element,
      el("b", {}, name),
      el("div", { class: "editor" }, ...conditions(model)),
    ),
  );
  const root = el(
    "div",
    { class: "live strip compound" },
    stripCounts(compound),
    el("div", { class: "parts" }, ...cards),
    el("div", { class: "editor" }, compound.rule.second_test ? wayMenu(compound) : "", status(compound)),
  );
  return { root, plots };
}
