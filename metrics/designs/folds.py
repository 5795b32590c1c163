"""Patients dealt at random into parts, so that each part has its share of every kind of patient.

`kinds`, `patients` and `row_lots` have a value for each row: its kind (such as its outcome) as a number from 0, its
patient's number, and its random lot. Where `patients` is None, each row is a patient of its own.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Ints

Lots = NDArray[np.uint64]


def draw_lots(size: int, seed: int) -> Lots:
    """A random lot for each of `size` rows, from the generator's raw stream, which no release of NumPy changes."""
    return np.asarray(np.random.PCG64(seed).random_raw(size))


def deal_folds(kinds: Ints, patients: Ints | None, row_lots: Lots, folds: int) -> Ints:
    """Each row's fold, numbered from 0."""
    places, _ = _line_up(kinds, patients, row_lots)
    return places % folds


def deal_share(kinds: Ints, patients: Ints | None, row_lots: Lots, share: float) -> Flags:
    """The rows of this share of each kind's patients, rounded to whole patients.

    >>> kinds = np.repeat([0, 1], [90, 10])
    >>> np.bincount(kinds[deal_share(kinds, None, draw_lots(100, 1), 0.3)]).tolist()
    [27, 3]
    """
    places, kinds_in_line = _line_up(kinds, patients, row_lots)
    place_within_kind = np.arange(len(kinds_in_line)) - kinds_in_line.searchsorted(kinds_in_line)
    size_of_kind = np.bincount(kinds_in_line)[kinds_in_line]
    is_dealt = place_within_kind + 0.5 <= share * size_of_kind + 1e-9  # half a patient rounds up
    return np.asarray(is_dealt[places])


def _line_up(kinds: Ints, patients: Ints | None, row_lots: Lots) -> tuple[Ints, Ints]:
    """Line the patients up by kind and then by lot. Return each row's patient's place, and the kinds along the line.

    A patient is of the rarest kind among their rows, and has the lot of their first row.
    """
    rank_from_rarest = np.argsort(np.argsort(np.bincount(kinds), kind="stable"))
    row_kinds = rank_from_rarest[kinds]
    if patients is None:
        return _places_and_kinds(row_kinds, row_lots)
    _, first_rows, patient_of_row = np.unique(patients, return_index=True, return_inverse=True)
    patient_kinds = row_kinds[first_rows]
    np.minimum.at(patient_kinds, patient_of_row, row_kinds)
    places, kinds_in_line = _places_and_kinds(patient_kinds, row_lots[first_rows])
    return places[patient_of_row], kinds_in_line


def _places_and_kinds(kinds: Ints, lots: Lots) -> tuple[Ints, Ints]:
    """Each one's place in a line by kind and then by lot, and the kinds along that line."""
    by_lot = lots.argsort()
    if not np.diff(lots[by_lot]).all():  # the slower sort keeps equal lots in their order
        by_lot = lots.argsort(kind="stable")
    order = by_lot[kinds[by_lot].argsort(kind="stable")]
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places, kinds[order]
