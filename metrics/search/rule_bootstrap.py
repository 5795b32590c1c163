"""How far a rule can be trusted: the bootstrap sets its thresholds again in every resample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..counts.counted_rows import CountedRows
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..counts.merged_scores import merged
from ..counts.reweighting import share_at, shares_at
from ..designs.resampling import Bootstrap, left_out
from ..designs.sample import Sample
from ..measures.definitions import MEASURES, Share
from ..measures.estimate import Estimate
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds
from .cutoff_search import target_cut
from .goal_in_parts import refit
from .goals import Goal

CUTOFF_SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
BAND_SHARES = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv", "accuracy", "reportable")


@dataclass(frozen=True)
class Optimism:
    """A share in all the cases, and its means in the resamples and in the cases that each left out."""

    apparent: float | None
    in_bag: float | None
    out_of_bag: float | None
    undefined: int


@dataclass(frozen=True, eq=False)
class EdgeSpread:
    """One edge on the score, with the middle 95% of its values in the resamples. It may be one `group`'s edge."""

    edge: Estimate
    resampled: Floats = field(repr=False)
    group: str | None = None


@dataclass(frozen=True, eq=False)
class RuleBootstrap:
    """What the resamples show of a rule. `edges` run from low to high, one group after another.

    `one_class` counts the resamples that had only one class, in all or in a group, and so gave no rule. In `unmet`
    resamples, no rule met the whole goal.
    """

    edges: list[EdgeSpread]
    shares: dict[str, Optimism]
    one_class: int
    unmet: int


@dataclass(frozen=True)
class _Setting:
    """A rule as it was set in some cases, with its `edges` on the score in a list for each group."""

    rule: Rule
    edges: list[tuple[float, ...]]
    is_met: bool = True


@dataclass(frozen=True)
class _Resample:
    """The cases that were drawn, and a function that gives a rule's matrix in those that were left out."""

    counts: Counts
    out_of_bag: Callable[[Rule], Matrix]


def stability(
    counts: Counts,
    goal: Goal | None,
    bootstrap: Bootstrap,
    risk_scale: float | None = None,
    prevalence: float | None = None,
    rule: Rule | None = None,
) -> RuleBootstrap:
    """Set a rule's thresholds again in each resample, and judge them in the cases that the resample left out.

    With a `goal`, each resample meets it. With none, each resample moves every edge so that the same share of the
    events lies beyond it. The groups of the `rule`, and the cutoff of its second test, stay as they are.
    """
    rule = rule or counts.starting_rule
    set_in: Callable[[Counts], _Setting]
    if goal:
        set_in = partial(_for_goal, rule=rule, goal=goal, risk_scale=risk_scale, prevalence=prevalence)
        here = set_in(counts)
    else:
        set_in = partial(_at_sensitivities, rule=rule, sensitivities=_sensitivities(counts, rule))
        here = _Setting(rule, [part.thresholds.edges for part in rule.first.parts])

    with_both_classes = _with_both_classes(counts, rule)
    settings = []
    inside = []
    outside = []
    for resample in _resamples(counts, rule, here.rule, bootstrap):
        if _with_both_classes(resample.counts, rule) != with_both_classes:
            continue
        setting = set_in(resample.counts)
        settings.append(setting)
        inside.append(resample.counts.matrix(setting.rule).bare)
        outside.append(resample.out_of_bag(setting.rule))

    has_middle = any(setting.rule.has_middle for setting in settings) or any(matrix.equivocal for matrix in inside)
    return RuleBootstrap(
        edges=_spreads(rule, here, settings),
        shares=optimism(counts.matrix(here.rule), inside, outside, prevalence, has_middle),
        one_class=bootstrap.resamples - len(settings),
        unmet=sum(not setting.is_met for setting in settings),
    )


def _counts_by_part(counts: Counts, rule: Rule) -> list[Counts]:
    """The cases that each of the rule's thresholds on the score apply to."""
    if rule.by_group:
        return list(counts.in_groups(rule.by_group.groups).values())
    return [counts]


def _with_both_classes(counts: Counts, rule: Rule) -> list[bool]:
    return [part.has_both_classes for part in _counts_by_part(counts, rule)]


def _for_goal(counts: Counts, rule: Rule, goal: Goal, risk_scale: float | None, prevalence: float | None) -> _Setting:
    """A goal may come to a cutoff in one resample and to a band in the next, so there are always two edges."""
    refitted = refit(counts, rule, goal, risk_scale, prevalence)
    edges: list[tuple[float, ...]] = [(part.thresholds.low, part.thresholds.high) for part in refitted.rule.first.parts]
    return _Setting(refitted.rule, edges, refitted.is_met)


def _sensitivities(counts: Counts, rule: Rule) -> list[list[float]]:
    """For each group, the share of its events beyond each of its edges, from the least like the event."""
    shares = []
    for cases, part in zip(_counts_by_part(counts, rule), rule.first.parts, strict=True):
        cuts = cases.edge_cuts(part.thresholds)
        shares.append([cases.tp[cut] / (cases.events or 1) for cut in cuts])
    return shares


def _at_sensitivities(counts: Counts, rule: Rule, sensitivities: list[list[float]]) -> _Setting:
    """The rule with the fewest false alarms at each edge's sensitivity. Only the outer edges bear on the matrix."""
    outer = []
    edges = []
    for cases, part, levels in zip(_counts_by_part(counts, rule), rule.first.parts, sensitivities, strict=True):
        if not cases.has_both_classes:  # a group that has nothing to set its thresholds by
            edges.append(part.thresholds.edges)
            outer.append(part.thresholds)
            continue
        cuts = [target_cut(cases, "sensitivity", level - 1e-12)[0] for level in levels]
        edges.append(tuple(sorted(cases.rule_at(cut, cut).low for cut in cuts)))
        outer.append(cases.rule_at(cuts[0], cuts[-1]))
    return _Setting(_with_thresholds(rule, outer), edges)


def _with_thresholds(rule: Rule, thresholds: list[Thresholds]) -> Rule:
    first = replace(rule.by_group, rules=tuple(thresholds)) if rule.by_group else thresholds[0]
    if not rule.then:
        return first
    if rule.then.way == "equivocals" and not first.has_middle:  # the band has closed, and nobody is left to test
        return first
    return replace(rule.then, before=first)


def _resamples(counts: Counts, rule: Rule, here: Rule, bootstrap: Bootstrap) -> Iterator[_Resample]:
    if rule.columns:
        return _resampled_rows(counts.rows_behind(rule), bootstrap)
    return _resampled_cells(merged(counts, counts.cuts(here.thresholds)), bootstrap)


def _resampled_cells(counts: Counts, bootstrap: Bootstrap) -> Iterator[_Resample]:
    """Thresholds need only the cases at each score, which are far quicker to draw than rows."""
    for drawn, left, design in counts.design.resamples(counts.cells, bootstrap):
        yield _Resample(counts.with_cells(drawn, design), partial(_matrix_of_cells, counts, left))


def _matrix_of_cells(counts: Counts, cells: Floats, rule: Rule) -> Matrix:
    """The rule's matrix in other cases, which are given as `Counts.cells` on the same scores."""
    end, begin = counts.cuts(rule.thresholds)
    events, non_events = cells.reshape(2, -1)
    return Matrix(
        tp=events[begin:].sum(),
        fp=non_events[begin:].sum(),
        fn=events[:end].sum(),
        tn=non_events[:end].sum(),
        equivocal_events=events[end:begin].sum(),
        equivocal_non_events=non_events[end:begin].sum(),
    )


def _resampled_rows(rows: CountedRows, bootstrap: Bootstrap) -> Iterator[_Resample]:
    """Whole patients are drawn, each with their group and their second result."""
    sample = rows.sample
    for draws in bootstrap.batches(sample.units):
        shares_left = left_out(sample.units, draws) / np.maximum(sample.units, 1)
        for drawn, share_left in zip(draws, shares_left, strict=True):
            if sample.patients is not None:
                share_left = share_left[sample.patients]
            unseen = CountedRows(Sample(sample.event, sampling=sample.weights * share_left), rows.readings)
            yield _Resample(Counts.of_rows(CountedRows(sample.redrawn(drawn), rows.readings)), unseen.matrix)


def _spreads(rule: Rule, here: _Setting, settings: list[_Setting]) -> list[EdgeSpread]:
    """Each edge's spread. Two edges that are one cutoff here and in every resample have a single one."""
    spreads = []
    for place, part in enumerate(rule.first.parts):
        edges = here.edges[place]
        resampled = np.array([setting.edges[place] for setting in settings]).reshape(-1, len(edges))
        if edges[0] == edges[-1] and np.array_equal(resampled[:, 0], resampled[:, -1]):
            edges = edges[:1]
        for edge, values in zip(edges, resampled.T, strict=False):
            spreads.append(EdgeSpread(_middle_95(edge, values), values, part.group))
    return spreads


def _middle_95(edge: float, resampled: Floats) -> Estimate:
    """The middle 95% of an edge's values, bounded by values that it really took."""
    if not len(resampled):
        return Estimate(edge)
    low, high = np.quantile(resampled, [0.025, 0.975], method="inverted_cdf")
    return Estimate(edge, float(low), float(high))


def optimism(
    here: Matrix, inside: list[Matrix], outside: list[Matrix], prevalence: float | None, has_middle: bool
) -> dict[str, Optimism]:
    """Each share's optimism, from the matrices of all the cases, of each resample, and of what each left out."""
    in_bag = _stacked(inside)
    out_of_bag = _stacked(outside)
    shares = {}
    for key in BAND_SHARES if has_middle else CUTOFF_SHARES:
        measure = MEASURES[key]
        assert isinstance(measure, Share)
        seen = shares_at(in_bag, measure.part, measure.whole, prevalence)
        unseen = shares_at(out_of_bag, measure.part, measure.whole, prevalence)
        shares[key] = Optimism(
            apparent=share_at(here, measure.part, measure.whole, prevalence),
            in_bag=_mean_where_defined(seen),
            out_of_bag=_mean_where_defined(unseen),
            undefined=int(np.isnan(unseen).sum()),
        )
    return shares


def _stacked(matrices: list[Matrix]) -> Matrix:
    """One matrix whose cells are arrays, with an entry for each of these matrices."""
    cells = {cell: np.array([getattr(matrix, cell) for matrix in matrices], float) for cell in EVENTS + NON_EVENTS}
    return Matrix(**cells)


def _mean_where_defined(values: Floats) -> float | None:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None
