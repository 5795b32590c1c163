"""Everything a user has set or decided, and no patient rows. `saved/` writes it down."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.display_names import MOST_NAME_CHARACTERS, Naming
from cutline.cells.score_cells import Score
from cutline.setting import Setting, check_choices
from cutline.tables.shape import AS_IT_IS, Shape
from cutline.tables.table import Table, TableLayout
from cutline.words import Vocabulary
from cutline.words.alert_terms import terms_in_short

from .record import Record, Scope, TableIdentity
from .score_rule import Pin, ScoreRule
from .scores.combination import Combination
from .scores.definition import ScoreDefinition, ScoreFit
from .scores.formula import Formula
from .scores.recalibration import Recalibration

MOST_PINS = 20
LONGEST_NOTE = 2000  # characters in a pin's note or reason
_HIGHEST_COST = 1e12
_MOST_TESTS_A_YEAR = 10**9


@dataclass(frozen=True)
class Source:
    """Which data an analysis was made on. The fingerprint is the SHA-256 of the file.

    A table of counts that was typed in has no file on disk and no patient rows, so its text is kept as `typed_table`.
    A file that its `shape` joins to the first has a fingerprint of its own.
    """

    name: str
    fingerprint: str
    layout: TableLayout = field(default_factory=TableLayout)
    example: str | None = None
    typed_table: str | None = None
    shape: Shape = AS_IT_IS
    joined_fingerprint: str = ""

    @classmethod
    def of(cls, table: Table, layout: TableLayout | None = None) -> Self:
        """The source of a table that was read with this layout."""
        return cls(
            name=table.name,
            fingerprint=table.fingerprint,
            layout=replace(layout or TableLayout(), sheet=table.sheet),
            shape=table.shape,
            joined_fingerprint=table.reshaping.joined_fingerprint if table.reshaping else "",
        )

    @property
    def title(self) -> str:
        """The file's name, with any sheet's."""
        return f"{self.name}, sheet {self.layout.sheet}" if self.layout.sheet else self.name

    @property
    def data(self) -> TableIdentity:
        """The table as the record knows it."""
        parts = (self.fingerprint, self.layout.sheet, self.joined_fingerprint)
        return TableIdentity(self.title, " ".join(filter(None, parts)).strip())

    def has_data_of(self, other: "Source") -> bool:
        """Whether two sources are the same sheet of the same bytes, whatever their names."""
        return self.data.key == other.data.key


@dataclass(frozen=True)
class Cohort:
    """A second file, to validate on. `columns` pairs a column with its name there, where the names differ."""

    source: Source
    selection: Selection
    columns: tuple[tuple[str, str], ...] = ()

    def column_for(self, column: str) -> str:
        """The name in the second file of one of the first file's columns."""
        return dict(self.columns).get(column, column)


@dataclass(frozen=True)
class Costs:
    """What one first test and one second test cost, in any currency."""

    first: float = 0.0
    second: float = 0.0

    def __post_init__(self) -> None:
        if not (0 <= self.first <= _HIGHEST_COST and 0 <= self.second <= _HIGHEST_COST):
            raise m.InputError("A test's cost must be a number from 0 to a trillion.")


@dataclass(frozen=True)
class Analysis:
    """All that a user has set or decided about a table.

    Attributes:
        scores: How each score is read. The first is the current one.
        compared: The scores that are set side by side.
        rules: The rule that was last in hand for each score.
        decision: The name of the pin that was decided on.
        cohort: The file to validate on.
        same_sensitivity: The sensitivity at which a comparison counts false alarms.
        max_fpr: The false-positive rate at which the partial AUC ends.
        title, parts: The report's title, and the names of the parts that it is to hold.
        formulas, combinations, recalibrations: The definitions of the scores that are computed from columns.
        plan: The figures for the size of a later study.
        marker_goal: The goal that each marker's cutoff is chosen for, in the table of all the markers.
        stage_goal: The goal of each boundary between stages, while the rule itself has none.
        proposed_shape: A shape to give the table. While it is the table's own, the user is asked if that is right.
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
    group: Annotated[
        str | None, Setting("Also show each subgroup.", names_column=True, second="also_by", for_screen=False)
    ] = None
    also_by: Annotated[
        tuple[str, ...],
        Setting("A further column of subgroups, in the same table.", names_column=True, for_screen=False),
    ] = ()
    group_by: Annotated[
        str, Setting("For a number or a date: edges such as 50,65, quartiles, or month.", "HOW", for_screen=False)
    ] = ""
    date: Annotated[
        str | None, Setting("When each case was tested: also show any drift.", names_column=True, for_screen=False)
    ] = None
    period: Annotated[
        Literal["month", "quarter", "year"] | None,
        Setting("The length of drift's periods.  [default: as the dates suit]", for_screen=False),
    ] = None
    fold: Annotated[
        str | None,
        Setting("Also show the mean and SD over cross-validation folds.", names_column=True, for_screen=False),
    ] = None
    describe: Annotated[
        tuple[str, ...],
        Setting("A column for the table of patients.  [in a report: age and sex]", names_column=True, for_screen=False),
    ] = ()
    prevalence: Annotated[
        float | None, Setting("Where the rule will be used, such as 0.03.", "P", for_screen=False)
    ] = None
    bootstrap: m.Bootstrap = field(default_factory=m.Bootstrap)
    same_sensitivity: float = 0.8
    max_fpr: float = 0.2
    tests_a_year: Annotated[
        int | None, Setting("Turn each pinned rule into a year's workload.", "N", for_screen=False)
    ] = None
    title: str = ""
    parts: tuple[str, ...] | None = None
    formulas: tuple[Formula, ...] = ()
    combinations: tuple[Combination, ...] = ()
    recalibrations: tuple[Recalibration, ...] = ()
    plan: m.Plan | None = None
    naming: Naming = field(default_factory=Naming)
    costs: Costs | None = None
    marker_goal: str = "youden"
    stages: Annotated[bool, Setting("Also show each boundary between an outcome's stages.", for_screen=False)] = False
    stage_goal: str = "youden"
    proposed_shape: Shape | None = None
    comparator: Annotated[
        str, Setting("The outcome is this method's result, and not the truth: report percent agreement.", "NAME")
    ] = ""

    def __post_init__(self) -> None:
        check_choices(self)
        self._check_scores()
        self._check_numbers()
        self._check_pins()
        self._check_comparator()

    def _check_scores(self) -> None:
        if not self.scores:
            raise m.InputError("An analysis needs a score.")
        if len(self.derived) < len(self.formulas) + len(self.combinations) + len(self.recalibrations):
            raise m.InputError("Two computed scores have one name. Give each its own.")
        for definition in (*self.formulas, *self.combinations):
            if any(column in self.derived for column in definition.table_columns(self.formulas)):
                raise m.InputError("A combination or a recalibration cannot go into another score. Use its columns.")
        if any(self.recalibration(recalibration.column) for recalibration in self.recalibrations):
            raise m.InputError("Recalibrate the original score, and not one that is recalibrated already.")

    def _check_numbers(self) -> None:
        if self.prevalence is not None:
            m.check_prevalence(self.prevalence)
        if self.tests_a_year is not None and not 0 < self.tests_a_year <= _MOST_TESTS_A_YEAR:
            raise m.InputError("The tests in a year must be a number from 1 to a billion.")
        if not (0 < self.max_fpr <= 1 and 0 < self.same_sensitivity <= 1):
            raise m.InputError("A sensitivity or a false-positive rate must be above 0 and at most 1.")

    def _check_pins(self) -> None:
        names = [pin.name for pin in self.pins]
        if len(set(names)) < len(names):
            raise m.InputError("Another pin has that name. Give each its own.")
        if len(names) > MOST_PINS:
            raise m.InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        if self.decision is not None and self.decision not in names:
            raise m.InputError("The decision must be one of the pins.")

    def _check_comparator(self) -> None:
        if not self.comparator:
            return
        is_plain_text = self.comparator.isprintable() and not self.comparator.isspace()
        if len(self.comparator) > MOST_NAME_CHARACTERS or not is_plain_text:
            raise m.InputError(f"A comparator's name must be plain text, of at most {MOST_NAME_CHARACTERS} characters.")
        if self.prevalence is not None:
            raise m.InputError("Agreement with a comparator does not carry over to another prevalence. Give only one.")
        if self.selection.is_followed or self.source.shape.at:
            raise m.InputError("A comparator gives a result for each sample, so it takes no follow-up or timed scores.")
        self.vocabulary.check_goal(self.marker_goal)
        self.vocabulary.check_goal(self.stage_goal)

    @property
    def vocabulary(self) -> Vocabulary:
        """What the measures are called, and which are on offer."""
        return Vocabulary(self.comparator)

    @property
    def derived(self) -> dict[str, ScoreDefinition[ScoreFit]]:
        """The definition of each score that is computed from columns, by the score's name."""
        definitions: tuple[ScoreDefinition[ScoreFit], ...] = (*self.formulas, *self.combinations, *self.recalibrations)
        return {definition.name: definition for definition in definitions}

    def recalibration(self, score: str) -> Recalibration | None:
        """The recalibration that has this name, if there is one."""
        return next((recalibration for recalibration in self.recalibrations if recalibration.name == score), None)

    def columns_behind(self, score: str) -> tuple[str, ...]:
        """The table's columns that a score is read or computed from."""
        recalibration = self.recalibration(score)
        score = recalibration.column if recalibration else score
        definition = self.derived.get(score)
        return definition.table_columns(self.formulas) if definition else (score,)

    @property
    def essential_columns(self) -> tuple[str, ...]:
        """The outcome's column and the current score's, without which a table is of no use to this analysis."""
        return self.selection.outcome.column, *self.columns_behind(self.scores[0].column)

    @property
    def decided(self) -> Pin | None:
        """The pin that is the decision, if there is one."""
        return next((pin for pin in self.pins if pin.name == self.decision), None)

    @property
    def scope(self) -> Scope:
        """The development cases, as the record knows them."""
        selection = self.selection
        is_alert = bool(self.source.shape.at)
        return Scope(
            data=self.source.data,
            outcome=selection.outcome.column,
            where=selection.where,
            held_out=selection.held_out,
            horizon=selection.horizon if selection.is_followed else None,
            per_patient=selection.per_patient,
            split=selection.outcome.split,
            alert_terms=terms_in_short(selection.timing) if is_alert else "",
            beds=(selection.beds or m.USUAL_BEDS) if is_alert else None,
        )

    @property
    def validation_data(self) -> TableIdentity | None:
        """The table that holds the validation cases, if any are set apart: a second file, or else the study's own."""
        if self.cohort:
            return self.cohort.source.data
        return self.source.data if self.selection.held_out else None

    @property
    def group_columns(self) -> tuple[str, ...]:
        """Every column that makes subgroups."""
        return tuple(dict.fromkeys((self.group, *self.also_by))) if self.group else ()

    def score(self, column: str) -> Score:
        """How a column is read as a score."""
        return next((score for score in self.scores if score.column == column), Score(column))
