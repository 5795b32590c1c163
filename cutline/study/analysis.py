"""Everything a user has set or decided, and no patient rows. `saved/` writes it down."""

from dataclasses import dataclass, field, replace
from typing import Self

from cutline import metrics as m
from cutline.cases.cases import Selection
from cutline.cells.display_names import Naming
from cutline.cells.score_cells import Score
from cutline.tables.table import Table, TableLayout

from .record import Data, Record, Scope
from .rules import Pin, ScoreRule
from .scores.combination import Combination
from .scores.formula import Formula

MOST_PINS, MOST_NOTE = 20, 2000


@dataclass(frozen=True)
class Source:
    """Which data an analysis was made on. The fingerprint is the SHA-256 of the file.

    A table of counts that was typed in has no file on disk and no patient rows, so its text is kept as `typed_table`.
    """

    name: str
    fingerprint: str
    layout: TableLayout = field(default_factory=TableLayout)
    example: str | None = None
    typed_table: str | None = None

    @classmethod
    def of(cls, table: Table, layout: TableLayout | None = None) -> Self:
        return cls(table.name, table.fingerprint, replace(layout or TableLayout(), sheet=table.sheet))

    @property
    def title(self) -> str:
        return f"{self.name}, sheet {self.layout.sheet}" if self.layout.sheet else self.name

    @property
    def data(self) -> Data:
        return Data(self.title, f"{self.fingerprint} {self.layout.sheet or ''}".strip())

    def has_data_of(self, other: "Source") -> bool:
        return self.data.key == other.data.key


@dataclass(frozen=True)
class Cohort:
    """A second file, to validate on. `columns` pairs a column with its name there, where the names differ."""

    source: Source
    selection: Selection
    columns: tuple[tuple[str, str], ...] = ()

    def column_for(self, score: str) -> str:
        return dict(self.columns).get(score, score)


@dataclass(frozen=True)
class Costs:
    """Of one first and one second test, in any currency."""

    first: float = 0.0
    second: float = 0.0

    def __post_init__(self) -> None:
        if not (0 <= self.first <= 1e12 and 0 <= self.second <= 1e12):
            raise m.InputError("A test's cost must be a number from 0 to a trillion.")


@dataclass(frozen=True)
class Analysis:
    """The first of `scores` is the current one. `rules` are those last in hand for each; `decision` names a pin.
    `parts` names the views that the report is to hold. `formulas` and `combinations` define the derived scores.
    """

    source: Source
    selection: Selection
    scores: tuple[Score, ...]
    compared: tuple[str, ...] = ()
    rules: tuple[ScoreRule, ...] = ()
    pins: tuple[Pin, ...] = ()
    decision: str | None = None
    record: Record = field(default_factory=Record)
    cohort: Cohort | None = None
    group: str | None = None
    group_by: str = ""
    fold: str | None = None
    prevalence: float | None = None
    bootstrap: m.Bootstrap = field(default_factory=m.Bootstrap)
    same_sensitivity: float = 0.8
    max_fpr: float = 0.2
    tests_a_year: int | None = None
    title: str = ""
    parts: tuple[str, ...] | None = None
    formulas: tuple[Formula, ...] = ()
    combinations: tuple[Combination, ...] = ()
    plan: m.Plan | None = None
    naming: Naming = field(default_factory=Naming)
    costs: Costs | None = None

    def __post_init__(self) -> None:
        if not self.scores:
            raise m.InputError("An analysis needs a score.")
        if len(self.derived) < len(self.formulas) + len(self.combinations):
            raise m.InputError("Two computed scores have one name. Give each its own.")
        if any(column in self.derived for name in self.derived for column in self.columns_behind(name)):
            raise m.InputError("A combination cannot go into another score. Use its markers instead.")
        if self.prevalence is not None:
            m.check_prevalence(self.prevalence)
        if self.tests_a_year is not None and not 0 < self.tests_a_year <= 10**9:
            raise m.InputError("The tests in a year must be a number from 1 to a billion.")
        if not (0 < self.max_fpr <= 1 and 0 < self.same_sensitivity <= 1):
            raise m.InputError("A sensitivity or a false-positive rate must be above 0 and at most 1.")
        names = [pin.name for pin in self.pins]
        if len(set(names)) < len(names):
            raise m.InputError("Another pin has that name. Give each its own.")
        if len(names) > MOST_PINS:
            raise m.InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        if self.decision is not None and self.decision not in names:
            raise m.InputError("The decision must be one of the pins.")

    @property
    def derived(self) -> dict[str, Formula | Combination]:
        return {each.name: each for each in self.formulas} | {each.name: each for each in self.combinations}

    def columns_behind(self, score: str) -> tuple[str, ...]:
        """The table's columns that a score is read or computed from."""
        found, formulas = self.derived.get(score), {each.name: each.columns for each in self.formulas}
        parts = found.markers if isinstance(found, Combination) else (score,)
        return tuple(dict.fromkeys(column for part in parts for column in formulas.get(part, (part,))))

    @property
    def decided(self) -> Pin | None:
        return next((pin for pin in self.pins if pin.name == self.decision), None)

    @property
    def scope(self) -> Scope:
        selection = self.selection
        design = selection.horizon if selection.is_followed else None, selection.per_patient
        return Scope(self.source.data, selection.outcome.column, selection.where, selection.held_out, *design)

    def score(self, column: str) -> Score:
        """How a column is read as a score."""
        return next((score for score in self.scores if score.column == column), Score(column))
