// The class-overlap histogram, with its errors outlined, its band shaded and its slider.

import { choice, el, set, setText, svg } from "./dom.js";
import { Plot } from "./plot.js";
import { Slider } from "./slider.js";
import { ruleText, whole } from "./words.js";

/** @import {Model} from "./model.js" */

export class Histogram {
  /**
   * @param {Model} model
   * @param {Node} title
   * @param {boolean} shares Whether to begin with each bar as a share of its class.
   */
  constructor(model, title, shares) {
    const { histograms, log } = model.score;
    this.model = model;
    this.axis = Number(log);
    this.shares = Number(shares);
    /** @param {"axis" | "shares"} setting */
    const choose = (setting) => (/** @type {number} */ place) => {
      this[setting] = place;
      this.plot.draw(this.bins.figures[this.shares]);
    };
    const options = [choice("Height of the bars", ["Counts", "Shares"], choose("shares"), this.shares).element];
    options[0].title = "Shares of each class keep a rare class in view";
    if (histograms.length > 1) options.push(choice("Axis", ["Linear", "Log"], choose("axis"), this.axis).element);
    this.plot = new Plot(
      `${model.names.score} by outcome`,
      this.bins.figures[this.shares],
      title,
      el("span", { class: "options" }, ...options),
    );
    this.plot.caption = () => ruleText(model.names, model.rule);
    this.slider = new Slider(model, this.plot);
    this.plot.element.append(this.slider.element);
    this.plot.element.classList.add("histogram");
    this.plot.redraw = () => {
      this.slider.layOut();
      this.update();
    };
    const ink = { stroke: "currentColor", "stroke-width": 2, fill: "currentColor", "fill-opacity": 0.13 };
    this.marks = {
      band: svg("rect", { fill: "#858b94", "fill-opacity": 0.22 }),
      missed: svg("path", ink),
      alarms: svg("path", { ...ink, "stroke-dasharray": "4 2" }),
      edges: svg("path", ink),
      left: svg("text", { fill: "currentColor", class: "label" }),
      right: svg("text", { fill: "currentColor", class: "label" }),
    };
    this.plot.overlay.append(...Object.values(this.marks));
    this.grip = el("div", { class: "grip" });
    this.plot.area.append(this.grip);
    model.listeners.push(() => this.update());
  }

  get bins() {
    return this.model.score.histograms[this.axis];
  }

  /**
   * Outline exactly this many cases of one class, beginning at one end. A bar that the cutoff divides is
   * outlined only as high as its errors go.
   * @param {number[]} cases
   * @param {number} errors
   * @param {boolean} fromLeft
   */
  outline(cases, errors, fromLeft) {
    const { x, y } = this.plot;
    const size = this.shares ? cases.reduce((sum, count) => sum + count) : 1;
    const [near, far] = fromLeft ? [this.bins.left, this.bins.right] : [this.bins.right, this.bins.left];
    let [path, left, reached] = ["", errors, NaN];
    for (let step = 0; step < cases.length && left > 0; step++) {
      const bin = fromLeft ? step : cases.length - 1 - step;
      if (!cases[bin]) continue;
      if (near[bin] !== reached) path += `${path && `V${y.start}`}M${x.to(near[bin])} ${y.start}`;
      path += `V${y.to(Math.min(cases[bin], left) / size)}H${x.to(far[bin])}`;
      left -= cases[bin];
      reached = far[bin];
    }
    return path && `${path}V${y.start}`;
  }

  update() {
    const { model, plot, bins, marks } = this;
    const { x, y } = plot;
    const { matrix } = model.count();
    const [low, high] = [x.to(model.rule.low), x.to(model.rule.high)];
    const upward = model.sign > 0;
    const missed = ["Negative: ", `${whole(matrix.fn)} missed`];
    const alarms = ["Positive: ", `${whole(matrix.fp)} false alarm${matrix.fp === 1 ? "" : "s"}`];
    set(marks.band, { x: low, y: y.end, width: high - low, height: y.start - y.end });
    set(marks.missed, { d: this.outline(bins.events, matrix.fn, upward) });
    set(marks.alarms, { d: this.outline(bins.non_events, matrix.fp, !upward) });
    set(marks.edges, { d: `M${low} ${y.end}V${y.start}M${high} ${y.end}V${y.start}` });
    const size = 13 * plot.zoom;
    for (const outward of [-1, 1]) {
      // Short of room, a label loses its first word, and then moves to the axis's end, a row lower.
      const [call, errors] = outward < 0 === upward ? missed : alarms;
      const [label, edge, end] = outward < 0 ? [marks.left, low, x.start] : [marks.right, high, x.end];
      const room = Math.abs(end - edge) / (size / 2) - 3;
      const text = room > (call + errors).length ? call + errors : errors;
      const fits = room > text.length;
      const anchor = outward < 0 === fits ? "end" : "start";
      set(label, {
        x: fits ? edge + 7 * outward : end - 3 * outward,
        y: y.end + size * (fits ? 1 : 2.2),
        "font-size": size,
        "text-anchor": anchor,
      });
      setText(label, outward < 0 ? `← ${text}` : `${text} →`);
    }
    Object.assign(this.grip.style, { transform: `translateX(${low - 12}px)`, width: `${high - low + 24}px` });
    this.slider.update();
  }
}
