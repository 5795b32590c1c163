// A download is saved from the browser's memory, so it never has an address on the server.

import { copyButton, isFormula, shownCells } from "./copy.js";
import { button, el } from "./dom.js";

/**
 * @param {string} name
 * @param {Blob} content
 */
export function save(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name.replace(/[^\p{L}\p{N}._-]+/gu, "-");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * A cell with one number gives that number, unrounded. Words and headings may be a user's, and stay as they are,
 * but for a leading apostrophe where they begin like a formula.
 * @param {HTMLTableCellElement} cell
 */
function csvCell(cell) {
  const value = (cell.querySelector("[data-value]") ?? cell).getAttribute("data-value");
  if (value !== null) return value;
  const text = cell.textContent ?? "";
  return `"${isFormula(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/**
 * Buttons that copy and save the tables in an element, as they then stand.
 * @param {string} title
 * @param {Element} holder
 */
export function csvButton(title, holder) {
  const saveShown = () =>
    saveRows(
      title,
      [...holder.querySelectorAll("tr")].filter((row) => !row.hidden),
    );
  return el(
    "span",
    { class: "downloads" },
    copyButton(title, () => shownCells(holder)),
    button("CSV", saveShown, { "aria-label": `Download ${title} as CSV` }),
  );
}

/**
 * @param {string} title
 * @param {HTMLTableRowElement[]} rows
 */
function saveRows(title, rows) {
  const lines = rows.map((row) => [...row.cells].map(csvCell).join(","));
  save(`${title}.csv`, new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
}
