"""What the live view of a nested rule counts with: a histogram and stops for each of the rule's parts.

Each group has cumulative counts of its own, and these add up. A second test adds one table of the cases by their ranks
among the stops of both scores, so that every handle is exact wherever the others stand. The same table says which
bar of the second test's histogram each case is in.
"""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.document.chart_style import MUTED, Figure
from cutline.study import Study

from .live_scores import class_data, compact, score_data, stops_data
from .part_histograms import bins_of, empty_histogram, histograms_on_one_scale
from .recorded_arithmetic import record_once

PART_STOPS = 2000
MOST_RANK_PAIRS = 30_000  # with more pairs of scores than this, each score has only about twice COARSE_STOPS
COARSE_STOPS = 100
NO_RANK = -1  # of a second result that is lacking
ROUNDING_NOISE = 1e-9  # as a share of all the cases


@dataclass(frozen=True)
class PartFrame:
    """All that the counts of a rule's parts depend on, and so the key that they are cached by.

    The table of ranks is exact only at stops, so any edges that were typed between the stops are a part of it.
    """

    cases: Cases
    groups: m.Groups | None
    second_cases: Cases | None = None
    typed_first: tuple[float, ...] = ()
    typed_second: tuple[float, ...] = ()


def frame_of(study: Study) -> PartFrame:
    """The frame of the study's rule."""
    rule = study.rule
    groups = rule.by_group.groups if rule.by_group else None
    if not rule.then:
        return PartFrame(study.cases, groups)
    second_cases = study.second_cases(rule.then.test)
    first_stops, second_stops = _paired_stops(study, second_cases)
    return PartFrame(
        cases=study.cases,
        groups=groups,
        second_cases=second_cases,
        typed_first=_edges_between(rule.first, first_stops),
        typed_second=_edges_between(rule.then.cutoff, second_stops),
    )


def _edges_between(rule: m.Rule, stops: m.Floats) -> tuple[float, ...]:
    edges: set[float] = set()
    for part in rule.parts:
        edges.update(part.thresholds.edges)
    return tuple(edge for edge in sorted(edges) if edge not in stops)


def first_test_counts(study: Study) -> list[m.Counts]:
    """The counts of each part of the rule that reads the score: each group's, or else everyone's."""
    if study.rule.by_group:
        return list(study.counts.in_groups(study.rule.by_group.groups).values())
    return [study.counts]


def parts_data(study: Study, frame: PartFrame) -> Figure:
    """A score for each of the rule's parts, or None for a group with no case; and the cases that are in no group."""
    first_stops = None
    second_parts = []
    second_test = None
    if frame.second_cases:
        usual_first, usual_second = _paired_stops(study, frame.second_cases)
        first_stops = np.r_[usual_first, frame.typed_first]
        second_stops = np.r_[usual_second, frame.typed_second]
        second_parts = [_second_score(study, frame.second_cases, second_stops)]
        second_test = _second_test_data(study, frame.second_cases, first_stops, second_stops)

    groups = first_test_counts(study)
    return {
        "names": study.names,
        "totals": [study.counts.events, study.counts.non_events],
        "parts": _first_scores(study, groups, first_stops) + second_parts,
        "ungrouped": _ungrouped(study.counts, groups),
        "second_test": second_test,
    }


def _ungrouped(everyone: m.Counts, groups: list[m.Counts]) -> list[float]:
    """The events and the non-events that are in none of the groups."""
    events = everyone.events - sum(group.events for group in groups)
    non_events = everyone.non_events - sum(group.non_events for group in groups)
    return [size if size > ROUNDING_NOISE * everyone.total else 0 for size in (events, non_events)]


def _whole_score(study: Study, cases: Cases) -> Figure:
    return study.cache.results.get((_whole_score, cases), lambda: score_data(study, cases, cases.counts, PART_STOPS))


def _usual_stops(study: Study, cases: Cases) -> m.Floats:
    """The stops of a score, in its own units."""
    return np.asarray(cases.counts.sign * _whole_score(study, cases)["stops"]["values"])


def _first_scores(study: Study, groups: list[m.Counts], ranked_stops: m.Floats | None) -> list[Figure | None]:
    """The score in each group, or None for one with no case. Beside a second test, only `ranked_stops` are exact."""
    cases = study.cases
    whole = _whole_score(study, cases)
    axes = [histograms_on_one_scale(cases, groups, axis["log"]) for axis in whole["histograms"]]
    scores: list[Figure | None] = []
    for counts, *histograms in zip(groups, *axes, strict=True):
        if not counts.total:
            scores.append(None)
            continue
        if ranked_stops is None:
            stops = m.stops_at(counts, _usual_stops(study, cases), whole["stops"]["complete"])
        else:
            stops = m.stops_at(counts, ranked_stops)
        sizes = {"totals": class_data(counts)["totals"], "shares_of": whole["totals"][:2]}
        scores.append(_as_part(whole, stops, histograms) | sizes)
    return scores


def _second_score(study: Study, cases: Cases, ranked_stops: m.Floats) -> Figure:
    """The second test's score, with empty frames for the bars that the browser draws."""
    whole = _whole_score(study, cases)
    histograms = [empty_histogram(cases, bins) for bins in _bins_on_each_axis(study, cases)]
    return _as_part(whole, m.stops_at(cases.counts, ranked_stops), histograms)


def _as_part(whole: Figure, stops: m.Stops, histograms: list[Figure]) -> Figure:
    drawing = {"histograms": histograms, "dots": None, "look": "mirrored", "colour": MUTED}
    return whole | drawing | {"stops": stops_data(stops)}


def _bins_on_each_axis(study: Study, cases: Cases) -> list[m.Histogram]:
    return [study.cached(m.histogram, cases.counts, axis["log"]) for axis in _whole_score(study, cases)["histograms"]]


def _paired_stops(study: Study, second_cases: Cases) -> list[m.Floats]:
    """The stops of the first score and of the second, few enough for a table of their pairs."""
    both = (study.cases, second_cases)
    pairs = min(study.counts.rows, len(study.counts.scores) * len(second_cases.counts.scores))
    stops_of = _coarse_stops if pairs > MOST_RANK_PAIRS else _usual_stops
    return study.cache.results.get((_paired_stops, *both), lambda: [stops_of(study, cases) for cases in both])


def _coarse_stops(study: Study, cases: Cases) -> m.Floats:
    """Short numbers that are spread evenly by rank, and round numbers that are spread evenly along the axis."""
    stops = _usual_stops(study, cases)
    if len(stops) <= 2 * COARSE_STOPS:
        return stops
    by_rank = stops[np.linspace(0, len(stops) - 1, COARSE_STOPS).astype(int)]
    shortened = [float(f"{value:.3g}") for value in by_rank[1:-1]]
    if len(set(shortened)) > COARSE_STOPS / 2:
        by_rank = np.r_[by_rank[0], shortened, by_rank[-1]]

    bins = study.cached(m.histogram, cases.counts, False)
    low = float(bins.left[0])
    high = float(bins.right[-1])
    return np.concatenate([by_rank, m.multiples(m.round_step((high - low) / COARSE_STOPS), low, high)])


def _ranks(scores: m.Floats, stops: m.Floats, lower_is_event: bool) -> m.Ints:
    """Each score's rank among the stops: 2p + 1 on the stop at place p, 2p just before it, and NO_RANK if missing."""
    sign = -1 if lower_is_event else 1
    oriented_stops = np.unique(sign * stops)
    oriented = sign * scores
    places = oriented_stops.searchsorted(oriented)
    is_on_stop = np.r_[oriented_stops, np.inf][places] == oriented
    return np.where(np.isnan(scores), NO_RANK, 2 * places + is_on_stop)


def _second_test_data(study: Study, second_cases: Cases, first_stops: m.Floats, second_stops: m.Floats) -> Figure:
    """The cases that have a group, counted by their testing range, their ranks on both scores and their bars."""
    rule = study.rule.then
    assert rule
    rows = study.counts.rows_behind(rule)
    readings = rows.readings
    ranges = rows.testing_ranges(rule)
    groups = readings.group_places(rule.by_group.groups) if rule.by_group else np.zeros(len(ranges))
    first_ranks = _ranks(readings.scores, first_stops, readings.lower_is_event)
    second_scores = readings.second_scores(rule.test)
    second_ranks = _ranks(second_scores, second_stops, rule.test.lower_is_event)
    second_bins = [bins_of(second_scores, bins) for bins in _bins_on_each_axis(study, second_cases)]

    # Rows that are alike in all of these make one entry. No range spans two groups, so they share a group too.
    kept = np.flatnonzero(~np.isnan(groups))
    axes = (ranges[kept], first_ranks[kept], second_ranks[kept] - NO_RANK, *(bins[kept] for bins in second_bins))
    keys = np.ravel_multi_index(axes, [int(axis.max(initial=0)) + 1 for axis in axes])
    _, first_of_entry, entry_of_row = np.unique(keys, return_index=True, return_inverse=True)
    entries = kept[first_of_entry]
    weights = rows.sample.weights[kept]
    is_event = rows.sample.event[kept]
    group_of_range = np.zeros(ranges.max() + 1, np.int64)
    group_of_range[ranges[entries]] = groups[entries]
    return {
        "ranges": ranges[entries],
        "first_ranks": first_ranks[entries],
        "second_ranks": second_ranks[entries],
        "second_bins": [bins[entries] for bins in second_bins],
        "events": compact(np.bincount(entry_of_row, np.where(is_event, weights, 0.0)).astype(float)),
        "non_events": compact(np.bincount(entry_of_row, np.where(is_event, 0.0, weights)).astype(float)),
        "group_of_range": group_of_range,
        "ways": m.WAYS,
        "with_stand_ins": record_once(with_stand_ins),
        "share_tested": record_once(_share_tested, "second_tests"),
    }


def with_stand_ins(results: m.Matrix) -> m.Matrix:
    """The second test's calls in one stratum, once the cases with a result stand for the equivocal ones, which lack it.

    This is in counts what `CountedRows.sample_under` does to each row's weight.

    >>> with_stand_ins(m.Matrix(tp=3, fp=0, fn=1, tn=0, equivocal_events=4, equivocal_non_events=2))
    Matrix(tp=6.0, fp=0, fn=2.0, tn=0, equivocal_events=0, equivocal_non_events=2)
    """
    cells = dict(vars(results))
    for positive, lacking, negative in (m.EVENTS, m.NON_EVENTS):
        tested = cells[positive] + cells[negative]
        if tested:
            factor = (tested + cells[lacking]) / tested
            cells[positive] *= factor
            cells[negative] *= factor
            cells[lacking] = 0
    return m.Matrix(**cells)


def _share_tested(matrix: m.Matrix, second_tests: float) -> float:
    return second_tests / matrix.total()
