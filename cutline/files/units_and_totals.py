"""The rows of a table that are no cases: a units row under the header, and totals and notes at the foot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from cutline.tables.cell_text import MISSING, UNIT, looks_numeric, tidy
from cutline.tables.table import NOTE_ROW, TOTALS_ROW, UNITS_ROW

from .body_rows import Row

# What a units row holds: anything in brackets, a unit, or a coding such as "0 = no, 1 = yes".
UNITS_ROW_CELL = re.compile(rf"[(\[].*[)\]]|{UNIT.pattern}|units?|[01]\s*[-=–].*")
_DASHES = "-–"
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|summe|somme|gesamt|mean|average|median|m(in|ax)(imum|\.))( ?\(.*\))?:?"
)
# These could also be a patient's name or initials, or begin the name of an operation.
_PERHAPS_TOTAL = re.compile(
    r"(sum|sd|sem?|n|count|min|max|missing|valid|range|iqr|q[13]|variance|std?\.? ?dev.*|standard (deviation|error)"
    r"|(total|number|mean|average) .*):?"
)
_EXTREMES = frozenset(["min", "max"])
# A note begins with a footnote's mark, or defines something, or has four words.
_NOTE = re.compile(r"[*†#(].*|.*(: | = ).*|(\S+ ){3}.*")
_ROWS_LOOKED_AT = 100  # at each end of the table
_CELLS_LOOKED_AT = 250_000  # so fewer rows of a very wide one


def rows_to_set_aside(cells: pa.Table) -> dict[str, list[int]]:
    """The places of the units row, of totals rows and of notes, by the reason for setting them aside."""
    rows = min(_ROWS_LOOKED_AT, _CELLS_LOOKED_AT // max(1, len(cells.column_names)))
    top_rows = _to_rows(cells.slice(0, rows))
    last_rows_start = max(0, cells.num_rows - rows)
    foot = _find_foot(_to_rows(cells.slice(last_rows_start)))
    return {
        UNITS_ROW: _find_units_row(top_rows),
        TOTALS_ROW: [last_rows_start + place for place in _places_of_totals(foot)],
        NOTE_ROW: sorted(last_rows_start + row.place for row in foot if row.is_note),
    }


def _to_rows(cells: pa.Table) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in cells.columns), strict=True))


def _folded(cell: str | None) -> str:
    """A cell's tidy text in lower case."""
    return tidy(cell or "").casefold()


def _filled_cells(row: Row) -> dict[int, str]:
    """The folded text of each cell that has any, by its column's place."""
    return {column: cell for column, cell in enumerate(map(_folded, row)) if cell}


def _find_units_row(rows: Sequence[Row]) -> list[int]:
    """The place of the first filled row if that row holds units, as a list of one place or none."""
    for place, row in enumerate(rows):
        cells = _filled_cells(row)
        if cells:
            is_units_row = _has_units(cells) and not _has_a_value(cells, rows[place + 1 :])
            return [place] if is_units_row else []
    return []


def _has_units(cells: dict[int, str]) -> bool:
    """Whether a cell is a unit, or else all are dashes, which say that there is no unit."""
    if all(cell in _DASHES for cell in cells.values()):
        return True
    return any(UNITS_ROW_CELL.fullmatch(cell) and cell not in MISSING for cell in cells.values())


def _has_a_value(cells: dict[int, str], rows_below: Sequence[Row]) -> bool:
    """Whether a cell is a number, or comes again further down its column."""
    for column, cell in cells.items():
        if looks_numeric(cell) or any(_folded(row[column]) == cell for row in rows_below):
            return True
    return False


@dataclass(frozen=True)
class _FootRow:
    """A filled row near the end of a table."""

    place: int
    filled_cells: int
    label: str  # its first filled cell, if that is a word that no other row has in that column; or else empty
    is_label_among_numbers: bool  # whether the cases have numbers in the label's column
    is_shorter_than_cases: bool

    @property
    def may_be_total(self) -> bool:
        return bool(_TOTAL.fullmatch(self.label) or _PERHAPS_TOTAL.fullmatch(self.label))

    @property
    def is_note(self) -> bool:
        return self.filled_cells == 1 and not self.may_be_total and bool(_NOTE.fullmatch(self.label))

    @property
    def has_shape_of_a_case(self) -> bool:
        if self.may_be_total or self.filled_cells == 1:
            return False
        if not self.label:
            return True
        return not (self.is_label_among_numbers or self.is_shorter_than_cases)


def _find_foot(rows: Sequence[Row]) -> list[_FootRow]:
    """The filled rows below the last one that has the shape of a case, from the bottom upward."""
    if not rows:
        return []
    typical_cases = [_filled_cells(rows[0]), _filled_cells(rows[len(rows) // 2])]
    foot = []
    for place in reversed(range(len(rows))):
        cells = _filled_cells(rows[place])
        if not cells:
            continue
        column = min(cells)
        row = _FootRow(
            place=place,
            filled_cells=len(cells),
            label=cells[column] if _is_unique_word(cells[column], column, rows) else "",
            is_label_among_numbers=any(looks_numeric(case.get(column, "")) for case in typical_cases),
            is_shorter_than_cases=all(len(cells) < len(case) for case in typical_cases),
        )
        if row.has_shape_of_a_case:
            break
        foot.append(row)
    return foot


def _is_unique_word(cell: str, column: int, rows: Sequence[Row]) -> bool:
    return not looks_numeric(cell) and sum(_folded(row[column]) == cell for row in rows) == 1


def _places_of_totals(foot: Sequence[_FootRow]) -> list[int]:
    """The places of the totals among the foot's rows, which come from the bottom upward.

    A label that could be a patient's, such as "Max", counts only at or below one that could not.
    """
    candidates = []
    labels_seen = set()
    totals = []
    for row in foot:
        if not row.may_be_total:
            continue
        candidates.append(row.place)
        label = row.label.removesuffix(":")
        labels_seen.add(label)
        completes_min_and_max = label in _EXTREMES and labels_seen >= _EXTREMES
        displaces_a_number = row.is_label_among_numbers and row.label not in MISSING
        if _TOTAL.fullmatch(row.label) or completes_min_and_max or displaces_a_number:
            totals = sorted(candidates)
    return totals
