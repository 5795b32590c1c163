"""Identifiers whose stems may be patients. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.study import saved
from tests.cases.asking import question
from tests.cases.followed_patients import followed


@pytest.mark.parametrize(
    ("column", "pattern", "rows"),
    [("MouseID", "{}_{}", 15), ("id", "P-{}-v{}", 2), ("name", "phon_S{}_{}", 6), ("patient_id", "{}.{}", 3)],
)
def test_identifiers_with_one_stem_may_be_one_patient(column, pattern, rows):
    rng = np.random.default_rng(6)
    patient = np.repeat(np.arange(300, 330), rows)
    frame = pd.DataFrame(
        {"ill": patient % 2, "score": rng.normal(size=330)[patient] + rng.normal(0, 0.1, len(patient))}
    )
    labelled = frame.assign(**{column: [pattern.format(who, place % rows + 1) for place, who in enumerate(patient)]})
    yes, no = question(labelled, "ill").answers
    study = cutline.load(labelled, "ill", "score", **yes.settings)
    assert m.auc(study.counts) == m.auc(cutline.load(frame.assign(id=patient), "ill", "score").counts)
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    held_out = study.with_random_split(0.4).validation_cases().used
    assert set(np.bincount(patient, held_out)) == {0, rows}
    assert cutline.load(labelled, "ill", "score", **no.settings).counts.patients == len(patient)


@pytest.mark.parametrize("pattern", ["P-{number}", "{site}-{within}", "2021_{number}", "S{number}a"])
def test_a_site_or_a_year_in_an_identifier_is_no_patient(pattern):
    names = [pattern.format(number=number, site=number % 6, within=number // 6) for number in range(300)]
    assert cutline.load(followed().drop(columns="days").assign(id=names), "died", "score").counts.is_plain
