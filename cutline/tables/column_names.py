"""Column names: how they are compared, and how a header's are made unique."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count

import pyarrow as pa

from .cell_text import tidy

ColumnAt = Callable[[int], pa.ChunkedArray]  # gives the cells of the column at a place


def loose_name(name: str) -> str:
    """A key that is equal for names that differ only in letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", str(name)).casefold()


def stand_in_name(place: int) -> str:
    """The name for the column at this place when its header is empty."""
    return f"Column {place + 1}"


def without_number(name: str) -> str:
    """A name without the " (2)" that `name_columns` adds to a repeated one."""
    return re.sub(r" \(\d+\)$", "", name)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if one of the `taken` names is like it."""
    keys = set(map(loose_name, taken))
    numbered = (f"{name} ({number})" for number in count(2))
    return next(option for option in chain([name], numbered) if loose_name(option) not in keys)


def name_columns(header: Sequence[str], column_at: ColumnAt) -> dict[str, int]:
    """The place of each column that is worth keeping, by a unique name.

    Columns that share a name are numbered, as "score (1)" and "score (2)". `column_at` is asked only for columns whose
    name is empty or repeated, since in a large file it may cost a pass.
    """
    names = _names_worth_keeping(header, column_at)
    uses = Counter(names.values())
    places: dict[str, int] = {}
    for place, name in names.items():
        if uses[name] == 1:
            places[name] = place
            continue
        number = 1
        while f"{name} ({number})" in places or f"{name} ({number})" in uses:
            number += 1
        places[f"{name} ({number})"] = place
    return places


def _names_worth_keeping(header: Sequence[str], column_at: ColumnAt) -> dict[int, str]:
    """Each column's name by its place, leaving out exact copies, and columns with neither a name nor a cell."""
    names = {}
    namesakes: dict[str, list[int]] = {}
    for place, heading in enumerate(map(tidy, header)):
        if not heading and _is_empty(column_at(place)):
            continue
        if any(column_at(place).equals(column_at(earlier)) for earlier in namesakes.get(heading, ())):
            continue
        name = heading or stand_in_name(place)
        names[place] = name
        namesakes.setdefault(name, []).append(place)
    return names


def _is_empty(column: pa.ChunkedArray) -> bool:
    return bool(column.null_count == len(column))
