"""A later period against the totals of earlier ones. All patients are synthetic."""

import json

import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency

import cutline
from cutline import metrics as m
from cutline.analyses.check.review import is_worth_opening_on, review_view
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


def test_the_saved_totals_hold_no_patient(run, files):
    review(run, files, "q2.csv")
    text = (files / "a.json").read_text("utf-8")
    assert len(json.loads(text)["analysis"]["record"]["reviews"]) == 2
    assert "MRN" not in text
    assert len(text) < 10_000


def test_a_period_that_is_run_again_or_corrected_counts_once(run, files):
    first = review(run, files, "q2.csv")
    assert review(run, files, "q2.csv") == first
    pd.read_csv(files / "q2.csv")[5:].to_csv(files / "corrected.csv", index=False)
    assert len(review(run, files, "corrected.csv", "--patients", "same")["earlier"]) == 1
    assert [period["cases"] for period in review(run, files, "q3.csv")["earlier"]] == [900, 895]


def test_a_bad_file_leaves_the_analysis_as_it_was(run, files):
    before = (files / "a.json").read_bytes()
    quarter(2).drop(columns="risk").to_csv(files / "bad.csv", index=False)
    assert "risk" in run("review", files / "bad.csv", "--analysis", files / "a.json", refused=True)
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
    assert "700 cases dated after 2026-06-27" in run("review", tmp_path / "all.csv", "--analysis", tmp_path / "a.json")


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
