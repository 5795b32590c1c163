"""Keeping a random share of the patients for validation."""

import math

import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.files.file_formats import DataFile
from cutline.study import saved
from cutline.study.opening import reopened_study
from tests.study.ovarian_patients import patients


def test_a_random_split_is_stratified_by_patient_and_stays_put():
    frame = pd.concat([patients()] * 2, ignore_index=True)

    def kept(rows, score="CA 125", **more):
        return set(
            rows.patient_id[cutline.load(rows, "outcome", score, validate_random=0.3, **more).validation_cases().used]
        )

    drawn, once = kept(frame), patients()
    for _, rows in once.groupby("outcome"):
        assert rows.patient_id.isin(drawn).sum() == approx(0.3 * len(rows), abs=0.5)
    assert not drawn & set(frame.patient_id[cutline.load(frame, "outcome", "CA 125", validate_random=0.3).cases.used])
    assert kept(frame[::-1]) == drawn != kept(frame, split_seed=2)
    assert kept(frame, "age") == drawn & set(once.dropna().patient_id)
    assert kept(frame, where={"sex": "F"}) == drawn & set(once.patient_id[once.sex == "F"])
    for share in (0, 1, 30, math.nan):
        with pytest.raises(cutline.InputError, match="between 0 and 1"):
            cutline.load(frame, "outcome", "age", validate_random=share)


def test_a_random_split_is_on_the_record():
    frame = patients().drop(columns="patient_id")
    study = cutline.load(frame, "outcome", "age")
    assert study.with_goal("youden").with_random_split(0.3).standing.kind == "pooled"
    first = study.with_random_split(0.3).with_goal("youden").validated()
    assert first.standing.kind == "explored" and saved.load(saved.dump(first.analysis)) == first.analysis
    second = first.with_random_split(0.3, 2)
    assert second.standing.kind == "pooled" and not second.standing.trial
    assert cutline.evaluate(second.with_goal("youden").validated())["validation"]["tries"] == 2
    assert "a random 30% of patients, stratified by outcome, seed 1" in cutline.report_html(first)
    assert (
        reopened_study(DataFile("less.csv", frame[1:].to_csv(index=False).encode()), first.analysis).standing.kind
        == "pooled"
    )
