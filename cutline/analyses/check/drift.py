"""Whether the cases have changed over time. No rule is involved, so no choice of cutoff can make or hide a drift."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import Grouping

_WIDENING_FOR_THREE = 2.3939798 / 1.9599640  # Bonferroni's, of a 95% interval, for three comparisons
_SHORTER_HORIZONS = (0.75, 0.5, 0.25, 0.1)  # as shares of the study's own

Halves = tuple[m.Flags, m.Flags]  # the rows of the earlier half, and those of the later


class Shift(IntEnum):
    """Which way something moved from the earlier half to the later, by more than chance explains."""

    FALL = -1
    NONE = 0
    RISE = 1


@dataclass(frozen=True, eq=False)
class Drift:
    """The periods before `turn` against the rest, which halves the cases as nearly as can be.

    `earlier` and `later` count everyone who was tested. Scores rise or fall in their own units. With follow-up, the
    outcomes were compared at the `horizon`; it is None where a half was followed too briefly to compare them at all.
    """

    turn: int
    earlier: m.Counts
    later: m.Counts
    horizon: float | None = None
    prevalence: Shift = Shift.NONE
    event_scores: Shift = Shift.NONE
    non_event_scores: Shift = Shift.NONE


def drift(cases: Cases, periods: Grouping) -> Drift | None:
    """How the later half of the dated cases differs from the earlier, or None where they all lie in one period."""
    dated = cases.used & (periods.codes < periods.ordered)
    repeats = None if cases.repeats is None else cases.repeats[dated]
    cases_so_far = np.bincount(periods.codes[dated], repeats).cumsum()
    if len(cases_so_far) < 2:
        return None
    turn = 1 + int(np.abs(cases_so_far[:-1] - cases_so_far[-1] / 2).argmin())
    is_later = periods.codes >= turn
    halves = (dated & ~is_later, dated & is_later)
    earlier, later = map(as_tested(cases).counts_in, halves)

    followed = _at_common_horizon(cases, halves)
    if followed is None:
        return Drift(turn, earlier, later)
    weights = _weights_within_halves(followed, halves)
    event = followed.outcomes.event
    return Drift(
        turn,
        earlier,
        later,
        horizon=followed.sample.horizon,
        prevalence=_prevalence_shift(followed, halves),
        event_scores=_score_shift(followed, weights, dated & event, is_later),
        non_event_scores=_score_shift(followed, weights, dated & ~event, is_later),
    )


def as_tested(cases: Cases) -> Cases:
    """The cases with no weights for missing outcomes. Only their scores and calls count, which are known for all."""
    if not cases.sample.is_reweighted:
        return cases
    return replace(cases, sample=replace(cases.sample, follow_up=None, verification=None))


def _at_common_horizon(cases: Cases, halves: Halves) -> Cases | None:
    """The cases at the longest horizon to which both halves were well followed, or None if there is no such horizon.

    Those who entered late have had less time. Outcomes beyond it would rest on a few of them, or on none.
    """
    if all(_is_well_followed(cases, rows) for rows in halves):
        return cases
    if not cases.sample.follow_up:
        return None
    for share in _SHORTER_HORIZONS:
        round_horizon = float(f"{share * cases.sample.horizon:.2g}")
        sooner = _at_horizon(cases, round_horizon)
        if all(_is_well_followed(sooner, rows) for rows in halves):
            return sooner
    return None


def _at_horizon(cases: Cases, horizon: float) -> Cases:
    sample = cases.sample.at_horizon(horizon)
    return replace(cases, sample=sample, outcomes=replace(cases.outcomes, event=sample.event))


def _is_well_followed(cases: Cases, rows: m.Flags) -> bool:
    """Whether most of these cases have an outcome at the horizon, and some were followed right up to it."""
    return 2 * cases.size(rows & cases.sample.lost) <= cases.size(rows) and cases.counts_in(rows).total > 0


def _weights_within_halves(cases: Cases, halves: Halves) -> m.Floats | None:
    """Each row's weight, where a case stands only for those of its own half who were lost or not verified."""
    if not cases.sample.is_reweighted:
        return cases.sample.sampling
    weights = np.zeros(len(cases.used))
    for rows in halves:
        half = replace(cases.sample, event=cases.outcomes.event).take(rows)
        weights[rows] = half.with_fixed_weights.sampling
    return weights


def _prevalence_shift(cases: Cases, halves: Halves) -> Shift:
    earlier_rows, later_rows = halves
    earlier = m.PREVALENCE(cases.counts_in(earlier_rows).matrix_at(0, 0))
    later = m.PREVALENCE(cases.counts_in(later_rows).matrix_at(0, 0))
    return _shift_from(0, m.difference(later, earlier, 0))


def _score_shift(cases: Cases, weights: m.Floats | None, rows: m.Flags, is_later: m.Flags) -> Shift:
    """Which way the scores of these rows moved. The chance that a later case outscores an earlier one is a ROC area."""
    if weights is not None:
        rows = rows & (weights > 0)
    if is_later[rows].all() or not is_later[rows].any():
        return Shift.NONE
    later_as_event = m.Sample(is_later, cases.repeats, weights, cases.sample.patients).take(rows)
    counts = m.Counts.in_sample(later_as_event, cases.scores.values[rows])
    return _shift_from(0.5, m.areas(counts).auc)


def _shift_from(no_change: float, estimate: m.Estimate) -> Shift:
    """The side of `no_change` on which an estimate's whole interval lies, once widened for three comparisons."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return Shift.NONE
    if estimate.value - no_change > _WIDENING_FOR_THREE * (estimate.value - estimate.low):
        return Shift.RISE
    if no_change - estimate.value > _WIDENING_FOR_THREE * (estimate.high - estimate.value):
        return Shift.FALL
    return Shift.NONE
