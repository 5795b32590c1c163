"""A guess at the header from the cells alone: a header has names where the rows below it have values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from operator import not_

from cutline.tables.cell_text import MISSING, cell_key, looks_numeric

from .body_rows import Row
from .units_and_totals import UNITS_ROW_CELL

_MOST_ROWS_ABOVE = 100  # of a guessed header, apart from comments
_PLAIN_NUMBER = re.compile(r"-?[0-9]+[.,]?[0-9]*")
_USUAL_NAME = re.compile(r"(?<![a-z])(outcome|score|label|class|status|prob\w*|pred\w*|risk|result|id)(?![a-z\d]| ?\d)")
_NUMBERED_ID = re.compile(r"id[-_]\d")  # "ID-001" has a usual name in it, but is a case's
# A header's merit is its number of names. These adjust it by less than one name: a panel's has thousands of numbers.
_MERIT_OF_A_USUAL_NAME = 0.5
_COST_OF_A_NUMBER = 0.01
_MOST_NUMBERS_THAT_COST = 99


def guess_header(head: Sequence[Row]) -> int:
    """Of the rows before the cases begin, the one with the most names, counting from 1; or 0 if none has names."""
    rows = [_sort_cells(row) for row in head]
    columns = _ColumnContents(rows)
    best: _HeaderCandidate | None = None
    follows_a_case = False
    for number, row in enumerate(rows[:_MOST_ROWS_ABOVE], 1):
        if _is_title_or_blank(row):
            continue
        signs = _read_signs(row, columns, best)
        if _is_case(row, signs):
            # One row of values alone may be export details, such as "Patients, 6, Events, 3".
            if follows_a_case or _fits_under(row, best):
                break
            follows_a_case = True
            continue
        follows_a_case = False
        if _could_be_header(row, signs):
            candidate = _HeaderCandidate(number=number, row=row, merit=_merit(row, signs))
            if _beats(candidate, best, columns):
                best = candidate
    return best.number if best else 0


def has_usual_name(row: Row) -> bool:
    """Whether a cell has a word that headers often do, such as "outcome" or "id"."""
    return _sort_cells(row).usual_names > 0


@dataclass(frozen=True)
class _SortedRow:
    """A row's filled cells, sorted into numbers and words."""

    numbers: list[int]  # their places
    words: dict[int, str]  # their keys, by place
    usual_names: int  # how many of the words are such as headers often have

    @property
    def size(self) -> int:
        return len(self.numbers) + len(self.words)


def _sort_cells(row: Row) -> _SortedRow:
    # Nearly every cell of a wide panel is a plain number, and is spared both the loop and the slow `key`.
    is_plain_number = list(map(_PLAIN_NUMBER.fullmatch, row))
    numbers = list(compress(count(), is_plain_number))
    other_places = compress(count(), map(not_, is_plain_number))
    words = {}
    for place in other_places:
        cell = cell_key(row[place])
        if looks_numeric(cell):
            numbers.append(place)
        elif cell not in MISSING:
            words[place] = cell
    usual_names = sum(1 for word in words.values() if _USUAL_NAME.search(word))
    return _SortedRow(numbers=numbers, words=words, usual_names=usual_names)


class _ColumnContents:
    """What the top rows show of each column: whether it holds numbers, and which words recur in it."""

    def __init__(self, rows: Sequence[_SortedRow]) -> None:
        filled_rows = sum(1 for row in rows if row.size)
        rows_with_numbers = sum(1 for row in rows if row.numbers)
        self.cases_have_numbers = rows_with_numbers > filled_rows / 2

        self._uses = Counter[tuple[int, str]]()  # of a word at a place
        for row in filter(self._may_be_a_case, rows):
            self._uses.update(row.words.items())

        words = Counter(chain.from_iterable(row.words for row in rows))
        numbers = Counter(chain.from_iterable(row.numbers for row in rows))
        self.numeric_places = {place for place in numbers if numbers[place] > words[place]}

    def _may_be_a_case(self, row: _SortedRow) -> bool:
        """Whether a row's words count as values. Those of a header that recurs, where exports were joined, do not."""
        if row.numbers:
            return True
        return not self.cases_have_numbers and row.usual_names < 2

    def places_of_new_names(self, row: _SortedRow) -> set[int]:
        """The places of the row's words that could be names, and are no value of their column."""
        uses_by_this_row = 1 if self._may_be_a_case(row) else 0
        return {
            place
            for place, word in row.words.items()
            if self._uses[place, word] <= uses_by_this_row and _could_be_name(word)
        }

    def count_values(self, row: _SortedRow) -> int:
        """How many of the row's cells are numbers, or words that recur in their column."""
        recurring_words = sum(1 for place, word in row.words.items() if self._uses[place, word] > 1)
        return len(row.numbers) + recurring_words


@dataclass(frozen=True)
class _RowSigns:
    """How many of a row's cells look like columns' names, and how many like a case's values."""

    names: int
    values: int


@dataclass(frozen=True)
class _HeaderCandidate:
    """A row that could be the header. Its `number` counts from 1."""

    number: int
    row: _SortedRow
    merit: float


def _read_signs(row: _SortedRow, columns: _ColumnContents, best: _HeaderCandidate | None) -> _RowSigns:
    """Count a row's names and values. A word that recurs below is a value, unless the row is plainly the header."""
    if _names_the_numeric_columns(row, columns) and _plainly_outranks(row, best):
        # A column may be named for one of its values, as CHF is.
        return _RowSigns(names=sum(map(_could_be_name, row.words.values())), values=0)
    return _RowSigns(names=len(columns.places_of_new_names(row)), values=columns.count_values(row))


def _is_title_or_blank(row: _SortedRow) -> bool:
    return row.size < 2


def _could_be_name(word: str) -> bool:
    """Whether a word is neither a unit, nor the label of an export detail, such as "Site:"."""
    return not (word.endswith(":") or UNITS_ROW_CELL.fullmatch(word))


def _names_the_numeric_columns(row: _SortedRow, columns: _ColumnContents) -> bool:
    """Whether a row is all distinct words, with a name over each column of numbers but R's or pandas' row numbers."""
    is_all_distinct_words = len(set(row.words.values())) == row.size
    if not is_all_distinct_words:
        return False
    to_be_named = columns.numeric_places
    if not to_be_named:
        return row.usual_names > 1
    begins_in_second_column = min(row.words) == 1
    if begins_in_second_column and len(to_be_named) > 1:
        to_be_named = to_be_named - {0}
    return to_be_named <= columns.places_of_new_names(row)


def _plainly_outranks(row: _SortedRow, best: _HeaderCandidate | None) -> bool:
    """Whether a row has at least two more cells, or two more usual names, than the best header so far."""
    if best is None:
        return True
    return row.size > best.row.size + 1 or row.usual_names > best.row.usual_names + 1


def _heads_a_panel(row: _SortedRow, signs: _RowSigns) -> bool:
    """Whether a row begins with a usual name and goes on in names and numbers, as "outcome, 101.2, 102.7" does."""
    if not row.words or signs.names < len(row.words):
        return False
    first_place = min(row.words)
    first_word = row.words[first_place]
    if not _USUAL_NAME.search(first_word) or _NUMBERED_ID.match(first_word):
        return False
    return all(first_place < place for place in row.numbers)


def _is_case(row: _SortedRow, signs: _RowSigns) -> bool:
    return signs.values > 1 and not _heads_a_panel(row, signs)


def _fits_under(row: _SortedRow, header: _HeaderCandidate | None) -> bool:
    """Whether there is a header, and the row has at most one more cell: R leaves its row names out of the header."""
    return header is not None and row.size <= header.row.size + 1


def _could_be_header(row: _SortedRow, signs: _RowSigns) -> bool:
    return signs.names > 2 * signs.values or _heads_a_panel(row, signs)


def _merit(row: _SortedRow, signs: _RowSigns) -> float:
    """How good a header a row would be: its number of names, a little more for a usual one, and less for numbers."""
    bonus = _MERIT_OF_A_USUAL_NAME if row.usual_names else 0
    cost = _COST_OF_A_NUMBER * min(len(row.numbers), _MOST_NUMBERS_THAT_COST)
    return signs.names + bonus - cost


def _beats(candidate: _HeaderCandidate, best: _HeaderCandidate | None, columns: _ColumnContents) -> bool:
    """Whether a candidate replaces the best so far. The later wins a tie, unless it could be a case of words alone."""
    if best is None:
        return True
    if candidate.merit == best.merit:
        return columns.cases_have_numbers
    return candidate.merit > best.merit
