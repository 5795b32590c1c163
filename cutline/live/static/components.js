// The Streamlit side of `components.py`. Streamlit calls a component again whenever its data changes,
// and calls the returned clean-up only when it leaves the page.

import { forest } from "./ranking.js";
import { sendMove } from "./tab.js";
import { dropZone } from "./upload.js";
import "./habits.js";

export { download, keeper, line } from "./tab.js";

/** @import {Setting, Whole} from "./types.js" */
/**
 * @typedef {object} Component
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */
/**
 * @typedef {object} Channel What a view and its link share.
 * @property {{data: any, link: Component}} [latest]
 * @property {{id: string, parent: HTMLElement, json: string}} [waiting]
 * @property {{id: string, parent: HTMLElement, models: Whole[], dispose: () => void}} [shown]
 * @property {number} sent When the last rule went to Python.
 */

/**
 * @param {HTMLScriptElement | HTMLLinkElement} element
 * @returns {Promise<unknown>}
 */
const loaded = (element) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));

/** @param {string} name */
const address = (name) => new URL(name, import.meta.url).href;

// Fetched while Python is still working, and only once.
const drawing = loaded(Object.assign(document.createElement("script"), { src: address("plotly.min.js") })).then(() =>
  Promise.all([import("./view.js"), import("./sections.js")]),
);

/** @param {HTMLElement} parent */
function holder(parent) {
  const found = parent.querySelector(":scope > .cutline");
  return found instanceof HTMLElement
    ? found
    : parent.appendChild(Object.assign(document.createElement("div"), { className: "cutline" }));
}

/** @type {WeakMap<HTMLElement, () => Component | undefined>} */
const printers = new WeakMap();

/**
 * Pass on to Python what the figures in an element ask for.
 * @param {HTMLElement} parent
 * @param {() => Component | undefined} printer
 */
function askForPictures(parent, printer) {
  /** Streamlit keeps only the last of two quick triggers, so each repeats the recent wishes. @type {Map<string, unknown>} */
  const recent = new Map();
  if (!printers.has(parent))
    parent.addEventListener("picture", (event) => {
      const component = printers.get(parent)?.();
      if (!component || !(event instanceof CustomEvent)) return;
      event.preventDefault();
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      recent.set(id, event.detail);
      setTimeout(() => recent.delete(id), 30_000);
      component.setTriggerValue("picture", Object.fromEntries(recent));
    });
  printers.set(parent, printer);
}

/** @type {Map<string, Channel>} */
const channels = new Map();

/** @param {string} name */
function channel(name) {
  const found = channels.get(name) ?? { sent: 0 };
  channels.set(name, found);
  return found;
}

/**
 * Draw a view once its rule has come too, and pass on later rules.
 * @param {Channel} shared
 */
async function join(shared) {
  const [{ showView }] = await drawing;
  const { latest, waiting } = shared;
  if (!latest) return;
  /** @type {Setting[]} */
  const settings = latest.data.settings;
  if (waiting && waiting.id === latest.data.id) {
    /** @type {import("./types.js").Host} */
    const host = {
      send: (place, rule) => {
        shared.sent = sendMove({ name: latest.data.name, id: waiting.id, place, rule });
      },
      ask: latest.data.asks ? (...wanted) => shared.latest?.link.setTriggerValue("ask", wanted) : undefined,
      list: latest.data.lists ? (cell) => shared.latest?.link.setTriggerValue("cell", cell) : undefined,
    };
    shared.shown?.dispose();
    shared.shown = {
      id: waiting.id,
      parent: waiting.parent,
      ...showView(waiting.parent, JSON.parse(waiting.json), settings, host),
    };
    shared.waiting = undefined;
    shared.sent = 0;
    if (latest.data.eager) {
      // Python hears of a drag as it goes, one message at a time.
      for (const model of shared.shown.models) {
        model.listeners.push(() => (shared.latest?.data.seen ?? 0) >= shared.sent && model.tell());
      }
    }
  } else if (shared.shown?.id === latest.data.id && latest.data.seen >= shared.sent) {
    shared.shown?.models.forEach((model, place) => {
      model.receive(settings[place]);
    });
  }
}

/** The large, unchanging part of a live view. @param {Component} component */
export function view({ data, parentElement }) {
  const [shared, parent] = [channel(data.name), holder(parentElement)];
  askForPictures(parent, () => (shared.latest?.data.prints ? shared.latest.link : undefined));
  if (shared.shown?.id !== data.id || shared.shown?.parent !== parent)
    shared.waiting = { id: data.id, parent, json: data.json };
  join(shared);
  return () => {
    if (shared.shown?.parent !== parent) return;
    shared.shown.dispose();
    shared.shown = undefined;
  };
}

/** The small part: the rules. @param {Component} link */
export function link(link) {
  const data = JSON.parse(link.data.json);
  const shared = channel(data.name);
  shared.latest = { data, link };
  join(shared);
  return () => {
    if (shared.latest?.link === link) shared.latest = undefined;
  };
}

/** @type {WeakMap<HTMLElement, {html: string, component: Component, dispose?: () => void}>} */
const sections = new WeakMap();

/** @param {Component} component */
export async function section(component) {
  const [parent, { html }] = [holder(component.parentElement), component.data];
  const before = sections.get(parent);
  askForPictures(parent, () => (component.data.prints ? component : undefined));
  if (before?.html === html) Object.assign(before ?? {}, { component });
  else {
    before?.dispose?.();
    /** @type {NonNullable<typeof before>} */
    const now = { html, component };
    sections.set(parent, now);
    parent.innerHTML = html; // escaped by Jinja
    const [, { enliven }] = await drawing;
    if (sections.get(parent) === now)
      now.dispose = enliven(parent, (candidate) => now.component.setTriggerValue("candidate", candidate));
  }
  return () => sections.get(parent)?.dispose?.();
}

/** @type {WeakMap<HTMLElement, {json: string, component: Component}>} */
const rankings = new WeakMap();

/** @param {Component} component */
export function ranking(component) {
  const [parent, { json, ticked }] = [holder(component.parentElement), component.data];
  const isNew = rankings.get(parent)?.json !== json;
  rankings.set(parent, { json, component });
  if (!isNew) return;
  parent.replaceChildren(
    forest(JSON.parse(json), ticked, (name, columns) => rankings.get(parent)?.component.setTriggerValue(name, columns)),
  );
}

/** @param {Component} component */
export function upload({ data, parentElement }) {
  holder(parentElement).replaceChildren(dropZone(data));
}
