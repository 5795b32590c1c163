"""Signs that a column is no marker: its role in the study, its name, or the pattern of its values."""

import re

import numpy as np

from cutline.cells.headings import ROW_NUMBER_HEADING, names_follow_up, names_only_a_time
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.cell_text import IDENTIFIER_HEADING
from cutline.tables.table import Table

from .follow_up_times import is_fate
from .selection import Selection
from .signs.stacked_rows import imputation_column

# Reasons for leaving a column out that more than one sign can give.
DATES = "dates"
ROW_NUMBERS = "the rows' numbers"
FOLLOW_UP_TIME = "a follow-up time"
_IDENTIFIER = "an identifier"
_SPLIT = "a split of the rows"
_WEIGHT = "the weight"

_NAME_PATTERNS = {
    _IDENTIFIER: re.compile(rf"{IDENTIFIER_HEADING.pattern}|^id[\s_.]|^(uu|gu|p|s|r|e)id$|^(accession|barcode)"),
    ROW_NUMBERS: ROW_NUMBER_HEADING,
    DATES: re.compile(r"(^|[\s_.])(date|datum|dob|timestamp)($|[\s_.])"),
    _SPLIT: re.compile(r"^(cv[\s_.]?)?(fold|split)$"),
}


def reasons_by_name(table: Table, selection: Selection, fold: str | None) -> dict[str, str]:
    """The columns whose role or name keeps them from being markers, each with the reason. A role comes first."""
    reasons = {}
    for column in table.columns:
        reason = _reason_in_name(column, selection)
        if reason:
            reasons[column] = reason
    roles = [
        (selection.time, FOLLOW_UP_TIME),
        (selection.start, "the start of follow-up"),
        (selection.end, "the end of follow-up"),
        (selection.last_contact, FOLLOW_UP_TIME),
        (selection.visit_at, "the time of the visit"),
        *((column, "a stay, its times or its outcome") for column in table.columns_of_stays),
        (selection.identifier, _IDENTIFIER),
        (selection.count, "the count of cases"),
        (selection.weight, _WEIGHT),
        (table.weight, _WEIGHT),
        (selection.held_out.column if selection.held_out else None, _SPLIT),
        (fold, _SPLIT),
        (imputation_column(table), "the imputation's number"),
    ]
    for name, role in roles:
        if name and table.has(name):
            reasons[table.find(name)] = role
    return reasons


def _reason_in_name(column: str, selection: Selection) -> str | None:
    """Why a column's name alone says that it is no marker, if it does."""
    if names_follow_up(column) or (names_only_a_time(column) and is_fate(selection.outcome)):
        return "named as a time"  # it may be a length of stay as well as follow-up
    for reason, pattern in _NAME_PATTERNS.items():
        if pattern.search(column.casefold()):
            return reason
    return None


def is_settled_by(values: Floats, classes: Flags | Ints) -> bool:
    """Whether all the rows of a class have the same value, in every class."""
    places = classes.astype(np.intp)
    value_of_class = np.empty(places.max() + 1)
    value_of_class[places] = values
    return bool((values == value_of_class[places]).all())


def are_times_to_another_event(values: Floats, times: Floats) -> bool:
    """Whether values equal the study's follow-up times as often as two times do that both end at a last visit.

    That is taken to be in three rows of ten, and at more than ten distinct times.
    """
    shared = values[values == times]
    return 10 * len(shared) >= 3 * len(values) and len(np.unique(shared)) > 10


def are_row_numbers(values: Floats, event: Flags, has_gaps: bool) -> bool:
    """Whether whole numbers run one way through each class, or never recur although they skip few numbers.

    The second sign counts only in a column that has a value for every case.
    """
    row_count = len(values)
    value_range = np.ptp(values)
    if 2 * (value_range + 1) < row_count:  # some must recur within a class
        return False
    steps = np.concatenate([np.diff(values[event]), np.diff(values[~event])])
    if row_count >= 20 and ((steps > 0).all() or (steps < 0).all()):
        return True
    if has_gaps or row_count < 10:
        return False
    # A few measurements may all differ by chance, so they must skip no number at all.
    widest_range = 3 * row_count if row_count >= 30 else row_count
    return bool(value_range < widest_range and len(np.unique(values)) == row_count)
