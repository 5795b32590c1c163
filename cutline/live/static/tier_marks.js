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
   * Write each tier's name at its top. In a tier too narrow for that, the name runs downward.
   * @param {number[]} edges In pixels.
   */
  place(edges) {
    const { x } = this.plot;
    const names = this.model.rule.tierNames;
    if (this.element.children.length !== names.length) this.element.replaceChildren(...names.map(emptyLabel));
    const ends = [x.start, ...edges, x.end];
    for (const [place, label] of [...this.element.children].entries()) {
      this.#write(label, names[this.model.alongAxis(place)], ends[place], ends[place + 1]);
    }
  }

  /** @type {(label: Element, name: string, left: number, right: number) => void} */
  #write(label, name, left, right) {
    const { y, zoom } = this.plot;
    const size = TYPE_PIXELS * zoom;
    const width = right - left;
    const letters = width / (LETTER_PIXELS * zoom);
    let lines = wrapped(name, letters);
    const fitsAcross = lines.length <= MOST_LINES && lines.every((line) => line.length <= letters);
    let transform = `translate(${left + width / 2} ${y.end + 0.92 * size})`;
    if (!fitsAcross) {
      lines = wrapped(name, (y.start - y.end) / (LETTER_PIXELS * zoom));
      // In a sliver, the name would lie over its neighbours'. The table beside the histogram has it.
      if (lines.length > MOST_LINES || lines.length * size > width) lines = [];
      transform = `translate(${left + width / 2 + (lines.length / 2 - 0.8) * size} ${y.end + 2}) rotate(90)`;
    }
    setAttributes(label, { transform, "font-size": size, "text-anchor": fitsAcross ? "middle" : "start" });
    for (const [place, span] of [...label.children].entries()) {
      setAttributes(span, { x: 0, y: place * size });
      setText(span, lines[place] ?? "");
    }
  }
}
