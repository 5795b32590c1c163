"""From a goal to a rule."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Flags
from ..counts.cumulative import Counts
from ..counts.reweighting import reweighted
from ..counts.short_decimals import tidy_score
from ..errors import InputError
from ..measures.at_prevalence import check_prevalence
from ..rules.thresholds import Thresholds
from .assured_cutoffs import assured_place, cases_needed
from .band_search import capped_bands, most_accurate, narrowest_band
from .cutoff_search import OPTIMA, best_cuts, capacity_cut, prevalence_cutoff, target_cut, target_values
from .goal_terms import ASSURED, Term
from .goals import Goal

MOST_TIES = 20


@dataclass(frozen=True)
class Choice:
    """What a goal comes to.

    `unmet`: nothing meets it, and `rule` is the nearest. `too few`: an assured target needs `needed` cases of its
    class. `crossed`: one cutoff meets both targets. `conflict`: every band that meets the targets is over the cap;
    `rule` is the narrowest of them and `others` keep the cap. Otherwise `others` are rules that tie with `rule`.
    """

    goal: Goal
    rule: Thresholds
    status: Literal["met", "unmet", "too few", "crossed", "conflict"] = "met"
    others: tuple[Thresholds, ...] = ()
    ties: int = 1
    needed: tuple[tuple[str, int], ...] = ()


def choose(counts: Counts, goal: Goal, risk_scale: float | None = None, prevalence: float | None = None) -> Choice:
    """`risk_scale` is 1 or 100 where the score is a probability. A goal is met at the `prevalence`, if one is stated.
    Of tied cutoffs, the most sensitive comes first.
    """
    if prevalence is not None:
        check_prevalence(prevalence)
    term, weighed = goal.terms[0], reweighted(counts, prevalence if goal.moves_with_prevalence else None)
    if term.name in OPTIMA:
        cuts = best_cuts(weighed, term.name, term.level)
        first, *others = (counts.rule_at(cut, cut) for cut in cuts[:MOST_TIES].tolist())
        return Choice(goal, first, others=tuple(others), ties=len(cuts))
    if term.name == "prevalence":
        if risk_scale is None:
            raise InputError("The prevalence is a cutoff only for a score that is a probability.", "probability")
        return Choice(goal, prevalence_cutoff(weighed, risk_scale))
    if term.name == "capacity":
        cut = capacity_cut(weighed, term.level)
        return Choice(goal, counts.rule_at(cut, cut))
    if reportable := goal.term("reportable"):
        centre = goal.term("centre")
        return Choice(goal, most_accurate(weighed, reportable.level, centre.level if centre else None))
    out, into = goal.term("out"), goal.term("in")
    return _between(counts, weighed, goal, out, into) if out and into else _meeting(counts, weighed, goal, term)


def _meeting(counts: Counts, weighed: Counts, goal: Goal, term: Term) -> Choice:
    if term.name not in ASSURED:
        cut, met = target_cut(weighed if term.moves_with_prevalence else counts, term.name, term.level)
        return Choice(goal, counts.rule_at(cut, cut), "met" if met else "unmet")
    place = assured_place(counts, term.target, term.level)
    if place is None:
        safest = _meeting(counts, weighed, goal, Term(term.target, 1.0)).rule
        return Choice(goal, safest, "too few", needed=((term.target, cases_needed(term.level)),))
    rule, cut = Thresholds.cutoff(counts.own(place), strict=term.role == "in"), place + (term.role == "in")
    if (tidy := tidy_score(rule.low)) != rule.low:  # a result beyond a limit: say the same by the limit itself
        alike = Thresholds.cutoff(tidy, not rule.strict_positive)
        rule = alike if counts.cuts(alike)[0] == cut else counts.rule_at(cut, cut)
    return Choice(goal, rule)


def _between(counts: Counts, weighed: Counts, goal: Goal, out: Term, into: Term) -> Choice:
    """One cutoff if any will do; else each side's own best edge; else, if those cross or break the cap, the narrowest
    band. The narrowest of all settles the status.
    """
    sides = [_meeting(counts, weighed, goal, term) for term in (out, into)]
    end, begin = (counts.cuts(side.rule)[0] for side in sides)
    failed = [side.status for side in sides if side.status != "met"]
    narrowest = None if failed else narrowest_band(weighed, *(_allowed(counts, weighed, term) for term in (out, into)))
    if narrowest is None:
        rule = counts.rule_at(end, begin) if end < begin else sides[0].rule
        return Choice(goal, rule, failed[0] if failed else "unmet", needed=sides[0].needed + sides[1].needed)
    choice, cap = Choice(goal, counts.rule_at(*narrowest)), goal.term("equivocal") or Term("equivocal", 1.0)
    if narrowest[0] == narrowest[1]:
        return replace(choice, status="crossed")
    for cuts in [(end, begin)] * (end < begin) + [narrowest]:
        if cap.admits(weighed.matrix_at(*cuts).equivocal / weighed.total):
            return Choice(goal, counts.rule_at(*cuts))
    others = tuple(counts.rule_at(*cuts) for cuts in capped_bands(weighed, *narrowest, cap.level))
    return replace(choice, status="conflict", others=others)


def _allowed(counts: Counts, weighed: Counts, term: Term) -> Flags:
    """Whether each cut, as the edge on the term's side, meets it. PPV and NPV may do so here and there."""
    if term.name not in ASSURED:
        return target_values(weighed if term.moves_with_prevalence else counts, term.name) >= term.level
    place, cuts = assured_place(counts, term.target, term.level), np.arange(len(counts.events_below))
    assert place is not None
    return cuts <= place if term.role == "out" else cuts > place


def alike_range(counts: Counts, cut: int) -> tuple[float | None, float | None]:
    """The scores on each side of a cut, lower first: any cutoff between them splits these cases alike."""
    before = counts.own(cut - 1) if cut > 0 else None
    after = counts.own(cut) if cut < len(counts.scores) else None
    return (after, before) if counts.lower_is_event else (before, after)
