"""The rows behind some counts, for a rule that reads a second column."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..designs.sample import Sample
from ..designs.strata import Strata
from ..designs.testing_ranges import testing_ranges
from .rule import Rule


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """`sample` is of the `rows` of a table. `values` are the scores of all its rows, and `read` gives what a rule reads
    beside them.
    """

    sample: Sample
    rows: Flags | Ints | slice
    values: Floats
    read: Callable[[Rule], Floats]
    _ranges: dict[tuple[str, tuple[str, ...]], Ints] = field(default_factory=dict, init=False)

    @property
    def scores(self) -> Floats:
        return self.values[self.rows]

    def beside(self, rule: Rule) -> Floats:
        return self.read(rule)[self.rows]

    def testing_ranges(self, rule: Rule) -> Ints:
        """Each row's range of the first score, within which the rule's second test was done equally often."""
        assert rule.second_test
        key = rule.second_test.column, rule.second_test.order
        if key not in self._ranges:
            has_result = ~np.isnan(self.beside(rule))
            self._ranges[key] = np.zeros(len(has_result), np.int64)
            if not has_result.all():
                self._ranges[key] = testing_ranges(self.scores, has_result, self.sample.cases)
        return self._ranges[key]

    def has_stand_ins(self, rule: Rule) -> bool:
        """Whether, at some cutoffs of this rule, cases with a second result stand for cases without one."""
        if not rule.second_test:
            return False
        has_result = ~np.isnan(self.beside(rule))
        ranges = self.testing_ranges(rule)
        return bool((np.bincount(ranges, has_result) * np.bincount(ranges, ~has_result)).any())

    def sample_under(self, rule: Rule, lower_is_event: bool) -> Sample:
        """The sample, in which those who have a second result stand for those who need one and lack it.

        They do so within each call of the first test, class and testing range. So the classes keep their sizes, and a
        test that was done only in a grey zone says nothing of the cases outside it. Those are left with no call.
        """
        if not self.has_stand_ins(rule):
            return self.sample
        beside = self.beside(rule)
        lacking = rule.lacking(self.scores, lower_is_event, beside)
        first_calls = rule.first.calls(self.scores, lower_is_event)
        strata = 6 * self.testing_ranges(rule) + 2 * first_calls + self.sample.event
        has_results = np.bincount(strata, self.sample.weights * ~lacking) > 0
        stood_for = lacking & has_results[strata]
        if not stood_for.any():
            return self.sample
        return replace(self.sample, second_results=Strata(strata, ~stood_for))
