"""Which row is the header, among a title, comments, export details and cases. Text files and sheets share this."""

from collections.abc import Sequence
from itertools import takewhile

from cutline.metrics import InputError
from cutline.tables.cell_text import looks_numeric, tidy
from cutline.tables.column_names import loose_name

from .body_rows import Row
from .header_guess import guess_header, has_usual_name

HEAD_ROWS = 300  # how many of a file's first rows are looked at


def find_header(head: Sequence[Row], header_row: int | None, wanted: Sequence[str] = ()) -> int:
    """The header's row among a file's first rows, counting from 1, or 0 where there is none.

    It is the `header_row` that the user gave; or else the row that has the `wanted` columns; or else a guess.
    """
    if header_row is not None:
        _check_header_row(header_row, len(head))
        return header_row
    guess = _guess_below_comments(head) or guess_header(head)
    names = {loose_name(name) for name in wanted}
    if not names:
        return guess
    if guess and names_in(head[guess - 1], names) == names:
        return guess
    return _row_with_most_names(head, names, guess)


def names_in(row: Row, names: set[str]) -> set[str]:
    """The loose names, among `names`, that a row's cells have."""
    return names.intersection(loose_name(tidy(cell)) for cell in row)


def is_comment(line: str) -> bool:
    """Whether a line, or a row's first cell, begins with #."""
    return line.lstrip().startswith("#")


def _check_header_row(header_row: int, rows: int) -> None:
    if not 0 <= header_row <= rows:
        raise InputError(
            f"The header cannot be row {header_row}. Choose a row from 1 to {rows}, or 0 for none.", "header_row"
        )


def _row_with_most_names(head: Sequence[Row], names: set[str], guess: int) -> int:
    """The first row with the most of the names, counting from 1; or the guess, if no row has more than it."""
    counts = [_count_telling_names(row, names, is_first_row=place == 0) for place, row in enumerate(head)]
    most = max(counts, default=0)
    in_guess = counts[guess - 1] if guess else 0
    if most == in_guess:
        return guess
    return counts.index(most) + 1


def _count_telling_names(row: Row, names: set[str], is_first_row: bool) -> int:
    """How many of the names a row has, or 0 where a case or a line of export details could have them too."""
    present = names_in(row, names)
    if all(map(looks_numeric, present)):
        return 0
    if len(present) > 1 or (is_first_row and present == names):
        return len(present)
    return 0


def _guess_below_comments(head: Sequence[Row]) -> int:
    """The header's row if it lies below opening lines that begin with #, and else 0: one of those may be the header."""
    opening = list(takewhile(_is_blank_or_comment, head))
    has_a_comment = any(any(row) for row in opening)
    if not has_a_comment:
        return 0
    below = head[len(opening) :]
    guess = guess_header(below)
    if not guess or _is_header_over_row_numbers(opening[-1], below[guess - 1]):
        return 0
    return len(opening) + guess


def _is_blank_or_comment(row: Row) -> bool:
    return not any(row) or is_comment(row[0])


def _is_header_over_row_numbers(comment: Row, rival: Row) -> bool:
    """Whether a seeming comment is a header whose first column is named "#", and the rival below it is no better."""
    is_full_row = len(comment) == len(rival) and all(comment)
    return is_full_row and tidy(comment[0]) == "#" and not has_usual_name(rival)
