// The sortable table of markers of `ranking_plot.py`, with its forest plot. Rows are drawn as they are scrolled to.

import { copyButton } from "./clipboard.js";
import { button, el, setAttributes } from "./dom.js";

/** @typedef {string | number | null} SortKey Null is for no value, which sorts last either way. */
/** @typedef {[whole: string, value: string, interval: string, key: SortKey]} MarkerCell */
/** @typedef {{text: string, hint: string}} MarkerHeading */

/**
 * @typedef {object} Marker
 * @property {string} column
 * @property {string} name
 * @property {number} place In the ranking, from 1.
 * @property {string[]} flags The warnings that follow its name.
 * @property {string} missing The cases that lack it, in words.
 * @property {boolean} lower Whether its low values point to the event.
 * @property {boolean} beyond Whether it is beyond chance.
 * @property {MarkerCell[]} cells One for each heading. Until the marker has a cutoff, they end before that column.
 * @property {number[]} area The low bound, the value and the high bound.
 */

const ROWS_AT_A_TIME = 60;
const NAME_COLUMN = 0;
/** The picture stands before this column, and sorting by it gives the ranking's own order. */
const AREA_COLUMN = 2;
const CUTOFF_COLUMN = 5;
const CHANCE = 0.5;
const TICKS = [CHANCE, 0.75, 1];
const LEAST_AXIS_START = 0.2;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(marker: Marker, column: number) => SortKey} */
const sortKey = (marker, column) => (column === AREA_COLUMN ? -marker.place : (marker.cells[column]?.[3] ?? null));

/** @type {(a: SortKey, b: SortKey, direction: number) => number} */
function compareKeys(a, b, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));
}

/** @type {(column: number) => boolean} */
const holdsWords = (column) => column === NAME_COLUMN || column === CUTOFF_COLUMN;

/** @type {(cell: MarkerCell, column: number) => HTMLElement} */
function tableCell([whole, value, interval], column) {
  if (holdsWords(column)) return el("td", { class: "cutoff" }, whole);
  return el("td", { class: "number", title: whole }, value, interval ? el("small", {}, interval) : "");
}

export class ForestPlot {
  #sortColumn = AREA_COLUMN;
  #isAscending = false;
  #body = el("tbody");
  #hint = el("span", { class: "hint", role: "status" });
  #search = el("input", { type: "search", placeholder: "Find a marker", "aria-label": "Find a marker" });
  #compare = button("Compare the ticked", () => this.send("compare", [...this.ticked]), { class: "primary" });
  #combine = button("Combine the ticked", () => this.send("combine", [...this.ticked]), { class: "primary" });

  /**
   * @param {{header: MarkerHeading[], rows: Marker[], most: number}} ranking A comparison takes `most` markers.
   * @param {string[]} tickedAtFirst
   * @param {(action: "open" | "compare" | "combine" | "ticks", columns: string[]) => void} send
   */
  constructor({ header, rows, most }, tickedAtFirst, send) {
    this.header = header;
    this.markers = rows;
    this.mostCompared = most;
    this.send = send;
    /** The markers that match the search, as they are sorted. */
    this.listed = rows;
    this.ticked = new Set(tickedAtFirst.filter((column) => rows.some((marker) => marker.column === column)));
    const lowestBound = Math.min(0.4, ...rows.map((marker) => marker.area[0]));
    this.axisStart = Math.max(LEAST_AXIS_START, Math.floor(10 * lowestBound) / 10);
    this.headings = header.map((heading, column) => this.#heading(heading, column));
    this.scroller = el("div", { class: "scroll" }, el("table", {}, el("thead", {}, this.#headingRow()), this.#body));

    const copy = copyButton("the table of markers", () => this.#cellsToCopy());
    copy.classList.add("copy");
    const tools = el("div", { class: "tools" }, this.#search, this.#compare, this.#combine, this.#hint, copy);
    this.element = el("div", { class: "ranking" }, tools, this.scroller);
    this.#search.addEventListener("input", () => this.#relist());
    this.scroller.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight } = this.scroller;
      if (scrollHeight - scrollTop < 3 * clientHeight) this.#addRows();
    });
    this.#showTicked();
    this.#relist();
  }

  /**
   * An area's place along the axis, as a CSS length.
   * @param {number} area
   */
  #position(area) {
    const share = (Math.max(area, this.axisStart) - this.axisStart) / (1 - this.axisStart);
    return `${100 * share}%`;
  }

  /** @type {(heading: MarkerHeading, column: number) => HTMLElement} */
  #heading({ text, hint }, column) {
    const sort = () => {
      this.#isAscending = column === this.#sortColumn ? !this.#isAscending : holdsWords(column);
      this.#sortColumn = column;
      this.#relist();
    };
    const kind = holdsWords(column) ? "" : "number";
    return el("th", { scope: "col", class: kind }, button(text, sort, { title: hint || "Sort" }));
  }

  #headingRow() {
    const axis = el(
      "div",
      { class: "plot axis", title: "0.5 is chance. A filled square marks a marker that does better than chance." },
      ...TICKS.map((tick) => el("span", { style: `left:${this.#position(tick)}` }, String(tick))),
    );
    return el(
      "tr",
      {},
      el("th", { scope: "col", "aria-label": "Place" }, "#"),
      ...this.headings.slice(0, AREA_COLUMN),
      el("th", { class: "picture" }, axis),
      ...this.headings.slice(AREA_COLUMN),
    );
  }

  /** Say how many markers are ticked, and allow what can be done with so many. */
  #showTicked() {
    const count = this.ticked.size;
    const areTooMany = count > this.mostCompared;
    this.#compare.disabled = count < 2 || areTooMany;
    this.#combine.disabled = count < 2;
    if (!count) this.#hint.textContent = "Click a marker to explore it, or tick several.";
    else if (areTooMany) this.#hint.textContent = `${count} ticked; a comparison takes up to ${this.mostCompared}.`;
    else this.#hint.textContent = `${count} ticked.`;
  }

  /** @param {Marker} marker */
  #tickBox({ name, column }) {
    const box = el("input", { type: "checkbox", "aria-label": `Tick ${name}` });
    box.checked = this.ticked.has(column);
    box.addEventListener("change", () => {
      if (box.checked) this.ticked.add(column);
      else this.ticked.delete(column);
      this.#showTicked();
      this.send("ticks", [...this.ticked]);
    });
    return box;
  }

  /**
   * A marker's area with its interval, beside the line of chance.
   * @param {Marker} marker
   */
  #picture({ beyond, area: [low, value, high] }) {
    return el(
      "div",
      { class: beyond ? "plot beyond" : "plot", "aria-hidden": "true" },
      el("i", { class: "chance", style: `left:${this.#position(CHANCE)}` }),
      el("i", { class: "whisker", style: `left:${this.#position(low)};right:calc(100% - ${this.#position(high)})` }),
      el("i", { class: "dot", style: `left:${this.#position(value)}` }),
    );
  }

  /** @param {Marker} marker */
  #row(marker) {
    const { name, flags, missing } = marker;
    const open = () => this.send("open", [marker.column]);
    const opener = button(name, open, { class: "pick", title: `Open ${name} on Explore, at this cutoff` });
    const notes = flags.map((flag) => el("span", { class: "flag" }, flag));
    const picture = this.#picture(marker);
    picture.addEventListener("click", open);
    const cells = marker.cells.map(tableCell);
    cells[NAME_COLUMN] = el("td", { class: "name" }, opener, ...notes, missing ? el("small", {}, missing) : "");
    const unfilled = this.header.length - cells.length;
    if (unfilled)
      cells.push(el("td", { class: "none", colspan: unfilled }, marker.lower ? "Low values" : "High values"));
    return el(
      "tr",
      {},
      el("td", {}, el("label", {}, this.#tickBox(marker), String(marker.place))),
      ...cells.slice(0, AREA_COLUMN),
      el("td", { class: "picture" }, picture),
      ...cells.slice(AREA_COLUMN),
    );
  }

  #addRows() {
    const drawn = this.#body.children.length;
    this.#body.append(...this.listed.slice(drawn, drawn + ROWS_AT_A_TIME).map((marker) => this.#row(marker)));
  }

  /** Search and sort afresh, and draw the first rows. */
  #relist() {
    const wanted = this.#search.value.trim().toLowerCase();
    const column = this.#sortColumn;
    const direction = this.#isAscending ? 1 : -1;
    this.listed = this.markers.filter((marker) => marker.name.toLowerCase().includes(wanted));
    this.listed.sort((a, b) => compareKeys(sortKey(a, column), sortKey(b, column), direction));

    for (const heading of this.headings) setAttributes(heading, { "aria-sort": "none" });
    setAttributes(this.headings[column], { "aria-sort": this.#isAscending ? "ascending" : "descending" });
    this.#body.replaceChildren();
    this.scroller.scrollTop = 0;
    this.#addRows();
  }

  /** The header and every listed marker, whether or not it is drawn yet. Intervals follow their values in brackets. */
  #cellsToCopy() {
    const hasInterval = this.header.map((_, column) => this.listed.some(({ cells }) => cells[column]?.[2]));
    const header = this.header.map(({ text }, column) => ({
      text: hasInterval[column] ? `${text} (95% CI)` : text,
      isHeading: true,
      isWords: true,
    }));
    const rows = this.listed.map(({ cells }) =>
      this.header.map((_, column) => ({ text: cells[column]?.[0] ?? "", isWords: holdsWords(column) })),
    );
    return [header, ...rows];
  }
}
