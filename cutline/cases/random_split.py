"""A random split. It is drawn over the whole table, so no score, subset or horizon moves a patient across it."""

from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cells.categories import read_categories
from cutline.cells.numerals import to_flags
from cutline.cells.quantities import Conventions
from cutline.tables.table import Table

from .filters import Filter
from .outcome_values import read_ladder
from .patients import identifiers
from .selection import Selection


def random_split(selection: Selection, table: Table, share: float, seed: int = 1) -> Selection:
    """The selection with a random share of the patients held out, stratified by the outcome."""
    split = Filter(selection.outcome.column, values=(repr(float(share)), str(seed), ""), sign="~")
    return with_split_marked(replace(selection, held_out=split), table)


def with_split_marked(selection: Selection, table: Table) -> Selection:
    """The selection with its random split, if it has one, marked with what the lots go by in this table.

    They go by the identifier, or else by the rows' places in this very file. With another identifier or another file,
    the same share and seed make another split, and the mark tells the two apart.
    """
    split = selection.held_out
    if not (split and split.share_and_seed):
        return selection
    lots_go_by = table.if_present(selection.identifier) or table.fingerprint
    if selection.identifier and selection.id_part == "stem":
        lots_go_by += " (stem)"
    share, seed, _ = split.values
    return replace(selection, held_out=replace(split, values=(share, seed, lots_go_by)))


def drawn_rows(table: Table, selection: Selection, patients: m.Ints | None) -> m.Flags:
    """The rows that the selection's random split holds out.

    A patient's lot comes from their identifier, and so stays when the file is sorted or corrected.
    """
    assert selection.held_out and selection.held_out.share_and_seed
    if selection.count:
        raise m.InputError("A random split needs a row for each case, and a count table has none.")
    share, seed = selection.held_out.share_and_seed
    lots = m.draw_lots(table.rows, seed)
    if selection.identifier:
        from pandas.util import hash_array

        row_identifiers = identifiers(table, selection.identifier, selection.id_part)
        has_identifier = to_flags(row_identifiers.is_valid())
        lots[has_identifier] = hash_array(row_identifiers.drop_null().to_numpy(), hash_key=f"{seed:016}")
    return m.deal_share(_strata(table, selection, selection.held_out.column), patients, lots, share)


def _strata(table: Table, selection: Selection, column: str) -> m.Ints:
    """Each row's value of the outcome. A measured one goes by fifths, so that no threshold moves a patient."""
    outcome = selection.outcome
    if outcome.split and outcome.column == column:
        ladder = read_ladder(table, outcome, Conventions(selection.date_order, no_value=selection.no_value))
        values = ladder.quantity.values
        if not outcome.threshold:
            return np.isnan(values).astype(np.int64)
        if not ladder.stages:
            return np.searchsorted(np.nanquantile(values, [0.2, 0.4, 0.6, 0.8, 1]), values)
    return read_categories(table, column, as_written=False).codes.astype(np.int64)
