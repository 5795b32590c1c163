"""Goals for a single cutoff, and the search over every cut."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from ..arrays import Amounts, Floats, Ints
from ..counts.cumulative import BLOCK, Counts
from ..rules.thresholds import Thresholds

# Written with arithmetic alone, an objective runs on floats for speed and on fractions to settle near ties.
Objective = Callable[[Any, Any, Any, Any, Any], Any]


@dataclass(frozen=True)
class Optimum:
    """The greatest `objective(tp, fp, events, non_events, parameter)`."""

    words: str
    objective: Objective
    needs_true_positive: bool = False


@dataclass(frozen=True)
class Target:
    """A share that must reach a level. Ruling out then takes the most true negatives, ruling in the most true
    positives. `fraction(counts)` gives the share's two sides at each cut; `measure` names it over all cases.
    """

    words: str
    side: Literal["out", "in"]
    measure: str
    fraction: Callable[[Counts], tuple[Amounts, Amounts | float]]


OPTIMA = {
    "youden": Optimum("The greatest sensitivity + specificity (Youden)", lambda tp, fp, p, n, _: tp * n - fp * p),
    "closest-corner": Optimum(
        "The ROC point nearest the perfect corner", lambda tp, fp, p, n, _: -(((p - tp) / p) ** 2) - (fp / n) ** 2
    ),
    "g-mean": Optimum("The greatest G-mean", lambda tp, fp, p, n, _: tp * (n - fp)),
    "f1": Optimum("The greatest F1", lambda tp, fp, p, n, _: tp / (tp + fp + p)),
    "equal-sens-spec": Optimum(
        "Sensitivity = specificity", lambda tp, fp, p, n, _: -abs(tp * n - (n - fp) * p), needs_true_positive=True
    ),
    "equal-precision-recall": Optimum(
        "Precision = recall", lambda tp, fp, p, n, _: -abs(tp * (p - tp - fp)) / (tp + fp), needs_true_positive=True
    ),
    "cost": Optimum("A miss is {} times as bad as a false alarm", lambda tp, fp, p, n, r: -r * (p - tp) - fp),
}

TARGETS = {
    "sensitivity": Target("Sensitivity at least {}", "out", "rule_out_sensitivity", lambda c: (c.tp, c.events)),
    "npv": Target("NPV at least {}", "out", "npv", lambda c: (c.non_events_below, c.cases_below)),
    "specificity": Target(
        "Specificity at least {}", "in", "rule_in_specificity", lambda c: (c.non_events_below, c.non_events)
    ),
    "ppv": Target("PPV at least {}", "in", "ppv", lambda c: (c.tp, c.tp + c.fp)),
}


def best_cuts(counts: Counts, name: str, parameter: float = 0.0) -> Ints:
    """Every cut that reaches the optimum, ascending. The last cut calls nobody positive."""
    goal = OPTIMA[name]
    stop = int(counts.events_below.searchsorted(counts.events)) if goal.needs_true_positive else None
    events, non_events = counts.events_below[:stop], counts.non_events_below[:stop]
    values = np.empty(len(events))
    for start in range(0, len(values), BLOCK):
        piece = slice(start, start + BLOCK)
        tp, fp = float(counts.events) - events[piece], float(counts.non_events) - non_events[piece]
        values[piece] = goal.objective(tp, fp, counts.events, counts.non_events, parameter)
    near: Ints = np.flatnonzero(values >= values.max() - abs(values.max()) * 1e-12)
    if not 1 < len(near) <= 1000:  # so many near ties are true ties, and fractions would take seconds
        return near
    matrices, ratio = [counts.matrix_at(cut, cut) for cut in near], Fraction(str(parameter))
    classes = Fraction(counts.events), Fraction(counts.non_events)
    exact = [goal.objective(Fraction(at.tp), Fraction(at.fp), *classes, ratio) for at in matrices]
    return near.compress(np.array(exact) == max(exact))


def target_values(counts: Counts, name: str) -> Floats:
    """The target's share at each cut, or -1 where it is undefined."""
    part, whole = TARGETS[name].fraction(counts)
    values: Floats = np.divide(part, whole, out=np.full(len(part), -1.0), where=np.asarray(whole) > 0)
    return values


def target_cut(counts: Counts, name: str, level: float) -> tuple[int, bool]:
    """The best cut that meets the level, and True; or the best of those nearest to it, and False."""
    values = target_values(counts, name)
    greatest = float(values.max())
    meeting = np.flatnonzero(values >= min(level, greatest))
    gain = counts.non_events_below[meeting] if TARGETS[name].side == "out" else -counts.events_below[meeting]
    best = meeting[gain == gain.max()]
    # A PPV of 0 is the same with any number of false alarms, and an NPV of 0 with any number of misses.
    best = best[values[best] == values[best].max()]
    return int(best[0 if TARGETS[name].side == "out" else -1]), greatest >= level


def at_sensitivity(counts: Counts, level: float) -> Thresholds:
    """The cutoff with the fewest false alarms that finds at least this share of the events."""
    cut, _ = target_cut(counts, "sensitivity", level)
    return counts.rule_at(cut, cut)


def prevalence_cutoff(counts: Counts, risk_scale: float) -> Thresholds:
    events = counts.non_events if counts.lower_is_event else counts.events
    return Thresholds.cutoff(risk_scale * events / counts.total)


def capacity_cut(counts: Counts, share: float) -> int:
    """The most events found, then the fewest false alarms, with at most this share of the cases called positive."""
    first = int(np.argmax((counts.tp + counts.fp) / counts.total <= share))
    return int(counts.events_below.searchsorted(counts.events_below[first], "right")) - 1
