"""CSV in which a spreadsheet runs no user's text as a formula."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cutline import metrics as m

# A spreadsheet runs a cell that begins like a formula. A plain signed number is safe, and must stay a number.
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_SIGNED_NUMBER = r"^ *[-+] ?[\d.,][\d.,' \x{a0}\x{202f}]*([eE][-+]?\d+)? ?%? *$"
_SLICES_OF_A_PART = 8  # which are written in parallel
_FEWEST_ROWS_IN_A_SLICE = 1000


def _with_formulas_quoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells, with an apostrophe before each text that a spreadsheet would run."""
    if not pa.types.is_string(cells.type):
        return cells
    begins_like_formula = pc.match_substring_regex(cells, _FORMULA)
    suspects = cells.filter(begins_like_formula)
    if pc.all(pc.match_substring_regex(suspects, _SIGNED_NUMBER), min_count=0).as_py():
        return cells
    is_formula = pc.and_not(begins_like_formula, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(is_formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def safe_texts(texts: Sequence[str]) -> pa.ChunkedArray:
    """Some texts as a column, with an apostrophe before each that a spreadsheet would run."""
    return _with_formulas_quoted(pa.chunked_array([texts], pa.string()))


def _lines(part: pa.Table, unsafe_columns: int, with_header: bool = False) -> bytes:
    columns = [*map(_with_formulas_quoted, part.columns[:unsafe_columns]), *part.columns[unsafe_columns:]]
    output = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(include_header=with_header)
    pyarrow.csv.write_csv(pa.table(columns, names=part.column_names), output, options)
    return bytes(output.getvalue())


def csv_parts(parts: Iterable[pa.Table], unsafe_columns: int) -> Iterator[bytes]:
    """The bytes of one CSV file, from a table in parts.

    Formulas are quoted in the first `unsafe_columns` only. The headings and the other columns must be safe already.
    """
    for place, part in enumerate(parts):
        if place == 0:
            # The mark tells Excel that the text is UTF-8.
            yield BOM_UTF8 + _lines(part.slice(0, 0), unsafe_columns, with_header=True)
        size = max(_FEWEST_ROWS_IN_A_SLICE, part.num_rows // _SLICES_OF_A_PART + 1)
        slices = [part.slice(start, size) for start in range(0, part.num_rows, size)]
        yield from m.in_parallel(partial(_lines, unsafe_columns=unsafe_columns), slices, "")
