"""The rows behind some counts, which a rule that reads other columns must call one by one."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Flags, Ints
from ..designs.design import RowDesign
from ..designs.sample import Sample
from ..designs.strata import Strata
from ..designs.testing_ranges import testing_ranges
from ..rules.readings import Groups, Readings, SecondTest
from ..rules.rule import CALL_ZONES, NEGATIVE, POSITIVE, Rule
from ..rules.then import Then
from .matrix import Matrix, Tally

_CLASSES = 2


@dataclass(frozen=True, eq=False, repr=False)
class CountedRows:
    """Some cases: their outcomes and weights in `sample`, and what a rule reads of them in `readings`."""

    sample: Sample
    readings: Readings
    _ranges: dict[tuple[SecondTest, Groups | None], Ints] = field(default_factory=dict, init=False)

    def part(self, rows: Flags) -> "CountedRows":
        """Some of the cases, with the weights that they have in the whole."""
        return CountedRows(self.sample.with_fixed_weights.take(rows), self.readings.take(rows))

    def in_groups(self, groups: Groups) -> dict[str, "CountedRows"]:
        """Each group's cases, by its name, with the weights that they have in the whole."""
        places = self.readings.group_places(groups)
        return {name: self.part(places == place) for place, name in enumerate(groups.names)}

    def matrix(self, rule: Rule, uncalled_are_wrong: bool = False) -> Matrix:
        """The rule's confusion matrix. A case that lacks a group or a second result is equivocal, or else wrong."""
        sample = self.sample_under(rule)
        calls = rule.classify(self.readings)
        zones = rule.three_way(calls)
        wrong_call = np.where(sample.event, NEGATIVE, POSITIVE)
        if uncalled_are_wrong:
            zones = np.where(calls.lacks_group | calls.lacks_second, wrong_call, zones)
        if sample.second_results:
            # Those who are stood for weigh nothing, but are among the cases that a share rests on.
            zones = np.where(sample.second_results.known, zones, wrong_call)
        return matrix_of_calls(sample, zones)

    def testing_ranges(self, rule: Then) -> Ints:
        """Each row's range of the first score, within which the rule's second test was done equally often.

        Each of the rule's groups has ranges of its own, since each has its own grey zone.
        """
        groups = rule.by_group.groups if rule.by_group else None
        if (rule.test, groups) not in self._ranges:
            self._ranges[rule.test, groups] = self._ranges_by_group(rule.test, groups)
        return self._ranges[rule.test, groups]

    def _ranges_by_group(self, test: SecondTest, groups: Groups | None) -> Ints:
        """Each row's testing range, numbered on from one group to the next. Rows with no group come last."""
        scores = self.readings.scores
        has_result = ~np.isnan(self.readings.second_scores(test))
        places = np.zeros(len(scores), np.int64)
        if groups:
            places = np.nan_to_num(self.readings.group_places(groups), nan=len(groups.names)).astype(np.int64)
        if has_result.all():
            return places
        ranges = np.zeros(len(scores), np.int64)
        next_range = 0
        for place in np.flatnonzero(np.bincount(places)):
            rows = places == place
            ranges[rows] = next_range + testing_ranges(scores[rows], has_result[rows], self.sample.cases[rows])
            next_range = ranges.max() + 1
        return ranges

    def has_stand_ins(self, rule: Rule) -> bool:
        """Whether, at some cutoffs of this rule, cases with a second result stand for cases without one."""
        if not rule.then:
            return False
        has_result = ~np.isnan(self.readings.second_scores(rule.then.test))
        ranges = self.testing_ranges(rule.then)
        some_have_it = np.bincount(ranges, has_result) > 0
        some_lack_it = np.bincount(ranges, ~has_result) > 0
        return bool((some_have_it & some_lack_it).any())

    def sample_under(self, rule: Rule) -> Sample:
        """The sample, in which those who have a second result stand for those who need one and lack it.

        They do so within each call of the first test, class and testing range. So the classes keep their sizes, and a
        test that was done only in a grey zone says nothing of the cases outside it. Those are left with no call.
        """
        if not (rule.then and self.has_stand_ins(rule)):
            return self.sample
        lacking = rule.classify(self.readings).lacks_second
        first_calls = rule.first.classify(self.readings).zones
        range_and_call = len(CALL_ZONES) * self.testing_ranges(rule.then) + first_calls
        strata = _CLASSES * range_and_call + self.sample.event
        has_results = np.bincount(strata, self.sample.weights * ~lacking) > 0
        stood_for = lacking & has_results[strata]
        if not stood_for.any():
            return self.sample
        return replace(self.sample, second_results=Strata(strata, ~stood_for))


def matrix_of_calls(sample: Sample, calls: Ints) -> Matrix:
    """The matrix of each row's call. The calls are a score with three values, so every design applies as it stands."""
    design = RowDesign(calls, len(CALL_ZONES), sample)
    events, non_events = design.tallied().reshape(_CLASSES, -1).tolist()
    sizes = None if sample.is_plain else design.zoned(cuts=(1, 2))
    return Matrix.of(Tally(tuple(events), tuple(non_events), sizes))
