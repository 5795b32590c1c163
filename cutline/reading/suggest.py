"""Guess which columns hold the outcome and the scores. The Data page shows each guess in words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from cutline.metrics import InputError

from .arrows import spaced
from .cells import IDENTIFIER, MISSING, PATIENT, as_text, key, looks_numeric
from .table import Table
from .worded import meaning

_OUTCOME = re.compile(
    r"outcome|truth|true|actual|obs|label|target|event|status|dea(d|th)|died|disease|diagnos|^y$|class"
)
_SCORE = re.compile(r"score|prob|pred|risk|marker|result|value|level|rating|^p$")
_NOT_OUTCOME = re.compile(r"sex|gender|pred|^set$|split|site|fold|arm$")
_NOT_SCORE = re.compile(
    r"^(age|fold|year|n|count|row name|index|column 1|unnamed.*|time|days|months|years)$|date|follow"
)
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

    def as_outcome(name: str) -> float:
        plain = name.casefold()
        few = 3 if distinct[name] == 2 else 2 if distinct[name] == 1 else 1.5 if 0 < distinct[name] <= 5 else -5
        return few + 2.5 * bool(_OUTCOME.search(plain)) - 3 * bool(_NOT_OUTCOME.search(plain) or _SCORE.search(plain))

    def as_score(name: str) -> float:
        plain = name.casefold()
        decimals = any("." in cell for cell in values[name])
        unlikely = bool(_NOT_SCORE.search(plain) or IDENTIFIER.search(plain))
        return 4 * (name in numeric) + 3 * bool(_SCORE.search(plain)) + decimals + (distinct[name] > 2) - 4 * unlikely

    outcome = max(table.columns, key=as_outcome)
    words = {name for name in table.columns if 0 < distinct[name] <= min(12, len(values[name]) - 1)}
    scores = sorted((name for name in table.columns if name in numeric or name in words), key=as_score, reverse=True)
    best = next((name for name in scores if name != outcome), None)
    counts = (name for name in table.columns if COUNT.fullmatch(name.casefold()) and name in numeric - {best, outcome})
    groups = tuple(name for name in table.columns if 0 < distinct[name] <= 60)
    return Suggestion(outcome, tuple(scores), groups, next(counts, None))


def likely_columns(top: Table, wanted: Sequence[str]) -> set[str]:
    """Those that a job on a table with these first rows will probably ask for. A wrong guess costs only time."""
    likely = {name for name in top.columns if IDENTIFIER.search(name.casefold()) or COUNT.fullmatch(name.casefold())}
    for name in wanted:
        with suppress(InputError):
            likely.add(top.find(name))
    if not wanted:
        guess = suggest(top)
        likely |= {guess.outcome, *guess.scores[:3]}
    return likely
