import csv

import pytest
from pytest import approx
from sklearn.metrics import recall_score, roc_auc_score

import cutline
from tests import slow

COLUMNS = ("--outcome", "outcome", "--event", "Poor", "--score", "marker")


def counts(frame, rule, score="marker", lower=False):
    return vars(slow.matrix(frame.outcome == "Poor", frame[score], rule, lower))


def test_the_command_and_the_library_give_the_rows_own_counts(run, cohort, cohort_file):
    printed = run("evaluate", cohort_file, *COLUMNS, "--band", 1.02, 2.5, "--strict", "both", "--json")
    rule = cutline.Rule(1.02, 2.5, True, True)
    assert printed["counts"] == counts(cohort, rule)
    assert printed["rule"]["text"] == "Negative if marker < 1.02, positive if > 2.5, equivocal between"
    assert printed["cautions"] == []
    assert printed == cutline.evaluate(cutline.load(cohort, "outcome", "marker", event="Poor").with_rule(rule)) | {
        "rows": printed["rows"]
    }


def test_a_band_is_never_printed_alone(run, cohort_file):
    text = run("evaluate", cohort_file, *COLUMNS, "--choose", "sensitivity=0.9,specificity=0.9")
    for words in (
        "Equivocal",
        "Reportable events",
        "how equivocals count",
        "With and without",
        "Safer: 95% sure",
        "400 of 400 rows",
    ):
        assert words in text
    assert text.index("Rule-out sensitivity") < text.index("Among the")


def test_the_direction_is_noticed_but_not_flipped(run, cohort_file):
    printed = run("evaluate", cohort_file, *COLUMNS, "--lower-is-event", "marker", "--json")
    assert printed["curve"]["auc"]["value"] < 0.5 and "worse than chance" in printed["cautions"][0]


def test_bootstrap_bounds_are_absent_until_asked_for(run, cohort_file):
    plain, asked = (
        run("evaluate", cohort_file, *COLUMNS, "--resamples", 50, "--json", *more) for more in ([], ["--intervals"])
    )
    assert plain["measures"]["kappa"]["low"] is None
    assert asked["measures"]["kappa"]["low"] < plain["measures"]["kappa"]["value"] < asked["measures"]["kappa"]["high"]


def test_a_rule_is_chosen_on_development_rows_and_judged_unchanged(run, cohort, cohort_file, tmp_path):
    train, test = (cohort[cohort["set"] == name] for name in ("train", "test"))
    train.to_csv(tmp_path / "train.csv", index=False)
    test.to_excel(tmp_path / "test.xlsx", index=False)
    split = run("evaluate", cohort_file, *COLUMNS, "--choose", "youden", "--validate-where", "set=test", "--json")
    files = run(
        "evaluate",
        tmp_path / "train.csv",
        *COLUMNS,
        "--choose",
        "youden",
        "--validate",
        tmp_path / "test.xlsx",
        "--json",
    )
    rule = cutline.load(train, "outcome", "marker", event="Poor").with_goal("youden").rule
    for printed in (split, files):
        assert (printed["counts"], printed["validation"]["counts"]) == (counts(train, rule), counts(test, rule))
        assert "where it had no target" in printed["rule"]["origin"] and printed["validation"]["verdict"] == "no target"


def test_a_second_file_with_other_codes_is_a_question(run, tmp_path):
    (tmp_path / "a.csv").write_text("outcome,x\n0,1\n1,2\n")
    (tmp_path / "b.csv").write_text("outcome,x\n1,1\n2,2\n")
    arguments = ("evaluate", tmp_path / "a.csv", "--outcome", "outcome", "--score", "x", "--validate")
    assert "Which value" in run(*arguments, tmp_path / "b.csv", refused=True)
    assert "other patients" in run(*arguments, tmp_path / "a.csv", refused=True)


def test_groups_and_folds_keep_those_with_one_class(run, cohort, tmp_path):
    frame = cohort.assign(site=cohort.site.mask((cohort.index < 30) & (cohort.outcome == "Good"), "Tiny"))
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    arguments = ("evaluate", path, *COLUMNS, "--cutoff", 2, "--group", "site", "--fold", "site")
    printed = run(*arguments, "--json")
    each = [
        recall_score(rows.outcome == "Poor", rows.marker >= 2) for name, rows in frame.groupby("site") if name != "Tiny"
    ]
    assert [group["measures"]["sensitivity"]["value"] for group in printed["groups"].values()] == [*each, None]
    assert printed["folds"]["sensitivity"] == approx(
        {"mean": sum(each) / 2, "sd": abs(each[0] - each[1]) / 2**0.5, "folds": 2}
    )
    assert "no events" in run(*arguments)


def test_scores_are_compared_on_the_cases_that_have_them_all(run, cohort, tmp_path):
    frame = cohort.assign(risk=cohort.risk.mask(cohort.index < 20), reversed=-cohort.marker.mask(cohort.index > 394))
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    scores = ("--score", "risk", "--score", "reversed", "--lower-is-event", "reversed")
    printed = run("compare", path, *COLUMNS, *scores, "--cutoff", 2, "--cutoff", 0.3, "--cutoff", -2, "--json")
    shared = frame.dropna()
    areas = [roc_auc_score(shared.outcome == "Poor", shared[score]) for score in ("marker", "risk")]
    assert printed["cases"] == {
        "used": 375,
        "events": (shared.outcome == "Poor").sum(),
        "prevalence": approx((shared.outcome == "Poor").mean()),
        "excluded": 25,
        "lost_to_pairing": 25,
    }
    assert printed["comparisons"][0]["auc_difference"]["value"] == approx(areas[0] - areas[1])
    assert printed["comparisons"][0]["p_holm"] == approx(min(1, 3 * printed["comparisons"][0]["p"]))
    assert printed["scores"]["reversed"]["counts"] == counts(shared, cutline.Rule.cutoff(2))
    assert "25 are left out because a score is missing" in run("compare", path, *COLUMNS, *scores)


def test_every_row_comes_back_with_its_call_and_formulas_stay_text(run, tmp_path):
    (data := tmp_path / "a.csv").write_text("outcome,score,=name\n0,-1.50,=1+1\n1,2,@x\n0,3,-2+3\n1,,007\n1,9,+A1\n")
    run("evaluate", data, "--outcome", "outcome", "--score", "score", "--band", 1, 3, "--calls", tmp_path / "out.csv")
    assert list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == [
        ["outcome", "score", "'=name", "cutline_row", "cutline_call", "cutline_result"],
        ["0", "-1.50", "'=1+1", "2", "negative", "tn"],
        ["1", "2", "'@x", "3", "equivocal", "equivocal_events"],
        ["0", "3", "'-2+3", "4", "positive", "fp"],
        ["1", "", "007", "5", "", "left out: score is missing"],
        ["1", "9", "'+A1", "6", "positive", "tp"],
    ]


def test_a_files_text_cannot_command_the_terminal(run, tmp_path):
    (data := tmp_path / "a.csv").write_text("outcome,score\na\x1b[2J,1\nb,2\n")
    arguments = ("evaluate", data, "--outcome", "outcome", "--score", "score")
    assert "\x1b" not in run(*arguments, refused=True) + run(*arguments, "--event", "b")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--band", 3, 1], "Swap"),
        (["--cutoff", "nan"], "finite"),
        (["--cutoff", "abc"], "not a number"),
        (["--cutoff", 1, "--choose", "youden"], "only one"),
        (["--prevalence", 8], "0.03 for 3%"),
        (["--choose", "prevalence"], "--probability"),
        (["--where", "site"], "COLUMN=VALUE"),
        (["--group", "patient_id"], "at most 100"),
        (["--resamples", 0], "resamples"),
        (["--score", "risk"], "compare"),
        (["--save", "/no/such/folder/a.json"], "Cannot write"),
        (["--colour"], "--colour"),
    ],
)
def test_bad_input_gets_one_plain_message(run, cohort_file, arguments, cause):
    message = run("evaluate", cohort_file, *COLUMNS, *arguments, refused=True)
    assert cause in message and message.count("\n") == 1


def test_the_data_file_is_never_written_over(run, cohort_file):
    assert "being read" in run("report", cohort_file, *COLUMNS, "--output", cohort_file, refused=True)


@pytest.mark.parametrize(
    ("second", "options", "cause"),
    [
        ("outcome,x,count\n0,0.2,9\n1,0.7,9\n", ["--count", "n"], "no column “n”"),
        ("outcome,x\n0,20\n1,70\n", ["--probability"], "percentages"),
        ("x;outcome\r\n0,9;1\r\n0,1;0\r\n", [], "other patients"),
    ],
)
def test_a_second_file_that_would_mislead_is_refused(run, tmp_path, second, options, cause):
    (tmp_path / "a.csv").write_text("outcome,x,n\n0,0.1,5\n1,0.9,5\n")
    (tmp_path / "b.csv").write_text(second)
    arguments = ("--outcome", "outcome", "--score", "x", "--validate", tmp_path / "b.csv", *options)
    assert cause in run("evaluate", tmp_path / "a.csv", *arguments, refused=True)


def test_patients_in_both_files_are_pointed_out(run, cohort, cohort_file, tmp_path):
    cohort[:50].assign(marker=cohort.marker + 0.001).replace({"Poor": "Bad"}).to_csv(
        part := tmp_path / "part.csv", index=False
    )
    printed = run("evaluate", cohort_file, *COLUMNS, "--validate", part, "--validate-event", "Bad", "--json")
    assert "50 validation rows have an identifier" in printed["cautions"][0]


def test_every_compared_score_gets_its_cautions(run, tmp_path):
    (data := tmp_path / "a.csv").write_text("outcome,a,b\n0,1,1\n1,2,#NUM!\n1,3,3\n0,2,2\n1,2,clotted\n")
    arguments = ("compare", data, "--outcome", "outcome", "--score", "a", "--score", "b")
    assert "formula failed in 1 cell of “b”" in run(*arguments, "--json")["cautions"][0] and "6 (“clotted”)" in run(
        *arguments
    )


def test_the_sweep_starts_from_the_very_rule(run, cohort, cohort_file):
    printed = run(
        "evaluate", cohort_file, *COLUMNS, "--cutoff", cohort.marker[0], "--strict", "positive", "--sweep", "--json"
    )
    assert printed["sweep"][0]["matrix"] == printed["counts"]


def test_a_report_owns_up_to_a_goal_that_was_not_met(run, cohort_file, tmp_path):
    run("report", cohort_file, *COLUMNS, "--choose", "assured-sensitivity=0.999", "--output", tmp_path / "r.html")
    assert "99.9%, with 95% confidence). The rule as reported falls short of that goal" in (
        tmp_path / "r.html"
    ).read_text("utf-8")


def table(tmp_path, content, name="a.csv"):
    (path := tmp_path / name).write_text(content.replace(" / ", "\n"))
    return path


@pytest.mark.parametrize("rule", [("--cutoff", 0.3), ("--band", 0.2, 0.5)])
def test_the_bootstrap_adds_bounds_and_changes_no_value(run, cohort_file, rule):
    command = ("evaluate", cohort_file, *COLUMNS[:-1], "risk", "--probability", *rule, "--resamples", 30, "--json")
    plain, asked = run(*command), run(*command, "--intervals")
    assert asked["curve"].pop("p") == plain["curve"].pop("p")
    for part in ("curve", "measures"):
        assert [each["value"] for each in asked[part].values()] == approx(
            [each["value"] for each in plain[part].values()]
        )
        assert all(each["low"] is not None for each in asked[part].values() if each["value"] is not None)
    assert asked["curve"]["auc"] == plain["curve"]["auc"]


def test_compare_meets_a_goal_in_the_cases_that_it_reports(run, tmp_path):
    path = table(tmp_path, "y,a,b / 1,1, / 1,9, / 1,8, / 1,7, / 1,6, / 1,2,3 / 1,5,4 / 0,3,1 / 0,4,2")
    command = ("compare", path, "--outcome", "y", "--score", "a", "--score", "b", "--json", "--choose")
    assert [score["counts"]["tp"] for score in run(*command, "sensitivity=0.7")["scores"].values()] == [2, 2]
    assert "falls short" in " ".join(run(*command, "assured-sensitivity=0.99")["cautions"])


def test_edges_are_in_the_scores_own_words_and_units(run, tmp_path):
    grades = (
        "evaluate",
        table(tmp_path, "y,s / 0,2 / 0,3 / 0,4a / 1,4a / 1,4b / 1,5"),
        "--outcome",
        "y",
        "--score",
        "s",
    )
    grades += ("--order", "2,3,4a,4b,5")
    assert "≤ 3, positive if ≥ 5," in run(*grades, "--band", 3, 5, "--json")["rule"]["text"]
    assert "is not among" in run(*grades, "--cutoff", 4, refused=True)
    shares = ("evaluate", table(tmp_path, "y,s / 0,5% / 1,30% / 0,19%", "b.csv"), "--outcome", "y", "--score", "s")
    assert run(*shares, "--cutoff", "20%", "--json")["rule"]["high"] == 20
    assert "plain number" in run(*shares, "--choose", "reportable=80%,centre=20%", refused=True)


def test_validation_has_its_own_calibration_and_the_rest_says_whose_it_is(run, cohort, cohort_file):
    command = ("evaluate", cohort_file, *COLUMNS[:-1], "risk", "--probability", "--validate-where", "set=test")
    test = cohort[cohort["set"] == "test"]
    found = run(*command, "--json")["validation"]["calibration"]["observed_expected"]["value"]
    assert found == approx((test.outcome == "Poor").sum() / test.risk.sum())
    assert f"{found:.3f}" in (text := run(*command)) and "Calibration, in the development cases" in text


def test_a_validation_file_may_have_a_further_outcome(run, cohort_file, tmp_path):
    second = table(tmp_path, "outcome,marker / Poor,3 / Good,1 / lost,2")
    command = ("evaluate", cohort_file, *COLUMNS, "--json", "--validate", second)
    assert "--validate-leave-out" in run(*command, refused=True)
    assert run(*command, "--validate-leave-out", "lost")["validation"]["cases"] == {
        "used": 2,
        "events": 1,
        "prevalence": 0.5,
        "excluded": 1,
    }
    assert "--validate FILE" in run("evaluate", cohort_file, *COLUMNS, "--validate-sheet", "B", refused=True)


def test_rows_with_no_outcome_and_validation_rows_get_their_calls(run, tmp_path):
    path = table(tmp_path, "y,s,set / 0,1,a / 1,9,a / ,6,a / ,4,a / 1,,a / 0,5,b / 1,2,b")
    run(
        "evaluate",
        path,
        "--outcome",
        "y",
        "--score",
        "s",
        "--cutoff",
        5,
        "--validate-where",
        "set=b",
        "--calls",
        out := tmp_path / "o.csv",
    )
    assert [tuple(row[-3:-1]) for row in csv.reader(out.read_text("utf-8-sig").splitlines())][1:] == [
        ("negative", "tn"),
        ("positive", "tp"),
        ("positive", "left out: outcome is missing"),
        ("negative", "left out: outcome is missing"),
        ("", "left out: score is missing"),
        ("positive", "fp"),
        ("negative", "fn"),
    ]


def test_a_saved_analysis_takes_new_validation_options(run, cohort, cohort_file, tmp_path):
    second, saved = table(tmp_path, "outcome,marker / 2,9 / 2,8 / 1,0.1"), tmp_path / "a.json"
    wrong = run(
        "evaluate", cohort_file, *COLUMNS, "--validate", second, "--validate-event", 1, "--save", saved, "--json"
    )
    assert "and the score was below chance" in wrong["rule"]["origin"]
    again = ("evaluate", cohort_file, "--analysis", saved, "--json")
    assert run(*again, "--validate", second, "--validate-event", 2)["validation"]["counts"]["tp"] == 2
    run("evaluate", cohort_file, *COLUMNS, "--validate-where", "set=test", "--save", saved)
    assert "by one column" in run(
        *again, "--validate-where", "set=test", "--validate-where", "site=North", refused=True
    )
    found = run(*again, "--cutoff", 2, "--validate-where", "set=test")
    assert found["validation"]["counts"] == counts(cohort[cohort["set"] == "test"], cutline.Rule.cutoff(2))


def test_a_missed_capacity_is_a_missed_target(run, cohort_file, tmp_path):
    second = table(tmp_path, "outcome,marker / Poor,90 / Good,1")
    found = run("evaluate", cohort_file, *COLUMNS, "--choose", "capacity=0.1", "--validate", second, "--json")
    assert "missed its target" in found["rule"]["origin"] and "called positive is 50.0%" in " ".join(found["cautions"])


def test_a_rule_that_comes_back_to_its_own_data_is_explored_again(run, cohort_file, tmp_path):
    other, saved = table(tmp_path, "outcome,marker / Poor,90 / Good,70"), tmp_path / "a.json"
    run("evaluate", cohort_file, *COLUMNS, "--choose", "youden", "--group", "site", "--save", saved)
    moved = run("evaluate", other, "--analysis", saved, "--patients", "other", "--save", saved, "--json")
    assert moved["rule"]["origin"].startswith("Set on other data") and "same units" in " ".join(moved["cautions"])
    assert run("evaluate", cohort_file, "--analysis", saved, "--json")["rule"]["origin"].startswith("Explored on these")
