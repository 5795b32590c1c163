"""The one place where cells become scores."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.metrics import Flags, Floats, InputError
from cutline.setting import Setting, check_choices
from cutline.tables.arrow_arrays import flag_array, text_array
from cutline.tables.cell_text import FAILED_FORMULA, FORMULA_ERROR, MISSING, PADDING, cell_key, missing_keys_for, tidy
from cutline.tables.table import Table
from cutline.words import quoted

from .assay_limits import AssayLimit, rank_numeric_limits, rank_worded_limits
from .categories import BLANK, read_categories
from .distinct_cells import DistinctCells
from .numerals import DecimalMark, Numerals, cells_matching, is_plain_number, plain_numbers, read_numerals, to_flags
from .outcome_words import evident_events
from .questions import Answer, Question
from .worded_results import WordMeaning, word_meaning

MOST_LEVELS = 30  # of a score that is written in words
ROUNDING = 1e-6  # how far past 0 or 1 single-precision arithmetic can leave a probability

# The reasons why a row has no score.
NOT_A_NUMBER = "score is text"
SCORE_FORMULA_FAILED = f"score is {FAILED_FORMULA}"
_SCORE_IS_MISSING = "score is missing"
_SCORE_IS_A_CODE = "score is a missing code"
_SCORE_IS_INFINITE = "score is infinite"
NO_VALUE_REASONS = (_SCORE_IS_MISSING, _SCORE_IS_A_CODE)  # the cell is empty or says so, and is not wrong
# What each reason says of the cell, for where the column is one of several that go into a score.
CELL_FAULTS = {
    NOT_A_NUMBER: "text",
    SCORE_FORMULA_FAILED: FAILED_FORMULA,
    _SCORE_IS_MISSING: "missing",
    _SCORE_IS_A_CODE: "a missing code",
    _SCORE_IS_INFINITE: "infinite",
}

AS_GOOD_AS_INFINITE = 1e290  # some programs write the largest float for infinity
_INFINITY = "^[-+−]?(inf|infinity|∞)$"
_GRADE = r"^\s*(\d ?[a-dA-D]|\d?\++)\s*$"  # 4a or 2+
_MOST_NUMERIC_GRADES = 10
_MOST_WORDS_LOOKED_UP = 10_000
_MOST_ROWS_SEARCHED_FOR_WORDS = 100_000


@dataclass(frozen=True)
class Score:
    """A score's column, and how to read it. `order` ranks the words that it is written in, lowest first."""

    column: str
    lower_is_event: bool = False
    probability: Annotated[
        bool, Setting("The score is a probability of the event, or a percentage.", joins_saved=False, for_screen=False)
    ] = False
    order: tuple[str, ...] = ()
    missing: Annotated[
        tuple[str, ...],
        Setting("A score that means no result, such as 999; for one column, days=999.", "CODE", holds_codes=True),
    ] = ()
    decimal: Annotated[
        DecimalMark | None, Setting("The decimal mark, where 1,234 is in doubt.", refusal="The decimal mark is")
    ] = None
    real: Annotated[
        tuple[str, ...], Setting("A real score that looks like a missing code.", "CODE", holds_codes=True)
    ] = ()
    lowest: Annotated[
        tuple[str, ...], Setting("A word, such as ND, for a result below every number.", "WORD", holds_codes=True)
    ] = ()
    highest: Annotated[
        tuple[str, ...], Setting("A word for a result above every number.", "WORD", holds_codes=True)
    ] = ()
    percentages: Annotated[
        bool, Setting("The probabilities are percentages, though most are below 1.", for_screen=False)
    ] = False
    negatives: Annotated[
        Literal["read", "omit"] | None,
        Setting("Whether to read (0.5) and 0.5- as negative numbers.", refusal="For negatives such as (0.5), say"),
    ] = None

    def __post_init__(self) -> None:
        check_choices(self)


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """A column's score for every row, or NaN where the row has none.

    `unusable` has the rows without a score, by reason. `percent` says that the numbers were written with a % sign.
    """

    values: Floats
    unusable: dict[str, Flags]
    limits: tuple[AssayLimit, ...] = ()
    percent: bool = False


class OrderQuestion(Question):
    """Asks for the order, lowest first, of the `words` that a score is written in."""

    def __init__(self, message: str, words: list[str], *answers: Answer) -> None:
        super().__init__(message, *answers, settings=("order", "missing"))
        self.words = words


def read_scores(table: Table, score: Score, rows: Flags, worded: bool = True) -> Scores:
    """Read a score for every row of the table. Only the cells in `rows` decide how the column is read.

    With `worded`, words such as "not detected" are results, and the user is asked about a cell such as (0.5). Without
    it, both are text.
    """
    score = replace(score, missing=_codes_for_column(table, score))
    if score.order:
        return _read_ranks(table, score, rows)

    numbers = plain_numbers(table.column(score.column), table.source, score.decimal)
    scores = _read_text(table, score, rows, worded) if numbers is None else Scores(numbers, {})
    values = scores.values
    unusable = scores.unusable | _unusable_numbers(values, _numeric_codes(table, score))
    for unusable_rows in unusable.values():
        values[unusable_rows] = np.nan

    limits = rank_worded_limits(values, scores.limits)
    if limits and _SCORE_IS_MISSING in unusable:
        unusable[_SCORE_IS_MISSING] &= np.isnan(values)  # results in words now have a value
    if score.probability:
        _clip_rounding_error(values)
    return replace(scores, unusable=unusable, limits=limits)


# Missing codes, and other numbers that are no scores


def codes_with_a_column(table: Table, codes: Iterable[str]) -> tuple[str, ...]:
    """The codes that are written with a column of the table, as in "days=999"."""
    return tuple(code for code in codes if "=" in code and table.has(code.rpartition("=")[0]))


def numeric_missing_codes(table: Table, score: Score) -> list[float]:
    """The numbers that mean no result in the score's column."""
    return _numeric_codes(table, replace(score, missing=_codes_for_column(table, score)))


def _codes_for_column(table: Table, score: Score) -> tuple[str, ...]:
    """The missing codes that hold for the score's column. "crp=999" is 999 for "crp", and nothing for the others."""
    qualified_codes = codes_with_a_column(table, score.missing)
    codes = [code for code in score.missing if code not in qualified_codes]
    for qualified_code in qualified_codes:
        column, _, code = qualified_code.rpartition("=")
        if table.find(column) == score.column:
            codes.append(code)
    return tuple(codes)


def _numeric_codes(table: Table, score: Score) -> list[float]:
    """The score's missing codes that are numbers. The user may have given one by its value label."""
    code_by_label = {cell_key(label): code for code, label in table.labels.get(score.column, {}).items()}
    codes = [code_by_label.get(cell_key(code), cell_key(code)) for code in score.missing]
    return [float(code) for code in codes if is_plain_number(code)]


def _unusable_numbers(values: Floats, missing_codes: list[float]) -> dict[str, Flags]:
    """The rows whose value is a missing code, is infinite or is NaN, by reason."""
    unusable = {}
    if missing_codes:
        unusable[_SCORE_IS_A_CODE] = np.isin(values, missing_codes)
    # Any NaN makes the minimum NaN, so a clean column is known without building a mask.
    all_are_finite = values.min() > -AS_GOOD_AS_INFINITE and values.max() < AS_GOOD_AS_INFINITE
    if not all_are_finite:
        unusable[_SCORE_IS_INFINITE] = np.abs(values) >= AS_GOOD_AS_INFINITE
        unusable[_SCORE_IS_MISSING] = np.isnan(values)
    return unusable


def _clip_rounding_error(probabilities: Floats) -> None:
    """Pull back, in place, the values that rounding has left just under 0, or just over 1 or 100."""
    probabilities[(probabilities < 0) & (probabilities >= -ROUNDING)] = 0
    for scale in (1, 100):
        if not (probabilities > scale * (1 + ROUNDING)).any():
            np.minimum(probabilities, scale, out=probabilities)


# Numbers among text


@dataclass(frozen=True, eq=False, repr=False)
class _NonNumbers:
    """The rows whose cell is neither a number nor a gap, by what it is instead."""

    infinite: Flags
    failed_formula: Flags
    text: Flags


def _read_text(table: Table, score: Score, rows: Flags, worded: bool) -> Scores:
    """Read a column that is not all plain numbers. Results in words get their limits here, but not yet their values."""
    cells = table.column(score.column)
    if not rows.all():
        cells = pc.if_else(flag_array(rows), cells, pa.nulls(1, cells.type)[0])
    numerals = read_numerals(table, score.column, cells, score.decimal)
    values = numerals.values
    are_negatives_omitted = score.negatives == "omit" or (score.negatives is None and not worded)
    if are_negatives_omitted:
        values[numerals.is_marked_negative] = np.nan
    is_number = ~np.isnan(values)

    non_numbers = _find_non_numbers(cells, is_number, score.missing)
    values[non_numbers.infinite] = np.inf
    is_text = non_numbers.text

    worded_limits = {}
    if worded and is_number.any() and is_text.any():
        worded_limits = _worded_limits(cells, is_text, score)
    for limit in worded_limits.values():
        is_text = is_text & ~limit.rows

    if _is_written_in_words(cells, is_text, values[is_number]):
        raise _order_needed(table, score.column, rows, is_text)
    if worded and score.negatives is None and numerals.is_marked_negative.any():
        raise _negatives_question(table, score.column, numerals.is_marked_negative)
    if "unclear" in worded_limits:
        raise _unclear_word_question(score, worded_limits["unclear"].word)
    _refuse_mixed_percentages(table, score.column, numerals, is_number)

    numeric_limits = rank_numeric_limits(values, numerals, is_number, score.column)
    return Scores(
        values=values,
        unusable={NOT_A_NUMBER: is_text, SCORE_FORMULA_FAILED: non_numbers.failed_formula},
        limits=(*worded_limits.values(), *numeric_limits),
        percent=bool((numerals.has_percent_sign & is_number).any()),
    )


def _find_non_numbers(cells: pa.ChunkedArray, is_number: Flags, missing_codes: tuple[str, ...]) -> _NonNumbers:
    """Sort the cells that are no numbers. A word for a gap, or one of the user's missing codes, is in no group."""
    is_infinite, is_failed_formula, is_text = np.zeros((3, len(cells)), dtype=bool)
    rows = ~is_number & to_flags(cells.is_valid())
    if rows.any():
        distinct = DistinctCells.of(cells.filter(flag_array(rows)))
        words = pc.utf8_lower(pc.utf8_trim(pa.chunked_array([distinct.cells]), PADDING))
        words_for_a_gap = MISSING | {cell_key(code) for code in missing_codes}
        is_gap = to_flags(pc.is_in(words, text_array(sorted(words_for_a_gap), empty_is_null=False)))
        is_infinite[rows] = distinct.for_each_row(cells_matching(words, _INFINITY))
        is_failed_formula[rows] = distinct.for_each_row(cells_matching(words, FORMULA_ERROR))
        is_text[rows] = distinct.for_each_row(~is_gap)
        is_text &= ~is_infinite & ~is_failed_formula
    return _NonNumbers(infinite=is_infinite, failed_formula=is_failed_formula, text=is_text)


def _worded_limits(cells: pa.ChunkedArray, is_text: Flags, score: Score) -> dict[WordMeaning, AssayLimit]:
    """A limit for each meaning that the words among the numbers have, named by its first spelling."""
    user_meanings: dict[str, WordMeaning] = {cell_key(word): "lowest" for word in score.lowest}
    user_meanings.update({cell_key(word): "highest" for word in score.highest})

    spellings: dict[WordMeaning, list[str]] = {}
    for word in pc.unique(cells.filter(flag_array(is_text))).slice(0, _MOST_WORDS_LOOKED_UP).to_pylist():
        meaning = user_meanings.get(cell_key(word)) or word_meaning(word, score.column)
        if meaning:
            spellings.setdefault(meaning, []).append(word)

    limits = {}
    for meaning, words in spellings.items():
        limits[meaning] = AssayLimit(
            sign=">" if meaning == "highest" else "<",
            value=np.nan,
            rows=to_flags(pc.is_in(cells, text_array(words, empty_is_null=False))),
            word=tidy(words[0]),
        )
    return limits


def _unclear_word_question(score: Score, word: str) -> Question:
    return Question(
        f"“{score.column}” holds “{word}” among its numbers. Is that a result beyond the assay's range, or no result?",
        Answer("A result, below every number", lowest=(*score.lowest, word)),
        Answer("A result, above every number", highest=(*score.highest, word)),
        Answer("No result: leave those rows out", missing=(*score.missing, word)),
    )


def _negatives_question(table: Table, column: str, is_marked_negative: Flags) -> Question:
    place = int(is_marked_negative.argmax())
    cell = tidy(table.column(column)[place].as_py())
    return Question(
        f"“{column}” holds “{cell}” in {table.row_name(place, column)}. Is a number that is written so negative, as "
        "in accounts, or does the mark mean something else, such as a doubtful result?",
        Answer("Negative: (0.5) and 0.5- mean −0.5", negatives="read"),
        Answer("Something else: leave those rows out", negatives="omit"),
    )


def _refuse_mixed_percentages(table: Table, column: str, numerals: Numerals, is_number: Flags) -> None:
    """Refuse plain numbers among percentages, if they could be shares: in a spreadsheet, or where none is over 1."""
    if not (is_number & numerals.has_percent_sign).any():
        return
    is_plain = is_number & ~numerals.has_percent_sign & (numerals.values != 0)
    if not is_plain.any():
        return
    if table.sheet or np.abs(numerals.values[is_plain]).max() <= 1:
        place = int(is_plain.argmax())
        raise InputError(
            f"“{column}” mixes percentages with plain numbers, such as “{table.column(column)[place]}” in "
            f"{table.row_name(place, column)}, which could be a share or a percentage (a spreadsheet stores "
            "10% as 0.1). Write them all one way."
        )


# Scores that are written in words


def _is_written_in_words(cells: pa.ChunkedArray, is_text: Flags, numbers: Floats) -> bool:
    """Whether a column's text cells are levels of the score, and not stray remarks among its numbers."""
    if not is_text.any():
        return False
    distinct_numbers = len(np.unique(numbers))
    if is_text.sum() > len(numbers) or distinct_numbers <= 1:
        return True
    words = cells.filter(flag_array(is_text))
    return distinct_numbers <= _MOST_NUMERIC_GRADES and bool(cells_matching(words, _GRADE).any())


def _order_needed(table: Table, column: str, rows: Flags, is_text: Flags) -> InputError:
    """The question for the order of a column's words, or a plain error if they are too many to put in order."""
    cells = table.column(column)
    searched = cells.filter(flag_array(rows)).slice(0, _MOST_ROWS_SEARCHED_FOR_WORDS)
    spellings = pc.unique(searched).drop_null().to_pylist()
    missing_keys = missing_keys_for(map(cell_key, spellings))
    word_by_key = {
        cell_key(spelling): tidy(spelling) for spelling in spellings if cell_key(spelling) not in missing_keys
    }
    words = list(word_by_key.values())

    if len(words) > MOST_LEVELS:
        place = int(is_text.argmax())
        return InputError(
            f"“{column}” holds text, not numbers: {table.row_name(place, column)} has "
            f"{quoted([cells[place].as_py()])}. Choose a numeric column as the score, or remove the text from this one."
        )
    message = f"“{column}” holds words: {quoted(words, MOST_LEVELS)}. Give their order, lowest first."
    positives = evident_events(words)
    if len(words) != 2 or not positives:
        return OrderQuestion(message, words)
    negative, positive = sorted(words, key=lambda word: cell_key(word) in positives)
    return OrderQuestion(message, words, Answer(f"“{positive}” is the positive result", order=(negative, positive)))


def _read_ranks(table: Table, score: Score, rows: Flags) -> Scores:
    """Read a column of words as their ranks in the score's order, which count from 1."""
    levels = read_categories(table, score.column, score.order, as_written=False)
    ordered_keys = [cell_key(word) for word in score.order]
    if len(set(ordered_keys)) < len(ordered_keys):
        raise InputError(f"The order of “{score.column}” names a word twice.")

    ranks = np.full(len(levels.names), np.nan)
    for rank, word_key in enumerate(ordered_keys, 1):
        if word_key in levels.places and word_key not in ("", BLANK):
            ranks[levels.places[word_key]] = rank

    present = levels.present_without_blank(rows)
    missing_codes = {levels.places.get(cell_key(code)) for code in score.missing}
    unranked = [place for place in present if np.isnan(ranks[place]) and place not in missing_codes]
    if unranked:
        left_out = quoted(levels.names_at(unranked))
        raise OrderQuestion(
            f"The order of “{score.column}” leaves out {left_out}. Put every word in the order.",
            levels.names_at(present[:MOST_LEVELS]),
        )

    values = ranks[levels.codes]
    return Scores(values, {_SCORE_IS_MISSING: np.isnan(values)})
