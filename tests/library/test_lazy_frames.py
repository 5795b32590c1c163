"""A lazy frame gives the numbers of the same table given eagerly, or else is refused."""

from dataclasses import replace
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import cutline
from cutline.cells.questions import Question
from cutline.library.engine import frame as engine_frame
from cutline.tables.size_limits import LIMITS
from scripts.lazy_cases import (
    CASES,
    assert_questions_are_asked,
    assert_rounding_keeps_calls,
    assert_same_numbers,
    comparable,
    messy_table,
    plain_table,
)

ENGINES = {"duckdb": duckdb.from_arrow, "polars": lambda table: pl.from_arrow(table).lazy()}


@pytest.fixture(params=ENGINES)
def lazy(request):
    return ENGINES[request.param]


@pytest.fixture
def fetched(monkeypatch):
    """The number of rows of each result that the engine hands over."""
    sizes = []
    fetch = engine_frame._fetch

    def noting(frame):
        table = fetch(frame)
        sizes.append(table.num_rows)
        return table

    monkeypatch.setattr(engine_frame, "_fetch", noting)
    return sizes


@pytest.mark.parametrize("seed", range(len(CASES)))
def test_the_numbers_are_those_of_the_eager_table(seed):
    assert_same_numbers(ENGINES.values(), seed)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_rounding_keeps_every_call_of_a_rule_on_the_grid(lazy, precision):
    assert_rounding_keeps_calls(lazy, precision)


def test_rounding_is_stated_and_spares_codes(lazy):
    table = plain_table(marker=[999.9] * 20 + np.linspace(0, 5, 380).tolist())
    with pytest.raises(Question, match=r"999\.9"):
        cutline.load(lazy(table), "y", "marker", round_scores=0)
    study = cutline.load(lazy(table), "y", "marker", round_scores=0, missing=999.9)
    result = cutline.evaluate(study)
    assert result["rows"]["left_out"] == {"score is a missing code": {"count": 20, "rows": []}}
    assert any("were rounded" in caution for caution in result["cautions"])
    assert "their midpoint" in cutline.report_html(study)


def test_too_many_scores_are_refused_unfetched(lazy, fetched, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 100)
    table = plain_table(marker=np.linspace(0, 1, 400))
    with pytest.raises(cutline.InputError, match=r"over 100 different.*round_scores=3"):
        cutline.load(lazy(table), "y", "marker")
    assert max(fetched) <= 1
    assert cutline.load(lazy(table), "y", "marker", round_scores=1).counts.total == 400


def test_ranges_do_not_multiply_what_is_fetched(lazy, fetched):
    table = messy_table(0)
    cutline.load(lazy(table), "y", "risk", where=["bmi>=25", "seen<2024-01-20"], no_value="bmi=999")
    assert max(fetched) < 100


def test_a_code_inside_a_range_is_asked_about(lazy):
    for where in ("age>=50", "bmi>=25"):
        with pytest.raises(Question, match="holds 999"):
            cutline.load(lazy(messy_table(0)), "y", "risk", where=where)


def test_the_fingerprint_does_not_depend_on_order_or_engine():
    table = messy_table(0)
    backwards = table.take(np.arange(table.num_rows)[::-1])
    frames = [lazy(rows) for lazy in ENGINES.values() for rows in (table, backwards)]
    studies = [cutline.load(frame, "y", "risk", group="site", where="sex=F") for frame in frames]
    assert len({study.table.fingerprint for study in studies}) == 1
    other = cutline.load(duckdb.from_arrow(messy_table(1)), "y", "risk", group="site", where="sex=F")
    assert other.table.fingerprint != studies[0].table.fingerprint


def test_a_count_table_is_summed(lazy):
    counts = pa.array([None, 0, *range(1, 399)])
    table = plain_table(n=counts)
    expected = comparable(cutline.evaluate(table, "y", "risk", count="n"))
    assert comparable(cutline.evaluate(lazy(table), "y", "risk", count="n")) == expected
    for wrong in (-1, 0.5):
        with pytest.raises(cutline.InputError, match=f"whole number of cases, but a row .* “{wrong}"):
            cutline.load(lazy(plain_table(n=[wrong] + [2.0] * 399)), "y", "risk", count="n")


def test_other_columns_are_asked_about(lazy):
    assert_questions_are_asked(lazy)


def test_many_missing_outcomes_are_asked_about(lazy):
    table = plain_table(psa=np.arange(400), biopsy=[None] * 200 + [0, 1] * 100)
    with pytest.raises(Question, match="unverified='ignore'"):
        cutline.load(lazy(table), "biopsy", "risk")
    assert cutline.load(lazy(table), "biopsy", "risk", unverified="ignore").counts.total == 200


@pytest.mark.parametrize(
    "keywords",
    [
        {"time": "x", "horizon": 5},
        {"sample_weight": "x"},
        {"groups": "x"},
        {"at": "x", "event_at": "y"},
        {"tests_in": "x", "values_in": "risk"},
        {"validate_random": 0.3},
        {"combine": True},
        {"unverified": "correct"},
        {"probability": True, "recalibrate": True},
    ],
)
def test_what_needs_rows_is_refused_with_the_way_out(keywords):
    with pytest.raises(cutline.InputError, match="Fetch the rows first"):
        cutline.load(duckdb.from_arrow(plain_table(x=np.arange(400) // 2)), "y", "risk", **keywords)


def test_later_steps_that_need_more_are_refused():
    frame = duckdb.from_arrow(messy_table(0))
    study = cutline.load(frame, "y", "risk", where="sex=F", also="single")
    for step in (
        lambda: study.changed(group="sex"),
        lambda: study.with_groups("site"),
        lambda: study.with_second_test("exact"),
        lambda: study.on_score("exact"),
    ):
        with pytest.raises(cutline.InputError, match="was not fetched"):
            cutline.evaluate(step())
    for step in (
        lambda: cutline.screen(frame, "y"),
        lambda: cutline.screen(study),
        lambda: study.with_random_split(0.3).counts,
        lambda: study.with_combination(["risk", "single"]).counts,
    ):
        with pytest.raises(cutline.InputError, match="Fetch the rows first"):
            step()
    with pytest.raises(cutline.InputError, match="Load it again"):
        cutline.evaluate(study.with_selection(replace(study.analysis.selection, where=())))


def test_either_side_of_a_validation_may_be_lazy(lazy):
    def validation(first, second):
        study = cutline.load(first, "y", "risk", where="sex=f", group="site", also="single")
        study = study.with_rule((0.3, 0.6)).with_second_test("single", 0.5)
        return comparable(cutline.evaluate(study.with_cohort(second).validated("sensitivity=0.5")))

    first = messy_table(0)
    second = messy_table(1).slice(0, 3000)
    expected = validation(first, second)
    assert validation(lazy(first), second) == expected
    assert validation(first, lazy(second)) == expected


def test_patients_on_both_sides_are_asked_about(lazy):
    study = cutline.load(lazy(plain_table(patient_id=np.arange(400))), "y", "risk")
    second = plain_table(900, seed=1, patient_id=np.arange(900) + 400)
    for data in (second, lazy(second)):
        with pytest.raises(Question, match="other_patients=True"):
            study.with_cohort(data)
        assert study.with_cohort(data, other_patients=True).validated().in_validation.counts.total == 900


def test_decimals_and_an_ordered_factor_are_read_as_such():
    grades = pl.Series(["low", "high", "mid", "low"] * 100, dtype=pl.Enum(["low", "mid", "high"]))
    frame = pl.from_arrow(plain_table(dose=[Decimal("0.3"), Decimal("0.7")] * 200)).with_columns(grade=grades)
    expected = comparable(cutline.evaluate(frame, "y", "grade", where="dose>=0.3"))
    assert comparable(cutline.evaluate(frame.lazy(), "y", "grade", where="dose>=0.3")) == expected


def test_a_missing_score_is_asked_for_with_no_offer_to_combine(lazy):
    frame = lazy(pa.table({"died": [0, 1], "risk": [0.2, 0.4]}))
    with pytest.raises(cutline.InputError, match="Name the column that has the score"):
        cutline.load(frame, "died")


def test_an_empty_frame_is_refused(lazy):
    with pytest.raises(cutline.InputError, match="no rows"):
        cutline.load(lazy(plain_table().slice(0, 0)), "y", "risk")


def test_a_report_states_a_filter_unless_its_value_is_rare():
    table = plain_table(ward=["A"] * 200 + ["B"] * 198 + ["Rare"] * 2)
    assert "ward = A" in cutline.report_html(cutline.load(duckdb.from_arrow(table), "y", "risk", where="ward=A"))
    study = cutline.load(duckdb.from_arrow(table), "y", "risk", where={"ward": ["A", "Rare"]})
    assert "ward = (values withheld)" in cutline.report_html(study)


def test_na_among_places_is_not_guessed(lazy):
    with pytest.raises(cutline.InputError, match="a place or a gap"):
        cutline.load(lazy(plain_table(state=["CA", "NY", "TX", "NA"] * 100)), "y", "risk", validate_where="state=CA")
