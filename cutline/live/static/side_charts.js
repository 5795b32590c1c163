// The charts beside the histogram: the curves, and any others that `explore_panels.py` offers.

import { menuLine } from "./display_menu.js";
import { switches } from "./display_switches.js";
import { button, el, setAttributes, setShown } from "./dom.js";
import { activateSections } from "./section_markup.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Host, OfferedChart, Setting} from "./types.js" */
/** @typedef {{element: HTMLElement, dispose: () => void}} Panel */

const PR_SWITCH = "precision-recall curve";
const ROC_SWITCH = "ROC curve";
const CURVES_SWITCH = "curves in place of the alert's charts";
const LEAST_COLUMN_PIXELS = 65;
const PIXELS_AN_EM = 15;

/**
 * A panel with a section's chart.
 * @param {string} markup Escaped by Jinja.
 * @returns {Panel}
 */
function sectionPanel(markup) {
  const element = el("div", { class: "panel" });
  element.innerHTML = markup;
  const holder = element.querySelector("figure");
  if (!holder) return { element, dispose: activateSections(element) };

  const { data, layout } = JSON.parse(holder.dataset.figure ?? "");
  layout.margin.autoexpand = true; // in so small a figure, the legend may take several lines
  holder.dataset.figure = JSON.stringify({ data, layout });
  const dispose = activateSections(element);
  const area = element.querySelector(".area");
  if (area instanceof HTMLElement) {
    // A chart of many rows or columns, such as the subgroups', shrinks only so far and then scrolls.
    const columns = Object.keys(layout).filter((key) => key.startsWith("xaxis")).length;
    area.style.minWidth = `${(layout.margin.l + LEAST_COLUMN_PIXELS * columns) / PIXELS_AN_EM}em`;
    area.style.minHeight = `${parseFloat(area.style.height) / 2}px`;
  }
  return { element, dispose };
}

/**
 * A box to tick, with its label.
 * @param {string} text
 * @param {boolean} isTicked
 * @param {() => void} onChange
 */
function tickBox(text, isTicked, onChange) {
  const input = el("input", { type: "checkbox" });
  input.checked = isTicked;
  input.addEventListener("change", onChange);
  return { input, label: el("label", {}, input, text) };
}

export class SideCharts {
  element = el("div", { class: "curves" });
  #otherTicks = el("div");
  /** @type {Map<string, Panel>} By their markup. */
  #panels = new Map();
  /** @type {OfferedChart[] | undefined} */
  #charts;
  /** @type {string[]} The markup of an alert's charts, which stand in for the curves until those are asked for. */
  #alertCharts = [];
  #wantsCurves = switches.get(CURVES_SWITCH) === "shown";
  curvesToggle = button("ROC and PR", () => this.#toggleCurves(), { class: "toggle" });

  /**
   * @param {ScoreModel} model
   * @param {HTMLElement[]} curves The ROC curve, and any precision-recall curve.
   * @param {Host} host
   */
  constructor(model, curves, host) {
    this.curves = curves;
    this.host = host;
    const isFixed = Boolean(model.setting.fixed_display);
    /** @type {(key: string, text: string) => ReturnType<typeof tickBox>} */
    const keptTick = (key, text) => {
      const kept = isFixed ? undefined : switches.get(key);
      const tick = tickBox(text, kept !== "hidden", () => {
        switches.set(key, tick.input.checked ? "shown" : "hidden");
        this.#arrange();
      });
      return tick;
    };
    const roc = keptTick(ROC_SWITCH, "ROC curve");
    const pr = keptTick(PR_SWITCH, "Precision-recall curve");
    const ticks = [roc, pr].slice(0, curves.length);
    this.curveTicks = ticks.map((tick) => tick.input);
    this.menuLine = menuLine("Charts", ...ticks.map((tick) => tick.label), this.#otherTicks);
    this.#arrange();
    model.onDraw(() => this.#offer(model.setting));
  }

  #toggleCurves() {
    this.#wantsCurves = !this.#wantsCurves;
    switches.set(CURVES_SWITCH, this.#wantsCurves ? "shown" : "hidden");
    this.#arrange();
  }

  /**
   * List the charts that Python offers, and draw those that have come with their markup.
   * @param {Setting} setting
   */
  #offer({ charts, alert_charts = [] }) {
    if (!charts || charts === this.#charts) return;
    const hadSameTicks = JSON.stringify(tickedByName(charts)) === JSON.stringify(tickedByName(this.#charts ?? []));
    this.#charts = charts;
    if (!hadSameTicks) this.#listOthers(charts);
    this.#alertCharts = alert_charts;
    const markups = [...alert_charts, ...charts.map((chart) => chart.markup).filter(Boolean)];
    const earlier = this.#panels;
    this.#panels = new Map(markups.map((markup) => [markup, earlier.get(markup) ?? sectionPanel(markup)]));
    for (const [markup, panel] of earlier) if (!this.#panels.has(markup)) panel.dispose();
    this.#arrange();
  }

  /** @param {OfferedChart[]} charts */
  #listOthers(charts) {
    const tellPython = () => {
      const ticked = charts.filter((_, place) => ticks[place].input.checked);
      this.host.showCharts?.(ticked.map((chart) => chart.name));
    };
    const ticks = charts.map(({ title, markup }) => tickBox(title, Boolean(markup), tellPython));
    const note = el("small", { class: "muted" }, "Subgroups and others are listed once they are set up on Check.");
    this.#otherTicks.replaceChildren(...ticks.map((tick) => tick.label), note);
  }

  #arrange() {
    const hasAlerts = this.#alertCharts.length > 0;
    setShown(this.curvesToggle, hasAlerts);
    setAttributes(this.curvesToggle, { "aria-pressed": String(this.#wantsCurves) });
    const showsCurves = !hasAlerts || this.#wantsCurves;
    const curves = this.curves.filter((_, place) => showsCurves && this.curveTicks[place].checked);
    const panels = [...this.#panels].filter(([markup]) => !(showsCurves && this.#alertCharts.includes(markup)));
    const shown = [...curves, ...panels.map(([, panel]) => panel.element)];
    const { children } = this.element;
    const areInPlace = shown.length === children.length && shown.every((chart, place) => chart === children[place]);
    if (!areInPlace) this.element.replaceChildren(...shown);
  }

  dispose() {
    for (const panel of this.#panels.values()) panel.dispose();
  }
}

/** @param {OfferedChart[]} charts */
const tickedByName = (charts) => charts.map(({ name, markup }) => [name, Boolean(markup)]);
