"""Every shape gives the numbers of the table with one row for each case. All data are synthetic."""

import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from cutline import InputError
from cutline.cells.questions import Question
from cutline.files.file_formats import DataFile
from cutline.report.called_rows import calls_csv
from cutline.report.paper.methods_text import methods_section
from cutline.study import saved
from cutline.study.opening import reopened_study
from cutline.tables import size_limits

from .kept_tables import (
    AREA,
    ILL,
    LONG,
    OUTCOMES,
    REDCAP,
    SCORES,
    SIDE_BY_SIDE,
    WELL,
    WIDE,
    area,
    csv,
    workbook,
)

CLASSES = {"events_in": "Patients", "non_events_in": "Controls"}
NAMED = {"outcome": "outcome", "score": "CRP"}
SPREAD = NAMED | {"tests_in": "test", "values_in": "value"}
JOIN = NAMED | {"on": "patient_id"}
OUTCOMES_FILE = csv(OUTCOMES, "outcomes.csv")
SHEETS = workbook(Controls=WELL.drop(columns="outcome"), Patients=ILL.drop(columns="outcome").assign(note="x"))


def with_joined(file, joined):
    return DataFile(file.name, file.data, joined=joined)


# The data, the keywords, and words that the methods must have.
SHAPES = {
    "columns": (csv(SIDE_BY_SIDE), CLASSES, "were stacked"),
    "sheets": (SHEETS, CLASSES | {"score": "CRP"}, "were stacked"),
    "single columns": (workbook(Patients=ILL[["CRP"]], Controls=WELL[["CRP"]]), CLASSES, "were stacked"),
    "files": (with_joined(csv(SCORES), OUTCOMES_FILE), JOIN, "were joined"),
    "outcomes first": (with_joined(OUTCOMES_FILE, csv(SCORES)), JOIN, "were joined"),
    "sheet": (workbook(Truth=OUTCOMES, Lab=SCORES), JOIN | {"join": "Truth"}, "were joined"),
    "tests": (csv(LONG), SPREAD, "a row for each test"),
    "tests, joined": (with_joined(csv(LONG.drop(columns="outcome")), OUTCOMES_FILE), SPREAD | JOIN, "were joined"),
    "joined tests": (with_joined(OUTCOMES_FILE, csv(LONG.drop(columns="outcome"))), SPREAD | JOIN, "each test"),
    "records": (csv(REDCAP), NAMED | {"records_in": "record_id"}, "each record"),
    "turned": (csv(WIDE.T, index=True, header=False), NAMED | {"transposed": True}, "transposed"),
    "turned, classes on top": (
        csv(WIDE.drop(columns="patient_id").T, index=True, header=False),
        NAMED | {"transposed": True},
        "transposed",
    ),
    "turned by R, joined": (
        with_joined(
            csv(SCORES.set_index("patient_id").T, "r.txt", index=True, index_label=False, sep="\t"), OUTCOMES_FILE
        ),
        NAMED | {"transposed": True, "on": "sample id=patient_id"},
        "transposed",
    ),
}


def calls(study):
    return pd.read_csv(io.BytesIO(calls_csv(study)), dtype={"patient_id": str})


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_gives_the_plain_tables_numbers_is_saved_and_is_told(shape):
    file, keywords, told = SHAPES[shape]
    study = cutline.load(file, **keywords).with_rule(3.0)
    assert area(study) == approx(AREA) and study.matrix.tp == (ILL.CRP >= 3).sum()
    assert cutline.evaluate(study)["cases"] == cutline.evaluate(WIDE, **NAMED)["cases"]
    assert told in methods_section(study).blocks[0].text

    reopened = reopened_study(file, saved.load(saved.dump(study.analysis)))
    assert reopened.analysis == study.analysis and reopened.matrix.bare == study.matrix.bare


@pytest.mark.parametrize(
    ("frame", "keywords"),
    [
        (SIDE_BY_SIDE, CLASSES),
        (LONG, SPREAD),
        (SCORES, JOIN | {"join": OUTCOMES}),
        (WIDE.set_index("patient_id").T.reset_index(), NAMED | {"transposed": True}),
    ],
)
def test_a_data_frame_is_reshaped_as_a_file_is(frame, keywords):
    assert area(cutline.load(frame, **keywords)) == approx(AREA)


@pytest.mark.parametrize("shape", ["columns", "sheet", "tests", "records", "turned", "sheets"])
def test_a_refusal_names_the_shape_and_its_first_answer_works(shape):
    file, _, _ = SHAPES[shape]
    with pytest.raises(Question) as asked:
        cutline.load(file, **NAMED)
    settings = asked.value.answers[0].settings
    named = {"columns": {}, "sheets": {"score": "CRP"}}.get(shape, NAMED)
    assert area(cutline.load(file, **named, **settings)) == approx(AREA)


def test_counts_of_ratings_are_counts_and_not_scores():
    counts = pd.DataFrame({"rating": [1, 2, 3, 4, 5], "Normal": [33, 6, 6, 11, 2], "Abnormal": [3, 2, 2, 11, 33]})
    with pytest.raises(Question, match="counts of each “rating”") as asked:
        cutline.load(csv(counts), "Abnormal", "rating")
    study = cutline.load(csv(counts), **asked.value.answers[0].settings)
    assert study.counts.total == 109 and area(study) == approx(0.893, abs=5e-4)  # Hanley and McNeil's table


def test_stacked_rows_keep_their_own_numbers_and_get_their_calls_beside_them():
    frame = SIDE_BY_SIDE.astype(object)
    frame.loc[2, "Patients"] = "clotted"
    study = cutline.load(csv(frame), **CLASSES).with_rule(3.0)
    (left_out,) = cutline.evaluate(study)["rows"]["left_out"].values()
    assert (left_out["rows"], left_out["parts"]) == ([4], ["Patients"])
    rows = calls(study)
    assert rows.cutline_row.tolist() == list(range(2, len(frame) + 2))
    assert (rows["cutline_call (Controls)"] == "positive").tolist() == (frame.Controls >= 3).tolist()
    assert rows["cutline_call (Patients)"].count() == len(ILL) - 1


def test_a_column_of_one_sheet_is_no_marker_but_comes_back_in_the_download():
    study = cutline.load(SHEETS, score="CRP", **CLASSES)
    assert "note" not in study.table.columns and calls(study).note.count() == len(ILL)


def test_columns_in_two_units_are_not_stacked():
    units = pd.DataFrame({"Controls": ["mg/L"], "Patients": ["mg/dL"]})
    with pytest.raises(InputError, match="different units"):
        cutline.load(csv(pd.concat([units, SIDE_BY_SIDE])), **CLASSES)


def test_a_join_lists_what_did_not_match_on_both_sides():
    outcomes = pd.concat(
        [OUTCOMES[OUTCOMES.patient_id != "0003"], pd.DataFrame({"patient_id": ["0999"], "outcome": "No"})]
    )
    result = cutline.evaluate(csv(SCORES), **JOIN, join=csv(outcomes, "outcomes.csv"))
    unmatched = {
        rows["part"]: rows["rows"] for rows in result["rows"]["before_reshaping"] if "no match" in rows["what"]
    }
    assert unmatched == {"data.csv": [4], "outcomes.csv": [91]} and result["cases"]["excluded"] == 1


def test_no_report_names_a_patient_who_had_no_match():
    scores, outcomes = (rows.assign(patient_id="MRN77" + rows.patient_id) for rows in (SCORES[:60], OUTCOMES[3:]))
    report = cutline.report_html(cutline.load(scores, **JOIN, join=outcomes))
    assert "had no match" in report and "MRN77" not in report


def test_a_repeat_that_agrees_counts_once_and_one_that_does_not_is_named():
    repeated = pd.concat([OUTCOMES, OUTCOMES[:3].assign(outcome=lambda rows: rows.outcome.str.upper())])
    assert area(cutline.load(SCORES, **JOIN, join=repeated)) == approx(AREA)

    conflicting = pd.concat([OUTCOMES, ILL[OUTCOMES.columns][:1].assign(outcome="No")])
    for first, second in ((SCORES, conflicting), (conflicting, SCORES)):
        with pytest.raises(InputError, match=ILL.patient_id.iloc[0]):
            cutline.load(first, **JOIN, join=second)


def test_two_eyes_may_share_a_joined_score_and_the_patient_is_then_the_unit():
    eyes = pd.concat([OUTCOMES, OUTCOMES[:40].assign(outcome="No")])
    with pytest.raises(Question) as asked:
        cutline.load(eyes, **JOIN, join=SCORES)
    joined = cutline.load(eyes, **JOIN, join=SCORES, **asked.value.answers[0].settings)
    assert joined.areas == cutline.load(eyes.merge(SCORES), **NAMED, identifier="patient_id").areas


def test_lost_leading_zeros_are_asked_about_even_if_some_rows_match():
    numbers = OUTCOMES.assign(patient_id=[name if name == "0001" else str(int(name)) for name in OUTCOMES.patient_id])
    with pytest.raises(Question, match=r"“0002”.*“2”") as asked:
        cutline.load(SCORES, **JOIN, join=numbers)
    assert area(cutline.load(SCORES, **JOIN, join=numbers, **asked.value.answers[0].settings)) == approx(AREA)


def test_a_join_on_two_columns_matches_pandas():
    first = pd.concat([SCORES.assign(eye="L"), SCORES.assign(eye="R", CRP=SCORES.Sodium)])
    second = pd.concat([OUTCOMES.assign(eye="R"), OUTCOMES.assign(eye="L", outcome=OUTCOMES.outcome.to_numpy()[::-1])])
    merged = first.merge(second)
    study = cutline.load(first, **NAMED, join=second, on=["patient_id", "eye"])
    assert area(study) == approx(roc_auc_score(merged.outcome == "Yes", merged.CRP))


def test_a_join_past_the_limit_on_cells_is_refused(monkeypatch):
    monkeypatch.setitem(size_limits.LIMITS, "cells", 300)
    with pytest.raises(InputError, match="360 cells"):
        cutline.load(SCORES, **JOIN, join=OUTCOMES)


def test_each_test_has_its_unit_and_one_in_mixed_units_is_refused():
    mixed = LONG.assign(unit=LONG.unit.mask((LONG.test == "CRP") & (LONG.patient_id < "0010"), "mg/dL"))
    assert cutline.load(mixed, **SPREAD | {"score": "Sodium"}).cases.unit == "mmol/L"
    with pytest.raises(InputError, match="different units: “mg/dL”, “mg/L”"):
        cutline.load(mixed, **SPREAD)


def test_an_outcome_that_differs_within_a_patient_is_refused_by_name():
    slip = LONG.assign(outcome=LONG.outcome.mask((LONG.patient_id == "0007") & (LONG.test == "CRP"), "Maybe"))
    with pytest.raises(InputError, match=r"“outcome” differs.*“0007”"):
        cutline.load(slip, **SPREAD)


@pytest.mark.parametrize(
    ("answer", "by", "keep"), [(0, "taken", "first"), (1, "taken", "last"), (2, "value", "last"), (3, "value", "first")]
)
def test_of_several_results_the_chosen_one_is_taken(answer, by, keep):
    rng = np.random.default_rng(answer)
    rows = pd.concat([LONG] * 3).sample(frac=0.8, random_state=3)
    taken = pd.Timestamp("2024-03-13") + pd.to_timedelta(rng.permutation(2000)[: len(rows)], unit="min")
    rows = rows.assign(value=(rows.value * rng.lognormal(0, 0.5, len(rows))).round(2), taken=taken)
    file = csv(rows.assign(taken=rows.taken.dt.strftime("%m/%d/%Y %I:%M %p")))
    with pytest.raises(Question, match="several results") as asked:
        cutline.load(file, **SPREAD)

    study = cutline.load(file, **SPREAD, **asked.value.answers[answer].settings)
    kept = rows[rows.test == "CRP"].sort_values(by).drop_duplicates("patient_id", keep=keep)
    assert area(study) == approx(roc_auc_score(kept.outcome == "Yes", kept.value))


def test_each_row_of_a_long_export_gets_its_patients_call_and_a_bad_cell_its_own_row():
    rows = LONG.astype({"value": object}).reset_index(drop=True)
    bad = rows.index[rows.test == "CRP"][-1]
    rows.loc[bad, "value"] = "clotted"
    study = cutline.load(csv(rows), **SPREAD).with_rule(3.0)
    assert cutline.evaluate(study)["rows"]["left_out"]["score is text"]["rows"] == [bad + 2]
    downloaded = calls(study).dropna(subset="cutline_call").merge(WIDE, on="patient_id")
    assert len(downloaded) == 178 and ((downloaded.cutline_call == "positive") == (downloaded.CRP >= 3)).all()


def test_an_outcome_that_is_picked_from_several_is_cautioned():
    later = REDCAP.dropna(subset="outcome").assign(outcome="No", redcap_repeat_instrument="visit")
    result = cutline.evaluate(pd.concat([REDCAP, later]), **NAMED, records_in="record_id", which_result="first")
    assert result["curve"]["auc"]["value"] == approx(AREA) and "several values of the outcome" in result["cautions"][0]


@pytest.mark.parametrize("is_reshaped", [True, False])
def test_a_validation_file_takes_the_same_shape_if_it_needs_it(is_reshaped):
    is_early = LONG.patient_id < "0046"
    later = LONG[~is_early] if is_reshaped else WIDE[45:]
    study = cutline.load(csv(LONG[is_early]), **SPREAD).with_rule(3.0).with_cohort(csv(later, "later.csv")).validated()
    assert (
        cutline.evaluate(study)["validation"]["counts"]["tp"] == ((WIDE.outcome == "Yes") & (WIDE.CRP >= 3))[45:].sum()
    )


def test_a_validation_file_is_never_joined_to_the_first_files_outcomes():
    study = cutline.load(csv(SCORES[:45]), **JOIN, join=OUTCOMES_FILE)
    with pytest.raises(InputError, match="second file"):
        study.with_cohort(csv(SCORES[45:], "later.csv"))
    assert study.with_cohort(csv(SCORES[45:], "later.csv"), join=OUTCOMES_FILE).second.has("outcome")
