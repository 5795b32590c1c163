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
from .matrix import Matrix, Tally
from .rule import Rule
from .short_decimals import round_step, short_between, tidy_score, without_noise
from .source import Source

BLOCK = 16_384


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """K distinct scores, from least to most like the event, and the cases before each.

    Where a lower score means the event, `scores` holds the negated scores, which loses nothing. A *cut* is a place
    from 0 to K between scores; `events_below[cut]` and `non_events_below[cut]` count the cases before it.
    Under weights they are real numbers, and `rows` is how many cases were really seen. Only a compound rule
    reads their `source`.
    """

    scores: Floats
    events_below: Amounts
    non_events_below: Amounts
    lower_is_event: bool = False
    design: Design = field(default_factory=Design)
    source: Source | None = None

    @classmethod
    def of(
        cls, event: ArrayLike, score: ArrayLike, repeats: ArrayLike | None = None, lower_is_event: bool = False
    ) -> Self:
        """Count cases. `repeats` gives the number of cases that each row stands for.

        >>> Counts.of([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).matrix(Rule.cutoff(3))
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

    def cuts(self, rule: Rule) -> tuple[int, int]:
        """Where the negative calls end and where the positive calls begin."""
        if rule.is_compound:
            raise InputError(f"This is for a rule on one score, and the rule in force also reads “{rule.beside}”.")
        negative, positive = (self.sign * edge for edge in rule.edges(self.lower_is_event))
        begin = int(self.scores.searchsorted(positive, "right" if rule.strict_positive else "left"))
        if not rule.is_band:
            return begin, begin
        return int(self.scores.searchsorted(negative, "left" if rule.strict_negative else "right")), begin

    def tier_cuts(self, rule: Rule) -> tuple[int, ...]:
        """Where each tier but the lowest begins."""
        return tuple(self.scores.searchsorted(sorted(self.sign * edge for edge in rule.every_edge)).tolist())

    def matrix(self, rule: Rule) -> Matrix:
        return self._kept(rule, False) if rule.is_compound or not self.is_plain else self.matrix_at(*self.cuts(rule))

    def judged(self, rule: Rule) -> Matrix:
        """For a target, a case with no call, for want of its group or of any second result, has the wrong one."""
        return self._kept(rule, True) if rule.is_compound else self.matrix(rule)

    @cached_property
    def _matrices(self) -> dict[tuple[Rule, bool], Matrix]:
        return {}

    def _kept(self, rule: Rule, judged: bool) -> Matrix:
        """These matrices, or their intervals, take every row."""
        if not (found := self._matrices.get((rule, judged))):
            if len(self._matrices) > (64 if self.is_plain else 8):  # a design's matrix can keep rows of its own
                self._matrices.clear()
            found = self._called(rule, judged) if rule.is_compound else self.matrix_at(*self.cuts(rule))
        return self._matrices.setdefault((rule, judged), found)

    def _called(self, rule: Rule, judged: bool) -> Matrix:
        """The calls are a score with three values, so every design applies to them as it stands."""
        if not self.source:
            raise InputError(f"This rule needs each case's “{rule.beside}” too.")
        sample = self.source.sample_under(rule, self.lower_is_event)
        given = self.source.scores, self.lower_is_event, self.source.beside(rule)
        calls = rule.calls(*given)
        if judged:
            calls = np.where(rule.lacking(*given), 2 * ~sample.event, calls)
        if sample.second_results:  # they weigh nothing, but are among the cases that a share rests on
            calls = np.where(sample.second_results.known, calls, 2 * ~sample.event)
        rows = RowDesign(calls, 3, sample)
        events, non_events = (tuple(each) for each in rows.tallied().reshape(2, 3).tolist())
        return Matrix.of(Tally(events, non_events, None if sample.is_plain else rows.zoned((1, 2))))

    def part(self, rows: Flags) -> "Counts":
        """Some of the source's cases, with the weights that they have in the whole."""
        assert self.source
        sample = self.source.sample
        return Counts.in_sample(sample.fixed.take(rows), self.source.scores[rows], self.lower_is_event)

    def matrix_at(self, end: int, begin: int) -> Matrix:
        return Matrix.of(self.tally((end, begin)))

    def tally(self, cuts: tuple[int, ...]) -> Tally:
        """The cases in the zones between ascending cuts."""
        events, non_events = (
            tuple(after - before for before, after in pairwise(map(below.item, (0, *cuts, -1))))
            for below in (self.events_below, self.non_events_below)
        )
        return Tally(events, non_events, self.design.zoned(cuts))

    def rule_at(self, end: int, begin: int) -> Rule:
        """The rule with these cuts. Its edges are scores that occur, or short numbers where a score stands for results
        beyond a limit. Calling nobody takes a strict comparison.
        """
        last = len(self.scores) - 1
        positive, strict_positive = (self._end(1), True) if begin > last else self._edge(begin, -1)
        if begin == 0 and not strict_positive:
            positive = self._end(-1)
        if end == begin:
            return Rule.cutoff(positive, strict_positive)
        negative, strict_negative = (self._end(-1), True) if end == 0 else self._edge(end - 1, 1)
        if negative == positive:  # equal edges would be a cutoff
            negative, strict_negative = self.sign * math.nextafter(self.sign * negative, -math.inf), False
        return Rule(min(negative, positive), max(negative, positive), strict_positive, strict_negative)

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
    def starting_rule(self) -> Rule:
        """The cutoff that calls about as many cases positive as there are events."""
        place = self._place_of_rank(self.non_events)
        near = (place, min(place + 1, len(self.scores) - 1))
        cut = min(near, key=lambda cut: abs(self._cases_before(cut) - self.non_events))
        if cut == 0 or len(repr(self.own(cut))) <= 8:
            return self.rule_at(cut, cut)
        return Rule.cutoff(self.sign * float(short_between(self.scores[cut - 1 : cut + 1])[0]) + 0.0)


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
