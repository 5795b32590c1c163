"""A later period against the totals of earlier ones. All patients are synthetic."""

import json

import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency

import cutline
from cutline import metrics as m
from cutline.analyses.check.review import is_worth_opening_on, review_view
from cutline.analyses.decide.decision import decision_section
from cutline.report.report_contents import as_reported
from cutline.study import saved
from tests.study.site_patients import patients, study_of

COLUMNS = ("--outcome", "outcome", "--score", "risk", "--probability", "--cutoff", 0.3)


def quarter(number, shift=0.0):
    days = pd.to_timedelta([day % 88 for day in range(900)], "D")
    return patients(number, shift=shift).assign(date=pd.Timestamp(2026, 3 * number - 2, 1) + days)


@pytest.fixture
def files(run, tmp_path):
    for number, shift in ((1, 0), (2, 0), (3, 1.2)):
        frame = quarter(number, shift).assign(mrn=[f"MRN{number}{row:05}" for row in range(900)])
        frame.to_csv(tmp_path / f"q{number}.csv", index=False)
    run("evaluate", tmp_path / "q1.csv", *COLUMNS, "--date", "date", "--save", tmp_path / "a.json")
    return tmp_path


def review(run, files, name, *more):
    return run("review", files / name, "--analysis", files / "a.json", "--json", *more)["review"]


def test_one_command_holds_each_period_against_all_before(run, files):
    assert review(run, files, "q2.csv")["changed"] == []
    result = review(run, files, "q3.csv", "--output", files / "q3.html")
    assert [period["name"] for period in result["earlier"]] == ["Jan 2026 to Mar 2026", "Apr 2026 to Jun 2026"]
    assert {"called_positive", "specificity", "observed_expected"} <= set(result["changed"])
    assert {"prevalence", "slope"}.isdisjoint(result["changed"])
    before = pd.concat([quarter(1), quarter(2)])
    assert result["tests"]["called_positive"]["earlier"]["value"] == approx((before.risk >= 0.3).mean())
    assert "this period has changed beyond chance" in (files / "q3.html").read_text("utf-8")


def decided_and_then_moved():
    return study_of(quarter(1), rule=0.3).pinned("Ours").changed(decision="Ours").with_rule(0.6)


def test_the_command_reviews_the_decision_though_another_rule_was_in_view(run, files):
    (files / "a.json").write_bytes(saved.dump(decided_and_then_moved().reviewed().analysis))
    result = review(run, files, "q3.csv")
    assert "called_positive" in result["changed"]
    assert result["tests"]["called_positive"]["now"]["value"] == approx((quarter(3, 1.2).risk >= 0.3).mean())


def test_a_rule_with_no_earlier_totals_is_not_said_to_be_unchanged():
    lead = review_view(decided_and_then_moved().on_new_period(quarter(2))).blocks[0]
    assert lead.text.endswith("this rule cannot be compared. Nothing else has changed beyond chance.")


def test_the_saved_totals_hold_no_patient(run, files):
    review(run, files, "q2.csv")
    text = (files / "a.json").read_text("utf-8")
    assert len(json.loads(text)["analysis"]["record"]["reviews"]) == 2
    assert "MRN" not in text
    assert len(text) < 12_000


def test_a_period_that_is_run_again_or_corrected_counts_once(run, files):
    first = review(run, files, "q2.csv")
    assert review(run, files, "q2.csv") == first
    pd.read_csv(files / "q2.csv")[5:].to_csv(files / "corrected.csv", index=False)
    assert len(review(run, files, "corrected.csv", "--patients", "same")["earlier"]) == 1
    assert [period["cases"] for period in review(run, files, "q3.csv")["earlier"]] == [900, 895]


def test_a_bad_file_leaves_the_analysis_as_it_was(run, files):
    before = (files / "a.json").read_bytes()
    quarter(2).drop(columns="risk").to_csv(files / "bad.csv", index=False)
    assert "needs “risk”" in run("review", files / "bad.csv", "--analysis", files / "a.json", refused=True)
    assert "--analysis" in run("review", files / "q2.csv", refused=True)
    assert (files / "a.json").read_bytes() == before


def test_one_growing_file_is_reviewed_by_its_dates(run, tmp_path):
    pd.concat([quarter(1), quarter(2, shift=1.2)]).to_csv(tmp_path / "all.csv", index=False)
    run("evaluate", tmp_path / "all.csv", *COLUMNS, "--where", "date<2026-04-01", "--save", tmp_path / "a.json")
    result = review(run, tmp_path, "all.csv")
    assert result["period"]["cases"] == result["earlier"][0]["cases"] == 900
    assert "called_positive" in result["changed"]

    pd.concat([quarter(1), quarter(2, shift=1.2), quarter(3)[:700]]).to_csv(tmp_path / "all.csv", index=False)
    result = review(run, tmp_path, "all.csv")
    assert [period["cases"] for period in (*result["earlier"], result["period"])] == [900, 900, 700]
    assert result["period"]["name"] == "Jul 2026 to Sep 2026"
    assert review(run, tmp_path, "all.csv") == result
    printed = run("review", tmp_path / "all.csv", "--analysis", tmp_path / "a.json")
    assert "only the 700 cases that came after them" in printed
    assert "same patients?" not in printed


def test_a_file_that_grows_at_its_end_needs_no_dates():
    first, second = patients(1), patients(2, shift=1.2)
    later = study_of(first, rule=0.3).on_new_period(pd.concat([first, second]))
    alone = study_of(first, rule=0.3).on_new_period(second)
    assert cutline.evaluate(later)["review"]["tests"] == cutline.evaluate(alone)["review"]["tests"]


def test_count_tables_with_the_same_scores_are_separate_periods():
    table = pd.DataFrame({"outcome": [0, 1] * 50, "risk": [step // 2 / 50 for step in range(100)], "n": 5})
    later = study_of(table, count="n", rule=0.3).on_new_period(table.assign(n=[20, 5] * 50))
    assert "prevalence" in cutline.evaluate(later)["review"]["changed"]


@pytest.mark.parametrize("dated", [{}, {"date": "date"}])
@pytest.mark.parametrize("has_grown", [False, True])
def test_a_review_makes_no_other_patients_of_those_that_a_rule_was_chosen_on(has_grown, dated):
    corrected = quarter(1)
    corrected.loc[0, "outcome"] = 1 - corrected.outcome[0]
    later = study_of(quarter(1), **dated).with_goal("sensitivity=0.8")
    later = later.on_new_period(pd.concat([corrected, quarter(2)]) if has_grown else corrected)
    assert bool(review_view.needs(later)) != has_grown
    with pytest.raises(cutline.InputError, match="To validate"):
        later.validated("sensitivity=0.7")


@pytest.mark.parametrize("typo", ["2026-09-25", "2062-05-01", "1926-05-01"])
def test_a_mistyped_date_moves_no_boundary(typo):
    second = quarter(2)
    second.loc[0, "date"] = pd.Timestamp(typo)
    study = study_of(quarter(1), date="date", rule=0.3).on_new_period(second).on_new_period(quarter(3))
    result = cutline.evaluate(study)["review"]
    assert result["period"]["cases"] == 900
    assert result["earlier"][1]["name"] == "Apr 2026 to Jun 2026"


def test_a_file_with_a_periods_dates_takes_its_place_unless_it_has_other_patients(run, files):
    quarter(2, shift=2).to_csv(files / "wrong.csv", index=False)
    assert review(run, files, "wrong.csv")["changed"]
    assert review(run, files, "q2.csv")["changed"] == []
    quarter(3).to_csv(files / "steady.csv", index=False)
    result = review(run, files, "steady.csv")
    assert (len(result["earlier"]), result["changed"]) == (2, [])
    assert len(review(run, files, "q3.csv", "--patients", "other")["earlier"]) == 3


def test_a_later_period_is_not_among_the_earlier_ones(run, files):
    review(run, files, "q3.csv")
    assert [period["name"] for period in review(run, files, "q2.csv")["earlier"]] == ["Jan 2026 to Mar 2026"]


def test_a_reviews_report_opens_on_the_change():
    study = study_of(quarter(1), rule=0.3).with_cohort(patients(9)).validated().on_new_period(quarter(2, shift=1.2))
    notes = [note.text for note in decision_section(as_reported(study)).blocks]
    assert "has changed beyond chance" in notes[1]
    assert "since removed" not in str(notes)


def test_a_share_is_tested_as_in_a_two_by_two_table():
    earlier, later = quarter(1), quarter(2, shift=0.3)
    study = study_of(earlier, rule=0.3).on_new_period(later)
    table = [[(frame.risk >= 0.3).sum(), (frame.risk < 0.3).sum()] for frame in (earlier, later)]
    totals = [m.period_totals(one.counts, study.rule, None).shares[1] for one in (study_of(earlier), study)]
    assert totals[0].p_against(totals[1]) == approx(chi2_contingency(table, False, "log-likelihood").pvalue, rel=0.02)


def test_another_rule_is_compared_only_in_what_does_not_depend_on_it():
    study = study_of(quarter(1), rule=0.3).on_new_period(quarter(2)).with_rule(0.1)
    assert list(cutline.evaluate(study)["review"]["tests"]) == ["prevalence", "observed_expected", "slope"]
    assert "was another" in str(cutline.evaluate(study)["cautions"])


def test_another_subset_has_no_earlier_period():
    study = study_of(quarter(1), rule=0.3).on_new_period(quarter(2))
    assert not review_view.needs(study)
    women = study.with_selection(study_of(quarter(2), where="sex=Female").analysis.selection)
    assert review_view.needs(women)


def test_a_file_that_may_only_be_corrected_is_not_opened_as_a_review():
    analysis = study_of(quarter(1), rule=0.3).reviewed().analysis

    def carried(frame):
        later = study_of(frame)
        return cutline.Study(later.table, analysis).moved_to(later.analysis.source)

    assert not is_worth_opening_on(carried(quarter(1)[3:]))
    assert is_worth_opening_on(carried(quarter(2)).with_patients(same=False))
    assert is_worth_opening_on(carried(quarter(2, shift=1.2)))


def test_a_period_that_was_corrected_after_its_rule_was_set_is_not_called_other_data():
    first = study_of(quarter(1), rule=0.3).with_goal("youden")
    mended = study_of(quarter(1)[3:])
    corrected = cutline.Study(mended.table, first.analysis).moved_to(mended.analysis.source).with_patients(same=True)
    later = study_of(quarter(2))
    moved = cutline.Study(later.table, corrected.reviewed().analysis).moved_to(later.analysis.source)
    result = cutline.evaluate(moved.with_patients(same=False))
    assert len(result["review"]["earlier"]) == 1
    assert "other data" not in str(result["cautions"])


def test_a_later_period_can_fall_short_of_a_target_but_not_of_an_optimum():
    def origin(goal):
        return study_of(quarter(1)).with_goal(goal).on_new_period(quarter(2, shift=-1.2)).standing.text

    assert origin("youden") == "Set on other data (goal: The best balance (Youden's index))"
    assert origin("sensitivity=0.9") == "Set on other data (falls short of the goal: Sensitivity at least 90%)"
