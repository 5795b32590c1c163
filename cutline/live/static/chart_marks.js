// Draws the `Marks` of `document/live_cells.py` over a figure, as one path for each set.

import { setAttributes, setText, svg } from "./dom.js";
import { percent, whole } from "./formatting.js";
import { shareAlong } from "./plot.js";

/** @import {Plot} from "./plot.js" */
/** @import {Estimate} from "./types.js" */
/** @typedef {Estimate & {place?: number[]}} Coordinate One with a place follows the rule. */
/** @typedef {{kind: string, x: Coordinate[], y: Coordinate[], colour: string, panel: number[]}} Marks */
/** @typedef {{toPixel: (value: number) => number, contains: (value: number) => boolean}} PanelAxis */
/** @typedef {{plot: Plot, xAxis: PanelAxis, yAxis: PanelAxis, xs: Estimate[], ys: Estimate[]}} PlacedMarks */

const PEOPLE_HIGH = 20;
/** @type {Record<string, number>} */
const STROKE_WIDTHS = { points: 1.5, line: 2.5, upright: 2 };

/**
 * One of a figure's axes.
 * @param {Plot} plot
 * @param {"x" | "y"} direction
 * @param {number} number As Plotly numbers it, from 1.
 * @returns {PanelAxis}
 */
function panelAxis(plot, direction, number) {
  const axis = plot.figure.layout[number > 1 ? `${direction}axis${number}` : `${direction}axis`];
  const [domainStart, domainEnd] = axis.domain ?? [0, 1];
  const { start, end } = plot[direction];
  return {
    toPixel(value) {
      const along = Math.min(1, Math.max(0, shareAlong(axis, value)));
      const share = domainStart + (domainEnd - domainStart) * along;
      return Math.round(10 * (start + share * (end - start))) / 10;
    },
    contains(value) {
      const along = shareAlong(axis, value);
      return along >= -1e-9 && along <= 1 + 1e-9;
    },
  };
}

/**
 * A head and shoulders at each place, from the first x to before the second.
 * @param {PlacedMarks} marks
 */
function peoplePath({ xAxis, yAxis, xs: [from, to] }) {
  const unitWidth = (xAxis.toPixel(10) - xAxis.toPixel(0)) / 10;
  const unitHeight = (yAxis.toPixel(10) - yAxis.toPixel(0)) / 10;
  /** @param {number} pixels */
  const toQuarter = (pixels) => Math.round(4 * pixels) / 4;
  const head = toQuarter(Math.min(0.27 * unitWidth, 0.19 * unitHeight));
  const shoulder = toQuarter(Math.min(0.41 * unitWidth, 0.33 * unitHeight));
  const body = toQuarter(0.46 * unitHeight);
  const icon = `a${head} ${head} 0 1 0-.1 0zm${-shoulder} ${body}a${shoulder} ${body - 0.5} 0 0 1 ${2 * shoulder} 0z`;
  let path = "";
  for (let place = from.value ?? 0; place < (to.value ?? 0); place++) {
    const column = Math.floor(place / PEOPLE_HIGH);
    const row = place % PEOPLE_HIGH;
    path += `M${xAxis.toPixel(column + 0.5)} ${yAxis.toPixel(row + 0.42)}${icon}`;
  }
  return path;
}

/**
 * A line from the bottom to the top at each x.
 * @param {PlacedMarks} marks
 */
function uprightPath({ plot, xAxis, xs }) {
  let path = "";
  for (const { value } of xs) if (value !== null) path += `M${xAxis.toPixel(value)} ${plot.y.start}V${plot.y.end}`;
  return path;
}

/**
 * A square at each point, with whiskers for any intervals.
 * @param {PlacedMarks} marks
 */
function pointsPath({ plot, xAxis, yAxis, xs, ys }) {
  const side = 7 * plot.zoom;
  let path = "";
  for (const [place, x] of xs.entries()) {
    const y = ys[place];
    if (x.value === null || y.value === null) continue;
    // A point beyond an axis would be drawn on its edge, at a wrong value.
    if (!xAxis.contains(x.value) || !yAxis.contains(y.value)) continue;
    const across = xAxis.toPixel(x.value);
    const down = yAxis.toPixel(y.value);
    path += `M${across - side / 2} ${down - side / 2}h${side}v${side}h${-side}z`;
    if (x.low != null) path += `M${xAxis.toPixel(x.low)} ${down}H${xAxis.toPixel(x.high ?? Infinity)}`;
    if (y.low != null) path += `M${across} ${yAxis.toPixel(y.low)}V${yAxis.toPixel(y.high ?? Infinity)}`;
  }
  return path;
}

/**
 * A line through the points, with a gap at any that is undefined.
 * @param {PlacedMarks} marks
 */
function linePath({ xAxis, yAxis, xs, ys }) {
  let path = "";
  let command = "M";
  for (const [place, x] of xs.entries()) {
    const y = ys[place];
    if (x.value === null || y.value === null) {
      command = "M";
    } else {
      path += `${command}${xAxis.toPixel(x.value)} ${yAxis.toPixel(y.value)}`;
      command = "L";
    }
  }
  return path;
}

/** @type {Record<string, (marks: PlacedMarks) => string>} */
const PATHS = { people: peoplePath, upright: uprightPath, points: pointsPath, line: linePath, area: linePath };

/** @type {Record<string, {style: (value: number) => string, anchor: string, right: number, down: number}>} */
const NUMBERS = {
  count: { style: whole, anchor: "start", right: 3, down: 4.5 },
  share: { style: percent, anchor: "middle", right: 0, down: -8 },
};

/**
 * The element of a set of marks: a text for a number, and a path for any other.
 * @param {Marks} marks
 */
function marksElement({ kind, colour }) {
  if (kind in NUMBERS) return svg("text", { fill: "currentColor", "text-anchor": NUMBERS[kind].anchor });
  return svg("path", {
    stroke: colour,
    "stroke-dasharray": kind === "upright" ? "6 4" : "none",
    "stroke-width": STROKE_WIDTHS[kind] ?? 0,
    fill: kind === "line" ? "none" : colour,
    "fill-opacity": kind === "area" ? 0.8 : 1,
  });
}

/** @type {(element: Element, kind: string, marks: PlacedMarks) => void} */
function writeNumber(element, kind, { plot: { zoom }, xAxis, yAxis, xs: [x], ys: [y] }) {
  const { style, right, down } = NUMBERS[kind];
  setText(element, x.value === null ? "" : style(x.value));
  setAttributes(element, {
    x: xAxis.toPixel(x.value ?? 0) + right * zoom,
    y: yAxis.toPixel(y.value ?? 0) + down * zoom,
    "font-size": 13 * zoom,
  });
}

/**
 * Add an element to a plot for each set of marks.
 * @param {Plot} plot
 * @param {Marks[]} markSets
 * @returns {(resolve: (coordinate: Coordinate) => Estimate) => void} Draws them where `resolve` says.
 */
export function addMarks(plot, markSets) {
  const elements = markSets.map(marksElement);
  plot.overlay.append(...elements);
  return (resolve) => {
    for (const [place, { kind, x, y, panel }] of markSets.entries()) {
      const xAxis = panelAxis(plot, "x", panel[0]);
      const yAxis = panelAxis(plot, "y", panel[1]);
      const placed = { plot, xAxis, yAxis, xs: x.map(resolve), ys: y.map(resolve) };
      if (kind in NUMBERS) writeNumber(elements[place], kind, placed);
      else setAttributes(elements[place], { d: PATHS[kind](placed) });
    }
  };
}
