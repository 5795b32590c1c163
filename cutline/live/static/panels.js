// Explore's two lower panels. `explore_panels.py` says what each holds.

import { el } from "./dom.js";
import { enliven } from "./sections.js";

/** @import {Model} from "./model.js" */

/**
 * @param {Model} model
 * @param {HTMLElement} row
 * @param {HTMLElement[]} curves
 * @returns {{dispose: () => void}}
 */
export function panels(model, row, curves) {
  /** @type {(number | string)[] | undefined} A curve's place, or a section's markup. */
  let known;
  /** @type {Map<number | string, {element: HTMLElement, dispose?: () => void}>} */
  const shown = new Map();

  /** @param {number | string} panel */
  function build(panel) {
    if (typeof panel === "number") return { element: curves[panel] };
    const element = el("div", { class: "panel" });
    element.innerHTML = panel; // escaped by Jinja
    const holder = element.querySelector("figure");
    const { data, layout } = JSON.parse(holder?.dataset.figure ?? "{}");
    if (holder) {
      // In so small a figure, the legend may take several lines.
      layout.margin.autoexpand = true;
      holder.dataset.figure = JSON.stringify({ data, layout });
    }
    const dispose = enliven(element, () => {});
    const area = element.querySelector(".area");
    if (area instanceof HTMLElement) {
      // A chart of many rows or columns, such as the subgroups', shrinks only so far and then scrolls.
      const columns = Object.keys(layout).filter((key) => key.startsWith("xaxis")).length;
      area.style.minWidth = `${(layout.margin.l + 65 * columns) / 15}em`;
      area.style.minHeight = `${parseFloat(area.style.height) / 2}px`;
    }
    return { element, dispose };
  }

  model.listeners.push(() => {
    /** @type {typeof known} */
    const wanted = model.setting.panels;
    if (!wanted || wanted === known) return;
    known = wanted;
    for (const [panel, { dispose }] of shown) {
      if (wanted.includes(panel)) continue;
      dispose?.();
      shown.delete(panel);
    }
    const elements = wanted.map((panel) => {
      const built = shown.get(panel) ?? build(panel);
      shown.set(panel, built);
      return built.element;
    });
    const same = elements.length === row.children.length && elements.every((each, at) => each === row.children[at]);
    if (!same) row.replaceChildren(...elements);
  });
  return {
    dispose: () => {
      for (const { dispose } of shown.values()) dispose?.();
    },
  };
}
