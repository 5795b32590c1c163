"""An answer to a question about the data, applied to a study."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from cutline.reading.scores import Score

from .changes import Study


def answered(study: Study, settings: Mapping[str, Any], column: str, in_second: bool = False) -> Study:
    """`column` is the score that was asked about. With `in_second`, the validation file raised the question.

    The score's pins take the answer too, and its rule stays unless its numbers now mean something else.
    """
    of_score = {field.name: settings[field.name] for field in fields(Score) if field.name in settings}
    of_rows = {name: value for name, value in settings.items() if name not in of_score}
    entry, cohort = study.entry(column), study.analysis.cohort
    if of_score.keys() & {"order", "decimal"}:
        study = study.with_score(replace(entry.score, **of_score), current=False)
    elif of_score:
        pins = tuple(
            replace(pin, score=replace(pin.score, **of_score)) if pin.score.column == column else pin
            for pin in study.analysis.pins
        )
        study = study.with_entry(replace(entry, score=replace(entry.score, **of_score)), current=False).changed(
            pins=pins
        )
    if of_rows and in_second and cohort:
        return study.with_cohort_read(selection=replace(cohort.selection, **of_rows))
    return study.with_selection(replace(study.analysis.selection, **of_rows)) if of_rows else study
