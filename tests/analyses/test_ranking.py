"""Which columns are ranked, and what follows from picking one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.analyses.markers.ranking_numbers import with_all_answered
from cutline.cases.filters import Filter
from cutline.report import html_report
from cutline.study import saved
from cutline.study.renaming import with_columns_renamed


@pytest.fixture
def panel():
    """Synthetic, and sorted by outcome."""
    rng, event = np.random.default_rng(0), np.arange(120) >= 80
    columns = {f"m{number}": rng.normal(size=120).round(3) for number in range(10)}
    columns["m3"] -= 1.5 * event
    return pd.DataFrame({"outcome": event.astype(int), **columns, "set": ["train", "train", "test"] * 40})


def by_name(found):
    return {each["score"]: each for each in found["ranking"]}


def reasons(found):
    return {each["column"]: each["reason"] for each in found["left_out"]}


def test_what_is_no_marker_is_left_out_with_its_reason(panel, tmp_path, run):
    event = panel.outcome
    panel.assign(
        patient_id=np.arange(120) * 7,
        line=np.arange(120) + 1001,
        before_sorting=np.random.default_rng(1).permutation(120),
        in_class=np.r_[1:81, 1:41],
        seen=pd.date_range("2024-01-01", periods=120).strftime("%d/%m/%Y"),
        day=np.random.default_rng(2).integers(20240101, 20240128, 120),
        recoded=2 - event,
        diagnosis=event.map({0: "benign", 1: "cancer"}),
        stage=panel.m1.where(event == 1),
        constant=4,
        w=1 + event * 2.5,
        site=list("abcd") * 30,
        notes=[f"note {number}" for number in range(120)],
        biopsy=panel.m2 + 9 * event,
        smoker=np.where(panel.m3 < -0.5, "yes", "no"),
    ).to_csv(tmp_path / "a.csv", index=False)
    arguments = ("screen", tmp_path / "a.csv", "--outcome", "outcome", "--weight", "w", "--validate-where", "set=test")
    found = run(*arguments, "--json")
    assert reasons(found) == {
        "set": "a split of the rows",
        "patient_id": "an identifier",
        **dict.fromkeys(("line", "before_sorting", "in_class"), "the rows' numbers"),
        **dict.fromkeys(("seen", "day"), "dates"),
        **dict.fromkeys(("recoded", "diagnosis"), "a copy of the outcome"),
        "stage": "values in one class only",
        "constant": "one value only",
        "w": "the weight",
        "site": "words with no order yet",
        "notes": "not readable as numbers",
    }
    assert [name for name, each in by_name(found).items() if each["likely_leak"]] == ["biopsy"]
    assert by_name(found)["smoker"]["order"] == ["no", "yes"] and not by_name(found)["smoker"]["lower_is_event"]
    assert "m3 is the strongest" in run(*arguments) and "Likely leak: “biopsy”" in found["cautions"][0]


def test_a_column_in_doubt_waits_for_its_answer(panel, tmp_path):
    panel.loc[[0, 1, 100], ["m0", "m3"]] = 999
    panel["m4"] = [f"{1 + number % 7},{100 + number * 37 % 800}" for number in range(120)]
    panel.to_csv(path := tmp_path / "a.csv", index=False)
    found = cutline.screen(path, "outcome")
    assert reasons(found).keys() == {"m0", "m3", "m4"} and "“m0”, “m3”, “m4”" in found["cautions"][0]
    answered = with_all_answered(cutline.load(path, "outcome", "m1"), "999 means no result")
    assert reasons(cutline.screen(answered)).keys() == {"m4"}
    found = cutline.screen(path, "outcome", missing=999, decimal="comma")
    best = found["ranking"][0]
    assert (best["score"], best["cases"], best["missing_events"], best["missing_non_events"]) == ("m3", 117, 1, 2)
    assert not reasons(found)


def test_the_ranking_owes_nothing_to_validation_rows_or_to_the_current_score(panel):
    panel.loc[::5, "m0"] = np.nan
    before = cutline.screen(cutline.load(panel, "outcome", "m0", validate_where="set=test"))
    panel.loc[panel.set == "test", ["m3", "m5"]] = 999
    assert cutline.screen(cutline.load(panel, "outcome", "m1", validate_where="set=test")) == before
    assert by_name(before)["m3"]["cases"] == 80


@pytest.mark.parametrize(
    "design",
    [
        {"weight": "w"},
        {"identifier": "who"},
        {"identifier": "who", "per_patient": "highest"},
        {"identifier": "who", "per_patient": "first", "weight": "w"},
        {"time": "t", "horizon": 5, "identifier": "who"},
        {"count": "k", "identifier": "who", "where": "m0>-1"},
    ],
)
def test_a_marker_opens_with_the_figures_that_the_ranking_gave(panel, design):
    rng = np.random.default_rng(3)
    panel = panel.assign(
        w=rng.lognormal(size=120), who=np.arange(120) // 2, t=rng.exponential(6, 120), k=[1, 2, 4] * 40
    )
    panel.loc[::7, "m3"] = np.nan
    study = cutline.load(panel, "outcome", "m1", **design).changed(bootstrap=cutline.Bootstrap(20))
    for each in cutline.screen(study)["ranking"][:4]:
        opened = cutline.pick(study, each["score"])
        assert cutline.evaluate(opened)["curve"]["auc"] == pytest.approx(each["auc"])
    assert 0.55 < cutline.stability(cutline.pick(study, "m3"), "youden")["auc"]["out_of_bag"] < 0.97


def test_being_picked_is_said_saved_and_reported(panel):
    study = cutline.load(panel, "outcome", "m1").changed(bootstrap=cutline.Bootstrap(50))
    third = cutline.screen(study)["ranking"][2]["score"]
    assert "3rd of 11" in cutline.pick(study, third).standing.text
    picked = cutline.pick(study, "m3").with_goal("youden")
    assert picked.score.lower_is_event and "best of 11" in picked.standing.text
    assert not picked.on_score("m1").standing.picking
    assert saved.load(saved.dump(picked.analysis)) == picked.analysis
    assert with_columns_renamed(picked.analysis, {"m3": "x"}).record.pickings[0].column == "x"
    page = html_report.report(picked)
    assert all(words in page for words in ("Markers</h2>", "as best of 11 markers", "in new patients ("))
    assert "Markers</h2>" not in html_report.report(study, live=False)


def test_rows_that_helped_to_pick_a_marker_cannot_validate_it(panel):
    picked = cutline.pick(cutline.load(panel, "outcome", "m1"), "m3")
    split = picked.with_selection(replace(picked.analysis.selection, held_out=Filter("set", ("test",))))
    assert split.with_goal("youden").standing.kind == "pooled"
    assert cutline.pick(split, "m3").with_goal("youden").standing.kind == "explored"


def test_a_combination_is_not_ranked_and_owes_to_the_picking_of_its_markers(panel):
    study = cutline.load(panel, "outcome", "m1")
    combined = cutline.pick(study, "m3").with_combination(["m3", "m1"])
    assert cutline.screen(combined) == cutline.screen(study)
    assert combined.with_random_split(0.3).with_goal("youden").standing.kind == "pooled"


def test_a_random_split_and_a_repeated_header_are_no_cases(panel, tmp_path, run):
    lines = panel.to_csv(index=False).splitlines()
    (tmp_path / "a.csv").write_text("\n".join([*lines[:50], lines[0], *lines[50:]]))
    found = run("screen", tmp_path / "a.csv", "--outcome", "outcome", "--validate-random", 0.25, "--json")
    assert {each["cases"] for each in found["ranking"]} == {90} and not found["left_out"]


def test_choose_expects_less_of_a_lucky_marker(panel):
    study = cutline.load(panel.drop(columns="m3"), "outcome", "m1").changed(bootstrap=cutline.Bootstrap(200))
    picked = cutline.pick(study, cutline.screen(study)["ranking"][0]["score"])
    named = study.changed(scores=picked.analysis.scores)
    lucky, unaware = (
        cutline.choice(replace(each, resampled=True), "youden")["in_new_patients"] for each in (picked, named)
    )
    assert lucky["sensitivity"] + lucky["specificity"] < unaware["sensitivity"] + unaware["specificity"] - 0.05


def test_a_report_quotes_no_cell_of_a_column_that_was_left_out(panel):
    study = cutline.load(panel.assign(name=[f"Ms Secret{number}" for number in range(120)]), "outcome", "m1")
    page = html_report.report(study.changed(parts=("ranking",)), live=False)
    assert "not readable as numbers" in page and "Secret" not in page


def test_bad_input_is_refused(panel, tmp_path, run):
    panel.assign(outcome=["a", "b", "c"] * 40).to_csv(tmp_path / "a.csv", index=False)
    assert "--outcome" in run("screen", tmp_path / "a.csv", refused=True)
    assert "--event" in run("screen", tmp_path / "a.csv", "--outcome", "outcome", refused=True)
    with pytest.raises(cutline.InputError, match="not among the ranked"):
        cutline.pick(cutline.load(panel, "outcome", "m1"), "outcome")
