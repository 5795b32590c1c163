"""A random split. It is drawn over the whole table, so no score, subset or horizon moves a patient across it."""

from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cells.categories import categories
from cutline.cells.numerals import flags
from cutline.tables.table import Table

from .cases import Selection
from .filters import Filter
from .patients import identifiers


def random_split(selection: Selection, table: Table, share: float, seed: int = 1) -> Selection:
    split = Filter(selection.outcome.column, (repr(float(share)), str(seed), ""), "~")
    return as_drawn(replace(selection, held_out=split), table)


def as_drawn(selection: Selection, table: Table) -> Selection:
    """Lots go by the identifier, or else by the place in this very file. With another of either it is another split."""
    split = selection.held_out
    if not (split and split.draw):
        return selection
    lots_by = table.if_present(selection.identifier) or table.fingerprint
    if selection.identifier and selection.id_part == "stem":
        lots_by += " (stem)"
    return replace(selection, held_out=replace(split, values=(*split.values[:2], lots_by)))


def drawn_rows(table: Table, selection: Selection, patients: m.Ints | None) -> m.Flags:
    """A patient's lot comes from their identifier, and so stays when the file is sorted or corrected."""
    assert selection.held_out and selection.held_out.draw
    if selection.count:
        raise m.InputError("A random split needs a row for each case, and a count table has none.")
    share, seed = selection.held_out.draw
    lots = m.lots(table.rows, seed)
    if selection.identifier:
        from pandas.util import hash_array

        names = identifiers(table, selection.identifier, selection.id_part)
        lots[flags(names.is_valid())] = hash_array(names.drop_null().to_numpy(), hash_key=f"{seed:016}")
    kinds = categories(table, selection.held_out.column, as_written=False).codes.astype(np.int64)
    return m.deal_share(kinds, patients, lots, share)
