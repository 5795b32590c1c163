// One dot a case, each at its exact score: events above a line, and non-events below it.

import { setAttributes, svg } from "./dom.js";

/** @import {Plot} from "./plot.js" */
/** @import {Matrix, Score} from "./types.js" */

const LARGEST_DOT = 17;
const SMALLEST_DOT = 9;
const GAP_AT_LINE = 6;
/** The pale rim tells dots apart where rows overlap. */
const DOT = { "fill-opacity": 0.85, stroke: "#ffffff99", "stroke-width": 0.8 };

/**
 * The row of each dot, which is the first in which it touches no other, and how many rows that takes.
 * @param {number[]} pixels In order along the axis.
 * @param {number} size
 */
function stack(pixels, size) {
  /** @type {number[]} */
  const lastInRow = [];
  const rows = pixels.map((pixel) => {
    const freeRow = lastInRow.findIndex((last) => Math.abs(pixel - last) >= size);
    const row = freeRow < 0 ? lastInRow.length : freeRow;
    lastInRow[row] = pixel;
    return row;
  });
  return { rows, depth: Math.max(1, lastInRow.length) };
}

/** @type {(x: number, y: number, r: number) => string} */
const circlePath = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

export class Dots {
  #line = svg("path", { stroke: "#858b94" });
  #eventFill = svg("path", { fill: "#e06c1f", ...DOT });
  #nonEventFill = svg("path", { fill: "#3d8fd1", ...DOT });
  /** @type {{events: string[], nonEvents: string[]}} A path for each case, from least to most like the event. */
  #circles = { events: [], nonEvents: [] };
  element = svg("g", { class: "dots" }, this.#line, this.#eventFill, this.#nonEventFill);

  /**
   * @param {Score["dots"]} scores
   * @param {Plot} plot
   */
  constructor(scores, plot) {
    this.scores = scores;
    this.plot = plot;
  }

  /**
   * Pack the dots between two heights, as large as they can be. Past the smallest size, rows overlap.
   * @param {boolean} isShown
   * @param {number} top
   * @param {number} bottom
   */
  layOut(isShown, top, bottom) {
    setAttributes(this.element, { display: isShown ? "inline" : "none" });
    if (!isShown || !this.scores) return;
    const { x, zoom } = this.plot;
    const eventPixels = this.scores.events.map(x.toPixel);
    const nonEventPixels = this.scores.non_events.map(x.toPixel);
    const room = bottom - top - GAP_AT_LINE;
    let size = LARGEST_DOT * zoom;
    let above;
    let below;
    do {
      size--;
      above = stack(eventPixels, size);
      below = stack(nonEventPixels, size);
    } while (size > SMALLEST_DOT * zoom && (above.depth + below.depth) * size > room);

    const rowHeight = Math.min(size, (room - 2 * size) / Math.max(1, above.depth + below.depth - 2));
    const baseline = (top + bottom + (above.depth - below.depth) * rowHeight) / 2;
    const radius = size / 2 - 0.7;
    /** @type {(pixels: number[], rows: number[], direction: number) => string[]} */
    const circles = (pixels, rows, direction) =>
      pixels.map((pixel, dot) =>
        circlePath(pixel, baseline + direction * (radius + 2 + rows[dot] * rowHeight), radius),
      );
    this.#circles = { events: circles(eventPixels, above.rows, -1), nonEvents: circles(nonEventPixels, below.rows, 1) };
    setAttributes(this.#line, { d: `M${x.start} ${baseline}H${x.end}` });
    setAttributes(this.#eventFill, { d: this.#circles.events.join("") });
    setAttributes(this.#nonEventFill, { d: this.#circles.nonEvents.join("") });
  }

  /**
   * The paths round the missed events and round the false alarms.
   * @param {Matrix} matrix
   */
  errorRings({ fn, fp }) {
    const { events, nonEvents } = this.#circles;
    return { missed: events.slice(0, fn).join(""), alarms: nonEvents.slice(nonEvents.length - fp).join("") };
  }
}
