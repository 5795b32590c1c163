"""What a selection says of a table's rows, whatever the score. It is read once, for any number of scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.cells.categories import Categories, categories
from cutline.cells.numerals import Mark
from cutline.cells.outcome_cells import which_outcome
from cutline.cells.quantities import Conventions
from cutline.cells.score_cells import Score, read_scores
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.table import Table
from cutline.words import quoted

from .cases import DEVELOPMENT, HELD_OUT, OUTSIDE, Selection
from .follow_up_times import days_between, read_times
from .patients import read_patients
from .random_split import drawn_rows
from .signs.stacked_rows import hidden_rows, imputation_column, other_imputations


class Ledger:
    """Takes rows out one reason at a time, so that no row is counted twice."""

    def __init__(self, kept: Flags, left_out: dict[str, Ints]) -> None:
        self.kept, self.left_out = kept.copy(), dict(left_out)

    def drop(self, reason: str, rows: Flags) -> None:
        places = np.flatnonzero(rows & self.kept)
        if len(places):
            self.left_out[reason] = np.union1d(self.left_out[reason], places) if reason in self.left_out else places
            self.kept[places] = False


@dataclass(frozen=True, eq=False, repr=False)
class Amounts:
    """A column of counts or weights. `values` are NaN where it is empty; `wrong` cells are text or below zero."""

    column: str
    values: Floats
    wrong: Flags


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """For the development rows or, with `validation`, the held-out ones."""

    table: Table
    selection: Selection
    decimal: Mark | None = None
    validation: bool = False

    @property
    def conventions(self) -> Conventions:
        selection = self.selection
        return Conventions(selection.date_order, self.decimal, selection.no_value, selection.real_value)

    @cached_property
    def in_scope(self) -> Ledger:
        table, selection, how = self.table, self.selection, self.conventions
        ledger = Ledger(np.ones(table.rows, dtype=bool), {})
        ledger.drop("an empty row", table.empty_rows)
        for reason, places in table.set_aside.items():
            if places:
                ledger.drop(reason, np.isin(np.arange(table.rows), places))
        for rule in selection.where:
            rows, unknown = rule.sort(table, how)
            ledger.drop(f"“{rule.column}” has no value to filter by", unknown & (rule.sign != "="))
            ledger.drop(OUTSIDE, ~rows)
        for rule in filter(None, (*selection.where, selection.held_out)):
            rule.ask_about_codes(table, how, ledger.kept)
        if table.hidden:
            ledger.drop("hidden in the sheet", hidden_rows(table, selection.hidden_rows, ledger.kept))
        if column := imputation_column(table):
            ledger.drop("another imputation", other_imputations(table, column, selection.imputation, ledger.kept))
        if selection.held_out and selection.held_out.draw:
            self._split(ledger, drawn_rows(table, selection, self.patients), np.zeros(table.rows, dtype=bool))
        elif selection.held_out:
            self._split(ledger, *selection.held_out.sort(table, how))
        if not ledger.kept.any():
            filters = [str(rule) for rule in (*selection.where, selection.held_out) if rule]
            raise InputError(
                f"No row is left{' after ' + quoted(filters) if filters else ''}. Check the file and any filter."
            )
        return ledger

    def _split(self, ledger: Ledger, held_out: Flags, unknown: Flags) -> None:
        """A patient on both sides has been seen, and so is no test."""
        ledger.drop("split is missing", ~held_out & unknown)
        ledger.drop(DEVELOPMENT if self.validation else HELD_OUT, held_out ^ self.validation)
        if self.validation and self.patients is not None and ledger.kept.any():
            seen = np.bincount(self.patients, ~held_out & ~unknown) > 0
            ledger.drop("the patient is also in the development rows", seen[self.patients])
            if not ledger.kept.any():
                raise InputError(
                    f"By “{self.selection.identifier}”, every patient kept for validation is in the development rows "
                    "too. Split the rows by patient or, if that column is not the patient, name another.",
                    "identifier",
                )

    @cached_property
    def outcomes(self) -> Categories:
        outcome = self.selection.outcome
        if self.selection.other_outcomes:
            raise which_outcome((outcome.column, *self.selection.other_outcomes))
        return categories(self.table, outcome.column, outcome.named + self.selection.competing, as_written=False)

    @cached_property
    def patients(self) -> Ints | None:
        column = self.selection.identifier
        return read_patients(self.table, column, self.selection.id_part) if column else None

    @cached_property
    def times(self) -> Floats | None:
        selection = self.selection
        if selection.time:
            return read_times(self.table, selection.time, self.conventions, self.in_scope.kept)
        if selection.is_followed:
            return days_between(self.table, selection.start, selection.end, self.conventions)
        return None

    @cached_property
    def counts(self) -> Amounts | None:
        return self._amounts(self.selection.count) if self.selection.count else None

    @cached_property
    def weights(self) -> Amounts | None:
        return self._amounts(self.selection.weight) if self.selection.weight else None

    def _amounts(self, column: str) -> Amounts:
        score = Score(self.table.find(column), decimal=self.decimal)
        read = read_scores(self.table, score, self.in_scope.kept, worded=False)
        unread = [rows for reason, rows in read.unusable.items() if "missing" not in reason]
        wrong = np.logical_or.reduce([read.values < 0, *unread, *(limit.rows for limit in read.limits)])
        return Amounts(score.column, read.values, wrong)
