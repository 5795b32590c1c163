"""A follow-up study along its time: the risk after each result, who was lost, and the ROC area at each horizon."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..counts.cumulative import Counts, running_total
from ..counts.short_decimals import multiples, round_step
from ..designs.censoring import FollowUp
from ..designs.design import RowDesign
from ..designs.sample import Sample
from ..progress import in_parallel, in_steps
from .areas import auc
from .definitions import zone_risk
from .estimate import Estimate, undefined

_TICKS = 6  # about as many on an axis of time
_LAST_TICK = 0.93  # as a share of the horizon; a later one would crowd the horizon's own
_HORIZONS = 16  # about as many are tried
_STILL_FOLLOWED = 0.05  # the share of the rows that outlast the longest horizon that is tried


@dataclass(frozen=True)
class Fates:
    """The cases that had the event, had a competing one or were lost, by the horizon. `risk` is Aalen-Johansen's."""

    horizon: float
    cases: int
    events: int
    competing: int
    lost: int
    risk: Estimate


@dataclass(frozen=True)
class Course:
    """The follow-up of the cases with one result.

    `loss` is the chance of being lost before the horizon, were there no events. `at_risk` counts those who were still
    followed at each of the `ticks`.
    """

    fates: Fates
    loss: Estimate
    ticks: list[float]
    at_risk: list[int]


@dataclass(frozen=True)
class AtHorizon:
    """The number of events by one horizon, and the ROC area for them."""

    horizon: float
    events: int
    auc: Estimate


def _follow_up(sample: Sample) -> FollowUp:
    assert sample.follow_up
    return sample.follow_up


def _size(sample: Sample, rows: Flags) -> int:
    return int(sample.cases[rows].sum())


def _risk(sample: Sample) -> Estimate:
    """The weighted share of events in a whole sample, which is counted as if all its rows had one score."""
    if not sample.weights.any():
        return undefined("nobody was followed to the horizon")
    design = RowDesign(np.zeros(len(sample.event), np.int64), 1, sample)
    counts = Counts.of_cells(np.zeros(1), design.tallied(), False, design)
    return replace(zone_risk(counts.tally(()), 0), fraction=None)


def fates(sample: Sample) -> Fates:
    """What became of a followed sample's cases by its horizon."""
    follow_up = _follow_up(sample)
    return Fates(
        horizon=sample.horizon,
        cases=int(sample.cases.sum()),
        events=_size(sample, sample.event),
        competing=_size(sample, follow_up.competing & (follow_up.time <= sample.horizon)),
        lost=_size(sample, sample.lost),
        risk=_risk(sample),
    )


def _chance_of_loss(sample: Sample) -> Estimate:
    """The reverse Kaplan-Meier estimate, in which a loss is the event and an event ends the watch for one."""
    follow_up = _follow_up(sample)
    lost = follow_up.lost_by(sample.horizon)
    if not lost.any():
        return _risk(replace(sample, event=lost, follow_up=None))
    # At a tied time, an event comes before a loss.
    ended_early = follow_up.ended & (follow_up.time < sample.horizon)
    times = np.where(ended_early, np.nextafter(follow_up.time, -np.inf), follow_up.time)
    return _risk(replace(sample, event=lost, follow_up=FollowUp(times, lost, np.zeros_like(lost))))


def _ticks(horizon: float) -> list[float]:
    """Round times from zero, and then the horizon."""
    round_times = multiples(round_step(horizon / _TICKS), 0, horizon)
    return [*(float(time) for time in round_times if time < _LAST_TICK * horizon), horizon]


def _course(sample: Sample, rows: Flags) -> Course:
    ticks = _ticks(sample.horizon)
    if not rows.any():
        unknown = undefined("no cases")
        nobody = Fates(sample.horizon, cases=0, events=0, competing=0, lost=0, risk=unknown)
        return Course(nobody, loss=unknown, ticks=ticks, at_risk=[0] * len(ticks))
    part = sample.take(rows)
    followed = [_size(part, _follow_up(part).time >= tick) for tick in ticks]
    return Course(fates(part), loss=_chance_of_loss(part), ticks=ticks, at_risk=followed)


def courses(sample: Sample, zones: Ints, even_if_empty: Iterable[int] = ()) -> dict[int, Course]:
    """The course of each zone that some row is in, by the zone's place. The losses are estimated within each."""
    places = {*np.flatnonzero(np.bincount(zones)).tolist(), *even_if_empty}
    return {place: _course(sample, zones == place) for place in sorted(places)}


def events_by(counts: Counts, times: Floats) -> list[Counts]:
    """For each time up to the horizon, counts with the same weights in which only the events by then are events.

    A zone's share of events in them is its cumulative risk, which never falls and ends at its risk in `counts`. They
    are for drawing, and so are scaled to whole numbers, which are short to write.
    """
    design = counts.design
    assert isinstance(design, RowDesign)
    sample = design.sample
    event_places = design.places[sample.event]
    event_times = _follow_up(sample).time[sample.event]
    event_weights = sample.weights[sample.event]
    scale = max(1e6, 100 * len(counts.scores)) / counts.total
    cases_below = np.rint(scale * counts.cases_below).astype(np.int64)

    by_time = []
    for time in in_steps(times, "Following the cases"):
        events = np.bincount(event_places, event_weights * (event_times <= time), design.width)
        events_below = np.rint(scale * running_total(events)).astype(np.int64)
        by_time.append(Counts(counts.scores, events_below, cases_below - events_below, counts.lower_is_event))
    return by_time


def at_risk(sample: Sample, scores: Floats, lower_is_event: bool, times: list[float]) -> list[Counts]:
    """For each time, the cases that were still followed then, all counted as events."""
    distinct, places = np.unique(-scores if lower_is_event else scores, return_inverse=True)
    no_non_events = np.zeros(len(distinct) + 1, np.int64)
    by_time = []
    for time in times:
        followed = np.bincount(places, sample.cases * (_follow_up(sample).time >= time)).astype(np.int64)
        by_time.append(Counts(distinct, running_total(followed), no_non_events, lower_is_event))
    return by_time


def auc_by_horizon(sample: Sample, oriented: Floats) -> list[AtHorizon]:
    """The ROC area at round horizons that have both classes, for as long as a twentieth of the rows are followed."""
    longest = float(np.quantile(_follow_up(sample).time, 1 - _STILL_FOLLOWED))
    horizons = multiples(round_step(longest / _HORIZONS or 1), 0, longest)[1:-1].tolist()
    order = oriented.argsort()  # so that each horizon reads its arrays of scores in order
    sample = sample.take(order)
    scores, places = np.unique(oriented[order], return_inverse=True)

    def area_at(horizon: float) -> AtHorizon | None:
        design = RowDesign(places, len(scores), sample.at_horizon(horizon))
        counts = Counts.of_cells(scores, design.tallied(), False, design)
        if not counts.has_both_classes:
            return None
        return AtHorizon(horizon, events=counts.event_rows, auc=auc(counts))

    return [area for area in in_parallel(area_at, horizons, "Trying each horizon") if area]
