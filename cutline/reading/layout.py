"""Find the table among a title, export details, a units row and totals. Text files and sheets share this."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, islice, zip_longest
from operator import not_
from typing import Any

import pyarrow as pa

from cutline.metrics import InputError, report_progress

from .arrows import text_array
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
_PLAIN = re.compile(r"-?[0-9]+[.,]?[0-9]*")
_EXTREMES = frozenset(["min", "max"])
_NOTE = re.compile(r"[*†#(].*|.*(: | = ).*|(\S+ ){3}.*")
_USUAL_NAME = re.compile(r"(?<![a-z])(outcome|score|label|class|status|prob\w*|pred\w*|risk|result|id)(?![a-z\d]| ?\d)")


@dataclass(frozen=True)
class _Line:
    """The places of a row's numbers, its other cells' keys by place, and how many of those are usual as names."""

    numbers: list[int]
    words: list[tuple[int, str]]
    usual: int

    @classmethod
    def of(cls, row: Row) -> "_Line":
        plain = list(map(_PLAIN.fullmatch, row))  # nearly every cell of a wide panel, which is spared the slow `key`
        numbers, words = list(compress(count(), plain)), []
        for at in compress(count(), map(not_, plain)):
            if looks_numeric(cell := key(row[at])):
                numbers.append(at)
            elif cell not in MISSING:
                words.append((at, cell))
        return cls(numbers, words, sum(bool(_USUAL_NAME.search(cell)) for _, cell in words))

    @property
    def size(self) -> int:
        return len(self.numbers) + len(self.words)

    @property
    def is_labelled(self) -> bool:
        """Whether its first cell is a usual name."""
        place, cell = self.words[0] if self.words else (0, "")
        return bool(_USUAL_NAME.search(cell)) and all(place < at for at in self.numbers)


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
    rows = list(map(_Line.of, head))
    # A header that comes again, where exports were joined, must not make its own names look like data.
    numeric = 2 * sum(bool(row.numbers) for row in rows) > sum(bool(row.size) for row in rows)
    counted = [bool(row.numbers or not (numeric or row.usual > 1)) for row in rows]
    uses = Counter(word for row in compress(rows, counted) for word in row.words)
    worded = Counter(place for row in rows for place, _ in row.words)
    digits = Counter(chain.from_iterable(row.numbers for row in rows))
    measured = {place for place in digits if digits[place] > worded[place]}
    best, most, run = 0, 0.0, 0
    for at, row in enumerate(rows[:100]):
        words, numbers, header = row.words, len(row.numbers), rows[best - 1]
        names = [cell for place, cell in words if uses[place, cell] <= counted[at] and _is_name(cell)]
        signs, known = numbers + sum(uses[word] > 1 for word in words), set(names)
        # A column may be named for one of its values, as CHF is. A row with words over all the numbers is no case.
        over_numbers = measured <= {place for place, cell in words if cell in known} and (measured or row.usual > 1)
        leads = not best or header.size < row.size - 1 or row.usual > header.usual + 1
        if over_numbers and leads and not numbers and len({cell for _, cell in words}) == row.size:
            names, signs = [cell for _, cell in words if _is_name(cell)], 0
        labelled = row.is_labelled and len(names) + numbers == row.size
        if signs > 1 and not labelled:
            run += 1
            if run > 1 or (best and header.size >= row.size - 1):
                break
        elif row.size > 1:
            worth, run = len(names) + bool(row.usual) / 2 - numbers / 100, 0
            if names and (labelled or len(names) > 2 * signs) and (worth > most or (worth == most and numeric)):
                best, most = at + 1, worth
    return best


def _is_name(cell: str) -> bool:
    return not (cell.endswith(":") or _UNIT.fullmatch(cell))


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
    return any(dashes or (_UNIT.fullmatch(cell) and cell not in MISSING) for _, cell in filled) and not any(
        looks_numeric(cell) or any(_plain(other[at]) == cell for other in below) for at, cell in filled
    )
