"""Each row's value of the outcome: as it is written, or the side of a threshold that it lies on."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cutline.cells.categories import BLANK, MOST_VALUES, Categories, TooManyValues, read_categories
from cutline.cells.outcome_cells import FILLED, ManyOutcomesError, Outcome
from cutline.cells.quantities import Conventions, Quantity, read_quantity, typed_number
from cutline.cells.stage_words import MOST_STAGES, evident_order, stage_rank
from cutline.metrics import InputError
from cutline.tables.cell_text import cell_key, looks_numeric
from cutline.tables.table import Table
from cutline.words import exact, quoted

from .filters import COMPARISONS
from .unreadable_times import unreadable_times

_WRITTEN_THRESHOLD = re.compile(r"(?P<column>.+?)\s*(?P<sign>[<>]=?|[≤≥])\s*(?P<edge>[^<>=≤≥]+)")
_TYPED_SIGNS = {"≤": "<=", "≥": ">="}


class StageOrderQuestion(InputError):
    """Asks for the order of an outcome's stages, which are these `words`."""

    def __init__(self, column: str, words: list[str]) -> None:
        super().__init__(
            f"The order of {quoted(words, MOST_STAGES)} in “{column}” is not known. List the stages from the lowest; "
            "any that you omit are left out.",
            "stage_order",
        )
        self.words = words


@dataclass(frozen=True, eq=False, repr=False)
class Ladder:
    """A measured or ordered outcome as numbers. If they are few, `stages` has each by name, from the lowest."""

    quantity: Quantity
    stages: dict[str, float]
    is_in_words: bool = False
    is_by_given_order: bool = False

    def edge(self, text: str) -> float:
        """The number of a threshold, which is typed as a number, a date or the name of a stage."""
        for name, value in self.stages.items():
            if cell_key(name) == cell_key(text):
                return value
        if not self.is_in_words:
            edge = self.quantity.read_edge(text)
            self.quantity.check_edge(edge)
            return edge
        # These data need not have every stage.
        rank = None if self.is_by_given_order else stage_rank(text, list(self.stages))
        is_like_the_stages = evident_order([*self.stages, text]) or (
            typed_number(text) is not None and all(re.search(r"\d|\b[iv]+[a-d]?$", cell_key(n)) for n in self.stages)
        )
        if rank is None or not is_like_the_stages:
            raise InputError(
                f"“{self.quantity.column}” has no stage “{text}”. Its stages are {quoted(self.stages, 12)}."
            )
        return rank


def column_of_outcome(written: str) -> str:
    """The column that a written outcome probably names, for use before there is a table to look it up in."""
    parts = _WRITTEN_THRESHOLD.fullmatch(written)
    return parts["column"] if parts else written


def parse_outcome(table: Table, written: str) -> Outcome:
    """The outcome that a user has written: a column, or a column and its threshold, as in "ffr<=0.8"."""
    parts = _WRITTEN_THRESHOLD.fullmatch(written)
    if not parts or table.has(written):
        return Outcome(table.find(written))
    return Outcome(table.find(parts["column"])).split_at(_TYPED_SIGNS.get(parts["sign"], parts["sign"]), parts["edge"])


def read_ladder(table: Table, outcome: Outcome, conventions: Conventions) -> Ladder:
    """An outcome's column as numbers. Words take the order that is given, the file's, or that of their own names."""
    column = table.find(outcome.column)
    with suppress(TooManyValues):
        values = read_categories(table, column, as_written=False)
        ladder = _ladder_of_words(table, values, outcome)
        if ladder:
            return ladder

    quantity = read_quantity(table, column, conventions)
    distinct = np.unique(quantity.values[quantity.is_known])
    if len(distinct) > MOST_STAGES or quantity.is_date:
        return Ladder(quantity, stages={})
    labels = table.labels.get(column, {})
    return Ladder(quantity, stages={labels.get(exact(value), exact(value)): float(value) for value in distinct})


def _ladder_of_words(table: Table, values: Categories, outcome: Outcome) -> Ladder | None:
    """The ladder of a column of stages in words. None for one of numbers or dates, which may have a stray word."""
    is_stray = np.zeros(table.rows, bool)
    for places in table.set_aside.values():
        is_stray[list(places)] = True
    words = values.names_at(values.present_without_blank(~is_stray))
    order = [word.strip() for word in outcome.stage_order.split(",") if word.strip()]
    order = order or list(table.orders.get(values.column, ()))

    if order:
        stages = {word: float(rank) for rank, word in enumerate(order)}
        if not set(map(cell_key, order)) & set(map(cell_key, words)):
            raise StageOrderQuestion(values.column, words)
    elif outcome.split == FILLED or values.column in table.labels or all(map(looks_numeric, words)):
        return None
    elif evident_order(words):
        stages = {word: stage_rank(word, words) or 0.0 for word in evident_order(words)}
    elif len(words) > MOST_STAGES or sum(map(looks_numeric, words)) > len(words) / 2:
        return None
    else:
        raise StageOrderQuestion(values.column, words)

    rank_by_key = {cell_key(word): rank for word, rank in stages.items()}
    ranks = np.array([rank_by_key.get(cell_key(name), np.nan) for name in values.names])
    return Ladder(Quantity(values.column, ranks[values.codes]), stages, is_in_words=True, is_by_given_order=bool(order))


def outcome_values(table: Table, outcome: Outcome, conventions: Conventions, competing: tuple[str, ...]) -> Categories:
    """Each row's value of an outcome. One with a split has the two values that are its `sides`."""
    if not outcome.split:
        try:
            return read_categories(table, outcome.column, outcome.named + competing, as_written=False)
        except TooManyValues:
            raise ManyOutcomesError(table.find(outcome.column), f"over {MOST_VALUES:,}") from None

    ladder = read_ladder(table, outcome, conventions)
    quantity = ladder.quantity
    quantity.ask_about_codes(conventions, np.ones(table.rows, bool))
    names = (*outcome.sides, BLANK)
    if outcome.threshold:
        sign, edge = outcome.threshold
        is_event = COMPARISONS[sign](quantity.values, ladder.edge(edge))
        codes = np.where(np.isnan(quantity.values), names.index(BLANK), is_event).astype(np.int16)
    else:
        is_filled = ~np.isnan(quantity.values) | unreadable_times(table, outcome.column, quantity.values)
        codes = is_filled.astype(np.int16)
    places = {cell_key(name): place for place, name in enumerate(names)}
    return Categories(quantity.column, names, codes, places, frozenset(np.flatnonzero(np.bincount(codes)).tolist()))
