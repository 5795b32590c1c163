// Rules, as in `metrics/rules/`. Each is immutable, and gives its parts and the flat form that it travels in.

/** @import {FlatRule, SecondTest} from "./types.js" */
/** @typedef {Thresholds | ByGroup | Then} Rule */
/** @typedef {{thresholds: Thresholds, group?: string, isSecondTest?: boolean}} Part */

export const MOST_TIERS = 8;
export const IN_TURN = "in turn";

/** @type {Record<number, string[]>} The usual names of so many tiers. A test holds them equal to Python's. */
const TIER_NAMES = {
  3: ["low", "intermediate", "high"],
  4: ["low", "intermediate", "high", "very high"],
  5: ["very low", "low", "intermediate", "high", "very high"],
  6: ["very low", "low", "fairly low", "fairly high", "high", "very high"],
  7: ["lowest", "very low", "low", "intermediate", "high", "very high", "highest"],
  8: ["lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"],
};

/** What every kind of rule can say of itself. */
class AnyRule {
  /** @type {string | undefined} */
  #key;

  /** @returns {FlatRule} */
  flat() {
    throw new Error("Each kind of rule has a flat form of its own.");
  }

  /** Text that is equal for equal rules. */
  get key() {
    this.#key ??= JSON.stringify(this.flat());
    return this.#key;
  }

  /**
   * The step that has thresholds for each group, if there is one.
   * @returns {ByGroup | null}
   */
  get byGroup() {
    return null;
  }

  /**
   * The step that adds a second test, if there is one.
   * @returns {Then | null}
   */
  get secondStep() {
    return null;
  }

  /**
   * Whether the rule reads other columns than its score.
   * @returns {boolean}
   */
  get isNested() {
    return Boolean(this.byGroup ?? this.secondStep);
  }

  /**
   * The names of the tiers, from the lowest risk; none for any other rule.
   * @returns {string[]}
   */
  get tierNames() {
    return [];
  }
}

/** A cutoff, which has one edge, or an equivocal band, which has two. */
export class Thresholds extends AnyRule {
  /**
   * @param {number[]} edges Ascending. Equal ones count as one.
   * @param {{strictPositive?: boolean, strictNegative?: boolean}} comparisons A strict one leaves out the edge itself.
   */
  constructor(edges, { strictPositive = false, strictNegative = false } = {}) {
    super();
    this.edges = [...new Set(edges)];
    this.low = edges[0];
    this.high = edges[edges.length - 1];
    this.strictPositive = strictPositive;
    this.strictNegative = strictNegative;
  }

  get hasMiddle() {
    return this.low < this.high;
  }

  /** @returns {"cutoff" | "band" | "tiers"} */
  get kind() {
    return this.hasMiddle ? "band" : "cutoff";
  }

  /** The score halfway between the outer edges. */
  get middle() {
    return Number((this.low / 2 + this.high / 2).toPrecision(15));
  }

  /** @returns {Part[]} */
  get parts() {
    return [{ thresholds: this }];
  }

  /** @param {Thresholds[]} parts */
  withParts([thresholds]) {
    return thresholds;
  }

  /**
   * The same comparisons at other edges.
   * @param {number[]} edges Ascending.
   */
  withEdges(edges) {
    return new Thresholds(edges, this);
  }

  /** @param {{strictPositive?: boolean, strictNegative?: boolean}} change */
  withComparison(change) {
    return new Thresholds(this.edges, { ...this, ...change });
  }

  /** @returns {FlatRule} */
  flat() {
    return {
      low: this.low,
      high: this.high,
      strict_positive: this.strictPositive,
      strict_negative: this.strictNegative,
    };
  }
}

/** Three or more tiers of risk. A score on an edge belongs to the tier of higher risk. */
export class Tiers extends Thresholds {
  /**
   * @param {number[]} edges Ascending.
   * @param {string[]} givenNames From the lowest risk. A blank stands for the usual name.
   */
  constructor(edges, givenNames) {
    super(edges, { strictNegative: true });
    this.givenNames = givenNames.some(Boolean) ? givenNames : [];
  }

  /** @returns {"tiers"} */
  get kind() {
    return "tiers";
  }

  /** Each tier's given name, or else its usual one. A usual name that another tier took gives way to a number. */
  get tierNames() {
    return TIER_NAMES[this.edges.length + 1].map((usual, tier) => {
      if (this.givenNames[tier]) return this.givenNames[tier];
      return this.givenNames.includes(usual) ? `tier ${tier + 1}` : usual;
    });
  }

  /** @param {number[]} edges */
  withEdges(edges) {
    return new Tiers(edges, this.givenNames);
  }

  flat() {
    const flat = { ...super.flat(), inner: this.edges.slice(1, -1) };
    return this.givenNames.length ? { ...flat, names: this.givenNames } : flat;
  }
}

/** A cutoff or a band for each group. */
export class ByGroup extends AnyRule {
  /**
   * @param {{column: string, names: string[], edges: string[]}} groups
   * @param {Thresholds[]} rules
   */
  constructor(groups, rules) {
    super();
    this.groups = groups;
    this.rules = rules;
  }

  get byGroup() {
    return this;
  }

  get hasMiddle() {
    return this.rules.some((rule) => rule.hasMiddle);
  }

  /** @returns {Part[]} */
  get parts() {
    return this.rules.map((thresholds, place) => ({ thresholds, group: this.groups.names[place] }));
  }

  /** @param {Thresholds[]} parts */
  withParts(parts) {
    return new ByGroup(this.groups, parts);
  }

  /** @returns {FlatRule} */
  flat() {
    const rules = this.rules.map((rule) => rule.flat());
    return { ...rules[0], per_group: { ...this.groups, rules } };
  }
}

/** A rule on the score, which comes before a cutoff on a second test. */
export class Then extends AnyRule {
  /**
   * @param {Thresholds | ByGroup} before
   * @param {SecondTest} test
   * @param {Thresholds} cutoff
   * @param {string} joined "in turn", "both" or "either". Only the first can follow a band.
   */
  constructor(before, test, cutoff, joined) {
    super();
    this.before = before;
    this.test = test;
    this.cutoff = cutoff;
    this.joined = before.hasMiddle ? IN_TURN : joined;
  }

  get byGroup() {
    return this.before.byGroup;
  }

  get secondStep() {
    return this;
  }

  get hasMiddle() {
    return false;
  }

  /** The key in Python's `WAYS` of how the second test is used. */
  get way() {
    if (this.joined !== IN_TURN) return this.joined;
    return this.before.hasMiddle ? "equivocals" : "positives";
  }

  /** @returns {Part[]} */
  get parts() {
    return [...this.before.parts, { thresholds: this.cutoff, isSecondTest: true }];
  }

  /** @param {Thresholds[]} parts */
  withParts(parts, joined = this.joined) {
    return new Then(this.before.withParts(parts.slice(0, -1)), this.test, parts[parts.length - 1], joined);
  }

  /** @returns {FlatRule} */
  flat() {
    return { ...this.before.flat(), second_test: { ...this.test, rule: this.cutoff.flat(), joined: this.joined } };
  }
}

/**
 * Tiers between these edges; or, with only one edge, a plain cutoff.
 * @param {number[]} edges In any order.
 * @param {string[]} givenNames
 */
export function tiersAt(edges, givenNames) {
  if (edges.length === 1) return new Thresholds(edges);
  const ascending = edges.toSorted((a, b) => a - b);
  return new Tiers(ascending, givenNames);
}

/**
 * The thresholds on the score in a flat rule. Where each group has its own, these are the first group's.
 * @param {FlatRule} flat
 */
export function parseThresholds(flat) {
  if (flat.inner) return new Tiers([flat.low, ...flat.inner, flat.high], flat.names ?? []);
  const comparisons = { strictPositive: flat.strict_positive, strictNegative: flat.strict_negative };
  return new Thresholds([flat.low, flat.high], comparisons);
}

/**
 * A whole rule, from its flat form.
 * @param {FlatRule} flat
 * @returns {Rule}
 */
export function parseRule(flat) {
  /** @type {Thresholds | ByGroup} */
  let first = parseThresholds(flat);
  if (flat.per_group) {
    const { rules, ...groups } = flat.per_group;
    first = new ByGroup(groups, rules.map(parseThresholds));
  }
  if (!flat.second_test) return first;
  const { rule, joined, ...test } = flat.second_test;
  return new Then(first, test, parseThresholds(rule), joined);
}
