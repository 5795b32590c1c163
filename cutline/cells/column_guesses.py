"""Guess which columns hold the outcome and the scores. The pages show each guess in words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError, cached_property
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import IDENTIFIER_HEADING, MISSING, PATIENT_HEADING, as_text, cell_key, looks_numeric
from cutline.tables.table import Table

from .headings import (
    ROW_NUMBER_HEADING,
    heading_words,
    names_a_count,
    names_a_fate,
    names_a_sample,
    names_a_stage,
    names_a_test,
    names_a_time,
    names_a_unit,
)
from .outcome_words import evident_events
from .stage_words import MOST_STAGES
from .worded_results import are_mostly_numbers

_SURE_OUTCOME_NAME = re.compile(r"outcome|truth|gold|reference|endpoint|^(y|y true|label|target|actual|obs|observed)$")
_LIKELY_OUTCOME_NAME = re.compile(
    r"true|actual|label|target|disease|diagnos|class$|biops|histol|patholog|culture|malignan|cancer|confirmed"
    r"|\b(case|dx|response|responder)\b"
)
_LIKELY_OUTCOME_VALUE = re.compile(r"malignant|benign|dead|died|alive|censored|case|control|diseased|healthy")
_CLASSES_NAME = re.compile(r"\b(group|grp|category|condition|state|type)\b")
_TRAIT_NAME = re.compile(
    r"sex|gender|\b(fe)?male\b|smok|alcohol|marital|married|race|ethnic|employ|insur|history|\b(hx|prior|previous)\b"
    r"|meno|treat|\btrt\b|\b(pred\w*|set|split|site|side|fold|arm)\b"
)
_SCORE_NAME = re.compile(r"score|prob|pred|risk|marker|result|value|level|rating|^p$")
_RISK_NAME = re.compile(r"prob|pred|risk|chance")
_UNLIKELY_SCORE_NAME = re.compile(
    r"^(age|fold|year|n|count|row name|index|column 1|unnamed.*|time|days|months|years)$|date|follow"
)
_RECORD_NAME = re.compile(r"(record|study|case)[\s_.]?(id|no|nr|number)\.?|id")
_IMPERSONAL_NAME = re.compile(
    r"^(site|cent(re|er)|hospital|clinic|ward|lab|trial|cohort|batch|fold|arm|case$|study$|sample$)"
)

# A column's claim to be the outcome is the sum of these points for its name and the points for its number of values.
_SURE_NAME_POINTS = 4.5
_LIKELY_NAME_POINTS = 2.5
_UNLIKELY_NAME_POINTS = -3

_POINTS_OF_NUMBERS = 4  # as a score

_MOST_OUTCOMES_OFFERED = 6
_MOST_OUTCOME_LEVELS = 5
_MOST_SCORE_WORDS = 12
_MOST_GROUP_LEVELS = 60
_MOST_ROWS_IN_A_STRETCH = 300
_FEWEST_ROWS_IN_A_STRETCH = 8
_MOST_CELLS_IN_A_STRETCH = 20_000
_SAMPLED_IDENTIFIERS = 2000
_FEWEST_IDENTIFIERS = 20
_MOST_INT64_DIGITS = 18

OutcomeClaim = Literal["named", "plausible", "poor", "none"]


@dataclass(frozen=True)
class SuggestedColumns:
    """The columns that a table seems to offer for each part of a study.

    `scores` lists every column that could be one, likeliest first. `groups` are the columns with few values. `count`
    may say how many cases a row stands for. `other_outcomes` could be the outcome about as well as `outcome`; a
    poor guess is its own rival. `risks` are the scores that look like probabilities.

    `outcome_claim` is "named" if the outcome's name or words say what it is, "plausible" if only its few values do,
    "poor" if its name speaks against it, and "none" if no column has a few values. `has_measurement` says that some
    other column holds numbers, and no identifiers or times.
    """

    outcome: str
    scores: tuple[str, ...]
    groups: tuple[str, ...]
    count: str | None
    other_outcomes: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    outcome_claim: OutcomeClaim = "named"
    has_measurement: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class _ColumnSample:
    """A column's name, and the keys of the filled cells in a sample of its rows."""

    name: str
    keys: list[str]

    @cached_property
    def levels(self) -> set[str]:
        return set(self.keys)

    @cached_property
    def classes(self) -> int:
        """How many classes it would give as the outcome. Y, Yes, N and no are two."""
        return 2 if evident_events(self.levels) else len(self.levels)

    @cached_property
    def is_numeric(self) -> bool:
        return are_mostly_numbers(self.keys)

    @property
    def could_be_score(self) -> bool:
        """Whether it holds numbers, or else a few words that recur."""
        has_few_words = 0 < len(self.levels) <= _MOST_SCORE_WORDS and len(self.levels) < len(self.keys)
        return self.is_numeric or has_few_words


_guesses: WeakKeyDictionary[Table, SuggestedColumns] = WeakKeyDictionary()  # each goes when its table does


def suggest_columns(table: Table) -> SuggestedColumns:
    """Guess the part that each column plays, from its name and a sample of its cells."""
    if table not in _guesses:
        _guesses[table] = _guess(table)
    return _guesses[table]


def _guess(table: Table) -> SuggestedColumns:
    columns = _sample_columns(table)
    outcome, *other_outcomes = _likely_outcomes(columns)

    possible_scores = [column for column in columns if column.could_be_score]
    possible_scores.sort(key=lambda column: _points_as_score(column, table.rows, other_outcomes), reverse=True)
    scores = tuple(column.name for column in possible_scores)
    first_score = next((name for name in scores if name != outcome), None)

    other_numbers = [
        column.name for column in columns if column.is_numeric and column.name not in (first_score, outcome)
    ]
    return SuggestedColumns(
        outcome=outcome,
        scores=scores,
        groups=tuple(column.name for column in columns if 0 < len(column.levels) <= _MOST_GROUP_LEVELS),
        count=next(filter(names_a_count, other_numbers), None),
        other_outcomes=tuple(other_outcomes),
        risks=tuple(column.name for column in possible_scores if _looks_like_risks(column)),
        outcome_claim=_outcome_claim(next(column for column in columns if column.name == outcome)),
        has_measurement=any(
            column.is_numeric and _points_as_score(column, table.rows, []) >= _POINTS_OF_NUMBERS
            for column in possible_scores
            if column.name != outcome
        ),
    )


def _outcome_claim(column: _ColumnSample) -> OutcomeClaim:
    name_points = _outcome_points_for_name(column)
    if _outcome_points_for_levels(column) < 0 or (column.classes == 1 and name_points <= 0):
        return "none"
    if name_points > 0:
        return "named"
    return "plausible" if name_points == 0 else "poor"


def _sample_columns(table: Table) -> list[_ColumnSample]:
    """Every column's cells in about three stretches of rows. A sorted file has only one class at each end."""
    stretch = min(
        _MOST_ROWS_IN_A_STRETCH, max(_FEWEST_ROWS_IN_A_STRETCH, _MOST_CELLS_IN_A_STRETCH // len(table.columns))
    )
    starts = range(0, table.rows, max(stretch, table.rows // 3)) or [0]
    sample = pa.concat_tables([table.cells.slice(start, stretch) for start in starts]).combine_chunks()

    columns = []
    key_of = cache(cell_key)
    for name, cells in zip(table.columns, sample.columns, strict=True):
        keys = [key_of(cell) for cell in as_text(cells).to_pylist() if cell]
        columns.append(_ColumnSample(name, [key for key in keys if key not in MISSING]))
    return columns


def _likely_outcomes(columns: list[_ColumnSample]) -> list[str]:
    """The name of the likeliest outcome, and then those of the columns that have as good a claim."""
    name_points = {column: _outcome_points_for_name(column) for column in columns}

    def points(column: _ColumnSample) -> float:
        return name_points[column] + _outcome_points_for_levels(column)

    best, *others = sorted(columns, key=points, reverse=True)
    names = [best.name]
    for column in others:
        if _is_rival_outcome(column, name_points[column], name_points[best]) and not _sort_rows_alike(column, best):
            names.append(column.name)
    is_poor_guess = name_points[best] < 0 and 2 <= best.classes <= _MOST_OUTCOME_LEVELS
    if is_poor_guess and len(names) == 1:
        names.append(best.name)
    return names[:_MOST_OUTCOMES_OFFERED]


def _is_rival_outcome(column: _ColumnSample, its_name_points: float, best_name_points: float) -> bool:
    """Whether a column rivals the likeliest outcome. Beside a name that says nothing, a hint will do."""
    if not 2 <= column.classes <= _MOST_OUTCOME_LEVELS:
        return False
    if best_name_points > 0:
        return its_name_points == best_name_points
    if column.classes == 2 and its_name_points >= best_name_points:
        return True
    name = heading_words(column.name)
    hints = (_SURE_OUTCOME_NAME, _LIKELY_OUTCOME_NAME, _CLASSES_NAME)
    return "result" in name or any(hint.search(name) for hint in hints)


def _outcome_points_for_name(column: _ColumnSample) -> float:
    """How strongly a column's name, or the words in it, say that it is the outcome. Below 0 they say that it is not."""
    name = heading_words(column.name)
    is_trait = _TRAIT_NAME.search(name) or column.levels in ({"m", "f"}, {"male", "female"})
    is_score = _SCORE_NAME.search(name.replace("result", ""))  # a "biopsy result" may be the outcome
    if is_trait or is_score:
        return _UNLIKELY_NAME_POINTS
    if _SURE_OUTCOME_NAME.search(name):
        return _SURE_NAME_POINTS
    if _LIKELY_OUTCOME_NAME.search(name) or names_a_fate(column.name):
        return _LIKELY_NAME_POINTS
    if any(_LIKELY_OUTCOME_VALUE.fullmatch(level) for level in column.levels):
        return _LIKELY_NAME_POINTS
    return _UNLIKELY_NAME_POINTS if "result" in name else 0


def _outcome_points_for_levels(column: _ColumnSample) -> float:
    """How well a column's number of distinct values suits an outcome. Stages may be more than classes."""
    levels = column.classes
    if levels == 2:
        return 3
    if levels == 1:  # a sample of a rare outcome may show only one
        return 2
    if 2 < levels <= (MOST_STAGES if names_a_stage(column.name) else _MOST_OUTCOME_LEVELS):
        return 1.5
    return -7


def _sort_rows_alike(first: _ColumnSample, second: _ColumnSample) -> bool:
    """Whether two columns put the rows in the same classes, as a code and its label do."""
    if len(first.keys) != len(second.keys):
        return False
    pairs = set(zip(first.keys, second.keys, strict=True))
    return len(pairs) == len(first.levels) == len(second.levels)


def _looks_like_risks(column: _ColumnSample) -> bool:
    """Whether a sample's numbers lie within 0 and 1, or within 0 and 100 under a name such as "risk"."""
    if not column.is_numeric or len(column.levels) <= 2:
        return False
    highest = 100 if _RISK_NAME.search(column.name.casefold()) else 1
    for level in filter(looks_numeric, column.levels):
        try:
            number = float(level.removesuffix("%").replace(",", "."))
        except ValueError:
            return False
        if not 0 <= number <= highest:
            return False
    return True


def _points_as_score(column: _ColumnSample, table_rows: int, other_outcomes: list[str]) -> int:
    """How strongly a column's name and cells say that it is the score."""
    name = column.name.casefold()
    is_named_as_score = bool(_SCORE_NAME.search(name))
    points = 0
    if column.is_numeric:
        points += _POINTS_OF_NUMBERS
    if is_named_as_score:
        points += 3
    has_decimals = any("." in level for level in column.levels)
    if has_decimals:
        points += 1
    if len(column.levels) > 2:
        points += 1

    is_named_as_identifier = IDENTIFIER_HEADING.search(name)
    if ROW_NUMBER_HEADING.search(name):
        return points - 7
    if not is_named_as_score:
        is_whole_identifier = is_named_as_identifier and not has_decimals
        if is_whole_identifier or _are_row_numbers(column, table_rows):
            return points - 7
    if _UNLIKELY_SCORE_NAME.search(name) or is_named_as_identifier or names_a_time(column.name):
        return points - 4
    if column.is_numeric and column.name in other_outcomes:  # a rival outcome in words may be a test's result
        return points - 4
    if not column.is_numeric and _TRAIT_NAME.search(heading_words(column.name)):
        return points - 1
    return points


def _are_row_numbers(column: _ColumnSample, table_rows: int) -> bool:
    """Whether a sample's cells are whole numbers that never recur, and that count upward or leave few gaps."""
    size = len(column.keys)
    if size < 4 or len(column.levels) < size:
        return False
    if not all(cell.isdecimal() and len(cell) <= _MOST_INT64_DIGITS for cell in column.keys):
        return False

    numbers = np.array([int(cell) for cell in column.keys])
    steps = np.diff(numbers)
    mostly_count_by_one = (steps == 1).mean() >= 0.6
    always_rise = size >= 20 and (steps > 0).all()
    span_the_rows = size >= 10 and table_rows / 2 <= np.ptp(numbers) <= 1.5 * table_rows
    return bool(mostly_count_by_one or always_rise or span_the_rows)


def identifier_column(table: Table) -> str | None:
    """The column that says whose each row is, or None if there seems to be none.

    A patient's identifier comes before a sample's, since it is the one whose repeats matter.
    """
    for name in named_as_identifiers(table.columns):
        sample = as_text(spaced_sample(table.column(name), _SAMPLED_IDENTIFIERS)).drop_null()
        if holds_identifiers(name, distinct=len(sample.unique()), filled=len(sample)):
            return name
    return None


def named_as_identifiers(columns: Sequence[str]) -> list[str]:
    """The columns that are named as a patient's identifier, and then those that are named as any other."""
    patterns = (PATIENT_HEADING, IDENTIFIER_HEADING)
    return list(dict.fromkeys(name for pattern in patterns for name in columns if pattern.search(name.casefold())))


def holds_identifiers(column: str, distinct: int, filled: int) -> bool:
    """Whether a column that is named as an identifier is one, with so many distinct values in so many filled cells.

    A few values that recur are sites, arms or outcomes, unless the column is named for a patient or a record.
    """
    name = column.casefold()
    if PATIENT_HEADING.search(name) or _RECORD_NAME.fullmatch(name):
        return distinct > 2 or distinct > filled / 2
    if distinct >= min(filled, _SAMPLED_IDENTIFIERS):
        return True
    return distinct >= min(_FEWEST_IDENTIFIERS, filled / 2) and not _IMPERSONAL_NAME.search(name)


def likely_columns(top: Table, wanted: Sequence[str]) -> set[str]:
    """The columns that a study will probably read, so that one pass over a large file can fetch them all.

    `top` has the file's first rows, and `wanted` the columns that the user has named. A wrong guess costs only time.
    """
    likely = {name for name in top.columns if IDENTIFIER_HEADING.search(name.casefold()) or names_a_count(name)}
    for has_telling_name in (names_a_sample, names_a_test, names_a_time, names_a_unit):
        telling_names = [name for name in top.columns if has_telling_name(name)]
        likely.update(telling_names[:5])
    likely.update(top.columns[:1])

    for name in wanted:
        with suppress(InputError):
            likely.add(top.find(name))
    if not wanted:
        suggestion = suggest_columns(top)
        likely.add(suggestion.outcome)
        likely.update(suggestion.scores[:3])
    return likely
