/**
 * The data that `cutline/live/data.py` sends.
 *
 * @typedef {{low: number, high: number, strict_positive: boolean, strict_negative: boolean, inner: number[] | null, names: string[] | null, per_group?: PerGroup | null, second_test?: SecondTest | null}} Rule
 * @typedef {{column: string, names: string[], rules: Rule[]}} PerGroup
 * @typedef {{column: string, rule: Rule, joined: string}} SecondTest
 * @typedef {import("./model.js").Model | import("./compound.js").Compound} Whole What has the rule in force, and its matrix.
 * @typedef {Record<string, number>} Matrix Counts by cell: tp, fp, fn, tn, equivocal_events, equivocal_non_events.
 * @typedef {{value: number | null, low?: number, high?: number, note?: string, fraction?: number[], words?: string}} Estimate
 * @typedef {{data: object[], layout: Record<string, any>}} Figure
 *
 * @typedef {object} Names
 * @property {string} score
 * @property {string} event
 * @property {string} non_event
 * @property {boolean} lower_is_event
 * @property {string[]} levels
 * @property {string} unit
 *
 * @typedef {object} Stops Ascending from least to most like the event: negated where lower means the event.
 * @property {number[]} values
 * @property {number[][]} before Events, non-events and outranked pairs, below each value.
 * @property {number[][]} through The same, at or below it.
 * @property {boolean} complete Whether every distinct score is a stop.
 *
 * @typedef {object} Bins
 * @property {number[]} left
 * @property {number[]} right
 * @property {number[]} events
 * @property {number[]} non_events
 * @property {boolean} log
 * @property {Record<string, Figure[]>} figures For each look: of counts, then of shares.
 *
 * @typedef {object} Score
 * @property {Names} names
 * @property {number[]} totals Events, non-events and outranked pairs.
 * @property {Stops} stops
 * @property {{sign: string, value: number}[]} limits
 * @property {Bins[]} histograms Linear, then logarithmic if that is possible.
 * @property {{events: number[], non_events: number[]} | null} dots Each case's score, in a small study.
 * @property {Record<string, Formula>} tier_formulas A tier's share, risk and lr, and the doubt about two neighbours.
 * @property {string} look The one to begin with.
 * @property {boolean} log
 * @property {[number, string][]} ramp The curves' colour at some cutoffs.
 * @property {string | null} colour Among several scores, this one's.
 * @property {string | null} dash
 * @property {string} auc
 * @property {string} auc_note
 * @property {string} average_precision
 *
 * @typedef {{steps: [string, any, any?][], tree: any}} Formula See `cutline/live/formulas.py`.
 * @typedef {{label: string, meaning: string, style: string, formula: Formula}} Measure
 *
 * @typedef {object} Parts See `cutline/live/compound.py`.
 * @property {(Score | null)[]} parts One for each group, unless it has no case; or one for each test.
 * @property {number[]} rest The events and non-events with no group.
 * @property {number[][]} pairs The first ranks, the second ranks, the events and non-events that have each pair, and
 *   their range of the first score, within which the second test was done equally often.
 * @property {Record<string, {tested: number[], decides: number[]}>} ways
 *
 * @typedef {object} View
 * @property {boolean} [strip] Whether this is the small view, which has only the scores and the cells.
 * @property {Score[]} scores For a compound rule, only the score's names and totals.
 * @property {Parts} [compound]
 * @property {Figure} roc
 * @property {Figure} pr
 * @property {number | null} prevalence
 * @property {Record<string, Measure>} measures
 * @property {Formula} difference Words for one matrix minus another.
 * @property {Formula} difference_in_tiers The same, where either rule has tiers.
 * @property {Record<string, string[]>} equivocal_as
 * @property {string[]} kuhn
 * @property {Record<string, string>} cells
 *
 * @typedef {{name: string, label: string, rule: Rule, matrix: Matrix, text: string}} Pin The label is short, and escaped for Plotly.
 * @typedef {{rule: Rule, origin: string, stops: Stops, pins: Pin[]} & Record<string, any>} Setting A rule from Python, with its exact counts.
 * @typedef {{send?: (place: number, rule: Rule) => void, list?: (cell: string) => void, ask?: (kind: string, column: string) => void}} Host
 */

export {};
