// A live view: a model for each score, drawn in full or as the strip.

import { Compound } from "./compound.js";
import { showScores } from "./explore.js";
import { lead } from "./following.js";
import { Model } from "./model.js";
import { showParts, showPartsStrip } from "./parts.js";
import { showStrip } from "./strip.js";

/** @import {Host, Rule, Setting, View} from "./types.js" */

/**
 * @param {View} view
 * @param {Setting[]} settings
 * @param {Host} host
 */
function built(view, settings, host) {
  /** @param {number} place */
  const sender = (place) => (host.send ? (/** @type {Rule} */ rule) => host.send?.(place, rule) : null);
  if (view.compound) {
    const whole = new Compound(view.scores[0], view.compound, settings[0], sender(0));
    return { models: [whole], ...(view.strip ? showPartsStrip(whole) : showParts(view, whole, host)) };
  }
  const models = view.scores.map((score, place) => new Model(score, settings[place], sender(place)));
  return { models, ...(view.strip ? showStrip(models[0]) : showScores(view, models, host)) };
}

/**
 * @param {HTMLElement} parent
 * @param {View} view
 * @param {Setting[]} settings
 * @param {Host} host
 */
export function showView(parent, view, settings, host) {
  const { models, root, plots } = built(view, settings, host);
  const stop = models.length === 1 ? lead(models[0]) : undefined;
  for (const model of models) model.draw();
  parent.replaceChildren(root);
  return {
    models,
    dispose: () => {
      stop?.();
      for (const plot of plots) plot.dispose();
    },
  };
}
