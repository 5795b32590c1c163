"""A goal: the terms that go together, and whether a rule meets them."""

import math
from dataclasses import dataclass
from typing import Self

from ..counts.cumulative import Counts
from ..counts.matrix import ANSWERED, Matrix
from ..counts.reweighting import reweighted, share_at
from ..errors import InputError
from ..rules.thresholds import Thresholds
from .band_search import most_accurate
from .cutoff_search import OPTIMA, best_cuts, prevalence_cutoff
from .goal_terms import ASSURED, Term
from .verdicts import Verdict, judge


@dataclass(frozen=True)
class Goal:
    terms: tuple[Term, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """
        >>> Goal.parse("sensitivity=95%, ppv=0.8").words
        'Sensitivity at least 95%; PPV at least 80%'
        """
        terms = tuple(map(Term.parse, text.split(",")))
        roles = sorted(term.role for term in terms)
        joined = (["in", "out"], ["equivocal", "in", "out"], ["centre", "reportable"])
        if roles not in joined and (len(roles) > 1 or roles[0] in ("equivocal", "centre")):
            raise InputError(
                "These goals do not go together. A band takes one rule-out goal (sensitivity or npv), one rule-in "
                "goal (specificity or ppv) and, if you wish, equivocal=…; or reportable=… and, if you wish, centre=…."
            )
        return cls(terms)

    @property
    def words(self) -> str:
        return "; ".join(term.words for term in self.terms)

    def term(self, role: str) -> Term | None:
        return next((term for term in self.terms if term.role == role), None)

    @property
    def moves_with_prevalence(self) -> bool:
        return any(term.moves_with_prevalence for term in self.terms)

    def verdicts(self, matrix: Matrix, prevalence: float | None = None) -> list[Verdict]:
        """How a rule's counts, perhaps in other cases, stand against each target."""
        return [judge(term, measure, matrix, prevalence) for term in self.terms if (measure := term.measure)]

    def is_met(
        self, counts: Counts, rule: Thresholds, risk_scale: float | None = None, prevalence: float | None = None
    ) -> bool:
        """Whether a rule meets the goal in these cases: a target by its estimate, an assured one by its bound, and an
        optimum by being among the best. The most accurate band is a target and an optimum.
        """
        matrix, (end, begin), first = counts.matrix(rule), counts.cuts(rule), self.terms[0]
        for verdict in self.verdicts(matrix, prevalence):
            share = verdict.bound if verdict.term.name in ASSURED else verdict.found.value
            if share is None or not verdict.term.admits(share):
                return False
        weighed = reweighted(counts, prevalence if self.moves_with_prevalence else None)
        if first.name in OPTIMA:
            return end == begin and begin in best_cuts(weighed, first.name, first.level)
        if first.name == "prevalence":
            return risk_scale is not None and (end, begin) == counts.cuts(prevalence_cutoff(weighed, risk_scale))
        if reportable := self.term("reportable"):
            centre = self.term("centre")
            if centre and not math.isclose(rule.middle, centre.level, abs_tol=1e-9 * (rule.high - rule.low)):
                return False
            best = counts.matrix(most_accurate(weighed, reportable.level, centre.level if centre else None))
            own, most = (share_at(at, ("tp", "tn"), ANSWERED, prevalence) or 0 for at in (matrix, best))
            return own >= most
        return True
