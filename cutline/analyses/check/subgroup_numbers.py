"""The rule's numbers in each subgroup, and the tests for groups in which it falls short."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import AtRule, at_rule
from cutline.cases.groups import Grouping, group_rows, scale_of
from cutline.cells.categories import BLANK
from cutline.study import Study

FEWEST_TO_TEST = 5  # patients in a group, and cases of the class that a measure counts
COMPARED = ("sensitivity", "specificity")  # between a group and the rest
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class InGroup(AtRule):
    """How the rule does in one group. `against_the_rest` has its shares minus those of its column's other groups."""

    against_the_rest: dict[str, m.Estimate]


def group_name(study: Study, split: Study, name: str) -> str:
    """What a group of one of the study's splits is called. Among several columns, its own comes first."""
    return f"{split.analysis.group}: {name}" if len(study.analysis.group_columns) > 1 else name


def group_counts(study: Study) -> dict[str, m.Counts]:
    """The counts of each subgroup that is shown, of every column, by its name."""
    splits = study.by_each_column
    return {group_name(study, split, name): counts for split in splits for name, counts in split.groups().items()}


def subgroups(study: Study) -> dict[str, InGroup]:
    """How the rule does in each subgroup, by the group's name. A group that is withheld is still among the rest."""
    results = {}
    for split in study.by_each_column:
        every_group = replace(split, withheld=frozenset()).groups()
        matrices = [counts.matrix(study.rule) for counts in every_group.values()]
        gaps = {key: dict(zip(every_group, m.gaps_to_the_rest(_share(key), matrices), strict=True)) for key in COMPARED}
        for name, counts in split.groups().items():
            against = {key: gaps[key][name] for key in COMPARED}
            results[group_name(study, split, name)] = InGroup(**vars(at_rule(study, counts)), against_the_rest=against)
    return results


def _share(key: str) -> m.Share:
    measure = m.MEASURES[key]
    assert isinstance(measure, m.Share)
    return measure


def periods(study: Study) -> dict[str, InGroup]:
    """How the rule does in each period of the study's date, by the period's name."""
    column = study.analysis.date or ""
    table = study.cases.table
    if study.cached(scale_of, table, table.find(study.column_here(column))) != "dates":
        raise m.InputError(f"“{column}” does not hold dates, so it cannot show drift.", "date")
    return subgroups(study.by_period)


def subgroups_made(study: Study) -> Grouping:
    """How the study's rows are divided into its subgroups."""
    return study.cached(group_rows, study.cases, *study.grouped_by)


@dataclass(frozen=True)
class Shortfall:
    """A group's "sensitivity" or "specificity" against that of all other cases, with a one-sided p-value."""

    group: str
    measure: str
    value: float
    p: float


@dataclass(frozen=True)
class Shortfalls:
    """The shortfalls that are `beyond_chance`, lowest value first, and the `likeliest` of all to be real.

    The first allow for the number of tests, in all the columns, by Bonferroni's method. The likeliest has the smallest
    p-value, and is None where no group is large enough to test. So many `groups` were tested.
    """

    beyond_chance: list[Shortfall]
    likeliest: Shortfall | None
    groups: int


def shortfalls(study: Study) -> Shortfalls:
    """Test the rule's sensitivity and specificity in each group against those in all the other cases.

    A group that a report withholds is still among the other cases, so the report and the page agree.
    """
    tested = []
    for key in COMPARED:
        for split in study.by_each_column:
            hidden = split.groups_withheld()
            for shortfall in _test_groups(replace(split, withheld=frozenset()).groups(), study.rule, key):
                if shortfall.group not in hidden:
                    tested.append(replace(shortfall, group=group_name(study, split, shortfall.group)))
    beyond_chance = [shortfall for shortfall in tested if shortfall.p * len(tested) < _SIGNIFICANCE]
    beyond_chance.sort(key=lambda shortfall: shortfall.value)
    likeliest = min(tested, key=lambda shortfall: shortfall.p, default=None)
    return Shortfalls(beyond_chance, likeliest, groups=len({shortfall.group for shortfall in tested}))


def _test_groups(groups: Mapping[str, m.Counts], rule: m.Rule, key: str) -> Iterator[Shortfall]:
    """One measure against the rest, in each named group that is large enough. At least two must have the measure."""
    measure = _share(key)
    matrices = [counts.matrix(rule) for counts in groups.values()]
    if sum(matrix.total(measure.whole) > 0 for matrix in matrices) < 2:
        return
    p_values = m.p_below_the_rest(measure, matrices)
    for name, matrix, p in zip(groups, matrices, p_values, strict=True):
        value = measure(matrix.bare).value
        if name != BLANK and value is not None and _is_large_enough(groups[name], key):
            yield Shortfall(group=name, measure=key, value=value, p=p)


def _is_large_enough(counts: m.Counts, key: str) -> bool:
    in_class = counts.event_rows if key == "sensitivity" else counts.rows - counts.event_rows
    return in_class >= FEWEST_TO_TEST and counts.patients >= FEWEST_TO_TEST
