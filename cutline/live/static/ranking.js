// The sortable forest plot of `ranking_plot.py`. Rows are drawn as they are scrolled to.

import { copyButton } from "./copy.js";
import { button, el, set } from "./dom.js";

/**
 * @typedef {object} Marker
 * @property {string} name
 * @property {boolean} leak
 * @property {boolean} beyond Whether it is beyond chance.
 * @property {string[]} texts
 * @property {(string | number)[]} keys What each column sorts by.
 * @property {number[]} area The low bound, the value and the high bound.
 */

const BATCH = 60;
const AREA = 2;
const names = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {{header: string[], rows: Marker[], most: number}} data
 * @param {string[]} first Those that are ticked.
 * @param {(name: "open" | "compare" | "combine" | "ticks", columns: string[]) => void} send
 */
export function forest({ header, rows, most }, first, send) {
  const ticked = new Set(first.filter((name) => rows.some((row) => row.name === name)));
  const least = Math.max(0.2, Math.floor(10 * Math.min(0.4, ...rows.map((row) => row.area[0]))) / 10);
  /** @param {number} area */
  const at = (area) => `${(100 * (Math.max(area, least) - least)) / (1 - least)}%`;
  const body = el("tbody");
  const search = el("input", { type: "search", placeholder: "Find a marker", "aria-label": "Find a marker" });
  const compare = button("Compare the ticked", () => send("compare", [...ticked]), { class: "primary" });
  const combine = button("Combine the ticked", () => send("combine", [...ticked]), { class: "primary" });
  const hint = el("span", { class: "hint", role: "status" });
  let [shown, column, way] = [rows, AREA, 1];

  const count = () => {
    compare.disabled = ticked.size < 2 || ticked.size > most;
    combine.disabled = ticked.size < 2;
    hint.textContent = ticked.size
      ? `${ticked.size} ticked${ticked.size > most ? `; a comparison takes up to ${most}` : ""}.`
      : "Click a marker to open it on Explore, or tick several.";
  };

  /** @param {Marker} marker */
  function line({ name, leak, beyond, texts, keys, area: [low, value, high] }) {
    const box = el("input", { type: "checkbox", "aria-label": `Tick ${name}` });
    box.checked = ticked.has(name);
    box.addEventListener("change", () => {
      if (box.checked) ticked.add(name);
      else ticked.delete(name);
      count();
      send("ticks", [...ticked]);
    });
    const open = button(name, () => send("open", [name]), { class: "pick", title: `Open ${name} on Explore` });
    const plot = el(
      "div",
      { class: beyond ? "plot beyond" : "plot", "aria-hidden": "true" },
      el("i", { class: "chance", style: `left:${at(0.5)}` }),
      el("i", { class: "whisker", style: `left:${at(low)};right:calc(100% - ${at(high)})` }),
      el("i", { class: "dot", style: `left:${at(value)}` }),
    );
    plot.addEventListener("click", () => open.click());
    return el(
      "tr",
      {},
      el("td", {}, el("label", {}, box, String(keys[AREA]))),
      el("td", { class: "name" }, open, leak ? el("span", { class: "leak" }, "likely leak") : ""),
      el("td", {}, texts[1]),
      el("td", { class: "picture" }, plot),
      ...texts.slice(AREA).map((text) => el("td", { class: text === "0" ? "number none" : "number" }, text)),
    );
  }

  const more = () => body.append(...shown.slice(body.children.length, body.children.length + BATCH).map(line));
  const headings = header.map((label, place) => {
    const sort = () => {
      [column, way] = [place, place === column ? -way : 1];
      redraw();
    };
    return el("th", { scope: "col", class: place < AREA ? "" : "number" }, button(label, sort, { title: "Sort" }));
  });
  const ticks = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((tenths) => tenths / 10).filter((tick) => tick >= least);
  const axis = el(
    "div",
    { class: "plot axis", title: "0.5 is chance. A filled square is beyond chance, after adjustment." },
    ...ticks.map((tick) => el("span", { style: `left:${at(tick)}` }, String(tick))),
  );
  const top = el(
    "tr",
    {},
    el("th", { scope: "col" }, "Place"),
    ...headings.slice(0, AREA),
    el("th", { class: "picture" }, axis),
    ...headings.slice(AREA),
  );
  const scroller = el("div", { class: "scroll" }, el("table", {}, el("thead", {}, top), body));

  function redraw() {
    const wanted = search.value.trim().toLowerCase();
    shown = rows.filter((row) => row.name.toLowerCase().includes(wanted));
    shown.sort(({ keys: { [column]: a } }, { keys: { [column]: b } }) => {
      return way * (typeof a === "string" ? names.compare(a, String(b)) : a - Number(b));
    });
    headings.forEach((heading, place) => {
      const rising = way > 0 !== (place === AREA); // the first place has the largest area
      set(heading, { "aria-sort": place !== column ? "none" : rising ? "ascending" : "descending" });
    });
    body.replaceChildren();
    scroller.scrollTop = 0;
    more();
  }

  search.addEventListener("input", redraw);
  scroller.addEventListener("scroll", () => {
    if (scroller.scrollHeight - scroller.scrollTop < 3 * scroller.clientHeight) more();
  });
  const copy = copyButton("the ranking", () => [
    header.map((text) => ({ text, heading: true, words: true })),
    ...shown.map(({ texts }) => texts.map((text, at) => ({ text, words: at < AREA }))),
  ]);
  count();
  redraw();
  const tools = el("div", { class: "tools" }, search, compare, combine, hint, el("span", { class: "downloads" }, copy));
  return el("div", { class: "ranking" }, tools, scroller);
}
