"""From a goal to the cutoff or band that meets it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Flags
from ..counts.cumulative import Counts
from ..counts.short_decimals import is_short, tidy_score
from ..errors import InputError
from ..measures.at_prevalence import check_prevalence
from ..rules.thresholds import Thresholds
from .alert_search import alerts_of, fewest_alerts, most_caught_a_day
from .assured_cutoffs import assured_place, cases_needed
from .band_search import capped_bands, most_accurate_band, narrowest_band
from .cutoff_search import best_cuts, capacity_cut, prevalence_cutoff, target_cut, target_shares
from .goal_kinds import Optimum
from .goal_terms import GoalTerm
from .goals import Goal

MOST_TIES = 20  # that are listed


@dataclass(frozen=True)
class Choice:
    """The `rule` that a goal comes to, and its `status`.

    met: the rule meets the goal. So many cutoffs, `ties`, are as good, and `others` lists some of the rest.
    unmet: nothing meets the goal, and the rule is the nearest.
    too few: a class is too small to assure a target. `needed` has each such target, with the cases that it takes.
    crossed: a single cutoff meets both of a band's targets.
    conflict: every band that meets the targets is over the cap. The rule is the narrowest, and `others` keep the cap.
    """

    goal: Goal
    rule: Thresholds
    status: Literal["met", "unmet", "too few", "crossed", "conflict"] = "met"
    others: tuple[Thresholds, ...] = ()
    ties: int = 1
    needed: tuple[tuple[str, int], ...] = ()


def choose(counts: Counts, goal: Goal, risk_scale: float | None = None, prevalence: float | None = None) -> Choice:
    """The rule that meets a goal in these cases, at the `prevalence` if one is stated.

    `risk_scale` is 1 or 100 where the score is a probability. Of tied cutoffs, the most sensitive is taken.
    """
    if prevalence is not None:
        check_prevalence(prevalence)
    search = _GoalSearch(goal, counts, at_prevalence=goal.counts_to_search(counts, prevalence))
    term = goal.terms[0]
    if goal.is_about_alerts:
        return _alert_choice(counts, goal)
    if isinstance(term.kind, Optimum):
        cuts = best_cuts(search.at_prevalence, term.kind, term.level)
        first, *others = [counts.rule_at(cut, cut) for cut in cuts[:MOST_TIES].tolist()]
        return Choice(goal, first, others=tuple(others), ties=len(cuts))
    if term.name == "prevalence":
        if risk_scale is None:
            raise InputError("The prevalence is a cutoff only for a score that is a probability.", "probability")
        return Choice(goal, prevalence_cutoff(search.at_prevalence, risk_scale))
    if term.name == "capacity":
        cut = capacity_cut(search.at_prevalence, term.level)
        return Choice(goal, counts.rule_at(cut, cut))
    reportable = goal.term("reportable")
    if reportable:
        return Choice(goal, most_accurate_band(search.at_prevalence, reportable.level, goal.centre))
    rule_out = goal.term("out")
    rule_in = goal.term("in")
    if rule_out and rule_in:
        return search.band(rule_out, rule_in)
    return search.cutoff(term)


def _alert_choice(counts: Counts, goal: Goal) -> Choice:
    caught = goal.term("caught")
    if not caught:
        return Choice(goal, most_caught_a_day(alerts_of(counts), goal.terms[0].level))
    rule, is_met = fewest_alerts(alerts_of(counts), caught.level, goal.hours_ahead)
    return Choice(goal, rule, "met" if is_met else "unmet")


@dataclass(frozen=True, eq=False)
class _GoalSearch:
    """The search for a goal's targets, in some `counts` and in the same cases as they would be `at_prevalence`."""

    goal: Goal
    counts: Counts
    at_prevalence: Counts

    def cutoff(self, target: GoalTerm) -> Choice:
        """The best cutoff for one target on its own."""
        if target.is_assured:
            return self._assured_cutoff(target)
        cut, is_met = target_cut(self._counts_for(target), target.name, target.level)
        return Choice(self.goal, self.counts.rule_at(cut, cut), "met" if is_met else "unmet")

    def band(self, rule_out: GoalTerm, rule_in: GoalTerm) -> Choice:
        """The rule for two targets, within any cap on equivocals.

        That is one cutoff if any will do; else each side's own best edge; else, if those cross or break the cap, the
        narrowest band. The narrowest of all settles the status.
        """
        out_side = self.cutoff(rule_out)
        in_side = self.cutoff(rule_in)
        end, _ = self.counts.cuts(out_side.rule)
        begin, _ = self.counts.cuts(in_side.rule)
        failures = [side.status for side in (out_side, in_side) if side.status != "met"]
        narrowest = None
        if not failures:
            narrowest = narrowest_band(self.at_prevalence, self._cuts_meeting(rule_out), self._cuts_meeting(rule_in))
        if narrowest is None:
            nearest = self.counts.rule_at(end, begin) if end < begin else out_side.rule
            status = failures[0] if failures else "unmet"
            return Choice(self.goal, nearest, status, needed=out_side.needed + in_side.needed)

        narrowest_rule = self.counts.rule_at(*narrowest)
        if narrowest[0] == narrowest[1]:
            return Choice(self.goal, narrowest_rule, "crossed")
        cap = self.goal.term("equivocal") or GoalTerm("equivocal", 1.0)
        if end < begin and cap.admits(self._equivocal_share(end, begin)):
            return Choice(self.goal, self.counts.rule_at(end, begin))
        if cap.admits(self._equivocal_share(*narrowest)):
            return Choice(self.goal, narrowest_rule)
        capped = tuple(self.counts.rule_at(*cuts) for cuts in capped_bands(self.at_prevalence, *narrowest, cap.level))
        return Choice(self.goal, narrowest_rule, "conflict", others=capped)

    def _counts_for(self, target: GoalTerm) -> Counts:
        return self.at_prevalence if target.moves_with_prevalence else self.counts

    def _equivocal_share(self, end: int, begin: int) -> float:
        return self.at_prevalence.matrix_at(end, begin).equivocal / self.at_prevalence.total

    def _assured_cutoff(self, term: GoalTerm) -> Choice:
        place = assured_place(self.counts, term.target, term.level)
        if place is None:
            safest = self.cutoff(GoalTerm(term.target, 1.0)).rule
            return Choice(self.goal, safest, "too few", needed=((term.target, cases_needed(term.level)),))
        if place < self.counts.lowest_cut and term.role == "out":
            return Choice(self.goal, self.counts.rule_at(place, place), "unmet")
        return Choice(self.goal, _cutoff_on_score(self.counts, place, strict=term.role == "in"))

    def _cuts_meeting(self, term: GoalTerm) -> Flags:
        """Whether each cut, as the edge on a target's side, meets that target. PPV and NPV may do so here and there."""
        if not term.is_assured:
            return target_shares(self._counts_for(term), term.name) >= term.level
        place = assured_place(self.counts, term.target, term.level)
        assert place is not None
        cuts = np.arange(len(self.counts.events_below))
        return cuts <= place if term.role == "out" else cuts > place


def _cutoff_on_score(counts: Counts, place: int, strict: bool) -> Thresholds:
    """The cutoff that lies on one of the scores, which is itself negative if the cutoff is `strict`.

    A long score gives way to a short number with the same calls. That lies on its safer side, so an assurance holds.
    """
    score = counts.score_at(place)
    if is_short(score):
        return Thresholds.cutoff(score, strict)
    cut = place + 1 if strict else place
    limit = tidy_score(score)
    at_limit = Thresholds.cutoff(limit, not strict)
    if is_short(limit) and counts.cuts(at_limit) == (cut, cut):  # the score stands for results beyond an assay's limit
        return at_limit
    return counts.rule_at(cut, cut)


def alike_range(counts: Counts, cut: int) -> tuple[float | None, float | None]:
    """The scores on each side of a cut, lower first: any cutoff between them splits these cases alike."""
    before = counts.score_at(cut - 1) if cut > 0 else None
    after = counts.score_at(cut) if cut < len(counts.scores) else None
    if counts.lower_is_event:
        return after, before
    return before, after
