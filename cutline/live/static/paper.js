// A figure at a fixed print size, for where no Python can draw it: the offline report, a notebook and the lessons.
// The sizes are those of `cutline/report/pictures`.

import { el, svg } from "./dom.js";

/** @import {Figure} from "./types.js" */

const [COLUMN, PAGE, PIXELS_A_MM, DPI] = [85, 170, 4.5, 300];
const [INK, CURVE, LINE] = ["#30343b", "#12968c", 18];

/**
 * Lays a figure out for paper, with its whole legend under it, and gives its width and height.
 * @param {{data: any[], layout: Figure["layout"]}} figure
 * @param {number} high
 */
export function onPaper({ data, layout }, high) {
  const { margin, meta } = layout;
  for (const trace of data) {
    if (trace.meta === "landmark" || trace.marker?.showscale) trace.visible = false;
    if (trace.meta === "ramp") trace.line.color = CURVE;
    if (trace.meta?.printed) trace.name = wrapped(trace.meta.printed, 46).join("<br>");
  }
  layout.showlegend ||= Boolean(meta?.square);
  const named = data.filter(({ name, showlegend, visible = true }) => name && showlegend !== false && visible === true);
  for (const trace of data) trace.showlegend = layout.showlegend && named.includes(trace);
  const lines = layout.showlegend ? named.flatMap(({ name }) => name.split("<br>")).length : 0;
  const key = lines && 20 * lines + 16;
  const panels = Object.keys(layout).filter((name) => name.startsWith("xaxis")).length;
  const width = Math.round(meta?.square ? PIXELS_A_MM * COLUMN : Math.max(PIXELS_A_MM * PAGE, margin.l + 105 * panels));
  if (layout.xaxis.side !== "top") margin.t = 10;
  Object.assign(margin, { r: 20, b: margin.b + key, autoexpand: false });
  const height = meta?.square ? width - margin.l - margin.r + margin.t + margin.b : high + key;
  const [x, y] = [
    (8 - margin.l) / (width - margin.l - margin.r),
    (key - margin.b - 4) / (height - margin.t - margin.b),
  ];
  const placed = { x, xanchor: "left", y, yanchor: "top" };
  layout.legend = { ...placed, orientation: "v", maxheight: height, traceorder: layout.legend.traceorder };
  return [width, height];
}

/**
 * @param {string} text
 * @param {number} most
 */
const wrapped = (text, most) => text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];

/**
 * The drawn figure and its marks as one SVG on white, over lines that say what it shows.
 * @param {Element} figure
 * @param {Node[]} marks
 * @param {string[]} caption
 */
export function sheet(figure, marks, caption) {
  const [width, height] = ["width", "height"].map((side) => Number(figure.getAttribute(side)));
  // The picture may be opened with a wider typeface than the legend was measured in.
  figure.querySelector(".legend .scrollbox")?.removeAttribute("clip-path");
  const lines = caption.flatMap((text) => wrapped(text, Math.floor(width / 7.2)));
  const whole = height + LINE * lines.length + 8;
  const wide = width < PIXELS_A_MM * PAGE ? COLUMN : PAGE;
  const high = (wide * whole) / width;
  const size = { width: `${wide}mm`, height: `${high.toFixed(2)}mm`, viewBox: `0 0 ${width} ${whole}` };
  return svg(
    "svg",
    { ...size, color: INK, "font-family": "sans-serif", "font-size": 13 },
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    figure,
    ...marks,
    ...lines.map((line, at) => svg("text", { x: 8, y: height + LINE * (at + 0.8), fill: INK }, line)),
  );
}

/** The PNG chunk that says 300 dpi (11,811 pixels a metre), with its length and checksum. */
const RESOLUTION = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
const AFTER_HEADER = 33;

/**
 * @param {Element} picture
 * @param {string} format
 */
export async function encoded(picture, format) {
  const text = new XMLSerializer().serializeToString(picture);
  if (format === "svg") return new Blob([text], { type: "image/svg+xml" });
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const [width, height] = ["width", "height"].map((side) =>
    Math.round((parseFloat(picture.getAttribute(side) ?? "") / 25.4) * DPI),
  );
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  /** @type {Blob} */
  const png = await new Promise((resolve, reject) => canvas.toBlob((made) => (made ? resolve(made) : reject())));
  const parts = [png.slice(0, AFTER_HEADER), new Uint8Array(RESOLUTION), png.slice(AFTER_HEADER)];
  return new Blob(parts, { type: "image/png" });
}
