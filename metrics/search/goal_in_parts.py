"""A goal for a rule of any form: met by the thresholds, in each group, or with the fewest second tests."""

from dataclasses import dataclass, replace

from ..counts.cumulative import Counts
from ..errors import InputError
from ..rules.by_group import ByGroup, rules_in_groups
from ..rules.rule import Rule
from ..rules.then import Then
from ..rules.thresholds import Thresholds
from .goal_search import choose
from .goals import Goal
from .second_test_search import fewest_second_tests


@dataclass(frozen=True)
class Refitted:
    """A rule with new thresholds on its score, and whether they meet the whole goal that they were found for."""

    rule: Rule
    is_met: bool = True


def refit(counts: Counts, rule: Rule, goal: Goal, risk_scale: float | None, prevalence: float | None) -> Refitted:
    """The rule with its groups and second test, and with the thresholds that a goal comes to in these cases.

    Where no band before a second test meets the goal, the thresholds stay as they were. A second test that nobody
    needs any longer is dropped.
    """
    if rule.by_group:
        return _in_each_group(counts, rule, rule.by_group, goal, risk_scale, prevalence)
    if rule.then:
        return _before_second_test(counts, rule.then, goal)
    choice = choose(counts, goal, risk_scale, prevalence)
    return Refitted(choice.rule, choice.status in ("met", "crossed"))


def _before_second_test(counts: Counts, rule: Then, goal: Goal) -> Refitted:
    """The rule with the band that meets the goal with the fewest second tests."""
    cuts = fewest_second_tests(counts, rule, goal)
    if cuts is None:
        return Refitted(rule, is_met=False)
    end, begin = cuts
    if end == begin:
        return Refitted(counts.rule_at(end, end))
    if begin == len(counts.scores):
        # A band with no top is the same as confirming the positives of its lower edge, which is easier to state.
        begin = end
    return Refitted(replace(rule, before=counts.rule_at(end, begin), joined="in turn"))


def _in_each_group(
    counts: Counts, rule: Rule, by_group: ByGroup, goal: Goal, risk_scale: float | None, prevalence: float | None
) -> Refitted:
    """The rule with thresholds that meet the goal within each group. Any second test is the same for them all."""
    parts = counts.in_groups(by_group.groups)
    one_class = [f"“{name}”" for name, part in parts.items() if not part.has_both_classes]
    if one_class:
        raise InputError(f"A goal needs both outcomes in each group, unlike {', '.join(one_class)}.")

    chosen: list[Thresholds] = []
    is_met = True
    for part, thresholds in zip(parts.values(), by_group.rules, strict=True):
        if rule.then:
            cuts = fewest_second_tests(part, replace(rule.then, before=thresholds), goal)
            chosen.append(part.rule_at(*cuts) if cuts else thresholds)
            is_met &= cuts is not None
        else:
            refitted = refit(part, thresholds, goal, risk_scale, prevalence)
            chosen.append(refitted.rule.thresholds)
            is_met &= refitted.is_met

    first = replace(by_group, rules=tuple(chosen))
    if rule.then and first.has_middle:
        return Refitted(replace(rule.then, before=first, joined="in turn"), is_met)
    return Refitted(first, is_met)


def meets(counts: Counts, rule: Rule, goal: Goal, risk_scale: float | None, prevalence: float | None) -> bool:
    """Whether a rule meets a goal in these cases: in each of its groups, and by the final calls of any second test."""
    if rule.by_group:
        parts = counts.in_groups(rule.by_group.groups)
        if not all(part.has_both_classes for part in parts.values()):
            return False
        rules = rules_in_groups(rule)
        return all(meets(part, rules[name], goal, risk_scale, prevalence) for name, part in parts.items())
    if rule.then:
        return all(verdict.status != "missed" for verdict in goal.verdicts_on(counts, rule, prevalence))
    return goal.is_met(counts, rule.thresholds, risk_scale, prevalence)
