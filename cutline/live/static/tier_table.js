// The live figures of tiers: a table for Explore, and a cell each for the strip.

import { el, setAttributes, setShown, setText } from "./dom.js";
import { fractionText, intervalText, percent, STYLES, valueText } from "./formatting.js";
import { run, runForWords } from "./formula_runner.js";
import { tierPair } from "./matrix_cells.js";
import { measureNow, OUT_OF_DATE } from "./measure_table.js";
import { tierSpans } from "./rule_text.js";
import { tableButtons } from "./save_file.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Definitions, Estimate, Measure, TierDefinitions, View} from "./types.js" */
/**
 * @typedef {object} Tier
 * @property {string} name
 * @property {string} span Its scores, in words.
 * @property {Record<string, Estimate>} estimates Its share, risk and lr.
 * @property {string | undefined} doubt About it and the tier below. Undefined while that waits for Python.
 */

const LONGEST_NAME = 30;

/**
 * The model's tiers, from the lowest risk; none for any other rule.
 * Intervals and doubts that take the rows come from Python, for the rule that it last heard of.
 * @param {TierDefinitions} definitions
 * @param {ScoreModel} model
 * @returns {Tier[]}
 */
export function tiersNow(definitions, model) {
  const { rule, setting } = model;
  const matrices = model.matricesOf(rule).tiers;
  const spans = tierSpans(model.names, rule);
  const takesRows = Boolean(setting.intervals);
  const fromPython = model.isSettled ? setting.tiers : undefined;

  /** @type {(tier: number, key: string) => Estimate} */
  function estimateOf(tier, key) {
    const estimate = run(definitions.measures[key].formula, matrices[tier]);
    if (!takesRows || estimate.low == null) return estimate;
    const { low, high, note } = fromPython?.[tier][key] ?? { note: OUT_OF_DATE };
    return { ...estimate, low, high, note };
  }

  /** @type {(tier: number) => string | undefined} */
  function doubtOf(tier) {
    if (tier === 0) return "";
    if (takesRows) return fromPython?.[tier].doubt;
    return runForWords(definitions.doubt, tierPair(definitions.pair, matrices[tier - 1], matrices[tier]));
  }

  return rule.tierNames.map((name, tier) => ({
    name,
    span: spans[tier],
    estimates: Object.fromEntries(Object.keys(definitions.measures).map((key) => [key, estimateOf(tier, key)])),
    doubt: doubtOf(tier),
  }));
}

/**
 * Which neighbours cannot be told apart, or run the wrong way.
 * @param {Tier[]} tiers
 * @param {string} risk What the share of events is called.
 */
function doubtsText(tiers, risk) {
  /** @type {Map<string, string[]>} */
  const pairsByDoubt = new Map();
  for (const [place, { name, doubt }] of tiers.entries()) {
    if (doubt === undefined) return "Let go to see whether neighbouring tiers differ.";
    if (doubt) pairsByDoubt.set(doubt, [...(pairsByDoubt.get(doubt) ?? []), `${tiers[place - 1].name} and ${name}`]);
  }
  if (!pairsByDoubt.size) return `The ${risk} rises clearly from each tier to the next.`;
  return [...pairsByDoubt].map(([doubt, pairs]) => `≈ Tiers that ${doubt}: ${pairs.join("; ")}.`).join(" ");
}

/**
 * A row's heading, in which the tier can be renamed.
 * @param {ScoreModel} model
 * @param {number} place
 */
function tierHeading(model, place) {
  const label = `Name of tier ${place + 1}`;
  const input = el("textarea", { "aria-label": label, title: "Click to rename", maxlength: LONGEST_NAME, rows: 1 });
  // A copy of the name lies under the box, and gives it its height. It is also what a download of the table reads.
  const copy = el("span", { "aria-hidden": "true" });
  let isTyping = false;
  input.addEventListener("input", () => {
    isTyping = true;
    setText(copy, input.value);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    input.blur();
  });
  input.addEventListener("change", () => {
    isTyping = false;
    model.renameTier(place, input.value.replace(/\s+/g, " "));
    model.requestDraw();
  });
  const span = el("small");

  /** @param {Tier} tier */
  function show(tier) {
    if (!isTyping && input.value !== tier.name) input.value = tier.name;
    setText(copy, input.value);
    setText(span, tier.span);
  }
  return {
    element: el("th", { scope: "row", "data-number": place + 1 }, el("div", { class: "name" }, copy, input), " ", span),
    show,
  };
}

/**
 * A cell with one of a tier's measures over its interval. Any note on an interval is left for the hover.
 * @param {string} key
 * @param {Measure} measure
 */
function estimateCell(key, { style }) {
  const value = el("b");
  const interval = el("small");
  /** @param {Tier} tier */
  function show({ estimates }) {
    const estimate = estimates[key];
    setText(value, valueText(estimate, STYLES[style]));
    setAttributes(value, { "data-value": estimate.value ?? "" });
    setText(interval, intervalText(estimate.low == null ? estimate : { ...estimate, note: "" }, STYLES[style]));
    setAttributes(interval, { title: estimate.note ?? "" });
  }
  return { element: el("td", { "data-tier": key }, value, interval), show };
}

/**
 * @param {TierDefinitions} definitions
 * @param {ScoreModel} model
 * @param {number} place
 */
function tierRow({ measures }, model, place) {
  const events = el("td", { class: "events" });
  /** @type {{element: HTMLElement, show: (tier: Tier) => void}[]} */
  const cells = [
    tierHeading(model, place),
    estimateCell("share", measures.share),
    { element: events, show: (tier) => setText(events, fractionText(tier.estimates.risk)) },
    estimateCell("risk", measures.risk),
  ];
  if (measures.lr) cells.push(estimateCell("lr", measures.lr));
  const element = el("tr", {}, ...cells.map((cell) => cell.element));
  /** @param {Tier} tier */
  function show(tier) {
    for (const cell of cells) cell.show(tier);
    element.classList.toggle("doubted", Boolean(tier.doubt));
  }
  return { element, show };
}

/**
 * The measures of the lowest and the highest tier as a negative and a positive call.
 * @param {Definitions} definitions
 * @param {ScoreModel} model
 */
function outerMeasures(definitions, model) {
  const element = el("p", { class: "outer" });
  for (const key of definitions.outer_tiers) {
    const { meaning, style } = definitions.measures[key];
    const value = el("b");
    const interval = el("small");
    element.append(el("span", { title: meaning }, definitions.tier_labels[key]), value, interval);
    model.onDraw(() => {
      if (!model.hasTiers) return;
      const estimate = measureNow(definitions, model, key);
      setText(value, valueText(estimate, STYLES[style]));
      setText(interval, intervalText(estimate, STYLES[style]));
    });
  }
  return element;
}

/**
 * The panel with a row for each tier. It is empty and hidden under any other rule.
 * @param {View} view
 * @param {ScoreModel} model
 */
export function tierPanel(view, model) {
  const { share, risk, lr } = view.tiers.measures;
  const labels = ["Tier", share.label, "Events", risk.label];
  if (lr) labels.push(lr.label);
  const columns = labels.map((text) => el("th", { scope: "col" }, text));
  const body = el("tbody");
  const table = el("table", { "aria-label": "Tiers" }, el("thead", {}, el("tr", {}, ...columns)), body);
  const title = [el("strong", {}, "Tiers"), el("span", { class: "muted" }, "with 95% intervals")];
  const heading = el("div", { class: "heading" }, ...title, tableButtons("Tiers", table));
  const doubts = el("p", { class: "doubts" });
  const contents = [heading, table, outerMeasures(view.definitions, model), doubts];
  const panel = el("div", { class: "tiers", hidden: "" });
  /** @type {ReturnType<typeof tierRow>[]} */
  let rows = [];

  model.onDraw(() => {
    const tiers = tiersNow(view.tiers, model);
    if (rows.length !== tiers.length) {
      rows = tiers.map((_, place) => tierRow(view.tiers, model, place));
      body.replaceChildren(...rows.map((row) => row.element));
      panel.replaceChildren(...(model.hasTiers ? contents : []));
      setShown(panel, model.hasTiers);
    }
    for (const [place, row] of rows.entries()) row.show(tiers[place]);
    const hasDoubts = tiers.some((tier) => tier.doubt);
    setText(doubts, doubtsText(tiers, view.tiers.risk));
    doubts.classList.toggle("warning", hasDoubts);
  });
  return panel;
}

/**
 * Each tier's risk, in the order of the histogram.
 * @param {TierDefinitions} definitions
 * @param {ScoreModel} model
 */
export function tierRisks(definitions, model) {
  const element = el("div", { class: "risks", hidden: "" });
  const emptyCell = () => el("div", { class: "cell" }, el("div", {}, el("b"), el("small")));
  model.onDraw(() => {
    const tiers = tiersNow(definitions, model);
    if (element.children.length !== tiers.length) {
      element.replaceChildren(...tiers.map(emptyCell));
      setShown(element, model.hasTiers);
    }
    for (const [place, cell] of [...element.children].entries()) {
      const { name, span, estimates } = tiers[model.alongAxis(place)];
      const [value, words] = cell.children[0].children;
      setText(value, estimates.risk.value === null ? "empty" : percent(estimates.risk.value));
      setText(words, name);
      setAttributes(cell, { title: `The observed ${definitions.risk} in “${name}” (${span})` });
    }
  });
  return element;
}
