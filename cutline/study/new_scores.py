"""Adding derived scores. Pins and the record go by names, so a definition that they know never changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.stay_scores import ONE_VALUE_A_CASE
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .analysis import Analysis
from .record import Fitting, TableIdentity
from .scores.combination import Combination
from .scores.derived_columns import CODE_FIELDS, with_codes_of
from .scores.formula import Formula, FormulaTerm, rewrite_terms, with_brackets
from .scores.recalibration import Recalibration, predicted_risks

DEFAULT_COMBINATION_NAME = "Combined score"
_LONGEST_NAME = 80


def with_formula(analysis: Analysis, table: Table, name: str, text: str) -> Analysis:
    """The analysis with a formula as its current score. An earlier formula that the text names is written out in it."""
    earlier_texts = {formula.name: formula.text for formula in analysis.formulas}

    def written_out(term: FormulaTerm) -> object:
        column = table.find(term.column)
        if column not in analysis.derived:
            return replace(term, column=column)
        if column in earlier_texts and term.level is None:
            return f"({earlier_texts[column]})"
        raise m.InputError(f"“{column}” is itself computed, and cannot go into a formula in this way.")

    as_typed = Formula(name.strip(), with_brackets(text.strip(), [*table.columns, *analysis.derived]))
    formula = replace(as_typed, text=rewrite_terms(as_typed.text, written_out))
    if formula not in analysis.formulas:
        analysis = _with_name_freed(analysis, table, formula.name)
        analysis = replace(analysis, formulas=(*analysis.formulas, formula))
    return with_current_score(analysis, analysis.score(formula.name))


def with_combination(
    analysis: Analysis, table: Table, markers: Sequence[str], logs: Sequence[str], name: str, best: int | None
) -> Analysis:
    """The analysis with a combination as its current score.

    With no name, that is the one that there already is of these markers, or else it gets the next free name.
    """
    if table.timed:
        raise m.InputError(f"Markers cannot be combined here. {ONE_VALUE_A_CASE} A formula works on each of them.")
    combination = Combination(
        name=name.strip(),
        markers=tuple(map(table.find, markers)),
        logs=tuple(sorted(map(table.find, logs))),
        best=best,
    )
    if not combination.name:
        alike = [known for known in analysis.combinations if replace(known, name="") == combination]
        combination = alike[0] if alike else replace(combination, name=free_name(table))
    if combination not in analysis.combinations:
        analysis = _with_name_freed(analysis, table, combination.name)
        analysis = replace(analysis, combinations=(*analysis.combinations, combination))
    return with_current_score(analysis, replace(analysis.score(combination.name), probability=True))


def with_recalibration(
    analysis: Analysis, table: Table, cases: Cases, with_slope: bool, validation: TableIdentity | None
) -> Analysis:
    """The analysis with a recalibration of its current score in some cases as the current one.

    `validation` are the data of those cases, unless they are the development cases.
    """
    column = analysis.scores[0].column
    line = m.recalibrate(cases.used_sample, predicted_risks(cases), with_slope)
    recalibration = Recalibration("", column, line, with_slope)
    alike = [known for known in analysis.recalibrations if replace(known, name="") == recalibration]
    if alike:
        return with_current_score(analysis, analysis.score(alike[0].name))
    name = free_name(table, f"Recalibrated {column}"[:_LONGEST_NAME])
    fittings = (*analysis.record.fittings, Fitting(name, analysis.scope, validation))
    analysis = replace(
        analysis,
        recalibrations=(*analysis.recalibrations, replace(recalibration, name=name)),
        record=replace(analysis.record, fittings=fittings),
    )
    return with_current_score(analysis, Score(name, probability=True))


def as_shares(rule: m.Rule, scale: float) -> m.Rule | None:
    """A rule on risks from 0 to `scale`, for risks from 0 to 1. None for one that would need more than new edges."""
    if scale == 1:
        return rule
    if not isinstance(rule, m.Thresholds):
        return None
    low, high = (m.without_noise(edge / scale, 1) for edge in (rule.low, rule.high))
    if isinstance(rule, m.Tiers):
        return replace(rule, low=low, high=high, inner=tuple(m.without_noise(edge / scale, 1) for edge in rule.inner))
    return replace(rule, low=low, high=high)


def free_name(table: Table, stem: str = DEFAULT_COMBINATION_NAME) -> str:
    """The first name with this stem that no column or score has."""
    name = stem
    number = 1
    while table.has(name):
        number += 1
        name = f"{stem} {number}"
    return name


def with_current_score(analysis: Analysis, score: Score) -> Analysis:
    """The analysis with this score first, in place of any other reading of its column."""
    others = [other for other in analysis.scores if other.column != score.column]
    return replace(analysis, scores=(score, *others))


def _with_name_freed(analysis: Analysis, table: Table, name: str) -> Analysis:
    """Make way for a new score of this name, or refuse the name.

    A formula that nothing relies on gives its name up, so that a slip in typing can be mended.
    """
    if not name or len(name) > _LONGEST_NAME:
        raise m.InputError(f"Give the score a name, of up to {_LONGEST_NAME} characters.")
    if any(formula.name == name for formula in analysis.formulas) and not _is_relied_on(analysis, name):
        return replace(
            analysis,
            formulas=tuple(formula for formula in analysis.formulas if formula.name != name),
            rules=tuple(rule for rule in analysis.rules if rule.column != name),
        )
    if table.has(name):
        raise m.InputError(f"There already is a column or score “{name}”. Give this one another name.")
    return analysis


def _is_relied_on(analysis: Analysis, name: str) -> bool:
    """Whether a pin, the record or another score names a score. A rule that was chosen or validated is on record."""
    rules = [pin.rule for pin in analysis.pins]
    rules += [origin.rule for origin in analysis.record.origins]
    if any(rule.column == name for rule in rules):
        return True
    if any(recalibration.column == name for recalibration in analysis.recalibrations):
        return True
    return any(name in combination.markers for combination in analysis.combinations)


def with_codes_passed_on(analysis: Analysis, score: Score) -> list[Score]:
    """The readings to keep when a score is given a new one: its own, and those of any columns that change with it.

    A code that a derived score is given for one of its columns, as in "age=999", is kept with that column.
    """
    if score.column not in analysis.derived:
        return [score]
    columns = analysis.columns_behind(score.column)
    if not columns:  # the best of every column has none of its own
        return [score]

    codes_for_one: dict[str, Any] = {}
    codes_for_all: dict[str, Any] = {}
    for kind in CODE_FIELDS:
        codes_for_one[kind] = tuple(code for code in getattr(score, kind) if "=" in code)
        codes_for_all[kind] = tuple(code for code in getattr(score, kind) if "=" not in code)

    passed_on = Score(score.column, **codes_for_one)
    readings = [replace(score, **codes_for_all)]
    for column in columns:
        before = analysis.score(column)
        after = with_codes_of(before, [passed_on])
        if after != before:
            readings.append(after)
    return readings
