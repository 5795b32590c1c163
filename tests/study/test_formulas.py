"""Scores that are typed as arithmetic on columns."""

import math

import numpy as np
import pytest
from pytest import approx

import cutline
from cutline.study.scores.formula import Formula, FormulaTerm
from cutline.tables.cell_text import FAILED_FORMULA
from tests.study.ovarian_patients import patients


def test_a_formula_reads_cells_as_scores_and_accounts_for_each_row(run, tmp_path):
    path = tmp_path / "psa.csv"
    path.write_text("y;free PSA;lambda\n1;0,3;3\n0;<0,1;2\n1;1;0\n0;;4\n0;haemolysed;4\n1;2;4\n0;0,2;4\n")
    found = run("evaluate", path, "--outcome", "y", "--formula", "r=free PSA/lambda", "--cutoff", 0.1, "--json")
    assert (found["counts"]["tp"], found["counts"]["tn"]) == (2, 2) and found["formulas"] == {"r": "[free PSA]/lambda"}
    assert {reason: each["rows"] for reason, each in found["rows"]["left_out"].items()} == {
        "the formula is undefined": [4],
        "“free PSA” is missing": [5],
        "“free PSA” is text": [6],
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-a^2 + 2^-1", -3.5),
        ("−12 + 2.38 × LN(a)", -12 + 2.38 * math.log(2)),
        ("(a >= 2) + (a < 2) + max(a, 1, 7)", 8),
        ("a + 9**9**9", math.nan),
        ("min(1 / (a - 2), 5)", math.nan),
        ("ln(a - 2) > 0", math.nan),
    ],
)
def test_arithmetic(text, value):
    assert Formula("f", text).values({FormulaTerm("a"): np.array([2.0])}) == approx([value], nan_ok=True)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "a.real",
        "a if a else a",
        "'x' * 9",
        "a; a",
        "2a",
        "0,5 * a",
        "log(a)",
        "ln(a, a)",
        "3",
        "(a)(a)",
        "1 < a < 3",
        "ln(*a)",
        "a // 2",
        "(" * 999 + "a" + ")" * 999,
        "-" * 3000 + "a",
        "a+" * 3000 + "a",
        "",
    ],
    ids=lambda text: text[:12],
)
def test_only_arithmetic_is_taken(text):
    with pytest.raises(cutline.InputError):
        Formula("f", text)


def test_a_formula_does_not_carry_a_personal_column_into_a_report():
    study = cutline.load(patients().assign(phone=range(5550000, 5550300)), "outcome", "age")
    with pytest.raises(cutline.InputError, match="“phone” could identify patients"):
        cutline.report_html(study.with_formula("f", "phone + 0"))


def test_a_slip_in_a_formula_is_named_and_can_be_mended():
    study = cutline.load(patients(), "outcome", "age")
    for text, words in [("log(age)", "Write ln"), ("age % 2", "cannot hold “%”"), ("agee", "no column “agee”")]:
        with pytest.raises(cutline.InputError, match=words):
            study.with_formula("f", text)
    slip = study.with_formula("f", "age * 20").with_rule(cutline.Rule.cutoff(1000))
    mended = slip.with_formula("f", "age * 2")
    assert mended.counts.scores == approx(2 * study.counts.scores) and not mended.rule_in_hand("f")
    with pytest.raises(cutline.InputError, match="another name"):
        slip.pinned("kept").with_formula("f", "age * 2")


def test_each_fault_of_a_cell_is_named_with_its_column():
    frame = patients().astype({"age": object})
    frame.loc[10:13, "age"] = ["inf", "#DIV/0!", "refused", 999]
    study = cutline.load(frame, "outcome", "f", formula={"f": "age * 2"}, missing=["999"])
    left_out = {reason: len(rows) for reason, rows in study.cases.left_out.items()}
    assert left_out == {
        "“age” is missing": 6,
        "“age” is infinite": 1,
        f"“age” is {FAILED_FORMULA}": 1,
        "“age” is text": 1,
        "“age” is a missing code": 1,
    }
