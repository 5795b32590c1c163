"""The test cases of a rule: made-up rows on and beside each edge, and with each special cell."""

import ast
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from cutline.cells.dates import as_date
from cutline.cells.numerals import is_plain_number
from cutline.words import exact

from .portable_columns import DateColumn, NumberColumn, PortableColumn, WordColumn
from .portable_rule import CellValue, MadeUpCase, PortableRule, Row, table_of_rows
from .portable_scores import (
    ComputedScore,
    FormulaScore,
    PortableScore,
    readings_behind,
    with_inputs,
)
from .rule_words import choices_of

UNKNOWN_WORD = "something else"
_RANDOM_ROWS = 300
_WIDER_FACTORS = (-1, 0, 0.01, 0.1, 10, 100)  # for an edge that no usual values reach
_MOST_DIGITS = 14
_FINEST_STEP = Decimal("1e-20")
_LEAST_GAP = 1e-5  # between an edge and a computed score beside it, as a share of the edge


@dataclass(frozen=True)
class _Draft:
    """A test case that has no call yet."""

    about: str
    row: Row


def made_up_cases(portable: PortableRule, usual_numbers: Mapping[str, Sequence[float]]) -> tuple[MadeUpCase, ...]:
    """A rule's test cases, with the calls that Cutline gives them. `usual_numbers` are round values of each column."""
    maker = _CaseMaker(portable, usual_numbers)
    drafts = list(maker.at_edges_of_score())
    rows = [draft.row for draft in drafts] or [maker.plain_row]
    drafts += maker.at_edges_of_second_test(rows)
    drafts += maker.with_special_cells([draft.row for draft in drafts] or rows)
    calls = maker.calls([draft.row for draft in drafts])
    cases = zip(drafts, calls, strict=True)
    return tuple(MadeUpCase(draft.about, maker.as_written(draft.row), call) for draft, call in cases)


class _CaseMaker:
    """Makes the rows of one rule's test cases, out of the `choices` of ordinary cells for each column."""

    def __init__(self, portable: PortableRule, usual_numbers: Mapping[str, Sequence[float]]) -> None:
        self.portable = portable
        self.choices: dict[str, list[CellValue]] = {}
        for column, readings in portable.readings.items():
            self.choices[column] = [*usual_numbers.get(column, ()), *_ordinary_words(readings)] or [None]
        self.plain_row = {column: cells[len(cells) // 2] for column, cells in self.choices.items()}
        self._with_comma = {reading.column for reading in portable.number_columns if reading.decimal == "comma"}

    def calls(self, rows: list[Row]) -> list[str | None]:
        """The call of each row."""
        table = table_of_rows([self.as_written(row) for row in rows])
        return list(self.portable.rule.named_calls(self.portable.read(table)))

    def as_written(self, row: Row) -> Row:
        """A row with a decimal comma in each column that has one, where 2.249 would be over two thousand."""
        written = dict(row)
        for column in self._with_comma:
            cell = row[column]
            if cell is not None:
                written[column] = (exact(cell) if isinstance(cell, float) else cell).replace(".", ",")
        return written

    def at_edges_of_score(self) -> Iterator[_Draft]:
        """Rows on and beside each edge on the score, in each group. They have no second test, which could hide it."""
        portable = self.portable
        needed = readings_behind(*filter(None, (portable.score, portable.group)))
        row = {column: cell if column in needed else None for column, cell in self.plain_row.items()}
        parts = [part for part in portable.rule.parts if not part.test]
        for part, group_cells in zip(parts, self._cells_of_groups(), strict=True):
            for edge in part.thresholds.edges:
                for draft in self._around(portable.score, edge, row | group_cells, kept=group_cells):
                    yield _Draft(f"{part.group}: {draft.about}" if part.group else draft.about, draft.row)

    def at_edges_of_second_test(self, rows: list[Row]) -> list[_Draft]:
        """Rows on and beside a second test's cutoff, made from one of these that needs that test."""
        portable = self.portable
        if not (portable.rule.then and portable.second):
            return []
        needs_second = portable.rule.classify(portable.read(table_of_rows(rows))).needs_second
        row = rows[int(needs_second.argmax())]
        of_score = {column: row[column] for column in readings_behind(portable.score)}
        drafts = self._around(portable.second, portable.rule.then.cutoff.low, row, kept=of_score)
        return [_Draft(f"second test: {draft.about}", draft.row) for draft in drafts]

    def with_special_cells(self, rows: list[Row]) -> Iterator[_Draft]:
        """Rows at the edges within each column, and with each cell that has a meaning of its own."""
        for column, readings in self.portable.readings.items():
            for edge in self._edges_within(column):
                yield from self._with_each(rows, column, _beside(readings[-1], edge))
            yield from self._with_each(rows, column, self._special_cells(readings))

    def _with_each(self, rows: list[Row], column: str, cells: list[CellValue]) -> list[_Draft]:
        """A row with each of some cells in a column. It is the one of `rows` whose call they change the most."""
        calls = self.calls([row | {column: cell} for row in rows for cell in [row[column], *cells]])
        variety = [len(set(its_calls)) for its_calls in np.array(calls, object).reshape(len(rows), -1)]
        row = rows[int(np.argmax(variety))]
        return [_Draft(f"{column} is {_cell_in_words(cell)}", row | {column: cell}) for cell in cells]

    def _cells_of_groups(self) -> list[Row]:
        """For each group, the cell that puts a row in it. A rule with no groups has one empty row."""
        group = self.portable.group
        if group is None:
            return [{}]
        if isinstance(group, WordColumn):
            return [{group.column: meaning.name} for meaning in group.meanings]
        edges = self.portable.band_edges
        cells = [_beside(group, edges[0])[0], *(_beside(group, edge)[1] for edge in edges)]
        return [{group.column: cell} for cell in cells]

    def _edges_within(self, column: str) -> list[float]:
        """The edges between a column's bands, and the numbers that a formula compares it with."""
        portable = self.portable
        edges = portable.band_edges if portable.group and portable.group.column == column else []
        for score in with_inputs(*portable.scores_read):
            if isinstance(score, FormulaScore):
                edges += _compared_numbers(score, column)
        return sorted(set(edges))

    def _special_cells(self, readings: list[PortableColumn]) -> list[CellValue]:
        portable = self.portable
        cells: list[CellValue] = []
        for reading in readings:
            if isinstance(reading, NumberColumn):
                cells += [*reading.missing, *(limit.name for limit in reading.worded_limits)]
            if isinstance(reading, NumberColumn) and reading.has_text and reading == portable.score:
                edge = np.format_float_positional(portable.rule.thresholds.high, trim="-")
                cells += [f"<{edge}", f">{edge}"]
        if all(isinstance(reading, WordColumn) for reading in readings):
            cells += [*choices_of(readings), UNKNOWN_WORD]
        return list(dict.fromkeys([*cells, None]))

    def _around(self, score: PortableScore, edge: float, row: Row, kept: Row) -> list[_Draft]:
        """Rows like this one whose scores are under, on and over an edge, as far as the score can take such values."""
        if isinstance(score, NumberColumn):
            rows = [row | {score.column: cell} for cell in _beside(score, edge)]
        else:
            columns = list(readings_behind(score))
            rows = self._search(score, edge, row, [column for column in columns if column not in kept] or columns)
        gaps = score.values(table_of_rows(rows)) - edge
        least_gap = _least_gap(edge) if isinstance(score, ComputedScore) else 0
        can_be_on_it = isinstance(score, PortableColumn | FormulaScore)  # a fitted risk's last digits may differ
        sides = {"under": gaps < -least_gap, "on": (gaps == 0) & can_be_on_it, "over": gaps > least_gap}
        drafts = []
        for side, is_there in sides.items():
            if is_there.any():
                nearest = int(np.where(is_there, np.abs(gaps), np.inf).argmin())
                drafts.append(_Draft(f"{side} {_edge_in_words(score, edge)}", rows[nearest]))
        return drafts

    def _search(self, score: PortableScore, edge: float, row: Row, columns: list[str]) -> list[Row]:
        """Many rows that differ from this one in some columns, among them the closest to an edge that can be found.

        A change of category may leap over the edge, so a second search changes only numbers.
        """
        rows = self._rows_toward(score, edge, row, columns)
        numeric = [column for column in columns if isinstance(self.plain_row[column], float)]
        if not 0 < len(numeric) < len(columns):
            return rows
        distances = np.nan_to_num(np.abs(score.values(table_of_rows(rows)) - edge), nan=np.inf)
        return rows + self._rows_toward(score, edge, rows[int(distances.argmin())], numeric)

    def _rows_toward(self, score: PortableScore, edge: float, row: Row, columns: list[str]) -> list[Row]:
        """Random rows and, if they lie on both sides of an edge, ever closer ones between the nearest two."""
        rows: list[Row] = []
        for factors in ((), _WIDER_FACTORS):
            rows += self._random_rows(row, columns, factors)
            gaps = score.values(table_of_rows(rows)) - edge
            if (gaps < 0).any() and (gaps >= 0).any():
                under = rows[int(np.where(gaps < 0, gaps, -np.inf).argmax())]
                over = rows[int(np.where(gaps >= 0, gaps, np.inf).argmin())]
                return rows + _closing_in(score, edge, under, over)
        return rows

    def _random_rows(self, row: Row, columns: list[str], factors: Sequence[float]) -> list[Row]:
        random = np.random.default_rng(0)
        rows = [dict(row) for _ in range(_RANDOM_ROWS)]
        for column in columns:
            cells = list(self.choices[column])
            numbers = [cell for cell in cells if isinstance(cell, float)]
            cells += [float(f"{number * factor:.2g}") for number in numbers for factor in factors]
            for edge in self._edges_within(column) if numbers else ():
                cells += _beside(NumberColumn(column), edge)
            for random_row, place in zip(rows, random.integers(len(cells), size=_RANDOM_ROWS), strict=True):
                random_row[column] = cells[place]
        return rows


def _least_gap(edge: float) -> float:
    return _LEAST_GAP * (abs(edge) or 1)


def _closing_in(score: PortableScore, edge: float, under: Row, over: Row) -> list[Row]:
    """The rows on a way from one side of an edge to the other, which goes by ever finer steps where it crosses."""
    way = [under]
    for column in sorted(over, key=lambda column: isinstance(over[column], float)):
        way.append(way[-1] | {column: over[column]})
    rows: list[Row] = []
    while len(way) > 2 or not rows:
        rows += way
        gaps = score.values(table_of_rows(way)) - edge
        crossing = int((gaps >= 0).argmax())
        if gaps[crossing] == 0 and (np.abs(gaps) < _least_gap(edge)).sum() > 1:
            break
        way = _finer_way(way[crossing - 1], way[crossing])
    return rows


def _finer_way(start: Row, end: Row) -> list[Row]:
    """Two rows that differ in one column, with any rounder numbers of that column between them."""
    column = next((column for column in start if start[column] != end[column]), "")
    first = start.get(column)
    last = end.get(column)
    if not (isinstance(first, float) and isinstance(last, float)):
        return [start, end]
    low, high = sorted(Decimal(repr(number)) for number in (first, last))
    step = Decimal(10) ** ((high - low) / 2).adjusted()
    if step < max(abs(low), abs(high)) / 10 ** (_MOST_DIGITS - 1) or step < _FINEST_STEP:
        return [start, end]
    between = [float(count * step) for count in range(math.floor(low / step) + 1, math.ceil(high / step))]
    return [start, *(start | {column: number} for number in sorted(between, reverse=first > last)), end]


def _ordinary_words(readings: list[PortableColumn]) -> list[CellValue]:
    """The categories of a column that is read only as words. Where it knows just one, another is made up."""
    if not all(isinstance(reading, WordColumn) for reading in readings):
        return []
    choices = choices_of(readings)
    return [*choices, UNKNOWN_WORD] if len(choices) == 1 else [*choices]


def _beside(reading: PortableColumn, edge: float) -> list[CellValue]:
    """The cells just under, on and just over an edge: a day away, or a step in the next decimal place."""
    if isinstance(reading, DateColumn):
        return [as_date(edge + days).isoformat() for days in (-1, 0, 1)]
    written = Decimal(f"{edge:.{_MOST_DIGITS - 2}g}")
    step = Decimal(10) ** (min(0, int(written.as_tuple().exponent)) - 1)
    step = max(step, Decimal(10) ** (written.adjusted() - _MOST_DIGITS + 3))
    return [float(written - step), float(edge), float(written + step)]


def _compared_numbers(score: FormulaScore, column: str) -> list[float]:
    """The numbers that a formula compares a column with, as it does 65 in (age >= 65)."""
    formula = score.formula
    variables = {formula.variable(term) for term in formula.terms if term.column == column and term.level is None}
    numbers = []
    for node in ast.walk(ast.parse(formula.expression, mode="eval")):
        if isinstance(node, ast.Compare):
            sides = {ast.unparse(node.left), ast.unparse(node.comparators[0])}
            if sides & variables:
                numbers += [float(side) for side in sides if is_plain_number(side)]
    return numbers


def _edge_in_words(score: PortableScore, edge: float) -> str:
    if isinstance(score, WordColumn):
        return next((f"“{meaning.name}”" for meaning in score.meanings if meaning.value == edge), exact(edge))
    return exact(edge)


def _cell_in_words(cell: CellValue) -> str:
    if cell is None:
        return "empty"
    return exact(cell) if isinstance(cell, float) else f"“{cell}”"
