// Starts the offline report.

import { Compound } from "./compound.js";
import { showPartsStrip } from "./parts.js";
import { enliven } from "./sections.js";
import { showStrip } from "./strip.js";
import { showView } from "./view.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

await document.fonts.load('1em "Source Sans"'); // Plotly measures its text when it draws

const start = JSON.parse(part("start").textContent ?? "");
const [model] = showView(part("live"), JSON.parse(part("view").textContent ?? ""), [start], {}).models;
part("strip").append((model instanceof Compound ? showPartsStrip(model) : showStrip(model)).root);
model.draw();

part("reset").addEventListener("click", () => model.receive(start));
addEventListener("beforeprint", () => {
  // The paper must show the rule that its tables describe.
  model.receive(start);
  model.draw();
});

// Only the pins on the reported score and subset can be shown in its view.
for (const picker of document.querySelectorAll("[data-candidate]")) {
  if (!start.candidates.includes(picker.getAttribute("data-candidate"))) picker.replaceWith(...picker.childNodes);
}
enliven(document.body, (candidate) => {
  model.receive({ ...start, rule: JSON.parse(candidate).rule.rule, origin: "A pinned option" });
});
