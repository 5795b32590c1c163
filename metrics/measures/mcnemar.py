"""Sensitivity and specificity of several scores at their own rules, compared in the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Amount, Flags
from ..designs.design import RowDesign
from ..designs.sample import Sample
from ..rules.thresholds import Thresholds
from .estimate import Estimate, Z
from .paired_areas import PairedScores, holm

_GAINS = np.array([-1.0, 0, 1, -1, 0, 1])  # of the first rule over the second, in the events and then the non-events


@dataclass(frozen=True)
class McNemar:
    """In one class: the cases that only one of two rules calls rightly, and the first rule's share minus the
    second's. `p_holm` is adjusted for all the pairs compared.
    """

    only_first: Amount
    only_second: Amount
    difference: Estimate
    p: float
    p_holm: float | None = None


def mcnemar(both: Amount, only_first: Amount, only_second: Amount, neither: Amount, size: float = 0) -> McNemar:
    """McNemar's two-sided score test, and the interval that inverts it (Tango 1998), so that the two always agree.

    Where the cases are not plain, both are taken at their effective `size`.

    >>> round(mcnemar(1, 1, 7, 12).p, 4)
    0.0339
    """
    total = both + only_first + only_second + neither
    size = size or total
    first = only_first * size / total
    second = only_second * size / total
    value = (only_first - only_second) / total
    p = 1.0
    if first + second:
        p = math.erfc(abs(first - second) / math.sqrt(2 * (first + second)))
    low = _tango_low(first, second, size)
    high = -_tango_low(second, first, size)
    return McNemar(only_first, only_second, Estimate(value, min(low, value), max(high, value)), p)


def _tango_low(first: float, second: float, size: float) -> float:
    """The least difference that the score test does not reject, by bisection."""
    rejected = -1.0
    accepted = (first - second) / size
    for _ in range(50):
        gap = (rejected + accepted) / 2
        linear = (2 * size - first + second) * gap - first - second
        root = math.sqrt(max(0.0, linear**2 + 8 * size * second * gap * (1 - gap)))
        second_share = (root - linear) / (4 * size)  # the likeliest, given that gap
        variance = size * (2 * second_share + gap * (1 - gap))
        if (first - second - size * gap) ** 2 <= Z * Z * variance:
            accepted = gap
        else:
            rejected = gap
    return accepted


def paired_calls(paired: PairedScores, rules: Sequence[Thresholds]) -> tuple[list[McNemar], list[McNemar]]:
    """For every pair of scores, the test in the events and the test in the non-events. An equivocal call is never
    a miss or a false alarm, so a band is judged by its rule-out sensitivity and rule-in specificity.
    """
    rights = []
    for counts, cells, rule in zip(paired.counts, paired.cells, rules, strict=True):
        end, begin = counts.cuts(rule)
        places = np.arange(len(counts.scores))
        rights.append(np.r_[places >= end, places < begin][cells])
    tests = [_in_each_class(paired.sample, first, second) for first, second in combinations(rights, 2)]
    in_events, in_non_events = zip(*tests, strict=True)
    return _adjusted(in_events), _adjusted(in_non_events)


def _in_each_class(sample: Sample, first_right: Flags, second_right: Flags) -> list[McNemar]:
    """The effective size is that of the difference itself, since rules can err alike in a patient, or not."""
    rows = RowDesign(1 + first_right.astype(np.int64) - second_right, 3, sample)
    tests = []
    for event, cells in zip((True, False), rows.tallied().reshape(2, 3).tolist(), strict=True):
        only_second, alike, only_first = cells
        size = 0 if sample.is_plain else rows.size(sum(cells), lambda: _GAINS, event)
        tests.append(mcnemar(alike, only_first, only_second, 0, size))
    return tests


def _adjusted(tests: Sequence[McNemar]) -> list[McNemar]:
    adjusted = holm([test.p for test in tests])
    return [replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True)]
