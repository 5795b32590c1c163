"""How a rule's matrix stands against a target."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..alerts.alert_counts import AlertsByStay
from ..alerts.alert_measures import alert_rate, catch_matrix
from ..counts.matrix import CALLED_NEGATIVE, CALLED_POSITIVE, EVENTS, NON_EVENTS, Cells, Matrix
from ..counts.reweighting import share_at, spans_classes
from ..measures.at_prevalence import npv_at, ppv_at
from ..measures.definitions import SHARES, Share
from ..measures.estimate import Estimate, least_ratio, undefined, wilson
from .assured_cutoffs import ALPHA, clopper_pearson_low
from .goal_terms import GoalTerm

_NO_BOUND = 1e300  # where there are too few alerts for one. JSON cannot hold infinity


@dataclass(frozen=True)
class Verdict:
    """How one term of a goal fares in some cases: the `label` of its share, and the estimate that was `estimate`.

    `bound` is the one-sided 95% bound on the side of failure: the upper one for a cap, and else the lower.
    """

    term: GoalTerm
    label: str
    estimate: Estimate
    bound: float
    is_share: bool = True

    @property
    def status(self) -> Literal["met", "missed", "unclear"]:
        """A term is met if even the bound meets it, and missed if even the estimate does not."""
        if self.estimate.value is None:
            return "unclear"
        if not self.term.admits(self.estimate.value):
            return "missed"
        if self.term.admits(self.bound):
            return "met"
        return "unclear"


class _ClassShare(NamedTuple):
    """A share of one class, as so many plain cases of so many."""

    part: float
    whole: float

    @property
    def value(self) -> float:
        return self.part / self.whole


def judge(term: GoalTerm, measure: Share, matrix: Matrix, prevalence: float | None) -> Verdict:
    """The verdict on a term that sets a level for this measure, at the prevalence if one is stated."""
    # Every bound starts as the lower bound of the cells that a term wants. A cap wants those that it does not cap.
    wanted = measure.part
    if term.is_cap:
        wanted = tuple(cell for cell in measure.whole if cell not in measure.part)

    if prevalence is None or not spans_classes(measure.whole):
        estimate = measure(matrix)
        least_wanted = clopper_pearson_low(*matrix.effective(wanted, measure.whole))
    else:
        estimate = _estimate_at(prevalence, measure, matrix)
        if estimate.value is None:
            least_wanted = 0.0
        elif measure.whole in (CALLED_POSITIVE, CALLED_NEGATIVE):
            least_wanted = _least_predictive_value(matrix, measure.whole, prevalence)
        else:
            share_wanted = 1 - estimate.value if term.is_cap else estimate.value
            least_wanted = max(0.0, share_wanted - _one_sided_margin(matrix, wanted, prevalence))
    bound = 1 - least_wanted if term.is_cap else least_wanted
    return Verdict(term, measure.label, estimate, bound)


def judge_alert_rate(term: GoalTerm, fired: AlertsByStay) -> Verdict:
    """The verdict on a cap on the ward's alerts a day."""
    beds = fired.alerts.timed.beds
    one_sided = alert_rate(fired, beds, tail=ALPHA)
    bound = _NO_BOUND if one_sided.high is None else one_sided.high
    return Verdict(term, f"Alerts a day for {beds:,} beds", alert_rate(fired, beds), bound, is_share=False)


def judge_catches(term: GoalTerm, fired: AlertsByStay, hours_ahead: float) -> Verdict:
    """The verdict on a least share of the events that are caught so many hours ahead."""
    verdict = judge(term, SHARES["sensitivity"], catch_matrix(fired, fired.is_caught(hours_ahead)), None)
    return replace(verdict, label=f"Caught {hours_ahead:g} or more hours ahead" if hours_ahead else "Events caught")


def _estimate_at(prevalence: float, measure: Share, matrix: Matrix) -> Estimate:
    """A predictive value, or a share of all the cases, at a stated prevalence and with its 95% interval."""
    value = share_at(matrix, measure.part, measure.whole, prevalence)
    if value is None:
        has_both_classes = matrix.total(EVENTS) and matrix.total(NON_EVENTS)
        return undefined(measure.empty if has_both_classes else "only one class")
    if measure.whole == CALLED_POSITIVE:
        return replace(ppv_at(matrix, prevalence), value=value)
    if measure.whole == CALLED_NEGATIVE:
        return replace(npv_at(matrix, prevalence), value=value)
    of_events, of_non_events = _class_shares(matrix, measure.part)
    events_low, events_high = wilson(*of_events)
    non_events_low, non_events_high = wilson(*of_non_events)
    down = _mixed_margin(of_events.value - events_low, of_non_events.value - non_events_low, prevalence)
    up = _mixed_margin(events_high - of_events.value, non_events_high - of_non_events.value, prevalence)
    return Estimate(value, max(0.0, value - down), min(1.0, value + up))


def _class_shares(matrix: Matrix, cells: Cells) -> tuple[_ClassShare, _ClassShare]:
    """The share that these cells hold of the events, and the share that they hold of the non-events."""
    event_cells = tuple(cell for cell in EVENTS if cell in cells)
    non_event_cells = tuple(cell for cell in NON_EVENTS if cell in cells)
    of_events = _ClassShare(*matrix.effective(event_cells, EVENTS))
    of_non_events = _ClassShare(*matrix.effective(non_event_cells, NON_EVENTS))
    return of_events, of_non_events


def _mixed_margin(of_events: float, of_non_events: float, prevalence: float) -> float:
    """The margin of error of a share of all the cases, from its margins in the two classes (MOVER)."""
    return math.hypot(prevalence * of_events, (1 - prevalence) * of_non_events)


def _one_sided_margin(matrix: Matrix, cells: Cells, prevalence: float) -> float:
    """How far these cells' share of all the cases lies above its one-sided 95% lower bound."""
    of_events, of_non_events = _class_shares(matrix, cells)
    events_margin = of_events.value - clopper_pearson_low(*of_events)
    non_events_margin = of_non_events.value - clopper_pearson_low(*of_non_events)
    return _mixed_margin(events_margin, non_events_margin, prevalence)


def _least_predictive_value(matrix: Matrix, call: Cells, prevalence: float) -> float:
    """The one-sided 95% lower bound of a call's predictive value, by Bayes' rule from that of its likelihood ratio."""
    if call == CALLED_POSITIVE:
        right, wrong = _class_shares(matrix, call)
        prior = prevalence
    else:
        wrong, right = _class_shares(matrix, call)
        prior = 1 - prevalence
    if not right.part:
        return 0.0
    right_low = clopper_pearson_low(*right)
    wrong_high = 1 - clopper_pearson_low(wrong.whole - wrong.part, wrong.whole)
    ratio = least_ratio(right.value, right_low, wrong.value, wrong_high)
    return ratio * prior / (ratio * prior + 1 - prior)
