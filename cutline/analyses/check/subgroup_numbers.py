"""The groups in which the rule does least well."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import AtRule, at_rule
from cutline.cases.groups import Grouping, group_rows
from cutline.cells.categories import BLANK
from cutline.study import Study


def subgroups(study: Study) -> dict[str, AtRule]:
    return {name: at_rule(study, counts) for name, counts in study.groups().items()}


FEWEST = 5  # patients in a group, and cases of the class that a measure counts, before the group is tested
_LEVEL = 0.05


@dataclass(frozen=True)
class Shortfall:
    """A group's "sensitivity" or "specificity" against that of all other cases, with a one-sided p-value."""

    group: str
    measure: str
    value: float
    p: float


@dataclass(frozen=True)
class Shortfalls:
    """`beyond_chance` allows for the number of tests, by Bonferroni's method, and has the lowest value first.

    `likeliest` has the smallest p-value of all, and is None where no group is large enough to test.
    """

    beyond_chance: list[Shortfall]
    likeliest: Shortfall | None


def _can_be_tested(counts: m.Counts, measure: str) -> bool:
    in_class = counts.event_rows if measure == "sensitivity" else counts.rows - counts.event_rows
    return in_class >= FEWEST and counts.patients >= FEWEST


def shortfalls(study: Study) -> Shortfalls:
    """Test the rule's sensitivity and specificity in each group against those in all the other cases.

    A group that a report withholds is still among the other cases, so the report and the page agree.
    """
    groups = replace(study, withheld=frozenset()).groups()
    matrices = [counts.matrix(study.rule) for counts in groups.values()]
    tested: list[Shortfall] = []
    for key in ("sensitivity", "specificity"):
        measure = m.MEASURES[key]
        assert isinstance(measure, m.Share)
        if sum(matrix.total(measure.whole) > 0 for matrix in matrices) < 2:
            continue
        p_values = m.p_below_the_rest(measure, matrices)
        for (name, counts), matrix, p in zip(groups.items(), matrices, p_values, strict=True):
            value = measure(matrix.bare).value
            if name != BLANK and value is not None and _can_be_tested(counts, key):
                tested.append(Shortfall(name, key, value, p))
    beyond_chance = [shortfall for shortfall in tested if shortfall.p * len(tested) < _LEVEL]
    beyond_chance.sort(key=lambda shortfall: shortfall.value)
    return Shortfalls(beyond_chance, min(tested, key=lambda shortfall: shortfall.p, default=None))


def subgroups_made(study: Study) -> Grouping:
    return study.recall(group_rows, study.cases, study.analysis.group or "", study.analysis.group_by)
