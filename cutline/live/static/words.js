// Numbers and rules in words, as in `cutline/words.py`. A test holds the two equal.

/** @import {Estimate, Matrix, Names, Rule} from "./types.js" */

/** @param {number} count */
export const whole = (count) => fixed(count * (1 + 1e-11), 0);

/**
 * @param {number} value
 * @param {number} places
 */
export function fixed(value, places) {
  const rounded = Math.floor(Math.abs(value) * 10 ** places + 0.5) / 10 ** places;
  const [before, after] = rounded.toFixed(places).split(".");
  return `${value < 0 && rounded ? "−" : ""}${before.replace(/\B(?=(\d{3})+$)/g, ",")}${after ? `.${after}` : ""}`;
}

/** @param {number} value */
export function percent(value) {
  if (value > 0 && value * 100 < 0.05) return "<0.1%";
  if (value < 1 && (1 - value) * 100 <= 0.05) return ">99.9%";
  return `${fixed(value * 100, 1)}%`;
}

/** @param {number} value */
export const three = (value) => fixed(value, 3);

/** @param {number} value */
export const ratio = (value) => fixed(value, value < 0.1 ? 3 : 2);

/** @type {Record<string, (value: number) => string>} By their names in Python. */
export const STYLES = { percent, three, ratio, whole, tenths: (value) => fixed(value, 1) };

/**
 * The interval, or else the reason why there is none.
 * @param {Estimate} estimate
 * @param {(value: number) => string} show
 */
export function bounds({ low, high, note }, show) {
  if (low === undefined) return note ?? "";
  const span = high === undefined ? `at least ${show(low)}` : `${show(low)} to ${show(high)}`;
  return note ? `${span}; ${note}` : span;
}

/**
 * @param {Names} names
 * @param {number} value
 */
export const scoreText = (names, value) => names.levels[value - 1] ?? `${value}${names.unit}`;

/**
 * The signs of the negative and the positive call: first with the edge, then strict.
 * @param {Names} names
 */
export const signs = (names) => (names.lower_is_event ? ["≥>", "≤<"] : ["≤<", "≥>"]);

/**
 * The negative and the positive call's condition.
 * @param {Names} names
 * @param {Rule} rule
 */
export function calls(names, rule) {
  const edges = names.lower_is_event ? [rule.high, rule.low] : [rule.low, rule.high];
  const strict = [rule.low < rule.high ? rule.strict_negative : !rule.strict_positive, rule.strict_positive];
  return signs(names).map((pair, side) => `${pair[Number(strict[side])]} ${scoreText(names, edges[side])}`);
}

/** Ascending. @param {Rule} rule */
export const everyEdge = ({ low, inner, high }) => (low < high ? [low, ...(inner ?? []), high] : [low]);

const TIER_NAMES = [
  ["low", "intermediate", "high"],
  ["low", "intermediate", "high", "very high"],
  ["very low", "low", "intermediate", "high", "very high"],
  ["very low", "low", "fairly low", "fairly high", "high", "very high"],
  ["lowest", "very low", "low", "intermediate", "high", "very high", "highest"],
  ["lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"],
];

/** From the lowest risk; none for a cutoff or a band. @param {Rule} rule */
export const tierNames = ({ inner, names }) =>
  inner
    ? TIER_NAMES[inner.length].map((name, at) => names?.[at] || (names?.includes(name) ? `tier ${at + 1}` : name))
    : [];

/**
 * The scores of each tier, from the lowest risk.
 * @param {Names} names
 * @param {Rule} rule
 */
export function spans(names, rule) {
  const [lowest, highest] = calls(names, rule);
  const edges = everyEdge(rule).map((edge) => scoreText(names, edge));
  const between = edges
    .slice(1)
    .map((edge, at) => (names.lower_is_event ? `> ${edges[at]} to ${edge}` : `${edges[at]} to < ${edge}`));
  return [lowest, ...(names.lower_is_event ? between.reverse() : between), highest];
}

/**
 * @param {Names} names
 * @param {Rule} rule
 */
export function ruleText(names, rule) {
  if (rule.inner) {
    const each = spans(names, rule).map((span, at) => `${tierNames(rule)[at]} ${span}`);
    return `Tiers of ${names.score}: ${each.join("; ")}`;
  }
  const [negative, positive] = calls(names, rule);
  if (rule.low === rule.high) return `Positive if ${names.score} ${positive}`;
  return `Negative if ${names.score} ${negative}, positive if ${positive}, equivocal between`;
}

/**
 * @param {Names} names
 * @param {Matrix} matrix
 * @param {number | null} prevalence
 */
export function frequencies(names, matrix, prevalence = null) {
  const cases = [matrix.tp, matrix.equivocal_events, matrix.fn];
  const others = [matrix.fp, matrix.equivocal_non_events, matrix.tn];
  const [had, hadNot] = [cases, others].map(([a, b, c]) => a + b + c);
  const events = prevalence ?? had / (had + hadNot);
  const [tp, unsure, fn] = cases.map((count) => (events * count) / had);
  const [fp, othersUnsure] = others.map((count) => ((1 - events) * count) / hadNot);
  const equivocal = unsure + othersUnsure;
  let people = 100;
  while (people < 1_000_000 && events * people < 10) people *= 10;
  /** @param {number} share */
  const scaled = (share) => Math.floor(share * people + 0.5 + 1e-9);
  /** @param {number} share */
  const some = (share, after = 0) => {
    const part = scaled(after + share) - scaled(after);
    return part ? whole(part) : share ? "under 1" : "none";
  };
  const unanswered = some(equivocal, scaled(equivocal) > scaled(unsure) ? 0 : fn);
  const undecided = ` No answer for ${unanswered}, ${some(unsure, fn)} of them with the event.`;
  const where =
    prevalence === null ? "like these" : `at a prevalence of ${Number((100 * prevalence).toPrecision(12))}%`;
  return (
    `Of ${whole(people)} people ${where}, about ${some(events)} have the event (${names.event}): the rule finds ` +
    `${some(tp, fn + unsure)} and misses ${some(fn)}. It wrongly flags ${some(fp)} of the ` +
    `others.${equivocal ? undecided : ""}`
  );
}
