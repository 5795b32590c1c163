"""Making rules that read a second column: a cutoff for each group, and a second test."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import VALUES, grouping, is_measured
from cutline.cells.categories import BLANK, categories
from cutline.tables.cell_text import key
from cutline.words import quoted

from .study_cases import StudyCases


def _check_column(study: StudyCases, column: str, role: str) -> str:
    column, taken = (
        study.table.find(column),
        {"score": study.score.column, "outcome": study.cases.outcomes.assigned.column},
    )
    if twice := [name for name, other in taken.items() if other == column]:
        raise m.InputError(f"“{column}” cannot be both the {twice[0]} and the {role}. Choose another column.")
    return column


def per_group(study: StudyCases, column: str, cutoffs: Mapping[str, float | m.Rule] | None, by: str) -> m.Rule:
    """Without `cutoffs`, every group starts from the rule in hand. A measured column is halved unless `by` says how."""
    column, cases = _check_column(study, column, "group"), study.cases
    found = grouping(cases, column, by or "halves" * is_measured(study.table, column))
    if found.by != VALUES and not found.edges:
        raise m.InputError(f"For a cutoff in each period, split “{column}” at dates, such as 2024-01-31.", "group_by")
    present = np.flatnonzero(np.bincount(found.codes[cases.used]))
    names = found.names[: found.ordered] or tuple(found.names[at] for at in present if found.names[at] != BLANK)
    if cutoffs is None:
        if not 2 <= len(names) <= m.MOST_GROUPS:
            raise m.InputError(
                f"A cutoff for each group takes 2 to {m.MOST_GROUPS} groups, and “{column}” has {len(names):,} here."
            )
        start = alone(study)
        return m.Rule.for_groups(column, dict.fromkeys(names, start.plain if start.is_band else start), found.edges)
    rules: dict[str, m.Rule] = {}
    for given, rule in cutoffs.items():
        if found.edges:
            name = next((name for name in names if key(name) == key(given)), "")
        else:
            values = categories(study.table, column, cutoffs)
            name = values.names[values.place(given)]
        if name in ("", BLANK, *rules):
            raise m.InputError(f"“{given}” cannot take a cutoff. Give one each to {quoted(names)}.")
        rules[name] = rule if isinstance(rule, m.Rule) else m.Rule.cutoff(float(rule))
    if found.edges and len(rules) < len(names):
        raise m.InputError(f"Give a cutoff to each of {quoted(names)}.")
    return m.Rule.for_groups(column, {name: rules[name] for name in (*names, *rules) if name in rules}, found.edges)


def second_test(study: StudyCases, column: str, lower_is_event: bool | None) -> m.SecondTest:
    """Its cutoff is still to be set."""
    score = study.analysis.score(_check_column(study, column, "second test"))
    lower = score.lower_is_event if lower_is_event is None else lower_is_event
    return m.SecondTest(score.column, m.Rule.cutoff(0), lower, score.order)


def second_cases(study: StudyCases) -> Cases:
    """The cases that have a result of the rule's second test, by that score."""
    test = study.rule.second_test
    assert test
    return study.recall(Cases.by_second, study.cases, replace(test.in_turn, rule=m.Rule.cutoff(0)))


def _grouped(counts: m.Counts, rule: m.Rule) -> list[m.Counts]:
    assert counts.source and rule.per_group
    places = counts.source.beside(rule)
    return [counts.part(rows) for rows in (*(places == at for at in range(len(rule.per_group.names))), places >= 0)]


def _parts(study: StudyCases, counts: m.Counts) -> list[m.Counts]:
    groups = study.rule.per_group
    assert groups
    blank = m.Rule.for_groups(groups.column, dict.fromkeys(groups.names, m.Rule.cutoff(0)), groups.edges)
    return study.recall(_grouped, counts, blank)


def grouped_counts(study: StudyCases) -> list[m.Counts]:
    """Those of each group of the rule. They keep the weights of the whole, and so add up to it."""
    return _parts(study, study.counts)[:-1]


def counts_by_group(study: StudyCases, cases: Cases) -> dict[str, m.Counts]:
    """Other cases' counts in each group of the rule, by the group's name."""
    assert study.rule.per_group
    return dict(zip(study.rule.per_group.names, _parts(study, cases.counts)[:-1], strict=True))


def single_cutoff(study: StudyCases) -> tuple[m.Rule, m.Counts]:
    """The cutoff with the fewest false alarms that misses no more events than the groups' own, and the cases with a
    group, in which it does so.
    """
    among = _parts(study, study.counts)[-1]
    among = among if among.total else study.counts
    cut = int(among.events_below.searchsorted(study.matrix.fn + 1e-12 * among.events, "right")) - 1
    return among.rule_at(cut, cut), among


def alone(study: StudyCases) -> m.Rule:
    """The rule on the score alone that is nearest to the one in hand."""
    rule = study.rule
    if not rule.per_group:
        return rule.first
    try:
        return rule.first if len(set(rule.per_group.rules)) == 1 else single_cutoff(study)[0]
    except m.InputError:  # these data lack the groups
        return rule.first


def group_choices(study: StudyCases, goal: str) -> dict[str, m.Choice | None]:
    """What a goal comes to in each group; None for one that lacks a class."""
    groups = study.rule.per_group
    assert groups
    each = zip(groups.names, grouped_counts(study), strict=True)
    return {name: study.choice(goal, counts) if counts.has_both_classes else None for name, counts in each}


def for_goal(study: StudyCases, goal: str) -> m.Rule:
    """The rule in hand, with the goal met in each of its groups, or with the fewest second tests."""
    rule = study.rule
    if groups := rule.per_group:
        choices = group_choices(study, goal)
        if lacking := [name for name, found in choices.items() if not found]:
            raise m.InputError(f"A goal needs both outcomes in each group, unlike {quoted(lacking)}.")
        rules = {name: found.rule for name, found in choices.items() if found}
        return m.Rule.for_groups(groups.column, rules, groups.edges)
    if not rule.second_test:
        raise m.InputError("The rule has neither groups nor a second test.")
    found = study.recall(m.fewest_second_tests, study.counts, rule, m.Goal.parse(goal))
    if not found:
        raise m.InputError(
            f"No band meets both targets with this cutoff of “{rule.beside}”, where a missing result counts as "
            "wrong. Lower a target, or move that cutoff."
        )
    return found


def meets(study: StudyCases, goal: m.Goal) -> bool:
    """In each group; or, with a second test, by the final calls."""
    rule, prevalence = study.rule, study.analysis.prevalence
    if rule.per_group:
        each = zip(grouped_counts(study), rule.per_group.rules, strict=True)
        scale = study.cases.risk_scale
        return all(
            counts.has_both_classes and study.recall(m.Goal.is_met, goal, counts, own, scale, prevalence)
            for counts, own in each
        )
    return all(each.status != "missed" for each in goal.verdicts(study.counts.judged(rule), prevalence))
