// Starts the live view inside a notebook's frame, and talks to the widget outside it.

import { byId, el, jsonIn } from "./dom.js";
import { showView } from "./live_view.js";

/** @import {Setting} from "./types.js" */

/** @type {import("./live_model.js").Model | undefined} */
let model;

/** @param {object} message */
const tellWidget = (message) => parent.postMessage(message, "*");
const tellHeight = () => tellWidget({ height: document.body.offsetHeight });

/** @param {{dark: boolean, paper: string}} theme */
function applyTheme({ dark, paper }) {
  document.documentElement.classList.toggle("dark", dark);
  document.documentElement.style.setProperty("--st-background-color", paper);
}

/**
 * Draw the view, at the first setting that Python sends.
 * @param {Setting} setting
 */
function start(setting) {
  const { models } = showView(byId("live"), jsonIn(byId("view")), [setting], {
    send: (_, rule) => tellWidget({ rule }),
  });
  tellHeight(); // a frame with no height observes nothing
  new ResizeObserver(tellHeight).observe(document.body);
  return models[0];
}

/**
 * @param {Setting & {cautions: string[]}} setting
 * @param {string | undefined} refusal Why Python did not take the last move.
 */
function applySetting(setting, refusal) {
  byId("cautions").replaceChildren(...setting.cautions.map((text) => el("p", { class: "note caution" }, text)));
  if (model) model.receive(setting);
  else model = start(setting);
  if (refusal) model.say(refusal);
}

await document.fonts.load('1em "Source Sans"'); // Plotly measures its text when it draws

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data.theme) applyTheme(data.theme);
  else applySetting(JSON.parse(data.setting), data.refusal);
});
tellWidget({ ready: true });
