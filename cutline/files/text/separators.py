"""Which character separates the cells of a text file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, pairwise

from cutline.files.body_rows import Row
from cutline.files.header_row import HEAD_ROWS, is_comment
from cutline.tables.cell_text import looks_numeric, tidy
from cutline.tables.table import loose_name

from .text_lines import LINE, rows_of

DELIMITERS = "\t;|, "
_SAMPLED_LINES = 60
_SPACED = re.compile(r'"[^"]*" +[^\s,;|]')  # only a space can follow a closed quotation with more text
_OTHER_DELIMITER = re.compile("[\t;|,]")


def find_delimiter(text: str, wanted: Sequence[str] = ()) -> str:
    """The delimiter that sets the `wanted` columns apart; or else gives a header over even rows; or else fits best."""
    lines = [line[0] for line in islice(LINE.finditer(text), HEAD_ROWS)]
    uncommented = [line for line in lines if not is_comment(line)]
    sample = (uncommented if len(uncommented) > 1 else lines)[:_SAMPLED_LINES]
    names = {loose_name(name) for name in wanted if not looks_numeric(name)}

    def merit(delimiter: str) -> tuple[bool, bool, float]:
        splittable = [line for line in sample if delimiter == " " or not _SPACED.match(line)]
        rows = [row for line in splittable for row in rows_of(line, delimiter) if any(row)]
        if delimiter == " ":  # titles and notes are full of spaces, and may mention the columns
            return False, False, _fit(rows, delimiter)
        return _has_the_named_columns(rows, names), _has_a_header_over_even_rows(rows), _fit(rows, delimiter)

    return max(DELIMITERS, key=merit)


def _has_the_named_columns(rows: Sequence[Row], names: set[str]) -> bool:
    """Whether one row has two of the names, and the next row is no narrower than two cells."""
    if len(names) < 2:
        return False
    for row, below in pairwise(rows):
        if len(below) > 1 and len(names.intersection(loose_name(tidy(cell)) for cell in row)) > 1:
            return True
    return False


def _has_a_header_over_even_rows(rows: Sequence[Row]) -> bool:
    """Whether most rows form one run of equal width that begins with names.

    A semicolon inside the cells of a comma file fails this, since it does not split the header.
    """
    runs = [list(run) for _, run in groupby(rows, len)]
    longest = max(runs, key=len, default=[])
    if 2 * len(longest) <= len(rows) or len(longest) < 2:
        return False
    header = longest[0]
    if len(header) < 2 or any(map(looks_numeric, header)):
        return False
    return longest is runs[0] or not any(map(_OTHER_DELIMITER.search, header))


def _fit(rows: Sequence[Row], delimiter: str) -> float:
    """How well a delimiter splits the first rows: into equally many cells, with no other delimiter left in them."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    fit = 0.0
    for row in rows:
        if len(row) > 1:
            unsplit = sum(not looks_numeric(cell) for cell in filter(_OTHER_DELIMITER.search, row))
            clean = (len(row) - unsplit) / len(row)
            fit += (clean // 1 * 0.9 if delimiter == " " else clean) * (1 + widths[len(row)] / widths.total())
    return fit
