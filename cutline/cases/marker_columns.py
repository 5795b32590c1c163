"""Every column that could be a marker, read against one outcome, and why each other column is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cells.dates import holds_dates
from cutline.cells.headings import ROW_NUMBER, names_follow_up, names_only_a_time
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.numerals import Mark
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import NOT_A_NUMBER, OrderQuestion, Score, Scores, read_scores
from cutline.tables.cell_text import IDENTIFIER
from cutline.tables.deferred_cells import Deferred
from cutline.tables.table import Table

from .case_selection import select_without_asking
from .cases import Cases, Selection
from .follow_up_times import is_fate
from .patients import one_each
from .roster import Roster
from .signs.stacked_rows import imputation_column
from .signs.visits import find_intervals

_CELLS_AT_ONCE = 30_000_000
_BY_NAME = {
    "an identifier": re.compile(rf"{IDENTIFIER.pattern}|^id[\s_.]|^(uu|gu|p|s|r|e)id$|^(accession|barcode)"),
    "the rows' numbers": ROW_NUMBER,
    "dates": re.compile(r"(^|[\s_.])(date|datum|dob|timestamp)($|[\s_.])"),
    "a split of the rows": re.compile(r"^(cv[\s_.]?)?(fold|split)$"),
}
IN_DOUBT = "a question to answer first"
_HEADER, _STAND_IN = "a repeated header", "\0"


@dataclass(frozen=True)
class LeftOut:
    """`detail` may quote the column's cells. One that `asks` is ranked once the user has answered."""

    column: str
    reason: str
    detail: str = ""
    asks: bool = False
    answers: tuple[Answer, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Markers:
    """`scores` says how each of the panel's markers was read, and `missing` how many events and non-events lack it.
    `unread` counts its cells that held text. `rows` marks the table's rows that the panel holds.
    """

    panel: m.Panel
    scores: list[Score]
    cases: list[int]
    missing: list[tuple[int, int]]
    unread: list[int]
    left_out: list[LeftOut]
    rows: m.Flags


class _Unusable(Exception):
    pass


def _is_named_as_a_time(column: str, selection: Selection) -> bool:
    """Whether the name alone keeps a column from being a marker. It may be a length of stay as well as follow-up."""
    return names_follow_up(column) or (names_only_a_time(column) and is_fate(selection.outcome))


def _roles(table: Table, selection: Selection, fold: str | None) -> dict[str, str]:
    roles = [
        *((name, "named as a time") for name in table.columns if _is_named_as_a_time(name, selection)),
        (selection.time, "a follow-up time"),
        (selection.start, "the start of follow-up"),
        (selection.end, "the end of follow-up"),
        (selection.identifier, "an identifier"),
        (selection.count, "the count of cases"),
        (selection.weight, "the weight"),
        (table.weight, "the weight"),
        (selection.held_out and selection.held_out.column, "a split of the rows"),
        (fold, "a split of the rows"),
        (imputation_column(table), "the imputation's number"),
    ]
    return {table.find(name): role for name, role in roles if name and table.has(name)}


def _everyone(table: Table, selection: Selection, headers: m.Flags, decimal: Mark | None) -> Cases:
    """The cases of a score that no row lacks. What a score can ask about the rows, the study's own has asked."""
    table = replace(table, cells=table.cells.append_column(_STAND_IN, pa.array(np.zeros(table.rows), mask=headers)))
    return select_without_asking(Roster(table, replace(selection, per_patient=None), decimal), Score(_STAND_IN))


class _Reader:
    def __init__(self, table: Table, own: Cases) -> None:
        self.per_patient, self.table = own.selection.per_patient, table
        roster, headers = Roster(table, own.selection, own.score.decimal), np.zeros(table.rows, dtype=bool)
        headers[own.left_out.get(_HEADER, [])] = True
        everyone = _everyone(table, own.selection, headers, own.score.decimal)
        self.in_scope, self.used, self.sample = roster.in_scope.kept & ~headers, everyone.used, everyone.used_sample
        self.outcomes = roster.outcomes.codes[self.used].astype(np.int64)
        self.intervals = find_intervals(own) if own.selection.is_followed else None

    def in_turn(self, names: list[str]) -> Iterator[str]:
        """Meanwhile the table is a batch of columns, so that a large file's text is never all in memory."""
        whole, size = self.table, max(1, _CELLS_AT_ONCE // self.table.rows)
        for place, name in enumerate(m.in_steps(names, "Reading the markers")):
            if not place % size:
                self.table, batch = whole, names[place : place + size]
                cells = whole.cells.lent(batch) if isinstance(whole.cells, Deferred) else whole.cells.select(batch)
                # A wide file comes in many short chunks, each of which has a cost.
                self.table = replace(whole, cells=cells.combine_chunks() if whole.rows < 100_000 else cells)
                del cells
            yield name

    def read(self, score: Score) -> tuple[Score, m.Floats, int]:
        score, scores = self._scores(score)
        values = scores.values[self.used]
        rows = ~np.isnan(values)
        known, event = values[rows], self.sample.event[rows]
        self._check_classes(rows)
        low, high = float(known.min()), float(known.max())
        if low == high:
            raise _Unusable("one value only")
        if low % 1 == 0 and not (known % 1).any():
            if 1.85e7 < low < 2.2e7 and holds_dates(self.table, score.column):
                raise _Unusable("dates")
            if _numbers_rows(known, event, bool(rows.all())):
                raise _Unusable("the rows' numbers")
        if len(set(known[:40].tolist())) <= 12 and any(_follows(known, by) for by in (event, self.outcomes[rows])):
            raise _Unusable("a copy of the outcome")
        if self.sample.follow_up and _shares_the_times(known, self.sample.follow_up.time[rows]):
            raise _Unusable("a follow-up time")
        if self.intervals and not self.intervals.stay_the_same(scores.values):
            raise _Unusable("values that change during follow-up")
        labels = self.table.labels.get(score.column, {})
        if not score.order and (labels or low <= -9 or high >= 99 or low % 1 == 0 or high % 1 == 0):
            counts = m.Counts.of(event, known, None if self.sample.repeats is None else self.sample.repeats[rows])
            ask_about_alphabet(score, counts, labels)
            ask_about_codes(score, scores, counts, labels)
        text = scores.unusable.get(NOT_A_NUMBER)
        return score, values, 0 if text is None else int(text[self.used].sum())

    def _scores(self, score: Score) -> tuple[Score, Scores]:
        """Two words, such as yes and no, need no order, since the direction is picked."""
        try:
            return score, read_scores(self.table, score, self.in_scope)
        except m.InputError as error:
            if holds_dates(self.table, score.column):
                raise _Unusable("dates") from None
            if not isinstance(error, OrderQuestion) or score.order or len(error.words) > 2:
                raise
            return self._scores(replace(score, order=tuple(sorted(error.words, key=str.casefold))))

    def _check_classes(self, rows: m.Flags) -> None:
        sample = self.sample
        event = sample.event[rows]
        if sample.follow_up and rows.any():
            event = event[sample.take(rows).weights > 0]
        if not len(event) or event.all() or not event.any():
            raise _Unusable("values in one class only" if rows.any() else "no values")

    def kept(self, values: m.Floats, sign: int) -> m.Floats:
        """With one row a patient, where the study keeps one."""
        if not self.per_patient or self.sample.patients is None:
            return values
        rows = one_each(self.sample.patients, ~np.isnan(values), self.per_patient, sign * values)
        self._check_classes(rows)
        return np.where(rows, values, np.nan)


def _follows(values: m.Floats, classes: m.Flags | m.Ints) -> bool:
    """Whether the class settles the value."""
    places = classes.astype(np.intp)
    one_of_each = np.empty(places.max() + 1)
    one_of_each[places] = values
    return bool((values == one_of_each[places]).all())


def _shares_the_times(values: m.Floats, times: m.Floats) -> bool:
    """Whether these are the times to another event, which equal the study's own wherever both end at a last visit."""
    shared = values[values == times]
    return 10 * len(shared) >= 3 * len(values) and len(np.unique(shared)) > 10


def _numbers_rows(values: m.Floats, event: m.Flags, complete: bool) -> bool:
    """Whole numbers that run one way through each class, or that never recur although they leave few gaps."""
    if 2 * (np.ptp(values) + 1) < len(values):  # some must recur within a class
        return False
    steps = np.concatenate([np.diff(values[event]), np.diff(values[~event])])
    if len(values) >= 20 and ((steps > 0).all() or (steps < 0).all()):
        return True
    room = len(values) * (3 if len(values) >= 30 else 1)
    return bool(complete and len(values) >= 10 and np.ptp(values) < room and len(np.unique(values)) == len(values))


def read_markers(table: Table, own: Cases, readings: tuple[Score, ...], fold: str | None = None) -> Markers:
    """For the rows and the outcome of these cases, whatever their own score lacks. Columns with no reading are read
    plainly. One that would raise a question is left out with it, and so is never ranked on a guess.
    """
    reader, selection = _Reader(table, own), own.selection
    roles, given, sample = _roles(table, selection, fold), {each.column: each for each in readings}, reader.sample
    columns = [name for name in table.columns if name != table.find(selection.outcome.column)]
    by_direction = selection.per_patient == "highest" and sample.patients is not None
    scores, unread, left_out = list[Score](), [], []
    values = np.empty((1 + by_direction, len(columns), len(sample.event)))
    for column in reader.in_turn(columns):
        named = (reason for reason, pattern in _BY_NAME.items() if pattern.search(column.casefold()))
        try:
            if reason := roles.get(column) or next(named, None):
                raise _Unusable(reason)
            score, found, text = reader.read(given.get(column) or Score(column))
            values[:, len(scores)] = [reader.kept(found, sign) for sign in (1, -1)[: len(values)]]
        except _Unusable as reason_given:
            left_out.append(LeftOut(column, str(reason_given)))
        except Question as question:
            reason = "words with no order yet" if isinstance(question, OrderQuestion) else IN_DOUBT
            left_out.append(LeftOut(column, reason, question.message, True, question.answers))
        except m.InputError as error:
            left_out.append(LeftOut(column, "not readable as numbers", error.message))
        else:
            scores.append(score)
            unread.append(text)
    panel = replace(m.Panel(sample, *values[:, : len(scores)]), loss=selection.loss)
    return Markers(panel, scores, *_sizes(panel, bool(selection.per_patient)), unread, left_out, reader.used)


def _sizes(panel: m.Panel, one_a_patient: bool) -> tuple[list[int], list[tuple[int, int]]]:
    """Where a patient keeps one row, what is missing is a patient who has none."""
    sample, cases, missing = panel.sample, [], []
    for values in panel.values:
        gaps = np.isnan(values)
        cases.append(int(sample.cases[~gaps].sum()))
        if one_a_patient and sample.patients is not None:
            gaps = one_each(sample.patients, np.bincount(sample.patients, ~gaps)[sample.patients] == 0, "first", values)
        missing.append((int(sample.cases[gaps & sample.event].sum()), int(sample.cases[gaps & ~sample.event].sum())))
    return cases, missing
