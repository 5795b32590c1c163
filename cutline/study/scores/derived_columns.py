"""Scores that are computed from other columns: their names in a table, and the reading of what goes into them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from cutline.cases.roster import Roster
from cutline.cells.categories import Categories, read_categories
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.numerals import DecimalQuestion
from cutline.cells.questions import Question
from cutline.cells.score_cells import OrderQuestion, Score, Scores, read_scores
from cutline.metrics import Counts, Flags, InputError
from cutline.tables.cell_text import cell_key
from cutline.tables.table import Table

from .formula import Formula, Term

CODES = ("missing", "real", "lowest", "highest")
UNDEFINED = "the formula is undefined"


@dataclass(frozen=True, eq=False, repr=False)
class Extended(Table):
    """A table that also knows its `derived` scores by name. Their values depend on the cases, and come with those."""

    derived: tuple[str, ...] = ()

    @cached_property
    def _derived(self) -> Table:
        return Table(pa.table({name: pa.nulls(0) for name in self.derived}))

    def has(self, name: str) -> bool:
        return super().has(name) or self._derived.has(name)

    def find(self, name: str) -> str:
        return self._derived.find(name) if self._derived.has(name) else super().find(name)

    def column(self, name: str) -> pa.ChunkedArray:
        if self.find(name) not in self.cells.column_names:
            raise InputError(f"“{name}” is computed from other columns, and can be used only as a score.")
        return super().column(name)


def extended(table: Table, names: tuple[str, ...]) -> Table:
    """The very same table while the names stay as they are."""
    if getattr(table, "derived", ()) == names:
        return table
    return Extended(**{field.name: getattr(table, field.name) for field in fields(Table)}, derived=names)


def with_answers(reading: Score, derived: Iterable[Score]) -> Score:
    """A derived score's codes are for the columns that go into it: for one as in "age=999", or else for all."""
    for score in derived:
        for name in CODES:
            parts = (code.rpartition("=") for code in getattr(score, name))
            codes = (code for column, _, code in parts if column in ("", reading.column))
            reading = replace(reading, **{name: tuple(dict.fromkeys((*getattr(reading, name), *codes)))})  # type: ignore[arg-type]
        reading = replace(reading, decimal=reading.decimal or score.decimal)
    return reading


@dataclass(frozen=True)
class Inputs:
    """How to read the columns behind a derived `score`. For a second file, `columns` pairs those that have other
    names there.
    """

    score: Score
    readings: tuple[Score, ...]
    formulas: tuple[Formula, ...]
    columns: tuple[tuple[str, str], ...] | None = None

    def _reading(self, roster: Roster, name: str) -> Score:
        table, selection = roster.table, roster.selection
        column = table.find(dict(self.columns or ()).get(name, name))
        roles = {
            "outcome": selection.outcome.column,
            "follow-up time": selection.time or selection.end,
            "patient's identifier": selection.identifier,
            "count": selection.count,
        }
        for role, taken in roles.items():
            if taken and table.has(taken) and table.find(taken) == column:
                raise InputError(f"“{column}” is the {role}, so it cannot go into “{self.score.column}”.")
        return replace(next(each for each in self.readings if each.column == name), column=column)

    def _read(self, roster: Roster, reading: Score) -> Scores:
        if self.columns is not None:  # the first file's decimal mark is for where the second does not show its own
            with suppress(DecimalQuestion):
                return read_scores(roster.table, replace(reading, decimal=None), roster.in_scope.kept)
        return read_scores(roster.table, reading, roster.in_scope.kept)

    def numbers(self, roster: Roster, name: str) -> Scores:
        """Read as a score is, with the same questions. Words with no order raise an `OrderQuestion`."""
        if formula := next((each for each in self.formulas if each.name == name), None):
            return self.evaluated(roster, formula)
        reading = self._reading(roster, name)
        try:
            scores = self._read(roster, reading)
            values = scores.values[roster.in_scope.kept & ~np.isnan(scores.values)]
            if len(values) and not reading.order:
                counts = Counts.of(np.zeros(len(values), bool), values)
                labels = roster.table.labels.get(reading.column, {})
                ask_about_alphabet(reading, counts, labels)
                ask_about_codes(reading, scores, counts, labels)
        except Question as question:
            question.table = roster.table
            for settings in (answer.settings for answer in question.answers):
                for kind, codes in settings.items():
                    if kind in CODES and isinstance(codes, tuple):
                        new = (f"{name}={code}" for code in codes if code not in getattr(reading, kind))
                        settings[kind] = (*getattr(self.score, kind), *new)
            raise
        unusable = {reason.replace("score", f"“{name}”", 1): rows for reason, rows in scores.unusable.items()}
        return Scores(scores.values, unusable, percent=scores.percent)

    def words(self, roster: Roster, name: str, levels: Sequence[str] = ()) -> tuple[Categories, Flags]:
        """A column as categories, and the rows that have none."""
        reading = self._reading(roster, name)
        found = read_categories(roster.table, reading.column, levels, as_written=False)
        codes = (found.places[cell_key(code)] for code in reading.missing if cell_key(code) in found.places)
        return found, found.rows_in([len(found.names) - 1, *codes])

    def _term(self, roster: Roster, term: Term) -> Scores:
        if term.level is not None:
            found, gaps = self.words(roster, term.column, [term.level])
            return Scores(np.where(gaps, np.nan, found.rows_with([term.level])), {f"“{term.column}” is missing": gaps})
        try:
            return self.numbers(roster, term.column)
        except OrderQuestion as question:
            example = Term(term.column, question.words[-1] if question.words else "yes")
            raise InputError(
                f"“{term.column}” holds words. In a formula, write ({example}) for 1 where that holds and else 0."
            ) from None

    def evaluated(self, roster: Roster, formula: Formula) -> Scores:
        read = {term: self._term(roster, term) for term in formula.terms}
        values = formula.values({term: scores.values for term, scores in read.items()})
        unusable = {reason: rows for scores in read.values() for reason, rows in scores.unusable.items()}
        return supplied(roster, Scores(values, unusable | {UNDEFINED: np.isnan(values)}))

    def in_percent(self, roster: Roster) -> frozenset[str]:
        """The columns whose cells have a percent sign."""
        found = set()
        for reading in self.readings:
            with suppress(InputError):
                found |= {reading.column} if self.numbers(roster, reading.column).percent else set()
        return frozenset(found)


def supplied(roster: Roster, scores: Scores) -> Scores:
    """With no value in a row that is unusable or is not the roster's. Refused if that leaves none."""
    kept = roster.in_scope.kept
    usable = np.logical_and.reduce([kept, *(~rows for rows in scores.unusable.values())])
    if not usable.any():
        reason = max(scores.unusable, key=lambda reason: int(scores.unusable[reason][kept].sum()))
        raise InputError(f"No row has all that this score needs. Most often, {reason}.")
    return replace(scores, values=np.where(usable, scores.values, np.nan))
