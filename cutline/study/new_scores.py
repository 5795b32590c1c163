"""Adding derived scores. Pins and the record go by names, so a definition that they know never changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .analysis import Analysis
from .scores.combination import Combination
from .scores.derived_columns import CODE_FIELDS, with_codes_of
from .scores.formula import Formula, FormulaTerm, rewrite_terms, with_brackets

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


def free_name(table: Table) -> str:
    """The first name for a combination that no column or score has."""
    name = DEFAULT_COMBINATION_NAME
    number = 1
    while table.has(name):
        number += 1
        name = f"{DEFAULT_COMBINATION_NAME} {number}"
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
    """Whether a pin, the record or a combination names a score. A rule that was chosen or validated is on record."""
    rules = [pin.rule for pin in analysis.pins]
    rules += [origin.rule for origin in analysis.record.origins]
    if any(rule.column == name for rule in rules):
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
