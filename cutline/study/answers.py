"""An answer to a question about the data, applied to a study."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from cutline.cases.cases import Selection
from cutline.cases.filters import parse_filters
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .study import Study

_FOR_BOTH_FILES = {"per_patient", "unverified", "verified_by"}


def answered(study: Study, settings: Mapping[str, Any], column: str, in_second: bool = False) -> Study:
    """`column` is the score that was asked about. With `in_second`, the validation file raised the question.

    A `where` narrows the subset that is in use.
    """
    of_score = {field.name: settings[field.name] for field in fields(Score) if field.name in settings}
    of_rows = {name: value for name, value in settings.items() if name not in of_score}
    study, cohort = study.with_score(replace(study.analysis.score(column), **of_score)), study.analysis.cohort
    if in_second and cohort and not of_rows.keys() & _FOR_BOTH_FILES:
        selection = _changed(cohort.selection, study.second or study.table, of_rows)
        return study.changed(cohort=replace(cohort, selection=selection))
    return study.with_selection(_changed(study.analysis.selection, study.table, of_rows))


def _changed(selection: Selection, table: Table, settings: dict[str, Any]) -> Selection:
    where = selection.where + parse_filters(table, settings.get("where"))
    return replace(replace(selection, **settings), where=where)
