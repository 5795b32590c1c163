// The slider under a histogram, on the histogram's own axis. The lines above it drag with the same code.

import { el, onDrag, set } from "./dom.js";
import { placeOf } from "./model.js";
import { scoreText } from "./words.js";

/** @import {Edge, Model} from "./model.js" */
/** @import {Plot} from "./plot.js" */

/** @type {Record<string, number>} How many steps each key moves. */
const STEPS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -25,
  PageUp: 25,
  Home: -Infinity,
  End: Infinity,
};
const STEP_PIXELS = 3;
const GRIP_PIXELS = 12;

export class Slider {
  /**
   * @param {Model} model
   * @param {Plot} plot
   */
  constructor(model, plot) {
    this.model = model;
    this.plot = plot;
    this.subject = model.names.score;
    /** @type {Map<Edge, HTMLElement>} */
    this.handles = new Map();
    this.shape = "";
    this.track = el("div", { class: "track" });
    this.band = el("button", {
      type: "button",
      class: "band",
      "aria-label": "Move the whole band with the arrow keys",
    });
    this.element = el("div", { class: "slider" }, this.track, this.handle("low"));
    for (const surface of [this.element, plot.area]) {
      onDrag(
        surface,
        (x, _, event) => this.press(x, event, surface),
        () => model.commit(),
      );
    }
    this.onKeys(this.band, "band");
  }

  /** @param {Edge} edge */
  handle(edge) {
    const known = this.handles.get(edge);
    if (known) return known;
    const { values } = this.model;
    const range = { "aria-valuemin": values[0], "aria-valuemax": values[values.length - 1] };
    const made = el("div", { class: "handle", role: "slider", tabindex: 0, ...range });
    this.onKeys(made, edge);
    this.handles.set(edge, made);
    return made;
  }

  /**
   * Of the stops within a pixel or so, the one with the fewest digits; else the nearest.
   * @param {number} pixel
   */
  stopAt(pixel) {
    const { model, plot } = this;
    const inside = Math.min(plot.x.end, Math.max(plot.x.start, pixel));
    const [from, to] = [inside - 1.5, inside + 1.5].map((edge) => placeOf(model.values, plot.x.from(edge)));
    let best = model.nearest(plot.x.from(inside));
    for (const value of model.values.slice(from, to)) if (String(value).length < String(best).length) best = value;
    return best;
  }

  /**
   * @param {number} x
   * @param {PointerEvent} event
   * @param {HTMLElement} surface
   */
  press(x, event, surface) {
    // A finger on the histogram scrolls the page, unless it is on a line or the band.
    const onGrip = event.target instanceof Element && event.target.classList.contains("grip");
    if (event.pointerType === "touch" && surface !== this.element && !onGrip) return null;
    const { model, plot } = this;
    const start = model.rule;
    const [low, high] = [plot.x.to(start.low), plot.x.to(start.high)];
    const grip = Math.min(GRIP_PIXELS, Math.max(4, (high - low) / 3));
    if (!model.isTiered && x > low + grip && x < high - grip) {
      this.band.focus({ preventScroll: true });
      return (/** @type {number} */ now) => this.moveBand(start, now - x);
    }
    /** @param {Edge} each */
    const pixel = (each) => plot.x.to(model.at(each));
    const edge = model.handled().reduce((best, each) => (x > (pixel(best) + pixel(each)) / 2 ? each : best));
    const offset = x - pixel(edge);
    const grabbed = Math.abs(offset) <= GRIP_PIXELS;
    this.handle(edge).focus({ preventScroll: true });
    if (!grabbed) model.moveEdge(edge, this.stopAt(x));
    return (/** @type {number} */ now) => model.moveEdge(edge, this.stopAt(grabbed ? now - offset : now));
  }

  /**
   * Shift a band along the axis, keeping its width as drawn.
   * @param {{low: number, high: number}} start
   * @param {number} pixels
   */
  moveBand(start, pixels) {
    const { model, plot } = this;
    const first = Math.max(plot.x.start, plot.x.to(model.values[0]));
    const last = plot.x.to(model.values[model.values.length - 1]);
    const [from, to] = [plot.x.to(start.low), plot.x.to(start.high)];
    const low = this.stopAt(from + Math.min(last - to, Math.max(first - from, pixels)));
    const high = this.stopAt(plot.x.to(low) + to - from);
    if (low < high) model.move({ low, high });
  }

  /**
   * The stop a few pixels on, or the next score if that comes first and the scores are few.
   * @param {number} value
   * @param {number} steps
   * @param {boolean} fine
   */
  stepped(value, steps, fine) {
    const { model, plot } = this;
    const next = model.beside(value, steps) ?? value;
    if (fine || (Math.abs(steps) === 1 && model.values.length < 600)) return next;
    if (!Number.isFinite(steps)) return model.values[steps < 0 ? 0 : model.values.length - 1];
    const further = this.stopAt(plot.x.to(value) + steps * STEP_PIXELS);
    return (further - next) * steps > 0 ? further : next;
  }

  /**
   * @param {HTMLElement} target
   * @param {Edge | "band"} part
   */
  onKeys(target, part) {
    const { model } = this;
    target.addEventListener("keydown", (event) => {
      const steps = STEPS[event.key];
      if (!steps || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (part !== "band") return model.moveEdge(part, this.stepped(model.at(part), steps, event.shiftKey));
      const start = model.rule;
      for (let times = 1; model.rule === start && times < 100; times++)
        this.moveBand(start, times * steps * STEP_PIXELS);
    });
    for (const name of ["keyup", "blur"]) target.addEventListener(name, () => model.commit());
  }

  /** Colour the track as the curves are coloured, which makes it their legend. */
  layOut() {
    const { x } = this.plot;
    const { ramp, colour } = this.model.score;
    const stops = ramp.map(([value, shade]) => `${shade} ${x.to(value) - x.start}px`);
    const background = colour ?? `linear-gradient(to right, ${stops.join(", ")})`;
    Object.assign(this.track.style, { left: `${x.start}px`, width: `${x.end - x.start}px`, background });
  }

  update() {
    const { model, plot, band } = this;
    const edges = model.handled();
    if (this.shape !== `${edges} ${model.isTiered}`) {
      this.shape = `${edges} ${model.isTiered}`;
      for (const part of [...this.element.children].slice(2)) part.remove();
      if (model.isBand && !model.isTiered) this.element.append(band);
      this.element.append(...edges.slice(1).map((edge) => this.handle(edge)));
    }
    for (const [at, edge] of edges.entries()) {
      const [handle, value] = [this.handle(edge), model.at(edge)];
      handle.style.transform = `translateX(${plot.x.to(value)}px)`;
      const name = model.isTiered ? `Cutoff ${at + 1}` : model.isBand ? `Band's ${edge} edge` : "Cutoff";
      const label = `${name} for ${this.subject}`;
      set(handle, { "aria-valuenow": value, "aria-valuetext": scoreText(model.names, value), "aria-label": label });
    }
    const [low, high] = [plot.x.to(model.rule.low), plot.x.to(model.rule.high)];
    Object.assign(band.style, { transform: `translateX(${low}px)`, width: `${high - low}px` });
  }
}
