"""Patients dealt at random into parts that each have their share of every kind."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Ints

Lots = NDArray[np.uint64]


def lots(size: int, seed: int) -> Lots:
    """The generator's raw stream, which no release of NumPy changes."""
    return np.asarray(np.random.PCG64(seed).random_raw(size))


def _lined_up(kinds: Ints, patients: Ints | None, drawn: Lots) -> tuple[Ints, Ints]:
    """Each row's patient's place in a line by kind and then by lot, and the kinds along that line.

    A patient is of the rarest kind among their rows, and has the lot of their first.
    """
    kinds = np.argsort(np.argsort(np.bincount(kinds), kind="stable"))[kinds]
    if patients is not None:
        _, first, patients = np.unique(patients, return_index=True, return_inverse=True)
        rarest = kinds[first]
        np.minimum.at(rarest, patients, kinds)
        kinds, drawn = rarest, drawn[first]
    order = np.lexsort((drawn, kinds))
    places = np.argsort(order)
    return places if patients is None else places[patients], kinds[order]


def deal_folds(kinds: Ints, patients: Ints | None, drawn: Lots, folds: int) -> Ints:
    """Each row's fold."""
    return _lined_up(kinds, patients, drawn)[0] % folds


def deal_share(kinds: Ints, patients: Ints | None, drawn: Lots, share: float) -> Flags:
    """The rows of this share of each kind's patients.

    >>> kinds = np.repeat([0, 1], [90, 10])
    >>> np.bincount(kinds[deal_share(kinds, None, lots(100, 1), 0.3)]).tolist()
    [27, 3]
    """
    places, line = _lined_up(kinds, patients, drawn)
    within = np.arange(len(line)) - line.searchsorted(line)
    return np.asarray(within + 0.5 <= share * np.bincount(line)[line] + 1e-9)[places]
