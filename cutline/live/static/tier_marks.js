// The names of tiers on a histogram, each wrapped to its tier's width.

import { setAttributes, setText, svg } from "./dom.js";

/** @import {Plot} from "./plot.js" */
/** @import {ScoreModel} from "./score_model.js" */

const TYPE_PIXELS = 13;
const LETTER_PIXELS = 6.2;
const MOST_LINES = 3;

/**
 * A text in lines of at most so many letters. A longer word has a line to itself.
 * @param {string} text
 * @param {number} letters
 */
function wrapped(text, letters) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && longer.length <= letters) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** @type {(lines: string[], letters: number) => boolean} */
const fits = (lines, letters) => lines.length <= MOST_LINES && lines.every((line) => line.length <= letters);

/** A text with a span for each line that it may need, since a drag must add no nodes. */
function emptyLabel() {
  const lines = Array.from({ length: MOST_LINES }, () => svg("tspan"));
  return svg("text", { fill: "currentColor", class: "label" }, ...lines);
}

export class TierNames {
  element = svg("g");

  /**
   * @param {ScoreModel} model
   * @param {Plot} plot
   */
  constructor(model, plot) {
    this.model = model;
    this.plot = plot;
  }

  /**
   * Write each tier's name at its top. A tier too narrow for that gets its number in the table of tiers, unless
   * the names have numbers of their own, as stages do.
   * @param {number[]} edges In pixels.
   */
  place(edges) {
    const { x, y, zoom } = this.plot;
    const size = TYPE_PIXELS * zoom;
    const names = this.model.rule.tierNames;
    if (this.element.children.length !== names.length) this.element.replaceChildren(...names.map(emptyLabel));
    const ends = [x.start, ...edges, x.end];
    for (const [place, label] of [...this.element.children].entries()) {
      const tier = this.model.alongAxis(place);
      const [left, right] = ends.slice(place);
      const letters = (right - left) / (LETTER_PIXELS * zoom);
      const number = /\d/.test(names[tier]) ? [] : [`${tier + 1}`];
      const lines = [wrapped(names[tier], letters), number].find((choice) => fits(choice, letters)) ?? [];
      setAttributes(label, { "font-size": size, "text-anchor": "middle" });
      for (const [line, span] of [...label.children].entries()) {
        setAttributes(span, { x: (left + right) / 2, y: y.end + (line + 0.92) * size });
        setText(span, lines[line] ?? "");
      }
    }
  }
}
