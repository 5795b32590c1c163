// The live figures of tiers: a table for Explore, and a cell each for the strip.

import { el, set, setText } from "./dom.js";
import { run } from "./formulas.js";
import { estimate, valueText } from "./readout.js";
import { csvButton } from "./save.js";
import { bounds, percent, ratio, spans, tierNames, whole } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {Estimate, Rule, Setting, View} from "./types.js" */
/** @typedef {{name: string, span: string, doubt?: string, measures: Estimate[]}} Tier */

const KEYS = ["share", "risk", "lr"];
const STYLES = [percent, percent, ratio];
const OUTER = {
  rule_out_sensitivity: "Events above the lowest tier",
  rule_in_specificity: "Others below the highest tier",
};

/** @type {WeakMap<Model, {rule: Rule, setting: Setting, tiers: Tier[]}>} Several parts draw them in one frame. */
const latest = new WeakMap();

/**
 * From the lowest risk. Intervals and doubts that take the rows come from Python, for the rule that it last heard of.
 * @param {Model} model
 * @returns {Tier[]}
 */
export function tiersOf(model) {
  const { rule, setting, score } = model;
  const known = latest.get(model);
  if (!model.isTiered) return [];
  if (known?.rule === rule && known.setting === setting) return known.tiers;
  const [names, matrices, scores] = [tierNames(rule), model.tiers(), spans(model.names, rule)];
  const [plain, sent] = [!setting.intervals, model.isAt(setting.rule) ? setting.tiers : undefined];
  const tiers = names.map((name, at) => {
    const measures = KEYS.map((key) => {
      const found = run(score.tier_formulas[key], matrices[at]);
      if (plain || found.low === undefined) return found;
      const { low, high, note } = sent?.[at][key] ?? { note: "out of date" };
      return { ...found, low: low ?? undefined, high: high ?? undefined, note };
    });
    const doubt = !at
      ? ""
      : plain
        ? run(score.tier_formulas.doubt, matrices[names.length + at - 1]).words
        : sent?.[at].doubt;
    return { name, span: scores[at], doubt, measures };
  });
  latest.set(model, { rule, setting, tiers });
  return tiers;
}

/** @param {Model} model */
export function tierSentence(model) {
  const tiers = tiersOf(model);
  const [first, last] = [tiers[0], tiers[tiers.length - 1]].map(
    ({ name, measures: [share, risk] }) =>
      `${valueText(risk, percent)} in “${name}” (${valueText(share, percent)} of patients)`,
  );
  return `The observed risk of the event (${model.names.event}) is ${first} and ${last}.`;
}

/** @param {Tier[]} tiers */
function doubts(tiers) {
  if (tiers.some(({ doubt }) => doubt === undefined)) return "Neighbours are compared when the rule comes to rest.";
  const sentences = [...new Set(tiers.map(({ doubt }) => doubt))].filter(Boolean).map((kind) => {
    const pairs = tiers.flatMap(({ name, doubt }, at) => (doubt === kind ? [`${tiers[at - 1].name} and ${name}`] : []));
    return `≈ Tiers that ${kind}: ${pairs.join("; ")}.`;
  });
  return sentences.join(" ") || "Each tier's risk is clearly above that of the one before.";
}

/**
 * @param {Model} model
 * @param {number} place
 */
function tierRow(model, place) {
  const input = el("input", { "aria-label": `Name of tier ${place + 1}`, title: "Click to rename", maxlength: 30 });
  let typing = false;
  input.addEventListener("input", () => (typing = true));
  input.addEventListener("change", () => {
    typing = false;
    model.rename(place, input.value);
    model.changed();
  });
  // The download reads text, which an input lacks.
  const [name, span, events] = [el("span", { hidden: "" }), el("small"), el("td", { class: "events" })];
  const parts = KEYS.map(() => [el("b"), el("small")]);
  const [share, ...rest] = parts.map(([value, interval], at) => el("td", { "data-tier": KEYS[at] }, value, interval));
  const element = el("tr", {}, el("th", { scope: "row" }, input, name, " ", span), share, events, ...rest);
  /** @param {Tier} tier */
  const show = (tier) => {
    if (!typing && input.value !== tier.name) input.value = tier.name;
    setText(name, tier.name);
    setText(span, tier.span);
    setText(events, tier.measures[1].fraction?.map(whole).join(" of ") ?? "");
    element.classList.toggle("doubted", Boolean(tier.doubt));
    for (const [at, found] of tier.measures.entries()) {
      setText(parts[at][0], valueText(found, STYLES[at]));
      set(parts[at][0], { "data-value": found.value ?? "" });
      setText(parts[at][1], bounds(found.low === undefined ? found : { ...found, note: "" }, STYLES[at]));
      set(parts[at][1], { title: found.note ?? "" });
    }
  };
  return { element, show };
}

/**
 * @param {View} view
 * @param {Model} model
 */
export function tierTable(view, model) {
  const [body, doubt] = [el("tbody"), el("p", { class: "doubts" })];
  const heads = ["Tier", "Patients", "Events", "Risk", "Likelihood ratio"].map((text) =>
    el("th", { scope: "col" }, text),
  );
  const table = el("table", { "aria-label": "Tiers" }, el("thead", {}, el("tr", {}, ...heads)), body);
  const outer = Object.entries(OUTER).map(([key, label]) => ({ key, label, value: el("b"), interval: el("small") }));
  const heading = el(
    "div",
    { class: "heading" },
    el("strong", {}, "Tiers"),
    el("span", { class: "muted" }, "with 95% intervals"),
    csvButton("Tiers", table),
  );
  const lines = outer.flatMap(({ label, value, interval }) => [el("span", {}, label), value, interval]);
  const element = el("div", { class: "tiers", hidden: "" });
  /** @type {ReturnType<typeof tierRow>[]} */
  let rows = [];
  model.listeners.push(() => {
    const tiers = tiersOf(model);
    if (rows.length !== tiers.length) {
      rows = tiers.map((_, at) => tierRow(model, at));
      body.replaceChildren(...rows.map((row) => row.element));
      element.replaceChildren(...(tiers.length ? [heading, table, el("p", { class: "outer" }, ...lines), doubt] : []));
      element.toggleAttribute("hidden", !tiers.length);
    }
    if (!tiers.length) return;
    for (const [at, { show }] of rows.entries()) show(tiers[at]);
    setText(doubt, doubts(tiers));
    doubt.classList.toggle(
      "warning",
      tiers.some((tier) => tier.doubt),
    );
    for (const { key, value, interval } of outer) {
      const found = estimate(view, model, key);
      setText(value, valueText(found, percent));
      setText(interval, bounds(found, percent));
    }
  });
  return element;
}

/** Each tier's risk, in the order of the histogram. @param {Model} model */
export function tierCells(model) {
  const element = el("div", { class: "risks", hidden: "" });
  model.listeners.push(() => {
    const tiers = tiersOf(model);
    if (element.children.length !== tiers.length) {
      element.replaceChildren(...tiers.map(() => el("div", { class: "cell" }, el("div", {}, el("b"), el("small")))));
      element.toggleAttribute("hidden", !tiers.length);
    }
    for (const [at, cell] of [...element.children].entries()) {
      const { name, span, measures } = tiers[model.along(at)];
      const [value, words] = cell.children[0].children;
      setText(value, measures[1].value === null ? "empty" : percent(measures[1].value));
      setText(words, name);
      set(cell, { title: `The observed risk in “${name}” (${span})` });
    }
  });
  return element;
}
