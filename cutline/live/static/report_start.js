// Starts the offline report.

import { byId, jsonIn } from "./dom.js";
import { showView } from "./live_view.js";
import { drawStrip } from "./rule_strip.js";
import { activateSections } from "./section_markup.js";

await document.fonts.load('1em "Source Sans"'); // Plotly measures its text when it draws

const view = jsonIn(byId("view"));
const reported = jsonIn(byId("start"));
const [model] = showView(byId("live"), view, [reported], {}).models;
byId("strip").append(drawStrip(view, model).root);
model.draw();

byId("reset").addEventListener("click", () => model.receive(reported));
addEventListener("beforeprint", () => {
  // The paper must show the rule that its tables describe.
  model.receive(reported);
  model.draw();
});

// Only the pins on the reported score and subset can be shown in its view.
for (const picker of document.querySelectorAll("[data-candidate]")) {
  if (!reported.candidates.includes(picker.getAttribute("data-candidate"))) picker.replaceWith(...picker.childNodes);
}
activateSections(document.body, (candidate) => {
  model.receive({ ...reported, rule: JSON.parse(candidate).rule.rule, origin: "A pinned option" });
});
