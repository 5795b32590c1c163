"""The searches for a single cutoff, each of which tries every cut."""

from fractions import Fraction

import numpy as np

from ..arrays import Floats, Ints
from ..counts.cumulative import BLOCK, Counts
from ..rules.thresholds import Thresholds
from .goal_kinds import BEST_BALANCE, OPTIMA, TARGETS, CutCalls, Optimum

_PREVALENCE_DIGITS = range(3, 16)
_NEAR_TIE = 1e-12  # as a share of the best value: rounding may have put cuts this close in the wrong order
_MOST_NEAR_TIES = 1000  # any more are true ties, and fractions would take seconds


def best_cuts(counts: Counts, optimum: Optimum, level: float = 0.0) -> Ints:
    """Every cut that reaches an optimum, ascending."""
    values = _objective_at_each_cut(counts, optimum, level)
    values[: min(counts.lowest_cut, len(values) - 1)] = -np.inf
    best = values.max()
    near_best: Ints = np.flatnonzero(values >= best - abs(best) * _NEAR_TIE)
    if not 1 < len(near_best) <= _MOST_NEAR_TIES:
        return near_best
    exact_level = Fraction(str(level))
    exact_values = [optimum.objective(_exact_calls(counts, cut), exact_level) for cut in near_best]
    return near_best.compress(np.array(exact_values) == max(exact_values))


def _objective_at_each_cut(counts: Counts, optimum: Optimum, level: float) -> Floats:
    """An objective at each cut from the first. It stops short where it needs a true positive and there is none."""
    stop = int(counts.events_below.searchsorted(counts.events)) if optimum.needs_true_positive else None
    events_below = counts.events_below[:stop]
    non_events_below = counts.non_events_below[:stop]
    values = np.empty(len(events_below))
    for start in range(0, len(values), BLOCK):
        block = slice(start, start + BLOCK)
        calls = CutCalls(
            tp=float(counts.events) - events_below[block],
            fp=float(counts.non_events) - non_events_below[block],
            events=counts.events,
            non_events=counts.non_events,
        )
        values[block] = optimum.objective(calls, level)
    return values


def _exact_calls(counts: Counts, cut: int) -> CutCalls:
    matrix = counts.matrix_at(cut, cut)
    return CutCalls(
        tp=Fraction(matrix.tp),
        fp=Fraction(matrix.fp),
        events=Fraction(counts.events),
        non_events=Fraction(counts.non_events),
    )


def youden_cutoff(counts: Counts) -> Thresholds:
    """Youden's cutoff: the one with the greatest sensitivity + specificity, and of several the most sensitive."""
    cut = int(best_cuts(counts, OPTIMA[BEST_BALANCE])[0])
    return counts.rule_at(cut, cut)


def target_shares(counts: Counts, name: str) -> Floats:
    """The share that one of the TARGETS is about, at each cut; or -1 where that share is undefined."""
    part, whole = TARGETS[name].fraction(counts)
    shares: Floats = np.divide(part, whole, out=np.full(len(part), -1.0), where=np.asarray(whole) > 0)
    shares[: counts.lowest_cut] = -1
    return shares


def target_cut(counts: Counts, name: str, level: float) -> tuple[int, bool]:
    """The best cut for one of the TARGETS, and whether it reaches the level. If none does, it is among the nearest."""
    rules_out = TARGETS[name].side == "out"
    shares = target_shares(counts, name)
    greatest = float(shares.max())
    cuts = np.flatnonzero(shares >= min(level, greatest))
    if rules_out:
        true_negatives = counts.non_events_below[cuts]
        cuts = cuts[true_negatives == true_negatives.max()]
    else:
        misses = counts.events_below[cuts]
        cuts = cuts[misses == misses.min()]
    cuts = cuts[shares[cuts] == shares[cuts].max()]
    # A PPV of 0 is the same with any number of false alarms, and an NPV of 0 with any number of misses.
    cut = cuts[0] if rules_out else cuts[-1]
    return int(cut), greatest >= level


def at_sensitivity(counts: Counts, level: float) -> Thresholds:
    """The cutoff with the fewest false alarms that finds at least this share of the events."""
    cut, _ = target_cut(counts, "sensitivity", level)
    return counts.rule_at(cut, cut)


def prevalence_cutoff(counts: Counts, risk_scale: float) -> Thresholds:
    """The cutoff at which a probability, on a scale from 0 to `risk_scale`, equals the prevalence.

    Where a lower score means the event, the score is the probability of no event. The cutoff is rounded to three
    digits, or to as many more as it takes to leave every call as it is.
    """
    predicted_class = counts.non_events if counts.lower_is_event else counts.events
    exact = Thresholds.cutoff(risk_scale * predicted_class / counts.total)
    roundings = (Thresholds.cutoff(float(f"{exact.low:.{digits}g}")) for digits in _PREVALENCE_DIGITS)
    return next((rule for rule in roundings if counts.cuts(rule) == counts.cuts(exact)), exact)


def capacity_cut(counts: Counts, share: float) -> int:
    """The cut that finds the most events, and then has the fewest false alarms, with at most this share positive."""
    is_within_capacity = (counts.tp + counts.fp) / counts.total <= share
    fewest_misses = counts.events_below[np.argmax(is_within_capacity)]
    return int(counts.events_below.searchsorted(fewest_misses, "right")) - 1
