"""Identifiers that never repeat, but whose stems do: 309_1 and 309_2 may be two samples of one patient."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.cases.cases import Cases
from cutline.cases.patients import identifiers, stems
from cutline.cells.headings import names_a_sample
from cutline.cells.numerals import flags
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Ints
from cutline.tables.cell_text import PATIENT, as_text, looks_numeric, tidy
from cutline.tables.table import Table
from cutline.words import counted

from .glances import cells_at

_FIRST_LOOK = 200  # rows, which show whether a column's cells have endings at all
_MOST_ROWS = 30_000  # of a larger file, these first ones are the evidence
_NUMBER_OR_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*|[-+]?\d*\.\d{2,}(e[-+]?\d+)?")


def _have_endings(cells: pa.ChunkedArray, is_named: bool) -> bool:
    """Whether these are labels, of which most have an ending. Only in a column `is_named` for it is 309.1 a label."""
    texts = as_text(cells).drop_null()
    pairs = list(zip(texts.to_pylist(), stems(texts).to_pylist(), strict=True))
    labels = [
        text
        for text, stem in pairs
        if text != stem and not _NUMBER_OR_DATE.fullmatch(text)
        if is_named or not looks_numeric(text)
    ]
    return len(labels) >= max(2, len(pairs) / 4)


def _numbered(cells: pa.ChunkedArray) -> Ints:
    """Each cell's place among the distinct cells."""
    return np.from_dlpack(pc.dictionary_encode(cells.combine_chunks()).indices).astype(np.int64)


def _could_be_patients(stem: Ints, event: Flags) -> bool:
    """Whether many stems have a few rows each, or one outcome each. A site's many patients have both outcomes."""
    sizes = np.bincount(stem)
    repeated = sizes > 1
    if repeated.sum() < 3 or 10 * sizes[repeated].sum() < len(stem):
        return False
    events = np.bincount(stem, event)
    has_one_outcome = ((events == 0) | (events == sizes))[repeated]
    by_chance = (event.mean() ** sizes + (1 - event.mean()) ** sizes)[repeated]
    if has_one_outcome.mean() >= 0.9 and has_one_outcome.mean() > by_chance.mean() + 0.2:
        return True
    return bool(len(sizes) >= 10 and (np.median(sizes) <= 6 or len(sizes) > 2 * sizes.max()))


def _ask_about(cases: Cases, column: str) -> None:
    table = cases.table
    places = np.flatnonzero(cases.used)[:_MOST_ROWS]
    if not _have_endings(cells_at(table, column, places[:_FIRST_LOOK]), names_a_sample(column)):
        return
    cells = cells_at(table, column, places)
    names = identifiers(Table(pa.table({column: cells})), column)
    places = places[flags(names.is_valid())]
    names = names.drop_null()
    if 10 * len(pc.unique(names)) < 9 * len(names):
        return
    stem = _numbered(stems(names))
    if not _could_be_patients(stem, cases.outcomes.event[places]):
        return

    sizes = np.bincount(stem)
    patients = pc.count_distinct(identifiers(table, column, "stem").filter(cases.used)).as_py()
    pair = places[stem == np.argmax(sizes > 1)][:2]
    first, second = map(tidy, as_text(cells_at(table, column, pair)).to_pylist())
    named = {} if column == cases.selection.identifier else {"identifier": column}
    raise Question(
        f"In “{column}”, “{first}” and “{second}” differ only in their ending. Are they one patient's? Rows that are "
        "wrongly taken for separate patients make every interval too narrow.",
        Answer(f"Yes: there are {counted(patients, 'patient')}", **named, id_part="stem"),
        Answer("No: each is a patient of their own", id_part="whole"),
    )


def ask_about_stems(cases: Cases, taken: Collection[str]) -> None:
    """Ask whether rows with one stem are one patient's, in a study in which no patient repeats so far."""
    table = cases.table
    identifier = table.if_present(cases.selection.identifier)
    columns = [table.find(identifier)] if identifier else []
    if not (identifier and PATIENT.search(identifier.casefold())):
        columns += [name for name in table.columns if names_a_sample(name)][:5]
        columns.append(table.columns[0])
    for column in dict.fromkeys(columns):
        if column not in taken:
            _ask_about(cases, column)
