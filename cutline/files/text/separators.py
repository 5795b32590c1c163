"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from cutline.files.body_rows import Row
from cutline.files.header_row import HEAD_ROWS, is_comment, names_in
from cutline.tables.cell_text import looks_numeric
from cutline.tables.column_names import loose_name

from .text_lines import LINE, split_rows

_DELIMITERS = "\t;|, "  # the earlier wins a tie
_SAMPLED_LINES = 60
_SEPARATED_BY_SPACES = re.compile(r'"[^"]*" +[^\s,;|]')  # only a space can follow a closed quotation with more text
_DELIMITER_BUT_SPACE = re.compile("[\t;|,]")
_FIT_OF_SPACES = 0.9  # a clean split at spaces loses to a clean split at anything else


@dataclass(frozen=True, order=True)
class _DelimiterMerit:
    """How well a delimiter splits a file's first lines. Merits compare by their fields, in turn."""

    has_the_named_columns: bool
    has_a_header_over_even_rows: bool
    fit: float


def find_delimiter(text: str, wanted: Sequence[str] = ()) -> str:
    """The delimiter that sets the `wanted` columns apart; or else gives a header over even rows; or else fits best."""
    lines = _sample_lines(text)
    names = {loose_name(name) for name in wanted if not looks_numeric(name)}
    return max(_DELIMITERS, key=lambda delimiter: _merit(delimiter, lines, names))


def _sample_lines(text: str) -> list[str]:
    """The first lines that are no comments, or simply the first lines if nearly all are."""
    lines = [line[0] for line in islice(LINE.finditer(text), HEAD_ROWS)]
    uncommented = [line for line in lines if not is_comment(line)]
    if len(uncommented) > 1:
        return uncommented[:_SAMPLED_LINES]
    return lines[:_SAMPLED_LINES]


def _merit(delimiter: str, lines: Sequence[str], names: set[str]) -> _DelimiterMerit:
    rows = _filled_rows(lines, delimiter)
    # Titles and notes are full of spaces, and may mention the columns, so spaces are judged by their fit alone.
    is_telling = delimiter != " "
    return _DelimiterMerit(
        has_the_named_columns=is_telling and _has_the_named_columns(rows, names),
        has_a_header_over_even_rows=is_telling and _has_a_header_over_even_rows(rows),
        fit=_fit(rows, delimiter),
    )


def _filled_rows(lines: Sequence[str], delimiter: str) -> list[Row]:
    """The cells of each line, apart from blank lines and those that this delimiter cannot be meant for."""
    rows: list[Row] = []
    for line in lines:
        if delimiter == " " or not _SEPARATED_BY_SPACES.match(line):
            with suppress(csv.Error):  # under another delimiter than its own, a wide row is one cell that is too long
                rows += [row for row in split_rows(line, delimiter) if any(row)]
    return rows


def _has_the_named_columns(rows: Sequence[Row], names: set[str]) -> bool:
    """Whether one row has two of the names, and the next row is no narrower than two cells."""
    if len(names) < 2:
        return False
    return any(len(below) > 1 and len(names_in(row, names)) > 1 for row, below in pairwise(rows))


def _has_a_header_over_even_rows(rows: Sequence[Row]) -> bool:
    """Whether most rows form one run of equal width that begins with names.

    A semicolon inside the cells of a comma file fails this, since it does not split the header.
    """
    runs = [list(run) for _, run in groupby(rows, len)]
    longest = max(runs, key=len, default=[])
    if len(longest) <= len(rows) / 2 or len(longest) < 2:
        return False
    header = longest[0]
    if len(header) < 2 or any(map(looks_numeric, header)):
        return False
    return longest is runs[0] or not any(map(_DELIMITER_BUT_SPACE.search, header))


def _fit(rows: Sequence[Row], delimiter: str) -> float:
    """How well a delimiter splits the first rows: into equally many cells, with no other delimiter left in them."""
    divided_rows = [row for row in rows if len(row) > 1]
    rows_by_width = Counter(map(len, divided_rows))
    fit = 0.0
    for row in divided_rows:
        share_as_wide = rows_by_width[len(row)] / len(divided_rows)
        fit += _cleanness(row, delimiter) * (1 + share_as_wide)
    return fit


def _cleanness(row: Row, delimiter: str) -> float:
    """The share of a row's cells that hold no other delimiter, a number's comma apart. Spaces get all or nothing."""
    unsplit = sum(1 for cell in row if _DELIMITER_BUT_SPACE.search(cell) and not looks_numeric(cell))
    if delimiter == " ":
        return 0 if unsplit else _FIT_OF_SPACES
    return (len(row) - unsplit) / len(row)
