"""The SQL and the JSON give the calls that Cutline does."""

import math
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.handover.rule_export import portable_rule, rule_file

from .databases import DATABASES
from .made_up_studies import STUDIES, formula, load, own_calls, patients

FRAME = patients(1)
LATER = patients(2)


def assert_calls(study, frame, expected):
    assert cutline.load_rule(rule_file(study, "rule.json")).apply(frame).tolist() == expected
    query = rule_file(study, "rule.sql").decode()
    for run in DATABASES:
        assert [row["cutline_call"] for row in run(query, frame)] == expected, run.__name__


@pytest.mark.parametrize("kind", STUDIES)
def test_other_patients_get_cutlines_calls(kind):
    study = STUDIES[kind](FRAME)
    expected = own_calls(study, LATER)
    assert len(set(expected) - {None}) > 1
    assert_calls(study, LATER, expected)


@pytest.mark.parametrize("kind", STUDIES)
def test_the_query_passes_its_own_tests_and_they_reach_every_call(kind):
    study = STUDIES[kind](FRAME)
    query = rule_file(study, "rule.sql").decode().replace("\n--|", "\n")
    for run in DATABASES:
        rows = run(query, FRAME)
        assert [row["cutline_call"] for row in rows] == [row["cutline_expected"] for row in rows]
        assert {row["cutline_call"] for row in rows} >= {*own_calls(study, LATER), None}


@pytest.mark.parametrize("kind", ["limits", "ordered words", "second test", "points", "model", "decimal comma"])
def test_a_row_alone_is_called_as_it_is_among_others(kind):
    rule = cutline.load_rule(rule_file(STUDIES[kind](FRAME), "rule.json"))
    rows = LATER[list(rule.columns)].iloc[:80]
    assert [rule.apply(rows.iloc[[place]])[0] for place in range(80)] == rule.apply(rows).tolist()


@pytest.mark.parametrize("seed", range(12))
def test_an_edge_parts_neighbouring_floats(seed):
    rng = np.random.default_rng(seed)
    low, high = sorted((rng.normal(size=2) * 10.0 ** rng.integers(-12, 12)).tolist())
    rule = cutline.Rule(low, high, *(rng.random(2) < 0.5).tolist())
    study = load(FRAME, "long", lower_is_event=["long"] if seed % 2 else []).with_rule(rule)
    scores = [math.nextafter(edge, toward) for edge in (low, high) for toward in (-math.inf, edge, math.inf)]
    assert_calls(study, pd.DataFrame({"long": scores}), study.rule.apply(scores).tolist())


@pytest.mark.parametrize("edge", [249.3702311292828, 0.005635277449936769])
def test_an_edge_that_sqlite_misreads_in_its_shortest_digits(edge):
    scores = [math.nextafter(edge, -math.inf), edge]
    assert_calls(load(FRAME, "long").with_rule(edge), pd.DataFrame({"long": scores}), ["negative", "positive"])


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["whole", "age", "egfr", "risk", "2", "0.1", "3", '(sex == "Male")'])
    shapes = ["({} + {})", "({} - {})", "{} * {}", "{} / {}", "({} >= {})", "({} < {})", "min({}, {})", "max({}, {})"]
    shapes += ["ln({})", "log10({})", "sqrt({})", "abs({})", "-{}", "({}) ^ 2", "({}) ^ (whole / 2)", "exp({} / 999)"]
    return rng.choice(shapes).format(random_formula(rng, depth - 1), random_formula(rng, depth - 1))


def random_study(rng):
    while True:
        study = formula(FRAME, f"risk + {random_formula(rng, 3)}")
        with suppress(cutline.InputError):  # a formula that is undefined for everyone
            if study.counts.total:
                return study


@pytest.mark.parametrize("seed", range(25))
def test_a_random_formula_on_edges_that_patients_have(seed):
    rng = np.random.default_rng(seed)
    study = random_study(rng)
    low, high = sorted(rng.choice(study.counts.scores, 2).tolist())
    study = study.with_rule(cutline.Rule(low, high, *(rng.random(2) < 0.5).tolist()))
    assert_calls(study, FRAME, study.rule.named_calls(study.cases.readings).tolist())


def test_text_that_is_no_number_never_gets_a_call():
    study = STUDIES["limits"](FRAME)
    cells = ["", "e", ".", "-", "1-2", "--5", "1.2.3", "5<", "1e", "<", "12%", "nan", "inf", "2024-01-31", "1e999"]
    numbers = {"4.99": "negative", " 5 ": "equivocal", "< 5": "negative", "+4.1e1": "positive", ">=40": "equivocal"}
    frame = pd.DataFrame({"assay": [*cells, *numbers]})
    assert_calls(study, frame, [None] * len(cells) + list(numbers.values()))


def test_a_risk_off_its_scale_gets_no_call():
    study = load(FRAME, "risk", probability=True).with_rule(0.3)
    assert_calls(study, pd.DataFrame({"risk": [15, -1, 1, np.inf]}), [None, None, "positive", None])


def test_a_table_that_lacks_a_column_is_an_error_and_not_a_call():
    study = STUDIES["groups"](FRAME)
    with pytest.raises(cutline.InputError, match="“sex”"):
        portable_rule(study).apply(FRAME[["trop"]])
    for run in DATABASES:
        with pytest.raises(Exception, match="sex"):
            run(rule_file(study, "rule.sql").decode(), FRAME[["trop"]])
