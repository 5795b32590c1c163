// Makes a figure's axes equally long, in whatever room it has.

/** @import {Figure} from "./types.js" */

const LEAST_SIDE = 40;
const CRAMPED_HEIGHT = 280;
const SMALL_SIDE = 165;

/**
 * The pixels across that a legend of these traces takes.
 * @type {(traces: any[], zoom: number) => number}
 */
function legendWidth(traces, zoom) {
  const lines = traces.flatMap(({ name }) => name.split("<br>"));
  return Math.max(0, ...lines.map((line) => 42 + 5.2 * zoom * line.length));
}

/**
 * The pixels down that it takes, with one line for each.
 * @type {(traces: any[], zoom: number) => number}
 */
function legendHeight(traces, zoom) {
  return traces.length ? traces.length * Math.max(19, 14.3 * zoom + 3) + 6 : 0;
}

/**
 * Make a figure's legend fit above it.
 * @param {any[]} traces
 * @param {any[]} leftOut Those whose entries there is no room for.
 * @param {boolean} hasRoomForColourBar
 */
function trimLegend(traces, leftOut, hasRoomForColourBar) {
  for (const trace of traces) {
    if (leftOut.includes(trace)) trace.visible = false;
    if (trace.marker?.showscale && !hasRoomForColourBar) trace.marker.showscale = false;
    trace.name = trace.name?.replace("<br>", " ");
  }
}

/**
 * Shorten the title and thin the ticks of a small square.
 * @type {(layout: Figure["layout"], side: number, zoom: number) => void}
 */
function fitAxes({ xaxis, yaxis, margin, meta }, side, zoom) {
  const room = side + 2 * Math.min(margin.l, margin.r);
  if (6 * zoom * xaxis.title.text.length > room) xaxis.title.text = meta.short_x_title ?? xaxis.title.text;
  if (side < SMALL_SIDE * zoom) {
    xaxis.dtick = 0.5;
    yaxis.dtick = 0.5;
  }
}

/**
 * Set a figure's margins so that its axes make a square.
 *
 * The legend goes beside the square or above it, whichever leaves the square larger. Above, there is no room for the
 * entries marked spare, nor for a colour bar that would narrow the square, nor for landmarks if it is small.
 * @param {Figure} figure
 * @param {number} width
 * @param {number} height
 * @param {number} zoom
 */
export function makeSquare({ data, layout }, width, height, zoom) {
  const { margin, legend } = layout;
  const inLegend = layout.showlegend ? data.filter((trace) => trace.showlegend !== false) : [];
  const isCramped = height < CRAMPED_HEIGHT * zoom;
  const spare = inLegend.filter(({ meta }) => meta === "spare" || (isCramped && meta === "landmark"));
  const needed = inLegend.filter((trace) => !spare.includes(trace));

  const across = width - margin.l;
  const up = height - margin.b;
  const leastTop = 8 * zoom;
  const fitsOneLine = needed.reduce((sum, trace) => sum + legendWidth([trace], zoom), 0) < Math.min(across, up);
  const topWithLegend = Math.max(leastTop, legendHeight(fitsOneLine ? needed.slice(0, 1) : needed, zoom));
  const sideIfBeside = Math.min(across - margin.r - legendWidth(inLegend, zoom), up - leastTop);
  const sideIfAbove = Math.min(across - 16 * zoom, up - topWithLegend);
  const side = Math.floor(Math.max(LEAST_SIDE, sideIfBeside, sideIfAbove));

  Object.assign(legend, {
    orientation: "v",
    font: { size: 11 * zoom },
    itemwidth: 30,
    xanchor: "left",
    tracegroupgap: 0,
  });
  if (sideIfBeside >= sideIfAbove) {
    Object.assign(legend, { x: 1 + (margin.r - 8) / side, y: 1, yanchor: "top" });
    margin.t = leastTop;
  } else {
    Object.assign(legend, { x: -10 / side, orientation: fitsOneLine ? "h" : "v" });
    trimLegend(data, spare, across - side >= margin.r);
    margin.t = topWithLegend;
  }
  margin.r = across - side;
  margin.b = height - margin.t - side;
  fitAxes(layout, side, zoom);
}
