"""Find the table among a title, export details, a units row and totals. Text files and sheets share this."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

import pyarrow as pa

from cutline.metrics import InputError

from .cells import MISSING, key, looks_numeric, tidy
from .limits import check_shape

Row = Sequence[str]
HEAD_ROWS = 300

_UNIT = re.compile(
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
_USUAL_NAME = re.compile(r"(?<![a-z])(outcome|score|label|class|status|prob\w*|pred\w*|risk|result|id)(?![a-z\d]| ?\d)")


def find_header(head: Sequence[Row], header_row: int | None) -> int:
    """The header's row, counting from 1, or 0 where there is none. Of the rows before the data begin, it is the
    last with the most names. Numbers, and words that come again in their column, are signs of data.
    """
    if header_row is not None:
        if not 0 <= header_row <= len(head):
            raise InputError(
                f"The header cannot be row {header_row}. Choose a row from 1 to {len(head)}, or 0 for none.",
                "header_row",
            )
        return header_row
    rows = [[(at, cell) for at, cell in enumerate(map(key, row)) if cell not in MISSING] for row in head]
    numbers = [sum(looks_numeric(cell) for _, cell in row) for row in rows]
    usual = [sum(bool(_USUAL_NAME.search(cell)) for _, cell in row) for row in rows]
    # A header that comes again, where exports were joined, must not make its own names look like data.
    numeric = 2 * sum(map(bool, numbers)) > sum(map(bool, rows))
    counted = [bool(numbers[at] or not (numeric or usual[at] > 1)) for at in range(len(rows))]
    uses = Counter(cell for at, row in enumerate(rows) if counted[at] for cell in row)
    filled = Counter(place for row in rows for place, _ in row)
    digits = Counter(place for row in rows for place, cell in row if looks_numeric(cell))
    measured = {place for place in digits if 2 * digits[place] > filled[place]}
    best, most, run = 0, 0.0, 0
    for at, row in enumerate(rows[:100]):
        names = [cell for place, cell in row if uses[place, cell] <= counted[at] and _is_name(cell)]
        signs = sum(looks_numeric(cell) or uses[place, cell] > 1 for place, cell in row)
        # A column may be named for one of its values, as CHF is. A row with words over all the numbers is no case.
        over_numbers = measured <= {place for place, cell in row if cell in names} and (measured or usual[at] > 1)
        leads = not best or len(rows[best - 1]) < len(row) - 1 or usual[at] > usual[best - 1] + 1
        if over_numbers and leads and not numbers[at] and len({cell for _, cell in row}) == len(row):
            names, signs = [cell for _, cell in row if _is_name(cell)], 0
        labelled = usual[at] and row and _USUAL_NAME.search(row[0][1]) and len(names) + numbers[at] == len(row)
        if signs > 1 and not labelled:
            run += 1
            if run > 1 or (best and len(rows[best - 1]) >= len(row) - 1):
                break
        elif len(row) > 1:
            worth, run = len(names) + bool(usual[at]) / 2 - numbers[at] / 100, 0
            if names and (labelled or len(names) > 2 * signs) and (worth > most or (worth == most and numeric)):
                best, most = at + 1, worth
    return best


def _is_name(cell: str) -> bool:
    return not (looks_numeric(cell) or cell.endswith(":") or _UNIT.fullmatch(cell))


def columns_of(rows: Iterable[Row], width: int) -> list[pa.ChunkedArray]:
    """Rows of at most `width` cells as columns of text, in batches to bound memory. Empty cells become null."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining, done = iter(rows), 0
    while batch := list(islice(remaining, max(1, 200_000 // width))):
        done += len(batch)
        check_shape(done, width)
        cells = list(zip_longest(*batch))
        for chunk, column in zip_longest(chunks, cells, fillvalue=[None] * len(batch)):
            chunk.append(pa.array([cell or None for cell in column], pa.string()))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def rows_to_set_aside(cells: pa.Table) -> dict[str, list[int]]:
    """The places of a units row under the header, and of totals rows and notes at the end."""
    top, start = _keys(cells.slice(0, 100)), max(0, cells.num_rows - 100)
    first = next((place for place, row in enumerate(top) if any(row)), None)
    units = [first] if first is not None and _is_units_row(top[first], top[first + 1 :]) else []
    totals, notes = ([start + place for place in places] for places in _foot(_keys(cells.slice(start))))
    return {"a units row": units, "a totals row": totals, "a note under the table": notes}


def _foot(rows: Sequence[Row]) -> tuple[list[int], list[int]]:
    """Totals and notes, looked for upward until a row that has the shape of a case. A label that could be a patient's
    counts only at or below one that could not.
    """
    uses = Counter(cell for row in rows for cell in enumerate(row))
    labels, notes, first = dict[int, str](), list[int](), len(rows)
    for place, row in reversed(list(enumerate(rows))):
        filled = [(at, cell) for at, cell in enumerate(row) if cell]
        if not filled:
            continue
        (at, label), cases = filled[0], (rows[0], rows[len(rows) // 2])
        is_label = uses[at, label] == 1 and not looks_numeric(label)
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


def _keys(cells: pa.Table) -> list[Row]:
    return [[tidy(cell or "").casefold() for cell in row.values()] for row in cells.to_pylist()]


def _is_units_row(row: Row, below: Sequence[Row]) -> bool:
    filled = [(at, cell) for at, cell in enumerate(row) if cell]
    dashes = all(cell in "-–" for _, cell in filled)
    return any(dashes or (_UNIT.fullmatch(cell) and cell not in MISSING) for _, cell in filled) and not any(
        looks_numeric(cell) or any(other[at] == cell for other in below) for at, cell in filled
    )
