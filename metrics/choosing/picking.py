"""What a marker that was picked from a ranking will do in new patients: each resample picks again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counting.counts import Counts, outranked
from ..counting.matrix import Matrix
from ..designs.design import Design, RowDesign
from ..designs.resampling import Bootstrap
from ..measures.ranking import Panel, Ranked, areas_in
from .choice import choose
from .goals import Goal
from .stability import Optimism, optimism

BATCH_CELLS = 150_000


@dataclass(frozen=True)
class Repicked:
    """`same` is the share of the resamples that picked the same marker, in the same direction."""

    auc: Optimism
    shares: dict[str, Optimism]
    same: float


@dataclass(frozen=True, eq=False)
class _Marker:
    """A marker in one direction: the panel's `rows` that have it, and the panel's `units` that its own are."""

    counts: Counts
    design: RowDesign
    scores: Floats
    rows: Flags
    units: Ints

    def resample(self, drawn: Ints, unseen: Floats) -> tuple[Counts, Counts]:
        """The cases that were drawn, and those that were not. `unseen` is the share of each of the panel's rows."""
        own, lower = self.design.sample, self.counts.lower_is_event
        times = drawn[self.units] * (own.cases if own.patients is None and own.repeats is not None else 1)
        again = replace(self.design, sample=own.redrawn(times))
        left = np.bincount(self.design.cells, own.weights * unseen[self.rows], 2 * len(self.scores))
        inside = Counts.tallied(self.scores, again.tallied(), lower, Design() if own.is_plain else again)
        return inside, Counts.tallied(self.scores, left, lower, Design())


def _marker(panel: Panel, marker: int, lower: bool) -> _Marker:
    values, patients = panel.of(marker, lower), panel.sample.patients
    rows = ~np.isnan(values)
    own, (scores, places) = panel.sample.take(rows), np.unique(values[rows] * (-1 if lower else 1), return_inverse=True)
    units = np.flatnonzero(rows) if patients is None else patients[rows]
    units = units if own.patients is None else np.unique(units)
    return _Marker(Counts.in_sample(own, values[rows], lower), RowDesign(places, len(scores), own), scores, rows, units)


def _picks(panel: Panel, place: int, bootstrap: Bootstrap) -> Iterator[tuple[int, bool, Ints, Floats]]:
    """Each resample's marker at this place, its direction, the units drawn, and the share of each row left out."""
    sample = panel.sample
    draws = bootstrap.draws(sample.units)
    while batch := list(islice(draws, 1 + BATCH_CELLS // len(sample.event))):
        areas = areas_in(panel, np.array([sample.redrawn(drawn).weights for drawn, _ in batch]))
        markers = np.argsort(-areas.max(axis=0).round(12), axis=0, kind="stable")[place - 1].tolist()
        for at, (marker, (drawn, left)) in enumerate(zip(markers, batch, strict=True)):
            share = left / np.maximum(sample.units, 1)
            lower = bool(areas[1, marker, at] > areas[0, marker, at])
            yield marker, lower, drawn, share if sample.patients is None else share[sample.patients]


def _area(counts: Counts) -> float:
    return float(outranked(counts.events_below, counts.non_events_below).sum()) / (counts.events * counts.non_events)


def repick(
    panel: Panel,
    picked: Ranked,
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
    marker_of = lru_cache(1 + 2_000_000 // len(panel.sample.event))(partial(_marker, panel))
    own, same, band = (picked.marker, picked.lower_is_event), 0, False
    in_own_units = bool(goal and (goal.term("centre") or goal.terms[0].name == "prevalence"))
    in_bag, out_of_bag, inside, outside = list[float](), list[float](), list[Matrix](), list[Matrix]()
    for marker, lower, drawn, unseen in _picks(panel, place, bootstrap):
        resample, left = marker_of(marker, lower).resample(drawn, unseen)
        if not resample.has_both_classes:
            continue
        same += (marker, lower) == own
        in_bag.append(_area(resample))
        out_of_bag += [_area(left)] if left.has_both_classes else []
        if goal and (not in_own_units or (marker, lower) == own):
            rule = choose(resample, goal, risk_scale, prevalence).rule
            band |= rule.is_band
            inside.append(resample.matrix(rule).bare)
            outside.append(left.matrix(rule))
    means = (float(np.mean(areas)) if areas else None for areas in (in_bag, out_of_bag))
    area = Optimism(picked.auc.value, next(means), next(means), len(in_bag) - len(out_of_bag))
    shares = {}
    if goal:
        counts = marker_of(*own).counts
        here = counts.matrix(choose(counts, goal, risk_scale, prevalence).rule)
        shares = optimism(here, inside, outside, prevalence, band)
    return Repicked(area, shares, same / bootstrap.resamples)
