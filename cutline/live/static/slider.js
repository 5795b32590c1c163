// The slider under a histogram, on the histogram's own axis. The lines above it drag with the same code.

import { el, onDrag, setAttributes } from "./dom.js";
import { scoreText } from "./rule_text.js";
import { digits, placeOf } from "./score_stops.js";

/** @import {Plot} from "./plot.js" */
/** @import {Thresholds} from "./rule_types.js" */
/** @import {ScoreModel} from "./score_model.js" */

/** @type {Record<string, number>} How many steps each key moves. */
const KEY_STEPS = {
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
const SNAP_PIXELS = 1.5;
const FEW_STOPS = 600; // with fewer, an arrow key visits every stop
const MOST_BAND_STEPS = 100;

export class Slider {
  /** @type {HTMLElement[]} By their places among the ascending edges. Each is made once, so that it keeps the focus. */
  #handles = [];
  #builtFor = "";

  /**
   * @param {ScoreModel} model
   * @param {Plot} plot
   * @param {string} subject What the handles are for, as a screen reader says it.
   */
  constructor(model, plot, subject) {
    this.model = model;
    this.plot = plot;
    this.subject = subject;
    this.track = el("div", { class: "track" });
    const bandLabel = "Move the whole band with the arrow keys";
    this.band = el("button", { type: "button", class: "band", "aria-label": bandLabel });
    this.#onKeys(this.band, (steps) => this.#stepBand(steps));
    this.element = el("div", { class: "slider" }, this.track, this.#handle(0));
    const commit = () => model.commit();
    onDrag(this.element, (x) => this.#press(x), commit);
    onDrag(plot.area, (x, _, event) => (scrollsPage(event) ? null : this.#press(x)), commit);
  }

  /** @param {number} place */
  #handle(place) {
    if (!this.#handles[place]) {
      const { values } = this.model.stops;
      const range = { "aria-valuemin": values[0], "aria-valuemax": values[values.length - 1] };
      this.#handles[place] = el("div", { class: "handle", role: "slider", tabindex: 0, ...range });
      this.#onKeys(this.#handles[place], (steps, isFine) => this.#stepEdge(place, steps, isFine));
    }
    return this.#handles[place];
  }

  /**
   * Of the stops within a pixel or so, the one with the fewest digits; else the nearest.
   * @param {number} pixel
   */
  #stopAt(pixel) {
    const { stops } = this.model;
    const { x } = this.plot;
    const onAxis = Math.min(x.end, Math.max(x.start, pixel));
    const first = placeOf(stops.values, x.toValue(onAxis - SNAP_PIXELS));
    const end = placeOf(stops.values, x.toValue(onAxis + SNAP_PIXELS));
    let best = stops.nearest(x.toValue(onAxis));
    for (const value of stops.values.slice(first, end)) if (digits(value) < digits(best)) best = value;
    return best;
  }

  /**
   * Begin to drag the band, if the press is well inside it, or else the nearest edge.
   * @param {number} pressed
   * @returns {(x: number) => void}
   */
  #press(pressed) {
    const { model } = this;
    const { rule } = model;
    const pixels = rule.edges.map(this.plot.x.toPixel);
    if (rule.kind === "band") {
      const [low, high] = pixels;
      const margin = Math.min(GRIP_PIXELS, Math.max(4, (high - low) / 3));
      if (low + margin < pressed && pressed < high - margin) {
        this.band.focus({ preventScroll: true });
        return (x) => this.#moveBand(rule, x - pressed);
      }
    }

    let place = 0;
    while (place + 1 < pixels.length && pressed > (pixels[place] + pixels[place + 1]) / 2) place++;
    this.#handle(place).focus({ preventScroll: true });
    // A handle that is gripped keeps its distance from the pointer. Any other jumps to it.
    const isGripped = Math.abs(pressed - pixels[place]) <= GRIP_PIXELS;
    const offset = isGripped ? pressed - pixels[place] : 0;
    if (!isGripped) model.moveEdge(place, this.#stopAt(pressed));
    return (x) => model.moveEdge(place, this.#stopAt(x - offset));
  }

  /**
   * Shift a band along the axis, keeping its width as drawn.
   * @param {Thresholds} band As it was before the shift.
   * @param {number} pixels
   */
  #moveBand(band, pixels) {
    const { values } = this.model.stops;
    const { x } = this.plot;
    const [left, right] = band.edges.map(x.toPixel);
    const mostLeft = Math.max(x.start, x.toPixel(values[0])) - left;
    const mostRight = x.toPixel(values[values.length - 1]) - right;
    const low = this.#stopAt(left + Math.min(mostRight, Math.max(mostLeft, pixels)));
    const high = this.#stopAt(x.toPixel(low) + right - left);
    if (low < high) this.model.move(band.withEdges([low, high]));
  }

  /**
   * Shift the band by ever more pixels, until it reaches other stops.
   * @param {number} steps
   */
  #stepBand(steps) {
    const band = this.model.rule;
    for (let times = 1; this.model.rule === band && times < MOST_BAND_STEPS; times++)
      this.#moveBand(band, times * steps * STEP_PIXELS);
  }

  /**
   * Move an edge a few pixels for each step, but at least to the next stop.
   * @param {number} place
   * @param {number} steps
   * @param {boolean} isFine Whether to go only to the next stop.
   */
  #stepEdge(place, steps, isFine) {
    const { model } = this;
    const { values } = model.stops;
    const value = model.rule.edges[place];
    const next = model.stops.next(value, steps) ?? value;
    if (isFine || (Math.abs(steps) === 1 && values.length < FEW_STOPS)) return model.moveEdge(place, next);
    if (!Number.isFinite(steps)) return model.moveEdge(place, values[steps < 0 ? 0 : values.length - 1]);
    const further = this.#stopAt(this.plot.x.toPixel(value) + steps * STEP_PIXELS);
    model.moveEdge(place, steps > 0 ? Math.max(next, further) : Math.min(next, further));
  }

  /**
   * @param {HTMLElement} target
   * @param {(steps: number, isFine: boolean) => void} onStep
   */
  #onKeys(target, onStep) {
    target.addEventListener("keydown", (event) => {
      const steps = KEY_STEPS[event.key];
      if (!steps || event.altKey || event.metaKey) return;
      event.preventDefault();
      onStep(steps, event.shiftKey);
    });
    target.addEventListener("keyup", () => this.model.commit());
    target.addEventListener("blur", () => this.model.commit());
  }

  /** Fit the track to the axis, and colour it as the curves are coloured, which makes it their legend. */
  layOut() {
    const { x } = this.plot;
    const { ramp, colour } = this.model.score;
    const shades = ramp.map(([value, shade]) => `${shade} ${x.toPixel(value) - x.start}px`);
    const background = colour ?? `linear-gradient(to right, ${shades.join(", ")})`;
    Object.assign(this.track.style, { left: `${x.start}px`, width: `${x.end - x.start}px`, background });
  }

  /** Put a handle at each of the rule's edges. */
  update() {
    const { rule, names } = this.model;
    const { toPixel } = this.plot.x;
    this.#rebuildFor(rule);
    for (const [place, value] of rule.edges.entries()) {
      const handle = this.#handle(place);
      handle.style.transform = `translateX(${toPixel(value)}px)`;
      setAttributes(handle, {
        "aria-valuenow": value,
        "aria-valuetext": scoreText(names, value),
        "aria-label": `${edgeName(rule, place)} for ${this.subject}`,
      });
    }
    this.band.style.transform = `translateX(${toPixel(rule.low)}px)`;
    this.band.style.width = `${toPixel(rule.high) - toPixel(rule.low)}px`;
  }

  /**
   * Show as many handles as a rule has edges. The track and the first handle always stay.
   * @param {Thresholds} rule
   */
  #rebuildFor(rule) {
    const wanted = `${rule.kind} ${rule.edges.length}`;
    if (wanted === this.#builtFor) return;
    this.#builtFor = wanted;
    for (const element of [this.band, ...this.#handles.slice(1)]) element.remove();
    if (rule.kind === "band") this.element.append(this.band);
    for (let place = 1; place < rule.edges.length; place++) this.element.append(this.#handle(place));
  }
}

/**
 * A finger on the histogram scrolls the page, unless it is on a line or the band.
 * @param {PointerEvent} event
 */
function scrollsPage({ pointerType, target }) {
  const isOnGrip = target instanceof Element && target.classList.contains("grip");
  return pointerType === "touch" && !isOnGrip;
}

/** @type {(rule: Thresholds, place: number) => string} */
function edgeName(rule, place) {
  if (rule.kind === "tiers") return `Cutoff ${place + 1}`;
  if (rule.kind === "cutoff") return "Cutoff";
  return place === 0 ? "Band's low edge" : "Band's high edge";
}
