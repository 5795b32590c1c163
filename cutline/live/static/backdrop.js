// The development cases behind a view of the validation cases. They are counted at that view's rule.

import { ScoreModel } from "./score_model.js";

/** @import {Score} from "./types.js" */

/**
 * Give a model a backdrop that takes its rule at every frame. While that cannot count the rule, the model has none.
 * @param {ScoreModel} model
 * @param {Partial<Score>} counted
 */
export function addBackdrop(model, counted) {
  const backdrop = new ScoreModel({ ...model.score, ...counted }, { ...model.setting, stops: null }, null);
  model.onDraw(() => {
    const { rule, setting } = model;
    if (setting.backdrop_stops) backdrop.stops.learn(setting.backdrop_stops);
    backdrop.rule = rule;
    model.backdrop = rule.edges.every((edge) => backdrop.stops.canCount(edge)) ? backdrop : undefined;
  });
}
