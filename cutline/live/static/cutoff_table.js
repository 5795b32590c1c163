// The table of every cutoff. `live_cutoffs.py` lists its rows and columns, which are those of the workbook's sheet.

import { switches } from "./display_switches.js";
import { button, el, setAttributes, setShown } from "./dom.js";
import { STYLES, valueText, whole } from "./formatting.js";
import { run } from "./formula_runner.js";
import { callConditions } from "./rule_text.js";
import { Thresholds } from "./rule_types.js";
import { tableButtons } from "./save_file.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Cutoffs, Definitions} from "./types.js" */
/** @typedef {{rule: Thresholds, below: number, element: HTMLTableRowElement}} Line `below` counts its negative calls. */

const OPEN_SWITCH = "every cutoff";
const REST_MS = 150; // adding a row takes longer than a frame
const ROWS_IN_A_BLOCK = 20; // the browser lays out only the blocks that are in view
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export class CutoffTable {
  /** @type {Line[]} From calling everybody positive to calling nobody. Empty until the table is first opened. */
  #lines = [];
  /** @type {Line | undefined} */
  #current;
  /** @type {Line | undefined} The rule's own line, where the listed cutoffs lack it. */
  #added;
  /** The timer that will add it. */
  #addition = 0;
  #table = el("table", { "aria-label": "Every cutoff" });
  #scroller = el("div", { class: "scroll", tabindex: -1 }, this.#table);

  /**
   * @param {Cutoffs} cutoffs
   * @param {Definitions} definitions
   * @param {ScoreModel} model
   * @param {Thresholds | undefined} best Youden's cutoff.
   */
  constructor(cutoffs, definitions, model, best) {
    this.cutoffs = cutoffs;
    this.definitions = definitions;
    this.model = model;
    this.best = best;
    model.stops.learn(cutoffs.stops);

    const hint = el("span", { class: "muted" }, "Click a row to use its cutoff.");
    const heading = [el("strong", {}, cutoffs.title), hint, tableButtons("Every cutoff", this.#table)];
    this.element = el("div", { class: "every-cutoff" }, el("div", { class: "heading" }, ...heading), this.#scroller);
    this.toggle = button("Table of every cutoff", () => this.#setOpen(!this.#isOpen), { class: "toggle" });
    this.#setOpen(this.#isOpen);
    this.#table.addEventListener("click", ({ target }) => this.#take(target));
    this.#table.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#reveal(this.#current)).observe(this.#scroller);
    model.onDraw(() => this.#followRule());
  }

  get #isOpen() {
    return switches.get(OPEN_SWITCH) === "open";
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    switches.set(OPEN_SWITCH, isOpen ? "open" : "closed");
    setShown(this.element, isOpen);
    setAttributes(this.toggle, { "aria-pressed": String(isOpen) });
    if (isOpen && !this.#lines.length) this.#build();
    this.#followRule();
  }

  #build() {
    const { values, strict_places } = this.cutoffs;
    const rules = values.map(
      (value, place) => new Thresholds([value], { strictPositive: strict_places.includes(place) }),
    );
    this.#lines = rules.map((rule) => this.#line(rule));
    this.#table.append(el("thead", {}, this.#headings()));
    for (let start = 0; start < rules.length; start += ROWS_IN_A_BLOCK) {
      const rows = this.#lines.slice(start, start + ROWS_IN_A_BLOCK).map((line) => line.element);
      this.#table.append(el("tbody", { style: `--rows: ${rows.length}` }, ...rows));
    }
  }

  #headings() {
    const { cell_names, measures } = this.definitions;
    const { cell_words } = this.model.setting;
    /** @type {(text: string, title: string) => HTMLElement} */
    const heading = (text, title) => el("th", { scope: "col", title }, text);
    return el(
      "tr",
      {},
      heading("Positive if", this.model.names.score),
      ...this.cutoffs.cells.map((cell) => heading(capitalised(cell_words[cell].tag), cell_names[cell])),
      ...this.cutoffs.measures.map((key) => heading(measures[key].short_label, measures[key].meaning)),
    );
  }

  /**
   * How many cases a rule does not call positive. Cutoffs that make the same calls share a line.
   * @param {Thresholds} rule
   */
  #casesBelow(rule) {
    const [[events, nonEvents]] = this.model.stops.belowEdges(rule);
    return events + nonEvents;
  }

  /** @type {(rule: Thresholds) => Line} */
  #line(rule) {
    const { matrix } = this.model.matricesOf(rule);
    const below = this.#casesBelow(rule);
    const cutoff = el("th", { scope: "row" }, callConditions(this.model.names, rule).positive);
    const counts = this.cutoffs.cells.map((cell) => el("td", { "data-value": matrix[cell] }, whole(matrix[cell])));
    const measures = this.cutoffs.measures.map((key) => {
      const { formula, style } = this.definitions.measures[key];
      const estimate = run(formula, matrix);
      const text = estimate.value === null ? "–" : valueText(estimate, STYLES[style]);
      return el("td", { "data-value": estimate.value ?? "" }, text);
    });
    const element = el("tr", { tabindex: -1 }, cutoff, ...counts, ...measures);
    if (this.best && below === this.#casesBelow(this.best)) cutoff.dataset.tag = "best balance"; // not copied
    return { rule, below, element };
  }

  /** Mark the rule's line, if it is one cutoff. A thinned table may lack it, and gets it once the rule is at rest. */
  #followRule() {
    clearTimeout(this.#addition);
    if (!this.#isOpen) return;
    const { rule } = this.model;
    if (rule.hasMiddle) return this.#mark(undefined);
    const below = this.#casesBelow(rule);
    if (this.#current?.below === below) return;
    const next = this.#lines.find((line) => line.below >= below);
    if (!next || next.below === below) return this.#mark(next);

    this.#mark(undefined);
    this.#reveal(next);
    this.#addition = setTimeout(() => {
      this.#added?.element.remove();
      this.#added = this.#line(rule);
      next.element.before(this.#added.element);
      this.#mark(this.#added);
    }, REST_MS);
  }

  /**
   * Make a line the current one, and the one that Tab comes to.
   * @param {Line | undefined} line
   */
  #mark(line) {
    if (this.#current) setAttributes(this.#current.element, { "aria-current": "false", tabindex: -1 });
    setAttributes(this.#lines[0].element, { tabindex: line ? -1 : 0 });
    if (line) setAttributes(line.element, { "aria-current": "true", tabindex: 0 });
    this.#current = line;
    this.#reveal(line);
  }

  /**
   * Scroll the table, but not the page, until a line is in view.
   * @param {Line | undefined} line
   */
  #reveal(line) {
    if (!line) return;
    const row = line.element.getBoundingClientRect();
    const frame = this.#scroller.getBoundingClientRect();
    const isInView = row.top >= frame.top + row.height && row.bottom <= frame.bottom + 1;
    if (!isInView) this.#scroller.scrollTop += row.top - frame.top - frame.height / 2;
  }

  /** @param {EventTarget | null} target */
  #take(target) {
    const row = target instanceof Element ? target.closest("tr") : null;
    const line = [...this.#lines, this.#added].find((listed) => listed?.element === row);
    if (!line) return;
    if (this.model.hasTiers)
      this.model.say("One cutoff would replace your tiers, so type this value in a box instead.");
    else this.model.use(line.rule);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Enter") this.#take(event.target);
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const [, ...rows] = this.#table.rows;
    const place = rows.findIndex((row) => row.matches(":focus")) + KEY_STEPS[event.key];
    rows[Math.max(0, Math.min(rows.length - 1, place))].focus();
  }
}
