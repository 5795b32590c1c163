// "More rules": the one way to add tiers, groups or a second test to a rule, and to take the last two away.

import { el, setShown } from "./dom.js";
import { ScoreModel } from "./score_model.js";

/** @import {Model} from "./live_model.js" */
/** @import {Host} from "./types.js" */

const ADD_TIERS = "tiers";

/**
 * @param {string} change A key of `_CHANGES` in `rule_controls.py`, or ADD_TIERS.
 * @param {string} label
 */
const option = (change, label, column = "") => el("option", { value: `${change}:${column}` }, label);

/**
 * An option for each column under one heading; or nothing, if there are no columns.
 * @param {string} change
 * @param {string} label
 * @param {string[]} columns
 */
function columnOptions(change, label, columns = []) {
  if (!columns.length) return [];
  return [el("optgroup", { label }, ...columns.map((column) => option(change, column, column)))];
}

/**
 * What can be added to a rule, or taken from it.
 * @param {Model} model
 */
function menuOptions({ rule, setting: { offers } }) {
  const hasBand = rule.parts.some((part) => part.thresholds.hasMiddle);
  /** @type {HTMLElement[]} */
  const options = [];
  if (!rule.isNested && !hasBand) options.push(option(ADD_TIERS, "Add a cutoff, for tiers of risk"));
  if (rule.byGroup) options.push(option("no groups", "Remove the groups"));
  if (rule.secondStep) options.push(option("no second", "Remove the second test"));
  if (!rule.byGroup) {
    const label = hasBand ? "A band for each group of" : "A cutoff for each group of";
    options.push(...columnOptions("groups", label, offers?.groups));
  }
  if (!rule.secondStep) {
    const label = hasBand ? "A second test for the equivocals" : "A second test";
    options.push(...columnOptions("second", label, offers?.second));
  }
  return options;
}

/**
 * The menu. Tiers take neither groups nor a second test, so they have none.
 * @param {Model} model
 * @param {NonNullable<Host["ask"]>} ask
 */
export function ruleMenu(model, ask) {
  const select = el("select", { class: "more", "aria-label": "More rules" });
  let listedFor = "";
  model.onDraw(() => {
    setShown(select, !model.hasTiers);
    const wanted = JSON.stringify([model.rule.parts.map((part) => part.thresholds.kind), model.setting.offers]);
    if (wanted === listedFor) return;
    listedFor = wanted;
    select.replaceChildren(el("option", { value: "", hidden: "" }, "More rules"), ...menuOptions(model));
    select.value = "";
  });
  select.addEventListener("change", () => {
    const [change, column] = select.value.split(/:(.*)/s);
    select.value = "";
    if (change === ADD_TIERS && model instanceof ScoreModel) model.addCutoff();
    else ask(change, column);
  });
  return select;
}
