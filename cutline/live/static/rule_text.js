// Thresholds in words, as `Names` in `cutline/words/` puts them. A test holds the two equal.

/** @import {Thresholds} from "./rule_types.js" */
/** @import {Names} from "./types.js" */

/**
 * A score with its unit, or the word of an ordered one.
 * @type {(names: Names, value: number) => string}
 */
export const scoreText = (names, value) => names.levels[value - 1] ?? `${value}${names.unit}`;

/**
 * The sign of a comparison.
 * @param {boolean} isAbove
 * @param {boolean} isStrict
 */
export function comparisonSign(isAbove, isStrict) {
  if (isAbove) return isStrict ? ">" : "≥";
  return isStrict ? "<" : "≤";
}

/**
 * The conditions for a negative and for a positive call, as in "< 0.22" and "≥ 0.22".
 * @param {Names} names
 * @param {Thresholds} rule
 */
export function callConditions(names, rule) {
  const isLower = names.lower_is_event;
  const negativeSign = comparisonSign(isLower, rule.hasMiddle ? rule.strictNegative : !rule.strictPositive);
  const positiveSign = comparisonSign(!isLower, rule.strictPositive);
  return {
    negative: `${negativeSign} ${scoreText(names, isLower ? rule.high : rule.low)}`,
    positive: `${positiveSign} ${scoreText(names, isLower ? rule.low : rule.high)}`,
  };
}

/**
 * The scores of each tier, from the lowest risk.
 * @param {Names} names
 * @param {Thresholds} rule
 */
export function tierSpans(names, rule) {
  const { negative, positive } = callConditions(names, rule);
  const edges = rule.edges.map((edge) => scoreText(names, edge));
  const between = edges.slice(1).map((upper, place) => {
    const lower = edges[place];
    return names.lower_is_event ? `> ${lower} to ${upper}` : `${lower} to < ${upper}`;
  });
  if (names.lower_is_event) between.reverse();
  return [negative, ...between, positive];
}

/**
 * Thresholds in one sentence, with no full stop.
 * @param {Names} names
 * @param {Thresholds} rule
 */
export function ruleText(names, rule) {
  if (rule.kind === "tiers") {
    const tiers = tierSpans(names, rule).map((span, tier) => `${rule.tierNames[tier]} ${span}`);
    return `Tiers of ${names.score}: ${tiers.join("; ")}`;
  }
  const { negative, positive } = callConditions(names, rule);
  if (rule.hasMiddle) return `Negative if ${names.score} ${negative}, positive if ${positive}, equivocal between`;
  return `Positive if ${names.score} ${positive}`;
}

/**
 * The edges of thresholds in a few words, for a list of pins.
 * @param {Names} names
 * @param {Thresholds} rule
 */
export function edgesText(names, rule) {
  if (rule.kind === "tiers") return rule.edges.map((edge) => scoreText(names, edge)).join(", ");
  const { negative, positive } = callConditions(names, rule);
  return rule.hasMiddle ? `${negative}, ${positive}` : positive;
}
