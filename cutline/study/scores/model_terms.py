"""Markers as the terms of a regression: one for a number, and one for each category but the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.score_cells import OrderQuestion, Scores
from cutline.tables.cell_text import cell_key
from cutline.words import exact

from .candidate_markers import cases_before_scoring
from .formula import FormulaTerm
from .score_inputs import ScoreInputs, missing_reason

MOST_LEVELS = 12


@dataclass(frozen=True, eq=False, repr=False)
class TermValues:
    """Some markers as they enter a model.

    Attributes:
        levels: The categories of each marker in words, with the reference first.
        values: A row for each of the table's, and a column for each of `terms`.
        unusable: The rows that lack a term, by reason.
    """

    terms: tuple[FormulaTerm, ...]
    levels: dict[str, tuple[str, ...]]
    values: m.Floats
    unusable: dict[str, m.Flags]


def find_terms(
    markers: Sequence[str], logs: Sequence[str], inputs: ScoreInputs, roster: Roster, selection: Selection
) -> tuple[TermValues, Cases]:
    """The terms that these markers make in the development rows, and the cases that have them all."""
    numbers = {}
    for name in m.in_steps(markers, "Reading the markers"):
        scores = as_numbers(inputs, roster, name)
        if scores:
            numbers[name] = scores
    words = {name: inputs.words(roster, name) for name in markers if name not in numbers}

    gaps: dict[str, m.Flags] = {}
    for scores in numbers.values():
        gaps |= scores.unusable
    for name, (_, is_missing) in words.items():
        gaps[missing_reason(name)] = is_missing
    cases = cases_before_scoring(roster, selection, inputs.score.column, gaps)

    levels = {}
    for name in markers:
        if name in numbers:
            _check_numbers(name, numbers[name].values[cases.used], is_logged=name in logs)
        else:
            categories, _ = words[name]
            levels[name] = tuple(categories.names[place] for place in categories.present(cases.used))
            _check_levels(name, levels[name], is_logged=name in logs)
    return read_terms(markers, levels, inputs, roster, numbers), cases


def read_terms(
    markers: Sequence[str],
    levels: dict[str, tuple[str, ...]],
    inputs: ScoreInputs,
    roster: Roster,
    already_read: Mapping[str, Scores],
) -> TermValues:
    """The markers' terms in any rows, given the `levels` that those in words had in the development cases."""
    terms = []
    columns: list[m.Floats | m.Flags] = []
    unusable: dict[str, m.Flags] = {}
    for name in markers:
        if name in levels:
            categories, gaps = inputs.words(roster, name, levels[name])
            has_level = [categories.codes == categories.places.get(cell_key(level), -1) for level in levels[name]]
            terms += [FormulaTerm(name, level) for level in levels[name][1:]]
            columns += has_level[1:]
            unusable[missing_reason(name)] = gaps
            unusable[f"“{name}” has a value that no development case had"] = ~np.logical_or.reduce([gaps, *has_level])
        else:
            scores = already_read.get(name) or _numbers_as_before(inputs, roster, name)
            terms.append(FormulaTerm(name))
            columns.append(scores.values)
            unusable |= scores.unusable
    values = np.array(columns, np.float64).T
    return TermValues(terms=tuple(terms), levels=levels, values=values, unusable=unusable)


def as_numbers(inputs: ScoreInputs, roster: Roster, name: str) -> Scores | None:
    """A marker's numbers; None if it is in words, or in numbers that all have labels."""
    try:
        scores = inputs.numbers(roster, name)
    except OrderQuestion:
        return None
    if any(reading.order for reading in inputs.readings if reading.column == name):
        return None
    labels = roster.table.labels.get(name)
    if labels:
        values = scores.values[roster.in_scope.kept & ~np.isnan(scores.values)]
        if all(exact(value) in labels for value in np.unique(values)):
            return None
    return scores


def _numbers_as_before(inputs: ScoreInputs, roster: Roster, name: str) -> Scores:
    """The numbers of a marker that had numbers in the development cases."""
    try:
        return inputs.numbers(roster, name)
    except OrderQuestion:
        raise m.InputError(f"“{name}” holds words here, but numbers in the development cases.") from None


def _check_numbers(name: str, values: m.Floats, is_logged: bool) -> None:
    if values.min() == values.max():
        raise _constant_marker_error(name)
    if is_logged and values.min() < 0:
        raise m.InputError(f"“{name}” has values below zero, and so no logarithm.")


def _check_levels(name: str, levels: Sequence[str], is_logged: bool) -> None:
    if len(levels) < 2:
        raise _constant_marker_error(name)
    if len(levels) > MOST_LEVELS:
        raise m.InputError(f"“{name}” has {len(levels)} categories. A combination takes up to {MOST_LEVELS}.")
    if is_logged:
        raise m.InputError(f"“{name}” has words, and so no logarithm.")


def _constant_marker_error(name: str) -> m.InputError:
    return m.InputError(f"“{name}” is the same in all these cases, so it can add nothing. Leave it out.")
