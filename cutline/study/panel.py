"""Every usable column of a study, read as a marker, and the combinations that pick from them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from cutline import metrics as m
from cutline.cases.cases import Cases, Selection
from cutline.cases.marker_columns import MarkerColumns, read_markers
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score

from .deriving import inputs_of
from .rankings import was_ranked_here
from .record import ShownRanking
from .scores.candidate_markers import Candidates
from .scores.combination import Combination, Fitted, fit
from .scores.derived_columns import with_answers

if TYPE_CHECKING:
    from .study_cases import StudyCases

T = TypeVar("T")
MOST_TRIED = 30


def with_first_that_works(columns: Sequence[str], attempt: Callable[[str], T]) -> T:
    """`attempt(column)`, for the first of these columns that raises no error."""
    errors = []
    for column in columns[:MOST_TRIED]:
        try:
            return attempt(column)
        except m.InputError as error:
            if isinstance(error, Question) and error.is_about_rows:
                raise
            errors.append(error)
    if not errors:
        raise m.InputError("The table has no numeric column to rank beside the outcome.")
    times = Counter(error.message for error in errors)  # a fault of the rows or the outcome comes with every column
    raise max(errors, key=lambda error: times[error.message])


def _readings(study: "StudyCases", combination: Combination | None) -> tuple[Score, ...]:
    """How each column is read, where that is not plainly. A combination's own missing codes hold for them all."""
    analysis = study.analysis
    derived = analysis.derived
    scores = {score.column: score for score in analysis.scores if score.column not in derived}
    if combination:
        own = analysis.score(combination.name)
        if replace(own, lower_is_event=False, probability=False) != Score(own.column):
            scores = {name: with_answers(scores.get(name, Score(name)), [own]) for name in study.table.columns}
    readings = (replace(scores[name], lower_is_event=False, probability=False) for name in sorted(scores))
    return tuple(reading for reading in readings if reading != Score(reading.column))


def _any_cases(study: "StudyCases", selection: Selection, readings: tuple[Score, ...]) -> Cases:
    """The cases of some column that works as a score. They settle the questions about the rows."""
    table = study.table
    known = {reading.column: reading for reading in readings}
    in_use = [score.column for score in study.analysis.scores[:1] if score.column in table.columns]
    likely = [name for name in study.recall(suggest_columns, table).scores if name != selection.outcome.column]

    def cases_of(column: str) -> Cases:
        return study.select(table, selection, study.score if column in in_use else known.get(column, Score(column)))

    return with_first_that_works([*in_use, *likely], cases_of)


def _markers(study: "StudyCases", selection: Selection, readings: tuple[Score, ...]) -> MarkerColumns:
    """Kept for the readings that bear on them, so that opening a marker or flipping one reads nothing again."""
    fold = study.analysis.fold
    return study.cache.markers.get(
        (study.table, selection, readings, fold),
        lambda: read_markers(study.table, _any_cases(study, selection, readings), readings, fold),
    )


def ranked_markers(study: "StudyCases") -> tuple[MarkerColumns, list[m.RankedMarker]]:
    """Every usable column in the development rows, and their ranking."""
    markers = _markers(study, study.analysis.selection, _readings(study, None))
    return markers, study.cache.rankings.get(markers, lambda: m.rank_markers(markers.panel) if markers.scores else [])


def fitted(study: "StudyCases", combination: Combination) -> Fitted:
    """A combination, fitted to the development cases.

    Its folds pick their markers again from the candidates that were named. They pick from every usable column if none
    was, or if a ranking was shown before the markers were chosen.
    """
    analysis = study.analysis
    selection = analysis.selection
    if selection.per_patient == "highest":  # that row is not known before the fit
        selection = replace(selection, per_patient=None)
    inputs = inputs_of(analysis, combination.name)
    roster = study.roster(study.table, selection, inputs.score.decimal)
    after_ranking = was_ranked_here(analysis, combination.name)
    takes_every_column = after_ranking or not combination.markers
    readings = _readings(study, combination) if takes_every_column else ()

    def usable() -> Candidates:
        return Candidates.usable(_markers(study, selection, readings))

    def fitted_anew() -> Fitted:
        markers = combination.markers
        candidates = usable() if takes_every_column else None
        if combination.best:
            offered = Candidates.named(markers, inputs, roster, selection) if markers else usable()
            markers = combination.best_of(offered.ranked())
            candidates = candidates or offered
        own_inputs = inputs_of(analysis, combination.name, markers=markers)
        return fit(combination, markers, own_inputs, roster, selection, candidates, by_hand=after_ranking)

    fold = analysis.fold if takes_every_column else None
    key = (study.table, selection, combination, inputs, after_ranking, readings, fold)
    result = study.cache.fits.get(key, fitted_anew)
    if combination.best and result.combined.pool:  # its model shows which markers lead in these cases
        study.cache.note(ShownRanking(analysis.scope, result.tried))
    return result
