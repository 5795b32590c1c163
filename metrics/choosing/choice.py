"""From a goal, as a user writes it, to a rule."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

import numpy as np

from ..counting.counts import Counts
from ..counting.decimals import tidy_score
from ..counting.matrix import Matrix
from ..counting.rule import Rule
from ..errors import InputError
from ..measures.definitions import MEASURES
from ..measures.estimate import Estimate, share
from .assurance import assured_place, cases_needed
from .bands import best_band, best_symmetric_band, capped_bands
from .cutoffs import OPTIMA, TARGETS, best_cuts, capacity_cut, target_cut, target_values

ASSURED = {f"assured-{name}": name for name in ("sensitivity", "specificity")}
GOAL_WORDS = {
    **{name: goal.words for name, goal in (OPTIMA | TARGETS).items()},
    **{name: TARGETS[plain].words + ", with 95% confidence" for name, plain in ASSURED.items()},
    "prevalence": "The prevalence as the cutoff",
    "capacity": "At most {} of cases called positive",
    "reportable": "The most accurate band that answers at least {}",
    "centre": "centred on {}",
    "equivocal": "at most {} equivocal",
}
MOST_TIES = 20


@dataclass(frozen=True)
class Term:
    name: str
    level: float = 0.0

    @classmethod
    def parse(cls, text: str) -> Self:
        name, _, written = (part.strip() for part in text.lower().partition("="))
        if name not in GOAL_WORDS:
            known = ", ".join(name + "=…" * ("{}" in words) for name, words in GOAL_WORDS.items())
            raise InputError(f"“{text.strip()}” is not a goal. The goals are: {known}.")
        if "{}" not in GOAL_WORDS[name]:
            if written:
                raise InputError(f"The goal {name} takes no value.")
            return cls(name)
        if name in ("cost", "centre") and written.endswith("%"):
            raise InputError(f"Write {name} as a plain number{', in the units of the score' * (name == 'centre')}.")
        try:
            level = float(Decimal(written.removesuffix("%")) / (100 if written.endswith("%") else 1))
        except ArithmeticError:
            level = math.nan
        if not math.isfinite(level):
            raise InputError(f"The goal {name} needs a number, as in {name}={10 if name == 'cost' else 0.9}.")
        if name == "cost" and not 1e-9 <= level <= 1e9:
            raise InputError("The cost of a miss must be above 0, and at most a billion false alarms.")
        if name in ASSURED and level == 1:
            raise InputError("No number of cases can assure 100%. Choose a target below it.")
        if name not in ("cost", "centre") and not (0 < level <= 1 or (name == "equivocal" and level == 0)):
            raise InputError(f"The target for {name} must be above 0 and at most 1, such as 0.9 or 90%, not {written}.")
        return cls(name, level)

    @property
    def target(self) -> str:
        return ASSURED.get(self.name, self.name)

    @property
    def role(self) -> str:
        return TARGETS[self.target].side if self.target in TARGETS else self.name

    @property
    def words(self) -> str:
        plain = self.name in ("cost", "centre")
        return GOAL_WORDS[self.name].format(f"{self.level:.15g}" if plain else f"{self.level * 100:.10g}%")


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

    def verdicts(self, matrix: Matrix) -> list["Verdict"]:
        """How a rule's counts, perhaps in other cases, stand against each target."""
        capped = {
            "equivocal": ("The equivocal share", matrix.equivocal),
            "capacity": ("The share called positive", matrix.tp + matrix.fp),
        }
        verdicts = []
        for term in self.terms:
            if term.name in capped:
                label, cases = capped[term.name]
                verdicts.append(
                    Verdict(term, label, share(cases, matrix.total()), cases / matrix.total() <= term.level)
                )
            elif term.target in TARGETS or term.name == "reportable":
                measure = MEASURES[TARGETS[term.target].measure if term.target in TARGETS else term.name]
                verdicts.append(
                    Verdict(term, measure.label, found := measure(matrix), (found.value or 0) >= term.level)
                )
        return verdicts


@dataclass(frozen=True)
class Verdict:
    term: Term
    label: str
    found: Estimate
    met: bool

    @property
    def sure(self) -> bool:
        """Whether the interval leaves the target out."""
        return not (self.found.low or 0) < self.term.level < (self.found.high or 0)


@dataclass(frozen=True)
class Choice:
    """What a goal comes to.

    `unmet`: nothing meets it, and `rule` is the nearest. `too few`: an assured target needs `needed` cases of its
    class. `crossed`: one cutoff meets both targets. `conflict`: the targets need more equivocals than the cap
    allows; `rule` keeps the targets and `others` keep the cap. Otherwise `others` are rules that tie with `rule`.
    """

    goal: Goal
    rule: Rule
    status: Literal["met", "unmet", "too few", "crossed", "conflict"] = "met"
    others: tuple[Rule, ...] = ()
    ties: int = 1
    needed: tuple[tuple[str, int], ...] = ()


def choose(counts: Counts, goal: Goal, risk_scale: float | None = None) -> Choice:
    """`risk_scale` is 1 or 100 where the score is a probability. Of tied cutoffs, the most sensitive comes first."""
    term = goal.terms[0]
    if term.name in OPTIMA:
        cuts = best_cuts(counts, term.name, term.level)
        first, *others = (counts.rule_at(cut, cut) for cut in cuts[:MOST_TIES].tolist())
        return Choice(goal, first, others=tuple(others), ties=len(cuts))
    if term.name == "prevalence":
        if risk_scale is None:
            raise InputError("The prevalence is a cutoff only for a score that is a probability.", "probability")
        events = counts.non_events if counts.lower_is_event else counts.events
        return Choice(goal, Rule.cutoff(risk_scale * events / counts.total))
    if term.name == "capacity":
        cut = capacity_cut(counts, term.level)
        return Choice(goal, counts.rule_at(cut, cut))
    if reportable := goal.term("reportable"):
        if centre := goal.term("centre"):
            return Choice(goal, best_symmetric_band(counts, reportable.level, centre.level))
        return Choice(goal, counts.rule_at(*best_band(counts, reportable.level)))
    out, into = goal.term("out"), goal.term("in")
    return _between(counts, goal, out, into) if out and into else _meeting(counts, goal, term)


def _meeting(counts: Counts, goal: Goal, term: Term) -> Choice:
    if term.name not in ASSURED:
        cut, met = target_cut(counts, term.name, term.level)
        return Choice(goal, counts.rule_at(cut, cut), "met" if met else "unmet")
    place = assured_place(counts, term.target, term.level)
    if place is None:
        safest = _meeting(counts, goal, Term(term.target, 1.0)).rule
        return Choice(goal, safest, "too few", needed=((term.target, cases_needed(term.level)),))
    rule, cut = Rule.cutoff(counts.own(place), strict=term.role == "in"), place + (term.role == "in")
    if (tidy := tidy_score(rule.low)) != rule.low:  # a result beyond a limit: say the same by the limit itself
        alike = Rule.cutoff(tidy, not rule.strict_positive)
        rule = alike if counts.cuts(alike)[0] == cut else counts.rule_at(cut, cut)
    return Choice(goal, rule)


def _between(counts: Counts, goal: Goal, out: Term, into: Term) -> Choice:
    ruling_out, ruling_in = _meeting(counts, goal, out), _meeting(counts, goal, into)
    end, begin = counts.cuts(ruling_out.rule)[0], counts.cuts(ruling_in.rule)[0]
    failed = [side.status for side in (ruling_out, ruling_in) if side.status != "met"]
    choice = Choice(goal, ruling_out.rule, failed[0] if failed else "met", needed=ruling_out.needed + ruling_in.needed)
    if end >= begin:
        cuts = None if failed else _uncrossed(counts, out, into, begin, end)
        if cuts is None:
            return choice if failed else replace(choice, status="unmet")
        end, begin = cuts
    choice = replace(choice, rule=counts.rule_at(end, begin))
    cap = goal.term("equivocal")
    if cap and not failed and counts.matrix_at(end, begin).equivocal / counts.total > cap.level:
        others = tuple(counts.rule_at(*cuts) for cuts in capped_bands(counts, end, begin, cap.level))
        return replace(choice, status="conflict", others=others)
    return replace(choice, status="crossed") if end == begin else choice


def _uncrossed(counts: Counts, out: Term, into: Term, first: int, last: int) -> tuple[int, int] | None:
    """Of the cutoffs between two crossed edges that meet both targets, the one with the greatest Youden index.

    PPV and NPV do not move steadily with the cutoff, so there may be none; then the narrowest band that does.
    """
    rules_out, rules_in = (target_values(counts, term.target) >= term.level for term in (out, into))
    rules_out[last + 1 :] = rules_in[:first] = False
    ends, begins = np.flatnonzero(rules_out), np.flatnonzero(rules_in)
    ends = ends[ends <= begins[-1]]
    if not len(ends):
        return None
    partners = begins[begins.searchsorted(ends)]
    held = counts.cases_below[partners] - counts.cases_below[ends]
    narrowest = np.flatnonzero(held == held.min())
    youden = counts.tp[partners] / counts.events + counts.non_events_below[ends] / counts.non_events
    at = narrowest[youden[narrowest].argmax()]
    return int(ends[at]), int(partners[at])


def alike_range(counts: Counts, cut: int) -> tuple[float | None, float | None]:
    """The scores on each side of a cut, lower first: any cutoff between them splits these cases alike."""
    before = counts.own(cut - 1) if cut > 0 else None
    after = counts.own(cut) if cut < len(counts.scores) else None
    return (after, before) if counts.lower_is_event else (before, after)
