"""What markers that were picked from a ranking will do in new patients: each resample picks again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..counts.cumulative import Counts, concordant_pairs
from ..counts.matrix import Matrix
from ..counts.merged_scores import merged
from ..designs.bundles import RESAMPLES_AT_ONCE, BundledDesign, Bundles
from ..designs.design import Design, RowDesign
from ..designs.resampling import Bootstrap, left_out
from ..designs.sample import Sample
from ..measures.marker_areas import MarkerPanel, RankedMarker
from ..progress import report_progress
from ..ridge_regression import Combined, refitted_risks
from ..rules.thresholds import Thresholds
from .goal_search import choose
from .goals import Goal
from .reranking import Reranking
from .rule_bootstrap import Optimism, optimism

BATCH_CELLS = 4_000_000


@dataclass(frozen=True)
class Repicked:
    """`same` is the share of the resamples that picked the same marker, in the same direction."""

    auc: Optimism
    shares: dict[str, Optimism]
    same: float


class _Marker:
    """A marker in one direction, in the panel's rows that have it."""

    def __init__(self, panel: MarkerPanel, marker: int, lower: bool) -> None:
        values = panel.of(marker, lower)
        self.whole, self.rows = panel.sample, ~np.isnan(values)
        self.scores, places = np.unique(values[self.rows] * (-1 if lower else 1), return_inverse=True)
        self.design = RowDesign(places, len(self.scores), panel.sample.take(self.rows))
        self.counts = Counts.tallied(self.scores, self.design.tallied(), lower, self.design)

    def by_rows(self, draws: Ints) -> Iterator[tuple[Counts, Counts]]:
        """The cases that each row of draws has, and those that it leaves out."""
        whole, own, lower = self.whole, self.design.sample, self.counts.lower_is_event
        of_rows = np.flatnonzero(self.rows) if whole.patients is None else whole.patients[self.rows]
        units = of_rows if own.patients is None else np.unique(of_rows)
        each = own.cases if own.patients is None and whole.patients is not None else 1
        for drawn, unseen in zip(draws, left_out(whole.units, draws) / np.maximum(whole.units, 1), strict=True):
            again = replace(self.design, sample=own.redrawn(drawn[units] * each))
            left = np.bincount(self.design.cells, own.weights * unseen[of_rows], 2 * len(self.scores))
            inside = Counts.tallied(self.scores, again.tallied(), lower, Design() if own.is_plain else again)
            yield inside, Counts.tallied(self.scores, left, lower, Design())

    def by_bundles(self, draws: Ints, bundles: Bundles, around: tuple[int, ...]) -> Iterator[tuple[Counts, Counts]]:
        source = merged(self.counts, around, bundles.part(self.rows))
        assert isinstance(source.design, BundledDesign)
        for at in range(0, len(draws), RESAMPLES_AT_ONCE):
            for cells, left, design in source.design.redrawn(draws[at : at + RESAMPLES_AT_ONCE]):
                yield source.with_cells(cells, design), source.with_cells(left, Design())


def _picks(
    panel: MarkerPanel, place: int, bootstrap: Bootstrap, bundles: Bundles | None
) -> Iterator[tuple[int, bool, Ints]]:
    """A marker, a direction, and the draws in which that stands at this place."""
    sample = panel.sample
    sizes = np.ones(bundles.size, np.int64) if bundles else sample.units
    ways = [
        Reranking(sample, values, bundles) for values in (panel.values, panel.values_if_lower) if values is not None
    ]
    for draws in bootstrap.batches(sizes, 1 + BATCH_CELLS // (bundles.size if bundles else len(sample.event))):
        times = draws if bundles else sample.weights_in(draws)
        found = [way(times) for way in ways]
        upward, downward = np.nan_to_num([found[0], 1 - found[-1]])
        markers = np.argsort(-np.maximum(upward, downward).round(12), axis=0, kind="stable")[place - 1]
        picks = 2 * markers + (downward > upward)[markers, np.arange(len(draws))]
        for pick in np.unique(picks).tolist():
            yield pick // 2, bool(pick % 2), draws[picks == pick]


def _area(counts: Counts) -> float:
    return float(concordant_pairs(counts.events_below, counts.non_events_below).sum()) / (
        counts.events * counts.non_events
    )


def repick(
    panel: MarkerPanel,
    picked: RankedMarker,
    place: int,
    bootstrap: Bootstrap,
    goal: Goal | None = None,
    risk_scale: float | None = None,
    prevalence: float | None = None,
) -> Repicked:
    """Each resample ranks the markers, takes the one at this `place` in its better direction, and chooses its rule for
    any `goal`. All that is judged in the cases which the resample left out.

    A goal that is in the picked marker's own units counts only in the resamples that pick that marker again.
    """
    own, same, band, bundles = (picked.marker, picked.lower_is_event), 0, False, Bundles.of(panel.sample)
    in_own_units = bool(goal and (goal.term("centre") or goal.terms[0].name == "prevalence"))
    in_bag, out_of_bag, inside, outside = list[float](), list[float](), list[Matrix](), list[Matrix]()

    def chosen(counts: Counts, goal: Goal) -> Thresholds:
        return choose(counts, goal, risk_scale, prevalence).rule

    for column, lower, draws in _picks(panel, place, bootstrap, bundles):
        marker, aim = _Marker(panel, column, lower), goal if not in_own_units or (column, lower) == own else None
        around = marker.counts.cuts(chosen(marker.counts, aim)) if aim and bundles else ()
        for resample, left in marker.by_bundles(draws, bundles, around) if bundles else marker.by_rows(draws):
            report_progress(len(in_bag) / bootstrap.resamples, "Resampling")
            if not resample.has_both_classes:
                continue
            same += (column, lower) == own
            in_bag.append(_area(resample))
            out_of_bag += [_area(left)] if left.has_both_classes else []
            if aim:
                rule = chosen(resample, aim)
                band |= rule.is_band
                inside.append(resample.matrix(rule).bare)
                outside.append(left.matrix(rule))
    area = Optimism(picked.auc.value, _mean(in_bag), _mean(out_of_bag), len(in_bag) - len(out_of_bag))
    shares = {}
    if goal:
        counts = _Marker(panel, *own).counts
        shares = optimism(counts.matrix(chosen(counts, goal)), inside, outside, prevalence, band)
    return Repicked(area, shares, same / bootstrap.resamples)


def repick_combination(sample: Sample, combined: Combined, bootstrap: Bootstrap) -> Repicked:
    """The ROC area of a combination whose markers each resample picks and fits again, in the cases that it left out.

    `same` is the mean share of the picked markers that a resample picked too. There are no `shares`: a rule is better
    judged on the cross-validated risks, since a resample's model spreads its risks too widely for the rule's edges.
    """
    pool = combined.pool
    assert pool
    reranking = Reranking(sample, pool.values, None)
    prevalence = float(np.average(sample.event, weights=sample.weights))
    kept: list[float] = []
    in_bag: list[float] = []
    out_of_bag: list[float] = []

    for draws in bootstrap.batches(sample.units):
        for drawn, picks in zip(draws, pool.picks(reranking(sample.weights_in(draws))), strict=True):
            report_progress(len(in_bag) / bootstrap.resamples, "Resampling")
            training = sample.redrawn(drawn)
            if not (training.weights[sample.event].any() and training.weights[~sample.event].any()):
                continue
            terms = pool.terms(combined.terms, picks, training.cases > 0)
            risks = refitted_risks(training, slice(None), terms, prevalence)
            resample, left = next(_Marker(MarkerPanel(sample, risks[None]), 0, False).by_rows(drawn[None]))
            kept.append(float(np.isin(picks, pool.sources).mean()))
            in_bag.append(_area(resample))
            if left.has_both_classes:
                out_of_bag.append(_area(left))

    cross_validated = _area(Counts.in_sample(sample, combined.risks))
    area = Optimism(cross_validated, _mean(in_bag), _mean(out_of_bag), len(in_bag) - len(out_of_bag))
    return Repicked(area, {}, _mean(kept) or 0.0)


def _mean(areas: list[float]) -> float | None:
    return float(np.mean(areas)) if areas else None
