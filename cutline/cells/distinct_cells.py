"""A column as its distinct cells, so that each is read once however many rows have it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.metrics import Flags


@dataclass(frozen=True, eq=False, repr=False)
class DistinctCells:
    """A column's distinct `cells`, null included, in the order in which they first occur.

    `places` has each row's place among them, with an array for each chunk of the column.
    """

    cells: pa.Array
    places: list[NDArray[np.int32]]

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> Self:
        """Find the distinct cells of a column that has at least one row."""
        encoded = pc.dictionary_encode(column, null_encoding="encode")
        last_chunk = encoded.chunk(encoded.num_chunks - 1)
        places = [np.from_dlpack(chunk.indices).view(np.int32) for chunk in encoded.chunks]
        return cls(last_chunk.dictionary, places)

    def merged_as(self, cells: pa.ChunkedArray) -> Self:
        """The distinct cells that the column would have, if each of these were written as in `cells`."""
        merged = self.of(cells)
        new_places = np.concatenate(merged.places)
        return replace(merged, places=[new_places.take(places) for places in self.places])

    def for_each_row(self, values: np.ndarray) -> np.ndarray:
        """Each row's value, given a value for each distinct cell."""
        # No place is out of range, and "clip" is faster than checking for one.
        return np.concatenate([values.take(places, mode="clip") for places in self.places])

    def first_row(self, marked: Flags) -> int:
        """The place in the column of the first row that has one of the marked distinct cells."""
        return int(self.for_each_row(marked).argmax())
