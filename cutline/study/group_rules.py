"""Giving each group its own thresholds, and finding the single cutoff that they are compared with."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.groups import VALUES, Grouping, group_rows, is_measured
from cutline.cells.categories import BLANK, read_categories
from cutline.tables.cell_text import cell_key
from cutline.words import quoted

from .study_cases import StudyCases

GroupCutoffs = Mapping[str, float | m.Thresholds]
_ROUNDING = 1e-12  # of a sum of weights, as a share of it


def rule_by_group(study: StudyCases, column: str, cutoffs: GroupCutoffs | None, split: str) -> m.ByGroup:
    """Thresholds for each group of a column. Without `cutoffs`, every group starts from those of the rule in hand.

    A measured column is halved, unless `split` says how to divide it.
    """
    column = study.column_for_role(column, "group")
    if not split and is_measured(study.table, column):
        split = "halves"
    division = group_rows(study.cases, column, split)
    if division.by != VALUES and not division.edges:
        raise m.InputError(f"For a cutoff in each period, split “{column}” at dates, such as 2024-01-31.", "group_by")
    names = _group_names(study, division)
    if cutoffs is not None:
        return m.ByGroup.of(column, _named_cutoffs(study, column, division, names, cutoffs), division.edges)

    if not 2 <= len(names) <= m.MOST_GROUPS:
        raise m.InputError(
            f"A cutoff for each group takes 2 to {m.MOST_GROUPS} groups, and “{column}” has {len(names):,} here."
        )
    start = thresholds_for_everyone(study)
    if isinstance(start, m.Tiers):
        raise m.InputError(
            "Tiers are the same for everyone. Make the rule a cutoff or a band, and then add the groups."
        )
    return m.ByGroup.of(column, dict.fromkeys(names, start), division.edges)


def _group_names(study: StudyCases, division: Grouping) -> tuple[str, ...]:
    """The groups that can take thresholds: every band of a number, or else the values that some case has."""
    if division.ordered:
        return division.names[: division.ordered]
    present = np.flatnonzero(np.bincount(division.codes[study.cases.used]))
    return tuple(division.names[code] for code in present if division.names[code] != BLANK)


def _named_cutoffs(
    study: StudyCases, column: str, division: Grouping, names: tuple[str, ...], cutoffs: GroupCutoffs
) -> dict[str, m.Thresholds]:
    """The user's cutoffs under the groups' names as the table writes them, in the table's order."""
    rules: dict[str, m.Thresholds] = {}
    for typed, cutoff in cutoffs.items():
        if division.edges:
            name = next((name for name in names if cell_key(name) == cell_key(typed)), "")
        else:
            values = read_categories(study.table, column, cutoffs)
            name = values.names[values.place(typed)]
        if not name or name == BLANK or name in rules:
            raise m.InputError(f"“{typed}” cannot take a cutoff. Give one each to {quoted(names)}.")
        rules[name] = _as_thresholds(cutoff)
    if division.edges and len(rules) < len(names):
        raise m.InputError(f"Give a cutoff to each of {quoted(names)}.")
    in_table_order = {name: rules[name] for name in names if name in rules}
    return in_table_order | rules  # a group that no case is in comes last


def _as_thresholds(cutoff: object) -> m.Thresholds:
    """A group's thresholds, from a rule, a number for a cutoff, or two for a band."""
    if isinstance(cutoff, m.Thresholds):
        return cutoff
    if isinstance(cutoff, m.Rule):
        raise m.InputError("A group's own rule is a cutoff or a band.")
    edges = m.as_scores(np.ravel(np.asarray(cutoff, object))).tolist()
    if len(edges) not in (1, 2):
        raise m.InputError("A group's own rule is a cutoff or a band.")
    return m.Thresholds(edges[0], edges[-1])


def _counts_with_a_group(counts: m.Counts, groups: m.Groups) -> m.Counts:
    """The counts of the cases that are in one of the groups; of all the cases if none is."""
    assert counts.source
    has_group = ~np.isnan(counts.source.readings.group_places(groups))
    return m.Counts.of_rows(counts.source.part(has_group)) if has_group.any() else counts


def single_cutoff(study: StudyCases, rule: m.ByGroup) -> tuple[m.Thresholds, m.Counts]:
    """The one cutoff with the fewest false alarms that misses no more events than the groups' own thresholds do.

    It is found in the cases that have a group, whose counts come with it.
    """
    counts = study.cached(_counts_with_a_group, study.counts, rule.groups)
    most_missed = study.counts.matrix(rule).fn + _ROUNDING * counts.events
    cut = int(counts.events_below.searchsorted(most_missed, "right")) - 1
    return counts.rule_at(cut, cut), counts


def thresholds_for_everyone(study: StudyCases) -> m.Thresholds:
    """The thresholds on the score alone that are nearest to the rule in hand."""
    rule = study.rule
    if not rule.by_group or len(set(rule.by_group.rules)) == 1:
        return rule.thresholds
    try:
        cutoff, _ = single_cutoff(study, rule.by_group)
    except m.InputError:  # these data lack the groups
        return rule.thresholds
    return cutoff


def thresholds_without_groups(study: StudyCases) -> m.Thresholds:
    """What everyone gets when the groups are taken away: one cutoff for cutoffs, and for bands one that spans them.

    A band stays a band, so that a second test still has its equivocals.
    """
    by_group = study.rule.by_group
    if not by_group or not by_group.has_middle:
        return thresholds_for_everyone(study)
    lowest = min(thresholds.low for thresholds in by_group.rules)
    highest = max(thresholds.high for thresholds in by_group.rules)
    return replace(by_group.rules[0], low=lowest, high=highest)
