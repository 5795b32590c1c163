"""Rules that are made of other rules, against calling each patient by hand. All patients are synthetic."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.report.called_rows import calls_csv
from cutline.study import saved

BANDS = {"Female": (5, 16), "Male": (8, 34)}


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(23)
    infarct = rng.random(900) < 0.3
    sex = rng.choice(["Female", "Male", None], 900, p=[0.48, 0.48, 0.04])
    return pd.DataFrame(
        {
            "outcome": np.where(infarct, "MI", "No"),
            "troponin": rng.lognormal(1.8 + 1.4 * infarct + 0.5 * (sex == "Male"), 0.8).round(1),
            "delta": rng.normal(2 + 4 * infarct, 1.6).round(1),
            "sex": sex,
            "age": np.where(rng.random(900) < 0.05, 999, rng.integers(30, 90, 900)),
            "set": np.where(np.arange(900) % 3, "train", "test"),
        }
    )


def opened(patients, **options):
    return cutline.load(patients, "outcome", "troponin", event="MI", **options)


def pathway(study):
    return study.with_groups("sex", BANDS).with_second_test("delta", 4)


def call_by_hand(patient, bands=BANDS):
    if patient.sex not in bands:
        return None
    low, high = bands[patient.sex]
    if patient.troponin >= high:
        return "positive"
    if patient.troponin <= low:
        return "negative"
    if np.isnan(patient.delta):
        return "equivocal"
    return "positive" if patient.delta >= 4 else "negative"


def matrix_by_hand(patients):
    calls = np.array([call_by_hand(patient) or "equivocal" for patient in patients.itertuples()])
    infarct = (patients.outcome == "MI").to_numpy()
    cells = {}
    for zone in m.CALL_ZONES:
        for cell, in_class in zip(zone.cells, (infarct, ~infarct), strict=True):
            cells[cell] = int((in_class & (calls == zone.name)).sum())
    return m.Matrix(**cells)


def test_groups_a_grey_zone_and_a_second_test_are_one_rule(patients):
    study = pathway(opened(patients))
    assert study.matrix == matrix_by_hand(patients)
    assert study.names.rule(study.rule).endswith("; equivocals are then positive if delta ≥ 4")

    result = cutline.evaluate(study)
    for sex, group in result["per_group"]["groups"].items():
        assert m.Matrix(**group["counts"]) == matrix_by_hand(patients[patients.sex == sex])
    in_band = [low < row.troponin < high for row in patients.itertuples() for low, high in [BANDS.get(row.sex, (0, 0))]]
    assert result["sequence"]["second_tests"] == sum(in_band)


def test_the_order_of_the_steps_makes_no_difference_and_drops_nothing(patients):
    banded = opened(patients).with_rule((5, 16))
    groups_first = banded.with_groups("sex").with_second_test("delta", 4)
    test_first = banded.with_second_test("delta", 4).with_groups("sex")
    assert groups_first.rule == test_first.rule
    assert [part.thresholds.edges for part in test_first.rule.parts] == [(5, 16), (5, 16), (4,)]
    assert test_first.without_groups().without_second_test().rule == banded.rule


def test_tiers_are_refused_and_not_dropped(patients):
    tiered = opened(patients).with_rule([5, 10, 30])
    with pytest.raises(m.InputError, match="Tiers are the same for everyone"):
        tiered.with_groups("sex")
    with pytest.raises(m.InputError, match="follows a cutoff or a band"):
        tiered.with_second_test("delta", 4)


def test_the_pathway_pins_saves_validates_and_reports(patients):
    study = pathway(opened(patients, validate_where="set=test")).pinned("Pathway").validated("sensitivity=0.6")
    reopened = replace(study, analysis=saved.load(saved.dump(study.analysis)))
    assert reopened.analysis == study.analysis

    result = cutline.evaluate(reopened)
    assert m.Matrix(**result["pins"][0]["figures"]["counts"]) == matrix_by_hand(patients[patients.set == "train"])
    held_out = patients[patients.set == "test"]
    assert m.Matrix(**result["validation"]["counts"]) == matrix_by_hand(held_out)
    for target in result["validation"]["targets"][1:]:
        in_group = matrix_by_hand(held_out[held_out.sex == target["group"]])
        assert target["found"]["value"] == approx(in_group.tp / (in_group.tp + in_group.fn))
    assert "equivocals are then positive if delta ≥ 4" in cutline.report_html(reopened, live=False)


def test_the_command_line_gives_the_same_pathway(patients, tmp_path, run):
    patients.to_csv(tmp_path / "patients.csv", index=False)
    options = "--outcome outcome --event MI --score troponin --group sex --then delta --then-cutoff 4 --json"
    bands = ["--cutoff-for", "Female=5..16", "--cutoff-for", "Male=8..34"]
    result = run("evaluate", tmp_path / "patients.csv", *options.split(), *bands)
    assert m.Matrix(**result["counts"]) == matrix_by_hand(patients)


def test_groups_add_up_where_some_stand_in_for_a_lacking_second_result(patients):
    rng = np.random.default_rng(1)
    study = pathway(opened(patients.assign(delta=patients.delta.where(rng.random(900) < 0.7))))
    result = cutline.evaluate(study)
    assert result["sequence"]["lacking"] > 50
    for cell in ("tp", "fp", "fn", "tn"):
        in_groups = sum(group["counts"][cell] for group in result["per_group"]["groups"].values())
        assert in_groups == approx(result["counts"][cell])


def test_a_goal_is_met_in_each_group_with_the_fewest_second_tests(patients):
    goal = "sensitivity=0.85,specificity=0.85"
    study = pathway(opened(patients)).with_compound_goal(goal)
    assert study.standing.meets_goal
    for sex, thresholds in study.rule.by_group.named_rules.items():
        alone = opened(patients, where={"sex": sex}).with_rule((5, 16)).with_second_test("delta", 4)
        assert thresholds == alone.with_compound_goal(goal).rule.thresholds


def test_apply_the_download_and_the_matrix_call_each_row_alike(patients):
    study = pathway(opened(patients))
    by_hand = [call_by_hand(patient) for patient in patients.itertuples()]
    as_typed = patients.assign(sex=patients.sex.str.lower())
    assert study.apply(as_typed.troponin, beside=as_typed).tolist() == by_hand
    assert study.rule.apply(as_typed.troponin, beside=as_typed).tolist() == by_hand
    downloaded = pd.read_csv(io.BytesIO(calls_csv(study)))
    assert downloaded.cutline_call.fillna("").tolist() == [call or "" for call in by_hand]
    assert set(downloaded.cutline_basis) == {"Female", "Male", "second test", "no group"}
    with pytest.raises(m.InputError, match="by name"):
        study.apply(patients.troponin, beside=patients.sex)


def test_apply_gives_no_call_where_the_age_is_a_missing_code(patients):
    study = opened(patients, no_value="age=999").with_groups("age", {"under 60": 10, "60 and over": 20}, by="60")
    calls = study.apply(patients.troponin, beside=patients.age)
    assert [call is None for call in calls] == (patients.age == 999).tolist()
    assert (calls == "positive").sum() == study.matrix.tp + study.matrix.fp


def test_a_band_from_the_assays_cv_keeps_its_origin_under_a_second_test(patients):
    grey = opened(patients).with_imprecision(16, cv=0.1)
    reflex = grey.with_second_test("delta", 4).with_second_test("delta", 3.5)
    assert reflex.standing.imprecision == grey.standing.imprecision == m.Imprecision(16, cv=0.1)
    assert cutline.evaluate(reflex)["imprecision"] == cutline.evaluate(grey)["imprecision"]
    assert reflex.with_groups("sex", BANDS).standing.imprecision is None


RULES = {
    "cutoff": lambda study: study.with_rule(16),
    "band": lambda study: study.with_rule((5, 16)),
    "tiers": lambda study: study.with_rule([5, 10, 30]),
    "groups": lambda study: study.with_groups("sex", {"Female": 16, "Male": 34}),
    "groups for a goal": lambda study: study.with_groups("sex").with_compound_goal("youden"),
    "either": lambda study: study.with_rule(30).with_second_test("delta", 5, "either"),
    "pathway": pathway,
    "pathway for a goal": lambda study: pathway(study).with_compound_goal("sensitivity=0.85,specificity=0.85"),
}


@pytest.mark.parametrize("kind", RULES)
def test_stability_works_for_every_rule(kind, patients):
    study = RULES[kind](opened(patients, bootstrap=m.Bootstrap(60)))
    result = cutline.stability(study)
    edges = [edge for part in study.rule.first.parts for edge in part.thresholds.edges]
    assert [spread["edge"]["value"] for spread in result["edges"]] == edges
    assert all(spread["edge"]["low"] < spread["edge"]["high"] for spread in result["edges"])
    for key, share in result["shares"].items():
        assert share["apparent"] == approx(m.MEASURES[key](study.matrix).value)
        assert share["out_of_bag"] == approx(share["apparent"], abs=0.06)


def test_each_groups_stability_is_that_of_resampling_its_rows(patients):
    with_sex = patients.dropna(subset="sex").reset_index()
    study = opened(with_sex, bootstrap=m.Bootstrap(300)).with_groups("sex").with_compound_goal("youden")
    infarct = (with_sex.outcome == "MI").to_numpy()
    rng = np.random.default_rng(2)
    accuracies = []
    for _ in range(300):
        drawn = with_sex.iloc[rng.integers(len(with_sex), size=len(with_sex))]
        cutoffs = {}
        for sex, group in drawn.groupby("sex"):
            cutoffs[sex] = m.choose(m.Counts.of(group.outcome == "MI", group.troponin), m.Goal.parse("youden")).rule.low
        is_right = (with_sex.troponin >= with_sex.sex.map(cutoffs)) == infarct
        accuracies.append(is_right.drop(drawn.index).mean())
    accuracy = cutline.stability(study)["shares"]["accuracy"]
    assert accuracy["out_of_bag"] == approx(np.mean(accuracies), abs=0.006)
    assert accuracy["out_of_bag"] < accuracy["in_bag"]
