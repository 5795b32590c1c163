// The flow of cases through two tests. Each line is as thick as its share of them.

import { button, el, setAttributes, setShown, setText, svg } from "./dom.js";
import { percent, valueText, whole } from "./formatting.js";
import { run } from "./formula_runner.js";
import { CALLS, cellsOf, EQUIVOCAL, NEGATIVE, POSITIVE, total } from "./matrix_cells.js";

/** @import {NestedModel} from "./nested_model.js" */
/** @import {Routes} from "./nested_counts.js" */
/** @import {Host} from "./types.js" */
/** @typedef {{x: number, y: number}} Spot In percent of the diagram, as all places here are. */

const FIRST_TEST = { left: 0, right: 19 };
const SECOND_TEST = { left: 34, right: 58 };
const FINAL_CALL = { left: 72, right: 100 };
const MIDDLE = 50;
/** The height of each call's box, by the number of the call. */
const CALL_HEIGHTS = [86, MIDDLE, 14];
const LONGEST_BEND = 18;
const THICKEST_LINE = 20;

/**
 * A count and its words, which no line break parts.
 * @type {(count: number, words: string) => string}
 */
const counted = (count, words) => `${whole(count)} ${words}`.replaceAll(" ", "\u00a0");

/** A diagram of boxes and lines, each of which is updated in place. */
class Diagram {
  #picture = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  element = el("div", { class: "routes" }, this.#picture);

  /**
   * @param {Spot} from
   * @param {Spot} to
   * @param {Spot} labelSpot
   * @returns {(cases: number, all: number) => void} Shows how many cases take the line.
   */
  addLine(from, to, labelSpot) {
    const bend = Math.min(to.x - from.x, LONGEST_BEND);
    const halfway = from.x + bend / 2;
    const d = `M${from.x} ${from.y}C${halfway} ${from.y} ${halfway} ${to.y} ${from.x + bend} ${to.y}H${to.x}`;
    const path = this.#picture.appendChild(svg("path", { d }));
    const label = this.element.appendChild(el("span", { style: `left: ${labelSpot.x}%; top: ${labelSpot.y}%` }));
    return (cases, all) => {
      setAttributes(path, { "stroke-width": cases ? (1.5 + (THICKEST_LINE * cases) / all).toFixed(1) : 0 });
      setText(label, cases ? whole(cases) : "");
    };
  }

  /**
   * @param {string} kind Its class.
   * @param {{left: number, right: number}} sides
   * @param {number} height
   * @param {string} name
   */
  addBox(kind, { left, right }, height, name) {
    const title = el("b", {}, name);
    const detail = el("small");
    const style = `left: ${left}%; right: ${100 - right}%; top: ${height}%`;
    const element = this.element.appendChild(el("div", { class: `step ${kind}`, style }, title, detail));
    return { element, title, detail };
  }
}

/**
 * Add the lines from each test to each call, and between the tests.
 * @param {Diagram} diagram
 * @returns {(routes: Routes, all: number) => void}
 */
function addLines(diagram) {
  const afterFirst = { x: FIRST_TEST.right, y: MIDDLE };
  const afterSecond = { x: SECOND_TEST.right, y: MIDDLE };
  // Two lines reach a call's box: the first test's on the outer side, and the second test's on the inner.
  /** @type {(call: number, outward: number) => Spot} */
  const arrival = (call, outward) => ({ x: FINAL_CALL.left, y: CALL_HEIGHTS[call] + outward * (EQUIVOCAL - call) });

  const fromFirst = [NEGATIVE, POSITIVE].map((call) => {
    const end = arrival(call, 4);
    return {
      call,
      show: diagram.addLine(afterFirst, end, { x: (SECOND_TEST.left + SECOND_TEST.right) / 2, y: end.y }),
    };
  });
  const toSecond = diagram.addLine(
    afterFirst,
    { x: SECOND_TEST.left, y: MIDDLE },
    { x: SECOND_TEST.left - 5, y: MIDDLE },
  );
  const fromSecond = CALLS.map((call) => {
    const end = arrival(call, -5);
    return {
      call,
      show: diagram.addLine(afterSecond, end, { x: (afterSecond.x + end.x) / 2, y: (MIDDLE + end.y) / 2 }),
    };
  });

  return ({ byFirst, bySecond }, all) => {
    for (const { call, show } of fromFirst) show(total(byFirst, cellsOf(call)), all);
    toSecond(total(bySecond), all);
    for (const { call, show } of fromSecond) show(total(bySecond, cellsOf(call)), all);
  };
}

/**
 * Add the box of the cases that lack a second result, which shows only while there are some.
 * @param {Diagram} diagram
 * @param {Host["list"]} list
 * @returns {(routes: Routes) => void}
 */
function addLackingBox(diagram, list) {
  const box = diagram.addBox("lacking", FINAL_CALL, MIDDLE, "");
  const classWords = { equivocal_events: "with the event", equivocal_non_events: "without" };
  const classes = Object.entries(classWords).map(([cell, words]) => {
    const element = list ? button("", () => list(cell), { title: "List the cases with no call" }) : el("i");
    box.detail.append(element);
    return { cell, words, element };
  });
  return ({ bySecond }) => {
    const lacking = total(bySecond, cellsOf(EQUIVOCAL));
    setShown(box.element, lacking > 0);
    setText(box.title, `${whole(lacking)} lack a result`);
    for (const { cell, words, element } of classes) setText(element, counted(bySecond[cell], words));
  };
}

/**
 * The diagram of a rule with a second test. Cases with no group take no line, and the first box says how many they are.
 * @param {NestedModel} model
 * @param {Host["list"]} list
 */
export function secondTestFlow(model, list) {
  const diagram = new Diagram();
  const showLines = addLines(diagram);
  const first = diagram.addBox("first", FIRST_TEST, MIDDLE, model.names.score);
  const second = diagram.addBox("second", SECOND_TEST, MIDDLE, model.models[model.models.length - 1].names.score);
  const negative = diagram.addBox("negative", FINAL_CALL, CALL_HEIGHTS[NEGATIVE], "Negative");
  const showLacking = addLackingBox(diagram, list);
  const positive = diagram.addBox("positive", FINAL_CALL, CALL_HEIGHTS[POSITIVE], "Positive");

  const { second_test: table, ungrouped } = model.scores;
  const all = model.totals[0] + model.totals[1];
  const withNoGroup = ungrouped[0] + ungrouped[1];
  setText(first.detail, `${whole(all)} tests`);
  if (withNoGroup) first.element.append(el("small", { class: "muted" }, `${whole(withNoGroup)} in no group`));

  model.onDraw(() => {
    const { matrix, routes } = model.counts;
    if (!routes || !table) return;
    const shareTested = run(table.share_tested, { ...matrix, second_tests: routes.secondTests });
    showLines(routes, all);
    showLacking(routes);
    setText(second.detail, `${whole(routes.secondTests)} tests (${valueText(shareTested, percent)})`);
    setAttributes(second.element, { "data-tests": routes.secondTests });
    /** @type {(cell: string) => string} */
    const inCell = (cell) => counted(matrix[cell], model.cellNoun(cell, matrix[cell]));
    setText(positive.detail, `${inCell("tp")}, ${inCell("fp")}`);
    setText(negative.detail, `${inCell("tn")}, ${inCell("fn")}`);
  });
  return diagram.element;
}
