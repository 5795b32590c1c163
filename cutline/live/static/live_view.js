// A live view: a model for each score or for a nested rule, drawn in full or as the strip.

import { addBackdrop } from "./backdrop.js";
import { setAttributes } from "./dom.js";
import { NestedModel } from "./nested_model.js";
import { drawNested } from "./nested_view.js";
import { drawStrip } from "./rule_strip.js";
import { ScoreModel } from "./score_model.js";
import { drawOneScore, drawSeveralScores } from "./score_views.js";
import { leadSections } from "./section_updates.js";

/** @import {Model} from "./live_model.js" */
/** @import {Rule} from "./rule_types.js" */
/** @import {Host, Setting, View} from "./types.js" */
/** @typedef {{root: HTMLElement, disposables: {dispose: () => void}[]}} Drawing */

/**
 * How the model at a place tells Python its rule; null where there is no Python.
 * @param {Host} host
 * @param {number} place
 * @returns {((rule: Rule) => void) | null}
 */
function senderFor({ send }, place) {
  return send ? (rule) => send(place, rule.flat()) : null;
}

/** @type {(view: View, settings: Setting[], host: Host) => Drawing & {models: Model[]}} */
function build(view, settings, host) {
  if (view.nested) {
    const model = new NestedModel(view.nested, settings[0], senderFor(host, 0));
    const drawing = view.is_strip ? drawStrip(view, model) : drawNested(view, model, host);
    return { models: [model], ...drawing };
  }
  const models = view.scores.map((score, place) => new ScoreModel(score, settings[place], senderFor(host, place)));
  if (models.length > 1) return { models, ...drawSeveralScores(view, models, host) };
  if (view.backdrop) addBackdrop(models[0], view.backdrop);
  const drawing = view.is_strip ? drawStrip(view, models[0]) : drawOneScore(view, models[0], host);
  return { models, ...drawing };
}

/**
 * Draw a view in place of whatever an element holds. The page's sections follow a view with one rule.
 * @param {HTMLElement} parent
 * @param {View} view
 * @param {Setting[]} settings One for each score.
 * @param {Host} host
 */
export function showView(parent, view, settings, host) {
  const { models, root, disposables } = build(view, settings, host);
  const stopLeading = models.length === 1 ? leadSections(models[0]) : undefined;
  models[0].onDraw(() => setAttributes(root, { "data-cases": models[0].setting.cases ?? "" }));
  for (const model of models) model.draw();
  parent.replaceChildren(root);

  function dispose() {
    stopLeading?.();
    for (const disposable of disposables) disposable.dispose();
  }
  return { models, dispose };
}
