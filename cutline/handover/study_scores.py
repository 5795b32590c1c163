"""A study's scores and groups, put into the forms that need no data."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import structs

from cutline import metrics as m
from cutline.cells.categories import read_categories
from cutline.cells.numerals import cells_matching, to_floats
from cutline.cells.quantities import read_quantity, reading_as_score
from cutline.cells.score_cells import Score, numeric_missing_codes
from cutline.cells.worded_results import word_meaning
from cutline.report import disclosure
from cutline.study import Study
from cutline.study.scores.combination import CombinationFit
from cutline.study.scores.formula import Formula, FormulaFit
from cutline.study.scores.model_terms import MOST_LEVELS
from cutline.study.scores.recalibration import RecalibrationFit
from cutline.study.scores.score_inputs import ScoreInputs
from cutline.tables.cell_text import as_text, cell_key, missing_keys_for, tidy
from cutline.tables.table import Table

from .portable_columns import DateColumn, Meaning, NumberColumn, PortableColumn, WordColumn
from .portable_scores import FormulaScore, ModelScore, PortableScore, RecalibratedScore

BEYOND_EVERY_CUTOFF = 1e280
_SURE_DECIMAL_COMMA = r"^[^\d]*(0,\d+|\d+,(\d\d?|\d{4,}))([^\d.,]|$)"
_TRUTH_VALUES = {"true": "1", "false": "0", "1": "true", "0": "false"}  # databases differ in how they write them


def own_table(study: Study) -> Table:
    """The rows that the rule calls. For an alert they are the timed scores, and not the stays."""
    return study.table.timed.table if study.table.timed else study.table


def portable_score(study: Study, name: str, order: tuple[str, ...]) -> PortableScore:
    """The score of this name, of whatever kind. `order` ranks any words that it is written in."""
    fit = study.fit_of(name)
    if isinstance(fit, RecalibrationFit):
        original = portable_score(study, fit.original.column, ())
        if isinstance(original, NumberColumn):
            original = structs.replace(original, risk_scale=fit.scale)
        return RecalibratedScore(name, fit.definition.line, fit.scale, fit.original.lower_is_event, original)
    if isinstance(fit, CombinationFit):
        return _model(study, name, fit)
    if isinstance(fit, FormulaFit):
        return _input(study, fit.inputs, name)
    reading = replace(study.analysis.score(name), order=order)
    column = _column(study, reading, is_compared=True)
    if isinstance(column, NumberColumn) and reading.probability:
        return structs.replace(column, risk_scale=study.cases_of(name).risk_scale)
    return column


def portable_groups(study: Study, groups: m.Groups) -> PortableColumn:
    """How the column of a rule's groups is read."""
    table = own_table(study)
    if not groups.edges:
        return _word_column(table, groups.column, _counted(groups.names, 0), as_written=True)
    conventions = study.cases.conventions
    quantity = study.cached(read_quantity, study.table, groups.column, conventions)
    if quantity.is_date:
        return DateColumn(groups.column, conventions.date_order)
    column = _number_column(study, reading_as_score(table, groups.column, conventions), is_compared=True)
    return structs.replace(column, missing=(*column.missing, *quantity.doubtful))


def _counted(names: tuple[str, ...], start: int) -> dict[str, float]:
    return {name: float(place) for place, name in enumerate(names, start)}


# Computed scores


def _reading_of(inputs: ScoreInputs, column: str) -> Score:
    return next(reading for reading in inputs.readings if reading.column == column)


def _input(study: Study, inputs: ScoreInputs, name: str) -> PortableScore:
    """A formula or a column, as a computed score reads it."""
    for formula in inputs.formulas:
        if formula.name == name:
            return _formula(study, inputs, formula)
    return _column(study, _reading_of(inputs, name), is_compared=False)


def _formula(study: Study, inputs: ScoreInputs, formula: Formula) -> FormulaScore:
    terms: list[PortableScore] = []
    for term in formula.terms:
        reading = _reading_of(inputs, term.column)
        if term.level is None:
            terms.append(_column(study, reading, is_compared=False))
        else:
            terms.append(_indicator(study, reading, term.level))
    return FormulaScore(formula.name, formula.text, tuple(terms))


def _model(study: Study, name: str, fit: CombinationFit) -> ModelScore:
    """The final model. A marker in words is one input, whose categories stand for their coefficients."""
    model = fit.combined.model
    inputs: list[PortableScore] = []
    coefficients = []
    floors: list[float | None] = []
    for marker in fit.markers:
        places = [place for place, term in enumerate(fit.terms) if term.column == marker]
        if marker in fit.levels:
            weights = dict(zip(fit.levels[marker], [0.0, *model.coefficients[places].tolist()], strict=True))
            inputs.append(_word_column(own_table(study), marker, weights))
            coefficients.append(1.0)
        else:
            inputs.append(_input(study, fit.inputs, marker))
            coefficients.append(float(model.coefficients[places[0]]))
        floor = float(model.floors[places[0]])
        floors.append(None if np.isnan(floor) else floor)
    return ModelScore(name, fit.formula, float(model.intercept), tuple(coefficients), tuple(floors), tuple(inputs))


# Columns of words


def _column(study: Study, reading: Score, is_compared: bool) -> PortableColumn:
    if reading.order:
        return _word_column(own_table(study), reading.column, _counted(reading.order, 1))
    return _number_column(study, reading, is_compared)


def distinct_cells(table: Table, column: str) -> pa.ChunkedArray:
    """The different cells of a column that are not empty, as text."""
    return as_text(pa.chunked_array([pc.unique(table.column(column)).drop_null()]))


def _word_column(table: Table, column: str, values: dict[str, float], as_written: bool = False) -> WordColumn:
    """A column whose categories have these values, each with its codes and every spelling that the table has."""
    categories = read_categories(table, column, values, as_written)
    cells_by_place: dict[int, list[str]] = {}
    for cell in distinct_cells(table, column).to_pylist():
        with suppress(m.InputError):
            cells_by_place.setdefault(categories.place(cell), []).append(cell)
    taken = {cell_key(cell) for cells in cells_by_place.values() for cell in cells} | set(map(cell_key, values))

    meanings = []
    for name, value in values.items():
        spellings = [tidy(name)]
        with suppress(m.InputError):  # the table need not have every category
            spellings += cells_by_place.get(categories.place(name), [])
        spellings += [code for code, label in table.labels.get(column, {}).items() if cell_key(label) == cell_key(name)]
        as_truth_value = _TRUTH_VALUES.get(cell_key(name))
        if as_truth_value and as_truth_value not in taken and taken <= {*_TRUTH_VALUES, *missing_keys_for(())}:
            spellings.append(as_truth_value)
        meanings.append(Meaning(tuple(dict.fromkeys(spellings)), value))
    return WordColumn(column, tuple(meanings), as_written=as_written)


def _indicator(study: Study, reading: Score, level: str) -> WordColumn:
    """A column as 1 where it has this level, no value where it is missing, and else 0.

    Its other usual values are listed too, so that a calculator can offer them.
    """
    table = own_table(study)
    cells = distinct_cells(table, reading.column).to_pylist()
    keys = {*missing_keys_for(map(cell_key, cells)), *map(cell_key, reading.missing)} - {cell_key(level)}
    labels = table.labels.get(reading.column, {})
    keys |= {code for code, label in labels.items() if cell_key(label) in keys}
    keys |= {cell_key(label) for code, label in labels.items() if code in keys}
    spellings = [cell for cell in cells if cell_key(cell) in keys]
    categories = read_categories(table, reading.column, [level], as_written=False)
    others = [name for name in categories.names[:-1] if cell_key(name) not in keys]
    others = [name for name in others if categories.place(name) != categories.places.get(cell_key(level))]
    usual = [name for name in others[:MOST_LEVELS] if not disclosure.value_singles_out(study, reading.column, name)]
    column = _word_column(table, reading.column, {level: 1.0} | dict.fromkeys(usual, 0.0))
    return structs.replace(column, otherwise=0.0, missing=tuple(sorted({*keys, *spellings})))


# Columns of numbers


def text_cells(table: Table, column: str) -> pa.ChunkedArray:
    """The different cells of a column that is not all plain numbers; none for one that is."""
    with suppress(pa.ArrowInvalid):
        to_floats(table.column(column))
        return pa.chunked_array([], pa.string())
    return distinct_cells(table, column)


def _number_column(study: Study, reading: Score, is_compared: bool) -> NumberColumn:
    """A column of numbers. One that `is_compared` with cutoffs, and not computed with, can lie beyond them all."""
    table = own_table(study)
    texts = study.cached(text_cells, table, reading.column)
    has_decimal_comma = cells_matching(texts, _SURE_DECIMAL_COMMA).any()
    column = NumberColumn(
        reading.column,
        unit=study.analysis.naming.shown_unit(table, reading.column),
        missing=tuple(numeric_missing_codes(table, reading)),
        decimal=reading.decimal or ("comma" if has_decimal_comma else None),
        has_text=bool(len(texts) or reading.lowest or reading.highest),
        percent=bool(cells_matching(texts, r"\d\s*%").any()),
        marked_negatives=reading.negatives == "read",
    )
    words = _worded_limits(texts, reading)
    if words["lowest"]:
        below_all = -BEYOND_EVERY_CUTOFF if is_compared else None
        has_negatives = (column.values(table) < 0).any()
        column = structs.replace(column, lowest=Meaning(words["lowest"], below_all if has_negatives else 0.0))
    if words["highest"]:
        above_all = BEYOND_EVERY_CUTOFF if is_compared else None
        column = structs.replace(column, highest=Meaning(words["highest"], above_all))
    return column


def _worded_limits(texts: pa.ChunkedArray, reading: Score) -> dict[str, tuple[str, ...]]:
    """The words for a result that is "lowest" or "highest": the user's, and those in the cells that Cutline knows."""
    words = {"lowest": list(reading.lowest), "highest": list(reading.highest)}
    meanings = {cell_key(word): meaning for meaning, listed in words.items() for word in listed}
    meanings |= dict.fromkeys(map(cell_key, reading.missing), "missing")
    for cell in texts.filter(~cells_matching(texts, r"^[^\pL]*\d[^\pL]*$")).to_pylist():
        meaning = meanings.get(cell_key(cell)) or word_meaning(cell, reading.column)
        if meaning in words:
            words[meaning].append(cell)
    return {meaning: tuple(dict.fromkeys(listed)) for meaning, listed in words.items()}
