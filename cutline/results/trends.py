"""Whether the cases have changed over time. No rule is involved, so no choice of cutoff can make or hide a drift."""

from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.reading.groups import Grouping

EVERYONE = m.EVENTS + m.NON_EVENTS
MEASURES = {
    "called_positive": m.Share("Called positive", "Positive calls, over all cases", ("tp", "fp"), EVERYONE, "no cases"),
    "prevalence": m.Share("Prevalence", "Events, over all cases", m.EVENTS, EVERYONE, "no cases"),
    "sensitivity": m.MEASURES["sensitivity"],
    "ppv": m.MEASURES["ppv"],
}
_THREE_LOOKS = 2.3939798 / 1.9599640  # Bonferroni's widening of a 95% interval, for three comparisons


@dataclass(frozen=True, eq=False)
class Drift:
    """The periods before `turn` against the rest, which halves the cases as nearly as can be.

    The last three are 1 for a rise beyond chance, -1 for a fall, and else 0. Scores are in their own units.
    """

    turn: int
    earlier: m.Counts
    later: m.Counts
    prevalence: int
    event_scores: int
    non_event_scores: int


def _way(found: m.Estimate, null: float) -> int:
    if found.value is None or found.low is None or found.high is None:
        return 0
    gap = found.value - null
    reach = found.value - found.low if gap > 0 else found.high - found.value
    return int(np.sign(gap)) * bool(abs(gap) > _THREE_LOOKS * reach)


def drift(cases: Cases, periods: Grouping) -> Drift | None:
    """None where the dated cases all lie in one period."""
    dated = cases.used & (periods.codes < periods.ordered)
    repeats = None if cases.repeats is None else cases.repeats[dated]
    below = np.bincount(periods.codes[dated], repeats).cumsum()
    if len(below) < 2:
        return None
    turn = 1 + int(np.abs(below[:-1] - below[-1] / 2).argmin())
    is_later = periods.codes >= turn
    earlier, later = cases.count(dated & ~is_later), cases.count(dated & is_later)
    # Which half a case is in is known however long it was followed.
    sample, outcomes = replace(cases.sample, follow_up=None), replace(cases.outcomes, event=is_later)
    by_time = replace(cases, sample=sample, outcomes=outcomes)

    def shift(rows: m.Flags) -> int:
        """By the chance that a later case outscores an earlier one, which is an ROC area."""
        if not ((rows & is_later).any() and (rows & ~is_later).any()):
            return 0
        return _way(m.areas(by_time.count(rows)).auc, 0.5) * later.sign

    now, then = (MEASURES["prevalence"](half.matrix_at(0, 0)) for half in (later, earlier))
    change = m.Estimate(None) if now.low is None or then.low is None else m.difference(now, then, 0)
    event = cases.outcomes.event
    return Drift(turn, earlier, later, _way(change, 0), shift(dated & event), shift(dated & ~event))
