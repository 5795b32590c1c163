// A download is saved from the browser's memory, so it never has an address on the server.

import { copyButton, isFormula, shownCells, shownRows } from "./clipboard.js";
import { button, el, whoseCases } from "./dom.js";

const BYTE_ORDER_MARK = "\ufeff"; // tells Excel that the text is UTF-8
const ADDRESS_KEPT_MS = 60_000;

/**
 * Have the browser save a file. Odd characters in its name become hyphens.
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const link = el("a", { href: URL.createObjectURL(content), download: name.replace(/[^\p{L}\p{N}._-]+/gu, "-") });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), ADDRESS_KEPT_MS);
}

/**
 * A cell as CSV. One with a number gives that number, unrounded. Words and headings may be a user's, and stay as they
 * are, but for a leading apostrophe where they begin like a formula.
 * @param {HTMLTableCellElement} cell
 */
function csvField(cell) {
  const value = (cell.querySelector("[data-value]") ?? cell).getAttribute("data-value");
  if (value !== null) return value;
  const text = cell.textContent ?? "";
  const inertText = isFormula(text) ? `'${text}` : text;
  return `"${inertText.replaceAll('"', '""')}"`;
}

/** @type {(title: string, holder: Element) => void} */
function saveCsv(title, holder) {
  const lines = shownRows(holder).map((row) => `${[...row.cells].map(csvField).join(",")}\r\n`);
  saveFile(`${title}${whoseCases(holder)}.csv`, new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
}

/**
 * Buttons that copy and save the tables in an element, as they then stand.
 * @param {string} title
 * @param {Element} holder
 */
export function tableButtons(title, holder) {
  const copy = copyButton(title, () => shownCells(holder));
  const save = button("CSV", () => saveCsv(title, holder), { "aria-label": `Download ${title} as CSV` });
  return el("span", { class: "downloads" }, copy, save);
}
