"""Whether the cases have changed over time. No rule is involved, so no choice of cutoff can make or hide a drift."""

from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import Grouping

EVERYONE = m.EVENTS + m.NON_EVENTS
MEASURES = {
    "called_positive": m.Share("Called positive", "Positive calls, over all cases", ("tp", "fp"), EVERYONE, "no cases"),
    "prevalence": m.Share("Prevalence", "Events, over all cases", m.EVENTS, EVERYONE, "no cases"),
    "sensitivity": m.MEASURES["sensitivity"],
    "ppv": m.MEASURES["ppv"],
}
_THREE_LOOKS = 2.3939798 / 1.9599640  # Bonferroni's widening of a 95% interval, for three comparisons
_SHORTER_HORIZONS = (0.75, 0.5, 0.25, 0.1)  # as shares of the study's own


@dataclass(frozen=True, eq=False)
class Drift:
    """The periods before `turn` against the rest, which halves the cases as nearly as can be.

    `earlier` and `later` count everyone who was tested. The next three are 1 for a rise beyond chance, -1 for a fall,
    and else 0. Scores are in their own units. With follow-up, the outcomes were compared at the `horizon`; it is None
    where a half was followed too briefly to compare them at all.
    """

    turn: int
    earlier: m.Counts
    later: m.Counts
    prevalence: int
    event_scores: int
    non_event_scores: int
    horizon: float | None


def _way(found: m.Estimate, null: float) -> int:
    if found.value is None or found.low is None or found.high is None:
        return 0
    gap = found.value - null
    reach = found.value - found.low if gap > 0 else found.high - found.value
    return int(np.sign(gap)) * bool(abs(gap) > _THREE_LOOKS * reach)


def as_tested(cases: Cases) -> Cases:
    """The cases with no weights for missing outcomes. Only their scores and calls count, which are known for all."""
    if not cases.sample.is_reweighted:
        return cases
    return replace(cases, sample=replace(cases.sample, follow_up=None, verification=None))


def _at_horizon(cases: Cases, horizon: float) -> Cases:
    sample = cases.sample.at_horizon(horizon)
    return replace(cases, sample=sample, outcomes=replace(cases.outcomes, event=sample.event))


def _is_well_followed(cases: Cases, rows: m.Flags) -> bool:
    """Whether most of these cases have an outcome at the horizon, and some were followed right up to it."""
    return 2 * cases.size(rows & cases.sample.lost) <= cases.size(rows) and cases.counts_in(rows).total > 0


def _at_common_horizon(cases: Cases, halves: tuple[m.Flags, m.Flags]) -> Cases | None:
    """The cases at the longest horizon to which both halves were well followed, or None if there is no such horizon.

    Those who entered late have had less time. Outcomes beyond it would rest on a few of them, or on none.
    """
    if all(_is_well_followed(cases, rows) for rows in halves):
        return cases
    if not cases.sample.follow_up:
        return None
    for share in _SHORTER_HORIZONS:
        sooner = _at_horizon(cases, float(f"{share * cases.sample.horizon:.2g}"))
        if all(_is_well_followed(sooner, rows) for rows in halves):
            return sooner
    return None


def _own_weights(cases: Cases, halves: tuple[m.Flags, m.Flags]) -> m.Floats | None:
    """Each row's weight, where a case stands only for those of its own half who were lost or not verified."""
    if not cases.sample.is_reweighted:
        return cases.sample.sampling
    weights = np.zeros(len(cases.used))
    for rows in halves:
        half = replace(cases.sample, event=cases.outcomes.event).take(rows)
        weights[rows] = half.with_fixed_weights.sampling
    return weights


def _score_shift(cases: Cases, weights: m.Floats | None, rows: m.Flags, is_later: m.Flags) -> int:
    """Which way the scores of these rows moved. The chance that a later case outscores an earlier one is a ROC area."""
    if weights is not None:
        rows = rows & (weights > 0)
    if not ((rows & is_later).any() and (rows & ~is_later).any()):
        return 0
    by_time = m.Sample(is_later, cases.repeats, weights, cases.sample.patients).take(rows)
    return _way(m.areas(m.Counts.in_sample(by_time, cases.scores.values[rows])).auc, 0.5)


def _prevalence_shift(cases: Cases, halves: tuple[m.Flags, m.Flags]) -> int:
    then, now = (MEASURES["prevalence"](cases.counts_in(rows).matrix_at(0, 0)) for rows in halves)
    return _way(m.difference(now, then, 0), 0)


def drift(cases: Cases, periods: Grouping) -> Drift | None:
    """How the later half of the dated cases differs from the earlier, or None where they all lie in one period."""
    dated = cases.used & (periods.codes < periods.ordered)
    repeats = None if cases.repeats is None else cases.repeats[dated]
    below = np.bincount(periods.codes[dated], repeats).cumsum()
    if len(below) < 2:
        return None
    turn = 1 + int(np.abs(below[:-1] - below[-1] / 2).argmin())
    is_later = periods.codes >= turn
    halves = (dated & ~is_later, dated & is_later)
    earlier, later = (as_tested(cases).counts_in(rows) for rows in halves)
    followed = _at_common_horizon(cases, halves)
    if followed is None:
        return Drift(turn, earlier, later, 0, 0, 0, horizon=None)
    weights = _own_weights(followed, halves)
    event = followed.outcomes.event
    return Drift(
        turn,
        earlier,
        later,
        prevalence=_prevalence_shift(followed, halves),
        event_scores=_score_shift(followed, weights, dated & event, is_later),
        non_event_scores=_score_shift(followed, weights, dated & ~event, is_later),
        horizon=followed.sample.horizon,
    )
