/**
 * The data that Python sends, from `cutline/live/`. Keys are as Python writes them.
 *
 * @typedef {object} FlatRule A rule as it travels; see `study/flat_rule.py`. `parseRule` reads it.
 * @property {number} low
 * @property {number} high
 * @property {boolean} strict_positive
 * @property {boolean} strict_negative
 * @property {number[] | null} [inner]
 * @property {string[] | null} [names]
 * @property {{column: string, names: string[], edges: string[], rules: FlatRule[]} | null} [per_group]
 * @property {(SecondTest & {rule: FlatRule, joined: string}) | null} [second_test]
 *
 * @typedef {{column: string, lower_is_event: boolean, order: string[]}} SecondTest
 *
 * @typedef {Record<string, number>} Matrix Counts by cell: tp, fp, fn, tn, equivocal_events, equivocal_non_events.
 * @typedef {{data: any[], layout: Record<string, any>}} Figure
 * @typedef {{steps: [string, any, any?][], tree: any}} Formula A `Recording` of one of Python's functions.
 *
 * @typedef {object} Estimate What a formula gives.
 * @property {number | null} value
 * @property {number | null} [low]
 * @property {number | null} [high]
 * @property {string} [note]
 * @property {number[]} [fraction]
 * @property {string} [words] In place of the rest, from a formula that gives words.
 * @property {Record<string, number>} [numbers] In place of the rest, from one that gives a matrix or a point.
 *
 * @typedef {object} Names
 * @property {string} score
 * @property {string} event
 * @property {string} non_event
 * @property {boolean} lower_is_event
 * @property {string[]} levels
 * @property {string} unit
 * @property {string} people What a crowd of the cases is called.
 *
 * @typedef {object} Stops Ascending from least to most like the event: negated where lower means the event.
 * @property {number[]} values
 * @property {number[][]} before Events, non-events and outranked pairs, below each value.
 * @property {number[][]} through The same three rows, at or below each value.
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
 * @typedef {object} Score See `live_scores.py`.
 * @property {Names} names
 * @property {string} side Whether these are the development or the validation cases.
 * @property {number[]} totals Events, non-events and outranked pairs.
 * @property {number[]} [shares_of] The events and non-events that the bars are shares of, if not this score's own.
 * @property {boolean} has_rare_class
 * @property {Stops} stops
 * @property {{sign: string, value: number}[]} limits
 * @property {Bins[]} histograms Linear, then logarithmic if that is possible.
 * @property {{events: number[], non_events: number[]} | null} dots Each case's score, in a small study.
 * @property {string} look The look to begin with.
 * @property {boolean} log Whether to begin on the logarithmic axis.
 * @property {[number, string][]} ramp The curves' colour at some cutoffs.
 * @property {string | null} colour One colour in place of the ramp, as among several scores.
 * @property {string | null} dash
 * @property {string} auc
 * @property {string} auc_printed
 * @property {string} auc_note
 * @property {string} average_precision
 *
 * @typedef {{label: string, short_label: string, meaning: string, style: string, formula: Formula}} Measure
 * @typedef {{title: string, keys: string[], names_intervals: boolean}} MeasureRows
 * @typedef {{measures: Record<string, Measure>, risk: string, pair: Formula, doubt: Formula}} TierDefinitions
 *
 * @typedef {object} Definitions See `live_measures.py`.
 * @property {Record<string, Measure>} measures
 * @property {Measure} answered_area
 * @property {MeasureRows[][]} tabs_without_middle
 * @property {MeasureRows[][]} tabs_with_middle
 * @property {Record<string, string[]>} brief The keys of four measures, by the kind of thresholds.
 * @property {string[]} outer_tiers
 * @property {Record<string, string>} tier_labels The labels that differ under tiers.
 * @property {string[]} kuhn
 * @property {Record<string, string[]>} equivocal_as
 * @property {Record<string, string>} cell_names
 * @property {{roc: Formula, pr: Formula}} points
 * @property {{clauses: Formula[], inputs: Record<string, any>}} sentence
 * @property {{calls: Formula, tiers: Formula}} differences Words for one matrix minus another.
 *
 * @typedef {object} RankTable Cases by their ranks on both scores, with one entry at each place of these lists.
 * @property {number[]} ranges Of the first score, within which the second test was done equally often.
 * @property {number[]} first_ranks
 * @property {number[]} second_ranks Negative where the result is lacking.
 * @property {number[][]} second_bins For each of the second score's histograms, the bin of each entry.
 * @property {number[]} events
 * @property {number[]} non_events
 * @property {number[]} group_of_range
 * @property {Record<string, {tested: number[], decides: number[]}>} ways
 * @property {Formula} with_stand_ins
 * @property {Formula} share_tested
 *
 * @typedef {object} NestedScores See `part_counts.py`.
 * @property {Names} names
 * @property {number[]} totals Events and non-events.
 * @property {(Score | null)[]} parts One for each part of the rule; null for a group with no case.
 * @property {number[]} ungrouped The events and non-events with no group.
 * @property {RankTable | null} second_test
 *
 * @typedef {object} Cutoffs See `live_cutoffs.py`.
 * @property {string} title
 * @property {number[]} values
 * @property {number[]} strict_places Those of the cutoffs whose positive calls leave out the value itself.
 * @property {Stops} stops
 * @property {string[]} cells
 * @property {string[]} measures
 *
 * @typedef {object} View The large part, which holds no rule.
 * @property {boolean} [is_strip] Whether this is the small view, which has no curves and no definitions.
 * @property {NestedScores} [nested] For a rule that reads other columns, in place of the scores and the curves.
 * @property {Score[]} scores
 * @property {Partial<Score>} [backdrop] The counts of the development cases, where they are drawn behind the others.
 * @property {{roc: Figure, pr: Figure, chance_precision: number}} curves With a comparator, there is no `pr`.
 * @property {{rule: FlatRule, stops: Stops} | null} [best] Youden's cutoff, where it does better than chance.
 * @property {Cutoffs} [cutoffs]
 * @property {Definitions} definitions
 * @property {TierDefinitions} tiers
 *
 * @typedef {{name: string, rule: FlatRule, matrix: Matrix, text: string}} FlatPin
 * @typedef {{column: string, name: string, detail: string}} OfferedColumn See `rule_offers.py`.
 * @typedef {{name: string, title: string, markup: string}} OfferedChart Only one that is ticked has markup.
 *
 * @typedef {object} Setting The small part: the rule that Python last heard of, with its exact counts.
 * @property {FlatRule} rule
 * @property {string} origin
 * @property {Record<string, {tag: string, one: string, many: string}>} cell_words For each cell with an answer.
 * @property {string} [cases] The side that is shown, where the study has two.
 * @property {Stops | null} stops
 * @property {Stops} [backdrop_stops]
 * @property {FlatPin[]} pins
 * @property {Record<string, {low: number | null, high: number | null}>} [intervals] Where these take the rows.
 * @property {Record<string, any>[]} [tiers] Each tier's estimates and doubt, where these take the rows.
 * @property {(Stops | null)[]} [part_stops]
 * @property {string} [gain]
 * @property {Formula} [cost]
 * @property {boolean} [fixed_display] Whether to set aside what the visitor chose under Display, as a lesson does.
 * @property {string[]} [controls] Which of "sign", "band" and "tiers" the editor offers, if not all, as in a lesson.
 * @property {boolean} [shares] Whether the bars begin as shares, where a lesson says.
 * @property {OfferedChart[]} [charts]
 * @property {string[]} [alert_charts] The markup of the charts that an alert shows in place of the curves.
 * @property {{groups: OfferedColumn[], second: OfferedColumn[]}} [offers] The columns that "More rules" lists.
 *
 * @typedef {object} Host What Python can do for a view. A report has none of it.
 * @property {(place: number, rule: FlatRule) => void} [send] Set the rule of the score at this place.
 * @property {(names: string[]) => void} [showCharts] Send the markup of these offered charts.
 * @property {(cell: string) => void} [list] List the cases in a cell.
 * @property {(change: string, column: string) => void} [ask] Add groups or a second test, or take them away.
 */

export {};
