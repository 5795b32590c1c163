"""Reading the columns and formulas that a derived score is computed from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.cases.roster import Roster
from cutline.cells.assay_limits import clear_of_limits
from cutline.cells.categories import Categories, read_categories
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.numerals import DecimalQuestion
from cutline.cells.questions import Question
from cutline.cells.score_cells import CELL_FAULTS, OrderQuestion, Score, Scores, read_scores
from cutline.metrics import Counts, Flags, InputError
from cutline.tables.cell_text import cell_key

from .definition import ColumnPairs
from .derived_columns import CODE_FIELDS, with_codes_of

if TYPE_CHECKING:
    from cutline.study.analysis import Analysis

    from .formula import Formula, FormulaTerm


def missing_reason(column: str) -> str:
    """Why a row with no value in this column has no derived score."""
    return f"“{column}” is missing"


@dataclass(frozen=True)
class ScoreInputs:
    """How to read what a derived `score` is computed from.

    Attributes:
        readings: How each column behind it is read.
        formulas: The formulas that go into it, or that it is.
        pairs: For a second file, the columns that have other names there.
    """

    score: Score
    readings: tuple[Score, ...]
    formulas: tuple["Formula", ...]
    pairs: ColumnPairs | None = None

    @classmethod
    def of(cls, analysis: "Analysis", name: str, parts: Sequence[str]) -> "ScoreInputs":
        """The inputs of the score `name`, which takes the values of these columns and formulas."""
        score = analysis.score(name)
        formulas = tuple(formula for formula in analysis.formulas if formula.name in parts)
        columns: list[str] = []
        for part in parts:
            columns += analysis.columns_behind(part)

        readings = []
        for column in dict.fromkeys(columns):
            formula_scores = [analysis.score(formula.name) for formula in formulas if column in formula.columns]
            readings.append(with_codes_of(analysis.score(column), [score, *formula_scores]))
        return cls(score, tuple(readings), formulas)

    def numbers(self, roster: Roster, name: str) -> Scores:
        """A formula's values, or a column read as a score is, with the same questions.

        Words with no order raise an `OrderQuestion`.
        """
        for formula in self.formulas:
            if formula.name == name:
                return self._formula_values(roster, formula)

        reading = self._reading_in(roster, name)
        try:
            scores = self._read_cells(roster, reading)
            _ask_about_values(roster, reading, scores)
        except Question as question:
            question.table = roster.table
            self._redirect_answers(question, name, reading)
            raise
        unusable = {f"“{name}” is {CELL_FAULTS[reason]}": rows for reason, rows in scores.unusable.items()}
        return Scores(clear_of_limits(scores.values, scores.limits), unusable, percent=scores.percent)

    def words(self, roster: Roster, name: str, levels: Sequence[str] = ()) -> tuple[Categories, Flags]:
        """A column as categories, and the rows that have none."""
        reading = self._reading_in(roster, name)
        categories = read_categories(roster.table, reading.column, levels, as_written=False)
        blank = len(categories.names) - 1
        missing_keys = [cell_key(code) for code in reading.missing]
        coded_missing = [categories.places[key] for key in missing_keys if key in categories.places]
        return categories, categories.rows_in([blank, *coded_missing])

    def in_percent(self, roster: Roster) -> frozenset[str]:
        """The columns whose cells have a percent sign."""
        columns = set()
        for reading in self.readings:
            with suppress(InputError):  # a column of words
                if self.numbers(roster, reading.column).percent:
                    columns.add(reading.column)
        return frozenset(columns)

    def _reading_in(self, roster: Roster, name: str) -> Score:
        """How a column is read, under its name in the roster's table. One that has another role there is refused."""
        table = roster.table
        selection = roster.selection
        column = table.find(dict(self.pairs or ()).get(name, name))
        roles = {
            "outcome": selection.outcome.column,
            "follow-up time": selection.time or selection.end,
            "patient's identifier": selection.identifier,
            "count": selection.count,
        }
        for role, taken in roles.items():
            if taken and table.has(taken) and table.find(taken) == column:
                raise InputError(f"“{column}” is the {role}, so it cannot go into “{self.score.column}”.")
        reading = next(reading for reading in self.readings if reading.column == name)
        return replace(reading, column=column)

    def _read_cells(self, roster: Roster, reading: Score) -> Scores:
        if self.pairs is not None:  # the first file's decimal mark is for where the second does not show its own
            with suppress(DecimalQuestion):
                return read_scores(roster.table, replace(reading, decimal=None), roster.in_scope.kept)
        return read_scores(roster.table, reading, roster.in_scope.kept)

    def _redirect_answers(self, question: Question, name: str, reading: Score) -> None:
        """Make the answers about one column's codes into settings of the derived score, as in "age=999"."""
        for answer in question.answers:
            for kind, codes in answer.settings.items():
                if kind in CODE_FIELDS and isinstance(codes, tuple):
                    new_codes = [f"{name}={code}" for code in codes if code not in getattr(reading, kind)]
                    answer.settings[kind] = (*getattr(self.score, kind), *new_codes)

    def _formula_values(self, roster: Roster, formula: "Formula") -> Scores:
        term_values = {}
        unusable: dict[str, Flags] = {}
        for term in formula.terms:
            scores = self._term_values(roster, term)
            term_values[term] = scores.values
            unusable |= scores.unusable
        values = formula.values(term_values)
        unusable["the formula is undefined"] = np.isnan(values)
        return in_usable_rows(roster, Scores(values, unusable))

    def _term_values(self, roster: Roster, term: "FormulaTerm") -> Scores:
        if term.level is not None:
            categories, gaps = self.words(roster, term.column, [term.level])
            has_level = categories.rows_with([term.level])
            return Scores(np.where(gaps, np.nan, has_level), {missing_reason(term.column): gaps})
        try:
            return self.numbers(roster, term.column)
        except OrderQuestion as question:
            example = replace(term, level=question.words[-1] if question.words else "yes")
            raise InputError(
                f"“{term.column}” holds words. In a formula, write ({example}) for 1 where that holds and else 0."
            ) from None


def _ask_about_values(roster: Roster, reading: Score, scores: Scores) -> None:
    """Raise the questions that a score's own numbers would: whether they are ranks of words, or hold missing codes."""
    values = scores.values[roster.in_scope.kept & ~np.isnan(scores.values)]
    if not len(values) or reading.order:
        return
    counts = Counts.of(np.zeros(len(values), bool), values)  # the outcomes play no part
    labels = roster.table.labels.get(reading.column, {})
    ask_about_alphabet(reading, counts, labels)
    ask_about_codes(reading, scores, counts, labels)


def in_usable_rows(roster: Roster, scores: Scores) -> Scores:
    """The scores with no value in a row that is unusable or is not the roster's. Refused if that leaves none."""
    kept = roster.in_scope.kept
    usable = np.logical_and.reduce([kept, *(~rows for rows in scores.unusable.values())])
    if not usable.any():
        commonest = max(scores.unusable, key=lambda reason: int(scores.unusable[reason][kept].sum()))
        raise InputError(f"No row has every value that this score needs. Most often, {commonest}.")
    return replace(scores, values=np.where(usable, scores.values, np.nan))
