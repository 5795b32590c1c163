// The pins of the score and subset in view: their letters, their lines, and how each differs from the rule.

import { button, el, setAttributes, setText, svg } from "./dom.js";
import { runForWords } from "./formula_runner.js";
import { CELLS } from "./matrix_cells.js";
import { edgesText } from "./rule_text.js";
import { Thresholds } from "./rule_types.js";

/** @import {Model, Pin} from "./live_model.js" */
/** @import {Plot} from "./plot.js" */
/** @import {Rule} from "./rule_types.js" */
/** @import {Definitions, Names} from "./types.js" */
/** @typedef {{x: number, y: number}} Spot In pixels. */

export const PIN_COLOUR = "#a8438a";
const BADGE_PIXELS = 15;

/**
 * A for the first pin, B for the second, and so on.
 * @param {number} place
 */
export const pinLetter = (place) => String.fromCharCode("A".charCodeAt(0) + place);

/**
 * A pin's letter in a square, centred on a pixel.
 * @param {number} place
 * @param {Spot} centre
 * @param {number} zoom
 */
export function pinBadge(place, { x, y }, zoom) {
  const lettering = { y: 4, fill: "white", "font-size": 11, "font-weight": 700, "text-anchor": "middle" };
  return svg(
    "g",
    { class: "pin", transform: `translate(${x} ${y}) scale(${zoom})` },
    svg("rect", { x: -7, y: -7, width: 14, height: 14, rx: 3, fill: PIN_COLOUR }),
    svg("text", lettering, pinLetter(place)),
  );
}

/**
 * The lowest spot, from the wanted one upward, at which a letter covers no other.
 * @type {(wanted: Spot, taken: Spot[], zoom: number) => Spot}
 */
function freeSpot(wanted, taken, zoom) {
  const side = BADGE_PIXELS * zoom;
  const isCovered = taken.some(({ x, y }) => Math.abs(x - wanted.x) < 0.8 * side && Math.abs(y - wanted.y) < side / 2);
  return isCovered ? freeSpot({ x: wanted.x, y: wanted.y - side }, taken, zoom) : wanted;
}

/** A line on a histogram for each edge of each pin, with its letter and name at the foot. */
export class PinLines {
  element = svg("g");
  /** A layer of their own, to lie over the rule's line, which a new pin shares. */
  letters = svg("g");
  /** @type {{label: SVGTextElement, edges: number[], width: number}[]} In pixels. */
  #drawn = [];

  /**
   * @param {Model} model
   * @param {Plot} plot
   */
  constructor(model, plot) {
    this.model = model;
    this.plot = plot;
  }

  /**
   * Draw the lines. A nested rule's edges are not for everyone, so it has none.
   * @param {number} top
   * @param {boolean} hasRoomForNames
   */
  layOut(top, hasRoomForNames) {
    const { x, y, zoom } = this.plot;
    const foot = y.start - 8 * zoom;
    this.element.replaceChildren();
    this.letters.replaceChildren();
    this.#drawn = [];
    /** @type {Spot[]} */
    const badgeSpots = [];
    for (const [place, { name, rule }] of this.model.pins.entries()) {
      if (!(rule instanceof Thresholds)) continue;
      const edges = [...new Set(rule.edges.map(x.toPixel))];
      const d = edges.map((edge) => `M${edge} ${top}V${foot}`).join("");
      this.element.prepend(svg("path", { d, stroke: PIN_COLOUR, "stroke-width": 1.5, "stroke-dasharray": "2 3" }));
      for (const edge of edges) {
        const spot = freeSpot({ x: edge, y: foot }, badgeSpots, zoom);
        badgeSpots.push(spot);
        this.letters.append(pinBadge(place, spot, zoom));
      }

      const lettering = { class: "label", y: foot + 4 * zoom, fill: "currentColor", "font-size": 12 * zoom };
      const label = svg("text", lettering, name);
      const isAtFoot = badgeSpots.slice(-edges.length).every((spot) => spot.y === foot);
      if (hasRoomForNames && isAtFoot) this.element.append(label);
      this.#drawn.push({ label, edges, width: (12 + 6 * name.length) * zoom });
    }
  }

  /**
   * Put each name beside its letter, on a side where it touches nothing; with no such side, the letter stands alone,
   * and the list of pins is its key.
   * @param {number[]} ruleEdges In pixels.
   */
  placeNames(ruleEdges) {
    const { x, zoom } = this.plot;
    const lines = [x.start, x.end, ...ruleEdges, ...this.#drawn.flatMap((pin) => pin.edges)];
    const taken = lines.map((pixel) => ({ left: pixel, right: pixel }));
    for (const { label, edges, width } of this.#drawn) {
      const near = 9 * zoom;
      const far = width + 7 * zoom;
      const spots = edges.flatMap((edge) => [
        { left: edge + near, right: edge + far, anchor: "start", x: edge + near + 2 },
        { left: edge - far, right: edge - near, anchor: "end", x: edge - near - 2 },
      ]);
      const spot = spots.find(({ left, right }) => taken.every((other) => other.right < left || other.left > right));
      setAttributes(label, { display: spot ? "inline" : "none" });
      if (!spot) continue;
      setAttributes(label, { x: spot.x, "text-anchor": spot.anchor });
      taken.push(spot);
    }
  }
}

/** @param {number} place */
const letterBadge = (place) => el("i", { style: `background: ${PIN_COLOUR}` }, pinLetter(place));

/**
 * The pins' names by their letters, for a view that has no list of pins.
 * @param {Model} model
 */
export function pinKey(model) {
  const key = el("div", { class: "pin-key" });
  const build = () =>
    key.replaceChildren(...model.pins.map((pin, place) => el("span", {}, letterBadge(place), pin.name)));
  build();
  model.onPins(build);
  return key;
}

/**
 * A rule in a few words. A nested one's whole wording is left for the hover.
 * @param {Names} names
 * @param {Rule} rule
 */
function shortRuleText(names, rule) {
  if (rule instanceof Thresholds) return edgesText(names, rule);
  const steps = [];
  if (rule.byGroup) steps.push(`by ${rule.byGroup.groups.column}`);
  if (rule.secondStep) steps.push("with a second test");
  return steps.join(", ");
}

/**
 * One pin's line in the list, and the element in it that says what the pin would change.
 * @param {Model} model
 * @param {Pin} pin
 * @param {number} place
 */
function pinLine(model, { name, rule, text }, place) {
  const element = button("", () => model.use(rule), { title: `${text}. Click to use it.` });
  const difference = el("span", { class: "gap" });
  const edges = el("span", { class: "muted" }, shortRuleText(model.names, rule));
  element.append(letterBadge(place), el("span", {}, el("b", {}, name), " ", edges), difference);
  return { element, difference };
}

/**
 * A line for each pin, with what it would change. A click takes its rule.
 * @param {Model} model
 * @param {Definitions} definitions
 */
export function pinList(model, { differences }) {
  const list = el("div", { class: "pins", role: "group", "aria-label": "Pins, compared with the current rule" });
  /** @type {ReturnType<typeof pinLine>[]} */
  let lines = [];
  function build() {
    lines = model.pins.map((pin, place) => pinLine(model, pin, place));
    list.replaceChildren(...lines.map((line) => line.element));
    list.hidden = !lines.length;
  }
  build();
  model.onPins(build);

  model.onDraw(() => {
    const { matrix } = model;
    for (const [place, pin] of model.pins.entries()) {
      const gap = Object.fromEntries(CELLS.map((cell) => [cell, pin.matrix[cell] - matrix[cell]]));
      const eitherHasTiers = model.hasTiers || pin.rule.tierNames.length > 0;
      const text = `would give ${runForWords(eitherHasTiers ? differences.tiers : differences.calls, gap)}`;
      setText(lines[place].difference, text);
    }
  });
  return list;
}
