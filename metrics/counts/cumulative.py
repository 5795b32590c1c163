"""The cumulative counts that every table, curve, area and search reads."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..alerts.alert_counts import Alerts
from ..arrays import Amount, Amounts, Floats, Ints
from ..designs.design import Design, RowDesign
from ..designs.sample import Sample
from ..errors import InputError
from ..lazy_attributes import cached_property
from ..progress import report_progress
from ..rules.readings import Groups
from ..rules.rule import Rule, Zone
from ..rules.thresholds import Thresholds
from .counted_rows import CountedRows
from .matrix import Matrix, Tally
from .packed_sort import count_plain_rows
from .rule_edges import cutoffs_at_cuts, rule_at_cuts

BLOCK = 16_384  # so many scores stay in the processor's cache

_MOST_CACHED_MATRICES = 64
_MOST_CACHED_DESIGNED_MATRICES = 8  # each can keep rows of its own
_MOST_CACHED_GROUPINGS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """The K distinct scores of some cases, from least to most like the event, with the cases below each.

    A *cut* is a place from 0 to K between the scores. A cutoff at cut 0 calls everybody positive, and one at K nobody.

    scores: K ascending values. They are *oriented*: where a lower score means the event, they are negated.
    events_below, non_events_below: the cases before each of the K + 1 cuts. Under weights they are real numbers.
    design: how the cases arose, which their intervals and resamples depend on.
    source: the rows that were counted. Only a rule that reads other columns needs them, and alerts.
    least: an oriented score under which a case is negative at every cutoff, as an event with no score in time is.
    """

    scores: Floats
    events_below: Amounts
    non_events_below: Amounts
    lower_is_event: bool = False
    design: Design = field(default_factory=Design)
    source: CountedRows | None = None
    least: float = -math.inf

    # Counting

    @classmethod
    def of(
        cls, event: ArrayLike, score: ArrayLike, repeats: ArrayLike | None = None, lower_is_event: bool = False
    ) -> Self:
        """Count cases. `repeats` gives the number of cases that each row stands for.

        >>> Counts.of([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).matrix(Thresholds.cutoff(3))
        Matrix(tp=3, fp=1, fn=0, tn=2, equivocal_events=0, equivocal_non_events=0)
        """
        return cls.in_sample(Sample.of(event, repeats), score, lower_is_event)

    @classmethod
    def in_sample(cls, sample: Sample, score: ArrayLike, lower_is_event: bool = False) -> Self:
        """Count a sample's rows by one of their scores."""
        values = np.asarray(score, dtype=np.float64)
        if values.shape != sample.event.shape:
            raise InputError("Give one outcome for each score, and at least one case.")
        if not np.isfinite(values).all():
            raise InputError("Each score must be a finite number.")
        oriented = -values if lower_is_event else values
        if sample.is_plain and sample.repeats is None:
            scores, events_below, non_events_below = count_plain_rows(sample.event, oriented)
            return cls(scores, events_below, non_events_below, lower_is_event)
        counts, _ = cls.with_row_cells(sample, oriented, lower_is_event)
        return counts

    @classmethod
    def of_rows(cls, rows: CountedRows) -> Self:
        """Count rows by their score, and keep them as the `source` for rules that read other columns."""
        counts = cls.in_sample(rows.sample, rows.readings.scores, rows.readings.lower_is_event)
        return counts.with_source(rows)

    def with_source(self, rows: CountedRows) -> Self:
        """These counts, with the rows that they are of."""
        timed = rows.readings.timed
        return replace(self, source=rows, least=timed.least if timed else -math.inf)

    @classmethod
    def with_row_cells(cls, sample: Sample, oriented: Floats, lower_is_event: bool) -> tuple[Self, Ints]:
        """The counts of a sample's rows by their oriented scores, and the place in `cells` that each row is in."""
        report_progress()
        scores, places = np.unique(oriented, return_inverse=True)
        design = RowDesign(places, len(scores), sample)
        counts = cls.of_cells(scores, design.tallied(), lower_is_event, design)
        assert isinstance(counts.design, RowDesign)
        row_cells = counts.design.cells
        if sample.is_plain:
            counts = replace(counts, design=Design())
        return counts, row_cells

    @classmethod
    def of_cells(cls, scores: Floats, cells: Amounts, lower_is_event: bool, design: Design) -> Self:
        """The counts that have these `cells` at some ascending, oriented scores. A score with no weight is dropped."""
        events, non_events = cells.reshape(2, -1)
        kept = np.flatnonzero((events + non_events) > 0)
        return cls(
            scores=scores[kept],
            events_below=running_total(events[kept]),
            non_events_below=running_total(non_events[kept]),
            lower_is_event=lower_is_event,
            design=design.keeping(kept),
        )

    def with_cells(self, cells: Amounts, design: Design) -> Self:
        """The counts of other cases, such as a resample's, that have these `cells` at the same scores."""
        counts = self.of_cells(self.scores, cells, self.lower_is_event, design)
        return counts if self.least == -math.inf else replace(counts, least=self.least)

    # The cases as a whole

    @property
    def events(self) -> Amount:
        """The weight of all the events, which for plain cases is their number."""
        return self.events_below.item(-1)

    @property
    def non_events(self) -> Amount:
        """The weight of all the non-events."""
        return self.non_events_below.item(-1)

    @property
    def total(self) -> Amount:
        """The weight of all the cases."""
        return self.events + self.non_events

    @property
    def prevalence(self) -> float:
        """The events' share of all the cases."""
        return self.events / self.total

    @property
    def has_both_classes(self) -> bool:
        """Whether there are both events and non-events."""
        return self.events > 0 and self.non_events > 0

    @cached_property
    def rows(self) -> int:
        """How many cases were seen, whatever they weigh. A count table's row is as many as it says."""
        sample = self.design.sample
        return int(sample.cases.sum() if sample else self.total)

    @cached_property
    def event_rows(self) -> int:
        """How many events were seen, whatever they weigh."""
        sample = self.design.sample
        return int(sample.cases[sample.event].sum() if sample else self.events)

    @property
    def non_event_rows(self) -> int:
        """How many of the cases that were seen are not events."""
        return self.rows - self.event_rows

    @property
    def patients(self) -> int:
        """How many different patients the cases come from."""
        sample = self.design.sample
        return int(sample.units.sum()) if sample else self.rows

    @cached_property
    def is_weighted(self) -> bool:
        """Whether some case counts as more or less than one."""
        sample = self.design.sample
        return sample is not None and bool((sample.weights != sample.cases).any())

    @property
    def is_plain(self) -> bool:
        """Whether the counts alone give the intervals: no weights, repeated patients or follow-up."""
        return self.design.sample is None

    def is_plain_under(self, rule: Rule) -> bool:
        """Whether the cases are plain and, at any cutoffs of this rule, none stands for one with no second result."""
        if not self.is_plain:
            return False
        return self.source is None or not self.source.has_stand_ins(rule)

    # The scores

    @property
    def is_yes_or_no(self) -> bool:
        """Whether the score has no more than two values, and so no cutoffs to choose from."""
        return len(self.scores) <= 2

    @property
    def sign(self) -> int:
        """The factor, 1 or -1, that turns a score's own units into oriented ones, and back."""
        return -1 if self.lower_is_event else 1

    def in_own_units(self, oriented: float) -> float:
        """An oriented value in the score's own units."""
        return self.sign * float(oriented) + 0.0  # adding 0 turns -0.0 into 0.0

    def score_at(self, place: int) -> float:
        """The score at a place in `scores`, in its own units."""
        return self.in_own_units(self.scores[place])

    def quantiles(self, shares: Iterable[float]) -> Floats:
        """The oriented scores with these shares of the cases at or below them."""
        return self.scores[[self._place_of_rank(share * self.total) for share in shares]]

    def _place_of_rank(self, rank: float) -> int:
        """The place of the first score with at least this many cases at or below it."""
        return bisect_left(range(1, len(self.scores)), rank, key=self._cases_before)

    def _cases_before(self, cut: int) -> Amount:
        return self.events_below.item(cut) + self.non_events_below.item(cut)

    # Arrays by score and by cut

    @property
    def cells(self) -> Amounts:
        """The events at each score, and then the non-events at each score."""
        return np.concatenate([np.diff(self.events_below), np.diff(self.non_events_below)])

    @property
    def tp(self) -> Amounts:
        """The true positives at each cut."""
        return self.events - self.events_below

    @property
    def fp(self) -> Amounts:
        """The false positives at each cut."""
        return self.non_events - self.non_events_below

    @property
    def cases_below(self) -> Amounts:
        """The cases of both classes before each cut."""
        return self.events_below + self.non_events_below

    @cached_property
    def pairs_below(self) -> Floats:
        """The `concordant_pairs` whose event is before each cut. They make the ROC area of any band three look-ups."""
        pairs = np.zeros(len(self.events_below))
        for start, block in zip(range(1, len(pairs), BLOCK), self.blocks(), strict=True):
            pairs[start : start + BLOCK] = concordant_pairs(*block)
        return np.cumsum(pairs, out=pairs)

    def blocks(self) -> Iterator[tuple[Floats, Floats]]:
        """`events_below` and `non_events_below` in pieces that share their end cuts.

        A sum over pieces needs little memory, and is faster than one over whole arrays because each piece stays in the
        processor's cache.
        """
        for start in range(0, len(self.scores), BLOCK):
            piece = slice(start, start + BLOCK + 1)
            yield self.events_below[piece].astype(float), self.non_events_below[piece].astype(float)

    # From thresholds to cuts, and back

    @cached_property
    def lowest_cut(self) -> int:
        """The cut that calls the most cases positive. It is 0, unless some are positive at no cutoff."""
        return int(self.scores.searchsorted(self.least))

    def cuts(self, rule: Thresholds) -> tuple[int, int]:
        """The cut at which the negative calls end, and the cut at which the positive calls begin."""
        negative, positive = rule.call_edges(self.lower_is_event)
        begin = int(self.scores.searchsorted(self.sign * positive, "right" if rule.strict_positive else "left"))
        begin = max(begin, self.lowest_cut)
        if not rule.has_middle:
            return begin, begin
        end = int(self.scores.searchsorted(self.sign * negative, "left" if rule.strict_negative else "right"))
        return max(end, self.lowest_cut), begin

    def edge_cuts(self, rule: Thresholds) -> tuple[int, ...]:
        """The cut at each of the rule's edges, from the least like the event."""
        end, begin = self.cuts(rule)
        if not rule.has_middle:
            return (begin,)
        inner = sorted(self.sign * edge for edge in rule.edges[1:-1])
        return end, *self.scores.searchsorted(inner).clip(self.lowest_cut).tolist(), begin

    def rule_at(self, end: int, begin: int) -> Thresholds:
        """The thresholds that have these `cuts`. Calling nobody takes a strict comparison."""
        return rule_at_cuts(self, max(end, self.lowest_cut), max(begin, self.lowest_cut))

    def cutoffs_at(self, cuts: Iterable[int]) -> list[Thresholds]:
        """The cutoff that `rule_at` gives for each of these ascending cuts, all found at once."""
        return cutoffs_at_cuts(self, [max(cut, self.lowest_cut) for cut in cuts])

    def cut_at_prevalence(self) -> int:
        """The cut that calls about as many cases positive as there are events."""
        cut_below = self._place_of_rank(self.non_events)
        cut_above = min(cut_below + 1, len(self.scores) - 1)
        return min(cut_below, cut_above, key=lambda cut: abs(self._cases_before(cut) - self.non_events))

    # Matrices

    def tally(self, cuts: tuple[int, ...]) -> Tally:
        """The cases in the zones between ascending cuts."""
        events = _zone_totals(self.events_below, cuts)
        non_events = _zone_totals(self.non_events_below, cuts)
        return Tally(events, non_events, self.design.zoned(cuts))

    def matrix_at(self, end: int, begin: int) -> Matrix:
        """The confusion matrix whose negative calls end at one cut, and whose positive calls begin at another."""
        return Matrix.of(self.tally((end, begin)))

    def matrix(self, rule: Rule) -> Matrix:
        """The rule's confusion matrix. A case that lacks a group or a second result is among the equivocal ones."""
        if self.is_plain and not rule.columns:
            return self.matrix_at(*self.cuts(rule.thresholds))
        return self._cached_matrix(rule, uncalled_are_wrong=False)

    def judged(self, rule: Rule) -> Matrix:
        """The matrix that a target is judged by, in which a case that lacks a group or a second result is wrong."""
        if not rule.columns:
            return self.matrix(rule)
        return self._cached_matrix(rule, uncalled_are_wrong=True)

    def zone_matrix(self, rule: Rule, zone: Zone) -> Matrix:
        """The matrix in which a zone's `cells` hold its cases."""
        if zone.tier is None:
            return self.matrix(rule)
        cuts = (0, *self.edge_cuts(rule.thresholds), len(self.scores))
        return self.matrix_at(cuts[zone.tier], cuts[zone.tier + 1])

    def has_middle_row(self, rule: Rule) -> bool:
        """Whether the rule's matrix is shown with a middle row. With other columns, only if that row holds cases."""
        if rule.columns:
            return bool(self.matrix(rule).equivocal)
        return rule.has_middle

    def zones_shown(self, rule: Rule) -> tuple[Zone, ...]:
        """The rule's zones, from least to most like the event, without an equivocal zone that nothing can fall in."""
        if self.has_middle_row(rule):
            return rule.zones
        return rule.zones[0], rule.zones[-1]

    @cached_property
    def _matrices(self) -> dict[tuple[Rule, bool], Matrix]:
        return {}

    def _cached_matrix(self, rule: Rule, uncalled_are_wrong: bool) -> Matrix:
        """A matrix that is worth keeping, since it or its intervals take a pass over every row."""
        matrix = self._matrices.get((rule, uncalled_are_wrong))
        if matrix:
            return matrix
        if rule.columns:
            matrix = self.rows_behind(rule).matrix(rule, uncalled_are_wrong)
        else:
            matrix = self.matrix_at(*self.cuts(rule.thresholds))
        most = _MOST_CACHED_MATRICES if self.is_plain else _MOST_CACHED_DESIGNED_MATRICES
        if len(self._matrices) > most:
            self._matrices.clear()
        return self._matrices.setdefault((rule, uncalled_are_wrong), matrix)

    # The rows behind the counts

    def rows_behind(self, rule: Rule) -> CountedRows:
        """The rows that were counted, for a rule that reads other columns."""
        if not self.source:
            raise InputError(f"This rule needs each case's “{rule.columns[0]}” too.")
        return self.source

    @cached_property
    def alerts(self) -> Alerts | None:
        """The alerts of these cases, where they are stays with timed scores."""
        if not (self.source and self.source.readings.timed):
            return None
        return Alerts(self.source.readings.timed, self.source.sample, self.source.readings)

    @cached_property
    def _groupings(self) -> dict[Groups, dict[str, "Counts"]]:
        return {}

    def in_groups(self, groups: Groups) -> dict[str, "Counts"]:
        """Each group's counts, by its name. They keep the weights that they have in the whole, and so add up to it."""
        assert self.source
        by_group = self._groupings.get(groups)
        if by_group is None:
            by_group = {name: Counts.of_rows(rows) for name, rows in self.source.in_groups(groups).items()}
            if len(self._groupings) > _MOST_CACHED_GROUPINGS:
                self._groupings.clear()
            self._groupings[groups] = by_group
        return by_group


def concordant_pairs(events_below: Floats, non_events_below: Floats) -> Floats:
    """For each score between these cuts, the pairs of an event there and a non-event below it. A tie counts a half."""
    return np.diff(events_below) * (non_events_below[:-1] + non_events_below[1:]) / 2


def running_total(values: Amounts) -> Amounts:
    """A cumulative sum with a leading zero."""
    totals = np.zeros(len(values) + 1, dtype=values.dtype)
    np.cumsum(values, out=totals[1:])
    return totals


def _zone_totals(below: Amounts, cuts: tuple[int, ...]) -> tuple[Amount, ...]:
    """One class's cases in each zone between ascending cuts, from its cases `below` every cut."""
    at_bounds = [below.item(cut) for cut in (0, *cuts, -1)]
    return tuple(after - before for before, after in pairwise(at_bounds))
