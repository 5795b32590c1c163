"""The one place where cells become scores."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Counts, Flags, Floats, InputError
from cutline.words import exact, quoted

from .categories import BLANK, categories
from .cells import MISSING, PADDING, key, missing_among, tidy
from .numerals import Mark, flags, plain_numbers, read_numerals
from .table import Table

MOST_LEVELS = 30
HUGE = 1e290  # some programs write the largest float for infinity
_GRADE = r"^\s*(\d ?[a-dA-D]|\d?\++)\s*$"  # 4a or 2+
_USUAL_CODE = re.compile(r"-?(9+[7-9]|99+[56]|77+|88+|666+|99+\.9+)|-[1789]")


@dataclass(frozen=True)
class Score:
    """A score column and how to read it. `order` ranks words, lowest first. `missing` are codes for no result."""

    column: str
    lower_is_event: bool = False
    probability: bool = False
    order: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Mark | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"The decimal mark is “point” or “comma”, not “{self.decimal}”.")


class OrderQuestion(InputError):
    def __init__(self, message: str, words: list[str]) -> None:
        super().__init__(message, "order", "missing")
        self.words = words


@dataclass(frozen=True, eq=False)
class Limit:
    """The rows reported as beyond an assay's limit. `sign` is one of < ≤ > ≥."""

    sign: str
    value: float
    rows: Flags


@dataclass(frozen=True, eq=False)
class Scores:
    """A value for every row, NaN where it has none; `unusable` says why, by reason."""

    values: Floats
    unusable: dict[str, Flags]
    limits: tuple[Limit, ...] = ()
    percent: bool = False


NOT_A_NUMBER = "score is text"


def read_scores(table: Table, score: Score, rows: Flags) -> Scores:
    """Only the cells in `rows` decide how the column is read."""
    if score.order:
        return _ranked(table, score, rows)
    cells = table.column(score.column)
    values = plain_numbers(cells, table.source, score.decimal)
    scores = Scores(values, {}) if values is not None else _from_text(table, score, rows)
    values, unusable = scores.values, dict(scores.unusable)
    by_label = {key(label): code for code, label in table.labels.get(score.column, {}).items()}
    declared = (by_label.get(key(code), key(code)) for code in score.missing)
    codes = [float(code) for code in declared if code.removeprefix("-").replace(".", "", 1).isdecimal()]
    if codes:
        unusable["score is a missing code"] = np.isin(values, codes)
    if not -HUGE < values.min() <= values.max() < HUGE:
        unusable |= {"score is infinite": np.abs(values) >= HUGE, "score is missing": np.isnan(values)}
    for mask in unusable.values():
        values[mask] = np.nan
    return Scores(values, unusable, scores.limits, scores.percent)


def _from_text(table: Table, score: Score, rows: Flags) -> Scores:
    cells = table.column(score.column)
    cells = cells if rows.all() else pc.if_else(rows, cells, None)
    numerals = read_numerals(cells, table.source, score.decimal, score.column, table.first_row)
    values, is_number = numerals.values, ~np.isnan(numerals.values)
    other = np.flatnonzero(~is_number & flags(cells.is_valid()))
    text = np.zeros(len(values), dtype=bool)
    if len(other):
        words = pc.utf8_lower(pc.utf8_trim(cells.take(other), PADDING))
        text[other] = ~flags(pc.is_in(words, pa.array(sorted(MISSING | {key(code) for code in score.missing}))))
        values[other[flags(pc.match_substring_regex(words, "^[-+−]?(inf|infinity|∞)$"))]] = np.inf
        text &= np.isnan(values)
    if text.any():
        levels = len(np.unique(values[is_number]))
        graded = levels <= 10 and flags(pc.match_substring_regex(cells.filter(text), _GRADE)).any()
        if text.sum() > is_number.sum() or levels <= 1 or graded:
            _ask_for_order(table, score, rows, text)
    bare = is_number & ~numerals.percent & (values != 0)
    if (numerals.percent & is_number).any() and bare.any() and (table.sheet or np.abs(values[bare]).max() <= 1):
        place = int(bare.argmax())
        raise InputError(
            f"“{score.column}” mixes percentages with plain numbers, such as “{cells[place]}” in row "
            f"{table.first_row + place:,}, which could be a share or a percentage (a spreadsheet stores "
            "10% as 0.1). Write them all one way."
        )
    limits = []
    for written in filter(None, pc.unique(numerals.beyond).to_pylist()):
        sign = {"<=": "≤", ">=": "≥"}.get(written, written)
        beyond = flags(pc.equal(numerals.beyond, written)) & is_number
        distinct = np.unique(values[beyond])
        if len(distinct) > MOST_LEVELS:
            raise InputError(
                f"“{score.column}” has over {MOST_LEVELS} different limits after “{sign}”. Check the column."
            )
        limits += [Limit(sign, float(value), beyond & (values == value)) for value in distinct]
        if sign in "<>":
            values[beyond] = np.nextafter(values[beyond], np.inf if sign == ">" else -np.inf)
    return Scores(values, {NOT_A_NUMBER: text}, tuple(limits), bool((numerals.percent & is_number).any()))


def _ask_for_order(table: Table, score: Score, rows: Flags, text: Flags) -> None:
    cells = table.column(score.column)
    distinct = pc.unique(cells.filter(rows).slice(0, 100_000)).drop_null().to_pylist()
    missing = missing_among(map(key, distinct))
    words = list({key(cell): tidy(cell) for cell in distinct if key(cell) not in missing}.values())
    if len(words) > MOST_LEVELS:
        place = int(text.argmax())
        raise InputError(
            f"“{score.column}” holds text, not numbers: row {table.first_row + place:,} has "
            f"{quoted([cells[place].as_py()])}. Choose a numeric column as the score, or remove the text from this one."
        )
    raise OrderQuestion(
        f"“{score.column}” holds words: {quoted(words, MOST_LEVELS)}. Give their order, lowest first.", words
    )


def _ranked(table: Table, score: Score, rows: Flags) -> Scores:
    words = categories(table, score.column, score.order)
    if len({key(word) for word in score.order}) < len(score.order):
        raise InputError(f"The order of “{score.column}” names a word twice.")
    ranks, declared = np.full(len(words.names), np.nan), {words.places.get(key(code)) for code in score.missing}
    for rank, word in enumerate(score.order, 1):
        if key(word) in words.places and key(word) not in ("", BLANK):
            ranks[words.places[key(word)]] = rank
    present = [place for place in words.present(rows) if place < len(words.names) - 1]
    if unranked := [words.names[place] for place in present if np.isnan(ranks[place]) and place not in declared]:
        message = f"The order of “{score.column}” leaves out {quoted(unranked)}. Give every word its place."
        raise OrderQuestion(message, [words.names[place] for place in present][:MOST_LEVELS])
    values = ranks[words.codes]
    return Scores(values, {"score is missing": np.isnan(values)})


def likely_missing_codes(counts: Counts) -> list[float]:
    """Usual codes, such as 999, 998 and -99, that lie well outside the other scores."""
    count = len(counts.scores)
    ends = sorted({counts.own(place) for place in (*range(min(12, count)), *range(max(0, count - 12), count))})
    codes = [value for value in ends if _USUAL_CODE.fullmatch(exact(value))]
    others = [value for value in ends if value not in codes]
    if len(others) < 2:
        return []
    low, high = others[0], others[-1]
    for value in sorted(codes, key=abs):  # those that run on from the rest, as 97, 98 and 99 may, are scores
        if 2 * low - high <= value <= high + (high - low) / 2 and not value < 0 <= low:
            low, high = min(low, value), max(high, value)
    return [value for value in codes if not low <= value <= high]
