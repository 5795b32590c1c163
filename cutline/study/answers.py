"""An answer to a question about the data, applied to a study."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from cutline.cases.filters import parse_filters
from cutline.cases.selection import Selection
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.score_cells import Score
from cutline.setting import settings_of
from cutline.tables.shape import Shape
from cutline.tables.table import Table

from .load_keywords import shape_with
from .study import Study

_SCORE_FIELDS = {field.name for field in fields(Score)}
_SHARED_BY_BOTH_FILES = {name for name, setting in settings_of(Selection).items() if setting.in_validation == "shared"}


def with_answer(study: Study, settings: Mapping[str, Any], column: str, in_second: bool = False) -> Study:
    """The study with an answer's settings, which are fields of `Score`, `Selection` or `Shape`.

    `column` is the score that was asked about. With `in_second`, the validation file raised the question.
    """
    if not settings.keys().isdisjoint(settings_of(Shape)):
        shape = study.analysis.proposed_shape or study.table.shape
        return study.changed(proposed_shape=shape_with(shape, settings))
    study = study.changed(proposed_shape=None)
    if "outcome" in settings:
        settings = {**settings, "other_outcomes": ()}
    about_score = {name: value for name, value in settings.items() if name in _SCORE_FIELDS}
    about_rows = {name: value for name, value in settings.items() if name not in _SCORE_FIELDS}
    study = study.with_score(replace(study.analysis.score(column), **about_score))
    cohort = study.analysis.cohort
    if in_second and cohort and _SHARED_BY_BOTH_FILES.isdisjoint(about_rows):
        selection = _with_settings(cohort.selection, study.second or study.table, about_rows)
        return study.changed(cohort=replace(cohort, selection=selection))
    return study.with_selection(_with_settings(study.analysis.selection, study.table, about_rows))


def with_score_apart(study: Study) -> Study:
    """The study on its likeliest other score, if its guessed one has turned out to be the outcome or a time."""
    selection = study.analysis.selection
    taken = {selection.outcome.column, *selection.time_columns, selection.start, selection.end}
    if study.score.column not in taken:
        return study
    others = [column for column in suggest_columns(study.table).scores if column not in taken]
    return study.on_score(others[0]) if others else study


def _with_settings(selection: Selection, table: Table, settings: dict[str, Any]) -> Selection:
    """The selection with these settings. A `where` among them narrows the subset that is in use."""
    where = selection.where + parse_filters(table, settings.get("where"))
    return replace(replace(selection, **settings), where=where)
