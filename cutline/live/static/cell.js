// Starts the live view inside a notebook's frame, and talks to `widget.js` outside it.

import { el } from "./dom.js";
import { showView } from "./view.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {object} message */
const tell = (message) => parent.postMessage(message, "*");

await document.fonts.load('1em "Source Sans"'); // Plotly measures its text when it draws

/** @type {import("./types.js").Whole | undefined} */
let model;
addEventListener("message", ({ source, data: { theme, setting, refusal } }) => {
  if (source !== parent) return;
  if (theme) {
    document.documentElement.classList.toggle("dark", theme.dark);
    document.documentElement.style.setProperty("--st-background-color", theme.paper);
    return;
  }
  const now = JSON.parse(setting);
  part("cautions").replaceChildren(
    ...now.cautions.map((/** @type {string} */ text) => el("p", { class: "note caution" }, text)),
  );
  if (model) {
    model.receive(now);
    if (refusal) model.say(refusal);
    return;
  }
  const view = JSON.parse(part("view").textContent ?? "");
  [model] = showView(part("live"), view, [now], { send: (_, rule) => tell({ rule }) }).models;
  tell({ height: document.body.offsetHeight }); // a frame with no height observes nothing
  new ResizeObserver(() => tell({ height: document.body.offsetHeight })).observe(document.body);
});
tell({ ready: true });
