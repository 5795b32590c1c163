"""The validation cases: held-out rows, or a second file that takes over the first one's settings."""

from dataclasses import replace

from cutline import metrics as m
from cutline.cases.cases import Cases, Selection
from cutline.cells.column_guesses import identifier_column, suggest_columns
from cutline.cells.numerals import DecimalQuestion
from cutline.cells.outcome_cells import Outcome, meanings_for_other_table
from cutline.tables.table import Table

from .scores.combination import Combination, Fitted
from .scores.derived_columns import Inputs
from .study_cases import StudyCases


def carried_selection(selection: Selection, cases: Cases, table: Table, given: Outcome) -> Selection:
    """A table with no count column has a case to a row. One whose count has another name must not be read so."""
    carried = Outcome(given.column) if given.event else meanings_for_other_table(cases.outcomes.assigned, table)
    outcome = Outcome(
        given.column,
        carried.event + given.event,
        carried.non_event + given.non_event,
        carried.leave_out + given.leave_out,
    )
    counted = selection.count and (table.has(selection.count) or suggest_columns(table).count)
    count, identifier = selection.count if counted else None, table.if_present(selection.identifier)
    own = replace(selection, outcome=outcome, count=count, identifier=identifier or identifier_column(table))
    return replace(own, where=(), held_out=None, weight=None, time=None, start=None, end=None, competing=())


def _under_design(own: Selection, first: Selection, table: Table) -> Selection:
    """The second file follows the first one's design as it now is, where it has not been given its own.

    It may be unweighted. It may not lack the follow-up, since its outcome would then mean something else.
    """
    timed, identifier = own if own.is_followed else first, table.if_present(first.identifier) or own.identifier
    return replace(
        own,
        where=own.where + tuple(each for each in first.where if table.has(each.column)),
        identifier=identifier,
        per_patient=first.per_patient if identifier else None,
        weight=own.weight or table.if_present(first.weight),
        time=timed.time,
        start=timed.start,
        end=timed.end,
        horizon=first.horizon if first.is_followed else own.horizon,
        competing=own.competing + first.competing,
        no_follow_up=own.no_follow_up or first.no_follow_up,
        loss=first.loss,
        unverified=first.unverified,
        verified_by=table.if_present(first.verified_by),
        id_part=own.id_part or first.id_part,
        one_test=own.one_test or first.one_test,
        at_baseline=own.at_baseline or first.at_baseline,
    )


def _under_final_model(fitted: Fitted) -> m.Counts:
    """As a copy of the development cases would be scored."""
    return m.Counts.of(fitted.cases.used_sample.event, fitted.combined.model.risks(fitted.values))


def validation_cases(study: StudyCases) -> Cases:
    """For the current score. The subset is the study's own, as far as a second file has its columns."""
    analysis, cohort, table = study.analysis, study.analysis.cohort, study.second
    if cohort is None and analysis.selection.held_out:
        return study.select(study.table, analysis.selection, study.score, validation=True)
    if cohort is None or table is None:
        wanted = f"“{cohort.source.name}” again" if cohort else "a second file, or name a split column"
        raise m.InputError(f"To validate, give {wanted}.", "validate", "validate_where")
    score = replace(study.score, column=cohort.column_for(study.score.column))
    where = tuple(replace(each, column=cohort.column_for(each.column)) for each in analysis.selection.where)
    verified_by = analysis.selection.verified_by and cohort.column_for(analysis.selection.verified_by)
    first_selection = replace(analysis.selection, where=where, verified_by=verified_by)
    selection = _under_design(cohort.selection, first_selection, table)
    try:  # the first file's decimal mark is for where the second does not show its own
        cases = study.select(table, selection, replace(score, decimal=None))
    except DecimalQuestion:
        cases = study.select(table, selection, score)
    own, derived = study.cases.unweighted_counts, analysis.derived.get(score.column)
    if isinstance(derived, Combination):
        own = study.recall(_under_final_model, study.fitted(derived))
    set_on = {origin.scope.data.key for origin in analysis.record.origins}
    if cohort.source.data.key in set_on or study.recall(m.nearly_same, own, cases.unweighted_counts):
        raise m.InputError(
            "The second file has the cases that the rule was set on, or most of them. Validation needs other patients."
        )
    first, second = study.cases, cases
    if (
        first.horizon_words
        and second.horizon_words != first.horizon_words
        and "unit" not in first.horizon_words + second.horizon_words
    ):
        raise m.InputError("The two files give their follow-up in different units. Write it alike in both.")
    marked = first.scores.percent != second.scores.percent and first.possible_scale != second.possible_scale
    if derived:
        inputs = (study.inputs(score.column, is_second) for is_second in (False, True))
        rosters = (study.roster(*each) for each in ((study.table, analysis.selection), (table, selection)))
        marked = len({study.recall(Inputs.in_percent, *each) for each in zip(inputs, rosters, strict=True)}) > 1
    if marked or first.risk_scale != second.risk_scale:
        raise m.InputError("One file has percentages and the other does not. Write the score alike in both.")
    return cases
