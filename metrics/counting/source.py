"""The rows behind some counts, for a rule that reads a second column."""

from collections.abc import Callable
from dataclasses import dataclass

from ..arrays import Flags, Floats, Ints
from ..designs.sample import Sample
from .rule import Rule


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """`sample` is of the `rows` of a table. `values` are the scores of all its rows, and `read` gives what a rule reads
    beside them.
    """

    sample: Sample
    rows: Flags | Ints | slice
    values: Floats
    read: Callable[[Rule], Floats]

    @property
    def scores(self) -> Floats:
        return self.values[self.rows]

    def beside(self, rule: Rule) -> Floats:
        return self.read(rule)[self.rows]
