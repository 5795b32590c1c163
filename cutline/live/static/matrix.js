// The live confusion matrix, with totals.

import { el, set, setText } from "./dom.js";
import { EVENTS, NON_EVENTS, total } from "./formulas.js";
import { isCompound } from "./model.js";
import { calls, whole } from "./words.js";

/** @import {Whole} from "./types.js" */

const CALLS = ["Positive", "Equivocal", "Negative"];
const TIERS = ["Highest", "Middle", "Lowest"];
/** @type {Record<string, string>} */
const WORDS = { tp: "found", fp: "false alarms", fn: "missed", tn: "cleared" };

/**
 * @param {Whole} model
 * @param {Record<string, string>} cellNames
 * @param {((cell: string) => void) | undefined} list Shows a cell's cases, where there are any to show.
 */
export function matrixTable(model, cellNames, list) {
  /** @type {[Element, string[]][]} */
  const sums = [];
  /** @param {string[]} cells */
  const sum = (cells) => {
    const element = el("td", { class: "sum" });
    sums.push([element, cells]);
    return element;
  };
  /** @param {string} cell */
  const count = (cell) => {
    const number = el("b", { "data-cell": cell });
    sums.push([number, [cell]]);
    const [title, words] = [`${cellNames[cell]}${list ? ": click to list them" : ""}`, el("small")];
    const content = el(list ? "button" : "div", {}, number, words);
    model.listeners.push(() => {
      setText(words, WORDS[cell] ?? (model.isTiered ? "in between" : "no answer"));
      set(content, { title: model.isTiered ? "" : title });
    });
    content.addEventListener("click", () => list?.(cell));
    return el("td", { class: `cell ${cell}` }, content);
  };
  const conditions = CALLS.map(() => el("small"));
  const rows = CALLS.map((call, at) => {
    const cells = [EVENTS[at], NON_EVENTS[at]];
    return el("tr", {}, el("th", { scope: "row" }, `${call} `, conditions[at]), ...cells.map(count), sum(cells));
  });
  const { event, non_event } = model.names;
  const classes = [
    [event, "event"],
    [non_event, "non-event"],
  ].map(([name, kind]) => {
    // Short of room, "culture = Positive" takes two lines, so that its value stays in view.
    const parts = name.split(/(?<= = )(?!.* = )/).map((part) => el("span", {}, part));
    return el("th", { scope: "col", class: kind, title: name }, el("div", {}, ...parts));
  });
  model.listeners.push(() => {
    const { matrix } = model.count();
    const { rule } = model;
    const [negative, positive] = calls(model.names, rule);
    const lack = rule.second_test
      ? "no 2nd test"
      : rule.per_group?.rules.some(({ low, high }) => low < high)
        ? ""
        : "no group";
    rows[1].toggleAttribute("hidden", !model.isBand);
    (isCompound(rule) ? ["", lack, ""] : [positive, "between", negative]).forEach((text, at) => {
      setText(rows[at].cells[0], `${(model.isTiered ? TIERS : CALLS)[at]} `);
      setText(conditions[at], text);
    });
    for (const [element, cells] of sums) {
      setText(element, whole(total(matrix, cells)));
      set(element, { "data-value": total(matrix, cells) });
    }
  });
  return el(
    "table",
    { class: "matrix", "aria-label": `Confusion matrix for ${model.names.score}` },
    el("thead", {}, el("tr", {}, el("td"), ...classes, el("th", { scope: "col", class: "sum" }, "Total"))),
    el(
      "tbody",
      {},
      ...rows,
      el(
        "tr",
        {},
        el("th", { scope: "row", class: "sum" }, "Total"),
        sum(EVENTS),
        sum(NON_EVENTS),
        sum([...EVENTS, ...NON_EVENTS]),
      ),
    ),
  );
}
