"""Deferred cells against the Arrow table that they stand for, and the passes that they take."""

import numpy as np
import pyarrow as pa

from cutline.tables.deferred_cells import DeferredCells, NamedColumnStore

WHOLE = pa.table({name: [f"{name}{row}" for row in range(5)] for name in "abcdef"})


def deferred(passes):
    """The cells of WHOLE with only its first column loaded. The names read in each pass are added to `passes`."""

    def read(names):
        passes.append("".join(names))
        return WHOLE.select(names[::-1])

    store = NamedColumnStore(WHOLE.column_names, read, loaded=WHOLE.select(["a"]))
    return DeferredCells(store, store.places)


def test_rows_are_those_of_the_whole_table_with_its_changes():
    added = pa.array(range(5))
    cells = deferred([]).append_column("added", added).drop_columns(["b"])
    expected = WHOLE.append_column("added", added).drop_columns(["b"])
    assert cells.take(np.array([4, 0])).equals(expected.take([4, 0]))
    assert cells.slice(3, 10).equals(expected.slice(3, 10))
    assert cells.to_arrow().equals(expected)


def test_the_last_pass_reads_every_column_that_is_left():
    passes = []
    cells = deferred(passes)
    for name in "abbcdef":
        assert cells.column(name).equals(WHOLE[name])
    assert passes == ["b", "c", "def"]


def test_columns_read_for_a_selection_are_not_kept():
    cells = deferred([])
    assert cells.select(["c", "a"]).equals(WHOLE.select(["c", "a"]))
    assert list(cells.loaded) == ["a"]
