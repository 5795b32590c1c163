"""What a table remembers of the lazy frame whose rows an engine counted for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cutline.metrics import Flags, InputError, Ints

if TYPE_CHECKING:
    from .table import Table

FETCH_THE_ROWS = "Fetch the rows first, as with .collect() in Polars or .toPandas() in Spark, and give those."


def rows_needed(what: str) -> InputError:
    """The refusal of something that cannot be done with a lazy frame's counts."""
    return InputError(f"{what} needs the rows, and of a lazy frame only counts are fetched. {FETCH_THE_ROWS}")


@dataclass(frozen=True, eq=False, repr=False)
class Counting:
    """How a count table was made of a lazy frame.

    Attributes:
        rows: For each of the table's rows, how many of the frame's it stands for.
        count: The table's column that has the number of cases.
        unfetched: The frame's columns that the table lacks.
        has_other_numbers: Whether the frame has numbers that could have decided who has an outcome.
        matches: By the key of each filter that the engine applied, the rows that meet it and those with no value.
        tallies: The distinct values of each filter's column that has few, as a table with a `Counting` of its own.
        selection: The `Selection` that the rows were counted under. Those outside its subset have no score.
        steps: A sentence for each step, fit for the methods of a paper.
    """

    rows: Ints
    count: str = ""
    unfetched: tuple[str, ...] = ()
    has_other_numbers: bool = False
    matches: Mapping[tuple[str, ...], tuple[Flags, Flags]] = field(default_factory=dict)
    tallies: Mapping[str, "Table"] = field(default_factory=dict)
    selection: object = None
    steps: tuple[str, ...] = ()
