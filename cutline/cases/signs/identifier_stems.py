"""Identifiers that never repeat, but whose stems do: 309_1 and 309_2 may be two samples of one patient."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.cases.cases import Cases
from cutline.cases.patients import identifiers, stems
from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.headings import names_a_sample
from cutline.cells.numerals import to_flags
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Ints
from cutline.tables.cell_text import PATIENT_HEADING, as_text, looks_numeric, tidy
from cutline.tables.table import Table
from cutline.words import counted

from .glances import cells_at, texts_at

_MOST_NAMED_COLUMNS = 5
_ROWS_FOR_A_FIRST_LOOK = 200  # which show whether a column's cells have endings at all
_MOST_ROWS = 30_000  # of a larger file, these first ones are the evidence
_LEAST_DISTINCT_SHARE = 0.9  # of cells, in a column whose identifiers hardly ever repeat
_DATE_OR_DECIMAL = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*|[-+]?\d*\.\d{2,}(e[-+]?\d+)?")


def ask_about_stems(cases: Cases, columns_in_use: Collection[str]) -> None:
    """Ask whether rows with one stem are one patient's, in a study in which no patient repeats so far."""
    for column in _columns_that_may_identify(cases):
        if column in columns_in_use:
            continue
        pair = _two_rows_of_one_patient(cases, column)
        if pair is not None:
            raise _stem_question(cases, column, pair)


def _columns_that_may_identify(cases: Cases) -> list[str]:
    """The study's identifier and, unless that is named as a patient's, the columns that may label each row."""
    table = cases.table
    columns = []
    identifier = table.if_present(cases.selection.identifier)
    if identifier:
        columns.append(table.find(identifier))
        if PATIENT_HEADING.search(identifier.casefold()):
            return columns
    columns += [name for name in table.columns if names_a_sample(name)][:_MOST_NAMED_COLUMNS]
    columns.append(table.columns[0])
    return list(dict.fromkeys(columns))


def _two_rows_of_one_patient(cases: Cases, column: str) -> Ints | None:
    """The places of two cases with one stem in this column, or None unless its stems seem to be patients."""
    places = np.flatnonzero(cases.used)[:_MOST_ROWS]
    if not _have_endings(cells_at(cases.table, column, places[:_ROWS_FOR_A_FIRST_LOOK]), column):
        return None

    excerpt = Table(pa.table({column: cells_at(cases.table, column, places)}))
    labels = identifiers(excerpt, column)
    places = places[to_flags(labels.is_valid())]
    labels = labels.drop_null()
    if not len(labels) or len(pc.unique(labels)) / len(labels) < _LEAST_DISTINCT_SHARE:
        return None

    stem_of_row = np.concatenate(DistinctCells.of(stems(labels)).places, dtype=np.int64)
    if not _stems_could_be_patients(stem_of_row, cases.outcomes.event[places]):
        return None
    first_repeated_stem = np.argmax(np.bincount(stem_of_row) > 1)
    pair: Ints = places[stem_of_row == first_repeated_stem][:2]
    return pair


def _have_endings(cells: pa.ChunkedArray, column: str) -> bool:
    """Whether at least two of the cells, and a quarter of them, are labels with an ending.

    A number such as 309.1 is a label only in a column that is named for labels.
    """
    texts = as_text(cells).drop_null()
    numbers_are_labels = names_a_sample(column)
    with_ending = 0
    for text, stem in zip(texts.to_pylist(), stems(texts).to_pylist(), strict=True):
        if text == stem or _DATE_OR_DECIMAL.fullmatch(text):
            continue
        if numbers_are_labels or not looks_numeric(text):
            with_ending += 1
    return with_ending >= max(2, len(texts) / 4)


def _stems_could_be_patients(stem_of_row: Ints, event: Flags) -> bool:
    """Whether many stems have a few rows each, or one outcome each. A site's many patients have both outcomes."""
    sizes = np.bincount(stem_of_row)
    is_repeated = sizes > 1
    share_of_rows_repeated = sizes[is_repeated].sum() / len(stem_of_row)
    if is_repeated.sum() < 3 or share_of_rows_repeated < 0.1:
        return False

    events = np.bincount(stem_of_row, weights=event)
    has_one_outcome = (events == 0) | (events == sizes)
    prevalence = event.mean()
    chance_of_one_outcome = prevalence**sizes + (1 - prevalence) ** sizes
    observed_share = has_one_outcome[is_repeated].mean()
    expected_share = chance_of_one_outcome[is_repeated].mean()
    if observed_share >= 0.9 and observed_share > expected_share + 0.2:
        return True

    have_few_rows_each = np.median(sizes) <= 6 or len(sizes) > 2 * sizes.max()
    return bool(len(sizes) >= 10 and have_few_rows_each)


def _stem_question(cases: Cases, column: str, pair: Ints) -> Question:
    """Asks whether the two rows at these places, and all others that share a stem, are one patient's."""
    first, second = map(tidy, texts_at(cases.table, column, pair))
    patients = pc.count_distinct(identifiers(cases.table, column, "stem").filter(cases.used)).as_py()
    yes = f"Yes: there are {counted(patients, 'patient')}"
    if column == cases.selection.identifier:
        by_stem = Answer(yes, id_part="stem")
    else:
        by_stem = Answer(yes, identifier=column, id_part="stem")
    return Question(
        f"In “{column}”, “{first}” and “{second}” differ only in their ending. Are they the same patient? Rows that "
        "are wrongly counted as separate patients make every interval too narrow.",
        by_stem,
        Answer("No: they are different patients", id_part="whole"),
    )
