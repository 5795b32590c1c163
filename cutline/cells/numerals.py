"""Numbers written as text: decimal commas, grouped thousands, percent signs, units and an assay's limits."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats
from cutline.tables.arrow_arrays import null_where_among, take
from cutline.tables.cell_text import MISSING, PADDING
from cutline.tables.table import Table

from .distinct_cells import DistinctCells
from .questions import Answer, Question

DecimalMark = Literal["point", "comma"]

_FIRST_CELLS = 500  # enough to show how a column's numbers are written

# These patterns are for Arrow, which has RE2's syntax: \pL is any letter, and \x{a0} a character by its code.
_SPACE = r"[ \t\x{a0}\x{202f}\x{2009}]"
_THOUSANDS_GAP = r"[ '’\x{a0}\x{202f}\x{2009}]"  # as in 1 000 or 1'000
_HIGH_LOW_FLAG = rf"(?:([\d%]){_SPACE}*|{_SPACE}+)\(?(?:HH?|LL?|[↑↓]+)\)?$"  # a laboratory's mark, as in 2.5 H
_UNIT = rf"(?:{_SPACE}+|\pL)\pL[\pL/]*[23²³]?"
_NUMBER_PARTS = rf"^(?P<sign>[<>]=?|[≤≥]|){_SPACE}*(?P<digits>[-+]?[\d.,].*?){_SPACE}*(?P<percent>%?)$"
_SIZE = rf"[.,]?\d(?:[\d.,]|{_THOUSANDS_GAP}\d)*(?:[eE][-+]?\d+)?"
_MARKED_NEGATIVE = rf"^\({_SPACE}*({_SIZE}){_SPACE}*(%?)\)(%?)$|^({_SIZE}){_SPACE}*-(%?)$"  # (0.5) or 0.5-
_LIMIT_WITHOUT_UNIT = r"^[<>≤≥][^\pL]*$"
_AMBIGUOUS_NUMBER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"  # 1,234 or 1.234
_SURE_DECIMAL_COMMA = r"^-?(0,\d+|\d+,(\d\d?|\d{4,}))$"  # 0,123 or 1,5 or 1,2345
_FULL_WIDTH_TEXT = r"^[ -~]*[\x{ff01}-\x{ff5e}][ -~\x{ff01}-\x{ff5e}]*$"  # as East Asian keyboards type digits


def _number_pattern(decimal_mark: str, group_mark: str) -> str:
    """A pattern for any number that is written with these marks."""
    in_threes = rf"[1-9]\d{{0,2}}(?:{group_mark}\d{{3}})+"
    with_gaps = rf"[1-9]\d{{0,2}}(?:{_THOUSANDS_GAP}\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:{group_mark}\d\d)+{group_mark}\d{{3}}"  # India's 12,34,567
    whole_part = rf"(?:\d+|{in_threes}|{with_gaps}|{in_lakhs})"
    return rf"^[-+]?(?:{whole_part}(?:{decimal_mark}\d*)?|{decimal_mark}\d+)(?:[eE][-+]?\d+)?$"


_NUMBER_WITH_POINT = _number_pattern(decimal_mark=r"\.", group_mark=",")
_NUMBER_WITH_COMMA = _number_pattern(decimal_mark=",", group_mark=r"\.")


class DecimalQuestion(Question):
    """Asks for the decimal mark, where 1,234 could be near one or over a thousand and its column does not say which."""

    def __init__(self, column: str, row: str, cell: str) -> None:
        super().__init__(
            f"“{cell}” in {row} of “{column}” could be a decimal, or a number in the thousands. "
            "Is the decimal mark in this file a point or a comma?",
            Answer("Point: 1,234 is over a thousand, and 1.234 is a decimal", decimal="point"),
            Answer("Comma: 1,234 is a decimal, and 1.234 is over a thousand", decimal="comma"),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Numerals:
    """What each cell of a column says as a number.

    `values` is NaN where a cell has no number. `limit_signs` has the sign before a limit, such as the < of "<0.01".
    A cell such as (0.5) or 0.5- `is_marked_negative`. Its value is -0.5, though it may mean something else.
    """

    values: Floats
    limit_signs: pa.ChunkedArray
    has_percent_sign: Flags
    is_marked_negative: Flags


def to_floats(numbers: pa.ChunkedArray, by_way_of: Sequence[pa.DataType] = ()) -> Floats:
    """Arrow's numbers as NumPy's, with NaN for null. Cells may become numbers `by_way_of` other types, in turn.

    Arrow's own `to_numpy` would import pandas, which doubles the time of a short command.
    """
    values = np.empty(len(numbers))

    def copy_chunk(start: int, chunk: pa.Array) -> None:
        for step in by_way_of:
            chunk = chunk.cast(step)
        chunk = chunk.cast(pa.float64(), safe=False)
        data = chunk.buffers()[1] or b""
        part = values[start : start + len(chunk)]
        part[:] = np.frombuffer(data, np.float64, count=len(chunk), offset=values.itemsize * chunk.offset)
        if chunk.null_count:
            is_null = np.from_dlpack(chunk.is_null().cast(pa.int8())) == 1
            part[is_null] = np.nan

    if numbers.num_chunks == 1:
        copy_chunk(0, numbers.chunk(0))
        return values
    starts = accumulate(map(len, numbers.chunks), initial=0)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(copy_chunk, starts, numbers.chunks))
    return values


def to_flags(mask: pa.ChunkedArray) -> Flags:
    """Arrow's truth values as NumPy's, with False for null."""
    if mask.null_count:
        mask = pc.and_kleene(mask, mask.is_valid())
    parts = [np.from_dlpack(chunk.cast(pa.int8())) for chunk in mask.chunks if len(chunk)]
    return np.concatenate([np.empty(0, np.int8), *parts]).view(bool)


def cells_matching(cells: pa.ChunkedArray, pattern: str) -> Flags:
    """Which text cells have a match of a regular expression."""
    return to_flags(pc.match_substring_regex(cells, pattern))


def _any_matches(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _any_has_point(cells: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring(cells, ".")).as_py())


def is_plain_number(text: str) -> bool:
    """Whether the text is only digits, with at most a minus sign and a decimal point."""
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def plain_numbers(cells: pa.ChunkedArray, source: str, mark: DecimalMark | None) -> Floats | None:
    """The cells' numbers, read the fast way, or None unless every cell is a plain number or is missing.

    `source` is the table's. In a comma-separated file, a point is a decimal point unless the user says otherwise.
    """
    if not pa.types.is_string(cells.type):
        return to_floats(cells)
    if source == "comma" and mark != "comma":
        with suppress(pa.ArrowInvalid):
            return to_floats(cells)

    cells = pc.ascii_trim(cells, " ")
    first_cells = cells.slice(0, _FIRST_CELLS)
    if mark == "comma" or (mark is None and _any_matches(first_cells, _SURE_DECIMAL_COMMA)):
        if _any_has_point(cells):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    elif mark is None and source != "comma" and _points_may_group_thousands(first_cells) and _any_has_point(cells):
        return None

    with suppress(pa.ArrowInvalid):
        return to_floats(cells)
    with suppress(pa.ArrowInvalid):
        return to_floats(null_where_among(cells, pc.ascii_lower(cells), MISSING))
    return None


def _points_may_group_thousands(cells: pa.ChunkedArray) -> bool:
    """Whether the only points in these cells are in numbers such as 1.234."""
    ambiguous_cells = cells_matching(cells, _AMBIGUOUS_NUMBER).sum()
    cells_with_point = to_flags(pc.match_substring(cells, ".")).sum()
    return bool(ambiguous_cells == cells_with_point)


@dataclass(frozen=True, eq=False, repr=False)
class _Digits:
    """Cells' digits and marks, and under which decimal mark each is a number.

    A cell such as 12 fits both marks and is the same number under either. One such as 1,234 `is_ambiguous`.
    """

    text: pa.ChunkedArray
    fits_point: Flags
    fits_comma: Flags
    is_ambiguous: Flags

    @classmethod
    def of(cls, text: pa.ChunkedArray) -> Self:
        """Test each cell against both decimal marks."""
        return cls(
            text=text,
            fits_point=cells_matching(text, _NUMBER_WITH_POINT),
            fits_comma=cells_matching(text, _NUMBER_WITH_COMMA),
            is_ambiguous=cells_matching(text, _AMBIGUOUS_NUMBER),
        )

    def ambiguous_with(self, character: str) -> Flags:
        """The ambiguous cells that are written with this character: a point or a comma."""
        return self.is_ambiguous & to_flags(pc.match_substring(self.text, character))

    def evident_mark(self, source: str) -> DecimalMark | None:
        """The decimal mark that the other cells show the ambiguous ones to have, or None if they leave it open.

        Hand-typed columns mix their marks, so an ambiguous cell is read as thousands only beside one that is clearly
        grouped, as 1,234.5 is.
        """
        shows_point = (self.fits_point & ~self.fits_comma).any()
        shows_comma = (self.fits_comma & ~self.fits_point).any()
        has_two_marks = cells_matching(self.text, "[.,].*[.,]")
        shows_grouping = (has_two_marks & (self.fits_point | self.fits_comma)).any()
        has_ambiguous_comma = self.ambiguous_with(",").any()

        if shows_point and shows_comma:
            return None
        if shows_point:
            return "point" if shows_grouping or not has_ambiguous_comma else None
        if shows_comma:
            return "comma" if shows_grouping or not self.ambiguous_with(".").any() else None
        return None if has_ambiguous_comma or source == "text" else "point"

    def values(self, mark: DecimalMark | None) -> Floats:
        """Each cell's number, or NaN. Only the ambiguous cells go by `mark`."""
        with_comma = self.fits_comma & ~self.fits_point
        if mark == "comma":
            with_comma |= self.is_ambiguous
        with_point = self.fits_point & ~with_comma

        values = np.full(len(self.text), np.nan)
        for chosen, group_mark in ((with_point, ","), (with_comma, ".")):
            if chosen.any():
                plus_or_grouping = rf"^\+|[{group_mark}]|{_THOUSANDS_GAP}"
                ungrouped = pc.replace_substring_regex(self.text.filter(chosen), plus_or_grouping, "")
                values[chosen] = to_floats(pc.replace_substring(ungrouped, ",", "."))
        return values


def read_numerals(table: Table, column: str, cells: pa.ChunkedArray, mark: DecimalMark | None) -> Numerals:
    """Read the numbers in a column's text cells, however they are written.

    A cell that is a number under one decimal mark only is read under that one. An ambiguous one, such as 1,234, goes by
    `mark`, or else follows the rest of the column. Where that does not settle it, the user is asked.
    """
    distinct = DistinctCells.of(cells)
    written = _with_ordinary_width(pa.chunked_array([distinct.cells]))
    bare = _bare_numerals(written)
    is_marked_negative = cells_matching(bare, _MARKED_NEGATIVE)
    if is_marked_negative.any():
        bare = pc.replace_substring_regex(bare, _MARKED_NEGATIVE, r"-\1\2\3\4\5")
    parts = pc.extract_regex(bare, _NUMBER_PARTS)
    digits = _Digits.of(pc.struct_field(parts, "digits"))

    if mark is None and digits.is_ambiguous.any():
        mark = digits.evident_mark(table.source)
        if mark is None:
            with_comma = digits.ambiguous_with(",")
            examples = with_comma if with_comma.any() else digits.is_ambiguous
            example = written[int(examples.argmax())].as_py()
            raise DecimalQuestion(column, table.row_name(distinct.first_row(examples), column), example)

    has_percent_sign = to_flags(pc.match_substring(pc.struct_field(parts, "percent"), "%"))
    values = digits.values(mark)
    return Numerals(
        values=distinct.for_each_row(values),
        limit_signs=take(pc.struct_field(parts, "sign"), np.concatenate(distinct.places)),
        has_percent_sign=distinct.for_each_row(has_percent_sign),
        is_marked_negative=distinct.for_each_row(is_marked_negative & ~np.isnan(values)),
    )


def _with_ordinary_width(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells with full-width digits as ordinary ones. Normalising the other cells too would turn 10³ into 103."""
    is_full_width = pc.match_substring_regex(cells, _FULL_WIDTH_TEXT)
    if not pc.any(is_full_width).as_py():
        return cells
    return pc.if_else(is_full_width, pc.utf8_normalize(cells, "NFKC"), cells)


def _bare_numerals(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells without their padding, a laboratory's flags, or a unit that they share."""
    text = pc.utf8_trim(cells, PADDING + "=")  # ="0.25" is how exports keep a spreadsheet from converting a cell
    text = pc.replace_substring(text, "−", "-")
    text = _without_high_low_flags(text)
    return _without_shared_unit(text)


def _without_high_low_flags(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells without a laboratory's H or L, unless every flag is a lone L: that may be litres among millilitres."""
    flagged = text.filter(pc.match_substring_regex(text, _HIGH_LOW_FLAG))
    may_be_litres = pc.match_substring_regex(flagged, "[^L]L$")
    has_sure_flag = pc.any(pc.invert(may_be_litres)).as_py()
    return pc.replace_substring_regex(text, _HIGH_LOW_FLAG, r"\1") if has_sure_flag else text


def _without_shared_unit(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells without their unit, if every number has the same one. Numbers in different units cannot be ranked."""
    if not _any_matches(text, rf"\d{_UNIT}$"):
        return text
    is_number = pc.match_substring_regex(text, _NUMBER_PARTS)
    is_limit_without_unit = pc.match_substring_regex(text, _LIMIT_WITHOUT_UNIT)
    numbers = text.filter(pc.and_not(is_number, is_limit_without_unit))
    units = pc.struct_field(pc.extract_regex(numbers, rf"\d(?P<unit>{_UNIT})$"), "unit")
    if units.null_count:
        return text
    distinct_units = pc.unique(pc.utf8_lower(pc.utf8_trim(units, PADDING)))
    if len(distinct_units) != 1:
        return text
    return pc.replace_substring_regex(text, rf"(\d){_UNIT}$", r"\1")
