// A ROC or precision-recall figure with a draggable point for each edge of each rule.

import { button, el, onDrag, setAttributes, setShown, setText, svg } from "./dom.js";
import { runForNumbers } from "./formula_runner.js";
import { matrixBetween } from "./matrix_cells.js";
import { pinBadge } from "./pin_marks.js";
import { Plot } from "./plot.js";
import { ruleText } from "./rule_text.js";
import { MOST_TIERS, Thresholds } from "./rule_types.js";
import { digits } from "./score_stops.js";

/** @import {Child} from "./dom.js" */
/** @import {Pin} from "./live_model.js" */
/** @import {ScoreModel} from "./score_model.js" */
/** @import {View} from "./types.js" */
/** @typedef {{x: number, y: number, isDefined: boolean}} Point With nobody called positive there is no precision. */

const GRIP_PIXELS = 16;
const RIGHT_MARGIN = 16;
const MINUS = "M-4 0h8";
const PLUS = "M-4 0h8M0 -4v8";

/** One draggable point. It is a small layer of its own, so that moving it paints nothing. */
class CurveHandle {
  /**
   * @param {ScoreModel} model
   * @param {number} cut Its place among the rule's edges, from the least like the event.
   */
  constructor(model, cut) {
    this.model = model;
    this.cut = cut;
    this.pixel = { x: 0, y: 0 };
    this.dot = svg("circle", { stroke: "currentColor", "stroke-width": 2.5, fill: model.score.colour ?? "white" });
    this.sign = svg("path", { d: cut === 0 ? MINUS : PLUS, stroke: "#1b1e23", "stroke-width": 2 });
    this.note = svg("text", { x: 14, y: 16, fill: "currentColor", "font-size": 12 });
    this.mark = svg("g", {}, this.dot, this.sign, this.note);
    const picture = svg("svg", { viewBox: "-16 -16 32 32" }, this.mark);
    this.element = el("div", { class: "grip point", "aria-hidden": "true" }, picture);
  }

  get isShown() {
    return this.cut < this.model.rule.edges.length;
  }

  get edge() {
    return this.model.stops.cuts(this.model.rule)[this.cut];
  }

  /**
   * @param {Point} pixel
   * @param {number} zoom
   */
  showAt(pixel, zoom) {
    const isOfBand = this.model.rule.kind === "band";
    this.pixel = pixel;
    this.element.style.transform = `translate(${pixel.x}px, ${pixel.y}px)`;
    setAttributes(this.dot, { r: (isOfBand ? 8 : 6.5) * zoom, "fill-opacity": pixel.isDefined ? 1 : 0 });
    setAttributes(this.sign, { opacity: isOfBand ? 1 : 0 });
    setText(this.note, pixel.isDefined ? "" : "no positive calls");
  }

  /** A copy of the point where it stands, for a download. */
  printed() {
    return svg("g", { transform: `translate(${this.pixel.x} ${this.pixel.y})` }, this.mark.cloneNode(true));
  }
}

export class LiveCurve {
  /** @type {WeakMap<number[][], Point[]>} The point of every stop, by the counts that it was worked out from. */
  #stopPoints = new WeakMap();

  /**
   * @param {View} view
   * @param {ScoreModel[]} models
   * @param {"roc" | "pr"} kind
   * @param {Child[]} heading
   */
  constructor(view, models, kind, ...heading) {
    this.kind = kind;
    this.formula = view.definitions.points[kind];
    /** Pins are for one score's curve; among several, their letters would repeat. */
    this.pinned = models.length === 1 ? models[0] : null;
    this.handles = models.flatMap((model) =>
      Array.from({ length: MOST_TIERS - 1 }, (_, cut) => new CurveHandle(model, cut)),
    );

    const ghosts = view.backdrop ? Array.from({ length: MOST_TIERS - 1 }, () => el("div", { class: "ghost" })) : [];
    /** The points of the same rule on the backdrop's curve. */
    this.ghosts = ghosts;

    const plot = new Plot(kind === "pr" ? "Precision-recall curve" : "ROC curve", view.curves[kind], ...heading);
    this.plot = plot;
    plot.element.classList.add("curve");
    plot.area.append(...ghosts, ...this.handles.map((handle) => handle.element));
    plot.caption = () => models.flatMap((model) => [this.#areaText(model), ruleText(model.names, model.rule)]);
    plot.pictureOptions = () => ({ kind });
    plot.marks = () => this.#shownHandles.map((handle) => handle.printed());
    plot.fit = (figure) => {
      // On screen the slider is the key to the curve's colours.
      if (plot.isPrinting) return;
      figure.data = figure.data.filter((trace) => !trace.marker?.showscale);
      figure.layout.margin.r = RIGHT_MARGIN * plot.zoom;
    };
    plot.onAxesMoved = () => {
      this.#drawPins();
      this.#update();
    };

    const commit = () => {
      for (const model of models) model.commit();
    };
    onDrag(plot.area, (x, y, event) => this.#press(x, y, event), commit);
    this.pinned?.onPins(() => this.#drawPins());
    for (const model of models) model.onDraw(() => this.#update());
  }

  get #shownHandles() {
    return this.handles.filter((handle) => handle.isShown);
  }

  /** @param {ScoreModel} model */
  #areaText({ names, score }) {
    if (this.kind === "pr") return `${names.score}: average precision ${score.average_precision}`;
    return `${names.score}: AUC ${score.auc_printed}`;
  }

  /**
   * The point of a cutoff, by Python's formula. One with no precision waits at the top left corner.
   * @param {ScoreModel} model
   * @param {number[]} below The events and non-events below the cutoff.
   * @returns {Point}
   */
  #pointOf(model, below) {
    const { x, y } = runForNumbers(this.formula, matrixBetween(below, below, model.totals));
    return { x: x ?? 0, y: y ?? 1, isDefined: y !== undefined };
  }

  /** @type {(point: Point) => Point} */
  #inPixels({ x, y, isDefined }) {
    return { x: this.plot.x.toPixel(x), y: this.plot.y.toPixel(y), isDefined };
  }

  /**
   * Lay a button over the figure's mark at Youden's cutoff, so that a click on the mark or its name takes it.
   * @param {ScoreModel} model
   * @param {Thresholds} best
   */
  offerBest(model, best) {
    const { plot } = this;
    const title = `Use the best balance (Youden's index): ${ruleText(model.names, best)}`;
    const element = button("", () => model.use(best), { class: "best", title, "aria-label": "Use the best balance" });
    element.addEventListener("pointerdown", (event) => event.stopPropagation()); // or a drag would begin
    const mark = plot.figure.data.find((trace) => trace.meta === "best");
    element.classList.toggle("named-left", mark.textposition.endsWith("left"));
    plot.overlay.after(element);
    model.onDraw(() => setShown(element, !model.hasTiers)); // a stray click must not undo them
    const { onAxesMoved } = plot;
    plot.onAxesMoved = () => {
      onAxesMoved();
      const { x, y } = this.#inPixels(this.#pointOf(model, model.stops.belowEdges(best)[0]));
      element.style.translate = `${x}px ${y}px`;
    };
  }

  #drawPins() {
    const { pinned: model, plot } = this;
    if (!model) return;
    const badges = model.pins.flatMap((pin, place) =>
      casesBelowPin(model, pin).map((below) => pinBadge(place, this.#inPixels(this.#pointOf(model, below)), plot.zoom)),
    );
    plot.overlay.replaceChildren(...badges);
  }

  #update() {
    for (const handle of this.handles) {
      setShown(handle.element, handle.isShown);
      if (!handle.isShown) continue;
      const { model, edge } = handle;
      const point = this.#pointOf(model, model.stops.below(edge.value, edge.inclusive));
      handle.showAt(this.#inPixels(point), this.plot.zoom);
    }
    const backdrop = this.pinned?.backdrop;
    const belowEdges = backdrop?.stops.belowEdges(backdrop.rule) ?? [];
    for (const [place, ghost] of this.ghosts.entries()) {
      setShown(ghost, place < belowEdges.length);
      if (!backdrop || place >= belowEdges.length) continue;
      const { x, y } = this.#inPixels(this.#pointOf(backdrop, belowEdges[place]));
      ghost.style.transform = `translate(${x}px, ${y}px)`;
    }
  }

  /**
   * Begin to drag the nearest handle. A mouse that presses elsewhere within the axes fetches it.
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   * @returns {((x: number, y: number) => void) | null}
   */
  #press(x, y, event) {
    /** @param {CurveHandle} handle */
    const distanceTo = ({ pixel }) => Math.hypot(pixel.x - x, pixel.y - y);
    const [nearest] = this.#shownHandles.sort((a, b) => distanceTo(a) - distanceTo(b));
    if (distanceTo(nearest) > GRIP_PIXELS) {
      const isOutside = x < this.plot.x.start || x > this.plot.x.end || y > this.plot.y.start;
      if (isOutside || event.pointerType === "touch") return null;
      this.#moveHandle(nearest, x, y);
    }
    return (movedX, movedY) => this.#moveHandle(nearest, movedX, movedY);
  }

  /**
   * The point of each of a score's stops. They are worked out at the first drag, and kept.
   * @param {ScoreModel} model
   * @param {boolean} inclusive
   */
  #pointsOfStops(model, inclusive) {
    const below = inclusive ? model.score.stops.through : model.score.stops.before;
    const [events, nonEvents] = below;
    const points =
      this.#stopPoints.get(below) ?? events.map((count, stop) => this.#pointOf(model, [count, nonEvents[stop]]));
    this.#stopPoints.set(below, points);
    return points;
  }

  /**
   * Move an edge to the stop nearest the pointer. Of stops that give the same point, take the one with fewest digits.
   * @param {CurveHandle} handle
   * @param {number} x
   * @param {number} y
   */
  #moveHandle({ model, edge }, x, y) {
    const { values } = model.score.stops;
    const points = this.#pointsOfStops(model, edge.inclusive);
    let best = 0;
    let least = Infinity;
    for (let stop = 0; stop < points.length; stop++) {
      const pixel = this.#inPixels(points[stop]);
      const distance = (pixel.x - x) ** 2 + (pixel.y - y) ** 2;
      if (distance < least || (distance === least && digits(values[stop]) < digits(values[best]))) {
        best = stop;
        least = distance;
      }
    }
    model.moveEdge(edge.place, model.stops.oriented(values[best]));
  }
}

/**
 * The events and non-events below each of a pin's edges. A nested rule has one point, that of its positive calls.
 * @param {ScoreModel} model
 * @param {Pin} pin
 */
function casesBelowPin(model, { rule, matrix }) {
  if (rule instanceof Thresholds) return model.stops.belowEdges(rule);
  return [[matrix.fn + matrix.equivocal_events, matrix.tn + matrix.equivocal_non_events]];
}
