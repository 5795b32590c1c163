"""The validation cases: held-out rows, or a second file that takes over the first one's settings."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.selection import Selection
from cutline.cases.time_scale import TimeScale
from cutline.cells.column_guesses import identifier_column, suggest_columns
from cutline.cells.display_names import unit_in_file, unit_key
from cutline.cells.numerals import DecimalQuestion
from cutline.cells.outcome_cells import Outcome, meanings_for_other_table
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.setting import settings_of
from cutline.tables.table import Table

from .analysis import Cohort

if TYPE_CHECKING:
    from .study_cases import StudyCases


def carried_selection(first: Selection, cases: Cases, table: Table, stated: Outcome) -> Selection:
    """The selection that a validation file's table starts with. `stated` has what the user says its outcomes mean."""
    # Inherited columns and values are left empty here, so that they follow the first file's as those change.
    emptied: dict[str, Any] = {
        name: setting.default
        for name, setting in settings_of(Selection).items()
        if setting.in_validation == "inherited" and (setting.names_column or setting.is_repeated)
    }
    # A table with no count column has a case to a row. One whose count has another name must not be read so.
    is_counted = first.count and (table.has(first.count) or suggest_columns(table).count)
    return replace(
        first,
        outcome=_carried_outcome(cases.outcomes.assigned, table, stated),
        where=(),
        held_out=None,
        count=first.count if is_counted else None,
        identifier=table.if_present(first.identifier) or identifier_column(table),
        **emptied,
    )


def _carried_outcome(assigned: Outcome, table: Table, stated: Outcome) -> Outcome:
    """The meanings that the user states for a second table, added to the first's unless they name another event."""
    if stated.event:
        return stated
    if assigned.split:
        return assigned
    carried = meanings_for_other_table(assigned, table)
    return Outcome(
        column=stated.column,
        event=carried.event,
        non_event=carried.non_event + stated.non_event,
        leave_out=carried.leave_out + stated.leave_out,
    )


def select_validation_cases(study: "StudyCases") -> Cases:
    """The current score's validation cases. The subset is the study's own, as far as a second file has its columns.

    A study that sets no cases apart has only its own, in which a rule from elsewhere can be judged.
    """
    analysis = study.analysis
    cohort = analysis.cohort
    if cohort is None and analysis.selection.held_out:
        return study.select(study.table, analysis.selection, study.score, validation=True)
    if cohort is None:
        return study.cases
    if study.second is None:
        raise m.InputError(f"To validate, give “{cohort.source.name}” again.", "validate", "validate_where")

    selection = _selection_in_second_file(analysis.selection, cohort, study.second)
    score = replace(study.score, column=cohort.column_for(study.score.column))
    try:
        cases = _select_by_own_decimal_mark(study, study.second, selection, score)
    except Question as question:  # the file takes the first one's shape, and has none of its own
        question.answers = tuple(answer for answer in question.answers if not answer.reshapes)
        raise

    _check_other_patients(study, cohort, cases)
    _check_same_time_unit(study.cases, cases)
    _check_same_units(study, cohort, cases.table)
    if _differ_in_percent_signs(study, cases, selection) or study.cases.risk_scale != cases.risk_scale:
        raise m.InputError("One file has percentages and the other does not. Write the score alike in both.")
    return cases


def _select_by_own_decimal_mark(study: "StudyCases", table: Table, selection: Selection, score: Score) -> Cases:
    """A second file's cases. The first file's decimal mark is for where the second does not show its own."""
    try:
        return study.select(table, selection, replace(score, decimal=None))
    except DecimalQuestion:
        return study.select(table, selection, score)


def _selection_in_second_file(first: Selection, cohort: Cohort, table: Table) -> Selection:
    """The second file's selection, which follows the first one's as that now is, where it has none of its own."""
    first = _with_columns_of(cohort, first)
    second = cohort.selection
    selection = _with_inherited_settings(second, first, table)

    filters = tuple(condition for condition in first.where if table.has(condition.column))
    identifier = table.if_present(first.identifier) or second.identifier
    # The file may lack the weights. It may not lack the follow-up, since its outcome would then mean something else.
    followed = second if second.is_followed else first
    return replace(
        selection,
        outcome=replace(first.outcome, column=second.outcome.column) if first.outcome.split else second.outcome,
        where=second.where + filters,
        identifier=identifier,
        per_patient=selection.per_patient if identifier else None,
        time=followed.time,
        start=followed.start,
        end=followed.end,
        horizon=first.horizon if first.is_followed else second.horizon,
    )


def _with_columns_of(cohort: Cohort, first: Selection) -> Selection:
    """The first file's selection, with each column under the name that it has in the second file."""
    columns: dict[str, Any] = {name: cohort.column_for(column) for name, column in first.named_columns.items()}
    where = tuple(replace(condition, column=cohort.column_for(condition.column)) for condition in first.where)
    return replace(first, where=where, **columns)


def _with_inherited_settings(second: Selection, first: Selection, table: Table) -> Selection:
    """The second file's selection, with each setting as its `in_validation` says. A column that it lacks is dropped."""
    changes = {}
    for name, setting in settings_of(Selection).items():
        in_first = getattr(first, name)
        in_second = getattr(second, name)
        if setting.is_one_column:
            in_first = table.if_present(in_first)
        if setting.in_validation == "shared":
            changes[name] = in_first
        elif setting.in_validation == "inherited" and setting.is_repeated:
            changes[name] = in_second + in_first
        elif setting.in_validation == "inherited":
            changes[name] = in_second or in_first
    return replace(second, **changes)


def _check_other_patients(study: "StudyCases", cohort: Cohort, cases: Cases) -> None:
    """Refuse a second file that a rule was set on, or whose cases are nearly those of development."""
    development = study.fit_of(study.score.column).counts_if_copied(study, study.cases)
    set_on = {origin.scope.data.key for origin in study.analysis.record.origins}
    if cohort.source.data.key in set_on or study.cached(m.nearly_same, development, cases.unweighted_counts):
        raise m.InputError(
            "The second file has the cases that the rule was set on, or most of them. Validation needs other patients."
        )


def _check_same_time_unit(first: Cases, second: Cases) -> None:
    """Refuse a second file whose follow-up says that it is in another unit than the first one's."""
    unit = first.time_scale.unit
    if not (first.sample.follow_up and unit):
        return
    if _unit_in_file(second) not in (None, unit, _unit_in_file(first)):
        raise m.InputError("The two files give their follow-up in different units. Write it alike in both.")


def _check_same_units(study: "StudyCases", cohort: Cohort, second: Table) -> None:
    """Refuse a second file that itself gives another unit than the first does, to a column that the score reads."""
    for column in study.columns_read(study.score.column):
        name_there = second.if_present(cohort.column_for(column))
        here = unit_in_file(study.table, column)
        there = unit_in_file(second, name_there) if name_there else ""
        if here and there and unit_key(here) != unit_key(there):
            raise m.InputError(f"“{column}” is in {here}, but in {there} in the second file. Write it alike in both.")


def _unit_in_file(cases: Cases) -> str | None:
    """The unit that the file itself gives the follow-up, whichever the user has named. Dates give days."""
    return TimeScale.of(cases.table, replace(cases.selection, time_unit=None)).unit


def _differ_in_percent_signs(study: "StudyCases", second: Cases, selection: Selection) -> bool:
    """Whether only one of the two files writes the score, or a column that it is computed from, as percentages."""
    first = study.cases
    if first.scores.percent != second.scores.percent and first.possible_scale != second.possible_scale:
        return True
    fit = study.fit_of(study.score.column)
    in_first = fit.percent_inputs(study, study.table, study.analysis.selection)
    in_second = fit.percent_inputs(study, second.table, selection)
    return in_first != in_second
