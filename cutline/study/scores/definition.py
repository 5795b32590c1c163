"""What every kind of score gives. Code outside this package goes by these two types, and never asks a score its kind.

A `ScoreDefinition` is what the user asked for, and holds no data. Fitting it to a study's development cases gives a
`ScoreFit`, which scores any rows, and repeats in each resample whatever it took from the outcomes.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.score_cells import Score, Scores
from cutline.tables.table import Table

if TYPE_CHECKING:
    from cutline.study.study_cases import StudyCases

    from .formula import Formula

# Each column that has another name in a second file, with that name. None stands for the first file.
ColumnPairs = tuple[tuple[str, str], ...]


class ScoreFit(ABC):
    """A score that is ready for any rows. The defaults are for one that took nothing from the outcomes."""

    # Its values

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The columns that the score takes in new patients."""

    @abstractmethod
    def reading(self, score: Score, pairs: ColumnPairs | None) -> Score:
        """How the score is read in one file. Cases are kept under this, so it differs wherever the values would."""

    @abstractmethod
    def scores_in(self, roster: Roster, pairs: ColumnPairs | None) -> Scores | None:
        """The score's values in a roster's rows, or None if they are simply the cells of a column.

        A development case's value is cross-validated: it comes from a fit that never saw that patient's outcome.
        """

    def percent_inputs(self, study: "StudyCases", table: Table, selection: Selection) -> frozenset[str]:
        """The columns that the score is computed from, and whose cells in this table have a percent sign."""
        return frozenset()

    # What it took from the development cases

    @property
    def digest(self) -> str:
        """A short text that tells this fit from any other of the same score. Empty if all its fits are alike."""
        return ""

    @property
    def fits_its_direction(self) -> bool:
        """Whether each fold finds its own direction, so that an area below chance is bad luck, and no sign to flip."""
        return False

    @property
    def categories(self) -> Mapping[str, Sequence[str]]:
        """The categories that the fit found in each column of words, and that a report of it would name."""
        return {}

    def allowing_for_fit(self, study: "StudyCases", p: float) -> float:
        """The p-value of the score's ROC area in the development cases, from the one that takes the score as given."""
        return p

    def counts_if_copied(self, study: "StudyCases", development: Cases) -> m.Counts:
        """The unweighted counts that the development cases would have, if they came again as a second file."""
        return development.unweighted_counts

    # Repeating that in resamples

    def repick(self, study: "StudyCases", goal: m.Goal | None) -> m.Repicked | None:
        """The bootstrap in which each resample makes the score again; None if there is nothing to repeat.

        Its `shares` are those of the rule for `goal`. It has none if its resamples choose no rule.
        """
        return None

    def repicking_cost(self, study: "StudyCases") -> int:
        """The work of making the score again in one resample, as a number of cells to rank."""
        return 0

    def repicking_note(self, name: str, same: str) -> str:
        """Sentences on what `repick` repeated for the score of this name. `same` is how often it picked alike."""
        return ""


Fit = TypeVar("Fit", bound=ScoreFit, covariant=True)


class ScoreDefinition(ABC, Generic[Fit]):
    """A named score, as the user asked for it. Definitions are frozen, and equal ones mean the same score."""

    name: str

    @abstractmethod
    def table_columns(self, formulas: Sequence["Formula"]) -> tuple[str, ...]:
        """The table's columns that the definition names, directly or through one of the analysis's `formulas`."""

    @abstractmethod
    def fit(self, study: "StudyCases") -> Fit:
        """Fit the score to a study's development cases. Use `study.fitted`, which does this once."""
