"""Studies of a lazy frame. What counts cannot serve is refused here, and the rest goes to `engine`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.cases.counted_selection import check_needs_no_rows
from cutline.cases.filters import as_texts, parse_filters, parse_held_out_filter
from cutline.cases.outcome_values import parse_outcome
from cutline.cases.selection import ALERT_TERMS, Selection
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import Score, codes_with_a_column
from cutline.setting import settings_of
from cutline.study import Study, loading
from cutline.study.analysis import Analysis
from cutline.study.load_keywords import COLUMN_KEYWORDS, LoadRequest, field_values
from cutline.study.scores.formula import Formula
from cutline.tables.counting import FETCH_THE_ROWS, rows_needed
from cutline.tables.shape import AS_IT_IS, Shape
from cutline.tables.table import Table

from .keywords import Options

# The keywords that are refused before the engine is asked for anything. `check_needs_no_rows` refuses others.
_NEED_ROWS = {
    "An alert": ("at", "event_at", "patient_id", *ALERT_TERMS),
    "Reshaping or joining": ("join", *settings_of(Shape)),
    "Follow-up": ("time", "start", "end", "horizon"),
    "A random split": ("validate_random",),
    "Combining markers": ("combine", "best"),
}


def study_of_lazy_frame(frame: Any, outcome: str, scores: Sequence[str], options: Options) -> Study:
    """What `load` makes of a lazy frame: the study of its counts."""
    from .engine.counts import counted_table
    from .engine.frame import EngineFrame

    _check_keywords(options)
    if not scores:
        raise m.InputError("Name the column that has the score.", "score")
    options = dict(options)
    decimals = options.pop("round_scores", None)
    also = as_texts(options.pop("also", ()))
    engine = EngineFrame.of(frame)
    headings = engine.headings
    selection = _selection(headings, outcome, options)

    formulas = LoadRequest.of(options).formulas
    if formulas and decimals is not None:
        raise m.InputError("A formula's columns cannot be rounded. Work the formula out in the frame instead.")
    names = [name for name in (*scores, *also, *options.get("compared", ())) if name not in formulas]
    names += [term.column for name, text in formulas.items() for term in Formula(name, text).terms]
    reading = Score("", **field_values(Score, options, headings))
    readings = [replace(reading, column=headings.find(name)) for name in names if name not in formulas]

    beside = field_values(Analysis, options, headings)
    groups = [beside.get(name) for name in ("group", "date", "fold")]
    groups += [*beside.get("also_by", ()), *beside.get("describe", ())]
    table = counted_table(engine, selection, readings, _found(headings, groups), decimals, beside.get("group_by", ""))

    counted = _selection_counted(table)
    study = loading.study_of_table(table, outcome, scores, also, options | {"identifier": counted.identifier or ""})
    return study.changed(selection=replace(study.analysis.selection, id_part=counted.id_part))


def _check_keywords(options: Options) -> None:
    for what, keywords in _NEED_ROWS.items():
        if any(options.get(keyword, False) is not False for keyword in keywords):
            raise rows_needed(what)
    for keyword in COLUMN_KEYWORDS:
        if not isinstance(options.get(keyword, ""), str):
            raise m.InputError(f"A lazy frame's rows have no order, so give {keyword} as the name of its column.")


def _selection(headings: Table, outcome: str, options: Options) -> Selection:
    """The selection that the keywords of `load` give, as far as the columns' names settle it."""
    request = LoadRequest.of(options)
    selection = Selection(
        parse_outcome(headings, outcome),
        where=parse_filters(headings, request.where),
        held_out=parse_held_out_filter(headings, request.validate_where),
        **field_values(Selection, options, headings),
    )
    codes = codes_with_a_column(headings, as_texts(options.get("missing", ())))
    selection = replace(selection, no_value=selection.no_value + codes)
    if options.get("identifier") == "":
        return replace(selection, identifier="", id_part="whole")
    return selection


def _found(headings: Table, names: Iterable[str | None]) -> list[str]:
    return [headings.find(name) for name in names if name]


def _selection_counted(table: Table) -> Selection:
    assert table.counting and isinstance(table.counting.selection, Selection)
    return table.counting.selection


def grouping_columns(analysis: Analysis) -> list[str]:
    """The columns by which an analysis shows subgroups, drift, folds or its patients."""
    return list(filter(None, (*analysis.group_columns, analysis.date, analysis.fold, *analysis.describe)))


def counts_like(analysis: Analysis, frame: Any, decimals: int | None) -> Table:
    """The counts of a lazy frame of other patients, by every column of an analysis that the frame has."""
    from .engine.counts import counted_table
    from .engine.frame import EngineFrame

    if analysis.source.shape != AS_IT_IS:
        raise rows_needed("Reshaping or joining")
    if (analysis.formulas or analysis.combinations or analysis.recalibrations) and decimals is not None:
        raise m.InputError("The columns of a computed score cannot be rounded.")
    engine = EngineFrame.of(frame)
    headings = engine.headings
    first = analysis.selection
    selection = replace(
        first,
        where=tuple(condition for condition in first.where if headings.has(condition.column)),
        held_out=None,
        count=headings.if_present(first.count),
        identifier=headings.if_present(first.identifier),
    )
    check_needs_no_rows(selection, headings)

    rules = [held.rule for held in analysis.rules] + [pin.rule.rule for pin in analysis.pins]
    groups = grouping_columns(analysis)
    groups += [rule.by_group.groups.column for rule in rules if rule.by_group]
    groups = list(filter(headings.if_present, groups))

    scores = [score.column for score in analysis.scores] + list(analysis.compared)
    columns = [column for score in scores for column in analysis.columns_behind(score)]
    readings = [replace(analysis.score(name), column=headings.find(name)) for name in columns if headings.has(name)]
    return counted_table(engine, selection, readings, _found(headings, groups), decimals, analysis.group_by)


def ask_about_shared_patients(study: Study) -> None:
    """Ask whether the validation data hold other patients, where a lazy frame's identifiers could have told."""
    second = study.second
    cohort = study.analysis.cohort
    if not (second and cohort and (study.table.counting or second.counting)):
        return
    identifier = _selection_counted(second).identifier if second.counting else cohort.selection.identifier
    if study.table.if_present(identifier):
        raise Question(
            f"Both sides have “{identifier}”, but counts cannot show whether they share patients. {FETCH_THE_ROWS}",
            Answer("Or say that they share none", other_patients=True),
        )
