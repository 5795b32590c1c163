// The sortable forest plot of `ranking_plot.py`. Rows are drawn as they are scrolled to.

import { copyButton } from "./clipboard.js";
import { button, el, setAttributes } from "./dom.js";

/**
 * @typedef {object} Marker
 * @property {string} name
 * @property {boolean} leak
 * @property {boolean} beyond Whether it is beyond chance.
 * @property {string[]} texts
 * @property {(string | number)[]} keys What each column sorts by. That of the area is the marker's place.
 * @property {number[]} area The low bound, the value and the high bound.
 */

const ROWS_AT_A_TIME = 60;
/** The place of the area's column. The columns before it hold words, and the rest numbers. */
const AREA_COLUMN = 2;
const CHANCE = 0.5;
const TICKS = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(a: string | number, b: string | number) => number} */
const compareKeys = (a, b) => (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));

export class ForestPlot {
  #sortColumn = AREA_COLUMN;
  #isReversed = false;
  #body = el("tbody");
  #hint = el("span", { class: "hint", role: "status" });
  #search = el("input", { type: "search", placeholder: "Find a marker", "aria-label": "Find a marker" });
  #compare = button("Compare the ticked", () => this.send("compare", [...this.ticked]), { class: "primary" });
  #combine = button("Combine the ticked", () => this.send("combine", [...this.ticked]), { class: "primary" });

  /**
   * @param {{header: string[], rows: Marker[], most: number}} ranking `most` is how many markers a comparison takes.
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
    this.ticked = new Set(tickedAtFirst.filter((name) => rows.some((marker) => marker.name === name)));
    const lowestBound = Math.min(0.4, ...rows.map((marker) => marker.area[0]));
    this.axisStart = Math.max(TICKS[0], Math.floor(10 * lowestBound) / 10);
    this.headings = header.map((label, column) => this.#heading(label, column));
    this.scroller = el("div", { class: "scroll" }, el("table", {}, el("thead", {}, this.#headingRow()), this.#body));

    const copy = copyButton("the ranking", () => this.#cellsToCopy());
    const downloads = el("span", { class: "downloads" }, copy);
    const tools = el("div", { class: "tools" }, this.#search, this.#compare, this.#combine, this.#hint, downloads);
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

  /** @type {(label: string, column: number) => HTMLElement} */
  #heading(label, column) {
    const sort = () => {
      this.#isReversed = column === this.#sortColumn && !this.#isReversed;
      this.#sortColumn = column;
      this.#relist();
    };
    const kind = column < AREA_COLUMN ? "" : "number";
    return el("th", { scope: "col", class: kind }, button(label, sort, { title: "Sort" }));
  }

  #headingRow() {
    const ticks = TICKS.filter((tick) => tick >= this.axisStart);
    const axis = el(
      "div",
      { class: "plot axis", title: "0.5 is chance. A filled square is beyond chance, after adjustment." },
      ...ticks.map((tick) => el("span", { style: `left:${this.#position(tick)}` }, String(tick))),
    );
    return el(
      "tr",
      {},
      el("th", { scope: "col" }, "Place"),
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
    if (!count) this.#hint.textContent = "Click a marker to open it on Explore, or tick several.";
    else if (areTooMany) this.#hint.textContent = `${count} ticked; a comparison takes up to ${this.mostCompared}.`;
    else this.#hint.textContent = `${count} ticked.`;
  }

  /** @param {string} name */
  #tickBox(name) {
    const box = el("input", { type: "checkbox", "aria-label": `Tick ${name}` });
    box.checked = this.ticked.has(name);
    box.addEventListener("change", () => {
      if (box.checked) this.ticked.add(name);
      else this.ticked.delete(name);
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
    const { name, leak, texts, keys } = marker;
    const open = () => this.send("open", [name]);
    const opener = button(name, open, { class: "pick", title: `Open ${name} on Explore` });
    const picture = this.#picture(marker);
    picture.addEventListener("click", open);
    return el(
      "tr",
      {},
      el("td", {}, el("label", {}, this.#tickBox(name), String(keys[AREA_COLUMN]))),
      el("td", { class: "name" }, opener, leak ? el("span", { class: "leak" }, "likely leak") : ""),
      el("td", {}, texts[1]),
      el("td", { class: "picture" }, picture),
      ...texts.slice(AREA_COLUMN).map((text) => el("td", { class: text === "0" ? "number none" : "number" }, text)),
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
    const direction = this.#isReversed ? -1 : 1;
    this.listed = this.markers.filter((marker) => marker.name.toLowerCase().includes(wanted));
    this.listed.sort((a, b) => direction * compareKeys(a.keys[column], b.keys[column]));

    // The area sorts by place, and the first place has the largest area.
    const isAscending = column === AREA_COLUMN ? this.#isReversed : !this.#isReversed;
    for (const heading of this.headings) setAttributes(heading, { "aria-sort": "none" });
    setAttributes(this.headings[column], { "aria-sort": isAscending ? "ascending" : "descending" });
    this.#body.replaceChildren();
    this.scroller.scrollTop = 0;
    this.#addRows();
  }

  /** The header and every listed marker, whether or not it is drawn yet. */
  #cellsToCopy() {
    const header = this.header.map((text) => ({ text, isHeading: true, isWords: true }));
    const rows = this.listed.map(({ texts }) => texts.map((text, column) => ({ text, isWords: column < AREA_COLUMN })));
    return [header, ...rows];
  }
}
