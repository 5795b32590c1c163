// Drives the browser's models for the tests beside it: jobs come in as JSON, and what the models make of them goes out.

import { readFileSync } from "node:fs";
import { intervalText, STYLES, valueText } from "../../cutline/live/static/formatting.js";
import { run, runForNumbers } from "../../cutline/live/static/formula_runner.js";
import { frequencySentence } from "../../cutline/live/static/measure_table.js";
import { NestedModel } from "../../cutline/live/static/nested_model.js";
import { ruleText } from "../../cutline/live/static/rule_text.js";
import { parseRule } from "../../cutline/live/static/rule_types.js";
import { ScoreModel } from "../../cutline/live/static/score_model.js";
import { SubsetCounts } from "../../cutline/live/static/subset_counts.js";
import { tiersNow } from "../../cutline/live/static/tier_table.js";

globalThis.requestAnimationFrame = () => 1;

/** Steps that are no single method of a model. */
const STEPS = {
  band: (model) => model.move(model.surroundingBand),
  cutoff: (model) => model.move(model.middleCutoff),
  compare: (model, change) => model.move(model.rule.withComparison(change)),
  typeLast: (model, value) => model.typeEdge(model.rule.edges.length - 1, value),
  drag: (model, share, value) =>
    model.moveEdge(Math.floor(share * model.rule.edges.length), model.stops.nearest(value)),
  inPart: (model, place, ...step) => take(model.partModels[place], step),
};

function take(model, [name, ...parameters]) {
  if (name in STEPS) STEPS[name](model, ...parameters);
  else model[name](...parameters);
}

function scoreState(view, model, subsetSteps) {
  const { rule, matrix, names } = model;
  const tiers = tiersNow(view.tiers, model);
  return {
    tiers,
    auc: run(view.definitions.answered_area.formula, { ...matrix, outranked_pairs: model.outrankedPairs(rule) }).value,
    words: ruleText(names, rule),
    subsets: subsetSteps && new SubsetCounts(subsetSteps).at(model),
  };
}

/** The state of a view's model after each step. */
function edit({ view, setting, offline, steps, subset_steps }) {
  const sent = [];
  const send = offline ? null : (rule) => sent.push(rule.flat());
  const model = view.nested
    ? new NestedModel(view.nested, setting, send)
    : new ScoreModel(view.scores[0], setting, send);
  return steps.map((step) => {
    take(model, step);
    const state = view.nested ? model.counts : scoreState(view, model, subset_steps);
    if (view.nested?.second_test) {
      state.tested = view.nested.second_test.second_bins.map((_, axis) => model.testedByBin(axis));
    }
    return { ...state, rule: model.rule.flat(), matrix: model.matrix, message: model.warning, sent: sent.splice(0) };
  });
}

/** All that a view says of each of some matrices. */
function describe({ view: { definitions, scores }, matrices }) {
  return matrices.map((matrix) => {
    const measures = Object.entries(definitions.measures).map(([key, { formula, style }]) => {
      const estimate = run(formula, matrix);
      return [key, [valueText(estimate, STYLES[style]), intervalText(estimate, STYLES[style])]];
    });
    return {
      measures: Object.fromEntries(measures),
      sentence: frequencySentence(definitions, scores[0].names, matrix),
      roc: runForNumbers(definitions.points.roc, matrix),
      pr: runForNumbers(definitions.points.pr, matrix),
    };
  });
}

const JOBS = { edit, describe, word: ({ names, rules }) => rules.map((rule) => ruleText(names, parseRule(rule))) };

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((job) => JOBS[job.kind](job))));
