// Drives the browser's model for `test_model.py`: jobs come in as JSON, and what the model makes of them goes out.

import { readFileSync } from "node:fs";
import { Model } from "../../cutline/live/static/model.js";
import { tierSentence, tiersOf } from "../../cutline/live/static/tiers.js";
import { ruleText } from "../../cutline/live/static/words.js";

globalThis.requestAnimationFrame = () => 1;

const results = JSON.parse(readFileSync(0, "utf8")).map(({ score, setting, offline, steps }) => {
  const sent = [];
  const model = new Model(score, setting, offline ? null : (rule) => sent.push(rule));
  return steps.map(([method, ...given]) => {
    if (method === "band") model.move(model.surroundingBand);
    else model[method](...given);
    const words = [ruleText(model.names, model.rule), model.isTiered && tierSentence(model)];
    return {
      rule: model.rule,
      tiers: tiersOf(model),
      words,
      ...model.count(),
      message: model.message,
      sent: sent.splice(0),
    };
  });
});
console.log(JSON.stringify(results));
