"""The functions that take a study, a table with its columns' names, or `(y_true, y_score)`."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from cutline import examples
from cutline import metrics as m
from cutline.analyses.markers.marker_cutoffs import with_marker_goal
from cutline.cases.filters import as_texts
from cutline.cells.questions import Question
from cutline.files.program_columns import is_lazy
from cutline.report.json_results import EVALUATED_PARTS
from cutline.study import Study, loading
from cutline.study.load_keywords import with_second_values
from cutline.study.screening import study_for_ranking
from cutline.study.shaping import errors_name_the_shape
from cutline.tables.table import Table

from .each_class import each_class_result
from .keywords import (
    Options,
    as_name,
    check_keywords,
    keyword_list,
    unaliased,
    with_arrays_as_columns,
    with_numbers_as_names,
)
from .lazy_frames import study_of_lazy_frame
from .library_study import LibraryStudy
from .result_display import Result
from .sklearn_arguments import WhichClassError, table_of_predictions
from .study_results import comparison_result, evaluation_result, ranking_result

if TYPE_CHECKING:
    from .widget import Explorer

_COLUMN_ALIASES = ("sample_weight", "groups")
_TWO_WAYS_TO_LOAD = "Give y_true and y_score, or else a table with the names of its outcome and its score."


def load(data: Any = None, outcome: Any = None, score: Any = None, **options: Any) -> LibraryStudy:
    """A study, from `load(y_true, y_score)` or from `load(table, outcome, score)` for a file or a data frame.

    `sample_weight`, `groups` (the patient of each row) and `pos_label` are as in scikit-learn. `y_score` may be the
    matrix of `predict_proba`, with `classes` if some are not in `y_true`, or several scores by name. `rule` is as for
    `with_rule`. `recalibrate` is True, or "intercept" for that alone. A lazy frame of Spark, DuckDB, Ibis or Polars is
    counted by its own engine, which can first `round_scores` to so many decimals. The other keywords are the command
    line's options for reading. One that names a column may be given the column itself, and one that may be repeated
    takes a value or a list:
    """
    check_keywords(options)
    options = {name: value for name, value in options.items() if value is not None}
    options = unaliased(options, "pos_label")
    rule = options.pop("rule", None)
    recalibrate = options.pop("recalibrate", False)
    data = options.pop("y_true", data)
    outcome = options.pop("y_score", outcome)
    try:
        study = _load_either_way(data, outcome, score, options)
        if recalibrate:
            study = LibraryStudy.of(study).with_recalibration(with_slope=recalibrate != "intercept")
    except m.InputError as error:
        _note_keywords(error)
        raise
    return _with_any_rule(study, rule)


load.__doc__ = f"{load.__doc__}\n{keyword_list()}"


def _load_either_way(first: Any, second: Any, score: Any, options: Options) -> Study:
    """A study of a table and the name of its outcome, or of `y_true` and `y_score`."""
    is_stacked = "events_in" in options
    needs_no_outcome = is_stacked or "at" in options or "event_at" in options
    if first is None or (second is None and not needs_no_outcome):
        raise m.InputError(_TWO_WAYS_TO_LOAD)

    options = with_second_values(options)
    if is_lazy(second):
        raise m.InputError("Give a lazy frame first, and then the names of its outcome and its score.")
    if is_lazy(first):
        if not isinstance(as_name(second), str | None):
            raise m.InputError(_TWO_WAYS_TO_LOAD)
        options = unaliased(with_numbers_as_names(options), *_COLUMN_ALIASES)
        return study_of_lazy_frame(first, as_name(second) or "", as_texts(() if score is None else score), options)
    if "round_scores" in options:
        raise m.InputError("round_scores is for a lazy frame. Round other scores before you give them.")
    names_outcome = second is None or isinstance(as_name(second), str)
    if names_outcome and score is None and ("best" in options or is_stacked):
        score = ()  # every usable column, or the one that is stacked
    if names_outcome and score is not None:
        outcome = "" if second is None else as_name(second)
        options = with_numbers_as_names(options) | {"outcome": outcome, "score": score}
        scores = [*as_texts(score), *as_texts(options.get("also", ()))]
        table = loading.read_named(first, outcome, scores, unaliased(options, *_COLUMN_ALIASES))
        with errors_name_the_shape(table, first):
            return _study_of(table, options)
    if isinstance(second, str) or score is not None:
        raise m.InputError(_TWO_WAYS_TO_LOAD)
    return _study_of(*table_of_predictions(first, second, options))


def _study_of(table: Table, options: Options) -> Study:
    table, options = with_arrays_as_columns(table, options)
    options = unaliased(options, *_COLUMN_ALIASES)
    outcome = options.pop("outcome")
    scores = as_texts(options.pop("score"))
    also = as_texts(options.pop("also", ()))
    return loading.study_of_table(table, outcome, scores, also, options)


def _note_keywords(error: m.InputError) -> None:
    """Add to an error the keywords that can mend it, unless its own text has them or is only about the header's row."""
    if error.settings and not isinstance(error, Question) and "header_row" not in error.settings:
        keywords = ", ".join(f"{name}=" for name in error.settings)
        error.add_note(f"Keywords for this: {keywords}")


def _with_any_rule(study: Study, rule: Any) -> LibraryStudy:
    if rule is None:
        return LibraryStudy.of(study)
    return LibraryStudy.of(study).with_rule(rule)


def _as_study(*data: Any, **options: Any) -> LibraryStudy:
    """The study that a function was given, or else the one that `load` makes of its arguments."""
    if "study" in options:
        data = (options.pop("study"), *data)
    if not (data and isinstance(data[0], Study)):
        return load(*data, **options)
    study, *others = data
    rule = options.pop("rule", None)
    if options or others:
        raise m.InputError("A study is read already. Give columns and keywords to load.")
    return _with_any_rule(study, rule)


def _split_off_intervals(data: tuple[Any, ...], intervals: bool) -> tuple[tuple[Any, ...], bool]:
    """The arguments for a study, and whether intervals are asked for. After a study, `intervals` need not be named."""
    match data:
        case (Study() as study, bool(unnamed_intervals)):
            return (study,), unnamed_intervals
    return data, intervals


def _for_each_class_if_many(result_of: Callable[[Study], Result], data: tuple[Any, ...], options: Options) -> Result:
    """The result of the study that some arguments give; or that of each class, if they leave the event open."""
    try:
        study = _as_study(*data, **options)
    except WhichClassError as question:
        if any(options.get(name) is not None for name in ("event", "pos_label")):
            raise
        studies: dict[str, Study] = {name: load(*data, **options | {"event": name}) for name in question.classes}
        return each_class_result(studies, result_of)
    return result_of(study)


def evaluate(*data: Any, intervals: bool = False, parts: Collection[str] = EVALUATED_PARTS, **options: Any) -> Result:
    """Every number for a study, or for the arguments of `load`. `intervals` adds those that take a bootstrap.

    For a matrix of three or more classes and no `event`, it has each class against the rest, under "classes".
    """
    data, intervals = _split_off_intervals(data, intervals)
    return _for_each_class_if_many(lambda study: evaluation_result(study, intervals, parts), data, options)


def compare(*data: Any, intervals: bool = False, **options: Any) -> Result:
    """Several scores' numbers and differences, in the cases that have them all. `intervals` adds the paired bootstrap.

    It takes a study, or the arguments of `load`.
    """
    data, intervals = _split_off_intervals(data, intervals)
    return _for_each_class_if_many(lambda study: comparison_result(study, intervals), data, options)


def explore(*data: Any, **options: Any) -> "Explorer":
    """The live view in a notebook cell, for a study or the arguments of `load`. Its `rule` can be read and set."""
    try:
        from .widget import Explorer
    except ModuleNotFoundError as error:
        raise ImportError(
            "The live view in a notebook needs Cutline's extra “notebook”. Run “%pip install anywidget”, then restart "
            "the kernel and reload the page. cutline.plots(study) gives still figures without it."
        ) from error
    return Explorer(_as_study(*data, **options))


def screen(data: Any, outcome: str | int = "", *, choose: str = "", **options: Any) -> Result:
    """Every usable column ranked: those of a study, or of a file or data frame with the keywords of `load`.

    Each has Youden's cutoff, or the one for the goal to `choose`, such as "sensitivity=0.9".
    """
    if isinstance(data, Study):
        study = data
    else:
        study = study_for_ranking(data, str(outcome), **with_numbers_as_names(options))
    return ranking_result(with_marker_goal(study, choose) if choose else study)


def example(name: str) -> LibraryStudy:
    """An example study: "lvad", "kuhn" or "follow-up", which are synthetic, or "breast-cancer"."""
    return LibraryStudy.of(examples.example(name))
