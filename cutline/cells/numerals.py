"""Numbers written as text: decimal commas, grouped thousands, percent signs, units and an assay's limits."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats
from cutline.tables.arrow_arrays import without
from cutline.tables.cell_text import MISSING, PADDING

from .questions import Answer, Question

Mark = Literal["point", "comma"]

_SPACE = r"[ \t\x{a0}\x{202f}\x{2009}]"
_GAP = r"[ '’\x{a0}\x{202f}\x{2009}]"
_FLAG = rf"(?:([\d%]){_SPACE}*|{_SPACE}+)\(?(?:HH?|LL?|[↑↓]+)\)?$"  # a laboratory's mark of a high or low result
_UNIT = rf"(?:{_SPACE}+|\pL)\pL[\pL/]*[23²³]?"
_PARTS = rf"^(?P<beyond>[<>]=?|[≤≥]|){_SPACE}*(?P<digits>[-+]?[\d.,].*?){_SPACE}*(?P<percent>%?)$"
_THREE_DIGITS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def _pattern(decimal: str, group: str) -> str:
    grouped = (
        rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d{{0,2}}(?:{_GAP}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    )
    return rf"^[-+]?(?:(?:\d+|{grouped})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?$"


class DecimalQuestion(Question):
    """1,234 is either a little over one or over a thousand, and nothing else in the column says which."""

    def __init__(self, column: str, row: int, cell: str) -> None:
        super().__init__(
            f"“{cell}” in row {row:,} of “{column}” could be a decimal or a number with grouped thousands. "
            "Say whether the decimal mark is a point or a comma.",
            Answer("Point: 1,234 is over a thousand and 1.234 is near one", decimal="point"),
            Answer("Comma: 1,234 is near one and 1.234 is over a thousand", decimal="comma"),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Numerals:
    """For each cell its number (NaN if it has none), its sign of a limit (such as "<") and whether it has a %."""

    values: Floats
    beyond: pa.ChunkedArray
    percent: Flags


def flags(mask: pa.ChunkedArray) -> Flags:
    return np.equal(floats(mask), 1)


def floats(numbers: pa.ChunkedArray) -> Floats:
    """Null becomes NaN. Arrow's own `to_numpy` would import pandas, which doubles the time of a short command."""
    values = np.empty(len(numbers))

    def fill(start: int, chunk: pa.Array) -> None:
        chunk, part = chunk.cast(pa.float64(), safe=False), values[start : start + len(chunk)]
        part[:] = np.frombuffer(chunk.buffers()[1] or b"", np.float64, len(chunk), 8 * chunk.offset)
        if chunk.null_count:
            part[np.from_dlpack(chunk.is_null().cast(pa.int8())) == 1] = np.nan

    if numbers.num_chunks == 1:
        fill(0, numbers.chunk(0))
        return values
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(fill, accumulate(map(len, numbers.chunks), initial=0), numbers.chunks))
    return values


def plain_numbers(cells: pa.ChunkedArray, source: str, mark: Mark | None) -> Floats | None:
    """The fast way, where every cell is a plain number or missing; None otherwise."""
    if not pa.types.is_string(cells.type):
        return floats(cells)
    if source == "comma" and mark != "comma":
        with suppress(pa.ArrowInvalid):
            return floats(cells)
    head = cells.slice(0, 500)
    undecided = flags(pc.match_substring_regex(head, _THREE_DIGITS)).sum() == flags(pc.match_substring(head, ".")).sum()
    clear_comma = mark == "comma" or pc.any(pc.match_substring_regex(head, r"^-?(0,\d+|\d+,(\d\d?|\d{4,}))$")).as_py()
    if mark != "point" and clear_comma:
        if _has_point(cells):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    elif mark is None and source != "comma" and undecided and _has_point(cells):
        return None
    with suppress(pa.ArrowInvalid):
        return floats(cells)
    with suppress(pa.ArrowInvalid):
        return floats(without(cells, pc.ascii_lower(cells), MISSING))
    return None


def _has_point(cells: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring(cells, ".")).as_py())


def read_numerals(cells: pa.ChunkedArray, source: str, mark: Mark | None, column: str, first_row: int) -> Numerals:
    """A cell that is a number under one decimal mark only is read under that one. One that is a number under both,
    such as 1,234, follows the rest of the column; where that does not settle it, the user is asked.
    """
    encoded = pc.dictionary_encode(cells, null_encoding="encode")  # each distinct cell is read once
    cells = pa.chunked_array([encoded.chunk(encoded.num_chunks - 1).dictionary])
    places = floats(pa.chunked_array([chunk.indices for chunk in encoded.chunks])).astype(np.int64)
    wide = pc.match_substring_regex(cells, r"^[ -~]*[\x{ff01}-\x{ff5e}][ -~\x{ff01}-\x{ff5e}]*$")
    if pc.any(wide).as_py():  # full-width digits only: the same folding would turn 10³ into 103
        cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
    text = pc.replace_substring(pc.utf8_trim(cells, PADDING + "="), "−", "-")
    parts = pc.extract_regex(_without_unit(_without_flags(text)), _PARTS)
    digits = pc.struct_field(parts, "digits")
    point, comma = (
        flags(pc.match_substring_regex(digits, pattern)) for pattern in (_pattern(r"\.", ","), _pattern(",", r"\."))
    )
    either = flags(pc.match_substring_regex(digits, _THREE_DIGITS))
    if mark is None and either.any():
        has_comma = either & flags(pc.match_substring(digits, ","))
        grouped = flags(pc.match_substring_regex(digits, "[.,].*[.,]")) & (point | comma)
        mark = _infer(
            bool((point & ~comma).any()), bool((comma & ~point).any()), bool(grouped.any()), has_comma[either], source
        )
        if mark is None:
            place = int((has_comma if has_comma.any() else either).argmax())
            raise DecimalQuestion(column, first_row + int((places == place).argmax()), cells[place].as_py())
    with_comma = comma & ~point | (either & (mark == "comma"))
    values = np.full(len(cells), np.nan)
    for rows, group in ((point & ~with_comma, ","), (with_comma, ".")):
        if rows.any():
            bare = pc.replace_substring_regex(digits.filter(rows), rf"^\+|[{group}]|{_GAP}", "")
            values[rows] = floats(pc.replace_substring(bare, ",", "."))
    percent = flags(pc.match_substring(pc.struct_field(parts, "percent"), "%"))
    return Numerals(values[places], pc.struct_field(parts, "beyond").take(places), percent[places])


def _without_flags(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """With no other flag in the column, an L may be litres among millilitres."""
    flagged = text.filter(pc.match_substring_regex(text, _FLAG))
    is_flag = pc.any(pc.invert(pc.match_substring_regex(flagged, "[^L]L$"))).as_py()
    return pc.replace_substring_regex(text, _FLAG, r"\1") if is_flag else text


def _without_unit(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Only where every number has the same one, since numbers in different units cannot be ranked together."""
    if not pc.any(pc.match_substring_regex(text, rf"\d{_UNIT}$")).as_py():
        return text
    bare_limit = pc.match_substring_regex(text, r"^[<>≤≥][^\pL]*$")
    numbers = text.filter(pc.and_not(pc.match_substring_regex(text, _PARTS), bare_limit))
    units = pc.struct_field(pc.extract_regex(numbers, rf"\d(?P<unit>{_UNIT})$"), "unit")
    alike = not units.null_count and len(pc.unique(pc.utf8_lower(pc.utf8_trim(units, PADDING)))) == 1
    return pc.replace_substring_regex(text, rf"(\d){_UNIT}$", r"\1") if alike else text


def _infer(points: bool, commas: bool, grouped: bool, has_comma: Flags, source: str) -> Mark | None:
    """Which decimal marks the clear cells have, and whether any is clearly grouped; `has_comma` is for the doubtful.

    Hand-typed columns mix their marks, so a doubtful cell is read as thousands only beside one that is clearly grouped.
    """
    if points != commas:
        as_decimals = has_comma.all() if commas else not has_comma.any()
        return ("comma" if commas else "point") if as_decimals or grouped else None
    return "point" if not (points or has_comma.any() or source == "text") else None
