"""Defining a derived score. Pins and the record go by names, so a definition that they know never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from cutline import metrics as m
from cutline.cells.score_cells import Score
from cutline.tables.table import Table

from .analysis import Analysis
from .scores.combination import Combination
from .scores.derived_columns import CODES, Inputs, with_answers
from .scores.formula import Formula, Term, rewritten, with_brackets

COMBINED = "Combined score"


@dataclass(frozen=True)
class DerivedScore(Score):
    """With all else that its values depend on, so that two are equal only where their values are."""

    basis: object = None


def inputs_of(analysis: Analysis, name: str, second: bool = False, markers: tuple[str, ...] = ()) -> Inputs:
    """A combination's markers may be formulas. For one that takes the best of many, `markers` are those it took."""
    combination = analysis.derived.get(name)
    parts = markers or (combination.markers if isinstance(combination, Combination) else (name,))
    columns = dict.fromkeys(column for part in parts for column in analysis.columns_behind(part))
    formulas, score = tuple(each for each in analysis.formulas if each.name in parts), analysis.score(name)
    readings = (
        with_answers(
            analysis.score(column), [score, *(analysis.score(f.name) for f in formulas if column in f.columns)]
        )
        for column in columns
    )
    return Inputs(score, tuple(readings), formulas, analysis.cohort.columns if second and analysis.cohort else None)


def as_derived(inputs: Inputs, basis: object) -> DerivedScore:
    """It lists the codes of its columns as its own, so that the accounts and the methods give them."""
    codes: dict[str, Any] = {
        kind: tuple(
            f"{each.column}={code}" for each in inputs.readings for code in getattr(each, kind) if "=" not in code
        )
        for kind in CODES
    }
    return DerivedScore(**vars(inputs.score) | codes, basis=(inputs, basis))


def passed_on(analysis: Analysis, score: Score) -> list[Score]:
    """A code that a derived score is given for one of its columns, as in "age=999", is kept with that column."""
    if score.column not in analysis.derived:
        return [score]

    def only(for_one: bool) -> dict[str, Any]:
        return {kind: tuple(code for code in getattr(score, kind) if ("=" in code) == for_one) for kind in CODES}

    if not analysis.columns_behind(score.column):  # the best of every column has none of its own
        return [score]
    columns = map(analysis.score, analysis.columns_behind(score.column))
    answered = (with_answers(each, [Score(score.column, **only(True))]) for each in columns)
    return [replace(score, **only(False)), *(each for each in answered if each != analysis.score(each.column))]


def _is_relied_on(analysis: Analysis, name: str) -> bool:
    """A rule that was chosen or validated has an origin."""
    rules = (*(pin.rule for pin in analysis.pins), *(origin.rule for origin in analysis.record.origins))
    return any(rule.column == name for rule in rules) or any(name in each.markers for each in analysis.combinations)


def _named(analysis: Analysis, table: Table, new: Formula | Combination) -> Analysis:
    """With the new score as the current one."""
    if analysis.derived.get(new.name) != new:
        if not new.name or len(new.name) > 80:
            raise m.InputError("Give the score a name, of up to 80 characters.")
        others = tuple(each for each in analysis.formulas if each.name != new.name)
        if others != analysis.formulas and not _is_relied_on(analysis, new.name):  # a slip in typing is mended
            rules = tuple(rule for rule in analysis.rules if rule.column != new.name)
            analysis = replace(analysis, formulas=others, rules=rules)
        elif table.has(new.name):
            raise m.InputError(f"There already is a column or score “{new.name}”. Give this one another name.")
        if isinstance(new, Formula):
            analysis = replace(analysis, formulas=(*analysis.formulas, new))
        else:
            analysis = replace(analysis, combinations=(*analysis.combinations, new))
    score = analysis.score(new.name)
    score = replace(score, probability=True) if isinstance(new, Combination) else score
    return replace(analysis, scores=(score, *(each for each in analysis.scores if each.column != new.name)))


def with_formula(analysis: Analysis, table: Table, name: str, text: str) -> Analysis:
    """An earlier formula that it names is written out in it."""

    def found(term: Term) -> object:
        earlier = analysis.derived.get(column := table.find(term.column))
        if isinstance(earlier, Combination) or (earlier and term.level is not None):
            raise m.InputError(f"“{column}” is itself computed, and cannot go into a formula in this way.")
        return f"({earlier.text})" if earlier else replace(term, column=column)

    typed = Formula(name.strip(), with_brackets(text.strip(), [*table.columns, *analysis.derived]))
    return _named(analysis, table, replace(typed, text=rewritten(typed.text, found)))


def free_name(table: Table) -> str:
    """The first name for a combination that no column or score has."""
    names = (f"{COMBINED} {number}" if number > 1 else COMBINED for number in count(1))
    return next(name for name in names if not table.has(name))


def with_combination(
    analysis: Analysis, table: Table, markers: Sequence[str], logs: Sequence[str], name: str, best: int | None
) -> Analysis:
    """With no name, it is the one that there already is of these markers, or else gets the next free name."""
    new = Combination(name.strip(), tuple(map(table.find, markers)), tuple(sorted(map(table.find, logs))), best=best)
    if not new.name:
        same = (each.name for each in analysis.combinations if replace(each, name="") == new)
        new = replace(new, name=next(same, "") or free_name(table))
    return _named(analysis, table, new)
