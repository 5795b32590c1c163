"""The rows below a header: as columns, and with a units row, totals and notes set aside."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, zip_longest
from typing import Any

import pyarrow as pa

from cutline.metrics import report_progress
from cutline.tables.arrow_arrays import text_array
from cutline.tables.cell_text import MISSING, looks_numeric, tidy
from cutline.tables.limits import check_shape

Row = Sequence[str]

UNIT = re.compile(
    r"[(\[].*[)\]]|\S{1,8} ?/ ?\S{1,8}|%|units?|years?|days?|points?|mmhg|[kmµn]?g|[cm]m|bpm|°c|[01]\s*[-=–].*"
)
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|summe|somme|gesamt|mean|average|median|m(in|ax)(imum|\.))( ?\(.*\))?:?"
)
# These could also be a patient's name or initials, or begin the name of an operation.
_PERHAPS_TOTAL = re.compile(
    r"(sum|sd|sem?|n|count|min|max|missing|valid|range|iqr|q[13]|variance|std?\.? ?dev.*|standard (deviation|error)"
    r"|(total|number|mean|average) .*):?"
)
_EXTREMES = frozenset(["min", "max"])
_NOTE = re.compile(r"[*†#(].*|.*(: | = ).*|(\S+ ){3}.*")


def columns_of(
    rows: Iterable[Sequence[Any]], width: int, as_text: Callable[[Any], pa.Array] = text_array
) -> list[pa.ChunkedArray]:
    """Rows of at most `width` cells as columns of text, in batches to bound memory. Empty cells become null."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining, done = iter(rows), 0
    while batch := list(islice(remaining, max(1, 200_000 // width))):
        done += len(batch)
        check_shape(done, width)
        report_progress()
        cells = list(zip_longest(*batch, fillvalue=""))
        for chunk, column in zip_longest(chunks, cells, fillvalue=[""] * len(batch)):
            chunk.append(as_text(column))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def rows_to_set_aside(cells: pa.Table) -> dict[str, list[int]]:
    """The places of a units row under the header, and of totals rows and notes at the end."""
    top, start = _rows(cells.slice(0, 100)), max(0, cells.num_rows - 100)
    first = next((place for place, row in enumerate(top) if any(map(_plain, row))), None)
    units = [first] if first is not None and _is_units_row(top[first], top[first + 1 :]) else []
    totals, notes = ([start + place for place in places] for places in _foot(_rows(cells.slice(start))))
    return {"a units row": units, "a totals row": totals, "a note under the table": notes}


def _foot(rows: Sequence[Row]) -> tuple[list[int], list[int]]:
    """Totals and notes, looked for upward until a row that has the shape of a case. A label that could be a patient's
    counts only at or below one that could not.
    """
    cases = [list(map(_plain, rows[place])) for place in (0, len(rows) // 2) if rows]
    labels, notes, first = dict[int, str](), list[int](), len(rows)
    for place, row in reversed(list(enumerate(rows))):
        if not (filled := _filled(row)):
            continue
        at, label = filled[0]
        is_label = not looks_numeric(label) and sum(_plain(other[at]) == label for other in rows) == 1
        among_numbers = any(looks_numeric(case[at]) for case in cases)
        if is_label and (_TOTAL.fullmatch(label) or _PERHAPS_TOTAL.fullmatch(label)):
            labels[place] = label.removesuffix(":")
            pair = labels[place] in _EXTREMES and _EXTREMES.issubset(labels.values())
            first = place if _TOTAL.fullmatch(label) or pair or (among_numbers and label not in MISSING) else first
        elif len(filled) == 1:
            notes += [place] * bool(is_label and _NOTE.fullmatch(label))
        elif not (is_label and (among_numbers or all(len(filled) < sum(map(bool, case)) for case in cases))):
            break
    return sorted(place for place in labels if place >= first), notes[::-1]


def _rows(cells: pa.Table) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in cells.columns), strict=True))


def _plain(cell: str | None) -> str:
    return tidy(cell or "").casefold()


def _filled(row: Row) -> list[tuple[int, str]]:
    return [(at, cell) for at, cell in enumerate(map(_plain, row)) if cell]


def _is_units_row(row: Row, below: Sequence[Row]) -> bool:
    filled = _filled(row)
    dashes = all(cell in "-–" for _, cell in filled)
    return any(dashes or (UNIT.fullmatch(cell) and cell not in MISSING) for _, cell in filled) and not any(
        looks_numeric(cell) or any(_plain(other[at]) == cell for other in below) for at, cell in filled
    )
