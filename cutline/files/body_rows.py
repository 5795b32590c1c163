"""Rows of cells, and how they are turned into columns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, zip_longest
from typing import Any

import pyarrow as pa

from cutline.metrics import report_progress
from cutline.tables.arrow_arrays import text_array
from cutline.tables.size_limits import check_shape

Row = Sequence[str]

READING_THE_FILE = "Reading the file"  # what the progress bar says
_CELLS_IN_A_BATCH = 200_000


def rows_to_columns(
    rows: Iterable[Sequence[Any]], width: int, to_text_array: Callable[[Any], pa.Array] = text_array
) -> list[pa.ChunkedArray]:
    """Rows of at most `width` cells as columns of text, in which empty and absent cells are null.

    The rows are taken in batches, to bound memory.
    """
    chunks_by_column: list[list[pa.Array]] = [[] for _ in range(width)]
    batch_size = max(1, _CELLS_IN_A_BATCH // width)
    remaining_rows = iter(rows)
    rows_read = 0
    while True:
        batch = list(islice(remaining_rows, batch_size))
        if not batch:
            break
        rows_read += len(batch)
        check_shape(rows_read, width)
        report_progress()
        batch_columns = list(zip_longest(*batch, fillvalue=""))
        empty_column = [""] * len(batch)
        for chunks, cells in zip_longest(chunks_by_column, batch_columns, fillvalue=empty_column):
            chunks.append(to_text_array(cells))
    return [pa.chunked_array(chunks, pa.string()) for chunks in chunks_by_column]
