"""An analysis, for a table whose columns have other names."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from cutline import metrics as m
from cutline.cases.cases import Selection
from cutline.cases.filters import Filter
from cutline.cells.display_names import ClassName, Naming, ScoreName
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .analysis import Analysis, Cohort
from .record import Picking, Record, Scope, ShownRanking, Trial
from .rules import ScoreRule
from .scores.combination import Combination
from .scores.derived_columns import CODES
from .scores.formula import Formula, rewritten

# The fields that name a column of the table, or several.
_NAMING: dict[type, tuple[str, ...]] = {
    Analysis: ("compared", "group", "fold"),
    Selection: ("count", "identifier", "not_count", "weight", "time", "start", "end", "verified_by"),
    Scope: ("outcome",),
    ShownRanking: ("leaders", "chosen_before"),
    Combination: ("markers", "logs"),
    **dict.fromkeys((Score, ScoreRule, Outcome, Filter, Trial, Picking, ScoreName, ClassName), ("column",)),
    **dict.fromkeys((m.Groups, m.SecondTest), ("column",)),
}


def _mapped(value: Any, rename: Callable[[str], str], naming: bool = False) -> Any:
    if isinstance(value, str):
        return rename(value) if naming and value else value
    if isinstance(value, tuple):
        return tuple(_mapped(each, rename, naming) for each in value)
    if isinstance(value, Formula):
        return replace(value, text=rewritten(value.text, lambda term: replace(term, column=rename(term.column))))
    if not is_dataclass(value) or isinstance(value, type | Cohort | m.Thresholds):  # these keep their names
        return value
    names = () if isinstance(value, Trial) and value.file else _NAMING.get(type(value), ())
    parts = {each.name: _mapped(getattr(value, each.name), rename, each.name in names) for each in fields(value)}
    return replace(value, **parts)


def _code(code: str, names: Mapping[str, str]) -> str:
    column, sign, value = code.rpartition("=")
    return names.get(column, column) + sign + value


def _with_codes(score: Score, names: Mapping[str, str]) -> Score:
    codes: dict[str, Any] = {kind: tuple(_code(code, names) for code in getattr(score, kind)) for kind in CODES}
    return replace(score, **codes)


def columns_used(analysis: Analysis) -> list[str]:
    """The outcome and the current score come first. A column that was only looked at once is not among them."""
    used = [analysis.selection.outcome.column, *analysis.columns_behind(analysis.scores[0].column)]

    def note(column: str) -> str:
        used.append(column)
        return column

    selection = replace(analysis.selection, not_count=())
    rules = tuple(each for each in analysis.rules if each.shares_axis(analysis.scores[0]))
    _mapped(
        replace(
            analysis, selection=selection, scores=analysis.scores[:1], rules=rules, record=Record(), naming=Naming()
        ),
        note,
    )
    return [column for column in dict.fromkeys(used) if column not in analysis.derived]


def absent(analysis: Analysis, table: Table) -> list[str]:
    return [column for column in columns_used(analysis) if not table.has(column)]


def renamed(analysis: Analysis, names: Mapping[str, str]) -> Analysis:
    """With each column under its new name in `names`: in the settings, the rules, the pins and the record."""
    scores = [column for score in analysis.scores for column in analysis.columns_behind(score.column)]
    scores += [
        column for held in (*analysis.rules, *(pin.rule for pin in analysis.pins)) for column in held.rule.columns
    ]
    before = {*columns_used(analysis), *scores}
    if len({names.get(column, column) for column in before}) < len(before):
        raise m.InputError("Two of the analysis's columns would be the same one. Choose a column of its own for each.")
    result: Analysis = _mapped(analysis, lambda column: names.get(column, column))
    no_value, real_value = (
        tuple(_code(code, names) for code in codes)
        for codes in (analysis.selection.no_value, analysis.selection.real_value)
    )
    result = replace(result, selection=replace(result.selection, no_value=no_value, real_value=real_value))
    result = replace(result, scores=tuple(_with_codes(score, names) for score in result.scores))
    subsets = [
        each.column for where in (analysis.selection.where, *(pin.where for pin in analysis.pins)) for each in where
    ]
    if cohort := analysis.cohort:
        there = dict(cohort.columns) | {old: cohort.column_for(old) for old in (*scores, *subsets) if old in names}
        columns = tuple((names.get(old, old), column) for old, column in there.items())
        result = replace(result, cohort=replace(cohort, columns=columns))
    return result
