"""Table 1: the patients, with nothing that singles any of them out."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.data import patient_numbers
from cutline.analyses.data.patient_numbers import PatientGroup, Summary, Tally
from cutline.analyses.data.patient_table import HOW_TO_READ, NOT_GIVEN, patients_grid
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
        everyone = {side.side: _groups(side, (column,))[0].columns.get(column) for side in sides_of(study)}
    except m.InputError:
        return "it has too many different values, or they cannot be read"
    if patient_numbers.has_quartiles(study.table, column):
        identifies = disclosure.measure_identifies(study, column)
    else:
        identifies = disclosure.tells_patients_apart(study, column)
    as_groups = [groups for groups in disclosure.named_groups(study) if groups.column == column]
    if identifies or any(disclosure.subgroups_identify(groups.study, column) for groups in as_groups):
        return "its values could identify patients"
    for side in sides_of(study):
        summary = everyone[side.side]
        if isinstance(summary, Tally) and summary.counts and _pooled(side, column, summary) == set(summary.counts):
            return f"under {FEWEST_PATIENTS} patients have one of its values, and the rest would give them away"
    return ""


def _groups(side: Study, columns: tuple[str, ...]) -> list[PatientGroup]:
    return side.changed(describe=columns).result_of(patient_numbers.groups_of)


def _pooled(side: Study, column: str, everyone: Tally) -> set[str]:
    """The values that are shown as one: the rare ones and, while those are too few to hide among, the next rarest."""
    if column in patient_numbers.described_scores(side):
        return set()
    own_name = side.column_here(column)
    pooled = {value for value in everyone.counts if disclosure.value_singles_out(side, own_name, value)}
    for value in sorted(everyone.counts, key=everyone.counts.__getitem__):
        if 0 < sum(everyone.counts[hidden] for hidden in pooled) < FEWEST_PATIENTS:
            pooled.add(value)
    return pooled


def _public(summary: Summary, pooled: set[str]) -> Summary | None:
    """A summary with some values as one. That of a measurement is withheld if few patients have one."""
    if not isinstance(summary, Tally):
        return summary if summary.patients >= FEWEST_PATIENTS or not summary.patients else None
    counts = {value: size for value, size in summary.counts.items() if value not in pooled}
    if pooled:
        counts[_RARE_VALUES] = counts.get(_RARE_VALUES, 0) + sum(summary.counts[value] for value in pooled)
    return replace(summary, counts=counts)


def _public_groups(side: Study, columns: tuple[str, ...]) -> list[PatientGroup]:
    groups = _groups(side, columns)
    pooled = {name: _pooled(side, name, one) for name, one in groups[0].columns.items() if isinstance(one, Tally)}
    return [
        replace(
            group, columns={name: _public(one, pooled.get(name, set())) for name, one in group.columns.items() if one}
        )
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
