// Makes the markup of `templates/section.html` work: its figures, downloads and buttons.

import { copyButton, shownCells } from "./clipboard.js";
import { el } from "./dom.js";
import { Plot } from "./plot.js";
import { tableButtons } from "./save_file.js";
import { LiveSection } from "./section_updates.js";

/** @typedef {(candidate: string) => void} OnPick Called with the JSON of a score and rule that the user picks. */

/**
 * A table that is only an excerpt can be copied, but not saved as if it were whole.
 * @param {Element} grid
 */
function addDownloads(grid) {
  const title = grid.getAttribute("data-title") ?? "";
  const heading = grid.querySelector(".heading");
  if (grid.closest("[data-excerpt]")) {
    const copy = copyButton(title, () => shownCells(grid));
    heading?.append(el("span", { class: "downloads" }, copy));
  } else heading?.append(tableButtons(title, grid));
}

/**
 * Have a click anywhere in a row pick its rule, unless it is on another button or ends a selection of text.
 * @param {Element} row
 * @param {OnPick} onPick
 */
function pickOnClick(row, onPick) {
  row.addEventListener("click", ({ target }) => {
    let picker = target instanceof Element ? target.closest("[data-candidate]") : null;
    if (getSelection()?.isCollapsed) picker ??= row.querySelector("[data-candidate]");
    if (picker) onPick(picker.getAttribute("data-candidate") ?? "");
  });
}

/** @type {(holder: HTMLElement, onPick: OnPick) => Plot} */
function addPlot(holder, onPick) {
  const { title = "", figure = "", height } = holder.dataset;
  const plot = new Plot(title, JSON.parse(figure), el("strong", {}, title));
  plot.area.style.height = `${height}px`;
  plot.onClick = onPick;
  holder.append(plot.element);
  return plot;
}

/**
 * Draw the figures of the sections in an element, add their buttons, and have them follow the page's live view.
 * @param {HTMLElement} root
 * @param {OnPick} onPick
 * @returns {() => void} Frees the figures.
 */
export function activateSections(root, onPick = () => {}) {
  for (const grid of root.querySelectorAll(".grid")) addDownloads(grid);
  for (const row of root.querySelectorAll("tr:has([data-candidate])")) pickOnClick(row, onPick);
  /** @type {Map<Element, Plot>} */
  const plots = new Map();
  for (const holder of root.querySelectorAll("figure")) plots.set(holder, addPlot(holder, onPick));
  const withData = [...root.querySelectorAll("section")].filter((section) => section.querySelector(":scope > script"));
  const sections = withData.map((section) => new LiveSection(section, plots));
  return () => {
    for (const disposable of [...sections, ...plots.values()]) disposable.dispose();
  };
}
