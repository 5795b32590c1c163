"""A combination's trials, as the first release of format 2 saved them. The patients are synthetic.

That release wrote the file. Its rule was tried under two fits: with -0.8 as a missing code of "a", and then without.
"""

from dataclasses import replace
from pathlib import Path

import cutline
from cutline.files.file_formats import DataFile
from cutline.study import saved
from cutline.study.opening import reopened_study

SAVED = Path(__file__).with_name("saved")
AS_THE_RELEASE_SAID = "Validated on other data (set = test). Before that: Explored on these data"


def released():
    file = DataFile("version-2-combination.csv", (SAVED / "version-2-combination.csv").read_bytes())
    return reopened_study(file, saved.load((SAVED / "version-2-combination.json").read_bytes()))


def with_missing_code(study, code):
    return study.with_score(replace(study.analysis.score("a"), missing=(code,)))


def test_each_fit_opens_with_the_standing_that_it_had():
    study = released()
    earlier, later = study.analysis.record.trials
    assert (earlier.column, earlier.fit) == ("Combined score", "01235542f20e")
    assert (later.column, later.fit) == ("Combined score", "a2954efda62e")
    assert study.standing.text == AS_THE_RELEASE_SAID
    assert study.standing.trial.fit == later.fit

    refitted = with_missing_code(study, "-0.8")
    assert refitted.standing.text == AS_THE_RELEASE_SAID
    assert refitted.standing.trial.fit == earlier.fit


def test_a_fit_that_was_never_tried_has_no_result():
    study = released()
    another_value = study.table.column("a")[2].as_py()
    assert with_missing_code(study, str(another_value)).standing.text == "Explored on these data"


def test_a_column_that_is_named_like_a_fit_keeps_its_name(cohort):
    name = "marker, fit 0123456789ab"
    frame = cohort.rename(columns={"marker": name})
    study = cutline.load(frame, "outcome", name, event="Poor", validate_where="set=test").validated()
    assert saved.load(saved.dump(study.analysis)) == study.analysis
