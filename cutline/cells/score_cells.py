"""The one place where cells become scores."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, InputError
from cutline.tables.cell_text import FAILED_FORMULA, FORMULA_ERROR, MISSING, PADDING, key, missing_among, tidy
from cutline.tables.table import Table
from cutline.words import exact, quoted

from .categories import BLANK, categories
from .numerals import Mark, flags, plain_numbers, read_numerals
from .questions import Answer, Question
from .worded_results import meaning

MOST_LEVELS = 30
HUGE = 1e290  # some programs write the largest float for infinity
_GRADE = r"^\s*(\d ?[a-dA-D]|\d?\++)\s*$"  # 4a or 2+
ROUNDING = 1e-6  # how far past 0 or 1 single-precision arithmetic can leave a probability


@dataclass(frozen=True)
class Score:
    """A score column and how to read it. `order` ranks words, lowest first. `missing` are codes for no result.

    The rest answer questions: `real` are scores that only look like codes, `lowest` and `highest` are words for results
    beyond every number, and `percentages` says that probabilities above 1 are meant.
    """

    column: str
    lower_is_event: bool = False
    probability: bool = False
    order: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Mark | None = None
    real: tuple[str, ...] = ()
    lowest: tuple[str, ...] = ()
    highest: tuple[str, ...] = ()
    percentages: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"The decimal mark is “point” or “comma”, not “{self.decimal}”.")


class OrderQuestion(Question):
    def __init__(self, message: str, words: list[str], *answers: Answer) -> None:
        super().__init__(message, *answers)
        self.settings, self.words = ("order", "missing"), words


@dataclass(frozen=True, eq=False, repr=False)
class Limit:
    """The rows reported as beyond an assay's limit. `sign` is one of < ≤ > ≥. `word` stood for a limit not given."""

    sign: str
    value: float
    rows: Flags
    word: str = ""

    def __str__(self) -> str:
        return self.word or f"{self.sign}{exact(self.value)}"


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """A value for every row, NaN where it has none; `unusable` says why, by reason."""

    values: Floats
    unusable: dict[str, Flags]
    limits: tuple[Limit, ...] = ()
    percent: bool = False


NOT_A_NUMBER = "score is text"


def with_their_columns(table: Table, codes: Iterable[str]) -> tuple[str, ...]:
    """The codes that are written with a column of the table, as in "days=999"."""
    return tuple(code for code in codes if "=" in code and table.has(code.rpartition("=")[0]))


def _with_own_codes(table: Table, score: Score) -> Score:
    """The score with a missing code such as "crp=999" as plain 999 if it is "crp", and else without that code."""
    qualified = with_their_columns(table, score.missing)
    codes = [code for code in score.missing if code not in qualified]
    for text in qualified:
        column, _, code = text.rpartition("=")
        if table.find(column) == score.column:
            codes.append(code)
    return replace(score, missing=tuple(codes))


def read_scores(table: Table, score: Score, rows: Flags, worded: bool = True) -> Scores:
    """Only the cells in `rows` decide how the column is read. With `worded`, "not detected" is a result."""
    score = _with_own_codes(table, score)
    if score.order:
        return _ranked(table, score, rows)
    cells = table.column(score.column)
    values = plain_numbers(cells, table.source, score.decimal)
    scores = Scores(values, {}) if values is not None else _from_text(table, score, rows, worded)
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
    limits = _placed(values, scores.limits)
    if "score is missing" in unusable and limits:
        unusable["score is missing"] &= np.isnan(values)
    if score.probability:
        values[(values < 0) & (values >= -ROUNDING)] = 0
        for top in (1, 100):
            if not (values > top * (1 + ROUNDING)).any():
                np.minimum(values, top, out=values)
    return Scores(values, unusable, limits, scores.percent)


def _placed(values: Floats, limits: tuple[Limit, ...]) -> tuple[Limit, ...]:
    """Give results in words their values. The lowest is 0 where it can be, and so below any cutoff in any file."""
    if not any(limit.word for limit in limits) or np.isnan(values).all():
        return tuple(limit for limit in limits if not limit.word)
    low, high, placed = float(np.nanmin(values)), float(np.nanmax(values)), []
    for limit in limits:
        if limit.word and limit.sign == "<" and low >= 0:
            limit, values[limit.rows] = replace(limit, sign="≤", value=0.0), 0
        elif limit.word:
            end, outward = (low, -np.inf) if limit.sign == "<" else (high, np.inf)
            limit, values[limit.rows] = replace(limit, value=end), np.nextafter(end, outward)
        placed.append(limit)
    return tuple(placed)


def _from_text(table: Table, score: Score, rows: Flags, worded: bool) -> Scores:
    cells = table.column(score.column)
    cells = cells if rows.all() else pc.if_else(rows, cells, None)
    numerals = read_numerals(cells, table.source, score.decimal, score.column, table.first_row)
    values, is_number = numerals.values, ~np.isnan(numerals.values)
    other = np.flatnonzero(~is_number & flags(cells.is_valid()))
    text, failed = np.zeros((2, len(values)), dtype=bool)
    if len(other):
        words = pc.utf8_lower(pc.utf8_trim(cells.take(other), PADDING))
        text[other] = ~flags(pc.is_in(words, pa.array(sorted(MISSING | {key(code) for code in score.missing}))))
        values[other[flags(pc.match_substring_regex(words, "^[-+−]?(inf|infinity|∞)$"))]] = np.inf
        failed[other] = flags(pc.match_substring_regex(words, FORMULA_ERROR))
        text &= np.isnan(values) & ~failed
    in_words = _in_words(cells, score, text) if worded and is_number.any() and text.any() else {}
    for found in in_words.values():
        text &= ~found.rows
    if text.any():
        levels = len(np.unique(values[is_number]))
        graded = levels <= 10 and flags(pc.match_substring_regex(cells.filter(text), _GRADE)).any()
        if text.sum() > is_number.sum() or levels <= 1 or graded:
            _ask_for_order(table, score, rows, text)
    if "unclear" in in_words:
        raise _word_question(score, in_words["unclear"].word)
    bare = is_number & ~numerals.percent & (values != 0)
    if (numerals.percent & is_number).any() and bare.any() and (table.sheet or np.abs(values[bare]).max() <= 1):
        place = int(bare.argmax())
        raise InputError(
            f"“{score.column}” mixes percentages with plain numbers, such as “{cells[place]}” in row "
            f"{table.first_row + place:,}, which could be a share or a percentage (a spreadsheet stores "
            "10% as 0.1). Write them all one way."
        )
    limits = list(in_words.values())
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
    return Scores(
        values,
        {NOT_A_NUMBER: text, f"score is {FAILED_FORMULA}": failed},
        tuple(limits),
        bool((numerals.percent & is_number).any()),
    )


def _in_words(cells: pa.ChunkedArray, score: Score, text: Flags) -> dict[str, Limit]:
    """The rows of each meaning, under its first word. `_placed` gives them their values."""
    given = {key(word): "lowest" for word in score.lowest} | {key(word): "highest" for word in score.highest}
    spellings: dict[str, list[str]] = {}
    for cell in pc.unique(cells.filter(text)).slice(0, 10_000).to_pylist():
        if kind := given.get(key(cell)) or meaning(cell, score.column):
            spellings.setdefault(kind, []).append(cell)
    return {
        kind: Limit(">" if kind == "highest" else "<", np.nan, flags(pc.is_in(cells, pa.array(words))), tidy(words[0]))
        for kind, words in spellings.items()
    }


def _word_question(score: Score, word: str) -> Question:
    return Question(
        f"“{score.column}” holds “{word}” among its numbers. Is that a result beyond the assay's range, or no result?",
        Answer("A result, below every number", lowest=(*score.lowest, word)),
        Answer("A result, above every number", highest=(*score.highest, word)),
        Answer("No result: leave those rows out", missing=(*score.missing, word)),
    )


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
    words = categories(table, score.column, score.order, as_written=False)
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
