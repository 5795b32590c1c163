// Starts the live view inside a notebook's frame, and talks to `widget.js` outside it.

import { showView } from "./view.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {object} message */
const tell = (message) => parent.postMessage(message, "*");

await document.fonts.load('1em "Source Sans"'); // Plotly measures its text when it draws

/** @type {import("./model.js").Model | undefined} */
let model;
addEventListener("message", ({ source, data: { theme, setting, refusal } }) => {
  if (source !== parent) return;
  if (theme) {
    document.documentElement.classList.toggle("dark", theme.dark);
    document.documentElement.style.setProperty("--st-background-color", theme.paper);
  } else if (model) {
    model.receive(JSON.parse(setting));
    if (refusal) model.say(refusal);
  } else {
    const view = JSON.parse(part("view").textContent ?? "");
    [model] = showView(part("live"), view, [JSON.parse(setting)], { send: (_, rule) => tell({ rule }) }).models;
    tell({ height: document.body.offsetHeight });
    new ResizeObserver(() => tell({ height: document.body.offsetHeight })).observe(document.body);
  }
});
tell({ ready: true });
