"""The validation cases: held-out rows, or a second file that takes over the first one's settings."""

from dataclasses import replace

from cutline import metrics as m
from cutline.reading.cases import Cases, Selection
from cutline.reading.numerals import DecimalQuestion
from cutline.reading.outcomes import Outcome, carried_over
from cutline.reading.suggest import suggest
from cutline.reading.table import Table

from .cases import StudyCases


def carried_selection(selection: Selection, cases: Cases, table: Table, given: Outcome) -> Selection:
    """A table with no count column has a case to a row. One whose count has another name must not be read so."""
    carried = Outcome(given.column) if given.event else carried_over(cases.outcomes.assigned, table)
    outcome = Outcome(
        given.column,
        carried.event + given.event,
        carried.non_event + given.non_event,
        carried.leave_out + given.leave_out,
    )
    counted = selection.count and (table.has(selection.count) or suggest(table).count)
    count, identifier = selection.count if counted else None, table.if_present(selection.identifier)
    return replace(selection, outcome=outcome, count=count, identifier=identifier, where=(), held_out=None)


def validation_cases(study: StudyCases) -> Cases:
    """For the current score. The subset is the study's own, as far as a second file has its columns."""
    analysis, cohort, table = study.analysis, study.analysis.cohort, study.second
    if cohort is None and analysis.selection.held_out:
        return study.select(study.table, analysis.selection, study.score, validation=True)
    if cohort is None or table is None:
        wanted = f"“{cohort.source.name}” again" if cohort else "a second file, or name a split column"
        raise m.InputError(f"To validate, give {wanted}.", "validate", "validate_where")
    score = replace(study.score, column=cohort.column_for(study.score.column))
    selection = replace(
        cohort.selection, where=tuple(each for each in analysis.selection.where if table.has(each.column))
    )
    try:  # the first file's decimal mark is for where the second does not show its own
        cases = study.select(table, selection, replace(score, decimal=None))
    except DecimalQuestion:
        cases = study.select(table, selection, score)
    set_on = {origin.scope.data.key for origin in analysis.record.origins}
    if cohort.source.data.key in set_on or study.recall(m.nearly_same, study.counts, cases.counts):
        raise m.InputError(
            "The second file has the cases that the rule was set on, or most of them. Validation needs other patients."
        )
    first, second = study.cases, cases
    marked = first.scores.percent != second.scores.percent and first.possible_scale != second.possible_scale
    if marked or first.risk_scale != second.risk_scale:
        raise m.InputError("One file has percentages and the other does not. Write the score alike in both.")
    return cases
