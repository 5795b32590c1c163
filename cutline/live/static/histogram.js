// The class-overlap histogram, with its errors outlined, its band shaded, its pins and its slider.

import { el, set, setText, svg } from "./dom.js";
import { Dots } from "./dots.js";
import { onPins, PinLines } from "./pins.js";
import { Plot } from "./plot.js";
import { Slider } from "./slider.js";
import { keptChoice } from "./switches.js";
import { everyEdge, ruleText, tierNames, whole } from "./words.js";

/** @import {Model} from "./model.js" */

const ROW = 18;

/** Keeps zero and the outermost ticks. @param {Record<string, any>} axis */
function thinTicks(axis) {
  const { tickvals = [], ticktext = [] } = axis;
  const span = axis.range[1] - axis.range[0];
  /** @type {(_: unknown, at: number) => boolean} */
  const kept = (_, at) => !tickvals[at] || ([0, tickvals.length - 1].includes(at) && Math.abs(tickvals[at]) > span / 6);
  Object.assign(axis, { tickvals: tickvals.filter(kept), ticktext: ticktext.filter(kept) });
}

/**
 * The legend has one line. Short of room, it does not say which class is above, and then its type shrinks.
 * @param {any[]} traces
 * @param {Record<string, any>} layout
 * @param {number} width
 */
function fitLegend(traces, layout, width) {
  const room = width - layout.margin.l - layout.margin.r - 100;
  const size = () => room / (0.5 * traces.reduce((sum, { name }) => sum + name.length, 0));
  if (size() < layout.font.size) for (const trace of traces) trace.name = trace.name.replace(/, (above|below)$/, "");
  layout.legend.font = { size: Math.max(9, Math.min(layout.font.size, size())) };
}

export class Histogram {
  /**
   * @param {Model} model
   * @param {Node} title
   * @param {boolean} shares Whether to begin with each bar as a share of its class.
   * @param {string} look The one to begin with.
   * @param {number} place Among the compared scores.
   */
  constructor(model, title, shares, look = "mirrored", place = 0) {
    const { histograms, log } = model.score;
    this.model = model;
    /** @type {(() => string[]) | null} For one of two tests, which has no errors of its own: what each side leads to. */
    this.sides = null;
    this.looks = Object.keys(histograms[0].figures);
    this.chosen = { axis: Number(log), shares: Number(shares), look: this.looks.indexOf(look) };
    /** @type {(setting: keyof Histogram["chosen"], name: string, labels: string[]) => HTMLElement} */
    const option = (setting, name, labels) => {
      /** @param {number} place */
      const choose = (place) => {
        this.chosen[setting] = place;
        heights.hidden = this.look === "dots";
        this.plot.draw(this.figure);
      };
      const owner = `${model.names.score}: ${title.textContent}`;
      const { element, first } = keptChoice(owner, name, labels, choose, this.chosen[setting]);
      this.chosen[setting] = first;
      return element;
    };
    const heights = option("shares", "Height of the bars", ["Counts", "% of class"]);
    heights.title = "Each bar as a share of its own class keeps a rare class in view";
    const names = this.looks.map((each) => each[0].toUpperCase() + each.slice(1));
    const options = names.length > 1 ? [heights, option("look", "How the classes are drawn", names)] : [];
    if (histograms.length > 1) options.push(option("axis", "Axis", ["Linear", "Log"]));
    heights.hidden = this.look === "dots";
    this.plot = new Plot(
      `${model.names.score} by outcome`,
      this.figure,
      title,
      el("span", { class: "options" }, ...options),
    );
    this.dots = new Dots(model, this.plot);
    this.pins = new PinLines(model, this.plot);
    /** The pixels kept clear of bars: above them for the errors' labels, and below them for the pins' names. */
    this.clear = [0, 0];
    this.plot.fit = ({ data, layout }, width, height) => {
      if (!this.plot.printing) fitLegend(data, layout, width);
      const [room, row] = [height - layout.margin.t - layout.margin.b, ROW * this.plot.zoom];
      this.clear = [room > 3 * row ? row : 0, model.setting.pins.length && room > 4 * row ? row : 0];
      const [low, high] = layout.yaxis.range;
      const perPixel = (high - low) / (room - this.clear[0] - this.clear[1]);
      layout.yaxis.range = [low - this.clear[1] * perPixel, high + this.clear[0] * perPixel];
      if (room < 6 * row) thinTicks(layout.yaxis);
      if (this.look === "dots") layout.yaxis.zeroline = false;
    };
    onPins(model, () => this.plot.draw());
    this.plot.caption = () => [ruleText(model.names, model.rule)];
    this.plot.wish = () => {
      const { look, chosen, bins } = this;
      return look === "dots" ? null : { kind: "histogram", place, look, shares: chosen.shares > 0, log: bins.log };
    };
    this.slider = new Slider(model, this.plot);
    this.plot.element.append(this.slider.element);
    this.plot.element.classList.add("histogram");
    this.plot.redraw = () => {
      this.slider.layOut();
      this.dots.layOut(this.look === "dots", this.plot.y.end + this.clear[0], this.plot.y.start - this.clear[1]);
      this.pins.layOut(this.plot.y.end + this.clear[0], this.clear[1] > 0);
      this.update();
    };
    const ink = { stroke: "currentColor", "stroke-width": 2, fill: "none" };
    this.marks = {
      band: svg("path", { fill: "#858b94", "fill-opacity": 0.17 }),
      missed: svg("path", ink),
      alarms: svg("path", ink),
      edges: svg("path", ink),
      left: svg("text", { fill: "currentColor", class: "label" }),
      right: svg("text", { fill: "currentColor", class: "label" }),
    };
    const { band, ...rest } = this.marks;
    this.tiers = svg("g");
    this.plot.overlay.append(band, this.dots.element, this.pins.element, ...Object.values(rest), this.tiers);
    this.grip = el("div", { class: "grip" });
    this.plot.area.append(this.grip);
    model.listeners.push(() => this.update());
  }

  get bins() {
    return this.model.score.histograms[this.chosen.axis];
  }

  get look() {
    return this.looks[this.chosen.look];
  }

  get figure() {
    const figures = this.bins.figures[this.look];
    return figures[this.chosen.shares] ?? figures[0];
  }

  /**
   * Outline exactly this many cases of one class, beginning at one end. A bar that the cutoff divides is
   * outlined only as high as its errors go.
   * @param {number[]} cases
   * @param {number} errors
   * @param {boolean} fromLeft
   * @param {number} side 1 for bars that stand, and -1 for bars that hang.
   */
  outline(cases, errors, fromLeft, side) {
    const { x, y } = this.plot;
    const [size, base] = [this.chosen.shares ? cases.reduce((sum, count) => sum + count) : 1, y.to(0)];
    const [near, far] = fromLeft ? [this.bins.left, this.bins.right] : [this.bins.right, this.bins.left];
    let [path, left, reached] = ["", errors, NaN];
    for (let step = 0; step < cases.length && left > 1e-9 * errors; step++) {
      const bin = fromLeft ? step : cases.length - 1 - step;
      if (!cases[bin]) continue;
      if (near[bin] !== reached) path += `${path && `V${base}`}M${x.to(near[bin])} ${base}`;
      path += `V${y.to((side * Math.min(cases[bin], left)) / size)}H${x.to(far[bin])}`;
      left -= cases[bin];
      reached = far[bin];
    }
    return path && `${path}V${base}`;
  }

  /**
   * Name the errors on either side. Short of room, a label loses its first word, and then pushes the other along.
   * @param {string[][]} labels The left one's call and errors, and the right one's.
   * @param {number[]} edges
   * @returns {boolean} Whether each stays on its own side of the rule.
   */
  label(labels, edges) {
    const { x, y, zoom } = this.plot;
    /** @param {string} text */
    const width = (text) => (text.length + 3) * 6.3 * zoom;
    const rooms = [edges[0] - x.start, x.end - edges[1]];
    const [left, right] = labels.map(([call, errors], at) =>
      width(call + errors) < rooms[at] ? call + errors : errors,
    );
    const end = Math.max(x.start + width(left), Math.min(edges[0], x.end - width(right)));
    const start = Math.max(end, Math.min(edges[1], x.end - width(right)));
    const place = { y: y.end + 12 * zoom, "font-size": 13 * zoom };
    set(this.marks.left, { ...place, x: end - 7, "text-anchor": "end" });
    set(this.marks.right, { ...place, x: start + 7 });
    setText(this.marks.left, `← ${left}`);
    setText(this.marks.right, `${right} →`);
    return end === edges[0] && start === edges[1];
  }

  /** Name each tier that has the room. @param {number[]} edges */
  nameTiers(edges) {
    const { model, tiers } = this;
    const { x, y, zoom } = this.plot;
    const [names, ends] = [tierNames(model.rule), [x.start, ...edges, x.end]];
    if (tiers.children.length !== names.length)
      tiers.replaceChildren(
        ...names.map(() => svg("text", { fill: "currentColor", class: "label", "text-anchor": "middle" })),
      );
    for (const [at, text] of [...tiers.children].entries()) {
      const name = names[model.along(at)];
      set(text, { x: (ends[at] + ends[at + 1]) / 2, y: y.end + 12 * zoom, "font-size": 13 * zoom });
      setText(text, name.length * 5.8 * zoom < ends[at + 1] - ends[at] ? name : "");
    }
  }

  /**
   * Outline and name the errors, which tiers do not have.
   * @param {number[]} edges
   * @returns {boolean} Whether the rule's lines may reach the top.
   */
  markErrors(edges) {
    const { model, bins, marks } = this;
    if (model.isTiered) {
      for (const path of [marks.missed, marks.alarms]) set(path, { d: "" });
      for (const text of [marks.left, marks.right]) setText(text, "");
      return true;
    }
    const upward = model.sign > 0;
    const ends = [edges[0], edges[edges.length - 1]];
    if (this.sides) {
      const labels = this.sides().map((words) => ["", words]);
      return this.label(upward ? labels : labels.reverse(), ends);
    }
    const { matrix } = model.count();
    const missed = ["Negative: ", `${whole(matrix.fn)} missed`];
    const alarms = ["Positive: ", `${whole(matrix.fp)} false alarm${whole(matrix.fp) === "1" ? "" : "s"}`];
    const outlines =
      this.look === "dots"
        ? this.dots.rings(matrix)
        : [
            this.outline(bins.events, matrix.fn, upward, 1),
            this.outline(bins.non_events, matrix.fp, !upward, this.look === "mirrored" ? -1 : 1),
          ];
    set(marks.missed, { d: outlines[0] });
    set(marks.alarms, { d: outlines[1], "stroke-dasharray": this.look === "dots" ? "3 1.5" : "4 2" });
    return this.label(upward ? [missed, alarms] : [alarms, missed], ends);
  }

  update() {
    const { model, marks } = this;
    const { x, y } = this.plot;
    const edges = everyEdge(model.rule).map(x.to);
    const [low, high] = [edges[0], edges[edges.length - 1]];
    const top = y.end + (this.markErrors(edges) ? 0 : this.clear[0]);
    // Every second zone is shaded, which for a band is the band itself.
    const shades = edges.map((edge, at) =>
      at % 2 ? "" : `M${edge} ${top}H${edges[at + 1] ?? x.end}V${y.start}H${edge}Z`,
    );
    set(marks.band, { d: model.isBand ? shades.join("") : "" });
    set(marks.edges, { d: edges.map((edge) => `M${edge} ${top}V${y.start}`).join("") });
    this.nameTiers(edges);
    Object.assign(this.grip.style, { transform: `translateX(${low - 12}px)`, width: `${high - low + 24}px` });
    this.pins.name(edges);
    this.slider.update();
  }
}
