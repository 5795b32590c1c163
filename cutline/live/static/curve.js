// A ROC or precision-recall figure with a draggable point for each edge of each rule.

import { el, onDrag, set, setText, svg } from "./dom.js";
import { isCompound, MOST_TIERS } from "./model.js";
import { badge, letter, onPins, PIN } from "./pins.js";
import { Plot } from "./plot.js";
import { ruleText } from "./words.js";

/** @import {Edge, Model} from "./model.js" */
/** @import {Figure} from "./types.js" */

const MOST_NAMED = 4;

export class Curve {
  /**
   * @param {Model[]} models
   * @param {Figure} figure
   * @param {boolean} pr
   * @param {(Node | string)[]} heading
   */
  constructor(models, figure, pr, ...heading) {
    this.pr = pr;
    this.plot = new Plot(pr ? "Precision-recall curve" : "ROC curve", figure, ...heading);
    this.plot.element.classList.add("curve");
    this.plot.caption = () =>
      models.flatMap(({ names, rule, score }) => [
        `${names.score}: ${pr ? `average precision ${score.average_precision}` : `AUC ${score.auc.replace(/\((?=\d)/, "(95% CI ")}`}`,
        ruleText(names, rule),
      ]);
    this.plot.wish = () => ({ kind: pr ? "pr" : "roc" });
    /** Pins are for one score's curve; among several, their letters would repeat. */
    this.pinned = models.length === 1 ? models[0] : null;
    this.plot.fit = ({ data }) => {
      const pins = this.pinned?.setting.pins ?? [];
      if (pins.length > MOST_NAMED || this.plot.printing) return;
      for (const [at, { label }] of pins.entries()) {
        const marker = { color: PIN, symbol: "square", size: 10 };
        data.push({ x: [null], y: [null], mode: "markers", marker, name: `${letter(at)}: ${label}`, meta: "spare" });
      }
    };
    this.plot.redraw = () => {
      this.drawPins();
      this.update();
    };
    if (this.pinned) onPins(this.pinned, () => this.plot.draw());
    // Each point is a small layer of its own, so that moving it paints nothing.
    this.points = models.flatMap((model) =>
      [...model.edges, ...Array(MOST_TIERS - 3).keys()].map((edge, side) => {
        const dot = svg("circle", { stroke: "currentColor", "stroke-width": 2.5, fill: model.score.colour ?? "white" });
        const sign = svg("path", { d: side ? "M-4 0h8M0 -4v8" : "M-4 0h8", stroke: "#1b1e23", "stroke-width": 2 });
        const note = svg("text", { x: 14, y: 16, fill: "currentColor", "font-size": 12 });
        const mark = svg("g", {}, dot, sign, note);
        const grip = el(
          "div",
          { class: "grip point", "aria-hidden": "true" },
          svg("svg", { viewBox: "-16 -16 32 32" }, mark),
        );
        return { model, edge, grip, mark, dot, sign, note };
      }),
    );
    this.plot.marks = () => [
      ...this.shown.map(({ x, y, mark }) => svg("g", { transform: `translate(${x} ${y})` }, mark.cloneNode(true))),
    ];
    this.plot.area.append(...this.points.map(({ grip }) => grip));
    onDrag(
      this.plot.area,
      (x, y, event) => this.press(x, y, event),
      () =>
        models.forEach((model) => {
          model.commit();
        }),
    );
    for (const model of models) model.listeners.push(() => this.update());
  }

  /**
   * Where a cutoff with so many events and non-events below it lies, in pixels. With nobody called positive
   * there is no precision, and the point waits at the top left corner.
   * @param {Model} model
   * @param {number} missed
   * @param {number} cleared
   * @returns {[number, number]}
   */
  place(model, missed, cleared) {
    const [events, nonEvents] = model.score.totals;
    const [tp, fp] = [events - missed, nonEvents - cleared];
    const { x, y } = this.plot;
    return this.pr
      ? [x.to(tp / events), y.to(tp + fp ? tp / (tp + fp) : 1)]
      : [x.to(fp / nonEvents), y.to(tp / events)];
  }

  drawPins() {
    const { pinned: model, plot } = this;
    if (!model) return;
    const badges = model.setting.pins.flatMap(({ rule, matrix }, at) =>
      isCompound(rule)
        ? [
            badge(
              at,
              ...this.place(model, matrix.fn + matrix.equivocal_events, matrix.tn + matrix.equivocal_non_events),
              plot.zoom,
            ),
          ]
        : model.handled(rule).map((edge) => {
            const [missed, cleared] = model.below(model.at(edge, rule), model.inclusive(edge, rule)) ?? [0, 0];
            const [x, y] = this.place(model, missed, cleared);
            return badge(at, x, y, plot.zoom);
          }),
    );
    plot.overlay.replaceChildren(...badges);
  }

  /** The points now shown: one for each edge. */
  get shown() {
    return this.points
      .filter(({ model, edge }) => (model.isBand ? model.at(edge) !== undefined : edge === model.edges[1]))
      .map((point) => {
        const { model, edge } = point;
        const [missed, cleared] = model.below(model.at(edge), model.inclusive(edge)) ?? [0, 0];
        const [x, y] = this.place(model, missed, cleared);
        return { ...point, x, y, nobody: missed + cleared === model.score.totals[0] + model.score.totals[1] };
      });
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  press(x, y, event) {
    /** @param {{x: number, y: number}} point */
    const distance = (point) => Math.hypot(point.x - x, point.y - y);
    const nearest = this.shown.reduce((best, point) => (distance(point) < distance(best) ? point : best));
    const { model, edge } = nearest;
    const outside = x < this.plot.x.start || x > this.plot.x.end || y > this.plot.y.start;
    if (distance(nearest) > 16) {
      if (outside || event.pointerType === "touch") return null;
      this.follow(model, edge, x, y);
    }
    return (/** @type {number} */ nowX, /** @type {number} */ nowY) => this.follow(model, edge, nowX, nowY);
  }

  /**
   * Move an edge to the stop nearest the pointer. Of stops that give the same point, take the one with fewest digits.
   * @param {Model} model
   * @param {Edge} edge
   * @param {number} x
   * @param {number} y
   */
  follow(model, edge, x, y) {
    const { values, before, through } = model.score.stops;
    const [missed, cleared] = model.inclusive(edge) ? through : before;
    let [best, least] = [0, Infinity];
    for (let at = 0; at < values.length; at++) {
      const [px, py] = this.place(model, missed[at], cleared[at]);
      const distance = (px - x) ** 2 + (py - y) ** 2;
      if (distance < least || (distance === least && String(values[at]).length < String(values[best]).length)) {
        [best, least] = [at, distance];
      }
    }
    model.moveEdge(edge, model.sign * values[best] + 0);
  }

  update() {
    const { shown, plot } = this;
    for (const { grip } of this.points) grip.toggleAttribute("hidden", !shown.some((point) => point.grip === grip));
    for (const { model, grip, dot, sign, note, x, y, nobody } of shown) {
      const signed = model.isBand && !model.isTiered;
      grip.style.transform = `translate(${x}px, ${y}px)`;
      set(dot, { r: (signed ? 8 : 6.5) * plot.zoom, "fill-opacity": this.pr && nobody ? 0 : 1 });
      set(sign, { opacity: Number(signed) });
      setText(note, this.pr && nobody ? "no positive calls" : "");
    }
  }
}
