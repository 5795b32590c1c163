// A table goes to the clipboard as plain markup, which Word and Excel paste as a table, and as text with tabs.

import { button, el } from "./dom.js";

/** @typedef {{text: string, value?: string | null, heading?: boolean, words?: boolean, span?: number}} Cell */

/**
 * Whether a spreadsheet would run this text, as in `called_rows.py`.
 * @param {string} text
 */
export const isFormula = (text) =>
  /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(text) && !/^ *[-+] ?[\d.,][\d.,' \u00a0\u202f]*([eE][-+]?\d+)? ?%? *$/.test(text);

/**
 * @param {HTMLTableCellElement} cell
 * @returns {Cell}
 */
function read(cell) {
  const number = cell.matches("[data-value]") ? cell : cell.querySelector("[data-value]");
  const parts = [...(cell.matches(".cell") && number ? number : cell).childNodes].map(({ nodeName, textContent }) =>
    nodeName === "SMALL" && textContent ? ` (${textContent})` : textContent,
  );
  const [text, heading] = [parts.join("").replace(/\s+/g, " ").trim(), cell.tagName === "TH"];
  const value = text === number?.textContent ? number.getAttribute("data-value") : null;
  return { text, value, heading, words: heading || cell.matches(".text"), span: cell.colSpan };
}

/**
 * The tables in an element as they now stand, one under another.
 * @param {Element} holder
 */
export const shownCells = (holder) =>
  [...holder.querySelectorAll("tr")].filter((row) => !row.hidden).map((row) => [...row.cells].map(read));

/**
 * Excel and LibreOffice each have their own way to be told a cell's number, whatever the language's decimal mark, and
 * that a group such as "1-2" is no date.
 * @param {Cell} cell
 */
function marked({ text, value, heading, words, span = 1 }) {
  const kind = words ? "text-align:left;mso-number-format:\\@" : "text-align:right";
  const shown = (isFormula(text) ? "\u200b" : "") + (value ? text.replace("−", "-") : text);
  const made = el(heading ? "th" : "td", { style: `padding:2pt 6pt;${kind}`, colspan: span }, shown);
  if (words) made.setAttribute("sdnum", "1033;0;@");
  else if (value) {
    const places = text.match(/\.\d+/)?.[0].replace(/\d/g, "0") ?? "";
    made.setAttribute("x:num", value);
    made.setAttribute("sdval", value);
    made.setAttribute("sdnum", `1033;1033;0${places}${text.endsWith("%") ? "%" : ""}`);
  }
  return made;
}

/**
 * The newer clipboard interface is missing where a team's server has no certificate.
 * @param {Cell[][]} rows
 */
function copy(rows) {
  const rules = "border-collapse:collapse;border-top:1pt solid;border-bottom:1pt solid";
  const table = el("table", { style: rules }, ...rows.map((row) => el("tr", {}, ...row.map(marked))));
  for (const cell of table.querySelectorAll("tr:first-child > *"))
    cell.setAttribute("style", `${cell.getAttribute("style")};border-bottom:0.5pt solid`);
  const page = `<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8">${table.outerHTML}</html>`;
  /** @param {Cell} cell */
  const plain = ({ text }) => (isFormula(text) || text.startsWith('"') ? `'${text}` : text);
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/html", page);
    event.clipboardData?.setData("text/plain", rows.map((row) => row.map(plain).join("\t")).join("\n"));
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return done;
}

/**
 * @param {string} title
 * @param {() => Cell[][]} rows
 */
export function copyButton(title, rows) {
  const act = () => {
    made.textContent = copy(rows()) ? "Copied" : "Not copied";
    setTimeout(() => (made.textContent = "Copy"), 1500);
  };
  const made = button("Copy", act, { "aria-label": `Copy ${title}`, title: "Copy as a table, for Word or Excel" });
  return made;
}
