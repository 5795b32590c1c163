// The live confusion matrix, with totals.

import { el, setAttributes, setShown, setText } from "./dom.js";
import { whole } from "./formatting.js";
import { CELLS, cellsOf, EQUIVOCAL, EVENTS, NEGATIVE, NON_EVENTS, POSITIVE, total } from "./matrix_cells.js";
import { callConditions } from "./rule_text.js";
import { Thresholds } from "./rule_types.js";

/** @import {Model} from "./live_model.js" */
/** @import {Definitions, Host} from "./types.js" */

const LONGEST_SHORT_NAME = 14; // characters
/** By the number of the call. */
const CALL_HEADINGS = ["Negative", "Equivocal", "Positive"];
const TIER_HEADINGS = ["Lowest", "Middle", "Highest"];
export const ANSWER_CELLS = ["tp", "fn", "fp", "tn"];

/**
 * What leads to each call, by the number of the call.
 * @param {Model} model
 */
function rowConditions({ names, rule }) {
  if (rule instanceof Thresholds) {
    const { negative, positive } = callConditions(names, rule);
    return [negative, "between", positive];
  }
  if (rule.hasMiddle) return ["", "", ""];
  if (!rule.secondStep) return ["", "no group", ""];
  return ["", rule.byGroup ? "lacks data" : "no 2nd test", ""];
}

/**
 * Keep an element at the sum of some cells.
 * @param {Model} model
 * @param {HTMLElement} element
 * @param {string[]} cells
 */
function showingSum(model, element, cells) {
  model.onDraw(() => {
    const sum = total(model.matrix, cells);
    setText(element, whole(sum));
    setAttributes(element, { "data-value": sum });
  });
  return element;
}

/** @type {(model: Model, cells: string[]) => HTMLElement} */
const sumCell = (model, cells) => showingSum(model, el("td", { class: "sum" }), cells);

/**
 * @param {Model} model
 * @param {string} cell
 * @param {string} cellName
 * @param {Host["list"]} list
 */
function countCell(model, cell, cellName, list) {
  const words = el("small");
  const content = el(list ? "button" : "div", {}, showingSum(model, el("b", { "data-cell": cell }), [cell]), words);
  const title = list ? `${cellName}: click to list them` : cellName;
  content.addEventListener("click", () => list?.(cell));
  model.onDraw(() => {
    setText(words, model.setting.cell_words[cell]?.tag ?? (model.hasTiers ? "in between" : "no answer"));
    setAttributes(content, { title: model.hasTiers ? "" : title });
  });
  return el("td", { class: `cell ${cell}` }, content);
}

/**
 * @param {Model} model
 * @param {number} call
 * @param {Record<string, string>} cellNames
 * @param {Host["list"]} list
 */
function callRow(model, call, cellNames, list) {
  const condition = el("small");
  const heading = el("th", { scope: "row" }, `${CALL_HEADINGS[call]} `, condition);
  const counts = cellsOf(call).map((cell) => countCell(model, cell, cellNames[cell], list));
  const row = el("tr", {}, heading, ...counts, sumCell(model, cellsOf(call)));
  model.onDraw(() => {
    const headings = model.hasTiers ? TIER_HEADINGS : CALL_HEADINGS;
    setShown(row, call !== EQUIVOCAL || model.hasMiddleRow);
    setText(heading, `${headings[call]} `);
    setText(condition, rowConditions(model)[call]);
  });
  return row;
}

/**
 * A class's heading. Short of room, "culture = Positive" takes two lines, so that its value stays in view.
 * @param {string} name
 * @param {"event" | "non-event"} kind
 */
function classHeading(name, kind) {
  const afterLastEquals = /(?<= = )(?!.* = )/;
  const lines = name.split(afterLastEquals).map((line) => el("span", {}, line));
  const classes = name.length > LONGEST_SHORT_NAME ? `${kind} long` : kind;
  return el("th", { scope: "col", class: classes }, el("div", {}, ...lines));
}

/**
 * @param {Model} model
 * @param {Definitions} definitions
 * @param {Host["list"]} [list] Shows a cell's cases, where there are any to show.
 */
export function matrixTable(model, definitions, list) {
  const { score, event, non_event } = model.names;
  const headings = el(
    "tr",
    {},
    el("td"),
    classHeading(event, "event"),
    classHeading(non_event, "non-event"),
    el("th", { scope: "col", class: "sum" }, "Total"),
  );
  const rows = [POSITIVE, EQUIVOCAL, NEGATIVE].map((call) => callRow(model, call, definitions.cell_names, list));
  const sums = [EVENTS, NON_EVENTS, CELLS].map((cells) => sumCell(model, cells));
  const totals = el("tr", {}, el("th", { scope: "row", class: "sum" }, "Total"), ...sums);
  return el(
    "table",
    { class: "matrix", "aria-label": `Confusion matrix for ${score}` },
    el("thead", {}, headings),
    el("tbody", {}, ...rows, totals),
  );
}
