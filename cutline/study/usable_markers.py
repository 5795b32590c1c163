"""Every usable column of a study, read as a marker and ranked."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.marker_columns import MarkerColumns, read_markers
from cutline.cases.non_markers import reasons_by_name
from cutline.cases.selection import Selection
from cutline.cases.stay_scores import ONE_VALUE_A_CASE
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.tables.counting import rows_needed

from .scores.derived_columns import with_codes_of

if TYPE_CHECKING:
    from .study_cases import StudyCases

T = TypeVar("T")
_MOST_ATTEMPTS = 30


def ranked_markers(study: "StudyCases") -> tuple[MarkerColumns, list[m.RankedMarker]]:
    """Every usable column in the development rows, and their ranking."""
    markers = usable_markers(study, study.analysis.selection, marker_readings(study))
    if not markers.scores:
        return markers, []
    return markers, study.cache.rankings.get(markers, lambda: m.rank_markers(markers.panel))


def likely_markers(study: "StudyCases") -> list[str]:
    """The columns that look like markers by their names and first rows, in the table's order. None is read in full."""
    selection = study.analysis.selection
    others = {selection.outcome.column, *study.cached(reasons_by_name, study.table, selection, study.analysis.fold)}
    return [column for column in suggest_columns(study.table).scores if column not in others]


def has_several_markers(study: "StudyCases") -> bool:
    """Whether two or more columns could be ranked, if need be once the order of their words is given."""
    if study.table.timed or study.table.counting:
        return False
    if len(likely_markers(study)) > 1:
        return True
    markers = usable_markers(study, study.analysis.selection, marker_readings(study))
    return len(markers.scores) + sum(column.asks for column in markers.left_out) > 1


def usable_markers(study: "StudyCases", selection: Selection, readings: tuple[Score, ...]) -> MarkerColumns:
    """Every column that could be a marker, in a selection's rows.

    They are kept under the `readings` that bear on them, so that opening a marker or flipping one reads nothing again.
    """
    if study.table.timed:
        raise m.InputError(f"The columns cannot be ranked. {ONE_VALUE_A_CASE} Compare a few side by side instead.")
    if study.table.counting:
        raise rows_needed("Ranking every column")
    fold = study.analysis.fold

    def read_anew() -> MarkerColumns:
        return read_markers(study.table, _cases_of_any_score(study, selection, readings), readings, fold)

    return study.cache.markers.get((study.table, selection, readings, fold), read_anew)


def marker_readings(study: "StudyCases", derived: Score | None = None) -> tuple[Score, ...]:
    """How to read the columns whose cells are not read plainly. The codes of a `derived` score hold for them all."""
    analysis = study.analysis
    derived_names = analysis.derived
    scores = {score.column: score for score in analysis.scores if score.column not in derived_names}
    if derived and not _is_read_plainly(derived):
        scores = {name: with_codes_of(scores.get(name, Score(name)), [derived]) for name in study.table.columns}
    return tuple(_cell_reading(scores[name]) for name in sorted(scores) if not _is_read_plainly(scores[name]))


def _cell_reading(score: Score) -> Score:
    """A score without the settings that say what its values mean, and have no bearing on a ranking."""
    return replace(score, lower_is_event=False, probability=False)


def _is_read_plainly(score: Score) -> bool:
    return _cell_reading(score) == Score(score.column)


def _cases_of_any_score(study: "StudyCases", selection: Selection, readings: tuple[Score, ...]) -> Cases:
    """The cases of some column that works as a score. They settle the questions about the rows."""
    table = study.table
    scores = {reading.column: reading for reading in readings}
    columns = [name for name in suggest_columns(table).scores if name != selection.outcome.column]
    if study.score.column in table.columns:
        scores[study.score.column] = study.score
        columns.insert(0, study.score.column)

    def cases_of(column: str) -> Cases:
        return study.select(table, selection, scores.get(column, Score(column)))

    return with_first_that_works(columns, cases_of)


def with_first_that_works(columns: Sequence[str], attempt: Callable[[str], T]) -> T:
    """`attempt(column)`, for the first of these columns that raises no error.

    If none works, the commonest error is raised, since a fault of the rows or the outcome comes with every column.
    """
    errors = []
    for column in columns[:_MOST_ATTEMPTS]:
        try:
            return attempt(column)
        except m.InputError as error:
            if isinstance(error, Question) and error.is_about_rows:
                raise
            errors.append(error)
    if not errors:
        raise m.InputError("The table has no numeric column to rank beside the outcome.")
    times_raised = Counter(error.message for error in errors)
    raise max(errors, key=lambda error: times_raised[error.message])
