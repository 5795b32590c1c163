"""Sensitivity and specificity of several scores at their own rules, compared in the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..counting.rule import Rule
from .estimate import Estimate, difference, wilson
from .paired import Paired, holm


@dataclass(frozen=True)
class McNemar:
    """In one class: the cases that only one of two rules calls rightly, and the first rule's share minus the
    second's. `p_holm` is adjusted for all the pairs compared.
    """

    only_first: float
    only_second: float
    difference: Estimate
    p: float
    p_holm: float | None = None


def mcnemar(both: float, only_first: float, only_second: float, neither: float) -> McNemar:
    """The exact two-sided test, and Newcombe's (1998) method 10 for the interval. A size need not be whole.

    >>> round(mcnemar(20, 9, 1, 5).p, 4)
    0.0215
    """
    from scipy.special import betainc

    size, first, second = both + only_first + only_second + neither, both + only_first, both + only_second
    excess = both * neither - only_first * only_second
    excess = max(excess - size / 2, 0) if excess > 0 else excess
    spread = math.sqrt(first * (only_second + neither) * second * (only_first + neither))
    one, other = (Estimate(part / size, *wilson(part, size)) for part in (first, second))
    fewer, more = sorted((only_first, only_second))
    p = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0
    return McNemar(only_first, only_second, difference(one, other, excess / spread if spread else 0.0), p)


def paired_calls(paired: Paired, rules: Sequence[Rule]) -> tuple[list[McNemar], list[McNemar]]:
    """For every pair of scores, the test in the events and the test in the non-events. An equivocal call is never
    a miss or a false alarm, so a band is judged by its rule-out sensitivity and rule-in specificity.
    """
    # A row's pattern has a bit for each score that does not err on it, and above those a bit for its class.
    patterns = paired.event.astype(np.intp) << len(rules)
    for bit, (counts, cells, rule) in enumerate(zip(paired.counts, paired.cells, rules, strict=True)):
        (end, begin), places = counts.cuts(rule), np.arange(len(counts.scores))
        patterns |= (np.r_[places >= end, places < begin].astype(np.uint8) << bit)[cells]
    non_events, events = np.bincount(patterns, paired.repeats, 2 << len(rules)).reshape(2, -1)
    right = [np.arange(len(events)) >> bit & 1 for bit in range(len(rules))]
    found = []
    for sizes in (events, non_events):
        tables = (np.bincount(2 * a + b, sizes)[::-1].tolist() for a, b in combinations(right, 2))
        tests = [mcnemar(*(int(size) if size.is_integer() else size for size in table)) for table in tables]
        found.append([replace(one, p_holm=p) for one, p in zip(tests, holm([one.p for one in tests]), strict=True)])
    return found[0], found[1]
