// A Plotly figure that is drawn once, with an SVG overlay that can be redrawn at every frame.

import { button, el, svg } from "./dom.js";
import { encoded, onPaper, sheet } from "./paper.js";
import { save } from "./save.js";
import { square } from "./square.js";

/** @import {Figure} from "./types.js" */
/** @typedef {{to: (value: number) => number, from: (pixel: number) => number, start: number, end: number}} Scale */

/** Cutline's own Plotly, taken when this module loads: Streamlit's bundle can set `window.Plotly` too. */
const Plotly = /** @type {any} */ (globalThis).Plotly;
const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };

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
      button(kind, () => this.download(kind.toLowerCase()), { "aria-label": `Download ${title} as ${kind}` }),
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
    /** @type {() => string[]} Says what the overlay shows, for a download. */
    this.caption = () => [];
    /** @type {() => object | null} What Python must know to draw the picture; null if it cannot. */
    this.wish = () => ({});
    this.printing = false;
    /** @type {(data: string) => void} Called with a clicked point's custom data. */
    this.click = () => {};
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.area);
  }

  /** @param {Figure} figure */
  async draw(figure = this.figure) {
    this.figure = figure;
    const { area, printing } = this;
    if (!area.clientWidth || !area.clientHeight) return;
    const copy = structuredClone(figure);
    const { data, layout } = copy;
    const [width, height] = printing
      ? onPaper(copy, parseFloat(area.style.height) || 300)
      : [area.clientWidth, area.clientHeight];
    this.zoom = printing ? 1 : Math.max(1, parseFloat(getComputedStyle(this.area).fontSize) / 15);
    for (const side of "lrtb") layout.margin[side] = Math.round(layout.margin[side] * this.zoom);
    for (const font of [layout.font, layout.xaxis.title?.font, layout.yaxis.title?.font])
      if (font) font.size *= this.zoom;
    this.fit(copy, width, height);
    if (layout.meta?.square && !printing) square(copy, width, height, this.zoom);
    else if (layout.showlegend && layout.margin.r > width / 3) tuckLegend(copy, width, this.zoom);
    this.x = scale(layout.xaxis, layout.margin.l, width - layout.margin.r);
    this.y = scale(layout.yaxis, height - layout.margin.b, layout.margin.t);
    const first = !this.graph.firstChild;
    const drawn = Plotly.react(this.graph, data, { ...layout, width, height }, CONFIG);
    this.redraw();
    const graph = await drawn;
    // Where the margins are fixed, Plotly would cut off all but the last line of a legend above the figure.
    const { legend, _size } = graph._fullLayout ?? {};
    if (legend?.orientation === "h" && legend.y === 1 && legend._height > _size.t + 12 * this.zoom)
      await Plotly.relayout(graph, { "margin.t": Math.ceil(legend._height) });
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

  /** The figure is drawn at its print size for a moment, so that its overlay is too. */
  async picture() {
    const hidden = this.hiddenLines;
    const data = this.figure.data.map((/** @type {any} */ each) =>
      "visible" in each ? { ...each, visible: !hidden.includes(each.name) || "legendonly" } : each,
    );
    this.printing = true;
    this.area.style.overflow = "hidden";
    try {
      await this.draw({ ...this.figure, data });
      const { width, height } = /** @type {any} */ (this.graph).layout;
      const marks = this.marks();
      const address = await Plotly.toImage(this.graph, { format: "svg", width, height });
      const text = decodeURIComponent(address.slice(address.indexOf(",") + 1));
      return sheet(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, marks, this.caption());
    } finally {
      this.printing = false;
      await this.draw();
      this.area.style.overflow = "";
    }
  }

  /** @returns {string[]} Those that a click in the legend would show. */
  get hiddenLines() {
    /** @type {any[]} */
    const traces = /** @type {any} */ (this.graph).data ?? [];
    return traces.filter(({ visible }) => visible === "legendonly").map(({ name }) => name);
  }

  /**
   * A page that has Python behind it takes the wish, as `Wish` in `picture_requests.py`, and cancels the event.
   * @param {string} format
   */
  async download(format) {
    const own = this.wish();
    const detail = { format, title: this.title, hidden: this.hiddenLines, ...own };
    const asking = new CustomEvent("picture", { detail, bubbles: true, cancelable: true });
    if (this.printing || (own && !this.element.dispatchEvent(asking))) return;
    save(`${this.title}.${format}`, await encoded(await this.picture(), format));
  }
}
