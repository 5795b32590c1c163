// Explore's two lower panels. `explore_panels.py` says what each holds.

import { el } from "./dom.js";
import { activateSections } from "./section_markup.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @typedef {number | string} Content A curve's place, or a section's markup. */
/** @typedef {{element: HTMLElement, dispose?: () => void}} Panel */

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
 * The row of panels. It holds the curves, until Python's setting asks for something else.
 * @param {ScoreModel} model
 * @param {HTMLElement[]} curves
 */
export function lowerPanels(model, curves) {
  const row = el("div", { class: "curves" }, ...curves);
  /** @type {Map<Content, Panel>} */
  const panels = new Map();
  /** @type {Content[] | undefined} */
  let shownContents;

  /** @param {Content} content */
  function elementFor(content) {
    if (typeof content === "number") return curves[content];
    const panel = panels.get(content) ?? sectionPanel(content);
    panels.set(content, panel);
    return panel.element;
  }

  /** @param {Content[]} kept */
  function disposeAllBut(kept) {
    for (const [content, panel] of panels) {
      if (kept.includes(content)) continue;
      panel.dispose?.();
      panels.delete(content);
    }
  }

  model.onDraw(() => {
    const contents = model.setting.panels;
    if (!contents || contents === shownContents) return;
    shownContents = contents;
    disposeAllBut(contents);
    const elements = contents.map(elementFor);
    const areInPlace = elements.every((element, place) => element === row.children[place]);
    if (!areInPlace || elements.length !== row.children.length) row.replaceChildren(...elements);
  });
  return { element: row, dispose: () => disposeAllBut([]) };
}
