"""What follows from a setting's entry: its flag, its keyword, its check, its renaming and its use in validation."""

import pytest

import cutline
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.cli import commands
from cutline.setting import settings_of
from cutline.study import Study, saved
from cutline.study.analysis import Analysis, Source
from cutline.study.load_keywords import SETTINGS, LoadRequest
from cutline.study.renaming import columns_used, with_columns_renamed
from cutline.tables.shape import Shape

COLUMNS = ("--outcome", "outcome", "--event", "Poor", "--score", "marker")


def option_names(command):
    return {option.name for option in commands.commands[command].params}


def test_no_two_settings_share_a_name():
    owners = (Outcome, Score, Selection, Analysis, LoadRequest, Shape)
    assert sum(len(settings_of(owner)) for owner in owners) == len(SETTINGS)


def test_every_setting_is_a_flag_and_is_in_the_help_of_load():
    assert SETTINGS.keys() <= option_names("evaluate")
    assert all(f"\n    {name}" in cutline.load.__doc__ for name in SETTINGS)


def test_screen_takes_the_settings_for_reading_and_none_for_one_score():
    assert {"event", "missing", "weight", "where", "sheet", "validate_random"} <= option_names("screen")
    assert not {"probability", "order", "combine", "group", "unit", "cutoff"} & option_names("screen")


@pytest.mark.parametrize(
    ("keyword", "message"),
    [
        ("decimal", "The decimal mark is “point” or “comma”, not “x”."),
        ("per_patient", "For each patient, keep the “first”, “last” or “highest”, not “x”."),
        ("loss", "For loss to follow-up, say “unrelated” or “by-score”, not “x”."),
        ("hidden_rows", "For hidden rows, say “use” or “leave-out”, not “x”."),
    ],
)
def test_a_value_that_is_no_choice_is_refused(cohort, keyword, message):
    with pytest.raises(cutline.InputError) as raised:
        cutline.load(cohort, "outcome", "marker", event="Poor", **{keyword: "x"})
    assert raised.value.message == message


@pytest.mark.parametrize("name", [name for name, setting in settings_of(Selection).items() if setting.is_one_column])
def test_a_column_of_a_setting_is_needed_and_follows_a_renaming(name):
    analysis = Analysis(Source("a.csv", ""), Selection(Outcome("y"), **{name: "old"}), (Score("s"),))
    assert columns_used(analysis) == ["y", "s", "old"]
    assert getattr(with_columns_renamed(analysis, {"old": "new"}).selection, name) == "new"


@pytest.mark.parametrize("keyword", ["weight", "count", "verified_by"])
def test_a_formula_is_no_column_for_a_setting(cohort, keyword):
    settings = {keyword: "twice", "formula": "twice=2*risk", "unverified": "correct"}
    with pytest.raises(cutline.InputError, match="“twice”"):
        cutline.load(cohort, "outcome", "marker", event="Poor", **settings)


def test_a_validation_file_keeps_its_weights_when_the_first_files_are_renamed(cohort):
    frame = cohort.assign(w=1 + 2.5 * (cohort.site == "North"))
    first, second = frame[:250], cutline.read(frame[250:])
    study = cutline.load(first, "outcome", "marker", event="Poor", weight="w").with_cohort(second)
    analysis = with_columns_renamed(study.analysis, {"w": "sampling"})
    moved = Study(cutline.read(first.rename(columns={"w": "sampling"})), analysis, second)
    assert moved.validation_cases().selection.weight == "w"
    assert moved.validation_cases().counts.matrix(study.rule) == study.validation_cases().counts.matrix(study.rule)


def test_a_saved_analysis_takes_answers_and_names_the_flag_that_it_refuses(run, cohort_file, tmp_path):
    path = tmp_path / "a.json"
    run("evaluate", cohort_file, *COLUMNS, "--missing", 999, "--save", path)
    again = ("evaluate", cohort_file, "--analysis", path)
    run(*again, "--missing", 998, "--weight", "RISK", "--one-test", "--save", path)
    analysis = saved.load(path.read_bytes())
    assert analysis.scores[0].missing == ("999", "998")
    assert analysis.selection.weight == "risk" and analysis.selection.one_test
    assert run(*again, "--id", "site", refused=True).endswith("Leave out --id.\n")


def test_none_is_no_setting_for_screen(cohort):
    plain = cutline.screen(cohort, "outcome", event="Poor")
    assert cutline.screen(cohort, "outcome", event="Poor", leave_out=None, weight=None) == plain
