// A Plotly figure that is drawn once, with an SVG overlay that can be redrawn at every frame.

import { button, el, svg, whoseCases } from "./dom.js";
import { encodePicture, layOutForPaper, pictureWithCaption } from "./print_layout.js";
import { saveFile } from "./save_file.js";
import { makeSquare } from "./square_axes.js";

/** @import {Child} from "./dom.js" */
/** @import {Figure} from "./types.js" */
/**
 * @typedef {object} Scale
 * @property {number} start The pixel of the axis's low end.
 * @property {number} end
 * @property {(value: number) => number} toPixel A value beyond the axis is at its end.
 * @property {(pixel: number) => number} toValue
 */

/** Plotly, which may still be loading when this module is. */
const plotly = () => /** @type {any} */ (globalThis).Plotly;
const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const USUAL_FONT_PIXELS = 15;
const USUAL_PRINT_HEIGHT = 300;

/**
 * How far along an axis a value lies: 0 at its low end, and 1 at its high end.
 * @param {Record<string, any>} axis
 * @param {number} value
 */
export function shareAlong({ range = [0, 1], type }, value) {
  const position = type === "log" ? Math.log10(Math.max(value, 1e-320)) : value;
  return (position - range[0]) / (range[1] - range[0]);
}

/** @type {(axis: Record<string, any>, start: number, end: number) => Scale} */
function scaleOf({ range = [0, 1], type }, start, end) {
  const axis = { range: [...range], type }; // Plotly changes a layout that it has been given
  const [low, high] = range;
  return {
    start,
    end,
    toPixel: (value) => start + Math.min(1, Math.max(0, shareAlong(axis, value))) * (end - start),
    toValue(pixel) {
      const position = low + ((pixel - start) / (end - start)) * (high - low);
      return type === "log" ? 10 ** position : position;
    },
  };
}

/**
 * Where Plotly has put a figure's axes, and the height of any legend above them.
 *
 * This is the only reader of Plotly's private `_fullLayout`. If that has changed, the answer is undefined, and the
 * overlay goes by the margins that were asked for, which hold unless a legend wraps.
 * @param {any} graph
 */
function drawnLayout(graph) {
  const { legend, _size: size } = graph._fullLayout ?? {};
  if (!size || ![size.l, size.t, size.w, size.h].every(Number.isFinite)) return undefined;
  const isLegendAbove = legend?.orientation === "h" && legend.y === 1;
  const legendHeight = isLegendAbove ? (legend._height ?? 0) : 0;
  return { left: size.l, right: size.l + size.w, top: size.t, bottom: size.t + size.h, legendHeight };
}

/**
 * Enlarge a figure's margins and type.
 * @type {(layout: Figure["layout"], zoom: number) => void}
 */
function magnify(layout, zoom) {
  for (const side of ["l", "r", "t", "b"]) layout.margin[side] = Math.round(layout.margin[side] * zoom);
  for (const font of [layout.font, layout.xaxis.title?.font, layout.yaxis.title?.font]) if (font) font.size *= zoom;
}

/**
 * Shrink a legend that would crush a narrow figure, or else put it above.
 * @param {Figure} figure
 * @param {number} width
 * @param {number} zoom
 */
function tuckLegend({ data, layout }, width, zoom) {
  const nameLengths = data.map(({ name = "", showlegend }) => (showlegend === false ? 0 : name.length));
  const legendWidth = 55 + 5 * zoom * Math.max(...nameLengths); // the swatch, and about 5 px a letter
  layout.legend.font = { size: 11 * zoom };
  if (legendWidth < 0.4 * width) {
    layout.margin.r = legendWidth;
    return;
  }
  // The legend starts in the left margin. Its x is in widths of the plotting area.
  const x = -0.8 * (layout.margin.l / (width - layout.margin.l));
  Object.assign(layout.legend, { orientation: "h", x, xanchor: "left", y: 1, yanchor: "bottom", maxheight: 0.45 });
  Object.assign(layout.margin, { r: 16, autoexpand: true });
}

export class Plot {
  x = scaleOf({}, 0, 0);
  y = scaleOf({}, 0, 0);
  /** How much larger than usual the type is, as when presenting. */
  zoom = 1;
  isPrinting = false;
  overlay = svg("svg", { class: "overlay", "aria-hidden": "true" });

  // Hooks. Code that draws over the figure assigns the ones that it needs.
  /**
   * May change a copy of the figure to suit its room.
   * @type {(figure: Figure, width: number, height: number) => void}
   */
  fit = () => {};
  onAxesMoved = () => {};
  /** @type {(customData: string) => void} */
  onClick = () => {};
  /** @type {() => Node[]} Copies of what is drawn over the figure, for a download. */
  marks = () => [...this.overlay.children].map((child) => child.cloneNode(true));
  /** @type {() => string[]} Says what the overlay shows, for a download. */
  caption = () => [];
  /** @type {() => object | null} What Python must know to draw the picture; null if it cannot. */
  pictureOptions = () => ({});

  /**
   * @param {string} title
   * @param {Figure} figure
   * @param {Child[]} heading What stands above the figure, beside its download buttons.
   */
  constructor(title, figure, ...heading) {
    this.title = title;
    this.figure = figure;
    /** @type {any} An element, to which Plotly adds its own properties. */
    this.graph = el("div", { class: "graph", role: "img", "aria-label": title });
    this.area = el("div", { class: "area" }, this.graph, this.overlay);
    const buttons = ["SVG", "PNG"].map((format) =>
      button(format, () => this.#download(format.toLowerCase()), { "aria-label": `Download ${title} as ${format}` }),
    );
    const top = el("div", { class: "heading" }, ...heading, el("span", { class: "downloads" }, ...buttons));
    this.element = el("div", { class: "plot" }, top, this.area);
    this.resizeObserver = new ResizeObserver(() => this.draw());
    this.resizeObserver.observe(this.area);
  }

  /**
   * Put controls in the heading, before the download buttons.
   * @param {Child[]} tools
   */
  addTools(...tools) {
    this.element.querySelector(".downloads")?.before(...tools);
  }

  /**
   * Draw the figure, or another in its place, to fit the room that there is.
   * @param {Figure} figure
   */
  async draw(figure = this.figure) {
    this.figure = figure;
    if (!this.area.clientWidth || !this.area.clientHeight) return;
    const { data, layout } = this.#fitted(figure);
    const { margin, width, height } = layout;
    this.x = scaleOf(layout.xaxis, margin.l, width - margin.r);
    this.y = scaleOf(layout.yaxis, height - margin.b, margin.t);

    const isFirstDraw = !this.graph.firstChild;
    const drawing = plotly().react(this.graph, data, layout, CONFIG);
    this.onAxesMoved();
    await drawing;
    await this.#makeRoomForLegend();
    if (!isFirstDraw) return;
    this.graph.on?.("plotly_click", (/** @type {any} */ { points: [point] }) => {
      if (point.customdata) this.onClick(point.customdata);
    });
  }

  /**
   * A copy of a figure, laid out for the screen or for paper.
   * @type {(original: Figure) => Figure}
   */
  #fitted(original) {
    const figure = structuredClone(original);
    const { layout } = figure;
    let size = { width: this.area.clientWidth, height: this.area.clientHeight };
    this.zoom = Math.max(1, parseFloat(getComputedStyle(this.area).fontSize) / USUAL_FONT_PIXELS);
    if (this.isPrinting) {
      size = layOutForPaper(figure, parseFloat(this.area.style.height) || USUAL_PRINT_HEIGHT);
      this.zoom = 1;
    }
    const { width, height } = size;
    magnify(layout, this.zoom);
    this.fit(figure, width, height);
    if (layout.meta?.square && !this.isPrinting) makeSquare(figure, width, height, this.zoom);
    else if (layout.showlegend && layout.margin.r > width / 3) tuckLegend(figure, width, this.zoom);
    Object.assign(layout, size);
    return figure;
  }

  /** Widen the margins for a legend that has wrapped, then move the scales to where Plotly really put the axes. */
  async #makeRoomForLegend() {
    let drawn = drawnLayout(this.graph);
    // Where the margins are fixed, Plotly would cut off all but the last line of a legend above the figure.
    if (drawn && drawn.legendHeight > drawn.top + 12 * this.zoom) {
      await plotly().relayout(this.graph, { "margin.t": Math.ceil(drawn.legendHeight) });
      drawn = drawnLayout(this.graph);
    }
    if (!drawn) return;
    const { left, right, top, bottom } = drawn;
    const shifts = [left - this.x.start, right - this.x.end, bottom - this.y.start, top - this.y.end];
    if (shifts.every((pixels) => Math.abs(pixels) <= 0.5)) return;
    this.x = scaleOf(this.graph.layout.xaxis, left, right);
    this.y = scaleOf(this.graph.layout.yaxis, bottom, top);
    this.onAxesMoved();
  }

  dispose() {
    this.resizeObserver.disconnect();
    plotly().purge(this.graph);
  }

  /**
   * The names of the lines that a click in the legend would show.
   * @returns {string[]}
   */
  get #hiddenLines() {
    /** @type {any[]} */
    const traces = this.graph.data ?? [];
    return traces.filter(({ visible }) => visible === "legendonly").map(({ name }) => name);
  }

  /** The figure and its overlay as one SVG. Both are drawn at their print size for a moment. */
  async #picture() {
    // Keep the lines that the user has shown or hidden in the legend.
    const hiddenLines = this.#hiddenLines;
    const data = this.figure.data.map((trace) => {
      if (!("visible" in trace)) return trace;
      return { ...trace, visible: hiddenLines.includes(trace.name) ? "legendonly" : true };
    });
    this.isPrinting = true;
    this.area.style.overflow = "hidden";
    try {
      await this.draw({ ...this.figure, data });
      const { width, height } = this.graph.layout;
      const marks = this.marks();
      const address = await plotly().toImage(this.graph, { format: "svg", width, height });
      const markup = decodeURIComponent(address.slice(address.indexOf(",") + 1));
      const drawing = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
      const cases = this.area.closest("[data-about]")?.getAttribute("data-about");
      return pictureWithCaption(drawing, marks, cases ? [...this.caption(), cases] : this.caption());
    } finally {
      this.isPrinting = false;
      await this.draw();
      this.area.style.overflow = "";
    }
  }

  /**
   * Ask Python for the picture, as `PictureRequest` in `picture_requests.py`; or, where it cannot draw one, make it here.
   * @param {string} format
   */
  async #download(format) {
    if (this.isPrinting) return;
    const options = this.pictureOptions();
    const cases = whoseCases(this.element);
    if (options) {
      const detail = { format, title: this.title, cases, hidden: this.#hiddenLines, ...options };
      const request = new CustomEvent("picture", { detail, bubbles: true, cancelable: true });
      this.element.dispatchEvent(request);
      if (request.defaultPrevented) return; // a page with Python behind it has taken the request
    }
    saveFile(`${this.title}${cases}.${format}`, await encodePicture(await this.#picture(), format));
  }
}
