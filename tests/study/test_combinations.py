"""Combinations of markers: their model, their cross-validation and their trials."""

import io
import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.markers.ranking_numbers import with_picked
from cutline.cells.questions import Question
from cutline.files.file_formats import DataFile
from cutline.report.called_rows import calls_csv
from cutline.report.paper.methods_text import methods_section
from cutline.report.row_listings import in_cell
from cutline.study import saved
from cutline.study.answers import with_answer
from cutline.study.opening import reopened_study
from cutline.study.renaming import absent_columns, with_columns_renamed
from tests.study.ovarian_patients import patients

MARKERS = ["CA 125", "age", "sex"]
NAME = "Combined score"


def combined(frame, **more):
    return cutline.load(frame, "outcome", MARKERS, combine=True, log=["CA 125"], **more)


def by_hand(printed, frame):
    """The printed formula, as someone with a calculator would read it."""
    intercept, marker, floor, age, sex = (
        float(text.replace(" ", ""))
        for text in re.search(
            r'= 1 / \(1 \+ exp\(-\((\S+) (. \S+) \* ln\(max\(\[CA 125\], (\S+)\)\) (. \S+) \* age (. \S+) \* \(sex == "M"\)\)\)\)',  # noqa: E501
            " ".join(printed.split()),
        ).groups()
    )
    odds = intercept + marker * np.log(np.maximum(frame["CA 125"], floor)) + age * frame.age + sex * (frame.sex == "M")
    return expit(odds).to_numpy()


def test_the_printed_formula_gives_the_validation_scores(run, tmp_path):
    first, second = patients(), patients(2)
    first.loc[10:14, "outcome"] = np.nan
    first.to_csv(tmp_path / "a.csv", index=False)
    scores = [word for name in MARKERS for word in ("--score", name)]
    options = ("--outcome", "outcome", *scores, "--combine", "--log", "CA 125", "--validate-random", 0.3)
    printed = run("evaluate", tmp_path / "a.csv", *options, "--cutoff", 0.4, "--calls", tmp_path / "calls.csv")
    study, rows = combined(first, validate_random=0.3), pd.read_csv(tmp_path / "calls.csv")
    final = study.validation_cases().used | (first.outcome.isna() & first.age.notna())
    expected = by_hand(printed, first)
    assert rows[NAME][final].to_numpy() == approx(expected[final], abs=1e-12)
    assert (np.abs(rows[NAME] - expected)[study.cases.used] > 1e-9).all()
    assert ((rows.cutline_call == "positive") == (rows[NAME] >= 0.4)).all()
    other = study.with_cohort(cutline.read(second)).validation_cases()
    assert other.scores.values == approx(by_hand(printed, second), abs=1e-12, nan_ok=True)
    typed = cutline.load(second, "outcome", "f", formula={"f": cutline.evaluate(study)["combination"]["formula"]})
    assert typed.cases.scores.values == approx(other.scores.values, abs=1e-11, nan_ok=True)


def test_the_model_is_the_ridge_optimum_and_gaps_are_counted():
    frame = patients()
    found = cutline.evaluate(cutline.load(frame, "outcome", ["CA 125", "age"], combine=True))["combination"]
    rows = frame.dropna()
    x, y = rows[["CA 125", "age"]].to_numpy(), rows.outcome.to_numpy()
    z = (x - x.mean(0)) / x.std(0)

    def loss(b):
        odds = b[0] + z @ b[1:]
        return np.logaddexp(0, odds).sum() - y @ odds + b[1:] @ b[1:] / 2

    assert list(found["coefficients"].values()) == approx(minimize(loss, np.zeros(3)).x[1:] / x.std(0), rel=1e-4)
    assert found["gaps"] == {"“age” is missing": 6} and found["rows"] == 294
    assert found["odds_ratios"]["age"]["per"] == "each 10 higher"
    assert found["odds_ratios"]["age"]["ratio"]["value"] == approx(math.exp(10 * found["coefficients"]["age"]))


@pytest.mark.parametrize("design", ["plain", "weights", "patients", "follow-up"])
def test_noise_stays_at_chance(design):
    """A patient's rows are copies, which folds by row would score almost perfectly."""
    areas = []
    for seed in range(25):
        rng, copies = np.random.default_rng(seed), 3 if design == "patients" else 1
        who = np.repeat(np.arange(100), copies)
        more = {
            "weights": {"weights": rng.uniform(0.5, 3, 100)},
            "patients": {"patients": who},
            "follow-up": {"time": rng.exponential(1, 100), "horizon": 1.5},
        }
        sample = m.Sample.of(who < 33, **more.get(design, {}))
        fit = m.combine(sample, rng.normal(size=(100, 10))[who], *np.zeros((2, 10), bool))
        areas.append(m.auc(m.Counts.in_sample(sample, fit.risks, False)).value)
    assert np.mean(areas) == approx(0.5, abs=0.05)


def test_validation_rows_do_not_shape_the_model():
    frame = patients()
    before = combined(frame, validate_random=0.3)
    frame.loc[before.validation_cases().used, "CA 125"] *= 0.01
    after = combined(frame, validate_random=0.3)
    assert np.array_equal(before.counts.scores, after.counts.scores)


def test_designs_through_a_file():
    frame, rng = pd.concat([patients()] * 2, ignore_index=True), np.random.default_rng(0)
    frame = frame.assign(w=rng.uniform(1, 3, 600), days=rng.exponential(np.where(frame.outcome, 80, 400)))
    design = {"weight": "w", "time": "days", "horizon": 200, "validate_random": 0.3}
    for kept in (None, "highest", "first"):
        study = combined(frame, per_patient=kept, **design).with_goal("youden").validated()
        found = cutline.evaluate(study)
        assert found["validation"]["curve"]["auc"]["value"] > 0.6 < found["combination"]["gain"]["auc"]["value"]
    scaled = combined(frame.assign(w=frame.w * 1000), per_patient="first", **design)
    assert scaled.counts.scores == approx(study.counts.scores, abs=1e-5)


def test_separation_is_fitted_and_too_little_is_refused():
    frame = patients()
    study = cutline.load(
        frame.assign(tell=frame.outcome * 2.0 + frame.age / 1000), "outcome", ["tell", "age"], combine=True
    )
    assert study.areas.auc.value == 1 and 0 < study.counts.scores[0] < study.counts.scores[-1] < 1
    for rows, markers, more, words in [
        (frame[:25], MARKERS, {}, "takes at least 10"),
        (frame, ["age", "outcome"], {}, "is the outcome"),
        (frame, ["age", "patient_id"], {}, "identifier"),
        (frame, ["age"], {}, "two to 50"),
        (frame.assign(k=1), ["age", "k"], {}, "the same in all"),
        (frame.assign(age=frame.age - 55.5), MARKERS, {"log": "age"}, "below zero"),
        (frame.assign(n=2), MARKERS, {"count": "n"}, "a row for each case"),
    ]:
        with pytest.raises(cutline.InputError, match=words):
            cutline.load(rows, "outcome", markers, combine=True, **more)


def test_a_refit_is_a_further_try():
    study = combined(patients()).with_cohort(cutline.read(patients(2))).with_rule(cutline.Rule(0.1, 0.1))
    study = study.validated("sensitivity=0.6")
    assert study.standing.is_validated and study.validated().analysis == study.analysis
    refitted = study.with_score(replace(study.analysis.score("age"), missing=("60",)))
    assert (
        not refitted.standing.trial and "“age=60” were treated as missing" in methods_section(refitted).blocks[0].text
    )
    assert cutline.evaluate(refitted.validated())["validation"]["tries"] == 2
    assert refitted.validated().with_score(study.analysis.score("age")).standing.is_validated


def test_commands_on_a_saved_combination(run, tmp_path):
    first, second, analysis = (tmp_path / name for name in ("a.csv", "b.csv", "saved.json"))
    patients().to_csv(first, index=False)
    patients(2).to_csv(second, index=False)
    named = ("--outcome", "outcome", "--score", "age", "--score", "sex", "--combine")
    run("evaluate", first, *named, "--cutoff", 0.3, "--validate", second, "--save", analysis)
    again = ("evaluate", first, "--analysis", analysis, "--validate", second, "--json")
    assert run(*again)["validation"]["tries"] == 1
    assert run(*again, "--missing", "age=60")["validation"]["tries"] == 2
    assert "two to 6" in run("compare", first, *named, refused=True)


def test_a_second_file_is_checked():
    study, second = combined(patients()), patients(2)
    with pytest.raises(cutline.InputError, match="needs other patients"):
        study.with_cohort(cutline.read(patients()[::-1])).validated()
    with pytest.raises(cutline.InputError, match="percentages"):
        study.with_cohort(cutline.read(second.dropna().assign(age=lambda f: f.age.astype(str) + "%"))).validated()
    second.loc[20:22, "sex"] = "X"
    left_out = study.with_cohort(cutline.read(second)).validation_cases().left_out
    assert len(left_out["“sex” has a value that no development case had"]) == 3


def test_a_markers_question_is_answered_for_that_marker():
    frame = patients()
    frame.loc[20:23, "age"] = 999
    study = cutline.load(frame, "outcome", "CA 125").with_combination(MARKERS)
    with pytest.raises(Question) as asked:
        study.cases_of(NAME)
    assert asked.value.answers[0].settings == {"missing": ("age=999",)}
    study = with_answer(study, asked.value.answers[0].settings, NAME)
    assert len(study.cases.left_out["“age” is a missing code"]) == 4
    assert study.analysis.score("age").missing == ("999",) and not study.analysis.score("CA 125").missing


def test_markers_from_a_ranking_carry_what_it_saw():
    frame = patients().assign(noise=np.random.default_rng(0).normal(size=300))
    study = with_picked(cutline.load(frame, "outcome", "age"), tuple(MARKERS)).with_combination(MARKERS)
    assert cutline.evaluate(study)["combination"]["picked"]["by_hand"]
    split = study.with_random_split(0.3).with_goal("youden")
    assert split.standing.kind == "pooled" and with_picked(split, tuple(MARKERS)).standing.kind == "explored"


def test_it_is_a_score_like_any_other():
    frame = patients()
    study = cutline.load(frame, "outcome", "age").with_formula("per year", "CA 125 / age").pinned("ratio")
    study = study.with_combination(["per year", "age", "sex"], ["per year"]).with_goal("youden").pinned("both")
    study = study.changed(compared=(NAME, "per year", "age"), group="sex", decision="both")
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    assert not [
        view.title for view in catalogue.applying(study, "report", catalogue.USUAL_PARTS) if view.refusal(study)
    ]
    assert list(cutline.compare(study)["scores"]) == [NAME, "per year", "age"]
    assert in_cell(study, "fn").blocks[1].header[1] == NAME
    page = cutline.report_html(study)
    assert "10-fold cross-validation" in page and "[CA 125] / age" in page
    again = reopened_study(DataFile("calls.csv", calls_csv(study)), study.analysis)
    assert again.matrix == study.matrix and again.analysis.compared == study.analysis.compared
    assert list(pd.read_csv(io.BytesIO(calls_csv(again))).columns).count(NAME) == 1
    table = cutline.read(frame.rename(columns={"CA 125": "ca"}))
    assert absent_columns(study.analysis, table) == ["CA 125"]
    assert cutline.Study(table, with_columns_renamed(study.analysis, {"CA 125": "ca"})).matrix == study.matrix
    with pytest.raises(cutline.InputError, match="another name"):
        study.with_formula("per year", "age")


@pytest.mark.parametrize(("formula", "expected"), [("egfr > 60", [1, 0, 0, 0]), ("egfr / 2 < 7.5", [0, 0, 0, 1])])
def test_a_result_beyond_a_limit_stays_beyond_it_in_a_formula(formula, expected):
    frame = pd.DataFrame({"ill": [0, 0, 1, 1], "egfr": [">60", "60", "15", "<15"]})
    study = cutline.load(frame, "ill", "egfr").with_formula("flag", formula)
    assert study.cases.scores.values.tolist() == expected
