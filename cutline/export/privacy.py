"""Keep out of a report the values of any column that tells patients apart."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.reading.cells import PATIENT, as_text
from cutline.reading.dates import holds_dates
from cutline.reading.filters import Filter
from cutline.reading.groups import VALUES, Grouping, grouping
from cutline.study import Study

FEW = 2
MOST_ROWS = 200_000  # enough to tell whether groups are single patients
_PERSONAL = re.compile(
    r"(patient|pat|pt|subject|participant|person)?"
    r"((sur|fore|first|last|middle|given|family|maiden|full|f|l|nach|vor|achter|voor)?(names?|naam)|name(first|last)"
    r"|initials|dob|dateofbirth|birthdate|ssn|e?mail|(tele)?phone(number)?|address|postcode"
    r"|nom|pr[eé]nom|nombre|apellidos?|nome|cognome)|(record|study|case)?id"
)
_BIRTH = re.compile(r"birth|born|dob|^geb|naiss|nacim|nasc")
# Named like an identifier, but as often of something else: site_id, or "case" for the outcome.
_IMPERSONAL = re.compile(r"(site|cent(re|er)|hospital|clinic|lab|trial|cohort|batch|fold|arm)id|case|study|sample")


class _Withheld(Filter):
    def __str__(self) -> str:
        return f"{self.column} = (values withheld)"


def _letters(column: str) -> str:
    return re.sub(r"[\W\d_]", "", column.casefold())


def _sounds_personal(column: str) -> bool:
    return bool(PATIENT.search(column.casefold()) or _PERSONAL.fullmatch(_letters(column)))


def _is_birth_date(study: Study, column: str) -> bool:
    return bool(_BIRTH.search(_letters(column))) and study.table.has(column) and holds_dates(study.table, column)


def _is_named(study: Study, column: str) -> bool:
    """Whether the column is the identifier, or is named like one, like a person's name or like a date of birth."""
    is_identifier = column == study.analysis.selection.identifier and not _IMPERSONAL.fullmatch(_letters(column))
    return is_identifier or _sounds_personal(column) or _is_birth_date(study, column)


def _group_sizes(cases: Cases, column: str, identifier: str | None, bands: Grouping | None) -> m.Ints:
    """The patients who have each value, anywhere in the table; or the patients among the cases in each band."""
    if bands:
        values = pa.array(bands.codes[:MOST_ROWS], mask=~cases.used[:MOST_ROWS])
    else:
        values = as_text(cases.table.column(column).slice(0, MOST_ROWS))
    if identifier and cases.repeats is None:
        who, counting = as_text(cases.table.column(identifier).slice(0, MOST_ROWS)), "count_distinct"
    else:
        who, counting = np.ones(len(values), np.int64) if cases.repeats is None else cases.repeats[:MOST_ROWS], "sum"
    groups = pa.table({"value": values, "who": who}).drop_null().group_by("value").aggregate([("who", counting)])
    return np.array(groups[f"who_{counting}"].to_pylist(), dtype=np.int64)


def _sizes(study: Study, column: str, bands: Grouping | None = None) -> m.Ints:
    identifier = study.analysis.selection.identifier
    patient = identifier if identifier and identifier != column and _is_named(study, identifier) else None
    return study.recall(_group_sizes, study.cases, column, patient, bands)


def _tells_apart(study: Study, column: str, bands: Grouping | None = None) -> bool:
    """By its name, or because most of its values or bands belong to one or two patients. A year of birth may pass."""
    if _is_named(study, column) and not (bands and bands.by == "year" and _is_birth_date(study, column)):
        return True
    if not study.table.has(column):
        return False
    sizes = _sizes(study, column, bands)
    return bool(2 * (sizes <= FEW).sum() > len(sizes))


def identifies(study: Study, column: str) -> bool:
    """Whether the subgroups by this column, as the analysis makes them, could identify patients."""
    try:
        groups = study.recall(grouping, study.cases, column, study.analysis.group_by)
    except m.InputError:  # its message may quote one patient's date
        return _tells_apart(study, column) or (study.table.has(column) and holds_dates(study.table, column))
    return _tells_apart(study, column, None if groups.by == VALUES else groups)


def check(study: Study) -> None:
    """No report can do without its outcome and scores. A few rare diagnoses among the outcomes name nobody."""
    analysis = study.analysis
    outcome = analysis.selection.outcome.column
    sizes = _sizes(study, outcome)
    scores = [study.score.column, *analysis.compared, *(pin.rule.column for pin in analysis.pins)]
    rules = [study.rule, *(pin.rule.rule for pin in analysis.pins)]
    scores += [rule.beside for rule in rules if rule.beside]
    found = [column for score in scores for column in analysis.columns_behind(score) if _is_named(study, column)]
    named = (rule.beside for rule in rules if rule.per_group and not rule.per_group.edges)
    found += [column for column in named if _tells_apart(study, column)]
    if _sounds_personal(outcome) or (len(sizes) > 2 and 2 * sizes[sizes <= FEW].sum() > sizes.sum()):
        found.append(outcome)
    if found:
        raise m.InputError(
            f"The values of “{found[0]}” could identify patients, and a report would show them. Use a column of "
            "results instead, or rename this one if it holds results."
        )


def _children(value: Any) -> dict[Any, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(enumerate(value)) if isinstance(value, tuple) else {}


def _filters(value: Any) -> Iterator[Filter]:
    if isinstance(value, Filter):
        yield value
    for child in _children(value).values():
        yield from _filters(child)


def _without(value: Any, hidden: dict[Filter, Filter]) -> Any:
    if isinstance(value, Filter):
        return hidden.get(value, value)
    children = {name: _without(child, hidden) for name, child in _children(value).items()}
    if not children:
        return value
    return tuple(children.values()) if isinstance(value, tuple) else replace(value, **children)


def withheld(study: Study) -> Study:
    """The same cases, where a subset or a split by such a column no longer says its values. The edge of a range
    is no patient's value, unless it is of an identifier or a date of birth.
    """
    hidden: dict[Filter, Filter] = {
        each: _Withheld(each.column, each.values, each.sign)
        for each in _filters(study.analysis)
        if (_tells_apart if each.sign == "=" else _is_named)(study, each.column)
    }
    return replace(study, analysis=_without(study.analysis, hidden)) if hidden else study
