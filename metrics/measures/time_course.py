"""A follow-up study along its time: the risk after each call, who was lost, and the ROC area at each horizon."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import Counts, running_total
from ..counts.short_decimals import multiples, round_step
from ..designs.censoring import FollowUp
from ..designs.design import RowDesign
from ..designs.sample import Sample
from ..progress import in_steps
from .areas import auc
from .definitions import zone_risk
from .estimate import Estimate, undefined

CALLS = ("negative", "equivocal", "positive")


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
    """One call's cases. `loss` is the chance of being lost before the horizon, were there no events. `at_risk` counts
    those still followed at each of `ticks`.
    """

    fates: Fates
    loss: Estimate
    ticks: list[float]
    at_risk: list[int]


@dataclass(frozen=True)
class AtHorizon:
    horizon: float
    events: int
    auc: Estimate


def _risk(sample: Sample) -> Estimate:
    if not sample.weights.any():
        return undefined("nobody was followed to the horizon")
    rows = RowDesign(np.zeros(len(sample.event), np.int64), 1, sample)
    return replace(zone_risk(Counts.tallied(np.zeros(1), rows.tallied(), False, rows).tally(()), 0), fraction=None)


def fates(sample: Sample) -> Fates:
    ends, horizon = sample.follow_up, sample.horizon
    assert ends
    each = (slice(None), sample.event, ends.competing & (ends.time <= horizon), sample.lost)
    cases, events, competing, lost = (int(sample.cases[rows].sum()) for rows in each)
    return Fates(horizon, cases, events, competing, lost, _risk(sample))


def _course(sample: Sample) -> Course:
    ends, horizon = sample.follow_up, sample.horizon
    assert ends
    # With the roles swapped, an event ends the watch for a loss, and does so first at a tied time.
    lost = ends.lost_by(horizon)
    sooner = np.where(ends.ended & (ends.time < horizon), np.nextafter(ends.time, -np.inf), ends.time)
    reverse = replace(sample, event=lost, follow_up=FollowUp(sooner, lost, np.zeros_like(lost)))
    loss = _risk(reverse if lost.any() else replace(reverse, follow_up=None))
    ticks = [float(tick) for tick in multiples(round_step(horizon / 6), 0, horizon) if tick < 0.93 * horizon] + [
        horizon
    ]
    followed = [int(sample.cases[ends.time >= tick].sum()) for tick in ticks]
    return Course(fates(sample), loss, ticks, followed)


def courses(sample: Sample, calls: Ints) -> dict[str, Course]:
    """For each call that some row gets; see `Rule.calls`. The losses are estimated within each."""
    return {name: _course(sample.take(calls == call)) for call, name in enumerate(CALLS) if (calls == call).any()}


def events_by(counts: Counts, times: Floats) -> list[Counts]:
    """For each time up to the horizon, the same weights with only the events by then as events. A call's share of
    events in them is its cumulative risk, which never falls and ends at its risk in `counts`.

    They are for drawing, and so are scaled to whole numbers, which are short to write.
    """
    rows = counts.design
    assert isinstance(rows, RowDesign) and rows.sample.follow_up
    event, scale = rows.sample.event, max(1e6, 100 * len(counts.scores)) / counts.total
    places, when, weights = rows.places[event], rows.sample.follow_up.time[event], rows.sample.weights[event]
    everyone, found = np.rint(scale * counts.cases_below).astype(np.int64), []
    for time in in_steps(times, "Following the cases"):
        events = np.rint(scale * running_total(np.bincount(places, weights * (when <= time), rows.width)))
        below = events.astype(np.int64)
        found.append(Counts(counts.scores, below, everyone - below, counts.lower_is_event))
    return found


def at_risk(sample: Sample, scores: Floats, lower_is_event: bool, times: list[float]) -> list[Counts]:
    """For each time, the cases that were still followed then, all counted as events."""
    assert sample.follow_up
    distinct, places = np.unique(-scores if lower_is_event else scores, return_inverse=True)
    followed = (np.bincount(places, sample.cases * (sample.follow_up.time >= time)) for time in times)
    none = np.zeros(len(distinct) + 1, np.int64)
    return [Counts(distinct, running_total(each.astype(np.int64)), none, lower_is_event) for each in followed]


def auc_by_horizon(sample: Sample, oriented: Floats) -> list[AtHorizon]:
    """At round horizons that have both classes, for as long as a twentieth of the rows are followed."""
    assert sample.follow_up
    far = float(np.quantile(sample.follow_up.time, 0.95))
    (scores, places), found = np.unique(oriented, return_inverse=True), []
    for horizon in in_steps(multiples(round_step(far / 16 or 1), 0, far)[1:-1].tolist(), "Trying each horizon"):
        rows = RowDesign(places, len(scores), sample.at_horizon(horizon))
        counts = Counts.tallied(scores, rows.tallied(), False, rows)
        if counts.has_both_classes:
            found.append(AtHorizon(horizon, counts.event_rows, auc(counts)))
    return found
