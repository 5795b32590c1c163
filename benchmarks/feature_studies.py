"""The file and the options of each kind of study whose features are timed. Each takes the number of rows."""

from collections.abc import Sequence

import cutline
from cutline.study import Study, saved
from scripts.harness import CUTLINE

from .alerts import IN_HOURS, TERMS, ward_file
from .other_shapes import join_commands, long_commands
from .synthetic_data import SCRATCH, STUDY_COLUMNS, predictions_file, study_file


def ordinary(rows: int) -> list[object]:
    """The study with many columns."""
    return [study_file(rows), *STUDY_COLUMNS]


def staged(rows: int) -> list[object]:
    """A study whose outcome has seven stages."""
    return [study_file(rows), "--outcome", "grade>=3", "--score", "risk", "--no-follow-up"]


def _saved(study: Study) -> Sequence[object]:
    path = SCRATCH / "analysis.json"
    path.write_bytes(saved.dump(study.analysis))
    return "--analysis", path


def picked(rows: int) -> list[object]:
    """A saved analysis of a marker that was picked from a ranking."""
    study = cutline.load(study_file(rows), "outcome", "risk", no_follow_up=True)
    return [study_file(rows), *_saved(cutline.pick(study, "m11").with_goal("youden"))]


def later_period(rows: int) -> list[object]:
    """A saved analysis, on the file of the period after its own."""
    later = predictions_file(rows, seed=1)
    study = cutline.load(predictions_file(rows), "outcome", "score", probability=True, rule=0.5)
    return [later, *_saved(study.on_new_period(later))]


def alert(rows: int) -> list[object]:
    """Hourly scores, with a window and a snooze."""
    return [ward_file(rows), *IN_HOURS, *TERMS]


def _after_the_command(command: list[object]) -> list[object]:
    return command[len(CUTLINE) + 1 :]


def joined(rows: int) -> list[object]:
    """Scores in one file, and outcomes in another."""
    return _after_the_command(join_commands(rows)[0])


def long_export(rows: int) -> list[object]:
    """A laboratory's export, with a row for each test."""
    return _after_the_command(long_commands(rows)[0])
