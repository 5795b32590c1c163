"""What the start of a text file shows: its delimiter, its header, and how many columns it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cutline.files.body_rows import Row
from cutline.files.header_row import HEAD_ROWS, find_header
from cutline.tables.cell_text import IDENTIFIER_HEADING
from cutline.tables.size_limits import check_limit

from .separators import find_delimiter
from .text_lines import LINE, split_rows

ROW_NAMES = "row name"  # the name given to R's row names


@dataclass(frozen=True, eq=False, repr=False)
class TextHead:
    """The start of a text file, as `text` and split into `rows`."""

    text: str
    delimiter: str
    rows: Sequence[Row]
    header_row: int  # counting from 1, or 0 for none
    names: Row  # one for each column, which may be empty

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.names)

    @property
    def has_r_row_names(self) -> bool:
        """Whether the first column has no cell in the header, and was taken as R's row names."""
        if not self.header_row:
            return False
        return self.width > len(self.rows[self.header_row - 1]) and self.names[0] == ROW_NAMES

    def text_above_body(self) -> str:
        """The text of the header and of the rows above it."""
        # A row may run over several lines, and only the reader knows how many it has used.
        reader = split_rows(self.text, self.delimiter)
        for _ in range(self.header_row):
            next(reader)
        return "".join(line[0] for line in islice(LINE.finditer(self.text), reader.line_num))


def read_head(text: str, header_row: int | None, wanted: Sequence[str]) -> TextHead:
    """Find the delimiter, and the header unless the user gave its row, in the text that a file begins with."""
    delimiter = find_delimiter(text, wanted)
    rows = list(islice(split_rows(text, delimiter), HEAD_ROWS))
    check_limit(max(map(len, rows)), "columns")
    header_row = find_header(rows, header_row, wanted)
    body = [row for row in rows[header_row:] if any(row)]
    if header_row:
        names = _names_for_body(rows[header_row - 1], body, delimiter, text)
    else:
        names = [""] * max(map(len, body), default=1)
    return TextHead(text=text, delimiter=delimiter, rows=rows, header_row=header_row, names=names)


def _names_for_body(header: Row, body: Sequence[Row], delimiter: str, text: str) -> Row:
    """The header's names, and one more where every row has one more cell for a known reason."""
    if not header:  # the user chose a blank line
        return [""]
    is_one_name_short = bool(body) and all(len(row) == len(header) + 1 for row in body)
    if not is_one_name_short:
        return header
    rows_end_in_a_delimiter = not any(row[-1] for row in body)
    if rows_end_in_a_delimiter:
        return [*header, ""]
    if _begins_with_r_row_names(header, body, delimiter, text):
        return [ROW_NAMES, *header]
    return header


def _begins_with_r_row_names(header: Row, body: Sequence[Row], delimiter: str, text: str) -> bool:
    """Whether the rows' first cells are R's row names, which R leaves out of the header.

    A header is also one short where a name is missing, or where a decimal comma is not quoted. R's row names differ
    from one another, and are quoted unless spaces or tabs separate the cells. Under a name such as "id" they may be
    identifiers instead, unless both they and the names are quoted between spaces or tabs, as `write.table` has them.
    """
    first_cells = [row[0] for row in body]
    if len(set(first_cells)) < len(first_cells):
        return False
    are_quoted = f'"{first_cells[0]}"{delimiter}' in text
    if IDENTIFIER_HEADING.search(header[0].casefold()):
        return delimiter in " \t" and are_quoted and f'"{header[0]}"{delimiter}' in text
    return delimiter in " \t" or are_quoted
