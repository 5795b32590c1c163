"""How far a rule can be trusted: the bootstrap sets its thresholds again in every resample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..counts.counted_rows import CountedRows
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.merged_scores import merged
from ..designs.resampling import Bootstrap, left_out
from ..designs.sample import Sample
from ..measures.estimate import Estimate
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds
from .cutoff_search import target_cut, youden_cutoff
from .goal_in_parts import refit
from .goals import Goal
from .optimism import Optimism, optimism_of_shares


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
class _FittedRule:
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
    rule = rule or youden_cutoff(counts)
    fit_in: Callable[[Counts], _FittedRule]
    if goal:
        fit_in = partial(_fit_to_goal, rule=rule, goal=goal, risk_scale=risk_scale, prevalence=prevalence)
        apparent = fit_in(counts)
    else:
        fit_in = partial(_fit_to_sensitivities, rule=rule, sensitivities=_sensitivities(counts, rule))
        apparent = _FittedRule(rule, [part.thresholds.edges for part in rule.first.parts])

    with_both_classes = _with_both_classes(counts, rule)
    resampled_fits = []
    in_bag = []
    out_of_bag = []
    for resample in _resamples(counts, rule, apparent.rule, goal, bootstrap):
        # A resample that has lost a class, in all or in a group, gives no rule. A group may never have had both.
        if _with_both_classes(resample.counts, rule) != with_both_classes:
            continue
        fit = fit_in(resample.counts)
        resampled_fits.append(fit)
        in_bag.append(resample.counts.matrix(fit.rule).bare)
        out_of_bag.append(resample.out_of_bag(fit.rule))

    has_middle = any(fit.rule.has_middle for fit in resampled_fits) or any(matrix.equivocal for matrix in in_bag)
    return RuleBootstrap(
        edges=_edge_spreads(rule, apparent, resampled_fits),
        shares=optimism_of_shares(counts.matrix(apparent.rule), in_bag, out_of_bag, prevalence, has_middle),
        one_class=bootstrap.resamples - len(resampled_fits),
        unmet=sum(not fit.is_met for fit in resampled_fits),
    )


def _counts_by_part(counts: Counts, rule: Rule) -> list[Counts]:
    """The cases that each of the rule's thresholds on the score apply to."""
    if rule.by_group:
        return list(counts.in_groups(rule.by_group.groups).values())
    return [counts]


def _with_both_classes(counts: Counts, rule: Rule) -> list[bool]:
    """Whether each of the rule's groups, or else the whole of the cases, has both classes."""
    return [part.has_both_classes for part in _counts_by_part(counts, rule)]


def _fit_to_goal(
    counts: Counts, rule: Rule, goal: Goal, risk_scale: float | None, prevalence: float | None
) -> _FittedRule:
    """The rule that meets a goal. Each group has two edges, since one resample's cutoff may be another's band."""
    refitted = refit(counts, rule, goal, risk_scale, prevalence)
    edges: list[tuple[float, ...]] = [(part.thresholds.low, part.thresholds.high) for part in refitted.rule.first.parts]
    return _FittedRule(refitted.rule, edges, refitted.is_met)


def _sensitivities(counts: Counts, rule: Rule) -> list[list[float]]:
    """For each group, the share of its events beyond each of its edges, from the least like the event."""
    shares = []
    for cases, part in zip(_counts_by_part(counts, rule), rule.first.parts, strict=True):
        cuts = cases.edge_cuts(part.thresholds)
        shares.append([cases.tp[cut] / (cases.events or 1) for cut in cuts])
    return shares


def _fit_to_sensitivities(counts: Counts, rule: Rule, sensitivities: list[list[float]]) -> _FittedRule:
    """The rule with the fewest false alarms at each edge's sensitivity.

    Every edge is reported, but the rule keeps only the lowest and the highest, since its matrix needs no others.
    """
    outer = []
    edges = []
    for cases, part, levels in zip(_counts_by_part(counts, rule), rule.first.parts, sensitivities, strict=True):
        if not cases.has_both_classes:  # a group that has nothing to set its thresholds by
            edges.append(part.thresholds.edges)
            outer.append(part.thresholds)
            continue
        cuts = [_cut_at_sensitivity(cases, level) for level in levels]
        edges.append(tuple(sorted(cases.rule_at(cut, cut).low for cut in cuts)))
        outer.append(cases.rule_at(cuts[0], cuts[-1]))
    return _FittedRule(_with_thresholds(rule, outer), edges)


def _cut_at_sensitivity(counts: Counts, level: float) -> int:
    cut, _ = target_cut(counts, "sensitivity", level - 1e-12)  # so that a share which equals the level reaches it
    return cut


def _with_thresholds(rule: Rule, thresholds: list[Thresholds]) -> Rule:
    """The rule with new thresholds on its score, one set for each group."""
    first = replace(rule.by_group, rules=tuple(thresholds)) if rule.by_group else thresholds[0]
    if not rule.then:
        return first
    if rule.then.way == "equivocals" and not first.has_middle:  # the band has closed, and nobody is left to test
        return first
    return replace(rule.then, before=first)


def _resamples(
    counts: Counts, rule: Rule, apparent: Rule, goal: Goal | None, bootstrap: Bootstrap
) -> Iterator[_Resample]:
    """The resamples for a rule. Where scores are merged, they stay apart near the edges of the `apparent` rule."""
    if rule.columns or (goal and goal.is_about_alerts):
        return _resampled_rows(counts.rows_behind(rule), bootstrap)
    return _resampled_cells(merged(counts, counts.cuts(apparent.thresholds)), bootstrap)


def _resampled_cells(counts: Counts, bootstrap: Bootstrap) -> Iterator[_Resample]:
    """Resamples of the cases at each score, which are all that thresholds need and far quicker to draw than rows."""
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
    """Resamples of whole patients, each with their group and their second result."""
    sample = rows.sample
    for draws in bootstrap.batches(sample.units):
        # The share of each patient, or of each row of counts, that was not drawn.
        shares_left = left_out(sample.units, draws) / np.maximum(sample.units, 1)
        for drawn, share_left in zip(draws, shares_left, strict=True):
            if sample.patients is not None:
                share_left = share_left[sample.patients]
            unseen = CountedRows(Sample(sample.event, sampling=sample.weights * share_left), rows.readings)
            yield _Resample(Counts.of_rows(CountedRows(sample.redrawn(drawn), rows.readings)), unseen.matrix)


def _edge_spreads(rule: Rule, apparent: _FittedRule, resampled_fits: list[_FittedRule]) -> list[EdgeSpread]:
    """Each edge's spread. Two edges that are one cutoff in all the cases and in every resample have a single one."""
    spreads = []
    for place, part in enumerate(rule.first.parts):
        edges = apparent.edges[place]
        resampled = np.array([fit.edges[place] for fit in resampled_fits]).reshape(-1, len(edges))
        if edges[0] == edges[-1] and np.array_equal(resampled[:, 0], resampled[:, -1]):
            edges = edges[:1]
        for edge, values in zip(edges, resampled.T[: len(edges)], strict=True):
            spreads.append(EdgeSpread(_middle_95(edge, values), values, part.group))
    return spreads


def _middle_95(edge: float, resampled: Floats) -> Estimate:
    """The middle 95% of an edge's values, bounded by values that it really took."""
    if not len(resampled):
        return Estimate(edge)
    low, high = np.quantile(resampled, [0.025, 0.975], method="inverted_cdf")
    return Estimate(edge, float(low), float(high))
