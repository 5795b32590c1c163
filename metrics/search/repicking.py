"""What markers that were picked from a ranking will do in new patients: each resample picks again.

`draws` has the shape (resamples, units), and says how many times each resample draws each patient, case or bundle.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.merged_scores import merged
from ..designs.bundles import RESAMPLES_AT_ONCE, BundledDesign, Bundles
from ..designs.design import Design, RowDesign
from ..designs.resampling import Bootstrap, left_out
from ..designs.sample import Sample
from ..measures.areas import mann_whitney_area
from ..measures.marker_areas import MarkerPanel, RankedMarker
from ..progress import report_progress
from ..ridge_regression import CombinedMarkers, has_both_classes, refitted_risks
from ..rules.thresholds import Thresholds
from .goal_search import choose
from .goals import Goal
from .optimism import Optimism, optimism_of_shares
from .reranking import Reranking

_BATCH_CELLS = 4_000_000
_BEHIND_ALL = 2  # more than any area
_REACH = 2  # no resample moves an area by so many widths of its interval, which is about eight standard errors


@dataclass(frozen=True)
class Repicked:
    """The optimism of a pick's ROC area, and of the `shares` of its rule if there is a goal.

    `same` is the share of the resamples that picked the same marker, in the same direction.
    """

    auc: Optimism
    shares: dict[str, Optimism]
    same: float


class _Pick(NamedTuple):
    """A marker, by its place in a panel, and its direction."""

    marker: int
    lower_is_event: bool


class _ResampledCounts(NamedTuple):
    """The cases that a resample drew, and those that it left out."""

    in_bag: Counts
    out_of_bag: Counts


@dataclass
class _AreaLog:
    """The ROC areas of the resamples so far, and of the cases that each left out where those have both classes."""

    in_bag: list[float] = field(default_factory=list)
    out_of_bag: list[float] = field(default_factory=list)

    def add(self, resample: _ResampledCounts) -> None:
        self.in_bag.append(mann_whitney_area(resample.in_bag))
        if resample.out_of_bag.has_both_classes:
            self.out_of_bag.append(mann_whitney_area(resample.out_of_bag))

    def optimism(self, apparent: float | None) -> Optimism:
        return Optimism(
            apparent=apparent,
            in_bag=_mean(self.in_bag),
            out_of_bag=_mean(self.out_of_bag),
            undefined=len(self.in_bag) - len(self.out_of_bag),
            expected=_mean(self.out_of_bag),
        )


class _MarkerCases:
    """The cases that have one marker, which can be resampled by draws of the whole sample that they belong to."""

    def __init__(self, whole: Sample, values: Floats, lower_is_event: bool) -> None:
        self._whole = whole
        self._has_value = ~np.isnan(values)
        self._lower_is_event = lower_is_event
        scores = values[self._has_value]
        self._scores, places = np.unique(-scores if lower_is_event else scores, return_inverse=True)
        self._design = RowDesign(places, len(self._scores), whole.take(self._has_value))
        self.counts = self._counts_of(self._design.tallied(), self._design)

    def _counts_of(self, cells: Amounts, design: Design) -> Counts:
        return Counts.of_cells(self._scores, cells, self._lower_is_event, design)

    def resampled_by_rows(self, draws: Ints) -> Iterator[_ResampledCounts]:
        """The resample for each row of draws of the whole sample's patients or cases."""
        whole = self._whole
        sample = self._design.sample
        # The unit of the whole sample that each of the marker's rows is, or belongs to.
        row_units = np.flatnonzero(self._has_value) if whole.patients is None else whole.patients[self._has_value]
        units = row_units if sample.patients is None else np.unique(row_units)
        # Where no patient has the marker twice, its units are cases, and a patient who is drawn brings all of theirs.
        cases_in_unit = sample.cases if sample.patients is None and whole.patients is not None else 1

        shares_left_out = left_out(whole.units, draws) / np.maximum(whole.units, 1)
        for drawn, share_left_out in zip(draws, shares_left_out, strict=True):
            design = replace(self._design, sample=sample.redrawn(drawn[units] * cases_in_unit))
            in_bag = self._counts_of(design.tallied(), Design() if sample.is_plain else design)
            weights_left_out = sample.weights * share_left_out[row_units]
            cells_left_out = np.bincount(self._design.cells, weights_left_out, 2 * len(self._scores))
            yield _ResampledCounts(in_bag, self._counts_of(cells_left_out, Design()))

    def resampled_by_bundles(
        self, draws: Ints, bundles: Bundles, around: tuple[int, ...]
    ) -> Iterator[_ResampledCounts]:
        """The resample for each row of draws of the bundles, with the scores merged except `around` some cuts."""
        counts = merged(self.counts, around, bundles.part(self._has_value))
        assert isinstance(counts.design, BundledDesign)
        for start in range(0, len(draws), RESAMPLES_AT_ONCE):
            for resample in counts.design.redrawn(draws[start : start + RESAMPLES_AT_ONCE]):
                in_bag = counts.with_cells(resample.drawn, resample.design)
                yield _ResampledCounts(in_bag, counts.with_cells(resample.left_out, Design()))


@dataclass
class _RuleLog:
    """A goal, and the matrices of the rule that it came to in each resample so far: there, and in what was left out."""

    goal: Goal
    risk_scale: float | None
    prevalence: float | None
    in_bag: list[Matrix] = field(default_factory=list)
    out_of_bag: list[Matrix] = field(default_factory=list)
    has_band: bool = False

    def rule_for(self, counts: Counts) -> Thresholds:
        return choose(counts, self.goal, self.risk_scale, self.prevalence).rule

    def add(self, resample: _ResampledCounts) -> None:
        rule = self.rule_for(resample.in_bag)
        self.has_band |= rule.is_band
        self.in_bag.append(resample.in_bag.matrix(rule).bare)
        self.out_of_bag.append(resample.out_of_bag.matrix(rule))

    def optimism(self, counts: Counts) -> dict[str, Optimism]:
        """Each share's optimism, for the rule that the goal comes to in all these cases."""
        apparent = counts.matrix(self.rule_for(counts))
        return optimism_of_shares(apparent, self.in_bag, self.out_of_bag, self.prevalence, self.has_band)


def repick(
    panel: MarkerPanel,
    ranking: Sequence[RankedMarker],
    place: int,
    bootstrap: Bootstrap,
    goal: Goal | None = None,
    risk_scale: float | None = None,
    prevalence: float | None = None,
) -> Repicked:
    """The optimism of having picked the marker at this `place`, from 1, in the panel's `ranking`.

    Each resample ranks the markers, takes the one at that place in its better direction, and chooses its rule for any
    `goal`. All that is judged in the cases which the resample left out. A goal that is in the picked marker's own units
    counts only in the resamples that pick that marker again.
    """
    picked = ranking[place - 1]
    original = _Pick(picked.marker, picked.lower_is_event)
    bundles = Bundles.of(panel.sample)
    areas = _AreaLog()
    rules = _RuleLog(goal, risk_scale, prevalence) if goal else None
    times_same = 0

    for pick, draws in _picks_at_place(panel, ranking, place, bootstrap, bundles):
        cases = _cases_of(panel, pick)
        applicable_rules = rules
        if goal and goal.is_in_score_units and pick != original:
            applicable_rules = None
        for resample in _resamples(cases, draws, bundles, applicable_rules):
            report_progress(len(areas.in_bag) / bootstrap.resamples, "Resampling")
            if not resample.in_bag.has_both_classes:
                continue
            areas.add(resample)
            if applicable_rules:
                applicable_rules.add(resample)
            if pick == original:
                times_same += 1

    shares = rules.optimism(_cases_of(panel, original).counts) if rules else {}
    return Repicked(areas.optimism(picked.auc.value), shares, same=times_same / bootstrap.resamples)


def _cases_of(panel: MarkerPanel, pick: _Pick) -> _MarkerCases:
    return _MarkerCases(panel.sample, panel.of(pick.marker, pick.lower_is_event), pick.lower_is_event)


def _resamples(
    cases: _MarkerCases, draws: Ints, bundles: Bundles | None, rules: _RuleLog | None
) -> Iterator[_ResampledCounts]:
    """A marker's resamples. With bundles its scores are merged, but not near the edges of any goal's rule."""
    if not bundles:
        return cases.resampled_by_rows(draws)
    around = cases.counts.cuts(rules.rule_for(cases.counts)) if rules else ()
    return cases.resampled_by_bundles(draws, bundles, around)


def _rivals(ranking: Sequence[RankedMarker], place: int) -> range:
    """The places, from 0, of the markers that a resample could rank at a `place`, which counts from 1.

    They lie between the nearest gaps in the ranking that no marker on either side can reach across.
    """
    areas = np.array([(marker.auc.value or 0) - _BEHIND_ALL * marker.few_cases for marker in ranking])
    reaches = _REACH * np.array([(marker.auc.high or 1) - (marker.auc.low or 0) for marker in ranking])
    lowest_before = np.minimum.accumulate(areas - reaches)[:-1]
    highest_after = np.maximum.accumulate((areas + reaches)[::-1])[::-1][1:]
    gaps = np.r_[0, 1 + np.flatnonzero(lowest_before > highest_after), len(ranking)]
    return range(gaps[gaps < place].max(), gaps[gaps >= place].min())


def _picks_at_place(
    panel: MarkerPanel, ranking: Sequence[RankedMarker], place: int, bootstrap: Bootstrap, bundles: Bundles | None
) -> Iterator[tuple[_Pick, Ints]]:
    """For each batch of resamples, each pick that some of them rank at this place, with those resamples' draws."""
    sample = panel.sample
    rival_places = _rivals(ranking, place)
    rivals = sorted((ranking[rival] for rival in rival_places), key=lambda rival: rival.marker)
    markers = [rival.marker for rival in rivals]
    reranking = Reranking(sample, [panel.values[marker] for marker in markers], bundles)
    reranking_if_lower = None
    if panel.values_if_lower is not None:
        reranking_if_lower = Reranking(sample, [panel.values_if_lower[marker] for marker in markers], bundles)
    are_few = np.array([rival.few_cases for rival in rivals])
    unit_sizes = np.ones(bundles.size, np.int64) if bundles else sample.units
    cells_in_resample = bundles.size if bundles else len(sample.event)

    for draws in bootstrap.batches(unit_sizes, 1 + _BATCH_CELLS // cells_in_resample):
        times = draws if bundles else sample.weights_in(draws)
        areas = reranking.areas(times)
        areas_if_lower = reranking_if_lower.areas(times) if reranking_if_lower else areas
        upward = np.nan_to_num(areas)
        downward = np.nan_to_num(1 - areas_if_lower)
        picks = _pick_in_each_resample(upward, downward, are_few, place - rival_places.start)
        for pick in sorted(set(picks)):
            yield _Pick(markers[pick.marker], pick.lower_is_event), draws[[other == pick for other in picks]]


def _pick_in_each_resample(upward: Floats, downward: Floats, are_few: Flags, place: int) -> list[_Pick]:
    """The pick at a place, from 1, by the markers' areas in each direction. Those are shaped (markers, resamples).

    The markers that rest on few cases in the sample itself come last in every resample.
    """
    strengths = np.maximum(upward, downward).round(12)  # rounding errors must not break ties
    strengths[are_few] -= _BEHIND_ALL
    markers = np.argsort(-strengths, axis=0, kind="stable")[place - 1]
    resamples = np.arange(len(markers))
    is_lower = downward[markers, resamples] > upward[markers, resamples]
    return [_Pick(marker, lower) for marker, lower in zip(markers.tolist(), is_lower.tolist(), strict=True)]


def repick_combination(sample: Sample, combined: CombinedMarkers, bootstrap: Bootstrap) -> Repicked:
    """The ROC area of a combination whose markers each resample picks and fits again, in the cases that it left out.

    `same` is the mean share of the picked markers that a resample picked too. There are no `shares`: a rule is better
    judged on the cross-validated risks, since a resample's model spreads its risks too widely for the rule's edges.
    """
    pool = combined.pool
    assert pool
    reranking = Reranking(sample, pool.values)
    prevalence = float(np.average(sample.event, weights=sample.weights))
    areas = _AreaLog()
    shares_kept: list[float] = []

    for draws in bootstrap.batches(sample.units):
        picks_by_resample = pool.picks(reranking.areas(sample.weights_in(draws)))
        for drawn, picks in zip(draws, picks_by_resample, strict=True):
            report_progress(len(areas.in_bag) / bootstrap.resamples, "Resampling")
            training = sample.redrawn(drawn)
            if not has_both_classes(training):
                continue
            terms = pool.terms(combined.terms, picks, training.cases > 0)
            risks = refitted_risks(training, slice(None), terms, prevalence)
            (resample,) = _MarkerCases(sample, risks, lower_is_event=False).resampled_by_rows(drawn[None])
            areas.add(resample)
            shares_kept.append(float(np.isin(picks, pool.sources).mean()))

    cross_validated = mann_whitney_area(Counts.in_sample(sample, combined.risks))
    return Repicked(areas.optimism(cross_validated), shares={}, same=_mean(shares_kept) or 0.0)


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None
