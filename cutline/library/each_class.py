"""A model of three or more classes: each class judged against the rest, in one table."""

from collections.abc import Callable
from typing import Any

from cutline import words
from cutline.analyses.performance.performance_views import performance_view
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.document.table_cells import Cell, count, with_interval
from cutline.study import Study

from .result_display import Result


def each_class_result(studies: dict[str, Study], result_of: Callable[[Study], Result]) -> Result:
    """The result for each class's study, in a list under "classes". It displays as a row for each class and model."""
    results = {name: result_of(study) for name, study in studies.items()}
    cautions = [f"{name}: {caution}" for name, result in results.items() for caution in result["cautions"]]
    classes: list[dict[str, Any]] = [{"class": name, **result} for name, result in results.items()]
    whole = Result({"classes": classes, "cautions": cautions})

    rows = [_row(name, study.on_score(score)) for name, study in studies.items() for score in _scores(study)]
    vocabulary = next(iter(studies.values())).vocabulary
    header = ["Class", "Positive if", "Cases", *map(vocabulary.heading, ("auc", *vocabulary.chief_measures()))]
    grid = Grid("Each class against the rest", header, rows, text_columns=2)
    notes = [Note("Each class has a rule of its own, so a case can be positive for several, or for none.")]
    notes += [Note(text, "caution") for text in cautions]
    whole.set_display(f"{len(studies)} classes, each against the rest", [Section("Classes", "", [grid, *notes])])
    return whole


def _scores(study: Study) -> tuple[str, ...]:
    return study.analysis.compared or (study.score.column,)


def _row(name: str, study: Study) -> Row:
    result = performance_view.of(study)
    _, positive = study.names.calls(study.rule.thresholds)
    cells: list[Cell] = [name, f"{study.names.score} {positive}", count(result.cases.events)]
    cells.append(with_interval(result.curve["auc"], words.three))
    return Row([*cells, *(with_interval(result.measures[key]) for key in study.vocabulary.chief_measures())])
