"""Keep out of a report every value that singles out patients: withhold it where that can be done, or else refuse."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from cutline import metrics as m
from cutline.analyses.markers.combination_numbers import derived_scores_in_use
from cutline.cases.filters import Filter
from cutline.cases.personal_columns import FEWEST_PATIENTS, are_record_numbers, sounds_personal
from cutline.metrics import cached_property
from cutline.study import Study
from cutline.study.scores.formula import Formula, FormulaTerm, rewrite_terms
from cutline.study.study_cases import Side

from . import disclosure

_WITHHELD = "(withheld)"
_NUMBER = r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LEAST_TELLING_NUMBER = 10  # in a formula, a smaller one is a coefficient or a code
_MANY_CLASSES = 10
_FEWEST_IN_ONE_OF_FEW_CLASSES = 3
_FIRST_STAND_IN = 0xE000  # Unicode's private characters, which a formula can hold only inside a term


class _WithheldFilter(Filter):
    """A filter that picks the same rows, and does not say its values."""

    def __str__(self) -> str:
        return f"{self.column} = (values withheld)"


@dataclass(frozen=True)
class _WithheldFormula(Formula):
    """A formula that computes as its `original` does, and whose own text is only for show."""

    original: Formula

    @cached_property
    def terms(self) -> tuple[FormulaTerm, ...]:
        return self.original.terms

    def values(self, columns: Mapping[FormulaTerm, m.Floats]) -> m.Floats:
        return self.original.values(columns)


def _refusal(column: str) -> m.InputError:
    return m.InputError(
        f"The values of “{column}” could identify patients, and a report would show them. Use a column of "
        "results instead. If this one holds results, rename it or give them in other units."
    )


def _reported_rules(study: Study) -> list[m.Rule]:
    return [study.rule, *(pin.rule.rule for pin in study.analysis.pins)]


def _reported_scores(study: Study) -> list[str]:
    """The current, compared and pinned scores, and the second tests of their rules."""
    analysis = study.analysis
    scores = [study.score.column, *analysis.compared, *(pin.rule.column for pin in analysis.pins)]
    scores += [rule.then.test.column for rule in _reported_rules(study) if rule.then]
    return list(dict.fromkeys(scores))


def _check_score(study: Study, score: str) -> None:
    """Refuse a score that is made from a personal column, or whose values are record numbers."""
    for column in study.analysis.columns_behind(score):
        if disclosure.is_named_personal(study.cases, column):
            raise _refusal(column)
    try:
        values = study.cases_of(score).counts.scores
    except m.InputError:  # a score that cannot be read here, and of which nothing is shown
        return
    if are_record_numbers(values):
        raise _refusal(score)


def _check_rule_groups(study: Study, groups: m.Groups) -> None:
    """Refuse groups that single out patients. They cannot be withheld, since a rule cannot be stated without them."""
    column = groups.column
    if groups.edges:
        if any(disclosure.edge_singles_out(study, column, edge) for edge in groups.edges):
            raise m.InputError(
                f"An edge between the rule's bands of “{column}” could identify patients, and a report would show "
                "it. Split at round numbers, or by another column."
            )
        return
    if disclosure.tells_patients_apart(study, column):
        raise _refusal(column)
    sizes = disclosure.patients_by_value(study, column) or {}
    if any(0 < sizes.get(name, 0) < FEWEST_PATIENTS for name in groups.names):
        raise m.InputError(
            f"The rule has a cutoff for a group of “{column}” with under {FEWEST_PATIENTS} patients, whom "
            "a report could identify. Leave that group out of the rule, or join it to another."
        )


def _check_outcome(study: Study) -> None:
    """Refuse an outcome that is named like a personal column, or that has most patients in rare classes.

    A few rare diagnoses among the outcomes name nobody, and nor do the few classes of a very small study.
    """
    outcome = study.analysis.selection.outcome
    column = outcome.column
    sizes = []
    if not outcome.split:  # else a report names only its two sides
        sizes = list((disclosure.patients_by_value(study, column) or {}).values())
    fewest = FEWEST_PATIENTS if len(sizes) >= _MANY_CLASSES else _FEWEST_IN_ONE_OF_FEW_CLASSES
    in_rare_classes = sum(size for size in sizes if size < fewest)
    is_mostly_rare = len(sizes) > 2 and 2 * in_rare_classes > sum(sizes)
    if sounds_personal(column) or is_mostly_rare:
        raise _refusal(column)


def refuse_if_identifying(study: Study) -> None:
    """Refuse a study whose outcome, scores or rules could identify patients, since no report can do without those."""
    for score in _reported_scores(study):
        _check_score(study, score)
    for rule in _reported_rules(study):
        if rule.by_group:
            _check_rule_groups(study, rule.by_group.groups)
    _check_outcome(study)


def _public_filter(study: Study, condition: Filter) -> Filter:
    """The filter as a report may state it: with its values withheld, if any of them singles out patients."""
    if condition.share_and_seed:
        return condition
    singles_out = disclosure.value_singles_out if condition.sign == "=" else disclosure.edge_singles_out
    if any(singles_out(study, condition.column, value) for value in condition.values):
        return _WithheldFilter(condition.column, condition.values, condition.sign)
    return condition


def _public_term(study: Study, term: FormulaTerm) -> FormulaTerm:
    """A formula's term as a report may state it: with its category withheld, if that singles out patients."""
    if term.level is not None and disclosure.value_singles_out(study, term.column, term.level):
        return FormulaTerm(term.column, _WITHHELD)
    return term


def _number_singles_out(study: Study, number: re.Match[str], stand_ins: Mapping[FormulaTerm, str]) -> bool:
    """Whether a number in a formula singles out patients, in any of the formula's numeric columns.

    It is judged as a value of a column that it is equated with, and as an edge in any other.
    """
    if float(number[0]) < _LEAST_TELLING_NUMBER:
        return False
    before = re.sub(r"[\s()]", "", number.string[: number.start()])
    after = re.sub(r"[\s()]", "", number.string[number.end() :])
    for term, stand_in in stand_ins.items():
        if term.level is not None:
            continue
        is_equated = before.endswith(f"{stand_in}==") or after.startswith(f"=={stand_in}")
        singles_out = disclosure.value_singles_out if is_equated else disclosure.edge_singles_out
        if singles_out(study, term.column, number[0]):
            return True
    return False


def _public_formula(study: Study, formula: Formula) -> Formula:
    """The formula as a report may state it: with each number and category withheld that singles out patients.

    One character stands in for each term while the numbers are judged, since a column's name may hold digits too.
    """
    stand_ins = {term: chr(_FIRST_STAND_IN + place) for place, term in enumerate(formula.terms)}
    outline = rewrite_terms(formula.text, stand_ins.get)

    def public_number(number: re.Match[str]) -> str:
        return _WITHHELD if _number_singles_out(study, number, stand_ins) else number[0]

    public_outline = re.sub(_NUMBER, public_number, outline)
    public_terms = {term: _public_term(study, term) for term in stand_ins}
    if public_outline == outline and all(public == term for term, public in public_terms.items()):
        return formula
    text = public_outline.translate({ord(stand_ins[term]): str(public) for term, public in public_terms.items()})
    return _WithheldFormula(name=formula.name, text=text, original=formula)


def _with_filters(value: Any, change: Callable[[Filter], Filter]) -> Any:
    """An analysis, or any part of one, with every filter in it changed."""
    if isinstance(value, Filter):
        return change(value)
    if isinstance(value, tuple):
        return tuple(_with_filters(item, change) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        changed = {name: _with_filters(part, change) for name, part in parts.items()}
        return value if changed == parts else replace(value, **changed)
    return value


def _withheld_categories(study: Study) -> frozenset[tuple[Side, str, str]]:
    """The small subgroups and periods, and the rare categories of the markers in a combination."""
    categories: set[tuple[Side, str, str]] = set()
    study = study.development
    for side in (study, study.in_validation) if study.is_locked else (study,):
        for groups in disclosure.named_groups(side):
            categories.update(
                (side.side, groups.column, name) for name in disclosure.subgroups_to_withhold(groups.study)
            )
    for score in derived_scores_in_use(study):
        try:
            levels = study.fit_of(score).categories
        except m.InputError:  # a pinned score that these data cannot fit, and of which nothing is shown
            continue
        for column, names in levels.items():
            rare = [name for name in names if disclosure.value_singles_out(study, column, name)]
            categories.update((study.side, column, name) for name in rare)
    return frozenset(categories)


def with_values_withheld(study: Study) -> Study:
    """A study with equal numbers, in which no filter, formula, subgroup or model names a few patients' value."""
    analysis = _with_filters(study.analysis, lambda condition: _public_filter(study, condition))
    used = derived_scores_in_use(study)
    formulas = [_public_formula(study, formula) if formula.name in used else formula for formula in analysis.formulas]
    return replace(study, analysis=replace(analysis, formulas=tuple(formulas)), withheld=_withheld_categories(study))
