// A Plotly figure that is drawn once, with an SVG overlay that can be redrawn at every frame.

import { button, el, svg } from "./dom.js";
import { save } from "./save.js";
import { square } from "./square.js";

/** @import {Figure} from "./types.js" */
/** @typedef {{to: (value: number) => number, from: (pixel: number) => number, start: number, end: number}} Scale */

/** Cutline's own Plotly, taken when this module loads: Streamlit's bundle can set `window.Plotly` too. */
const Plotly = /** @type {any} */ (globalThis).Plotly;
const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const INK = "#30343b";

/**
 * @param {Record<string, any>} axis
 * @param {number} start
 * @param {number} end
 * @returns {Scale} Values beyond the axis are drawn at its ends.
 */
function scale(axis, start, end) {
  const [low, high] = axis.range ?? [0, 1];
  const log = axis.type === "log";
  return {
    start,
    end,
    to: (value) => {
      const along = ((log ? Math.log10(Math.max(value, 1e-320)) : value) - low) / (high - low);
      return start + Math.min(1, Math.max(0, along)) * (end - start);
    },
    from: (pixel) => {
      const value = low + ((pixel - start) / (end - start)) * (high - low);
      return log ? 10 ** value : value;
    },
  };
}

/**
 * A legend beside a narrow figure would crush it, so it shrinks, or else goes above.
 * @param {{data: any[], layout: Figure["layout"]}} figure
 * @param {number} width
 * @param {number} zoom
 */
function tuckLegend({ data, layout }, width, zoom) {
  const longest = Math.max(...data.map(({ name = "", showlegend }) => (showlegend === false ? 0 : name.length)));
  const wide = 55 + 5 * zoom * longest;
  layout.legend.font = { size: 11 * zoom };
  if (wide < 0.4 * width) layout.margin.r = wide;
  else {
    const x = -0.8 * (layout.margin.l / (width - layout.margin.l));
    Object.assign(layout.legend, { orientation: "h", x, xanchor: "left", y: 1, yanchor: "bottom", maxheight: 0.45 });
    Object.assign(layout.margin, { r: 16, autoexpand: true });
  }
}

export class Plot {
  /**
   * @param {string} title
   * @param {Figure} figure
   * @param {(Node | string)[]} heading What stands above the figure, beside its download buttons.
   */
  constructor(title, figure, ...heading) {
    this.title = title;
    this.figure = figure;
    this.graph = el("div", { class: "graph", role: "img", "aria-label": title });
    this.overlay = svg("svg", { class: "overlay", "aria-hidden": "true" });
    this.area = el("div", { class: "area" }, this.graph, this.overlay);
    const downloads = ["SVG", "PNG"].map((kind) =>
      button(kind, () => this.download(kind), { "aria-label": `Download ${title} as ${kind}` }),
    );
    this.heading = el("div", { class: "heading" }, ...heading, el("span", { class: "downloads" }, ...downloads));
    this.element = el("div", { class: "plot" }, this.heading, this.area);
    this.x = this.y = scale({}, 0, 0);
    /** How much larger than usual the type is, as when presenting. */
    this.zoom = 1;
    /** @type {(figure: Figure, width: number, height: number) => void} May change a copy of the figure to suit its room. */
    this.fit = () => {};
    /** Called when the axes have moved. */
    this.redraw = () => {};
    /** @type {() => Node[]} Copies of what is drawn over the figure, for a download. */
    this.marks = () => [...this.overlay.children].map((child) => child.cloneNode(true));
    /** Says what the overlay shows, for a download. */
    this.caption = () => "";
    /** @type {(data: string) => void} Called with a clicked point's custom data. */
    this.click = () => {};
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.area);
  }

  /** @param {Figure} figure */
  async draw(figure = this.figure) {
    this.figure = figure;
    const { clientWidth: width, clientHeight: height } = this.area;
    if (!width || !height) return;
    const copy = structuredClone(figure);
    const { data, layout } = copy;
    this.zoom = Math.max(1, parseFloat(getComputedStyle(this.area).fontSize) / 15);
    for (const side of "lrtb") layout.margin[side] = Math.round(layout.margin[side] * this.zoom);
    for (const font of [layout.font, layout.xaxis.title?.font, layout.yaxis.title?.font])
      if (font) font.size *= this.zoom;
    this.fit(copy, width, height);
    if (layout.meta?.square) square(copy, width, height, this.zoom);
    else if (layout.showlegend && layout.margin.r > width / 3) tuckLegend(copy, width, this.zoom);
    this.x = scale(layout.xaxis, layout.margin.l, width - layout.margin.r);
    this.y = scale(layout.yaxis, height - layout.margin.b, layout.margin.t);
    const first = !this.graph.firstChild;
    const drawn = Plotly.react(this.graph, data, { ...layout, width, height }, CONFIG);
    this.redraw();
    const graph = await drawn;
    // A legend that wraps widens the margins, and what is drawn over the figure must move with its axes.
    const { l, t, w, h } = graph._fullLayout?._size ?? {};
    const moved = [l - this.x.start, l + w - this.x.end, t + h - this.y.start, t - this.y.end];
    if (moved.some((pixels) => Math.abs(pixels) > 0.5)) {
      [this.x, this.y] = [scale(graph.layout.xaxis, l, l + w), scale(graph.layout.yaxis, t + h, t)];
      this.redraw();
    }
    if (first)
      graph.on(
        "plotly_click",
        (/** @type {any} */ { points }) => points[0].customdata && this.click(points[0].customdata),
      );
  }

  dispose() {
    this.resizing.disconnect();
    Plotly.purge(this.graph);
  }

  /** The figure and its overlay as one SVG on white, under a line that says what it shows. */
  async picture() {
    const { clientWidth: width, clientHeight: height } = this.area;
    const address = await Plotly.toImage(this.graph, { format: "svg", width, height });
    const figure = new DOMParser().parseFromString(
      decodeURIComponent(address.slice(address.indexOf(",") + 1)),
      "image/svg+xml",
    );
    // The picture may be opened with a wider typeface than the legend was measured in.
    figure.querySelector(".legend .scrollbox")?.removeAttribute("clip-path");
    const lines = [this.title, this.caption()].filter(Boolean);
    const top = 8 + 18 * lines.length;
    const wide = Math.max(width, ...lines.map((line) => 16 + 6.8 * line.length));

    return svg(
      "svg",
      { width: wide, height: height + top, color: INK, "font-family": "sans-serif", "font-size": 13 },
      svg("rect", { width: "100%", height: "100%", fill: "white" }),
      ...lines.map((line, at) =>
        svg("text", { x: 8, y: 18 + 18 * at, fill: INK, "font-weight": at ? 400 : 700 }, line),
      ),
      svg("g", { transform: `translate(0 ${top})` }, figure.documentElement, ...this.marks()),
    );
  }

  /** @param {string} kind */
  async download(kind) {
    const text = new XMLSerializer().serializeToString(await this.picture());
    if (kind === "SVG") return save(`${this.title}.svg`, new Blob([text], { type: "image/svg+xml" }));
    const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    await image.decode();
    const canvas = el("canvas", { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((png) => png && save(`${this.title}.png`, png));
  }
}
