"""A study whose table's shape is in question: how it is asked about, and how the study moves to the reshaped table."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import ManyOutcomesError, Outcome
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.files.file_formats import DataFile
from cutline.shapes.likely_shapes import likely_shape
from cutline.tables.shape import Shape
from cutline.tables.table import Table, TableLayout

from .analysis import Analysis, Source
from .opening import Readable, guessed_study, opener, read, read_shaped
from .renaming import absent_columns
from .study import Study

_OUTCOME_FIELDS = ("events_in", "event_at")  # of a shape


def study_of_new_table(table: Table, layout: TableLayout, file: DataFile) -> Study:
    """A study of a file's likeliest columns. If the table seems to have another shape, that is the first question."""
    if not likely_shape(table, opener(file)):
        return guessed_study(table, layout)
    try:
        study = guessed_study(table, layout)
    except m.InputError:  # any two columns will do until then
        selection = Selection(Outcome(table.columns[0]))
        study = Study(table, Analysis(Source.of(table, layout), selection, (Score(table.columns[-1]),)))
    return study.changed(proposed_shape=table.shape)


def in_proposed_shape(study: Study, file: DataFile) -> Study:
    """The study on the table that its proposed shape gives. With no new shape proposed, it is unchanged.

    Its settings and pins are kept where they still fit. Otherwise the columns are guessed anew.
    """
    shape = study.analysis.proposed_shape
    if shape is None or shape == study.table.shape:
        return study
    table = reshaped_table(study, file, shape)
    layout = study.analysis.source.layout
    settled = study.changed(proposed_shape=None)
    if _still_fits(settled, table):
        return Study(table, settled.analysis, settled.second).moved_to(Source.of(table, layout))
    return _with_stated_outcome(study_of_new_table(table, layout, file), settled.analysis.selection.outcome)


def _still_fits(study: Study, table: Table) -> bool:
    """Whether a study could be read, and is still meant on this table. A new join may bring the true outcome."""
    is_new_join = table.shape.joins and not study.table.shape.joins
    has_other_outcome = any(getattr(table.shape, name) != getattr(study.table.shape, name) for name in _OUTCOME_FIELDS)
    if absent_columns(study.analysis, table) or has_other_outcome or (is_new_join and not study.analysis.pins):
        return False
    try:
        study.cases_of(study.score.column)
    except m.InputError:
        return False
    return True


def _with_stated_outcome(study: Study, outcome: Outcome) -> Study:
    """The study with an outcome whose meanings the user has given, if its table still has that column."""
    table = study.table
    is_stated = bool(outcome.named or outcome.split)
    if not is_stated or not table.has(outcome.column) or table.shape.events_in or table.shape.joins or table.timed:
        return study
    if outcome.column == study.score.column:
        return study
    return study.with_selection(replace(study.analysis.selection, outcome=outcome, other_outcomes=()))


def reshaped_table(study: Study, file: DataFile, shape: Shape) -> Table:
    """What a shape makes of the study's file. The table, or the reason why there is none, is worked out once."""
    as_read = study.table.reshaping.as_read if study.table.reshaping else study.table
    result = study.cache.results.get(
        (_table_or_error, as_read, file.joined, shape),
        lambda: _table_or_error(as_read, file, study.analysis.source.layout, shape),
    )
    if isinstance(result, m.InputError):
        raise result.with_traceback(None)
    return result


def _table_or_error(as_read: Table, file: DataFile, layout: TableLayout, shape: Shape) -> Table | m.InputError:
    try:
        return read_shaped(file, layout, shape, as_read=as_read)
    except m.InputError as error:
        return error.with_traceback(None)


def second_table(study: Study, file: DataFile, sheet: str | None) -> Table:
    """The table that is to be joined to the study's: on this sheet of the file's joined file, or else of its own."""
    return study.cached(read, file.joined or file, TableLayout(sheet))


def shape_question(study: Study, file: DataFile) -> Question | None:
    """The question that stands for as long as the study's shape is in doubt."""
    if study.analysis.proposed_shape is None:
        return None
    return study.cached(_likely_shape, study.table, file)


def _likely_shape(table: Table, file: DataFile) -> Question | None:
    return likely_shape(table, opener(file))


@contextmanager
def errors_name_the_shape(table: Table, data: Readable) -> Iterator[None]:
    """Make a refusal within this block name the shape that the table seems to have, with the settings for it."""
    try:
        yield
    except Question:
        raise
    except m.InputError as error:
        question = None
        with suppress(m.InputError):
            question = likely_shape(table, opener(data))
        is_about_a_column = "header_row" in error.settings or isinstance(error, ManyOutcomesError)
        if question is None or not (question.answers or is_about_a_column):
            raise
        message = f"{error.message} {question.message}"
        if question.answers:
            raise Question(message, *question.answers) from None
        error.message = message
        error.args = (message,)
        error.settings = tuple(name for name in error.settings if name != "header_row") or question.settings
        raise
