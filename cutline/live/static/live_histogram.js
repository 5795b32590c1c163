// The class-overlap histogram, with its errors outlined, its band shaded, its pins and its slider.

import { Display } from "./display_menu.js";
import { el, setAttributes, setText, svg } from "./dom.js";
import { Dots } from "./dots.js";
import { whole } from "./formatting.js";
import { PinLines } from "./pin_marks.js";
import { Plot } from "./plot.js";
import { ruleText } from "./rule_text.js";
import { Slider } from "./slider.js";
import { TierNames } from "./tier_marks.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Figure} from "./types.js" */
/** @typedef {{prefix: string, text: string}} SideLabel The prefix is left out where there is no room for it. */
/**
 * @typedef {object} HistogramOptions
 * @property {Node} title
 * @property {Display} [display] How it is drawn, where a menu sets that or other histograms share it.
 * @property {number} [place] Among the compared scores.
 * @property {string} [subject] What the handles are for, if not just the score.
 * @property {boolean} [isSlim] Whether to draw only the bars and the score's ticks, as in the strip.
 * @property {() => {negative: string, positive: string}} [sideLabels] For one of two tests, which has no errors of its
 *   own: what each side leads to.
 */

const ROW_PIXELS = 18;
const GRIP_PIXELS = 12;
const LABEL_SIZE = 13;
const INK = { stroke: "currentColor", "stroke-width": 2, fill: "none" };

/**
 * Keep only zero and the outermost ticks, and those only if they are far from zero.
 * @param {Record<string, any>} axis
 */
function thinTicks(axis) {
  const { tickvals = [], ticktext = [] } = axis;
  const span = axis.range[1] - axis.range[0];
  /** @type {(_: unknown, place: number) => boolean} */
  const isKept = (_, place) => {
    const isOutermost = place === 0 || place === tickvals.length - 1;
    return tickvals[place] === 0 || (isOutermost && Math.abs(tickvals[place]) > span / 6);
  };
  axis.tickvals = tickvals.filter(isKept);
  axis.ticktext = ticktext.filter(isKept);
}

/**
 * Keep the legend to one line. Short of room, its type shrinks, and then it takes the shorter names.
 * @param {Figure} figure
 * @param {number} width
 */
function fitLegend({ data, layout }, width) {
  const room = width - layout.margin.l - layout.margin.r - 100;
  const fittingSize = () => room / (0.5 * data.reduce((characters, { name }) => characters + name.length, 0));
  if (fittingSize() < 0.85 * layout.font.size)
    for (const trace of data) trace.name = trace.meta?.short_name ?? trace.name;
  layout.legend.font = { size: Math.max(9, Math.min(layout.font.size, fittingSize())) };
}

/**
 * A figure with only its bars and the score's ticks.
 * @type {(figure: Figure) => Figure}
 */
const slim = ({ data, layout }) => ({
  data,
  layout: {
    ...layout,
    showlegend: false,
    annotations: [],
    margin: { ...layout.margin, l: 14, r: 14, t: 2, b: 20 },
    xaxis: { ...layout.xaxis, title: undefined },
    yaxis: { ...layout.yaxis, visible: false },
  },
});

const labelText = () => svg("text", { fill: "currentColor", class: "label" });

export class LiveHistogram {
  /** The pixels that are kept clear of bars: above them for the errors' labels, and below them for the pins' names. */
  #clear = { above: 0, below: 0 };
  #marks = {
    shades: svg("path", { fill: "#858b94", "fill-opacity": 0.17 }),
    missed: svg("path", INK),
    alarms: svg("path", INK),
    edges: svg("path", INK),
    leftLabel: labelText(),
    rightLabel: labelText(),
  };
  #grip = el("div", { class: "grip" });

  /**
   * @param {ScoreModel} model
   * @param {HistogramOptions} options
   */
  constructor(model, options) {
    const { score, names } = model;
    this.model = model;
    this.options = options;
    this.display = options.display ?? new Display([model]);
    this.plot = new Plot(`${names.score} by outcome`, this.figure, options.title);
    this.dots = new Dots(score.dots, this.plot);
    this.pinLines = new PinLines(model, this.plot);
    this.tierNames = new TierNames(model, this.plot);
    this.slider = new Slider(model, this.plot, options.subject ?? names.score);
    this.#assemble();
    this.display.onChange(() => this.plot.draw(this.figure));
    model.onPins(() => this.plot.draw());
    model.onDraw(() => this.#update());
  }

  get bins() {
    const { score } = this.model;
    return score.histograms[this.display.isLog(score) ? 1 : 0];
  }

  /** A slim histogram has no room for dots, nor for one class over the other. */
  get look() {
    return this.options.isSlim ? "mirrored" : this.display.look;
  }

  /** A slim histogram has no axis to count by, and would lose a rare class. */
  get showsShares() {
    return this.options.isSlim || this.display.showsShares;
  }

  get figure() {
    const figures = this.bins.figures[this.look];
    const figure = figures[this.showsShares ? 1 : 0] ?? figures[0];
    return this.options.isSlim ? slim(figure) : figure;
  }

  /** Put the marks and the slider into the plot, and tell it how to fit, redraw and print them. */
  #assemble() {
    const { plot, model } = this;
    const { shades, ...overBars } = this.#marks;
    plot.element.classList.add("histogram");
    plot.element.append(this.slider.element);
    plot.overlay.append(shades, this.dots.element, this.pinLines.element, ...Object.values(overBars));
    plot.overlay.append(this.pinLines.letters, this.tierNames.element);
    plot.area.append(this.#grip);
    plot.fit = (figure, width, height) => this.#fit(figure, width, height);
    plot.onAxesMoved = () => this.#layOut();
    plot.caption = () => [ruleText(model.names, model.rule)];
    plot.pictureOptions = () => {
      if (this.look === "dots") return null;
      const place = this.options.place ?? 0;
      return { kind: "histogram", place, look: this.look, shares: this.showsShares, log: this.bins.log };
    };
  }

  /** Stretch the axis of heights to leave rows clear, where there is room for them. @type {Plot["fit"]} */
  #fit(figure, width, height) {
    const { margin, yaxis } = figure.layout;
    if (!this.plot.isPrinting) fitLegend(figure, width);
    const room = height - margin.t - margin.b;
    const row = ROW_PIXELS * this.plot.zoom;
    const above = this.options.isSlim || room < 2 * row ? 0 : row;
    const below = this.model.pins.length && room > 4 * row ? row : 0;
    this.#clear = { above, below };
    const [low, high] = yaxis.range;
    const perPixel = (high - low) / (room - above - below);
    yaxis.range = [low - below * perPixel, high + above * perPixel];
    if (room < 6 * row) thinTicks(yaxis);
    if (this.look === "dots") yaxis.zeroline = false;
  }

  #layOut() {
    const top = this.plot.y.end + this.#clear.above;
    const bottom = this.plot.y.start - this.#clear.below;
    this.slider.layOut();
    this.dots.layOut(this.look === "dots", top, bottom);
    this.pinLines.layOut(top, this.#clear.below > 0);
    this.#update();
  }

  /** Draw the rule as it now stands. */
  #update() {
    const { rule } = this.model;
    const { x, y } = this.plot;
    const edges = rule.edges.map(x.toPixel);
    const left = edges[0];
    const right = edges[edges.length - 1];
    const labelsStandAside = this.#markSides(left, right);
    const top = labelsStandAside ? y.end : y.end + this.#clear.above;

    // Every second zone is shaded, which for a band is the band itself.
    let shades = "";
    for (let place = 0; place < edges.length; place += 2)
      shades += `M${edges[place]} ${top}H${edges[place + 1] ?? x.end}V${y.start}H${edges[place]}Z`;
    setAttributes(this.#marks.shades, { d: rule.hasMiddle ? shades : "" });
    setAttributes(this.#marks.edges, { d: edges.map((edge) => `M${edge} ${top}V${y.start}`).join("") });
    this.tierNames.place(edges);
    this.#grip.style.transform = `translateX(${left - GRIP_PIXELS}px)`;
    this.#grip.style.width = `${right - left + 2 * GRIP_PIXELS}px`;
    this.pinLines.placeNames(edges);
    this.slider.update();
  }

  /**
   * Say what lies on each side of the rule, and outline its errors. Tiers have neither sides nor errors.
   * @param {number} left The pixel of the rule's low edge.
   * @param {number} right
   * @returns {boolean} Whether the rule's lines may reach the top.
   */
  #markSides(left, right) {
    const { missed, alarms, leftLabel, rightLabel } = this.#marks;
    if (this.model.hasTiers) {
      for (const outline of [missed, alarms]) setAttributes(outline, { d: "" });
      for (const label of [leftLabel, rightLabel]) setText(label, "");
      return true;
    }
    if (!this.options.sideLabels) this.#outlineErrors();
    const labels = this.#sideLabels();
    if (this.model.names.lower_is_event) labels.reverse();
    return this.#placeLabels(labels, left, right);
  }

  /**
   * The labels of the negative side and of the positive side.
   * @returns {SideLabel[]}
   */
  #sideLabels() {
    if (this.options.sideLabels) {
      const { negative, positive } = this.options.sideLabels();
      return [negative, positive].map((text) => ({ prefix: "", text }));
    }
    const { fn, fp } = this.model.matrix;
    return [
      { prefix: "Negative: ", text: `${whole(fn)} ${this.model.cellNoun("fn", fn)}` },
      { prefix: "Positive: ", text: `${whole(fp)} ${this.model.cellNoun("fp", fp)}` },
    ];
  }

  /**
   * Put a label on each side of the rule. Short of room, one loses its prefix, and then pushes the other along.
   * @param {SideLabel[]} labels
   * @param {number} left
   * @param {number} right
   * @returns {boolean} Whether each stays on its own side of the rule.
   */
  #placeLabels(labels, left, right) {
    const { x, y, zoom } = this.plot;
    /** @param {string} text */
    const widthOf = (text) => (text.length + 3) * 6.3 * zoom;
    /** @type {(label: SideLabel, room: number) => string} */
    const fitted = ({ prefix, text }, room) => (widthOf(prefix + text) < room ? prefix + text : text);
    const leftText = fitted(labels[0], left - x.start);
    const rightText = fitted(labels[1], x.end - right);
    const lastStart = x.end - widthOf(rightText);
    const leftEnd = Math.max(x.start + widthOf(leftText), Math.min(left, lastStart));
    const rightStart = Math.max(leftEnd, Math.min(right, lastStart));

    const { leftLabel, rightLabel } = this.#marks;
    const line = { y: y.end + 12 * zoom, "font-size": LABEL_SIZE * zoom };
    setAttributes(leftLabel, { ...line, x: leftEnd - 7, "text-anchor": "end" });
    setAttributes(rightLabel, { ...line, x: rightStart + 7 });
    setText(leftLabel, `← ${leftText}`);
    setText(rightLabel, `${rightText} →`);
    return leftEnd === left && rightStart === right;
  }

  #outlineErrors() {
    const { missed, alarms } = this.#marks;
    const { matrix, names, score } = this.model;
    if (this.look === "dots") {
      const rings = this.dots.errorRings(matrix);
      setAttributes(missed, { d: rings.missed });
      setAttributes(alarms, { d: rings.alarms, "stroke-dasharray": "3 1.5" });
      return;
    }
    const { events, non_events } = this.bins;
    const [eventUnit, nonEventUnit] = this.showsShares ? (score.shares_of ?? score.totals) : [1, 1];
    const nonEventDirection = this.look === "mirrored" ? -1 : 1;
    const alarmPath = this.#outline(non_events, matrix.fp, names.lower_is_event, nonEventDirection / nonEventUnit);
    setAttributes(missed, { d: this.#outline(events, matrix.fn, !names.lower_is_event, 1 / eventUnit) });
    setAttributes(alarms, { d: alarmPath, "stroke-dasharray": "4 2" });
  }

  /**
   * The path round exactly so many cases of one class, from one end. A bar that the cutoff divides is outlined only as
   * high as its errors go.
   * @param {number[]} cases In each bin.
   * @param {number} errors
   * @param {boolean} fromLeft
   * @param {number} caseHeight What one case adds to a bar. It is negative where the bars hang.
   */
  #outline(cases, errors, fromLeft, caseHeight) {
    const { x, y } = this.plot;
    const baseline = y.toPixel(0);
    const nearSides = fromLeft ? this.bins.left : this.bins.right;
    const farSides = fromLeft ? this.bins.right : this.bins.left;
    const bins = [...cases.keys()].filter((bin) => cases[bin]);
    if (!fromLeft) bins.reverse();

    let path = "";
    let remaining = errors;
    let reached = NaN;
    for (const bin of bins) {
      if (remaining <= 1e-9 * errors) break;
      if (nearSides[bin] !== reached) {
        if (path) path += `V${baseline}`;
        path += `M${x.toPixel(nearSides[bin])} ${baseline}`;
      }
      const height = caseHeight * Math.min(cases[bin], remaining);
      path += `V${y.toPixel(height)}H${x.toPixel(farSides[bin])}`;
      remaining -= cases[bin];
      reached = farSides[bin];
    }
    return path ? `${path}V${baseline}` : "";
  }
}
