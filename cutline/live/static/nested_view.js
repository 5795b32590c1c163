// The live view of a nested rule: a histogram for each of its parts, the flow through two tests, and the one matrix.

import { button, el, setShown, setText } from "./dom.js";
import { whole } from "./formatting.js";
import { runForWords } from "./formula_runner.js";
import { LiveHistogram } from "./live_histogram.js";
import { NEGATIVE, POSITIVE } from "./matrix_cells.js";
import { ANSWER_WORDS } from "./matrix_table.js";
import { frequencySentence, numbersPanel } from "./measure_table.js";
import { pinList } from "./pin_marks.js";
import { bandSwitch, conditions, statusLine } from "./rule_editor.js";
import { ruleMenu } from "./rule_menu.js";
import { ruleText } from "./rule_text.js";
import { secondTestFlow } from "./second_test_flow.js";

/** @import {Drawing} from "./live_view.js" */
/** @import {NestedModel} from "./nested_model.js" */
/** @import {Plot} from "./plot.js" */
/** @import {Part} from "./rule_types.js" */
/** @import {ScoreModel} from "./score_model.js" */
/** @import {Host, View} from "./types.js" */
/** @typedef {Omit<Part, "thresholds"> & {place: number, model: ScoreModel, name: string, plot: Plot}} PartPlot */

const WAY_LABELS = {
  equivocals: "Equivocals get the second test",
  positives: "Positives are confirmed",
  both: "Both must be positive",
  either: "Either may be positive",
};
const MOST_STACKED_GROUPS = 3;

/**
 * A part's heading, such as "sex: Female". Under two tests, each has its number.
 * @param {NestedModel} nested
 * @param {Part} part
 * @param {string} score
 */
function partName({ rule }, { group, isSecondTest }, score) {
  if (isSecondTest) return `2. ${score}`;
  if (group === undefined) return `1. ${score}`;
  const groupName = `${rule.byGroup?.groups.column}: ${group}`;
  return rule.secondStep ? `1. ${groupName}` : groupName;
}

/**
 * What each side of one of two tests leads to.
 * @param {NestedModel} nested
 * @param {Part} part
 */
function sideLabels(nested, { isSecondTest }) {
  /** @type {(call: number, name: string) => string} */
  const label = (call, name) => (!isSecondTest && nested.isDecidedBySecond(call) ? "Second test decides" : name);
  return { negative: label(NEGATIVE, "Negative"), positive: label(POSITIVE, "Positive") };
}

/**
 * A histogram for each part of the rule that has cases.
 * @param {NestedModel} nested
 * @param {boolean} isSlim
 * @returns {PartPlot[]}
 */
export function partPlots(nested, isSlim) {
  return nested.rule.parts.flatMap((part, place) => {
    const model = nested.partModels[place];
    if (!model) return [];
    const { score } = model.names;
    const name = partName(nested, part, score);
    const inGroup = part.group === undefined ? "" : `${nested.rule.byGroup?.groups.column}: ${part.group}`;
    const suffix = inGroup ? `, ${inGroup}` : "";
    const { plot } = new LiveHistogram(model, {
      title: el("strong", { title: name }, name),
      subject: score + suffix,
      isSlim,
      sideLabels: nested.rule.secondStep ? () => sideLabels(nested, part) : undefined,
    });
    plot.title = `${score} by outcome${suffix}`;
    plot.pictureOptions = () => null;
    const context = [nested.rule.secondStep ? "One of two tests" : "", inGroup].filter(Boolean);
    plot.caption = () => [[...context, ruleText(model.names, model.rule)].join(". ")];
    return [{ group: part.group, isSecondTest: part.isSecondTest, place, model, name, plot }];
  });
}

/**
 * A part's conditions. A group whose band has closed, while others have one, can open it again.
 * @param {NestedModel} nested
 * @param {PartPlot} part
 */
export function partControls(nested, { model, group }) {
  const element = el("div", { class: "editor" }, ...conditions(model));
  if (group !== undefined) {
    const open = button("Open a band", () => model.use(model.surroundingBand));
    nested.onDraw(() => setShown(open, nested.hasBands && !model.rule.hasMiddle));
    element.append(open);
  }
  return element;
}

/**
 * The final calls in one group.
 * @param {NestedModel} nested
 * @param {number} place
 */
function groupCounts(nested, place) {
  const element = el("p", { class: "group-counts" });
  for (const [cell, words] of Object.entries(ANSWER_WORDS)) {
    const count = el("b", { "data-cell": cell });
    element.append(el("span", {}, count, ` ${words}`));
    nested.onDraw(() => setText(count, whole(nested.counts.groups[place][cell])));
  }
  return element;
}

/** @type {(nested: NestedModel, part: PartPlot) => HTMLElement} */
function partCard(nested, part) {
  const controls = el("div", { class: "controls" }, partControls(nested, part));
  const card = el("div", { class: part.isSecondTest ? "part second-test" : "part" }, part.plot.element, controls);
  if (part.group !== undefined) {
    card.dataset.group = part.group;
    controls.append(groupCounts(nested, part.place));
  }
  return card;
}

/** @param {NestedModel} nested */
function wayMenu(nested) {
  const options = Object.entries(WAY_LABELS).map(([value, label]) => el("option", { value }, label));
  const select = el("select", { "aria-label": "How the two tests are joined" }, ...options);
  select.addEventListener("change", () => nested.setWay(select.value));
  nested.onDraw(() => {
    const way = nested.rule.secondStep?.way ?? "";
    if (select.value !== way) select.value = way;
  });
  return select;
}

/**
 * The controls of the rule as a whole.
 * @param {NestedModel} nested
 * @param {Host["ask"]} [ask]
 */
export function nestedEditor(nested, ask) {
  const hasBands = () => nested.hasBands;
  /** @param {boolean} wanted */
  const setBands = (wanted) => nested.setBands(wanted);
  const kind = nested.rule.secondStep ? wayMenu(nested) : bandSwitch(nested, hasBands, setBands);
  return el("div", { class: "editor" }, kind, ask ? ruleMenu(nested, ask) : "", statusLine(nested));
}

/**
 * Who lacks a second result, and what two tests cost. Both follow a drag.
 * @param {NestedModel} nested
 */
function secondTestRemark({ counts: { matrix, routes }, setting: { cost } }) {
  if (!routes) return "";
  const sentences = [];
  if (routes.stoodFor)
    sentences.push(`No second result in ${whole(routes.stoodFor)}: like cases that have one stand for them.`);
  if (cost) sentences.push(runForWords(cost, { ...matrix, second_tests: routes.secondTests }));
  return sentences.join(" ");
}

/**
 * The remark under the rule. The gain of groups takes a search, and so waits for a drag's end.
 * @param {NestedModel} nested
 */
function remark(nested) {
  const element = el("p", { class: "remark" });
  nested.onDraw(() => {
    const { gain } = nested.setting;
    const isOutOfDate = Boolean(gain) && !nested.isSettled;
    const text = gain || secondTestRemark(nested);
    setText(element, isOutOfDate ? "The gain over one cutoff is out of date until the rule is set." : text);
    element.classList.toggle("muted", isOutOfDate);
    setShown(element, Boolean(text));
  });
  return element;
}

/**
 * The full view. Its classes tell `nested.css` which steps the rule has.
 * @param {View} view
 * @param {NestedModel} nested
 * @param {Host} host
 * @returns {Drawing}
 */
export function drawNested({ definitions }, nested, { list, ask }) {
  const { byGroup, secondStep } = nested.rule;
  const parts = partPlots(nested, false);
  const firstCards = parts.filter((part) => !part.isSecondTest).map((part) => partCard(nested, part));
  const secondCards = parts.filter((part) => part.isSecondTest).map((part) => partCard(nested, part));
  const mostStacked = secondStep ? 1 : MOST_STACKED_GROUPS;
  const columns = firstCards.length > mostStacked ? 2 : 1;
  const sentence = el("p", { class: "sentence" });
  nested.onDraw(() => setText(sentence, frequencySentence(definitions, nested.names, nested.matrix)));

  const root = el(
    "div",
    { class: "live single nested" },
    numbersPanel(definitions, nested, list),
    el("div", { class: "parts", style: `--columns: ${columns}` }, ...firstCards),
    ...secondCards,
    nestedEditor(nested, ask),
    el("div", { class: "below" }, secondStep ? secondTestFlow(nested, list) : "", remark(nested)),
    el("div", { class: "words" }, sentence, pinList(nested, definitions)),
  );
  root.classList.toggle("by-group", Boolean(byGroup));
  root.classList.toggle("two-tests", Boolean(secondStep));
  return { root, disposables: parts.map((part) => part.plot) };
}
