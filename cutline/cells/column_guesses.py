"""Guess which columns hold the outcome and the scores. The Data page shows each guess in words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError
from cutline.tables.arrow_arrays import spaced
from cutline.tables.cell_text import IDENTIFIER, MISSING, PATIENT, as_text, key, looks_numeric
from cutline.tables.table import Table

from .headings import ROW_NUMBER, names_a_fate, names_a_sample, names_a_test, names_a_time, names_a_unit, words
from .worded_results import meaning

_THE_OUTCOME = re.compile(r"outcome|truth|gold|reference|endpoint|^(y|y true|label|target|actual|obs|observed)$")
_AN_OUTCOME = re.compile(
    r"true|actual|label|target|disease|diagnos|class$|biops|histol|patholog|culture|malignan|cancer|confirmed"
    r"|\b(case|dx|response|responder)\b"
)
_OUTCOME_VALUE = re.compile(r"malignant|benign|dead|died|alive|censored|case|control|diseased|healthy")
_TRAIT = re.compile(
    r"sex|gender|\b(fe)?male\b|smok|alcohol|marital|married|race|ethnic|employ|insur|history|\b(hx|prior|previous)\b"
    r"|meno|treat|\btrt\b|\b(pred\w*|set|split|site|side|fold|arm)\b"
)
_SCORE = re.compile(r"score|prob|pred|risk|marker|result|value|level|rating|^p$")
_NOT_SCORE = re.compile(
    r"^(age|fold|year|n|count|row name|index|column 1|unnamed.*|time|days|months|years)$|date|follow"
)
_MOST_OUTCOMES_OFFERED = 6
_RECORD = re.compile(r"(record|study|case)[\s_.]?(id|no|nr|number)\.?|id")
_IMPERSONAL = re.compile(
    r"^(site|cent(re|er)|hospital|clinic|ward|lab|trial|cohort|batch|fold|arm|case$|study$|sample$)"
)
COUNT = re.compile(
    r"n|nn|counts?|count\(.*\)|cnt|_?freq_?|frequency|tally|anzahl|häufigkeit|effectif"
    r"|((n|no|num|number)[ _.]*(of[ _])?)?(cases|patients|people|subjects|obs)"
)


@dataclass(frozen=True)
class Suggestion:
    """`scores` lists every column that could be one, likeliest first. `groups` are those with few values.
    `other_outcomes` could be the outcome about as well as the one that is guessed.
    """

    outcome: str
    scores: tuple[str, ...]
    groups: tuple[str, ...]
    count: str | None
    other_outcomes: tuple[str, ...] = ()


def _identifies(table: Table, name: str) -> bool:
    """A few values that recur are sites, arms or outcomes, unless the column is named for a patient."""
    cells, plain = table.column(name), name.casefold()
    sample = as_text(spaced(cells, 2000)).drop_null()
    distinct = len(sample.unique())
    if PATIENT.search(plain) or _RECORD.fullmatch(plain):
        return distinct > 2 or 2 * distinct > len(sample)
    return distinct == len(sample) or (distinct >= min(20, len(sample) / 2) and not _IMPERSONAL.search(plain))


def identifier_column(table: Table) -> str | None:
    """A patient's identifier comes before a sample's: it is the one whose repeats matter."""
    named = (name for kind in (PATIENT, IDENTIFIER) for name in table.columns if kind.search(name.casefold()))
    return next((name for name in named if _identifies(table, name)), None)


def _mostly_numbers(cells: list[str]) -> bool:
    """A marker may well be "not detected" in most patients."""
    return 2 * sum(map(looks_numeric, cells)) > sum(not meaning(cell) for cell in cells)


def _numbers_the_rows(cells: list[str], rows: int) -> bool:
    """Whether a sample's cells are whole numbers that never recur, and that count upward or leave few gaps."""
    if len(cells) < 4 or len(set(cells)) < len(cells) or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    numbers = np.array(list(map(int, cells)))
    steps = np.diff(numbers)
    if (steps == 1).mean() >= 0.6 or (len(cells) >= 20 and (steps > 0).all()):
        return True
    return bool(len(cells) >= 10 and rows / 2 <= np.ptp(numbers) <= 1.5 * rows)


def _outcome_hint(name: str, levels: set[str]) -> float:
    """How strongly a column's name, or the words in it, say that it is the outcome. Below 0 they say that it is not."""
    plain = words(name)
    if _TRAIT.search(plain) or levels in ({"m", "f"}, {"male", "female"}):
        return -3
    if _SCORE.search(plain.replace("result", "")):
        return -3
    if _THE_OUTCOME.search(plain):
        return 4.5
    if _AN_OUTCOME.search(plain) or names_a_fate(name) or any(map(_OUTCOME_VALUE.fullmatch, levels)):
        return 2.5
    return -3 if "result" in plain else 0


def _outcome_fit(levels: int) -> float:
    """How well a number of distinct values suits an outcome. A sample of a rare outcome may show only one."""
    if levels in (1, 2):
        return levels + 1
    return 1.5 if 0 < levels <= 5 else -7


def _same_classes(first: list[str], second: list[str]) -> bool:
    """Whether two columns, such as a code and its label, sort the rows alike."""
    return len(first) == len(second) and len(set(zip(first, second, strict=True))) == len({*first}) == len({*second})


def _likely_outcomes(values: dict[str, list[str]]) -> list[str]:
    """The likeliest outcome among these columns' cells, and then the columns that have as good a claim."""
    levels = {name: set(cells) for name, cells in values.items()}
    hints = {name: _outcome_hint(name, levels[name]) for name in values}
    best, *others = sorted(values, key=lambda name: hints[name] + _outcome_fit(len(levels[name])), reverse=True)
    most_levels = 5 if hints[best] > 0 else 2
    rivals = [
        name
        for name in others
        if hints[name] == hints[best] and 2 <= len(levels[name]) <= most_levels
        if not _same_classes(values[name], values[best])
    ]
    return [best, *rivals][:_MOST_OUTCOMES_OFFERED]


def suggest(table: Table) -> Suggestion:
    rows = min(300, 20_000 // len(table.columns))
    starts = range(0, table.rows, max(rows, table.rows // 3))  # a sorted file has one class at each end
    sample = pa.concat_tables([table.cells.slice(start, rows) for start in starts or [0]]).combine_chunks()
    values = {
        name: [cell for cell in map(key, filter(None, as_text(column).to_pylist())) if cell not in MISSING]
        for name, column in zip(table.columns, sample.columns, strict=True)
    }
    distinct = {name: len(set(cells)) for name, cells in values.items()}
    numeric = {name for name, cells in values.items() if _mostly_numbers(cells)}

    def as_score(name: str) -> float:
        plain = name.casefold()
        is_named = bool(_SCORE.search(plain))
        decimals = any("." in cell for cell in values[name])
        fit = 4 * (name in numeric) + 3 * is_named + decimals + (distinct[name] > 2)
        if ROW_NUMBER.search(plain) or (not is_named and _numbers_the_rows(values[name], table.rows)):
            return fit - 7
        if _NOT_SCORE.search(plain) or IDENTIFIER.search(plain) or names_a_time(name) or name in other_outcomes:
            return fit - 4
        return fit

    outcome, *other_outcomes = _likely_outcomes(values)
    worded = {name for name in table.columns if 0 < distinct[name] <= min(12, len(values[name]) - 1)}
    scores = sorted((name for name in table.columns if name in numeric or name in worded), key=as_score, reverse=True)
    best = next((name for name in scores if name != outcome), None)
    counts = (name for name in table.columns if COUNT.fullmatch(name.casefold()) and name in numeric - {best, outcome})
    groups = tuple(name for name in table.columns if 0 < distinct[name] <= 60)
    return Suggestion(outcome, tuple(scores), groups, next(counts, None), tuple(other_outcomes))


def likely_columns(top: Table, wanted: Sequence[str]) -> set[str]:
    """Those that a job on a table with these first rows will probably ask for. A wrong guess costs only time."""
    likely = {name for name in top.columns if IDENTIFIER.search(name.casefold()) or COUNT.fullmatch(name.casefold())}
    for is_telling in (names_a_sample, names_a_test, names_a_time, names_a_unit):
        likely.update([name for name in top.columns if is_telling(name)][:5])
    likely.update(top.columns[:1])
    for name in wanted:
        with suppress(InputError):
            likely.add(top.find(name))
    if not wanted:
        guess = suggest(top)
        likely |= {guess.outcome, *guess.scores[:3]}
    return likely
