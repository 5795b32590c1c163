// The pins of the score and subset in view: their letters, their lines, and how each differs from the rule.

import { button, el, set, setText, svg } from "./dom.js";
import { run } from "./formulas.js";
import { isCompound } from "./model.js";
import { calls, everyEdge, scoreText } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {Plot} from "./plot.js" */
/** @import {View, Whole} from "./types.js" */

export const PIN = "#a8438a";

/** @param {number} place */
export const letter = (place) => String.fromCharCode(65 + place);

/**
 * @param {Whole} model
 * @param {() => void} changed Called when Python sends other pins.
 */
export function onPins(model, changed) {
  let known = model.setting.pins;
  model.listeners.push(() => {
    const [before, { pins }] = [known, model.setting];
    known = pins;
    if (pins !== before && JSON.stringify(pins) !== JSON.stringify(before)) changed();
  });
}

/**
 * @param {number} place
 * @param {number} x
 * @param {number} y
 * @param {number} zoom
 */
export const badge = (place, x, y, zoom) =>
  svg(
    "g",
    { class: "pin", transform: `translate(${x} ${y}) scale(${zoom})` },
    svg("rect", { x: -7, y: -7, width: 14, height: 14, rx: 3, fill: PIN }),
    svg("text", { y: 4, fill: "white", "font-size": 11, "font-weight": 700, "text-anchor": "middle" }, letter(place)),
  );

/** A line on a histogram for each edge of each pin, with its letter and name at the foot. */
export class PinLines {
  /**
   * @param {Model} model
   * @param {Plot} plot
   */
  constructor(model, plot) {
    this.model = model;
    this.plot = plot;
    this.element = svg("g");
    /** @type {number[]} */
    this.feet = [];
    /** @type {{text: SVGTextElement, edges: number[], width: number}[]} */
    this.names = [];
  }

  /**
   * @param {number} top
   * @param {boolean} named Whether there is a row free for the names.
   */
  layOut(top, named) {
    const { x, y, zoom } = this.plot;
    const foot = y.start - 8 * zoom;
    this.element.replaceChildren();
    [this.feet, this.names] = [[], []];
    for (const [at, { name, rule }] of this.model.setting.pins.entries()) {
      if (isCompound(rule)) continue;
      const edges = [...new Set(everyEdge(rule).map(x.to))];
      const d = edges.map((edge) => `M${edge} ${top}V${foot}`).join("");
      const short = name.length > 24 ? `${name.slice(0, 23)}…` : name;
      const text = svg(
        "text",
        { class: "label", y: foot + 4 * zoom, fill: "currentColor", "font-size": 12 * zoom },
        short,
      );
      this.element.prepend(svg("path", { d, stroke: PIN, "stroke-width": 1.5, "stroke-dasharray": "2 3" }));
      this.element.append(...edges.map((edge) => badge(at, edge, foot, zoom)), named ? text : "");
      this.feet.push(...edges);
      this.names.push({ text, edges, width: (12 + 6 * short.length) * zoom });
    }
  }

  /**
   * Put each name beside its letter, on a side where it touches nothing; with no such side, the letter stands alone.
   * @param {number[]} rule The pixels of the rule's edges.
   */
  name(rule) {
    const { x, zoom } = this.plot;
    const taken = [x.start, x.end, ...rule, ...this.feet].map((place) => [place, place]);
    for (const { text, edges, width } of this.names) {
      const spans = edges.flatMap((edge) => [
        [edge + 9 * zoom, edge + width + 7 * zoom, 0],
        [edge - width - 7 * zoom, edge - 9 * zoom, 1],
      ]);
      const free = spans.find(([from, to]) => taken.every(([start, end]) => end < from || start > to));
      set(text, { display: free ? "inline" : "none" });
      if (!free) continue;
      set(text, { x: free[free[2]] + (free[2] ? -2 : 2), "text-anchor": free[2] ? "end" : "start" });
      taken.push(free);
    }
  }
}

/**
 * A line for each pin, with what it would change. A click takes its rule.
 * @param {Whole} model
 * @param {View} view
 */
export function pinList(model, view) {
  const list = el("div", { class: "pins", role: "group", "aria-label": "Pins, against the current rule" });
  /** @type {HTMLElement[]} */
  let gaps = [];
  const build = () => {
    const { pins } = model.setting;
    gaps = pins.map(() => el("span", { class: "gap" }));
    const lines = pins.map(({ name, rule, text }, at) => {
      const take = () => {
        if (isCompound(rule) || !("move" in model)) return model.send?.(rule);
        model.move(rule);
        model.commit();
      };
      const line = button("", take, { title: `${name}: ${text}. Click to use it.` });
      const edges = rule.inner
        ? everyEdge(rule).map((edge) => scoreText(model.names, edge))
        : calls(model.names, rule).slice(rule.low < rule.high ? 0 : 1);
      line.append(
        el("i", { style: `background: ${PIN}` }, letter(at)),
        el("b", {}, name),
        el("span", { class: "muted" }, isCompound(rule) ? text : edges.join(", ")),
        gaps[at],
      );
      return line;
    });
    list.replaceChildren(...lines);
    list.hidden = !pins.length;
  };
  build();
  onPins(model, build);
  model.listeners.push(() => {
    const now = model.count().matrix;
    for (const [at, { rule, matrix }] of model.setting.pins.entries()) {
      const gap = Object.fromEntries(Object.keys(now).map((cell) => [cell, matrix[cell] - now[cell]]));
      const difference = rule.inner || model.isTiered ? view.difference_in_tiers : view.difference;
      const title = `would give ${run(difference, gap).words}`;
      setText(gaps[at], title);
      set(gaps[at], { title });
    }
  });
  return list;
}
