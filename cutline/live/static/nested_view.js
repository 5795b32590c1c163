// The live view of a nested rule: a histogram for each of its parts, the flow through two tests, and the one matrix.

import { Display } from "./display_menu.js";
import { button, el, setShown, setText } from "./dom.js";
import { whole } from "./formatting.js";
import { runForWords } from "./formula_runner.js";
import { LiveHistogram } from "./live_histogram.js";
import { NEGATIVE, POSITIVE } from "./matrix_cells.js";
import { ANSWER_CELLS } from "./matrix_table.js";
import { numbersPanel } from "./measure_table.js";
import { pinList } from "./pin_marks.js";
import { bandSwitch, conditions, statusLine } from "./rule_editor.js";
import { ruleMenu } from "./rule_menu.js";
import { ruleText } from "./rule_text.js";
import { secondTestFlow } from "./second_test_flow.js";
import { TestedBars } from "./tested_bars.js";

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
/** @type {Record<string, string>} Who gets the second test, by its way. In any other way, everyone does. */
const TESTED = { equivocals: "equivocal", positives: "positive" };
const TICKS_PIXELS = 21;

/** @type {(size: number, noun: string) => string} */
const counted = (size, noun) => (whole(size) === "1" ? `1 ${noun}` : `${whole(size)} ${noun}s`);

/**
 * A part's heading: its group, or else its score after the number of its test.
 * @type {(part: Part, score: string) => string}
 */
const partName = ({ group, isSecondTest }, score) => group ?? `${isSecondTest ? 2 : 1}. ${score}`;

/**
 * A part's heading where there is no key. The first group's has the groups' column.
 * @type {(nested: NestedModel, part: Part, model: ScoreModel) => string}
 */
function nameInStrip({ rule, models }, part, model) {
  const name = partName(part, model.names.score);
  if (part.isSecondTest) return `${name}, in those who get it`;
  return rule.byGroup && model === models[0] ? `${rule.byGroup.groups.column}: ${name}` : name;
}

/**
 * Who is in the second test's histogram, as in "in the 142 equivocal cases".
 * @param {NestedModel} nested
 */
function testedWords({ rule, counts: { routes } }) {
  const { secondTests = 0, withResult = 0 } = routes ?? {};
  const call = TESTED[rule.secondStep?.way ?? ""];
  const cases = counted(secondTests, call ? `${call} case` : "case");
  if (!secondTests) return "nobody gets this test";
  if (whole(withResult) !== whole(secondTests)) return `in ${whole(withResult)} of the ${cases}`;
  return call ? `in the ${cases}` : `in all ${cases}`;
}

/**
 * Who is in a part's histogram.
 * @param {NestedModel} nested
 * @param {Part} part
 * @param {ScoreModel} model
 */
function whoIsShown(nested, { isSecondTest }, { totals: [events, nonEvents] }) {
  if (isSecondTest) return testedWords(nested);
  return `${counted(events + nonEvents, "case")}, ${counted(events, "event")}`;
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
 * Give the bars the room of the axis's title, since a heading names the score. Paper keeps the title.
 * @param {Plot} plot
 */
function dropAxisTitle(plot) {
  const fitBars = plot.fit;
  plot.fit = (figure, width, height) => {
    if (!plot.isPrinting) {
      figure.layout.xaxis.title = undefined;
      figure.layout.margin.b = TICKS_PIXELS * plot.zoom;
    }
    fitBars(figure, width, height);
  };
}

/**
 * One part's histogram, under a title that says who is in it.
 * @param {NestedModel} nested
 * @param {Part} part
 * @param {ScoreModel} model
 * @param {{display: Display, isSlim: boolean}} options
 */
function partPlot(nested, part, model, options) {
  const { score, event, non_event } = model.names;
  const inGroup = part.group === undefined ? "" : `${nested.rule.byGroup?.groups.column}: ${part.group}`;
  const suffix = inGroup ? `, ${inGroup}` : "";
  const who = el("span", { class: "who muted" });
  nested.onDraw(() => setText(who, whoIsShown(nested, part, model)));
  const histogram = new LiveHistogram(model, {
    ...options,
    title: el("span", { class: "title" }, el("strong", {}, partName(part, score)), " ", who),
    subject: score + suffix,
    sideLabels: nested.rule.secondStep ? () => sideLabels(nested, part) : undefined,
  });
  const { plot } = histogram;
  if (part.isSecondTest) new TestedBars(nested, histogram);
  if (!options.isSlim) dropAxisTitle(plot);

  plot.title = `${score} by outcome${suffix}`;
  plot.pictureOptions = () => null;
  const context = [nested.rule.secondStep ? "One of two tests" : "", inGroup].filter(Boolean);
  plot.caption = () => [
    [...context, ruleText(model.names, model.rule)].join(". "),
    `${event} above the line and ${non_event} below it (${whoIsShown(nested, part, model)})`,
  ];
  return plot;
}

/**
 * A histogram for each part of the rule that has cases.
 * @param {NestedModel} nested
 * @param {boolean} isSlim
 * @returns {PartPlot[]}
 */
export function partPlots(nested, isSlim, display = new Display(nested.models)) {
  return nested.rule.parts.flatMap((part, place) => {
    const model = nested.partModels[place];
    if (!model) return [];
    const name = nameInStrip(nested, part, model);
    const plot = partPlot(nested, part, model, { display, isSlim });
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
  for (const cell of ANSWER_CELLS) {
    const count = el("b", { "data-cell": cell });
    element.append(el("span", {}, count, ` ${nested.setting.cell_words[cell].tag}`));
    nested.onDraw(() => setText(count, whole(nested.counts.groups[place][cell])));
  }
  return element;
}

/** @type {(nested: NestedModel, part: PartPlot) => HTMLElement} */
function partCard(nested, part) {
  const kind = part.isSecondTest ? "part second-test" : "part";
  const card = el("div", { class: kind }, part.plot.element, partControls(nested, part));
  if (part.group !== undefined) {
    card.dataset.group = part.group;
    card.append(groupCounts(nested, part.place));
  }
  return card;
}

/**
 * The one key to all the histograms, with their Display menu.
 * @param {NestedModel} nested
 * @param {Display} display
 */
function histogramKey({ names, rule }, display) {
  const number = rule.secondStep ? "1. " : "";
  const title = rule.byGroup ? `${number}${names.score} by ${rule.byGroup.groups.column}` : "Two tests";
  return el(
    "div",
    { class: "histogram-key" },
    el("strong", {}, title),
    el("span", { class: "event" }, `${names.event}, above`),
    el("span", { class: "non-event" }, `${names.non_event}, below`),
    display.menu(),
  );
}

/** @param {NestedModel} nested */
function wayMenu(nested) {
  const options = Object.entries(WAY_LABELS).map(([value, label]) => el("option", { value }, label));
  const select = el("select", { "aria-label": "How the two tests are combined" }, ...options);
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
  if (routes.stoodFor) {
    sentences.push(`Second results missing: ${whole(routes.stoodFor)}. Similar cases that have one stand in for them.`);
  }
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
    setText(element, isOutOfDate ? "Let go to compare these with one cutoff for everyone." : text);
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
  const display = new Display(nested.models);
  const parts = partPlots(nested, false, display);
  const cards = parts.map((part) => partCard(nested, part));
  const secondCards = cards.splice(secondStep ? -1 : cards.length);

  const root = el(
    "div",
    { class: "live single nested" },
    numbersPanel(definitions, nested, list),
    nestedEditor(nested, ask),
    histogramKey(nested, display),
    el("div", { class: "parts" }, ...cards),
    ...secondCards,
    el("div", { class: "below" }, secondStep ? secondTestFlow(nested, list) : "", remark(nested)),
    el("div", { class: "words" }, pinList(nested, definitions)),
  );
  root.classList.toggle("by-group", Boolean(byGroup));
  root.classList.toggle("two-tests", Boolean(secondStep));
  return { root, disposables: parts.map((part) => part.plot) };
}
