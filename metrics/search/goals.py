"""A goal: the terms that go together, and whether a rule meets them."""

import math
from dataclasses import dataclass
from typing import Self

from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.reweighting import reweighted, share_at
from ..errors import InputError
from ..measures.definitions import SHARES
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds
from .alert_search import alerts_of
from .band_search import most_accurate_band
from .cutoff_search import best_cuts, prevalence_cutoff
from .goal_kinds import Optimum
from .goal_terms import GoalTerm
from .verdicts import Verdict, judge, judge_alert_rate, judge_catches

# The roles of the terms that make one goal together, each in alphabetical order.
_JOINT_ROLES = (["in", "out"], ["equivocal", "in", "out"], ["centre", "reportable"], ["caught", "hours-ahead"])
_NEVER_ALONE = ("equivocal", "centre", "hours-ahead")


@dataclass(frozen=True)
class Goal:
    """What a user wants of a rule: one term, or the several terms that describe a band."""

    terms: tuple[GoalTerm, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a goal whose terms are separated by commas.

        >>> Goal.parse("sensitivity=95%, ppv=0.8").words
        'Sensitivity at least 95%; PPV at least 80%'
        """
        terms = tuple(GoalTerm.parse(written) for written in text.split(","))
        roles = sorted(term.role for term in terms)
        stands_alone = len(roles) == 1 and roles[0] not in _NEVER_ALONE
        if not (stands_alone or roles in _JOINT_ROLES):
            raise InputError(
                "These goals do not go together. A band takes one rule-out goal (sensitivity or npv), one rule-in "
                "goal (specificity or ppv) and, if you wish, equivocal=…; or reportable=… and, if you wish, centre=…. "
                "An alert takes alerts-a-day=…; or caught=… and, if you wish, hours-ahead=…."
            )
        return cls(tuple(sorted(terms, key=lambda term: term.name == "hours-ahead")))  # which reads best last

    @property
    def words(self) -> str:
        """The goal as a user reads it."""
        if self.is_about_alerts:
            return ", ".join(term.words for term in self.terms if term.level)
        return "; ".join(term.words for term in self.terms)

    def term(self, role: str) -> GoalTerm | None:
        """The term that has this `GoalTerm.role`, if there is one."""
        return next((term for term in self.terms if term.role == role), None)

    @property
    def centre(self) -> float | None:
        """The score that the goal's band must be symmetric about, if there is one."""
        term = self.term("centre")
        return term.level if term else None

    @property
    def is_optimum(self) -> bool:
        """Whether the goal asks for the best cutoff by some measure, and sets no level to reach."""
        return isinstance(self.terms[0].kind, Optimum)

    @property
    def is_about_alerts(self) -> bool:
        """Whether the goal is judged by timed scores, and not by the matrix."""
        return self.terms[0].kind.is_about_alerts

    @property
    def hours_ahead(self) -> float:
        """The warning that an event needs, to count as caught."""
        term = self.term("hours-ahead")
        return term.level if term else 0.0

    @property
    def moves_with_prevalence(self) -> bool:
        """Whether a stated prevalence can change which rules meet the goal."""
        return any(term.moves_with_prevalence for term in self.terms)

    @property
    def is_in_score_units(self) -> bool:
        """Whether the goal means nothing for a score on another scale."""
        return any(term.kind.is_in_score_units for term in self.terms)

    def counts_to_search(self, counts: Counts, prevalence: float | None) -> Counts:
        """The counts as they would be at a stated prevalence, or as they are if that cannot matter to the goal."""
        if self.moves_with_prevalence:
            return reweighted(counts, prevalence)
        return counts

    def verdicts(self, matrix: Matrix, prevalence: float | None = None) -> list[Verdict]:
        """How a rule's matrix, perhaps in other cases, stands against each term that sets a level for a share."""
        return [judge(term, term.measure, matrix, prevalence) for term in self.terms if term.measure]

    def verdicts_on(self, counts: Counts, rule: Rule, prevalence: float | None = None) -> list[Verdict]:
        """How a rule stands in some cases against each term that sets a level, whether for a share or for alerts."""
        if not self.is_about_alerts:
            return self.verdicts(counts.judged(rule), prevalence)
        fired = alerts_of(counts).under(rule)
        caught = self.term("caught")
        return [judge_catches(caught, fired, self.hours_ahead) if caught else judge_alert_rate(self.terms[0], fired)]

    def is_met(
        self, counts: Counts, rule: Thresholds, risk_scale: float | None = None, prevalence: float | None = None
    ) -> bool:
        """Whether a rule meets the goal in these cases.

        A target is met by its estimate, an assured one by its bound, and an optimum by being among the best. The most
        accurate band is both a target and an optimum.
        """
        if not all(map(_reaches_level, self.verdicts_on(counts, rule, prevalence))):
            return False
        searched = self.counts_to_search(counts, prevalence)
        end, begin = counts.cuts(rule)
        first = self.terms[0]
        if isinstance(first.kind, Optimum):
            return end == begin and begin in best_cuts(searched, first.kind, first.level)
        if first.name == "prevalence":
            return risk_scale is not None and (end, begin) == counts.cuts(prevalence_cutoff(searched, risk_scale))
        reportable = self.term("reportable")
        if not reportable:
            return True
        if self.centre is not None and not _is_centred_on(rule, self.centre):
            return False
        best = most_accurate_band(searched, reportable.level, self.centre)
        return _accuracy(counts.matrix(rule), prevalence) >= _accuracy(counts.matrix(best), prevalence)


def _reaches_level(verdict: Verdict) -> bool:
    share = verdict.bound if verdict.term.is_assured else verdict.estimate.value
    return share is not None and verdict.term.admits(share)


def _is_centred_on(rule: Thresholds, centre: float) -> bool:
    return math.isclose(rule.middle, centre, abs_tol=1e-9 * (rule.high - rule.low))


def _accuracy(matrix: Matrix, prevalence: float | None) -> float:
    """The accuracy among answers at any stated prevalence, or 0 where nobody gets an answer."""
    accuracy = SHARES["accuracy"]
    return share_at(matrix, accuracy.part, accuracy.whole, prevalence) or 0
