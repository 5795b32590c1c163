"""Which columns of a large file are read at once. The others wait until they are asked for."""

from collections import Counter
from collections.abc import Collection, Sequence

import pyarrow as pa

from cutline.cells.column_guesses import likely_columns
from cutline.tables.cell_text import tidy
from cutline.tables.column_names import name_columns
from cutline.tables.table import Table

from .body_rows import Row, rows_to_columns

_MOST_CELLS = 200_000  # to judge by


def first_text_columns(header: Row, top_rows: Sequence[Row], wanted: Sequence[str]) -> list[int]:
    """The places of the columns of a text file that a job is likely to ask for, judging by its top rows."""
    top_rows = top_rows[: _MOST_CELLS // len(header)]
    columns = rows_to_columns((row[: len(header)] for row in top_rows), len(header))
    places = name_columns(header, columns.__getitem__)
    top = Table(pa.table([columns[place] for place in places.values()], names=list(places)))
    chosen = {0}
    if top.rows and places:
        chosen.update(places[name] for name in likely_columns(top, wanted))

    # A column whose name is empty or repeated is kept or dropped by its cells, so they are needed too.
    names = [tidy(heading) for heading in header]
    uses = Counter(names)
    chosen.update(place for place, name in enumerate(names) if not name or uses[name] > 1)
    return sorted(chosen)


def first_typed_columns(names: Sequence[str], non_numeric: Collection[str], wanted: Sequence[str]) -> list[str]:
    """The names of a typed file's likely columns and its `non_numeric` ones; or none, if it must be read whole."""
    is_renamed_in_reading = len(set(names)) < len(names) or any(not name or name != tidy(name) for name in names)
    if is_renamed_in_reading:
        return []
    without_rows = Table(pa.table(dict.fromkeys(names, pa.nulls(0))))
    chosen = {names[0], *non_numeric, *likely_columns(without_rows, wanted)}
    if len(chosen) == len(names):
        return []
    return [name for name in names if name in chosen]
