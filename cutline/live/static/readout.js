// The live measures: the few that decide first, and the rest one click away.

import { el, setText } from "./dom.js";
import { run } from "./formulas.js";
import { keptChoice } from "./switches.js";
import { bounds, calls, percent, STYLES, three, whole } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {Estimate, View, Whole} from "./types.js" */
/** @typedef {{head: string[]} | {key: string, label: string, title: string, cells: string[]}} Line */

const PREDICTIVE = ["sensitivity", "specificity", "ppv", "npv"];
const BRIEF = ["sensitivity", "ppv", "specificity", "npv"];
const AGREEMENT = ["accuracy", "kappa", "f1", "mcc"];

/**
 * @param {Estimate} found
 * @param {(value: number) => string} show
 */
export const valueText = ({ value }, show) => (value === null ? "undefined" : show(value));

/**
 * @param {Estimate} found
 * @param {(value: number) => string} show
 */
const cells = (found, show) => [
  valueText(found, show),
  bounds(found, show),
  found.fraction?.map(whole).join(" of ") ?? "",
];

/**
 * A measure at the model's rule. Intervals that take the rows come from Python, for the rule that it last heard of.
 * @param {View} view
 * @param {Whole} model
 * @param {string} key
 * @returns {Estimate}
 */
export function estimate(view, model, key) {
  const found = run(view.measures[key].formula, model.count().matrix);
  const { rule, intervals } = model.setting;
  if (!intervals || found.low === undefined) return found;
  const { value, fraction, note } = found;
  return model.isAt(rule) ? { value, fraction, note, ...intervals[key] } : { value, fraction, note: "out of date" };
}

/**
 * @param {View} view
 * @param {Whole} model
 * @param {string} title
 * @param {string[]} keys
 * @returns {Line[]}
 */
function group(view, model, title, keys) {
  const lines = keys.map((key) => {
    const measure = view.measures[key];
    return {
      key,
      label: measure.label,
      title: measure.meaning,
      cells: cells(estimate(view, model, key), STYLES[measure.style]),
    };
  });
  return [{ head: [title, "", "95% interval", ""] }, ...lines];
}

/**
 * @param {View} view
 * @param {Whole} model
 * @returns {Line[]}
 */
function elsewhere(view, model) {
  const { prevalence, measures } = view;
  if (prevalence === null) return [];
  const title = "Assumes that sensitivity and specificity carry over";
  const lines = ["ppv", "npv"].map((key) => {
    const found = estimate(view, model, `${key}_at_prevalence`);
    return { key: `${key}_at_prevalence`, label: measures[key].label, title, cells: cells(found, percent) };
  });
  return [{ head: [`If the prevalence were ${Number((100 * prevalence).toPrecision(12))}%`] }, ...lines];
}

/**
 * Kuhn's five measures with and without the band, and the three other treatments of equivocals.
 * @param {View} view
 * @param {Model} model
 * @returns {Line[]}
 */
function treatments(view, model) {
  const { middle } = model;
  const sides = [model.count(), model.count(middle)];
  const kuhn = view.kuhn.map((key) => {
    const measure = view.measures[key] ?? { label: "AUC", meaning: "The ROC area" };
    const values = sides.map(({ matrix, auc }) =>
      key === "auc" ? valueText({ value: auc }, three) : valueText(run(measure.formula, matrix), STYLES[measure.style]),
    );
    return { key: `kuhn_${key}`, label: measure.label, title: measure.meaning, cells: values };
  });
  const counted = Object.entries(view.equivocal_as).map(([treatment, keys]) => {
    const found = keys.map((key) => estimate(view, model, key));
    const title = `95% intervals: ${found.map((each) => bounds(each, percent)).join(" and ")}`;
    return {
      key: `equivocal_as_${treatment}`,
      label: treatment,
      title,
      cells: found.map((each) => valueText(each, percent)),
    };
  });
  return [
    { head: ["Among answers", "With band", `Cutoff ${calls(model.names, middle)[1]}`] },
    ...kuhn,
    { head: ["Equivocals counted as", "Sensitivity", "Specificity"] },
    ...counted,
  ];
}

/**
 * @param {View} view
 * @param {Whole} model
 * @param {number} tab
 * @returns {Line[]}
 */
function lines(view, model, tab) {
  /** @type {(title: string, ...keys: string[]) => Line[]} */
  const of = (title, ...keys) => group(view, model, title, keys);
  if (!model.isBand) {
    if (tab === 1) return of("Measure", ...AGREEMENT, "g_mean", "lr_positive", "lr_negative", "risk_negative");
    return [...of("Measure", ...PREDICTIVE, "accuracy", "lr_positive", "lr_negative"), ...elsewhere(view, model)];
  }
  if (tab === 2 && "middle" in model) return treatments(view, model);
  if (tab === 1) {
    const overAll = ["reportable_events", "reportable_non_events", "lr_positive", "lr_equivocal", "lr_negative"];
    return [...of("Over all cases", ...overAll), ...of("Among answers", ...AGREEMENT)];
  }
  const overAll = of("Over all cases", "reportable", "rule_out_sensitivity", "rule_in_specificity");
  return [...overAll, ...of("Among answers", ...PREDICTIVE), ...elsewhere(view, model)];
}

/** @param {Line} line */
function row(line) {
  if ("head" in line) {
    const span = line.head.length === 1 ? 4 : 1;
    return el("tr", { class: "head" }, ...line.head.map((text) => el(text ? "th" : "td", { colspan: span })));
  }
  return el("tr", { "data-measure": line.key }, el("th", { scope: "row" }), ...line.cells.map(() => el("td")));
}

/**
 * @param {View} view
 * @param {Whole} model
 */
export function readout(view, model) {
  let [tab, shape] = [0, ""];
  const body = el("tbody");
  const table = el(
    "table",
    { class: "measures", "aria-label": "Measures" },
    el("colgroup", {}, ...[1, 2, 3, 4].map(() => el("col"))),
    body,
  );
  const tabs = keptChoice("", "Measures to show", ["Key measures", "More", "With and without band"], (place) => {
    tab = place;
    model.changed();
  });
  tab = tabs.first;
  model.listeners.push(() => {
    if (model.isTiered) return;
    const paired = model.isBand && "middle" in model;
    if (!paired && tab === 2) {
      tab = 0;
      tabs.show(tab);
    }
    const now = lines(view, model, tab);
    if (shape !== `${tab} ${model.isBand}`) {
      shape = `${tab} ${model.isBand}`;
      body.replaceChildren(...now.map(row));
      table.classList.toggle("paired", tab === 2);
      tabs.element.children[2].toggleAttribute("hidden", !paired);
    }
    now.forEach((line, at) => {
      const { cells: shown } = body.rows[at];
      ("head" in line ? line.head : [line.label, ...line.cells]).forEach((text, column) => {
        setText(shown[column], text);
      });
      if ("title" in line && body.rows[at].title !== line.title) body.rows[at].title = line.title;
    });
  });
  return el("div", { class: "readout" }, el("div", { class: "heading" }, tabs.element), table);
}

/**
 * The four chief measures, for a score among several.
 * @param {View} view
 * @param {Model} model
 */
export function briefReadout(view, model) {
  const parts = PREDICTIVE.map(() => [el("span"), el("b")]);
  model.listeners.push(() => {
    const { matrix } = model.count();
    const keys = model.isBand
      ? ["rule_out_sensitivity", model.isTiered ? "npv" : "reportable", "rule_in_specificity", "ppv"]
      : BRIEF;
    for (const [at, key] of keys.entries()) {
      setText(parts[at][0], view.measures[key].label);
      setText(parts[at][1], valueText(run(view.measures[key].formula, matrix), percent));
    }
  });
  return el("p", { class: "brief" }, ...parts.flat());
}
