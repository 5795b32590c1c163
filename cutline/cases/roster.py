"""What a selection says of a table's rows, whatever the score. It is read once, for any number of scores."""

from dataclasses import dataclass

import numpy as np

from cutline.cells.categories import Categories
from cutline.cells.numerals import DecimalMark
from cutline.cells.outcome_cells import which_outcome_question
from cutline.cells.quantities import Conventions
from cutline.metrics import Flags, Floats, InputError, Ints, cached_property
from cutline.tables.table import EMPTY_ROW, Table
from cutline.words import quoted

from .cases import DEVELOPMENT, HELD_OUT, OTHER_IMPUTATION, OUTSIDE
from .counts_and_weights import AmountColumn, read_amounts
from .filters import Filter
from .follow_up_times import read_spans
from .outcome_values import outcome_values
from .patients import read_patients
from .random_split import drawn_rows
from .row_ledger import RowLedger
from .selection import Selection
from .signs.stacked_rows import hidden_rows, imputation_column, other_imputations
from .visits import Visits, read_visits


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """A table's rows as a selection reads them: which are in scope, and each one's outcome, patient, time and weight.

    The scope is the development rows or, with `validation`, the held-out ones. Each column is read when first needed.
    """

    table: Table
    selection: Selection
    decimal: DecimalMark | None = None
    validation: bool = False

    @property
    def conventions(self) -> Conventions:
        """How numbers, dates and codes are read in columns other than the score."""
        selection = self.selection
        return Conventions(selection.date_order, self.decimal, selection.no_value, selection.real_value)

    @cached_property
    def in_scope(self) -> RowLedger:
        """The rows that are meant to be cases, and why each other row is not."""
        ledger = RowLedger(kept=np.ones(self.table.rows, dtype=bool), left_out={})
        self._drop_rows_without_data(ledger)
        self._drop_filtered_rows(ledger)
        self._drop_hidden_and_imputed_rows(ledger)
        if self.selection.held_out:
            self._drop_other_side_of_split(ledger, self.selection.held_out)
        if not ledger.kept.any():
            after_filters = f" after {quoted([str(condition) for condition in self._filters])}" if self._filters else ""
            raise InputError(f"No row is left{after_filters}. Check the file and any filter.")
        return ledger

    @cached_property
    def outcomes(self) -> Categories:
        """Each row's value of the outcome, before any is taken for the event."""
        return self.visits.final_outcomes if self.visits else self._outcomes_as_written

    @cached_property
    def _outcomes_as_written(self) -> Categories:
        self.check_outcome_is_chosen()
        return outcome_values(self.table, self.selection.outcome, self.conventions, self.selection.competing)

    def check_outcome_is_chosen(self) -> None:
        """Ask which column is the outcome, if the guess has rivals."""
        if self.selection.other_outcomes:
            raise which_outcome_question((self.selection.outcome.column, *self.selection.other_outcomes))

    @cached_property
    def visits(self) -> Visits | None:
        """Each row as a visit of a patient who is followed beyond it, if the selection takes the rows so."""
        if not (self.selection.visits and self.selection.is_followed):
            return None
        # A patient's final status may stand in a row that is outside the subset.
        ledger = RowLedger(kept=np.ones(self.table.rows, dtype=bool), left_out={})
        self._drop_rows_without_data(ledger)
        self._drop_hidden_and_imputed_rows(ledger)
        return read_visits(
            self.table, self.selection, self.conventions, self._outcomes_as_written, self.patients, ledger.kept
        )

    @cached_property
    def patients(self) -> Ints | None:
        """Each row's patient as a number, or None where no patient is known to have two rows."""
        if not self.selection.identifier:
            return None
        return read_patients(self.table, self.selection.identifier, self.selection.id_part)

    @cached_property
    def times(self) -> Floats | None:
        """How long each row was followed, with NaN for a gap; None without follow-up."""
        if self.visits:
            return self.visits.times_left
        if not self.selection.is_followed:
            return None
        begins, ends = read_spans(self.table, self.selection, self.conventions, self.in_scope.kept)
        return ends - begins

    @cached_property
    def counts(self) -> AmountColumn | None:
        """The column that says how many cases each row stands for, if one is named."""
        if not self.selection.count:
            return None
        return read_amounts(self.table, self.selection.count, self.decimal, self.in_scope.kept)

    @cached_property
    def weights(self) -> AmountColumn | None:
        """The column of sampling weights, if one is named."""
        if not self.selection.weight:
            return None
        return read_amounts(self.table, self.selection.weight, self.decimal, self.in_scope.kept)

    @property
    def _filters(self) -> list[Filter]:
        """The subset's filters, and then that of the held-out rows."""
        return [condition for condition in (*self.selection.where, self.selection.held_out) if condition]

    def _drop_rows_without_data(self, ledger: RowLedger) -> None:
        """Drop the empty rows, and those that the file's reader set aside."""
        ledger.drop(EMPTY_ROW, self.table.empty_rows)
        for reason, places in self.table.set_aside.items():
            if places:
                ledger.drop(reason, np.isin(np.arange(self.table.rows), places))

    def _drop_filtered_rows(self, ledger: RowLedger) -> None:
        """Drop the rows outside the subset, and ask about any likely code that a range has let through."""
        for condition in self.selection.where:
            matching, blank = condition.match_rows(self.table, self.conventions)
            if condition.sign != "=":
                ledger.drop(f"“{condition.column}” has no value to filter by", blank)
            ledger.drop(OUTSIDE, ~matching)
        for condition in self._filters:
            condition.ask_about_codes(self.table, self.conventions, ledger.kept)

    def _drop_hidden_and_imputed_rows(self, ledger: RowLedger) -> None:
        """Drop a sheet's hidden rows and all imputations but one, as the user says. Ask, if they have not said."""
        if self.table.hidden:
            ledger.drop("hidden in the sheet", hidden_rows(self.table, self.selection.hidden_rows, ledger.kept))
        column = imputation_column(self.table)
        if column:
            ledger.drop(OTHER_IMPUTATION, other_imputations(self.table, column, self.selection.imputation, ledger.kept))

    def _drop_other_side_of_split(self, ledger: RowLedger, split: Filter) -> None:
        if split.share_and_seed:
            held_out = drawn_rows(self.table, self.selection, self.patients)
            development = ~held_out
        else:
            held_out, blank = split.match_rows(self.table, self.conventions)
            development = ~held_out & ~blank
        ledger.drop("split is missing", ~held_out & ~development)
        if self.validation:
            ledger.drop(DEVELOPMENT, development)
            self._drop_patients_already_seen(ledger, development)
        else:
            ledger.drop(HELD_OUT, held_out)

    def _drop_patients_already_seen(self, ledger: RowLedger, development: Flags) -> None:
        """Drop the validation rows of patients who have development rows. They have been seen, and so are no test."""
        if self.patients is None or not ledger.kept.any():
            return
        was_seen = np.bincount(self.patients, development) > 0
        ledger.drop("the patient is also in the development rows", was_seen[self.patients])
        if not ledger.kept.any():
            raise InputError(
                f"By “{self.selection.identifier}”, every patient kept for validation is in the development rows "
                "too. Split the rows by patient or, if that column is not the patient, name another.",
                "identifier",
            )
