// The Streamlit side of `components.py`. Streamlit calls a component again whenever its data changes,
// and calls the returned clean-up when it leaves the page.

import { el } from "./dom.js";
import { dropZone } from "./drop_zone.js";
import { ForestPlot } from "./forest_plot.js";
import { sendMove } from "./tab_session.js";
import "./streamlit_fixes.js";

export { download, keeper, line, turnedAway } from "./tab_session.js";

/** @import {Model} from "./live_model.js" */
/** @import {Host, Setting} from "./types.js" */
/**
 * @typedef {object} Component
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */
/**
 * @typedef {object} LinkData What `live_view` in `components.py` sends by the small component.
 * @property {string} id That of the view which the settings are for.
 * @property {Setting[]} settings
 * @property {number} seen The time of the last message from this tab that Python has heard.
 * @property {boolean} eager Whether Python wants to hear of a drag as it goes.
 * @property {boolean} lists
 * @property {boolean} asks
 * @property {boolean} prints
 */

const WISH_REPEATED_MS = 30_000;

/** Load Plotly and the modules that draw with it. */
async function loadDrawingModules() {
  const script = el("script", { src: new URL("plotly.min.js", import.meta.url).href });
  const plotly = new Promise((resolve, reject) => {
    script.addEventListener("load", resolve);
    script.addEventListener("error", reject);
    document.head.append(script);
  });
  const [liveView, sectionMarkup] = await Promise.all([
    import("./live_view.js"),
    import("./section_markup.js"),
    plotly,
  ]);
  return { showView: liveView.showView, activateSections: sectionMarkup.activateSections };
}

// Fetched while Python is still working, and only once.
const drawingModules = loadDrawingModules();

/**
 * Cutline's own element within a component's, which is made on first use.
 * @param {HTMLElement} parent
 */
function holderIn(parent) {
  const holder = parent.querySelector(":scope > .cutline");
  return holder instanceof HTMLElement ? holder : parent.appendChild(el("div", { class: "cutline" }));
}

/** @type {WeakMap<HTMLElement, () => Component | undefined>} */
const printers = new WeakMap();

/**
 * Pass on to Python the pictures that the figures in an element ask for.
 * @param {HTMLElement} holder
 * @param {() => Component | undefined} printer The component to ask by, if Python can draw them.
 */
function forwardPictureRequests(holder, printer) {
  const isListening = printers.has(holder);
  printers.set(holder, printer);
  if (isListening) return;

  /**
   * Streamlit keeps only the last of two quick triggers, so each repeats the recent wishes.
   * @type {Map<string, unknown>}
   */
  const recentWishes = new Map();
  holder.addEventListener("picture", (event) => {
    const component = printers.get(holder)?.();
    if (!component || !(event instanceof CustomEvent)) return;
    event.preventDefault();
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    recentWishes.set(id, event.detail);
    setTimeout(() => recentWishes.delete(id), WISH_REPEATED_MS);
    component.setTriggerValue("picture", Object.fromEntries(recentWishes));
  });
}

/** A live view's two components, which Streamlit calls in either order: the large view, and the link with its rules. */
class ViewPair {
  /** @type {{data: LinkData, component: Component} | undefined} */
  link;
  /** @type {{id: string, holder: HTMLElement, json: string} | undefined} A view whose rules have not come yet. */
  waiting;
  /** @type {{id: string, holder: HTMLElement, models: Model[], dispose: () => void} | undefined} */
  shown;
  /** When the last rule went to Python. */
  sentAt = 0;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  get #hasPythonCaughtUp() {
    return (this.link?.data.seen ?? 0) >= this.sentAt;
  }

  /** Draw a view once its rules have come too, and pass on later rules. */
  async synchronise() {
    const { showView } = await drawingModules;
    if (!this.link) return;
    const { id, settings, eager } = this.link.data;
    if (this.waiting?.id === id) {
      const { holder, json } = this.waiting;
      this.shown?.dispose();
      this.shown = { id, holder, ...showView(holder, JSON.parse(json), settings, this.#host(this.link.data)) };
      this.waiting = undefined;
      this.sentAt = 0;
      if (eager) for (const model of this.shown.models) this.#reportDrags(model);
    } else if (this.shown?.id === id && this.#hasPythonCaughtUp) {
      for (const [place, model] of this.shown.models.entries()) model.receive(settings[place]);
    }
  }

  /**
   * Have Python hear of a drag as it goes, one message at a time.
   * @param {Model} model
   */
  #reportDrags(model) {
    model.onDraw(() => {
      if (this.#hasPythonCaughtUp) model.tellProgress();
    });
  }

  /** @type {(data: LinkData) => Host} */
  #host({ id, asks, lists }) {
    /** @type {Host} */
    const host = {
      send: (place, rule) => {
        this.sentAt = sendMove({ name: this.name, id, place, rule });
      },
    };
    if (asks) host.ask = (change, column) => this.link?.component.setTriggerValue("ask", [change, column]);
    host.showCharts = (names) => this.link?.component.setTriggerValue("charts", names);
    if (lists) host.list = (cell) => this.link?.component.setTriggerValue("cell", cell);
    return host;
  }
}

/** @type {Map<string, ViewPair>} */
const viewPairs = new Map();

/** @param {string} name */
function pairNamed(name) {
  const pair = viewPairs.get(name) ?? new ViewPair(name);
  viewPairs.set(name, pair);
  return pair;
}

/**
 * The component with the large, unchanging part of a live view.
 * @param {Component} component
 */
export function view({ data: { name, id, json }, parentElement }) {
  const pair = pairNamed(name);
  const holder = holderIn(parentElement);
  forwardPictureRequests(holder, () => (pair.link?.data.prints ? pair.link.component : undefined));
  const isShown = pair.shown?.id === id && pair.shown?.holder === holder;
  if (!isShown) pair.waiting = { id, holder, json };
  pair.synchronise();
  return () => {
    if (pair.shown?.holder !== holder) return;
    pair.shown.dispose();
    pair.shown = undefined;
  };
}

/**
 * The component with the small part of a live view: its rules.
 * @param {Component} component
 */
export function link(component) {
  const data = JSON.parse(component.data.json);
  const pair = pairNamed(data.name);
  pair.link = { data, component };
  pair.synchronise();
  return () => {
    if (pair.link?.component === component) pair.link = undefined;
  };
}

/** @typedef {{html: string, component: Component, dispose?: () => void}} ShownSection */
/** @type {WeakMap<HTMLElement, ShownSection>} */
const shownSections = new WeakMap();

/** @type {(holder: HTMLElement, shown: ShownSection) => Promise<void>} */
async function replaceSection(holder, shown) {
  shownSections.get(holder)?.dispose?.();
  shownSections.set(holder, shown);
  holder.innerHTML = shown.html; // escaped by Jinja
  const { activateSections } = await drawingModules;
  if (shownSections.get(holder) !== shown) return; // replaced in turn, while Plotly loaded
  shown.dispose = activateSections(holder, (candidate) => shown.component.setTriggerValue("candidate", candidate));
}

/**
 * The component with a section's markup.
 * @param {Component} component
 */
export async function section(component) {
  const { html, prints } = component.data;
  const holder = holderIn(component.parentElement);
  forwardPictureRequests(holder, () => (prints ? component : undefined));
  const shown = shownSections.get(holder);
  if (shown && shown.html === html) shown.component = component;
  else await replaceSection(holder, { html, component });
  return () => {
    // A call that another overtook, while Plotly loaded, is cleaned up too. It must leave the other's section alone.
    const latest = shownSections.get(holder);
    if (latest?.component === component) latest.dispose?.();
  };
}

/** @type {WeakMap<HTMLElement, {json: string, component: Component}>} */
const shownRankings = new WeakMap();

/**
 * The component with the forest plot of all markers.
 * @param {Component} component
 */
export function ranking(component) {
  const { json, ticked } = component.data;
  const holder = holderIn(component.parentElement);
  const isShown = shownRankings.get(holder)?.json === json;
  shownRankings.set(holder, { json, component });
  if (isShown) return;
  /** @type {(action: string, columns: string[]) => void} */
  const send = (action, columns) => shownRankings.get(holder)?.component.setTriggerValue(action, columns);
  holder.replaceChildren(new ForestPlot(JSON.parse(json), ticked, send).element);
}

/**
 * The component with a place to drop a file.
 * @param {Component} component
 */
export function upload({ data, parentElement }) {
  holderIn(parentElement).replaceChildren(dropZone(data));
}
