"""McNemar's test: the sensitivity and specificity of several scores at their own rules, compared in the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Amount, Flags, Ints
from ..counts.cumulative import Counts
from ..designs.design import RowDesign
from ..designs.sample import Sample
from ..rules.thresholds import Thresholds
from .estimate import Estimate, Z, normal_p
from .paired_areas import PairedScores, holm

# What the first rule gains over the second in a case: where only the second is right, they agree, or only the first is.
_GAINS = (-1.0, 0.0, 1.0)
_BISECTIONS = 50


@dataclass(frozen=True)
class McNemar:
    """Two rules compared in one class: the cases that only one of them calls rightly, and the test on those.

    `difference` is the first rule's share of right calls minus the second's. `p_holm` is adjusted for all the pairs.
    """

    only_first: Amount
    only_second: Amount
    difference: Estimate
    p: float
    p_holm: float | None = None


def mcnemar(both: Amount, only_first: Amount, only_second: Amount, neither: Amount, size: float = 0) -> McNemar:
    """McNemar's two-sided score test, and the interval that inverts it (Tango 1998), so that the two always agree.

    The four amounts are the cases by which rules call them rightly. Where the cases are not plain, the test and the
    interval are taken at their effective `size`.

    >>> round(mcnemar(1, 1, 7, 12).p, 4)
    0.0339
    """
    total = both + only_first + only_second + neither
    size = size or total
    effective_first = only_first * size / total
    effective_second = only_second * size / total
    discordant = effective_first + effective_second
    p = 1.0
    if discordant:
        p = normal_p(abs(effective_first - effective_second) / math.sqrt(discordant))
    value = (only_first - only_second) / total
    low = _tango_low(effective_first, effective_second, size)
    high = -_tango_low(effective_second, effective_first, size)
    return McNemar(only_first, only_second, Estimate(value, min(low, value), max(high, value)), p)


def _tango_low(only_first: float, only_second: float, size: float) -> float:
    """The least difference that Tango's score test does not reject, by bisection."""
    rejected = -1.0
    accepted = (only_first - only_second) / size
    for _ in range(_BISECTIONS):
        gap = (rejected + accepted) / 2
        # The likeliest share of cases in which only the second is right, given this gap, is the root of a quadratic.
        linear = (2 * size - only_first + only_second) * gap - only_first - only_second
        discriminant = max(0.0, linear**2 + 8 * size * only_second * gap * (1 - gap))
        second_share = (math.sqrt(discriminant) - linear) / (4 * size)
        variance = size * (2 * second_share + gap * (1 - gap))
        if (only_first - only_second - size * gap) ** 2 <= Z * Z * variance:
            accepted = gap
        else:
            rejected = gap
    return accepted


def paired_calls(paired: PairedScores, rules: Sequence[Thresholds]) -> tuple[list[McNemar], list[McNemar]]:
    """McNemar's test of every pair of scores, each at its own rule: a list for the events, and one for the non-events.

    An equivocal call is never a miss or a false alarm, so a band is judged by its rule-out sensitivity and its rule-in
    specificity.
    """
    is_right_by_score = [
        _is_right(counts, row_cells, rule)
        for counts, row_cells, rule in zip(paired.counts, paired.cells, rules, strict=True)
    ]
    tests = [
        mcnemar_in_each_class(paired.sample, first, second) for first, second in combinations(is_right_by_score, 2)
    ]
    in_events, in_non_events = zip(*tests, strict=True)
    return _with_holm(in_events), _with_holm(in_non_events)


def _is_right(counts: Counts, row_cells: Ints, rule: Thresholds) -> Flags:
    """Whether each row, which is in one of `counts.cells`, is neither a miss nor a false alarm."""
    end, begin = counts.cuts(rule)
    places = np.arange(len(counts.scores))
    is_right_by_cell = np.concatenate([places >= end, places < begin])
    return is_right_by_cell[row_cells]


def mcnemar_in_each_class(sample: Sample, first_is_right: Flags, second_is_right: Flags) -> list[McNemar]:
    """The test of two rules in the events, and then in the non-events.

    The effective size is that of the difference itself, since two rules may or may not err alike in a patient.
    """
    gains = first_is_right.astype(np.int64) - second_is_right
    design = RowDesign(places=gains + 1, width=len(_GAINS), sample=sample)
    tests = []
    for event, cells in zip((True, False), design.tallied().reshape(2, -1).tolist(), strict=True):
        only_second, alike, only_first = cells
        size = 0 if sample.is_plain else design.size(sum(cells), lambda: np.tile(_GAINS, 2), event)
        tests.append(mcnemar(both=alike, only_first=only_first, only_second=only_second, neither=0, size=size))
    return tests


def _with_holm(tests: Sequence[McNemar]) -> list[McNemar]:
    adjusted = holm([test.p for test in tests])
    return [replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True)]
