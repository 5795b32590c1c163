// A live view: a model for each score, drawn in full or as the strip.

import { showScores } from "./explore.js";
import { lead } from "./following.js";
import { Model } from "./model.js";
import { showStrip } from "./strip.js";

/** @import {Host, Setting, View} from "./types.js" */

/**
 * @param {HTMLElement} parent
 * @param {View} view
 * @param {Setting[]} settings
 * @param {Host} host
 */
export function showView(parent, view, settings, { send, list }) {
  const models = view.scores.map(
    (score, place) => new Model(score, settings[place], send ? (rule) => send(place, rule) : null),
  );
  const { root, plots } = view.strip ? showStrip(models[0]) : showScores(view, models, list);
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
