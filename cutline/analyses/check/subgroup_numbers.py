"""The rule's numbers in each subgroup, and the tests for groups in which it falls short."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import AtRule, at_rule
from cutline.cases.groups import Grouping, group_rows, scale_of
from cutline.cells.categories import BLANK
from cutline.study import Study

FEWEST_TO_TEST = 5  # patients in a group, and cases of the class that a measure counts
_SIGNIFICANCE = 0.05


def subgroups(study: Study) -> dict[str, AtRule]:
    """How the rule does in each subgroup, by the group's name."""
    return {name: at_rule(study, counts) for name, counts in study.groups().items()}


def periods(study: Study) -> dict[str, AtRule]:
    """How the rule does in each period of the study's date, by the period's name."""
    column = study.analysis.date or ""
    if study.cached(scale_of, study.table, study.table.find(column)) != "dates":
        raise m.InputError(f"“{column}” does not hold dates, so it cannot show drift.", "date")
    return subgroups(study.by_period)


def subgroups_made(study: Study) -> Grouping:
    """How the study's rows are divided into its subgroups."""
    return study.cached(group_rows, study.cases, study.analysis.group or "", study.analysis.group_by)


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

    The first allow for the number of tests, by Bonferroni's method. The likeliest has the smallest p-value, and is None
    where no group is large enough to test.
    """

    beyond_chance: list[Shortfall]
    likeliest: Shortfall | None


def shortfalls(study: Study) -> Shortfalls:
    """Test the rule's sensitivity and specificity in each group against those in all the other cases.

    A group that a report withholds is still among the other cases, so the report and the page agree.
    """
    groups = replace(study, withheld=frozenset()).groups()
    tested = [*_test_groups(groups, study.rule, "sensitivity"), *_test_groups(groups, study.rule, "specificity")]
    beyond_chance = [shortfall for shortfall in tested if shortfall.p * len(tested) < _SIGNIFICANCE]
    beyond_chance.sort(key=lambda shortfall: shortfall.value)
    return Shortfalls(beyond_chance, likeliest=min(tested, key=lambda shortfall: shortfall.p, default=None))


def _test_groups(groups: Mapping[str, m.Counts], rule: m.Rule, key: str) -> Iterator[Shortfall]:
    """One measure against the rest, in each named group that is large enough. At least two must have the measure."""
    measure = m.MEASURES[key]
    assert isinstance(measure, m.Share)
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
