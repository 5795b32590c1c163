"""The search for the band that needs the fewest second tests."""

import numpy as np

from ..counting.counts import Counts
from ..counting.rule import Rule
from ..errors import InputError
from .goals import Goal


def fewest_second_tests(counts: Counts, rule: Rule, goal: Goal) -> Rule | None:
    """Of all the bands whose equivocals get this rule's second test, the one that meets a sensitivity and a specificity
    with the fewest such tests, and then the fewest errors. A case that lacks its result counts as wrong.

    The band may be empty, which is a cutoff with no second test, or have no top, which is to confirm the positives.
    Misses rise with either edge and false alarms fall, so the best partner of each negative edge is the first positive
    edge that clears enough.
    """
    levels, then = {term.name: term.level for term in goal.terms}, rule.second_test
    if not (then and counts.source) or levels.keys() != {"sensitivity", "specificity"}:
        raise InputError("With a second test, the goal is a sensitivity and a specificity for the final calls.")
    sample, second = counts.source.sample, then.calls(counts.source.beside(rule))
    places = np.searchsorted(counts.scores, counts.sign * counts.source.scores)
    rescued, cleared = (
        np.r_[0, np.bincount(places, sample.weights * right, len(counts.scores) + 1)[:-1].cumsum()]
        for right in (sample.event & (second == 2), ~sample.event & (second == 0))
    )
    slack, ends = 1e-13 * counts.total, np.arange(len(cleared))
    wanted = levels["specificity"] * counts.non_events - slack - (counts.non_events_below - cleared)
    begins = np.maximum(ends, np.searchsorted(cleared, wanted))
    ends, begins = ends[begins < len(cleared)], begins[begins < len(cleared)]
    found = counts.tp[begins] + rescued[begins] - rescued[ends]
    meets = found >= levels["sensitivity"] * counts.events - slack
    if not meets.any():
        return None
    ends, begins, below = ends[meets], begins[meets], counts.cases_below
    right = found[meets] + counts.non_events_below[ends] + cleared[begins] - cleared[ends]
    best = np.lexsort((-right, below[begins] - below[ends]))[0]
    end, begin = int(ends[best]), int(begins[best])
    if end == begin:
        return counts.rule_at(end, end)
    return counts.rule_at(end, end if begin == len(counts.scores) else begin).followed_by(then.in_turn)
