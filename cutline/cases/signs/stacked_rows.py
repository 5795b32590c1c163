"""Rows that are not simply one case each: hidden rows, stacked imputations and REDCap's repeating forms."""

import re

import numpy as np

from cutline.cells.categories import categories
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, InputError
from cutline.tables.table import Table
from cutline.words import counted, listed

_IMPUTATION = ("imputation_", "_imputation_", ".imp", "_mi_m")  # SPSS, SAS, R's mice and Stata
_REDCAP = re.compile(r"(redcap_)?(repeat[ _]instrument|event[ _]name)")


def hidden_rows(table: Table, choice: str | None, rows: Flags) -> Flags:
    """The hidden ones to leave out of these rows."""
    hidden = np.zeros(table.rows, dtype=bool)
    hidden[list(table.hidden)] = choice != "use"
    if choice is None and len(places := np.flatnonzero(hidden & rows)):
        raise Question(
            f"The sheet has {counted(len(places), 'row')} hidden or filtered out: "
            f"{listed(places[:8] + table.first_row, 8, len(places))}. Do hidden rows belong in the analysis?",
            Answer("Leave the hidden rows out", hidden_rows="leave-out"),
            Answer("Use the hidden rows too", hidden_rows="use"),
        )
    return hidden


def imputation_column(table: Table) -> str | None:
    return next((name for name in table.columns if name.casefold() in _IMPUTATION), None)


def other_imputations(table: Table, column: str, choice: str | None, rows: Flags) -> Flags:
    """Each imputation repeats the same patients. Number 0 is the data as they were collected."""
    copies = categories(table, column)
    present = set(copies.present(rows))
    numbers = [code for code, place in copies.places.items() if code.isdecimal() and place in present]
    if choice is None and len(numbers) > 1:
        first = min((code for code in numbers if code != "0"), key=int)
        raise Question(
            f"“{column}” shows that the file stacks {len(numbers)} copies of the same patients, from multiple "
            "imputation. Together they would count each patient several times. Which copy should be used?",
            *[Answer("The original data, with nothing imputed", imputation="0")] * ("0" in numbers),
            Answer(f"Imputation {first}", imputation=first),
            Answer("All rows: they are different patients", imputation="all"),
        )
    return np.zeros(table.rows, dtype=bool) if choice in (None, "all") else ~copies.rows_with([str(choice)])


def refuse_split_records(table: Table, outcome: str, score: str) -> None:
    """For a table in which no row has both."""
    if marker := next((name for name in table.columns if _REDCAP.fullmatch(name.casefold())), None):
        raise InputError(
            f"No row has both “{outcome}” and “{score}”. This is a REDCap export (see “{marker}”), which puts each "
            "repeating instrument or event of a record on a row of its own. Copy each record's outcome to the row "
            "with the score that you want to judge, or export one row for each record."
        )
