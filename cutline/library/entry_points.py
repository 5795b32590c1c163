"""The functions that take a study, a table with its columns' names, or `(y_true, y_score)`."""

import difflib
import inspect
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from cutline import examples
from cutline import metrics as m
from cutline import study as core
from cutline.cases.filters import as_texts, likely_filter_columns
from cutline.cells.questions import Question
from cutline.report.json_results import EVALUATED
from cutline.study import opening
from cutline.study.analysis import Analysis
from cutline.study.screening import unscored
from cutline.tables.table import TableLayout

from . import sklearn_arguments
from .keywords import as_name, with_names, with_plain_horizon
from .library_study import Study
from .result_display import Result
from .study_results import comparing, evaluation, screening

if TYPE_CHECKING:
    from .widget import Explorer

_KEYWORDS = {"y_true", "y_score", "classes", "rule", *sklearn_arguments.ALIASES}.union(
    inspect.signature(opening.load).parameters, inspect.signature(Analysis).parameters
)


def load(data: Any = None, outcome: Any = None, score: Any = None, **options: Any) -> Study:
    """`load(y_true, y_score)`, or `load(table, outcome, score)` for a file or a data frame and its columns' names.

    `sample_weight`, `groups` (the patient of each row) and `pos_label` are as in scikit-learn. `y_score` may be the
    matrix of `predict_proba`, with `classes` if some are not in `y_true`, or several scores by name. `rule` is as for
    `with_rule`. The other keywords are the command line's options, such as `event`, `lower_is_event` and `probability`.
    """
    for name in options.keys() - _KEYWORDS:
        near = "".join(f" Is it {each}?" for each in difflib.get_close_matches(name, _KEYWORDS, 1))
        raise TypeError(f"load has no keyword {name}.{' Use rule.' if name in ('cutoff', 'threshold') else near}")
    options = {name: given for name, given in options.items() if given is not None}
    rule, options = options.pop("rule", None), sklearn_arguments.unaliased(options, "pos_label")
    try:
        study = Study.of(_loaded(options.pop("y_true", data), options.pop("y_score", outcome), score, options))
    except m.InputError as error:
        if error.settings and not isinstance(error, Question) and "header_row" not in error.settings:
            error.add_note(f"Keywords for this: {', '.join(f'{name}=' for name in error.settings)}")
        raise
    return study if rule is None else study.with_rule(rule)


def _loaded(first: Any, second: Any, score: Any, options: sklearn_arguments.Options) -> core.Study:
    if score is None and isinstance(as_name(second), str) and "best" in options:
        score = ()  # every usable column
    if score is not None:
        second = as_name(second)
        options = with_names(options)
    if first is None or second is None or isinstance(second, str) == (score is None):
        raise m.InputError("Give y_true and y_score, or else a table with the names of its outcome and its score.")
    if score is None:
        table, options = sklearn_arguments.predictions(first, second, options)
    else:
        layout = TableLayout(options.get("sheet"), options.get("header_row"))
        others = (name for name in map(options.get, sklearn_arguments.COLUMNS) if isinstance(name, str) and name)
        table = opening.read(
            first, layout, (second, *as_texts(score), *others, *likely_filter_columns(options.get("where")))
        )
        options = options | {"outcome": second, "score": score}
    table, options = sklearn_arguments.with_arrays(table, options)
    options = with_plain_horizon(table, options)
    return opening.load(table, **sklearn_arguments.unaliased(options, "sample_weight", "groups"))


def _studied(*data: Any, **options: Any) -> Study:
    data = (options.pop("study"), *data) if "study" in options else data
    if not (data and isinstance(data[0], core.Study)):
        return load(*data, **options)
    study, rule = Study.of(data[0]), options.pop("rule", None)
    if options or data[1:]:
        raise m.InputError("A study is read already. Give columns and keywords to load.")
    return study if rule is None else study.with_rule(rule)


def evaluate(*data: Any, intervals: bool = False, parts: Collection[str] = EVALUATED, **options: Any) -> Result:
    """Every number for a study, or for the arguments of `load`. `intervals` adds those that take a bootstrap."""
    return evaluation(*_with_intervals(data, intervals, options), parts)


def compare(*data: Any, intervals: bool = False, **options: Any) -> Result:
    """The same for several scores, on the cases that have them all. `intervals` adds the paired bootstrap."""
    return comparing(*_with_intervals(data, intervals, options))


def _with_intervals(data: tuple[Any, ...], intervals: bool, options: sklearn_arguments.Options) -> tuple[Study, bool]:
    """After a study, `intervals` need not be named."""
    match data:
        case (core.Study() as study, bool(said)):
            return _studied(study, **options), said
    return _studied(*data, **options), intervals


def explore(*data: Any, **options: Any) -> "Explorer":
    """The live view in a notebook cell, for a study or the arguments of `load`. Its `rule` can be read and set."""
    try:
        from .widget import Explorer
    except ModuleNotFoundError as error:
        raise ImportError(
            "The live view in a notebook needs Cutline's extra “notebook”. Run “%pip install anywidget”, then restart "
            "the kernel and reload the page. cutline.plots(study) gives still figures without it."
        ) from error
    return Explorer(_studied(*data, **options))


def screen(data: Any, outcome: str | int = "", **options: Any) -> Result:
    """Every usable column ranked: those of a study, or of a file or data frame with the keywords of `load`."""
    if isinstance(data, core.Study):
        return screening(data)
    name = str(outcome)
    options = with_names(options)
    if "horizon" in options:  # its unit depends on the table
        data = opening.read(data, TableLayout(options.get("sheet"), options.get("header_row")), (name,))
        options = with_plain_horizon(data, options)
    return screening(unscored(data, name, **options))


def example(name: str) -> Study:
    """One of "lvad", "kuhn" and "follow-up", which are synthetic, or "breast-cancer"."""
    return Study.of(examples.example(name))
