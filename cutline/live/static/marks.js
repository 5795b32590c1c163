// Draws the marks of `cutline/sections/follow.py` over a figure, as one path for each set.

import { set, svg } from "./dom.js";

/** @import {Plot} from "./plot.js" */
/** @import {Estimate} from "./types.js" */
/** @typedef {Estimate & {place?: number[]}} Coordinate */
/** @typedef {{kind: string, x: Coordinate[], y: Coordinate[], colour: string, panel: number[]}} Marks */

/**
 * From a value to its place along one of a figure's axes, which runs from 0 to 1.
 * @param {Plot} plot
 * @param {"x" | "y"} name
 * @param {number} number
 * @returns {(value: number) => number}
 */
function alongAxis(plot, name, number) {
  const { range, type } = plot.figure.layout[`${name}axis${number > 1 ? number : ""}`];
  return (value) => ((type === "log" ? Math.log10(Math.max(value, 1e-320)) : value) - range[0]) / (range[1] - range[0]);
}

/**
 * From a value on one of a figure's axes to its pixel.
 * @param {Plot} plot
 * @param {"x" | "y"} name
 * @param {number} number
 * @returns {(value: number) => number}
 */
function scale(plot, name, number) {
  const { domain = [0, 1] } = plot.figure.layout[`${name}axis${number > 1 ? number : ""}`];
  const { start, end } = plot[name];
  const along = alongAxis(plot, name, number);
  return (value) => {
    const share = domain[0] + (domain[1] - domain[0]) * Math.min(1, Math.max(0, along(value)));
    return Math.round(10 * (start + share * (end - start))) / 10;
  };
}

/**
 * Whether a value lies within one of a figure's axes. A point beyond it would be drawn on the edge, at a wrong value.
 * @param {Plot} plot
 * @param {"x" | "y"} name
 * @param {number} number
 * @param {number} value
 */
function isWithin(plot, name, number, value) {
  const along = alongAxis(plot, name, number)(value);
  return along >= -1e-9 && along <= 1 + 1e-9;
}

const PEOPLE_HIGH = 20;

/**
 * A head and shoulders at each place.
 * @param {Estimate[]} ends
 * @param {(value: number) => number} toX
 * @param {(value: number) => number} toY
 */
function people([from, to], toX, toY) {
  const [wide, high] = [(toX(10) - toX(0)) / 10, (toY(10) - toY(0)) / 10];
  const [head, half, body] = [Math.min(0.27 * wide, 0.19 * high), Math.min(0.41 * wide, 0.33 * high), 0.46 * high];
  const [r, w, h] = [head, half, body].map((size) => Math.round(4 * size) / 4);
  const icon = `a${r} ${r} 0 1 0-.1 0zm${-w} ${h}a${w} ${h - 0.5} 0 0 1 ${2 * w} 0z`;
  let path = "";
  for (let at = from.value ?? 0; at < (to.value ?? 0); at++)
    path += `M${toX(Math.floor(at / PEOPLE_HIGH) + 0.5)} ${toY((at % PEOPLE_HIGH) + 0.42)}${icon}`;
  return path;
}

/**
 * @param {Plot} plot
 * @param {Marks} marks
 * @param {(coordinate: Coordinate) => Estimate} find
 */
function outline(plot, marks, find) {
  const [toX, toY] = [scale(plot, "x", marks.panel[0]), scale(plot, "y", marks.panel[1])];
  if (marks.kind === "people") return people(marks.x.map(find), toX, toY);
  const half = 3.5 * plot.zoom;
  let [path, joined] = ["", false];
  marks.x.forEach((coordinate, at) => {
    const [x, y] = [find(coordinate), marks.kind === "upright" ? { value: 0 } : find(marks.y[at])];
    if (x.value === null || y.value === null) joined = false;
    else if (marks.kind === "upright") path += `M${toX(x.value)} ${plot.y.start}V${plot.y.end}`;
    else if (marks.kind === "points") {
      if (!isWithin(plot, "x", marks.panel[0], x.value) || !isWithin(plot, "y", marks.panel[1], y.value)) return;
      const [left, top] = [toX(x.value), toY(y.value)];
      path += `M${left - half} ${top - half}h${2 * half}v${2 * half}h${-2 * half}z`;
      if (x.low != null) path += `M${toX(x.low)} ${top}H${toX(x.high ?? Infinity)}`;
      if (y.low != null) path += `M${left} ${toY(y.low)}V${toY(y.high ?? Infinity)}`;
    } else {
      path += `${joined ? "L" : "M"}${toX(x.value)} ${toY(y.value)}`;
      joined = true;
    }
  });
  return path;
}

/**
 * @param {Plot} plot
 * @param {Marks[]} every
 * @returns {(find: (coordinate: Coordinate) => Estimate) => void} Draws them where `find` says.
 */
export function addMarks(plot, every) {
  const paths = every.map(({ kind, colour }) =>
    svg("path", {
      stroke: colour,
      "stroke-dasharray": kind === "upright" ? "6 4" : "none",
      "stroke-width": { points: 1.5, line: 2.5, area: 0, upright: 2 }[kind] ?? 0,
      fill: kind === "line" ? "none" : colour,
      "fill-opacity": kind === "area" ? 0.8 : 1,
    }),
  );
  plot.overlay.append(...paths);
  return (find) => {
    for (const [at, marks] of every.entries()) set(paths[at], { d: outline(plot, marks, find) });
  };
}
