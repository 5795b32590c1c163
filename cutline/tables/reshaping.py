"""What a reshaped table remembers of the user's own rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from cutline.metrics import Floats, Ints

from .shape import Shape

if TYPE_CHECKING:
    from .table import Table

READ = "read"  # what became of every row, before anything else did
NO_ROW = -1  # stands for the place of a row that does not exist


@dataclass(frozen=True, eq=False, repr=False)
class RowOrigins:
    """Where each row of a reshaped table stands in the user's data.

    Attributes:
        numbers: Each row's number in its file. Where the table was turned round, the `noun` is "column".
        parts: The names of the sheets, columns or files that need telling apart. `part_of_row` has places among them.
    """

    numbers: Ints
    parts: tuple[str, ...] = ()
    part_of_row: Ints | None = None
    noun: str = "row"

    def label_at(self, place: int, number_format: str = "") -> str:
        """A row's number, with its part if there are several: "12" or "12 (Controls)"."""
        number = format(self.numbers[place], number_format)
        if self.part_of_row is None:
            return number
        return f"{number} ({self.parts[self.part_of_row[place]]})"


@dataclass(frozen=True, eq=False, repr=False)
class FileRows:
    """Some rows of one `part` of the user's data, by their `numbers` there, and `what` became of them.

    `identifiers` are those of the first few, where the user needs them to put the matter right.
    """

    part: str
    what: str
    numbers: Ints
    identifiers: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class OwnRows:
    """The user's own table, with the place in the reshaped one that each of its rows went to, or `NO_ROW`.

    Where a row went to several places, as with a column for each class, `places` has them by that column's name.
    Otherwise its one key is empty.
    """

    table: "Table"
    places: Mapping[str, Ints]


@dataclass(frozen=True, eq=False, repr=False)
class TimedRows:
    """The user's rows behind a table of stays, each with a time and its scores.

    Attributes:
        rows: Their places in the user's `table`, by stay and then by time, without those `after_event`.
        bounds: Stay s has those from `bounds[s]` to before `bounds[s + 1]`.
        times: Theirs, in milliseconds.
        event_times, action_times: Each stay's, or NaN.
        longest_gap: A longer time between two scores is not at risk.
        outcome: The stays' column that says who had the event. Their `outcome_copies` say much the same.
    """

    table: "Table"
    rows: Ints
    bounds: Ints
    times: Floats
    after_event: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    event_times: Floats | None = None
    action_times: Floats | None = None
    longest_gap: float = np.inf
    outcome: str = ""
    outcome_copies: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Reshaping:
    """How a table was made of the user's data.

    Attributes:
        as_read: The first table, before it was reshaped.
        read: All the rows that were read, part by part.
        unused: Those that went into no row of the table.
        unmatched: The rows of either table for which a join found no partner.
        steps: A sentence for each step, fit for the methods of a paper.
        origins_of: Gives the origins of a column's cells, where they are not those of its rows.
        own_rows: For a download, where the table's rows are not the user's own.
        absent: Why the table lacks a column that the user may expect, by that column's name.
        picked: The columns in which some patient had several values, of which one was taken.
        joined: The columns that come from a second table.
        timed: Where the table's rows are stays, the rows with their scores.
    """

    shape: Shape
    as_read: "Table"
    origins: RowOrigins
    read: tuple[FileRows, ...]
    unused: tuple[FileRows, ...]
    steps: tuple[str, ...]
    unmatched: tuple[FileRows, ...] = ()
    origins_of: Callable[[str], RowOrigins | None] = lambda _: None
    own_rows: OwnRows | None = None
    absent: Mapping[str, str] = field(default_factory=dict)
    picked: tuple[str, ...] = ()
    joined: tuple[str, ...] = ()
    joined_fingerprint: str = ""
    timed: TimedRows | None = None
