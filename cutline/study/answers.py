"""An answer to a question about the data, applied to a study."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from cutline.reading.scores import Score

from .changes import Study


def answered(study: Study, settings: Mapping[str, Any], column: str, in_second: bool = False) -> Study:
    """`column` is the score that was asked about. With `in_second`, the validation file raised the question."""
    of_score = {field.name: settings[field.name] for field in fields(Score) if field.name in settings}
    of_rows = {name: value for name, value in settings.items() if name not in of_score}
    study, cohort = study.with_score(replace(study.analysis.score(column), **of_score)), study.analysis.cohort
    if in_second and cohort:
        return study.changed(cohort=replace(cohort, selection=replace(cohort.selection, **of_rows)))
    return study.with_selection(replace(study.analysis.selection, **of_rows))
