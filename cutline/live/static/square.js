// Makes a figure's axes equally long, in whatever room it has.

/** @import {Figure} from "./types.js" */

/**
 * The legend goes beside the square or above it, whichever leaves the square larger. Above, there is no room for
 * the entries marked spare, nor for a colour bar that would narrow the square, nor for landmarks if it is small.
 * @param {{data: any[], layout: Figure["layout"]}} figure
 * @param {number} width
 * @param {number} height
 * @param {number} zoom
 */
export function square({ data, layout }, width, height, zoom) {
  const { margin } = layout;
  const [top, right] = [8 * zoom, 16 * zoom];
  const named = layout.showlegend ? data.filter((trace) => trace.showlegend !== false) : [];
  const cramped = height < 240 * zoom;
  const needed = named.filter(({ meta }) => meta !== "spare" && !(cramped && meta === "landmark"));
  /** @type {(traces: any[]) => string[]} */
  const lines = (traces) => traces.flatMap(({ name }) => name.split("<br>"));
  const wide = Math.max(0, ...lines(named).map((line) => 42 + 5.2 * zoom * line.length));
  const tall = needed.length && needed.length * Math.max(19, 14.3 * zoom + 3) + 6;
  const [across, up] = [width - margin.l, height - margin.b];
  const beside = Math.min(across - margin.r - wide, up - top);
  const above = Math.min(across - right, up - Math.max(top, tall));
  const side = Math.floor(Math.max(40, beside, above));
  const legend = { orientation: "v", font: { size: 11 * zoom }, itemwidth: 30, xanchor: "left", tracegroupgap: 0 };
  if (beside >= above) {
    Object.assign(layout.legend, legend, { x: 1 + (margin.r - 8) / side, y: 1, yanchor: "top" });
    margin.t = top;
  } else {
    Object.assign(layout.legend, legend, { x: -10 / side });
    for (const trace of data) {
      if (named.includes(trace) && !needed.includes(trace)) trace.visible = false;
      if (trace.marker?.showscale && across - side < margin.r) trace.marker.showscale = false;
      trace.name = trace.name?.replace("<br>", " ");
    }
    margin.t = Math.max(top, tall);
  }
  Object.assign(margin, { r: across - side, b: height - margin.t - side });
  const { title } = layout.xaxis;
  // Of a title such as "False-positive rate (1 − specificity)", the part in brackets can stand alone.
  if (6 * zoom * title.text.length > side + 2 * Math.min(margin.l, margin.r))
    title.text = title.text.replace(/.*\((.*)\)$/, "$1");
  if (side < 165 * zoom) layout.xaxis.dtick = layout.yaxis.dtick = 0.5;
}
