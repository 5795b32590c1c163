// The bars of a second test's histogram. They hold only those who get that test, so they follow the first one's drag.

import { setAttributes, setText, svg } from "./dom.js";
import { whole } from "./formatting.js";

/** @import {LiveHistogram} from "./live_histogram.js" */
/** @import {NestedModel} from "./nested_model.js" */

/** The heights of the frame's grid lines, as in `part_histograms.py`. */
const GRID_LINES = [-1, -0.5, 0.5, 1];
const ROUND_STEPS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];
const LEAST_LABEL_GAP = 14;

/**
 * The least round, whole number that is at least this one.
 * @param {number} size
 */
function roundedUp(size) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, size)));
  return Math.ceil(power * (ROUND_STEPS.find((step) => step * power >= size) ?? 10));
}

/**
 * Each size in percent of them all.
 * @param {number[]} sizes
 */
function inPercent(sizes) {
  const all = sizes.reduce((sum, size) => sum + size);
  return sizes.map((size) => (100 * size) / (all || 1));
}

export class TestedBars {
  #eventBars = svg("path", { fill: "#e06c1f", "fill-opacity": 0.8 });
  #nonEventBars = svg("path", { fill: "#3d8fd1", "fill-opacity": 0.55 });
  #ticks = GRID_LINES.map(() => svg("text", { fill: "currentColor", opacity: 0.72, "text-anchor": "end" }));

  /**
   * @param {NestedModel} nested
   * @param {LiveHistogram} histogram The second test's, whose own figure is an empty frame.
   */
  constructor(nested, histogram) {
    this.nested = nested;
    this.histogram = histogram;
    const { plot } = histogram;
    plot.overlay.prepend(this.#eventBars, this.#nonEventBars, ...this.#ticks);
    const layOutRule = plot.onAxesMoved;
    plot.onAxesMoved = () => {
      layOutRule();
      this.#draw();
    };
    plot.area.addEventListener("pointermove", (event) => this.#describeBarAt(event.clientX));
    nested.onDraw(() => this.#draw());
  }

  get #sizes() {
    const { bins, model } = this.histogram;
    return this.nested.testedByBin(model.score.histograms.indexOf(bins));
  }

  #draw() {
    const { showsShares } = this.histogram;
    const sizes = this.#sizes;
    const events = showsShares ? inPercent(sizes.events) : sizes.events;
    const nonEvents = showsShares ? inPercent(sizes.nonEvents) : sizes.nonEvents;
    const reach = 2 * roundedUp(Math.max(...events, ...nonEvents) / 2);
    setAttributes(this.#eventBars, { d: this.#barsPath(events, reach) });
    setAttributes(this.#nonEventBars, { d: this.#barsPath(nonEvents, -reach) });
    this.#labelGrid(reach, showsShares ? "%" : "");
  }

  /**
   * @param {number[]} sizes
   * @param {number} reach The size of a bar that fills the frame upward. It is negative for bars that hang.
   */
  #barsPath(sizes, reach) {
    const { plot, bins } = this.histogram;
    const baseline = plot.y.toPixel(0);
    let path = "";
    for (const [bin, size] of sizes.entries()) {
      if (!size) continue;
      const left = plot.x.toPixel(bins.left[bin]);
      const right = plot.x.toPixel(bins.right[bin]);
      path += `M${left} ${baseline}V${plot.y.toPixel(size / reach)}H${right}V${baseline}Z`;
    }
    return path;
  }

  /** @type {(reach: number, unit: string) => void} */
  #labelGrid(reach, unit) {
    const { x, y, zoom } = this.histogram.plot;
    const hasRoomForAll = y.toPixel(0) - y.toPixel(0.5) > LEAST_LABEL_GAP * zoom;
    for (const [place, height] of GRID_LINES.entries()) {
      const isShown = hasRoomForAll || Math.abs(height) === 1;
      setText(this.#ticks[place], isShown ? whole(Math.abs(height) * reach) + unit : "");
      setAttributes(this.#ticks[place], { x: x.start - 3, y: y.toPixel(height) + 4 * zoom, "font-size": 13 * zoom });
    }
  }

  /** @param {number} pointer Its distance from the window's left side. */
  #describeBarAt(pointer) {
    const { plot, bins, model } = this.histogram;
    const score = plot.x.toValue(pointer - plot.area.getBoundingClientRect().left);
    const bin = bins.left.findIndex((left, place) => left <= score && score < bins.right[place]);
    const { events, nonEvents } = this.#sizes;
    const { event, non_event } = model.names;
    const text = bin < 0 ? "" : `${event}: ${whole(events[bin])}\n${non_event}: ${whole(nonEvents[bin])}`;
    setAttributes(plot.area, { title: text });
  }
}
