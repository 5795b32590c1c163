"""Every view on the validation cases is that of a plain study of the same rows. All patients are synthetic."""

import csv
import io

import docx
import pytest
from pytest import approx

import cutline
from cutline.analyses import catalogue
from cutline.analyses.check.calibration import calibration_view
from cutline.document.blocks import Chart, Note
from cutline.files.file_formats import DataFile
from cutline.report import called_rows
from cutline.report.report_contents import as_reported, meeting_sections
from cutline.study import saved
from cutline.study.opening import reopened_study
from tests.study.site_patients import TARGET, locked, patients, study_of

RULES = {
    "cutoff": lambda study: study.with_rule(0.3),
    "band": lambda study: study.with_rule((0.2, 0.5)),
    "tiers": lambda study: study.with_rule([0.1, 0.3, 0.6]),
    "groups": lambda study: study.with_groups("sex", {"Female": 0.25, "Male": 0.35}),
    "second test": lambda study: study.with_rule((0.2, 0.5)).with_second_test("marker", 8),
}
REPEATED = (
    "counts",
    "measures",
    "curve",
    "groups",
    "pooled",
    "calibration",
    "decision_curve",
    "post_test",
    "per_group",
)


def in_second_file(frame, **more):
    return study_of(frame[frame.set == "train"], **more).with_cohort(frame[frame.set == "test"])


def held_out(frame, **more):
    return study_of(frame, validate_where="set=test", **more)


@pytest.mark.parametrize("design", [{}, {"weight": "weight"}])
@pytest.mark.parametrize("source", [held_out, in_second_file])
@pytest.mark.parametrize("kind", RULES)
def test_the_validation_side_is_a_plain_study_of_those_rows(kind, source, design):
    frame = patients()
    more = {"group": ["site", "sex"]} | design
    study = RULES[kind](source(frame, **more)).validated(TARGET)
    found = cutline.evaluate(study)["validation"]
    plain = cutline.evaluate(RULES[kind](study_of(frame[frame.set == "test"], **more)))
    assert {key: found.get(key) for key in REPEATED} == {key: plain.get(key) for key in REPEATED}
    assert len(found["groups"]) > 1


def test_follow_up_is_repeated_too():
    frame = cutline.example("follow-up").table
    reading = {"event": "Died", "competing": "Transplanted", "time": "days", "horizon": 365, "probability": True}
    study = cutline.load(frame, "status", "risk_at_1_year", validate_where="sex=Female", rule=0.2, **reading)
    found = cutline.evaluate(study.validated())["validation"]
    plain = cutline.evaluate(frame, "status", "risk_at_1_year", where="sex=Female", rule=0.2, **reading)
    for key in ("counts", "over_time", "calibration"):
        assert found[key] == plain[key]


def test_compared_scores_keep_the_rules_of_development():
    frame = patients()
    study = cutline.load(frame, "outcome", ["risk", "marker"], validate_where="set=test").validated()
    found = cutline.compare(study)["validation"]
    test = frame[frame.set == "test"]
    cutoff = study.rule_of("marker").low
    assert found["scores"]["marker"]["counts"]["tp"] == ((test.marker >= cutoff) & (test.outcome == 1)).sum()
    plain = cutline.compare(test, "outcome", ["risk", "marker"])
    assert found["comparisons"][0]["auc_difference"] == plain["comparisons"][0]["auc_difference"]


def test_a_second_file_has_the_first_files_bands_and_may_lack_a_column():
    frame = patients()
    first = study_of(frame[:600], group=["age", "site"], group_by="tertiles").with_rule(0.3)
    older = frame[600:].assign(age=frame.age + 5)
    result = cutline.evaluate(first.with_cohort(older).validated())
    assert list(result["validation"]["groups"]) == list(result["groups"])

    lacking = first.with_cohort(older.drop(columns="site")).validated()
    assert "groups" not in cutline.evaluate(lacking)["validation"]
    assert "site" in cutline.report_html(lacking, live=False)


def test_the_validation_cases_are_hidden_until_a_rule_is_locked():
    study = held_out(patients()).with_rule(0.3)
    with pytest.raises(cutline.InputError, match="Lock the rule"):
        _ = study.in_validation
    assert "validation" not in cutline.evaluate(study)
    assert not study.validated().with_cohort(patients(1)).is_locked


def test_looking_costs_nothing():
    study = locked()
    catalogue.sections(study.in_both, "report", catalogue.PARTS.keys() - {"ranking", "stability"})
    assert study.in_both.development.analysis == study.analysis
    assert study.in_validation.standing.is_validated


def test_a_rule_that_is_moved_in_view_has_seen_the_validation_cases():
    moved = locked().in_validation.with_rule(0.2).development
    assert moved.standing.text == "Moved while the validation cases were shown"
    judged = moved.validated(TARGET)
    assert not judged.standing.is_validated
    assert "no independent test" in str(cutline.evaluate(judged)["cautions"])
    assert moved.with_rule(0.21).standing.kind == "moved"  # it may be that rule, typed in again
    assert moved.with_rule(0.3).standing.is_validated
    assert moved.with_goal("youden").standing.kind == "explored"
    assert moved.without_cohort().with_cohort(patients(1)).validated(TARGET).standing.is_validated


def test_a_move_in_view_outlasts_a_new_copy_of_the_file_and_a_new_form_of_the_score():
    second = patients(1)
    moved = study_of(rule=0.3).with_cohort(second).validated(TARGET).in_validation.with_rule(0.2).development
    resorted = moved.with_cohort(second.sort_values("age")).validated(TARGET)
    assert not resorted.standing.is_validated
    assert "--patients other" in str(cutline.evaluate(resorted)["cautions"])
    assert moved.with_cohort(patients(2)).with_validation_patients(same=False).validated(TARGET).standing.is_validated

    as_percent = moved.with_formula("percent", "100 * risk")
    assert as_percent.standing.kind == "starting"
    for study in (as_percent.with_rule(20), moved.with_recalibration()):
        assert study.standing.kind == "moved"
    with pytest.raises(cutline.InputError, match="To validate"):
        moved.on_new_period(second).validated(TARGET)


def test_a_move_among_the_development_cases_is_only_another_try():
    study = locked().with_rule(0.2).validated(TARGET)
    assert study.standing.kind == "explored"
    assert cutline.evaluate(study)["validation"]["tries"] == 2


def test_a_move_in_view_is_saved():
    file = DataFile("sites.csv", patients().to_csv(index=False).encode())
    study = held_out(cutline.read(file)).with_rule(0.3).validated(TARGET).in_both.with_rule(0.2)
    assert reopened_study(file, saved.load(saved.dump(study.analysis))).standing.kind == "moved"


def test_risks_that_fail_only_in_validation_are_flagged_beside_the_development_cases():
    study = study_of(recalibrate=True).with_cohort(patients(1, shift=1.2)).validated()
    lead, caution = [block for block in calibration_view(study).blocks if isinstance(block, Note)][:2]
    assert "about right" in lead.text
    assert caution.tone == "caution"
    assert caution.text.startswith("In the validation cases, the predicted risks run too high")


def test_a_report_leads_with_the_validation_cases_and_says_whose_each_section_is():
    study = as_reported(locked(group="site"))
    opening, _, _, verdict, *others = meeting_sections(study)
    area = f"{study.in_validation.areas.auc.value:.3f}"
    assert any(note.text.startswith("In the validation cases") and area in note.text for note in opening.blocks)
    frequencies = study.names.frequencies(study.in_validation.matrix, None)
    assert frequencies != study.names.frequencies(study.matrix, None)
    assert Note(f"In the validation cases: {frequencies}") in opening.blocks
    assert [chart.title for chart in verdict.parts if isinstance(chart, Chart)] == [
        "Validation scores under the rule",
        "ROC curves",
        "Measures and targets",
    ]
    sides = [section.side for section in others if section.side]
    assert sides == sorted(sides, reverse=True)
    assert {section.side for section in others if section.name == "subgroups"} == {"validation", "development"}


def test_downloads_say_whose_cases_they_hold():
    study = locked()
    rows = csv.DictReader(io.StringIO(b"".join(called_rows.calls_csv_parts(study)).decode("utf-8-sig")))
    assert {(row["set"], row["cutline_cases"]) for row in rows} == {("train", "development"), ("test", "validation")}
    names = list(cutline.figures(study, "svg"))
    assert "02-roc-curve-validation.svg" in names
    assert [name[-14:] for name in names if "observed-against" in name] == ["validation.svg", "evelopment.svg"]


def test_a_group_that_is_small_only_in_validation_is_withheld_there():
    frame = patients()
    frame.loc[(frame.site == "West") & (frame.set == "test"), "site"] = "North"
    frame.loc[[0, 3], "site"] = "West"
    sections = meeting_sections(as_reported(held_out(frame, group="site").with_rule(0.3).validated()))
    texts = {section.side: str(section.blocks) for section in sections if section.name == "subgroups"}
    assert "West" in texts["development"]
    assert "West" not in texts["validation"]


def test_files_that_both_count_from_one_are_asked_about():
    first, second = (patients(seed).assign(patient_id=range(1, 901)) for seed in (0, 1))
    study = study_of(first, identifier="patient_id").with_rule(0.3).with_cohort(second).validated(TARGET)
    assert not study.standing.is_validated
    assert "--patients other" in str(cutline.evaluate(study)["cautions"])
    assert study.with_validation_patients(same=False).standing.is_validated
    assert not study.with_validation_patients(same=True).standing.is_validated


def test_files_that_share_no_identifier_are_not_asked_about():
    first, second = (patients(seed).assign(patient_id=[f"{'DV'[seed]}{row}" for row in range(900)]) for seed in (0, 1))
    study = study_of(first, identifier="patient_id", rule=0.3).with_cohort(second).validated(TARGET)
    assert study.standing.is_validated
    assert "--patients" not in str(cutline.evaluate(study)["cautions"])


def test_record_numbers_that_two_files_share_are_not_asked_about():
    first, second = (patients(seed).assign(patient_id=range(70_001, 70_901)) for seed in (0, 1))
    study = study_of(first, identifier="patient_id").with_rule(0.3).with_cohort(second).validated(TARGET)
    assert not study.with_validation_patients(same=False).standing.is_validated


def test_a_published_rule_is_judged_in_the_one_file(run, tmp_path):
    frame = patients()
    frame.to_csv(tmp_path / "a.csv", index=False)
    columns = ("evaluate", tmp_path / "a.csv", "--outcome", "outcome", "--score", "risk", "--cutoff", 0.3)
    result = run(*columns, "--prespecified", "--target", TARGET, "--json")
    assert result["validation"]["verdict"] == "met"
    assert result["validation"]["targets"][0]["found"]["value"] == approx(
        (frame.risk[frame.outcome == 1] >= 0.3).mean()
    )
    assert result["rule"]["origin"].startswith("Validated on these data")
    assert "--prespecified" in run(*columns, "--target", TARGET, refused=True)


def test_a_rule_or_score_of_these_cases_cannot_be_judged_in_them():
    for study in (study_of().with_goal("youden"), study_of(recalibrate=True).with_rule(0.3).prespecified()):
        with pytest.raises(cutline.InputError, match="To validate"):
            study.validated(TARGET)
    judged = study_of().with_rule(0.3).prespecified().validated(TARGET)
    assert not judged.prespecified(False).standing.is_validated


def test_a_published_rules_paper_gives_its_figures_once():
    study = study_of().with_rule(0.3).prespecified().validated(TARGET)
    text = " ".join(line.text for line in docx.Document(io.BytesIO(cutline.report_docx(study))).paragraphs)
    assert text.count("The positive predictive value was") == 1
    assert "The target of sensitivity at least 60% was met" in text
    assert "in the validation set" not in text
