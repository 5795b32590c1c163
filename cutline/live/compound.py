"""The live view of a rule that reads a second column: a histogram with a handle for each of its parts.

Groups have cumulative counts of their own, which add up. Two tests share one table of the cases by their places among
the stops of both scores, so that either handle is exact wherever the other stands.
"""

from functools import partial

import numpy as np

from cutline import metrics as m
from cutline.analyses.charts import overlap_figure
from cutline.analyses.performance.group_cutoffs import by_group, gain
from cutline.analyses.performance.second_tests import cost_words
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure
from cutline.study import Study

from . import live_data
from .recorded_arithmetic import traced
from .strip import strip as rule_strip

STOPS = 2000
MOST_CELLS, COARSE = 30_000, 100  # with more pairs of scores, each has about twice this many stops


def grouped_counts(study: Study) -> list[m.Counts]:
    assert study.rule.by_group
    return list(study.counts.in_groups(study.rule.by_group.groups).values())


def second_cases(study: Study) -> Cases:
    assert study.rule.then
    return study.second_cases(study.rule.then.test)


def _part(study: Study, cases: Cases, counts: m.Counts, values: m.Floats | None = None) -> Figure:
    """Some of these cases, on the axis of them all. `values` are its stops, if not the usual ones."""
    whole = study.cache.results.get((_part, cases), lambda: live_data.score_data(study, cases, cases.counts, STOPS, 0))
    usual, histograms = whole["stops"], []
    for log in (each["log"] for each in whole["histograms"]):
        bins = m.histogram(cases.counts, log, counts)
        figures = [overlap_figure.histogram(counts, bins, cases.names, shares) for shares in (False, True)]
        histograms.append(vars(bins) | {"figures": {"mirrored": figures}})
    stops = m.stops_at(counts, counts.sign * usual["values"] if values is None else values, usual["complete"])
    return whole | {
        "totals": [counts.events, counts.non_events, counts.pairs_below[-1]],
        "stops": live_data.stops(stops) | ({} if values is None else {"complete": False}),
        "histograms": histograms,
        "dots": None,
        "colour": "#858b94",
    }


def _groups(study: Study) -> Figure:
    each = grouped_counts(study)
    rest = [getattr(study.counts, side) - sum(getattr(one, side) for one in each) for side in ("events", "non_events")]
    parts = [_part(study, study.cases, counts) if counts.total else None for counts in each]
    return {"parts": parts, "rest": [size * (size > 1e-9 * study.counts.total) for size in rest]}


def _stops(study: Study, cases: Cases, coarse: bool) -> m.Floats:
    counts = cases.counts
    values: m.Floats = counts.sign * np.asarray(_part(study, cases, counts)["stops"]["values"])
    if not coarse or len(values) <= 2 * COARSE:
        return values
    bins = study.recall(m.histogram, counts, False)
    low, high = float(bins.left[0]), float(bins.right[-1])
    spread = values[np.linspace(0, len(values) - 1, COARSE).astype(int)]
    short = [float(f"{value:.3g}") for value in spread[1:-1]]
    short = short if len(set(short)) > COARSE / 2 else spread
    return np.concatenate([spread[[0, -1]], short, m.multiples(m.round_step((high - low) / COARSE), low, high)])


def _both_stops(study: Study) -> list[m.Floats]:
    each = study.cases, second_cases(study)
    coarse = min(study.counts.rows, len(each[0].counts.scores) * len(each[1].counts.scores)) > MOST_CELLS
    return study.cache.results.get((_both_stops, *each), lambda: [_stops(study, cases, coarse) for cases in each])


def _typed(study: Study) -> tuple[tuple[float, ...], ...]:
    """The edges of each test that lie between its stops."""
    rule = study.rule
    rules = zip((rule.thresholds, rule.then.cutoff), _both_stops(study), strict=True) if rule.then else ()
    return tuple(tuple(edge for edge in own.edges if edge not in stops) for own, stops in rules)


def _sequence(study: Study) -> Figure:
    """A score's rank is 2p + 1 on the stop at place p, and 2p just before it. One that is missing has -1."""
    source, parts, ranks = study.counts.source, [], []
    assert source and study.rule.then
    tests = zip((study.cases, second_cases(study)), _both_stops(study), _typed(study), strict=True)
    for (cases, stops, typed), scores in zip(
        tests, (source.readings.scores, source.readings.second_scores(study.rule.then.test)), strict=True
    ):
        parts.append(_part(study, cases, cases.counts, np.r_[stops, typed]))
        values, oriented = parts[-1]["stops"]["values"], cases.counts.sign * scores
        before = values.searchsorted(oriented)
        ranks.append(np.where(np.isnan(scores), -1, 2 * before + (np.r_[values, np.inf][before] == oriented)))
    width, sample = int(ranks[1].max()) + 2, source.sample
    ranges = source.testing_ranges(study.rule.then)
    depth = int(ranges.max()) + 1
    keys, places = np.unique((ranks[0] * width + ranks[1] + 1) * depth + ranges, return_inverse=True)
    pairs = keys // depth
    sizes = [
        live_data.short(np.bincount(places, sample.weights * side).astype(float))
        for side in (sample.event, ~sample.event)
    ]
    return {"parts": parts, "pairs": [pairs // width, pairs % width - 1, *sizes, keys % depth], "ways": m.WAYS}


def view(study: Study, strip: bool = False) -> str:
    """As JSON. It holds no cutoff, so it is built once for the columns that the rule reads."""
    rule, prevalence = study.rule, study.analysis.prevalence
    groups = rule.by_group and rule.by_group.groups
    key = (view, study.cases, groups or (second_cases(study), _typed(study)))

    def build() -> str:
        compound = study.cache.results.get(key, lambda: _groups(study) if groups else _sequence(study))
        score = {"names": study.names, "totals": [study.counts.events, study.counts.non_events]}
        whole = {"scores": [score], "compound": compound, "strip": strip, "column": rule.columns[0]}
        return live_data.to_json(whole | live_data.shared(prevalence))

    return study.cache.results.get((*key, prevalence, strip), build)


def setting(study: Study) -> Figure:
    """The small part, which has a group's counts where its cutoff lies between the stops."""
    rule, costs = study.rule, study.analysis.costs
    if not rule.by_group:
        return live_data.setting(study) | {"cost": costs and traced(partial(cost_words, costs), ("dial",))}
    each = zip(grouped_counts(study), rule.by_group.rules, strict=True)
    stops = [live_data.stops_for(counts, [own]) if counts.total else None for counts, own in each]
    return live_data.setting(study) | {"parts": stops, "gain": gain(study, study.view(by_group))}


def in_force(study: Study, most_stops: int = m.MOST_STOPS, strip: bool = False) -> tuple[str, Figure]:
    """The view and the setting for the study's rule, of whatever kind."""
    if study.rule.columns:
        return view(study, strip), setting(study)
    return rule_strip(study) if strip else live_data.one_score(study, most_stops=most_stops), live_data.setting(study)
