"""Find the header among a title, comments, export details and cases. Text files and sheets share this."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, takewhile
from operator import not_

from cutline.metrics import InputError
from cutline.tables.cell_text import MISSING, key, looks_numeric, tidy
from cutline.tables.table import loose_name

from .body_rows import UNIT, Row

HEAD_ROWS = 300  # how many of a file's first rows are looked at
_MOST_ROWS_ABOVE = 100  # of a guessed header, apart from comments
_PLAIN_NUMBER = re.compile(r"-?[0-9]+[.,]?[0-9]*")
_USUAL_NAME = re.compile(r"(?<![a-z])(outcome|score|label|class|status|prob\w*|pred\w*|risk|result|id)(?![a-z\d]| ?\d)")


def find_header(head: Sequence[Row], header_row: int | None, wanted: Sequence[str] = ()) -> int:
    """The header's row, counting from 1, or 0 where there is none.

    It is the row that the user gave; or else the one that has the `wanted` columns; or else a guess.
    """
    if header_row is not None:
        if not 0 <= header_row <= len(head):
            raise InputError(
                f"The header cannot be row {header_row}. Choose a row from 1 to {len(head)}, or 0 for none.",
                "header_row",
            )
        return header_row
    guess = _guess_below_comments(head) or _guess(head)
    names = {loose_name(name) for name in wanted}
    if not names or (guess and _names_in(head[guess - 1], names) == names):
        return guess
    matches = [_matches(row, names, is_first=place == 0) for place, row in enumerate(head)]
    most = max(matches, default=0)
    if most == 0 or (guess and matches[guess - 1] == most):
        return guess
    return matches.index(most) + 1


def _names_in(row: Row, names: set[str]) -> set[str]:
    return names.intersection(loose_name(tidy(cell)) for cell in row)


def _matches(row: Row, names: set[str], is_first: bool) -> int:
    """How many of the names a row has, or 0 where a case or a line of export details could have them too."""
    present = _names_in(row, names)
    if all(map(looks_numeric, present)):
        return 0
    if len(present) > 1 or (is_first and present == names):
        return len(present)
    return 0


def is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _guess_below_comments(head: Sequence[Row]) -> int:
    """The header's row if it lies below opening lines that begin with #, and else 0: one of those may be the header."""
    comments = list(takewhile(lambda row: not any(row) or is_comment(row[0]), head))
    if not any(map(any, comments)):
        return 0
    below = head[len(comments) :]
    guess = _guess(below)
    if not guess:
        return 0
    last = comments[-1]
    has_column_of_row_numbers = len(last) == len(below[guess - 1]) and tidy(last[0]) == "#" and all(last)
    if has_column_of_row_numbers and not _Line.of(below[guess - 1]).usual_names:
        return 0
    return len(comments) + guess


@dataclass(frozen=True)
class _Line:
    """A row's filled cells: the places of its numbers, and the places and keys of its words."""

    numbers: list[int]
    words: list[tuple[int, str]]
    usual_names: int

    @classmethod
    def of(cls, row: Row) -> "_Line":
        # Nearly every cell of a wide panel is a plain number, and is spared the slow `key`.
        plain = list(map(_PLAIN_NUMBER.fullmatch, row))
        numbers = list(compress(count(), plain))
        words = []
        for place in compress(count(), map(not_, plain)):
            cell = key(row[place])
            if looks_numeric(cell):
                numbers.append(place)
            elif cell not in MISSING:
                words.append((place, cell))
        return cls(numbers, words, sum(bool(_USUAL_NAME.search(cell)) for _, cell in words))

    @property
    def size(self) -> int:
        return len(self.numbers) + len(self.words)

    @property
    def begins_with_usual_name(self) -> bool:
        if not self.words:
            return False
        place, cell = self.words[0]
        return bool(_USUAL_NAME.search(cell)) and all(place < number for number in self.numbers)

    @property
    def has_only_distinct_words(self) -> bool:
        return len({cell for _, cell in self.words}) == self.size


class _Columns:
    """What the top rows show of each column: whether it holds numbers, and which words recur in it."""

    def __init__(self, lines: Sequence[_Line]) -> None:
        self.has_numeric_cases = 2 * sum(bool(line.numbers) for line in lines) > sum(bool(line.size) for line in lines)
        self.uses = Counter(word for line in lines if self._may_be_a_case(line) for word in line.words)
        words = Counter(place for line in lines for place, _ in line.words)
        numbers = Counter(chain.from_iterable(line.numbers for line in lines))
        self.numeric = {place for place in numbers if numbers[place] > words[place]}

    def _may_be_a_case(self, line: _Line) -> bool:
        """Whether its words count as values. A header that comes again, where exports were joined, does not."""
        return bool(line.numbers) or not (self.has_numeric_cases or line.usual_names > 1)

    def new_names(self, line: _Line) -> dict[int, str]:
        """The line's words, by place, that could be names and are no value of their column."""
        own_use = int(self._may_be_a_case(line))
        return {place: cell for place, cell in line.words if self.uses[place, cell] <= own_use and _is_name(cell)}

    def signs_of_a_case(self, line: _Line) -> int:
        """How many of the line's cells are numbers, or words that recur in their column."""
        return len(line.numbers) + sum(self.uses[word] > 1 for word in line.words)

    def names_the_numbers(self, line: _Line) -> bool:
        """Whether the line has a name over each column of numbers, but for R's or pandas' row numbers."""
        if not line.has_only_distinct_words:
            return False
        if not self.numeric:
            return line.usual_names > 1
        named = self.new_names(line).keys()
        if line.words and line.words[0][0] == 1 and len(self.numeric) > 1:
            return self.numeric - {0} <= named
        return self.numeric <= named


def _is_name(cell: str) -> bool:
    return not (cell.endswith(":") or UNIT.fullmatch(cell))


def _outranks(line: _Line, header: _Line | None) -> bool:
    """Whether a line is plainly wider than the best header so far, or has plainly more of the usual names."""
    return header is None or line.size > header.size + 1 or line.usual_names > header.usual_names + 1


@dataclass(frozen=True)
class _Verdict:
    """`worth` ranks the lines that could be the header, and is 0 for the others."""

    is_case: bool = False
    worth: float = 0


def _judge(line: _Line, columns: _Columns, header: _Line | None) -> _Verdict:
    """Whether a line is a case and, if it is not, how good a header it would be."""
    if columns.names_the_numbers(line) and _outranks(line, header):
        # A column may be named for one of its values, as CHF is.
        names = sum(_is_name(cell) for _, cell in line.words)
        signs = 0
    else:
        names = len(columns.new_names(line))
        signs = columns.signs_of_a_case(line)
    # A panel's columns may be named by numbers, as in "outcome, 101.2, 102.7".
    heads_a_panel = line.begins_with_usual_name and names + len(line.numbers) == line.size
    if signs > 1 and not heads_a_panel:
        return _Verdict(is_case=True)
    if names and (heads_a_panel or names > 2 * signs):
        return _Verdict(worth=names + bool(line.usual_names) / 2 - len(line.numbers) / 100)
    return _Verdict()


def _guess(head: Sequence[Row]) -> int:
    """Of the rows before the cases begin, the last with the most names, counting from 1; or 0 if none has names."""
    lines = list(map(_Line.of, head))
    columns = _Columns(lines)
    header: _Line | None = None
    header_row = 0
    best_worth = 0.0
    follows_a_case = False
    for number, line in enumerate(lines[:_MOST_ROWS_ABOVE], 1):
        if line.size < 2:
            continue
        verdict = _judge(line, columns, header)
        fits_the_header = header is not None and line.size <= header.size + 1
        if verdict.is_case and (follows_a_case or fits_the_header):
            break
        follows_a_case = verdict.is_case
        wins_a_tie = verdict.worth == best_worth > 0 and columns.has_numeric_cases
        if verdict.worth > best_worth or wins_a_tie:
            header = line
            header_row = number
            best_worth = verdict.worth
    return header_row
