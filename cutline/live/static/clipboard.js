// A table goes to the clipboard as plain markup, which Word and Excel paste as a table, and as text with tabs.

import { button, el, setAttributes } from "./dom.js";

/**
 * @typedef {object} CopiedCell
 * @property {string} text
 * @property {string | null} [value] The unrounded number, where the cell shows only that.
 * @property {boolean} [isHeading]
 * @property {boolean} [isWords]
 * @property {number} [span]
 */

const FORMULA_START = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^ *[-+] ?[\d.,][\d.,' \u00a0\u202f]*([eE][-+]?\d+)? ?%? *$/;
const ZERO_WIDTH_SPACE = "\u200b";
const CONFIRMATION_MS = 1500;

/**
 * Whether a spreadsheet would run this text, as in `safe_csv.py`.
 * @param {string} text
 */
export const isFormula = (text) => FORMULA_START.test(text) && !SIGNED_NUMBER.test(text);

/**
 * The rows of the tables in an element that are not hidden.
 * @param {Element} holder
 */
export const shownRows = (holder) => [...holder.querySelectorAll("tr")].filter((row) => !row.hidden);

/**
 * An element's text, with any small print in brackets.
 * @param {Element} element
 */
function textOf(element) {
  const pieces = [...element.childNodes].map(({ nodeName, textContent }) =>
    nodeName === "SMALL" && textContent ? ` (${textContent})` : textContent,
  );
  return pieces.join("").replace(/\s+/g, " ").trim();
}

/** @type {(cell: HTMLTableCellElement) => CopiedCell} */
function readCell(cell) {
  const number = cell.matches("[data-value]") ? cell : cell.querySelector("[data-value]");
  const isMatrixCount = cell.matches(".cell"); // copied without the word under it
  const text = textOf(isMatrixCount && number ? number : cell);
  const value = text === number?.textContent ? number.getAttribute("data-value") : null;
  const isHeading = cell.tagName === "TH";
  return { text, value, isHeading, isWords: isHeading || cell.matches(".text"), span: cell.colSpan };
}

/**
 * The cells of the tables in an element as they now stand, one table under another.
 * @param {Element} holder
 */
export const shownCells = (holder) => shownRows(holder).map((row) => [...row.cells].map(readCell));

/**
 * A spreadsheet's format for a number that is shown like this, such as "0.0%".
 * @param {string} text
 */
function numberFormat(text) {
  const decimals = text.match(/\.\d+/)?.[0].replace(/\d/g, "0") ?? "";
  return text.endsWith("%") ? `0${decimals}%` : `0${decimals}`;
}

/**
 * A cell as markup. Excel and LibreOffice each have their own way to be told its number, whatever the language's
 * decimal mark, and that a group such as "1-2" is no date.
 * @param {CopiedCell} cell
 */
function cellMarkup({ text, value, isHeading, isWords, span = 1 }) {
  const alignment = isWords ? "text-align:left;mso-number-format:\\@" : "text-align:right";
  let shown = value ? text.replace("−", "-") : text;
  if (isFormula(text)) shown = ZERO_WIDTH_SPACE + shown;
  const element = el(isHeading ? "th" : "td", { style: `padding:2pt 6pt;${alignment}`, colspan: span }, shown);
  if (isWords) setAttributes(element, { sdnum: "1033;0;@" });
  else if (value) setAttributes(element, { "x:num": value, sdval: value, sdnum: `1033;1033;${numberFormat(text)}` });
  return element;
}

/**
 * A page with one table, ruled as in a journal.
 * @param {CopiedCell[][]} rows
 */
function asHtml(rows) {
  const style = "border-collapse:collapse;border-top:1pt solid;border-bottom:1pt solid";
  const table = el("table", { style }, ...rows.map((row) => el("tr", {}, ...row.map(cellMarkup))));
  for (const cell of table.querySelectorAll("tr:first-child > *"))
    cell.setAttribute("style", `${cell.getAttribute("style")};border-bottom:0.5pt solid`);
  return `<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8">${table.outerHTML}</html>`;
}

/** @param {CopiedCell[][]} rows */
function asTabbedText(rows) {
  /** @param {CopiedCell} cell */
  const inertText = ({ text }) => (isFormula(text) || text.startsWith('"') ? `'${text}` : text);
  return rows.map((row) => row.map(inertText).join("\t")).join("\n");
}

/**
 * Put a table on the clipboard, and say whether that worked.
 * The newer clipboard interface is not used, since it is missing where a team's server has no certificate.
 * @param {CopiedCell[][]} rows
 */
function copyTable(rows) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/html", asHtml(rows));
    event.clipboardData?.setData("text/plain", asTabbedText(rows));
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

/**
 * A button that copies a table as it then stands.
 * @param {string} title
 * @param {() => CopiedCell[][]} readRows
 */
export function copyButton(title, readRows) {
  function copy() {
    element.textContent = copyTable(readRows()) ? "Copied" : "Not copied";
    setTimeout(() => (element.textContent = "Copy"), CONFIRMATION_MS);
  }
  const element = button("Copy", copy, { "aria-label": `Copy ${title}`, title: "Copy as a table, for Word or Excel" });
  return element;
}
