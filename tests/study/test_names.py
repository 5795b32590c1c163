"""What the classes, a score and its unit are called."""

from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline.files.file_formats import DataFile
from cutline.report.report_contents import as_reported, meeting_sections
from cutline.report.section_text import as_text
from cutline.study import saved
from cutline.study.opening import reopened_study
from cutline.study.renaming import absent_columns, with_columns_renamed

NAMES = {"event_name": "Cancer", "non_event_name": "Benign", "score_name": ["HE4", "ROMA"], "unit": ["pmol/L", ""]}


@pytest.fixture
def frame(cohort):
    return pd.DataFrame({"TYPE": 1 * (cohort.outcome == "Good"), "m_one": cohort.marker, "m_two": cohort.risk})


@pytest.fixture
def study(frame):
    return cutline.load(frame, "TYPE", ["m_one", "m_two"], event=0, **NAMES).with_rule(cutline.Rule.cutoff(2))


def called(study):
    return study.names.event, study.names.non_event, study.names.axis()


def test_a_report_goes_by_the_names_but_for_its_account_of_the_file(study):
    sections = meeting_sections(
        as_reported(study.changed(prevalence=0.05, parts=("comparison", "ranking", "prevalence")).pinned("a"))
    )
    text = "\n".join(as_text(each) for each in sections if not each.title.startswith(("Methods", "Rows")))
    assert "Positive if HE4 ≥ 2 pmol/L" in text and "HE4 − ROMA" in text and "Cancer" in text and "Benign" in text
    assert "TYPE" not in text and "m_one" not in text and "m_two" not in text
    assert list(cutline.compare(study)["scores"]) == ["m_one", "m_two"]


def test_names_stay_with_their_column_and_their_values(study):
    assert called(study) == ("Cancer", "Benign", "HE4 (pmol/L)")
    assert called(study.on_score("m_two")) == ("Cancer", "Benign", "ROMA")
    selection = study.analysis.selection
    swapped = study.with_selection(replace(selection, outcome=replace(selection.outcome, event=("1",))))
    assert called(swapped)[:2] == ("Benign", "Cancer")
    assert called(study.with_names(event="", score="", unit="")) == ("TYPE = 0", "Benign", "m_one")


def test_a_class_that_gains_another_outcome_loses_its_name(frame):
    frame.loc[:40, "TYPE"] = 2
    study = cutline.load(frame, "TYPE", "m_one", event=0, leave_out=2, event_name="Cancer")
    selection = study.analysis.selection
    wider = replace(selection, outcome=replace(selection.outcome, event=("0", "2"), leave_out=()))
    assert study.with_selection(wider).names.event == "TYPE = 0 or 2"


def test_names_are_saved_and_survive_a_corrected_or_renamed_file(study, frame):
    analysis = saved.load(saved.dump(study.analysis))
    corrected = DataFile("b.csv", frame[5:].to_csv(index=False).encode())
    assert called(reopened_study(corrected, analysis)) == called(study)
    columns = {"TYPE": "dx", "m_one": "he4"}
    other = DataFile("c.csv", frame.rename(columns=columns).to_csv(index=False).encode())
    assert called(reopened_study(other, with_columns_renamed(analysis, columns))) == called(study)
    assert not absent_columns(replace(analysis, compared=()), cutline.read(frame[["TYPE", "m_one"]]))


def test_no_two_things_get_one_name(study):
    assert study.with_names(score="ROMA").names.score == "ROMA (m_one)"
    for names in ({"event": "Benign"}, {"unit": "x" * 25}, {"score": "a\x1bb"}):
        with pytest.raises(cutline.InputError):
            study.with_names(**names)


@pytest.mark.parametrize("kind", ["sav", "dta", "xport"])
def test_variable_labels_name_the_score_and_the_outcome(kind, frame, tmp_path):
    path = tmp_path / f"a.{kind.replace('xport', 'xpt')}"
    getattr(pyreadstat, f"write_{kind}")(frame, path, column_labels=["Benign mass", "Serum HE4 (pmol/L)", None])
    study = cutline.load(path, "TYPE", "m_one", event=0)
    assert called(study) == ("Benign mass = 0", "Benign mass = 1", "Serum HE4 (pmol/L)")
    assert study.names.value(70) == "70 pmol/L" and study.with_names(unit="").names.value(70) == "70"
    assert study.on_score("m_two").names.axis() == "m_two"


def test_a_units_row_gives_units_and_classes(frame):
    text = 'TYPE,m_one,m_two\n"0 = malignant, 1 = benign",(pmol/L),(0-1)\n' + frame.to_csv(index=False, header=False)
    study = cutline.load(DataFile("a.csv", text.encode()), "TYPE", "m_one", event=0)
    assert called(study) == ("malignant", "benign", "m_one (pmol/L)") and study.on_score("m_two").names.unit == ""


def test_the_command_line_names_them_and_reads_a_cutoff_with_its_unit(run, cohort_file):
    given = ("evaluate", cohort_file, "--outcome", "outcome", "--event", "Poor", "--score", "marker")
    text = run(*given, "--score-name", "S100B", "--unit", "µg/L", "--event-name", "Disabled", "--cutoff", "2 µg/L")
    assert "Positive if S100B ≥ 2 µg/L" in text and "Disabled" in text
    assert "for each score" in run(*given, "--unit", "a", "--unit", "b", refused=True)
