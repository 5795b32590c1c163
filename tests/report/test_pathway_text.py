"""A paper's text is true of a rule with a band for each group and then a second test. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import words
from cutline.report.paper.methods_text import methods_section
from cutline.report.paper.results_text import results_section


@pytest.fixture(scope="module")
def patients():
    """Everyone has the first test and an outcome. The first 30 have no sex on record."""
    random = np.random.default_rng(8)
    event = random.random(600) < 0.3
    sex = np.where(np.arange(600) < 30, "", random.choice(["F", "M"], 600))
    return pd.DataFrame(
        {"event": event, "first": random.normal(2 * event), "second": random.normal(2 * event), "sex": sex}
    )


def pathway(frame):
    study = cutline.load(frame, "event", "first").with_groups("sex", {"F": (0, 1.5), "M": (0.5, 2)})
    return study.with_second_test("second", 1)


def text_of(section):
    return " ".join(note.text for note in section.parts)


def test_the_methods_say_which_test_nobody_lacked_and_who_was_equivocal(patients):
    text = text_of(methods_section(pathway(patients.assign(second=patients.second.where(patients.index % 5 > 0)))))
    assert "No eligible participant lacked a result of “first” or an outcome." in text
    assert "Results to which the whole rule could give no call were reported as equivocal" in text
    assert "Discrimination by “first” alone was measured" in text
    assert "Each interval was taken at an effective sample size" in text


def test_the_results_name_the_sensitivity_that_counts_equivocal_results_as_positive(patients):
    low = patients.sex.map({"F": 0, "M": 0.5})
    high = patients.sex.map({"F": 1.5, "M": 2})
    is_between = (patients["first"] > low) & (patients["first"] < high)
    is_negative = (patients["first"] <= low) | (is_between & (patients.second < 1))
    not_missed = words.percent((~is_negative)[patients.event].mean())
    assert f"With equivocal results included, rule-out sensitivity was {not_missed} (" in text_of(
        results_section(pathway(patients))
    )
