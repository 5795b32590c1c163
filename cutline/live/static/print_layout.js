// A figure at a fixed print size, for where no Python can draw it: the offline report, a notebook and the lessons.
// The sizes are those of `cutline/report/pictures`.

import { el, svg } from "./dom.js";

/** @import {Figure} from "./types.js" */

const COLUMN_MM = 85;
const PAGE_MM = 170;
const PIXELS_A_MM = 4.5;
const MM_AN_INCH = 25.4;
const DPI = 300;
const INK = "#30343b";
const CURVE_COLOUR = "#12968c";
const CAPTION_LINE_PIXELS = 18;
const LEGEND_LINE_LETTERS = 46;
const PANEL_PIXELS = 105;
/** The PNG chunk that says 300 dpi (11,811 pixels a metre), with its length and checksum. */
const RESOLUTION_CHUNK = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
const PNG_HEADER_BYTES = 33;

/**
 * Text in lines of about so many letters, broken between words.
 * @type {(text: string, most: number) => string[]}
 */
const wrap = (text, most) => text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];

/**
 * Drop what is only for the screen, and give a curve one colour and its printed name.
 * @param {any} trace
 */
function restyleForPaper(trace) {
  if (trace.meta === "landmark" || trace.marker?.showscale) trace.visible = false;
  if (trace.meta === "ramp") trace.line.color = CURVE_COLOUR;
  if (trace.meta?.printed) trace.name = wrap(trace.meta.printed, LEGEND_LINE_LETTERS).join("<br>");
}

/**
 * Put every named trace that shows into the legend, and give the legend's height.
 * @param {Figure} figure
 */
function fillLegend({ data, layout }) {
  layout.showlegend ||= Boolean(layout.meta?.square);
  let lines = 0;
  for (const trace of data) {
    const { name, showlegend, visible = true } = trace;
    trace.showlegend = Boolean(layout.showlegend && name && showlegend !== false && visible === true);
    if (trace.showlegend) lines += name.split("<br>").length;
  }
  return lines ? 20 * lines + 16 : 0;
}

/**
 * Lay a figure out for paper, with its whole legend under it, and give its size in pixels.
 * @param {Figure} figure
 * @param {number} heightOnScreen
 */
export function layOutForPaper(figure, heightOnScreen) {
  const { layout } = figure;
  const { margin } = layout;
  figure.data.forEach(restyleForPaper);
  const legendHeight = fillLegend(figure);
  if (layout.xaxis.side !== "top") margin.t = 10;
  Object.assign(margin, { r: 20, b: margin.b + legendHeight, autoexpand: false });

  const panels = Object.keys(layout).filter((name) => name.startsWith("xaxis")).length;
  let width = Math.round(Math.max(PIXELS_A_MM * PAGE_MM, margin.l + PANEL_PIXELS * panels));
  let height = heightOnScreen + legendHeight;
  if (layout.meta?.square) {
    width = Math.round(PIXELS_A_MM * COLUMN_MM);
    height = width - margin.l - margin.r + margin.t + margin.b;
  }
  layout.legend = {
    x: (8 - margin.l) / (width - margin.l - margin.r),
    xanchor: "left",
    y: (legendHeight - margin.b - 4) / (height - margin.t - margin.b),
    yanchor: "top",
    orientation: "v",
    maxheight: height,
    traceorder: layout.legend.traceorder,
  };
  return { width, height };
}

/**
 * A drawn figure and its marks as one SVG on white, over lines that say what it shows.
 * @param {Element} drawing
 * @param {Node[]} marks
 * @param {string[]} caption
 */
export function pictureWithCaption(drawing, marks, caption) {
  const width = Number(drawing.getAttribute("width"));
  const drawingHeight = Number(drawing.getAttribute("height"));
  // The picture may be opened with a wider typeface than the legend was measured in.
  drawing.querySelector(".legend .scrollbox")?.removeAttribute("clip-path");
  const lines = caption.flatMap((text) => wrap(text, Math.floor(width / 7.2)));
  const lineElements = lines.map((line, place) =>
    svg("text", { x: 8, y: drawingHeight + CAPTION_LINE_PIXELS * (place + 0.8), fill: INK }, line),
  );

  const height = drawingHeight + CAPTION_LINE_PIXELS * lines.length + 8;
  const widthInMm = width < PIXELS_A_MM * PAGE_MM ? COLUMN_MM : PAGE_MM;
  const heightInMm = (widthInMm * height) / width;
  const size = { width: `${widthInMm}mm`, height: `${heightInMm.toFixed(2)}mm`, viewBox: `0 0 ${width} ${height}` };
  return svg(
    "svg",
    { ...size, color: INK, "font-family": "sans-serif", "font-size": 13 },
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    drawing,
    ...marks,
    ...lineElements,
  );
}

/**
 * The pixels of a printed length such as "85mm".
 * @param {string | null} length
 */
const printedPixels = (length) => Math.round((parseFloat(length ?? "") / MM_AN_INCH) * DPI);

/**
 * A picture as the contents of an SVG or PNG file.
 * @param {Element} picture
 * @param {string} format
 */
export async function encodePicture(picture, format) {
  const markup = new XMLSerializer().serializeToString(picture);
  if (format === "svg") return new Blob([markup], { type: "image/svg+xml" });

  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const width = printedPixels(picture.getAttribute("width"));
  const height = printedPixels(picture.getAttribute("height"));
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  /** @type {Blob} */
  const png = await new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
  const pieces = [png.slice(0, PNG_HEADER_BYTES), new Uint8Array(RESOLUTION_CHUNK), png.slice(PNG_HEADER_BYTES)];
  return new Blob(pieces, { type: "image/png" });
}
