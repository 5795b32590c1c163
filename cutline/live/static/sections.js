// Brings the markup of `templates/section.html` to life: its figures, downloads and buttons.

import { copyButton, shownCells } from "./copy.js";
import { el } from "./dom.js";
import { follow } from "./following.js";
import { Plot } from "./plot.js";
import { csvButton } from "./save.js";

/**
 * @param {HTMLElement} root
 * @param {(candidate: string) => void} use Called with the JSON of a score and rule that the user picks.
 * @returns {() => void} Frees the figures.
 */
export function enliven(root, use) {
  for (const grid of root.querySelectorAll(".grid:not([data-excerpt] *)")) {
    grid.querySelector(".heading")?.append(csvButton(grid.getAttribute("data-title") ?? "", grid));
  }
  for (const grid of root.querySelectorAll("[data-excerpt] .grid")) {
    const copy = copyButton(grid.getAttribute("data-title") ?? "", () => shownCells(grid));
    grid.querySelector(".heading")?.append(el("span", { class: "downloads" }, copy));
  }
  // A click anywhere in a row picks its rule, unless it is on another button or ends a selection of text.
  for (const row of root.querySelectorAll("tr:has([data-candidate])")) {
    row.addEventListener("click", ({ target }) => {
      const picker =
        (target instanceof Element && target.closest("[data-candidate]")) ||
        (getSelection()?.isCollapsed && row.querySelector("[data-candidate]"));
      if (picker) use(picker.getAttribute("data-candidate") ?? "");
    });
  }
  const plots = new Map();
  for (const holder of root.querySelectorAll("figure")) {
    const { title = "", figure = "", height } = holder.dataset;
    const plot = new Plot(title, JSON.parse(figure), el("strong", {}, title));
    plot.area.style.height = `${height}px`;
    plot.click = use;
    holder.append(plot.element);
    plots.set(holder, plot);
  }
  const following = [...root.querySelectorAll("section")].filter((each) => each.querySelector(":scope > script"));
  const stops = following.map((section) => follow(section, plots));
  return () => {
    for (const stop of stops) stop();
    for (const plot of plots.values()) plot.dispose();
  };
}
