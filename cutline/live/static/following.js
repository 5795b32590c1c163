// Keeps a section's numbers, words and marks with the rule in mid-drag. `cutline/live/following.py` sends the data.

import { addDial } from "./dial.js";
import { set, setText } from "./dom.js";
import { run } from "./formulas.js";
import { addMarks } from "./marks.js";
import { isCompound, placeOf } from "./model.js";
import { bounds, ruleText, STYLES, tierNames, spans as tierSpans, whole } from "./words.js";

/** @import {Plot} from "./plot.js" */
/** @import {Estimate, Formula, Matrix, Rule, Whole} from "./types.js" */
/** @typedef {{score: unknown[], rule: Rule, matrix: Matrix, tiers: Matrix[], plain: boolean, whole: boolean, formulas: Formula[], ranks?: number[], tops?: number[], gains?: number[][][]}} Data */

/** @type {Whole | null} The live view on this page. */
let leader = null;
/** @type {Set<() => void>} */
const followers = new Set();

/**
 * @param {Whole} model
 * @returns {() => void} Ends its lead.
 */
export function lead(model) {
  leader = model;
  model.listeners.push(() => {
    for (const update of followers) update();
  });
  return () => {
    if (leader === model) leader = null;
  };
}

/** @param {Matrix} matrix */
const isUnsure = (matrix) => matrix.equivocal_events + matrix.equivocal_non_events > 0;

/**
 * The matrix of each subset at the leader's rule; undefined where its counts were not sent.
 * @param {Whole} model
 * @param {Data} data
 * @param {number[][][]} subsets The running totals of events and non-events.
 */
function matrices(model, { ranks = [], tops, whole, matrix: before }, subsets) {
  const { matrix } = model.count();
  if (!("edges" in model)) return whole && isUnsure(matrix) === isUnsure(before) ? [{ matrix, tiers: [] }] : undefined;
  const all = { matrix, tiers: model.isTiered ? model.tiers() : [] };
  if (!subsets.length) return [all];
  const cuts = [];
  for (const edge of model.handled()) {
    const [events, nonEvents] = model.below(model.at(edge), model.inclusive(edge)) ?? [];
    const value = model.sign * model.at(edge);
    let cut = tops ? placeOf(tops, value) : placeOf(ranks, events + nonEvents);
    if (tops && model.inclusive(edge) && tops[cut] === value) cut += 1;
    if (ranks[cut] !== events + nonEvents) return undefined;
    cuts.push(cut);
  }
  cuts.sort((a, b) => a - b);
  const last = ranks.length - 1;
  const each = subsets.map(([events, others]) => {
    const below = [[0, 0], ...[...cuts, last].map((cut) => [events[cut], others[cut]])];
    /** @type {(end: number[], begin: number[]) => Matrix} */
    const between = (end, begin) => ({
      tp: events[last] - begin[0],
      fp: others[last] - begin[1],
      fn: end[0],
      tn: end[1],
      equivocal_events: begin[0] - end[0],
      equivocal_non_events: begin[1] - end[1],
    });
    return {
      matrix: between(below[1], below[cuts.length]),
      tiers: below.slice(1).map((top, tier) => between(below[tier], top)),
    };
  });
  return [all, ...each];
}

/**
 * @param {Estimate} found
 * @param {DOMStringMap} shown How the element shows it.
 */
function said(found, { part, style = "", bracket }) {
  const show = STYLES[style];
  let text = found.words ?? (found.value === null ? "undefined" : show(found.value));
  if (part === "interval") text = bounds(found, show) || "out of date";
  if (part === "fraction") text = found.fraction?.map(whole).join(" of ") ?? "";
  return bracket === undefined ? text : `(${text})`;
}

/** @param {Rule} rule */
const kind = (rule) =>
  JSON.stringify([rule.low < rule.high, tierNames(rule), rule.per_group?.column, rule.second_test?.column]);

/** Numbers that change width must not shift their table under the eye. @param {HTMLTableElement} table */
function holdColumns(table) {
  const heads = [...table.rows[0].cells];
  const widths = heads.map((cell) => cell.getBoundingClientRect().width);
  Object.assign(table.style, { width: `${table.getBoundingClientRect().width}px`, tableLayout: "fixed" });
  for (const [at, cell] of heads.entries()) cell.style.width = `${widths[at]}px`;
}

/**
 * @param {HTMLElement} section
 * @param {Map<Element, Plot>} plots By their holders.
 * @returns {() => void} Stops following.
 */
export function follow(section, plots) {
  /** @type {Data} */
  const data = JSON.parse(section.querySelector(":scope > script")?.textContent ?? "");
  const subsets = (data.gains ?? []).map((classes) =>
    classes.map((gains) => {
      let sum = 0;
      return gains.map((gain) => (sum += gain));
    }),
  );
  const spans = [...section.querySelectorAll("span[data-follow]")].flatMap((span) =>
    span instanceof HTMLElement
      ? [
          {
            span,
            place: JSON.parse(span.dataset.follow ?? ""),
            atRest: span.textContent ?? "",
            shown: { ...span.dataset },
            value: span.dataset.value,
          },
        ]
      : [],
  );
  const charts = [...section.querySelectorAll("figure[data-marks]")].flatMap((holder) => {
    const plot = plots.get(holder);
    if (plot) plot.redraw = () => update();
    return plot ? [addMarks(plot, JSON.parse(holder.getAttribute("data-marks") ?? ""))] : [];
  });
  const tables = [...section.querySelectorAll("table")].filter((table) => table.querySelector("[data-follow]"));
  const dial = addDial(section, update);
  let wasMoved = false;
  for (const plot of plots.values()) {
    if (!section.contains(plot.element)) continue;
    plot.wish = () => ({ dial: dial.value || null });
    plot.caption = () =>
      leader ? [ruleText(leader.names, section.matches(".outdated") ? data.rule : leader.rule)] : [];
  }

  function update() {
    // Beside a compound rule, a section may be about the score alone.
    const setAside = leader && isCompound(leader.rule) && !isCompound(data.rule);
    const score = leader && [leader.names.score, leader.names.lower_is_event, ...leader.score.totals.slice(0, 2)];
    const model = String(score) === String(data.score) && !setAside ? leader : null;
    const dragged = model !== null && !model.isAt(data.rule);
    const [moved, rule] = [dragged || dial.turned, dragged ? model.rule : data.rule];
    const each = dragged ? matrices(model, data, subsets) : [{ matrix: data.matrix, tiers: data.tiers }];
    // A table for a cutoff lacks a band's rows, so it follows only its own kind of rule.
    const fits = moved && each && spans.length + charts.length && (!spans.length || kind(rule) === kind(data.rule));
    section.classList.toggle("outdated", moved && !fits);
    if (moved !== wasMoved)
      for (const table of tables) {
        if (moved) holdColumns(table);
        else for (const part of [table, ...table.rows[0].cells]) part.removeAttribute("style");
      }
    wasMoved = moved;
    /** @type {Map<number, Estimate>} */
    const known = new Map();
    /** @param {number[]} place */
    const find = ([formula, subset, tier]) => {
      if (tier !== undefined && each) {
        const span = leader ? tierSpans(leader.names, rule)[tier] : "";
        const found = run(data.formulas[formula], { ...each[subset].tiers[tier], span, dial: dial.value });
        // Without the rows there is no interval, and so no word on two neighbours.
        return data.plain ? found : { value: found.value, words: tier < tierNames(rule).length ? found.words : "" };
      }
      const key = subset * data.formulas.length + formula;
      if (!known.has(key) && each) {
        const found = run(data.formulas[formula], {
          ...each[subset].matrix,
          low: rule.low,
          high: rule.high,
          dial: dial.value,
        });
        known.set(key, data.plain ? found : { ...found, low: undefined, high: undefined, fraction: undefined });
      }
      return /** @type {Estimate} */ (known.get(key));
    };
    for (const { span, place, atRest, shown, value } of spans) {
      if (atRest || shown.part !== "interval") setText(span, fits ? said(find(place), shown) : atRest);
      if (value !== undefined) set(span, { "data-value": fits ? (find(place).value ?? "") : value });
    }
    for (const draw of charts) draw((coordinate) => (fits && coordinate.place ? find(coordinate.place) : coordinate));
  }

  followers.add(update);
  update();
  return () => followers.delete(update);
}
