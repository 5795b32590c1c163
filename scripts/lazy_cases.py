"""Seeded tables with every awkward kind of cell, and the checks that an engine's counts of them must pass."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pytest

import cutline
from cutline.cells.questions import Question

Engine = Callable[[pa.Table], Any]  # makes a lazy frame of a table

_ROWS = 6000  # so that a continuous column has too many values to list
_ODD_NAME = 'p.1 "*" `x`'
# The outcome, the score and the keywords of each case.
CASES: list[tuple[str, str | list[str], dict[str, Any]]] = [
    ("y", "risk", {"probability": True, "intervals": True}),
    ("sick", "single", {"rule": 0.7, "group": "site", "where": {"SEX": "f"}}),
    ("y", "exact", {"rule": (0.3, 0.7), "where": ["site= north", "site=(missing)"]}),
    ("y", "grade", {"order": "low,mid,high", "where": ["age>=50", "age<90"], "group": "sick"}),
    ("y", "text", {"where": "age>=50", "no_value": "age=999", "lower_is_event": True}),
    ("y", _ODD_NAME, {"where": "bmi>=25.1", "missing": "bmi=999", "group": "cases counted"}),
    ("y", "risk", {"where": ["bmi>20", "bmi<=30.1", "single<=0.7", "exact>0.1"], "group": "age"}),
    ("y", "risk", {"where": "seen<=2024-02-10", "date": "seen", "validate_where": "site=South"}),
    ("y", "risk", {"where": ["written>2024-01-15", "sick=True"], "validate_where": "bmi>27", "real_value": "bmi=999"}),
    ("exact>=0.5", ["risk", "single"], {"where": ["age=60", "age=61.0", "age=70"]}),
    ("y", "twice", {"formula": "twice=2 * risk + single", "where": "single=0.7"}),
]


_TWICE = np.arange(400) // 2
# Columns that must raise a question, and the keywords that answer it. The last is the answer to the last question.
_DOUBTS: list[tuple[dict[str, Any], dict[str, Any]]] = [
    ({"patient_id": _TWICE}, {"identifier": ""}),
    ({"mrn": [f" P{row}" if row % 2 else f"p{row + 1}" for row in range(400)]}, {"identifier": ""}),
    ({"specimen": [f"{row // 2}_{row % 2}" for row in range(400)]}, {"id_part": "whole"}),
    ({"futime": np.arange(400) % 90}, {"no_follow_up": True}),
    ({"n": _TWICE + 1}, {"not_count": ("n",)}),
    ({"analyte": ["CRP", "PCT"] * 200}, {"one_test": True}),
    ({"encounter": _TWICE, "charttime": _TWICE, "event_at": _TWICE}, {"no_follow_up": True, "untimed": True}),
]


def plain_table(rows: int = 400, seed: int = 0, **columns: Any) -> pa.Table:
    """A table of an outcome, a risk with one decimal, and these other columns."""
    rng = np.random.default_rng(seed)
    event = rng.integers(2, size=rows)
    return pa.table({"y": event, "risk": (0.7 * rng.random(rows) + 0.3 * event).round(1), **columns})


def messy_table(seed: int) -> pa.Table:
    """A table with gaps, codes, NaN, odd spellings and names, a few empty rows, and a column of each type."""
    rng = np.random.default_rng(seed)
    event = rng.random(_ROWS) < 0.3

    def score() -> Any:
        return (0.7 * rng.random(_ROWS) + 0.3 * event).round(1)

    def sprinkled(values: Any, *odd: object) -> Any:
        values = values.copy()
        for cell in odd:
            values[rng.random(_ROWS) < 0.01] = cell
        return values

    seen = np.datetime64("2024-01-01", "us") + rng.integers(70 * 86_400, size=_ROWS).astype("timedelta64[s]")
    columns = {
        "y": event.astype(int),
        "sick": event ^ (rng.random(_ROWS) < 0.2),
        "risk": sprinkled(score(), np.nan, np.inf, -0.0),
        "single": sprinkled(score(), np.nan).astype(np.float32),
        "exact": np.array([Decimal(str(value)) for value in score()]),
        "text": sprinkled(score().astype(str).astype(object), "<0.1", "NA", "failed", " 0.50"),
        "grade": rng.choice(["low", "Mid ", "high"], _ROWS),
        _ODD_NAME: score(),
        "cases counted": rng.choice(["a", "b"], _ROWS),
        "site": rng.choice(["North", "North ", "South", "O'Hare", "", "n/a"], _ROWS),
        "sex": rng.choice(["F", " f", "M"], _ROWS),
        "age": sprinkled(rng.integers(20, 100, _ROWS), 999),
        "bmi": sprinkled(rng.normal(26, 4, _ROWS), 999, np.nan, 25.1, 30.1).astype(np.float32),
        "seen": seen,
        "written": seen.astype("datetime64[D]").astype(str),
    }
    is_empty = rng.random(_ROWS) < 0.002
    return pa.table(
        {name: pa.array(values, mask=is_empty | (rng.random(_ROWS) < 0.005)) for name, values in columns.items()}
    )


def comparable(result: Any) -> Any:
    """A result without what a lazy frame cannot have: the numbers of its rows, and the name of a data frame."""
    if isinstance(result, dict):
        is_account = result.keys() == {"count", "rows"}
        return result["count"] if is_account else {key: comparable(value) for key, value in result.items()}
    if isinstance(result, list):
        return [comparable(value) for value in result]
    if isinstance(result, float):
        return float(f"{result:.10g}")
    return result.replace("lazy frame", "data frame") if isinstance(result, str) else result


def assert_same_numbers(engines: Iterable[Engine], seed: int) -> None:
    """Hold each engine's whole result for one of the `CASES` to that of the table itself."""
    table = messy_table(seed)
    outcome, score, keywords = CASES[seed % len(CASES)]
    result_of = cutline.compare if isinstance(score, list) else cutline.evaluate
    expected = comparable(result_of(table, outcome, score, **keywords))
    for lazy in engines:
        result = comparable(result_of(lazy(table), outcome, score, **keywords))
        differing = {key: (value, result.get(key)) for key, value in expected.items() if result.get(key) != value}
        assert result == expected, differing


def assert_rounding_keeps_calls(lazy: Engine, precision: str) -> None:
    """Hold the matrices of rounded scores to those of the scores, on and next to every number with two decimals."""
    rng = np.random.default_rng(0)
    grid = (np.arange(-100, 101) / 100).astype(precision)
    others = rng.uniform(-1, 1, 2000).astype(precision)
    scores = np.concatenate([grid, np.nextafter(grid, 2), np.nextafter(grid, -2), others, [np.nan, np.inf]])
    table = pa.table({"y": rng.integers(2, size=len(scores)), "x": scores.astype(precision)})
    edges = (np.arange(-100, 101) / 100).tolist()
    rules = [cutline.Rule.cutoff(edge, strict) for edge in edges for strict in (False, True)]
    rules += [cutline.Rule(low, high) for low, high in zip(edges, edges[7:], strict=False)]
    for lower_is_event in (False, True):
        unrounded = cutline.load(table, "y", "x", lower_is_event=lower_is_event).counts
        rounded = cutline.load(lazy(table), "y", "x", lower_is_event=lower_is_event, round_scores=2).counts
        assert len(rounded.scores) <= 2 * len(grid) + 1
        assert [rounded.matrix(rule) for rule in rules] == [unrounded.matrix(rule) for rule in rules]


def assert_questions_are_asked(lazy: Engine) -> None:
    """Hold that each column which casts doubt on the rows raises a question, and that its answer is enough."""
    for columns, answers in _DOUBTS:
        table = plain_table(**columns)
        *earlier, last = answers
        with pytest.raises(Question, match=f"{last}="):
            cutline.load(lazy(table), "y", "risk", **{name: answers[name] for name in earlier})
        expected = cutline.load(table, "y", "risk", **answers).matrix
        assert cutline.load(lazy(table), "y", "risk", **answers).matrix == expected
