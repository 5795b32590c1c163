// The counts of a nested rule: each group's final calls and, with a second test, the routes that lead to them.

import { runForNumbers } from "./formula_runner.js";
import {
  addTo,
  CALLS,
  CELLS,
  cellsOf,
  EQUIVOCAL,
  EVENTS,
  emptyMatrix,
  NEGATIVE,
  NON_EVENTS,
  POSITIVE,
  total,
} from "./matrix_cells.js";
import { placeOf } from "./score_stops.js";

/** @import {ScoreModel} from "./score_model.js" */
/** @import {Matrix, RankTable} from "./types.js" */
/**
 * @typedef {object} Routes How the cases that have a group come to their calls under two tests.
 * @property {Matrix[]} groups The final calls in each group, or in everyone.
 * @property {Matrix} byFirst The calls that the first test settles.
 * @property {Matrix} bySecond The calls that the second test is to make. Its equivocal cases lack a result.
 * @property {number} secondTests The cases that are to have the second test.
 * @property {number} withResult Those of them that have its result.
 * @property {number} stoodFor The cases that lack a second result, and that others stand for.
 */

/**
 * The ranks at which a part's negative calls end and its positive calls begin. `part_counts.py` defines a rank.
 * @param {ScoreModel} model
 */
function rankLimits({ stops, score, rule }) {
  const limits = stops.cuts(rule).map(({ value, inclusive }) => {
    const rankOnEdge = 2 * placeOf(score.stops.values, stops.oriented(value)) + 1;
    return inclusive ? rankOnEdge + 1 : rankOnEdge;
  });
  return { end: limits[0], begin: limits[limits.length - 1] };
}

/** @type {(rank: number, limits: {end: number, begin: number}) => number} */
function callAt(rank, { end, begin }) {
  if (rank < end) return NEGATIVE;
  return rank < begin ? EQUIVOCAL : POSITIVE;
}

/**
 * The first test's limits in each testing range.
 * @param {RankTable} table
 * @param {(ScoreModel | null)[]} groups
 */
function limitsInRanges(table, groups) {
  const groupLimits = groups.map((model) => (model ? rankLimits(model) : { end: 0, begin: 0 }));
  return table.group_of_range.map((group) => groupLimits[group]);
}

/**
 * The second test's results, as a matrix for each testing range and each call of the first test within it.
 * @param {RankTable} table
 * @param {(ScoreModel | null)[]} groups
 * @param {ScoreModel} second
 * @returns {Matrix[][]}
 */
function secondResults(table, groups, second) {
  const rangeLimits = limitsInRanges(table, groups);
  const secondLimits = rankLimits(second);
  // This loop runs over thousands of entries in each frame, so it adds into arrays in the order of CELLS.
  const sums = rangeLimits.map(() => CALLS.map(() => new Float64Array(CELLS.length)));
  const { ranges, first_ranks, second_ranks, events, non_events } = table;
  for (let entry = 0; entry < ranges.length; entry++) {
    const firstCall = callAt(first_ranks[entry], rangeLimits[ranges[entry]]);
    const secondCall = second_ranks[entry] < 0 ? EQUIVOCAL : callAt(second_ranks[entry], secondLimits);
    const cells = sums[ranges[entry]][firstCall];
    cells[secondCall] += events[entry];
    cells[EVENTS.length + secondCall] += non_events[entry];
  }
  /** @param {Float64Array} cells */
  const asMatrix = (cells) => Object.fromEntries(CELLS.map((cell, place) => [cell, cells[place]]));
  return sums.map((byFirstCall) => byFirstCall.map(asMatrix));
}

/**
 * The same cases, all with one call.
 * @type {(matrix: Matrix, call: number) => Matrix}
 */
function allCalled(matrix, call) {
  return { ...emptyMatrix(), [EVENTS[call]]: total(matrix, EVENTS), [NON_EVENTS[call]]: total(matrix, NON_EVENTS) };
}

/**
 * Follow the cases through two tests.
 * @param {RankTable} table
 * @param {(ScoreModel | null)[]} groups The first test in each group, or in everyone.
 * @param {ScoreModel} second
 * @param {string} way
 * @returns {Routes}
 */
export function countRoutes(table, groups, second, way) {
  const { tested, decides } = table.ways[way];
  const routes = {
    groups: groups.map(emptyMatrix),
    byFirst: emptyMatrix(),
    bySecond: emptyMatrix(),
    secondTests: 0,
    withResult: 0,
    stoodFor: 0,
  };
  for (const [range, byFirstCall] of secondResults(table, groups, second).entries()) {
    for (const [firstCall, results] of byFirstCall.entries()) {
      if (tested.includes(firstCall)) {
        routes.secondTests += total(results);
        routes.withResult += total(results) - total(results, cellsOf(EQUIVOCAL));
      }
      let calls;
      if (decides.includes(firstCall)) {
        calls = runForNumbers(table.with_stand_ins, results);
        routes.stoodFor += total(results, cellsOf(EQUIVOCAL)) - total(calls, cellsOf(EQUIVOCAL));
        addTo(routes.bySecond, calls);
      } else {
        calls = allCalled(results, firstCall);
        addTo(routes.byFirst, calls);
      }
      addTo(routes.groups[table.group_of_range[range]], calls);
    }
  }
  return routes;
}

/**
 * The cases that get the second test and have its result, in each bin of its histogram.
 * @param {RankTable} table
 * @param {(ScoreModel | null)[]} groups
 * @param {string} way
 * @param {{axis: number, size: number}} bins The histogram's place among the score's, and how many bins it has.
 * @returns {{events: number[], nonEvents: number[]}}
 */
export function countTestedByBin(table, groups, way, { axis, size }) {
  const rangeLimits = limitsInRanges(table, groups);
  const isTested = CALLS.map((call) => table.ways[way].tested.includes(call));
  const { ranges, first_ranks, second_ranks } = table;
  const bins = table.second_bins[axis];
  const events = new Array(size).fill(0);
  const nonEvents = new Array(size).fill(0);
  for (let entry = 0; entry < ranges.length; entry++) {
    if (second_ranks[entry] < 0 || !isTested[callAt(first_ranks[entry], rangeLimits[ranges[entry]])]) continue;
    events[bins[entry]] += table.events[entry];
    nonEvents[bins[entry]] += table.non_events[entry];
  }
  return { events, nonEvents };
}

/**
 * The matrix of all the cases. Those with no group are equivocal.
 * @param {Matrix[]} groups
 * @param {number[]} ungrouped
 */
export function pooledMatrix(groups, [events, nonEvents]) {
  const matrix = { ...emptyMatrix(), equivocal_events: events, equivocal_non_events: nonEvents };
  for (const group of groups) addTo(matrix, group);
  return /** @type {Matrix} */ (matrix);
}
