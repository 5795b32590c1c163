"""The cumulative counts that every table, curve, area and search reads."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Amount, Amounts, Flags, Floats, Ints
from ..designs.design import Design, RowDesign
from ..designs.sample import Sample
from ..errors import InputError
from ..progress import report_progress
from ..rules.readings import Groups
from ..rules.rule import Rule, Zone
from ..rules.thresholds import Thresholds
from .counted_rows import CountedRows
from .matrix import Matrix, Tally
from .short_decimals import round_step, short_between, tidy_score, without_noise

BLOCK = 16_384


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """K distinct scores, from least to most like the event, and the cases before each.

    Where a lower score means the event, `scores` holds the negated scores, which loses nothing. A *cut* is a place
    from 0 to K between scores; `events_below[cut]` and `non_events_below[cut]` count the cases before it.
    Under weights they are real numbers, and `rows` is how many cases were really seen. Only a rule that
    reads other columns needs their `source`.
    """

    scores: Floats
    events_below: Amounts
    non_events_below: Amounts
    lower_is_event: bool = False
    design: Design = field(default_factory=Design)
    source: CountedRows | None = None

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
        values = -values if lower_is_event else values
        if sample.is_plain and sample.repeats is None:
            return cls(*_count_rows(sample.event, values), lower_is_event)
        return cls.placed(sample, values, lower_is_event)[0]

    @classmethod
    def of_rows(cls, rows: CountedRows) -> Self:
        """Count rows by their score, and keep them as the `source` for rules that read other columns."""
        counts = cls.in_sample(rows.sample, rows.readings.scores, rows.readings.lower_is_event)
        return replace(counts, source=rows)

    @classmethod
    def placed(cls, sample: Sample, oriented: Floats, lower_is_event: bool) -> tuple[Self, Ints]:
        """The counts, and the one of `cells` that each row is in."""
        report_progress()
        scores, places = np.unique(oriented, return_inverse=True)
        rows = RowDesign(places, len(scores), sample)
        counts = cls.tallied(scores, rows.tallied(), lower_is_event, rows)
        assert isinstance(counts.design, RowDesign)
        return replace(counts, design=Design()) if sample.is_plain else counts, counts.design.cells

    @classmethod
    def tallied(cls, scores: Floats, cells: Amounts, lower_is_event: bool, design: Design) -> Self:
        """From the `cells` of some sorted, oriented scores. Scores with no weight are dropped."""
        events, non_events = cells.reshape(2, -1)
        held = np.flatnonzero((events + non_events) > 0)
        below = running_total(events[held]), running_total(non_events[held])
        return cls(scores[held], *below, lower_is_event, design.keeping(held))

    @property
    def cells(self) -> Amounts:
        """The events at each score, then the non-events at each score."""
        return np.concatenate([np.diff(self.events_below), np.diff(self.non_events_below)])

    def with_cells(self, cells: Amounts, design: Design) -> Self:
        return self.tallied(self.scores, cells, self.lower_is_event, design)

    @property
    def is_plain(self) -> bool:
        """Whether the counts alone give the intervals: no weights, repeated patients or follow-up."""
        return self.design.sample is None

    def is_plain_under(self, rule: Rule) -> bool:
        """The same for this rule's matrix, at any cutoffs: nobody stands for a case that lacks a second result."""
        return self.is_plain and not (self.source and self.source.has_stand_ins(rule))

    @cached_property
    def is_weighted(self) -> bool:
        """Whether some case counts as more or less than one."""
        return bool((sample := self.design.sample) and (sample.weights != sample.cases).any())

    @cached_property
    def rows(self) -> int:
        """The cases that were seen, whatever they weigh. A count table's row is as many as it says."""
        return int(sample.cases.sum() if (sample := self.design.sample) else self.total)

    @cached_property
    def event_rows(self) -> int:
        return int(sample.cases[sample.event].sum() if (sample := self.design.sample) else self.events)

    @property
    def patients(self) -> int:
        sample = self.design.sample
        return int(sample.units.sum()) if sample else self.rows

    @property
    def events(self) -> Amount:
        return self.events_below.item(-1)

    @property
    def non_events(self) -> Amount:
        return self.non_events_below.item(-1)

    @property
    def total(self) -> Amount:
        return self.events + self.non_events

    @property
    def prevalence(self) -> float:
        return self.events / self.total

    @property
    def has_both_classes(self) -> bool:
        return self.events > 0 and self.non_events > 0

    @property
    def sign(self) -> int:
        """Multiplying by it turns a score's own units into `scores`, and back."""
        return -1 if self.lower_is_event else 1

    @property
    def tp(self) -> Amounts:
        """True positives at each cut."""
        return self.events - self.events_below

    @property
    def fp(self) -> Amounts:
        """False positives at each cut."""
        return self.non_events - self.non_events_below

    @property
    def cases_below(self) -> Amounts:
        return self.events_below + self.non_events_below

    @cached_property
    def pairs_below(self) -> Floats:
        """The running total of `outranked`, which makes the ROC area of any band three look-ups."""
        pairs = np.zeros(len(self.events_below))
        for start, block in zip(range(1, len(pairs), BLOCK), self.blocks(), strict=True):
            pairs[start : start + BLOCK] = outranked(*block)
        return np.cumsum(pairs, out=pairs)

    def blocks(self) -> Iterator[tuple[Floats, Floats]]:
        """`events_below` and `non_events_below` in pieces that share their end cuts. A sum over pieces needs little
        memory, and is faster than one over whole arrays because each piece stays in the processor's cache.
        """
        for start in range(0, len(self.scores), BLOCK):
            piece = slice(start, start + BLOCK + 1)
            yield self.events_below[piece].astype(float), self.non_events_below[piece].astype(float)

    def own(self, place: int) -> float:
        """One of the distinct scores, in its own units."""
        return self.sign * float(self.scores[place]) + 0.0

    def cuts(self, rule: Thresholds) -> tuple[int, int]:
        """The cut at which the negative calls end, and the cut at which the positive calls begin."""
        negative, positive = rule.call_edges(self.lower_is_event)
        begin = int(self.scores.searchsorted(self.sign * positive, "right" if rule.strict_positive else "left"))
        if not rule.has_middle:
            return begin, begin
        end = int(self.scores.searchsorted(self.sign * negative, "left" if rule.strict_negative else "right"))
        return end, begin

    def edge_cuts(self, rule: Thresholds) -> tuple[int, ...]:
        """The cut at each of the rule's edges, from the least like the event."""
        end, begin = self.cuts(rule)
        if not rule.has_middle:
            return (begin,)
        inner = sorted(self.sign * edge for edge in rule.edges[1:-1])
        return end, *self.scores.searchsorted(inner).tolist(), begin

    def matrix(self, rule: Rule) -> Matrix:
        """The rule's confusion matrix. A case that lacks a group or a second result is among the equivocal ones."""
        if self.is_plain and not rule.columns:
            return self.matrix_at(*self.cuts(rule.thresholds))
        return self._kept_matrix(rule, uncalled_are_wrong=False)

    def judged(self, rule: Rule) -> Matrix:
        """The matrix that a target is judged by, in which a case that lacks a group or a second result is wrong."""
        if not rule.columns:
            return self.matrix(rule)
        return self._kept_matrix(rule, uncalled_are_wrong=True)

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

    def _kept_matrix(self, rule: Rule, uncalled_are_wrong: bool) -> Matrix:
        """A matrix that takes every row to count, or whose intervals do, is worked out once."""
        matrix = self._matrices.get((rule, uncalled_are_wrong))
        if matrix:
            return matrix
        if rule.columns:
            matrix = self.rows_behind(rule).matrix(rule, uncalled_are_wrong)
        else:
            matrix = self.matrix_at(*self.cuts(rule.thresholds))
        if len(self._matrices) > (64 if self.is_plain else 8):  # a design's matrix can keep rows of its own
            self._matrices.clear()
        return self._matrices.setdefault((rule, uncalled_are_wrong), matrix)

    def rows_behind(self, rule: Rule) -> CountedRows:
        """The rows that were counted, for a rule that reads other columns."""
        if not self.source:
            raise InputError(f"This rule needs each case's “{rule.columns[0]}” too.")
        return self.source

    @cached_property
    def _groups(self) -> dict[Groups, dict[str, "Counts"]]:
        return {}

    def in_groups(self, groups: Groups) -> dict[str, "Counts"]:
        """Each group's counts, by its name. They keep the weights that they have in the whole, and so add up to it."""
        assert self.source
        parts = self._groups.get(groups)
        if parts is None:
            places = self.source.readings.group_places(groups)
            parts = {name: Counts.of_rows(self.source.part(places == place)) for place, name in enumerate(groups.names)}
            if len(self._groups) > 3:
                self._groups.clear()
            self._groups[groups] = parts
        return parts

    def matrix_at(self, end: int, begin: int) -> Matrix:
        return Matrix.of(self.tally((end, begin)))

    def tally(self, cuts: tuple[int, ...]) -> Tally:
        """The cases in the zones between ascending cuts."""
        events, non_events = (
            tuple(after - before for before, after in pairwise(map(below.item, (0, *cuts, -1))))
            for below in (self.events_below, self.non_events_below)
        )
        return Tally(events, non_events, self.design.zoned(cuts))

    def rule_at(self, end: int, begin: int) -> Thresholds:
        """The rule with these cuts. Its edges are scores that occur, or short numbers where a score stands for results
        beyond a limit. Calling nobody takes a strict comparison.
        """
        last = len(self.scores) - 1
        positive, strict_positive = (self._end(1), True) if begin > last else self._edge(begin, -1)
        if begin == 0 and not strict_positive:
            positive = self._end(-1)
        if end == begin:
            return Thresholds.cutoff(positive, strict_positive)
        negative, strict_negative = (self._end(-1), True) if end == 0 else self._edge(end - 1, 1)
        if negative == positive:  # equal edges would be a cutoff
            negative, strict_negative = self.sign * math.nextafter(self.sign * negative, -math.inf), False
        return Thresholds(min(negative, positive), max(negative, positive), strict_positive, strict_negative)

    def _edge(self, place: int, outward: int) -> tuple[float, bool]:
        """A result of "<0.01" is held as the float just below 0.01, so "≤ that float" is better said "< 0.01"."""
        score = self.own(place)
        tidy = tidy_score(score)
        if (tidy - score) * self.sign * outward > 0:
            return tidy, True
        if tidy != score and 0 <= place + outward < len(self.scores):  # the edge lies inside the limit's range
            score = (
                -outward * self.sign * float(short_between(-outward * self.scores[[place + outward, place]])[0]) + 0.0
            )
        return score, False

    def _end(self, outward: int) -> float:
        """The first (-1) or last (1) score. Where it stands for results beyond a limit, a round number past that."""
        score, way = self.own(-1 if outward > 0 else 0), outward * self.sign
        limit = tidy_score(score)
        if (score - limit) * way <= 0:
            return score
        return 0.0 if way < 0 < limit else without_noise(limit + way * round_step(abs(limit) / 10 or 1), limit or 1)

    def _cases_before(self, cut: int) -> Amount:
        return self.events_below.item(cut) + self.non_events_below.item(cut)

    def _place_of_rank(self, rank: float) -> int:
        """The place of the first score with at least this many cases at or below it."""
        return bisect_left(range(1, len(self.scores)), rank, key=self._cases_before)

    def quantiles(self, shares: Iterable[float]) -> Floats:
        """The oriented scores with these shares of the cases at or below them."""
        return self.scores[[self._place_of_rank(share * self.total) for share in shares]]

    @cached_property
    def starting_rule(self) -> Thresholds:
        """The cutoff that calls about as many cases positive as there are events."""
        place = self._place_of_rank(self.non_events)
        near = (place, min(place + 1, len(self.scores) - 1))
        cut = min(near, key=lambda cut: abs(self._cases_before(cut) - self.non_events))
        if cut == 0 or len(repr(self.own(cut))) <= 8:
            return self.rule_at(cut, cut)
        return Thresholds.cutoff(self.sign * float(short_between(self.scores[cut - 1 : cut + 1])[0]) + 0.0)


def outranked(events_below: Floats, non_events_below: Floats) -> Floats:
    """The non-events that the events at each score outrank, as pairs; a tie counts a half."""
    return np.diff(events_below) * (non_events_below[:-1] + non_events_below[1:]) / 2


def running_total(values: Amounts) -> Amounts:
    """A cumulative sum with a leading zero."""
    totals = np.zeros(len(values) + 1, dtype=values.dtype)
    np.cumsum(values, out=totals[1:])
    return totals


def _count_rows(event: Flags, score: Floats) -> tuple[Floats, Ints, Ints]:
    """Sorting plain integers is several times as fast as sorting an index, so the outcome rides inside the key.

    The bits of floats of one sign sort as their sizes do. Shifting the sign bit out frees the last bit.
    """
    keys = score.view(np.uint64) << np.uint64(1)
    keys |= event
    negative = score < 0
    split = int(np.count_nonzero(negative))
    if 0 < split < len(keys):
        keys = np.concatenate([keys.compress(negative), keys.compress(~negative)])
    keys[:split][::-1].sort()
    keys[split:].sort()
    events_below = np.zeros(len(keys) + 1, dtype=np.int64)
    np.bitwise_and(keys.view(np.int64), 1, out=events_below[1:])
    np.cumsum(events_below, out=events_below)
    keys >>= np.uint64(1)
    ordered = keys.view(np.float64)
    ordered[:split] *= -1
    is_cut = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_cut[1:-1])
    cuts = np.flatnonzero(is_cut)
    if len(cuts) < len(is_cut):
        ordered, events_below = ordered[cuts[:-1]], events_below[cuts]
    cuts -= events_below
    return ordered, events_below, cuts
