"""Table 1: the patients, with nothing that singles any of them out."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.data import patient_numbers
from cutline.analyses.data.patient_numbers import PatientGroup, Summary, Tally
from cutline.analyses.data.patient_table import HOW_TO_READ, NOT_GIVEN, patients_grid
from cutline.cases.groups import is_measured
from cutline.cases.personal_columns import FEWEST_PATIENTS
from cutline.report import disclosure
from cutline.study import Study

from .displays import Display
from .subjects import case_noun, sides_of

_RARE_VALUES = "Other"


def described_columns(study: Study) -> tuple[str, ...]:
    """The columns that the user has ticked; until then, the suggested ones."""
    return study.analysis.describe or patient_numbers.suggested_columns(study)


def _reason_to_leave_out(study: Study, column: str) -> str:
    """Why a column cannot be in the table; empty if it can."""
    try:
        for side in sides_of(study):
            side.changed(describe=(column,)).result_of(patient_numbers.groups_of)
    except m.InputError:
        return "it has too many different values, or they cannot be read"
    if is_measured(study.table, column):
        identifies = disclosure.measure_identifies(study, column)
    else:
        identifies = disclosure.tells_patients_apart(study, column)
    return "its values could identify patients" if identifies else ""


def _public(side: Study, column: str, summary: Summary) -> Summary | None:
    """A summary with its rare values as one. That of a measurement is withheld if few patients have one."""
    if not isinstance(summary, Tally):
        return summary if summary.patients >= FEWEST_PATIENTS or not summary.patients else None
    if column in patient_numbers.described_scores(side):
        return summary
    own_name = side.column_here(column)
    rare = [value for value in summary.counts if disclosure.value_singles_out(side, own_name, value)]
    counts = {value: size for value, size in summary.counts.items() if value not in rare}
    if rare:
        counts[_RARE_VALUES] = counts.get(_RARE_VALUES, 0) + sum(summary.counts[value] for value in rare)
    return replace(summary, counts=counts)


def _public_groups(side: Study, columns: tuple[str, ...]) -> list[PatientGroup]:
    groups = side.changed(describe=columns).result_of(patient_numbers.groups_of)
    return [
        replace(group, columns={name: _public(side, name, one) for name, one in group.columns.items() if one})
        for group in groups
    ]


def patients_table(study: Study) -> Display:
    """The described columns and the scores, by outcome and by set of cases."""
    reasons = {column: _reason_to_leave_out(study, column) for column in described_columns(study)}
    columns = tuple(column for column, reason in reasons.items() if not reason)
    groups = [group for side in reversed(sides_of(study)) for group in _public_groups(side, columns)]
    title = (
        f"Characteristics of the {case_noun(study)}s, by "
        f"{'comparator result' if study.analysis.comparator else 'outcome'}"
    )
    grid = patients_grid(study, groups, title)

    legend = [HOW_TO_READ]
    if any(NOT_GIVEN in row.cells for row in grid.rows):
        legend.append(f"A dash marks what was not recorded, or is known in fewer than {FEWEST_PATIENTS} patients.")
    everyone, *by_outcome = groups[:3]
    if everyone.cases > sum(group.cases for group in by_outcome):
        legend.append("“All” includes those whose outcome is not known.")
    if study.counts.is_weighted:
        legend.append("No value is weighted.")
    if study.counts.patients < study.counts.rows:
        legend.append(f"A patient counts once for each {case_noun(study)}.")

    comments = [f"{words.in_full([column])} is left out: {reason}." for column, reason in reasons.items() if reason]
    if not study.analysis.describe:
        comments.append("To describe other columns, tick them on Report, or give --describe.")
    return Display(grid, title, " ".join(legend), key="patients", comments=comments)
