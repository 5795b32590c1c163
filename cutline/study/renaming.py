"""The columns that an analysis names, and the same analysis for a table in which they have other names."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.display_names import Naming
from cutline.cells.score_cells import Score
from cutline.setting import settings_of
from cutline.tables.table import Table

from .analysis import Analysis, Cohort
from .record import Record, Scope, ShownRanking, Trial
from .scores.combination import Combination
from .scores.formula import Formula, rewrite_terms

WithCodes = TypeVar("WithCodes", Score, Selection)

# A field holds columns if it is called `column`, if its setting says so, or if it is listed here.
_OTHER_COLUMN_FIELDS: dict[type, tuple[str, ...]] = {
    Analysis: ("compared",),
    Scope: ("outcome",),
    ShownRanking: ("leaders", "chosen_before"),
    Combination: ("markers", "logs"),
}


def columns_used(analysis: Analysis) -> list[str]:
    """The columns that an analysis needs, the outcome and the current score first.

    A column that was only looked at once is not among them.
    """
    current = analysis.scores[0]
    in_use = replace(
        analysis,
        selection=replace(analysis.selection, not_count=()),
        scores=(current,),
        rules=tuple(rule for rule in analysis.rules if rule.shares_axis(current)),
        record=Record(),
        naming=Naming(),
    )
    columns = list(analysis.essential_columns)

    def note(column: str) -> str:
        columns.append(column)
        return column

    _map_columns(in_use, note)
    return [column for column in dict.fromkeys(columns) if column not in analysis.derived]


def absent_columns(analysis: Analysis, table: Table) -> list[str]:
    """The columns that an analysis needs and a table lacks."""
    return [column for column in columns_used(analysis) if not table.has(column)]


def with_columns_renamed(analysis: Analysis, names: Mapping[str, str]) -> Analysis:
    """An analysis with each column under its new name in `names`: in the settings, rules, pins and record."""

    def rename(column: str) -> str:
        return names.get(column, column)

    columns = {*columns_used(analysis), *_columns_of_scores_and_rules(analysis)}
    if len(set(map(rename, columns))) < len(columns):
        raise m.InputError("Two of the analysis's columns would be the same one. Choose a column of its own for each.")

    result: Analysis = _map_columns(analysis, rename)
    return replace(
        result,
        selection=_with_codes_renamed(result.selection, rename),
        scores=tuple(_with_codes_renamed(score, rename) for score in result.scores),
        cohort=_cohort_after_renaming(analysis, names),
    )


def _columns_of_scores_and_rules(analysis: Analysis) -> list[str]:
    """The columns behind every score, and those that any rule in hand or pin reads beside its score."""
    columns: list[str] = []
    for score in analysis.scores:
        columns += analysis.columns_behind(score.column)
    for score_rule in (*analysis.rules, *(pin.rule for pin in analysis.pins)):
        columns += score_rule.rule.columns
    return columns


def _cohort_after_renaming(analysis: Analysis, names: Mapping[str, str]) -> Cohort | None:
    """The validation file, whose columns keep their names, with each paired to the first file's new name."""
    cohort = analysis.cohort
    if not cohort:
        return None
    filters = list(analysis.selection.where)
    for pin in analysis.pins:
        filters += pin.where
    read_in_both = [
        *_columns_of_scores_and_rules(analysis),
        *(condition.column for condition in filters),
        *analysis.selection.named_columns.values(),
    ]
    in_second_file = dict(cohort.columns) | {old: cohort.column_for(old) for old in read_in_both if old in names}
    return replace(cohort, columns=tuple((names.get(old, old), column) for old, column in in_second_file.items()))


def _map_columns(value: Any, rename: Callable[[str], str], is_column: bool = False) -> Any:
    """A copy of any part of an analysis, with `rename` applied to each column in it.

    `is_column` says that the value comes from a field that holds columns.
    """
    if isinstance(value, str):
        return rename(value) if is_column and value else value
    if isinstance(value, tuple):
        return tuple(_map_columns(item, rename, is_column) for item in value)
    if isinstance(value, Formula):
        return replace(value, text=rewrite_terms(value.text, lambda term: replace(term, column=rename(term.column))))
    if not is_dataclass(value) or isinstance(value, type | Cohort | m.Thresholds):  # no column of this table is in them
        return value
    column_fields = _column_fields(value)
    changes = {}
    for field in fields(value):
        changes[field.name] = _map_columns(getattr(value, field.name), rename, field.name in column_fields)
    return replace(value, **changes)


def _column_fields(instance: object) -> list[str]:
    """The names of a dataclass's fields that hold columns of the analysis's own table."""
    if isinstance(instance, Trial) and instance.file:  # its column is the validation file's
        return []
    owner: type = type(instance)
    settings = [name for name, setting in settings_of(owner).items() if setting.names_column]
    return ["column", *settings, *_OTHER_COLUMN_FIELDS.get(owner, ())]


def _with_codes_renamed(owner: WithCodes, rename: Callable[[str], str]) -> WithCodes:
    """A copy in which each code that is written with its column, as in "age=999", has that column's new name."""
    changes: dict[str, Any] = {}
    for name, setting in settings_of(type(owner)).items():
        if setting.holds_codes:
            split_codes = [code.rpartition("=") for code in getattr(owner, name)]
            changes[name] = tuple(rename(column) + sign + value for column, sign, value in split_codes)
    return replace(owner, **changes)
