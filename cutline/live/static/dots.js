// One dot a case, each at its exact score: events above a line, and non-events below it.

import { set, svg } from "./dom.js";

/** @import {Model} from "./model.js" */
/** @import {Plot} from "./plot.js" */
/** @import {Matrix} from "./types.js" */

/**
 * The row of each dot: the first in which it touches no other.
 * @param {number[]} places In order along the axis.
 * @param {number} size
 */
function stack(places, size) {
  /** @type {number[]} */
  const last = [];
  return places.map((place) => {
    const free = last.findIndex((other) => Math.abs(place - other) >= size);
    const row = free < 0 ? last.length : free;
    last[row] = place;
    return row;
  });
}

export class Dots {
  /**
   * @param {Model} model
   * @param {Plot} plot
   */
  constructor(model, plot) {
    this.scores = model.score.dots;
    this.plot = plot;
    this.line = svg("path", { stroke: "#858b94" });
    this.fills = ["#e06c1f", "#3d8fd1"].map((fill) => svg("path", { fill, "fill-opacity": 0.85 }));
    this.element = svg("g", { class: "dots" }, this.line, ...this.fills);
    /** @type {string[][]} A circle for each event and for each non-event, from least to most like the event. */
    this.circles = [[], []];
  }

  /**
   * Pack the dots between two heights, as large as they can be. Past the smallest size, rows overlap.
   * @param {boolean} shown
   * @param {number} top
   * @param {number} bottom
   */
  layOut(shown, top, bottom) {
    const { scores, plot } = this;
    set(this.element, { display: shown ? "inline" : "none" });
    if (!shown || !scores) return;
    const places = [scores.events, scores.non_events].map((values) => values.map(plot.x.to));
    let [size, rows, depths] = [17 * plot.zoom, [[0]], [0, 0]];
    do {
      size--;
      rows = places.map((each) => stack(each, size));
      depths = rows.map((each) => Math.max(0, ...each) + 1);
    } while (size > 6 && (depths[0] + depths[1]) * size > bottom - top - 6);
    const step = Math.min(size, (bottom - top - 6) / (depths[0] + depths[1]));
    const [base, r] = [(top + bottom + (depths[0] - depths[1]) * step) / 2, size / 2 - 1];
    this.circles = places.map((each, side) =>
      each.map((x, at) => {
        const y = base + (side ? 1 : -1) * (r + 2 + rows[side][at] * step);
        return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
      }),
    );
    set(this.line, { d: `M${plot.x.start} ${base}H${plot.x.end}` });
    for (const [side, fill] of this.fills.entries()) set(fill, { d: this.circles[side].join("") });
  }

  /**
   * Outlines for the missed events and for the false alarms.
   * @param {Matrix} matrix
   */
  rings({ fn, fp }) {
    const [events, others] = this.circles;
    return [events.slice(0, fn).join(""), others.slice(others.length - fp).join("")];
  }
}
