"""Rows that are not simply one case each: hidden rows, stacked imputations and REDCap's repeating forms."""

import re

import numpy as np

from cutline.cells.categories import read_categories
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags
from cutline.tables.table import Table
from cutline.words import counted

_IMPUTATION_NAMES = ("imputation_", "_imputation_", ".imp", "_mi_m")  # of SPSS, SAS, R's mice and Stata
_ORIGINAL_DATA = "0"  # the number of the copy in which nothing is imputed
REDCAP_HEADING = re.compile(r"^(redcap_)?(repeat[ _]instrument|repeat[ _]instance|event[ _]name)$")
_MOST_ROWS_LISTED = 8


def hidden_rows(table: Table, choice: str | None, rows: Flags) -> Flags:
    """The rows to leave out because the sheet hides them.

    `choice` is "use" or "leave-out". If the user has made none, and some of `rows` are hidden, they are asked.
    """
    is_hidden = np.zeros(table.rows, dtype=bool)
    if choice == "use":
        return is_hidden
    is_hidden[list(table.hidden)] = True

    places = np.flatnonzero(is_hidden & rows)
    if choice is None and len(places):
        row_numbers = table.rows_listed(places, _MOST_ROWS_LISTED)
        raise Question(
            f"The sheet has {counted(len(places), 'row')} hidden or filtered out: {row_numbers}. "
            "Do hidden rows belong in the analysis?",
            Answer("Leave the hidden rows out", hidden_rows="leave-out"),
            Answer("Use the hidden rows too", hidden_rows="use"),
        )
    return is_hidden


def imputation_column(table: Table) -> str | None:
    """The column that numbers the copies of a multiple imputation, if the table has one."""
    return next((name for name in table.columns if name.casefold() in _IMPUTATION_NAMES), None)


def other_imputations(table: Table, column: str, choice: str | None, rows: Flags) -> Flags:
    """The rows to leave out because they are in another imputation than the chosen one. Each repeats the patients.

    `choice` is an imputation's number, or "all". If the user has made none, and `rows` have several, they are asked.
    """
    copies = read_categories(table, column)
    if choice is None:
        present = set(copies.present(rows))
        numbers = [code for code, place in copies.places.items() if code.isdecimal() and place in present]
        if len(numbers) > 1:
            raise _which_imputation_question(column, numbers)
    if choice is None or choice == "all":
        return np.zeros(table.rows, dtype=bool)
    return ~copies.rows_with([str(choice)])


def _which_imputation_question(column: str, numbers: list[str]) -> Question:
    answers = []
    if _ORIGINAL_DATA in numbers:
        answers.append(Answer("The original data, with nothing imputed", imputation=_ORIGINAL_DATA))
    first_imputed = min((number for number in numbers if number != _ORIGINAL_DATA), key=int)
    answers.append(Answer(f"Imputation {first_imputed}", imputation=first_imputed))
    answers.append(Answer("All rows: they are different patients", imputation="all"))
    return Question(
        f"“{column}” shows that the file stacks {len(numbers)} copies of the same patients, from multiple "
        "imputation. Together they would count each patient several times. Which copy should be used?",
        *answers,
    )


def record_answer(table: Table) -> Answer:
    """The answer that joins a REDCap export's rows. Its first column is always the record."""
    return Answer(f"Join each record's rows, by “{table.columns[0]}”", records_in=table.columns[0])


def has_events_of_records(table: Table) -> bool:
    """Whether the table is the export of a longitudinal REDCap project, with a row for each event of a record."""
    names_events = any(REDCAP_HEADING.search(name.casefold()) and "event" in name.casefold() for name in table.columns)
    return names_events and len(table.column(table.columns[0]).unique()) < 0.9 * table.rows


def ask_about_split_records(table: Table, outcome: str, score: str) -> None:
    """Offer to join the rows of a REDCap export. Call this when no row has both an outcome and a score."""
    for name in table.columns:
        if REDCAP_HEADING.search(name.casefold()):
            raise Question(
                f"No row has both “{outcome}” and “{score}”. This is a REDCap export (see “{name}”), which puts each "
                "repeating form or event of a record on a row of its own.",
                record_answer(table),
            )
