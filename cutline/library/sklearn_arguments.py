"""scikit-learn's `y_true` and `y_score`, made into a table and the keywords of `load`."""

import re
from collections.abc import Mapping
from operator import length_hint
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline import metrics as m
from cutline.cases.filters import as_texts
from cutline.cells.outcome_words import is_usual_pair
from cutline.files.program_columns import as_column, columns_by_name, is_frame, table_from_columns
from cutline.tables.cell_text import cell_key, tidy
from cutline.tables.table import Table
from cutline.words import quoted

from .keywords import Options, name_of_array

_ROWS_CHECKED_FOR_SHARES = 100
_ROUNDING_OF_SHARES = 0.02  # exported probabilities may have two decimals
_MOST_CLASSES_QUOTED = 30


class WhichClassError(m.InputError):
    """Asks which of a model's `classes` is the event."""

    def __init__(self, classes: list[str]) -> None:
        shown = quoted(classes, _MOST_CLASSES_QUOTED)
        super().__init__(f"Which class is the event: {shown}? It is judged against the rest.", "event")
        self.classes = classes


def table_of_predictions(y_true: Any, y_score: Any, options: Options) -> tuple[Table, Options]:
    """A table of outcomes and scores, and the keywords that read it, with its `outcome` and `score`.

    `y_score` is one score, several by name, a matrix of each class's probability, or several such by name.
    """
    options = dict(options)
    named_classes = options.pop("classes", None)
    if options.get("groups") is None:
        options.setdefault("identifier", "")
    outcomes = as_column("y_true", y_true)
    if pa.types.is_dictionary(outcomes.type):
        outcomes = outcomes.dictionary_decode()

    if _are_matrices(y_score):
        return _table_of_models(name_of_array(y_true, "y_true"), outcomes, y_score, named_classes, options)
    scores = columns_by_name(y_score) if is_frame(y_score) else {name_of_array(y_score, "y_score"): y_score}
    if not scores:
        raise m.InputError("“y_score” has no columns.")
    matrix = None
    if len(scores) > 1:
        matrix = _matrix_of_frame(scores, _classes(outcomes, named_classes), is_in_order=named_classes is not None)
    elif not is_frame(y_score) and _is_matrix(y_score):
        matrix = np.asarray(y_score)
    if matrix is not None:
        scores, outcomes, options = _for_the_event(matrix, outcomes, _classes(outcomes, named_classes), options)

    return _table_of_scores(name_of_array(y_true, "y_true"), outcomes, scores, options)


def _table_of_models(
    outcome: str, outcomes: pa.Array, matrices: Mapping[Any, Any], named_classes: Any, options: Options
) -> tuple[Table, Options]:
    """The table of each model's probability of the event, under the model's name."""
    classes = _classes(outcomes, named_classes)
    scores = {}
    for name, given in matrices.items():
        matrix = (
            _matrix_of_frame(columns_by_name(given), classes, named_classes is not None) if is_frame(given) else given
        )
        if matrix is None or not _is_matrix(matrix):
            raise m.InputError(f"“{name}” is no matrix of each class's probability. Give such a one for every model.")
        risks, sides, keywords = _for_the_event(np.asarray(matrix), outcomes, classes, options)
        (scores[str(name)],) = risks.values()
    return _table_of_scores(outcome, sides, scores, keywords)


def _table_of_scores(
    outcome: str, outcomes: pa.Array, scores: dict[str, Any], options: Options
) -> tuple[Table, Options]:
    if outcome in scores:
        outcome = "y_true"
    table = table_from_columns({outcome: outcomes} | scores)
    return table, options | {"outcome": outcome, "score": list(map(tidy, scores))}


def _classes(outcomes: pa.Array, named_classes: Any) -> list[str]:
    """The classes in the order of `predict_proba`'s columns: as they were named, or else sorted."""
    if named_classes is not None:
        return list(as_texts(named_classes))
    values = [value for value in outcomes.unique().to_pylist() if not _is_missing(value)]
    return [str(value) for value in sorted(values)]


def _is_missing(value: object) -> bool:
    return value is None or value != value  # only NaN differs from itself


# Telling a matrix of probabilities from several scores


def _is_matrix(array: Any) -> bool:
    """Whether an array, or a list of rows, has two or more columns."""
    if isinstance(array, list | tuple):
        return bool(array) and np.size(array[0]) > 1 and len(set(map(length_hint, array))) == 1
    shape: tuple[int, ...] = getattr(array, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def _are_matrices(y_score: Any) -> bool:
    """Whether several models' matrices are given by name."""
    return isinstance(y_score, Mapping) and any(map(_is_matrix, y_score.values()))


def _matrix_of_frame(columns: dict[str, Any], classes: list[str], is_in_order: bool) -> Any:
    """A frame's columns as a matrix of the classes' probabilities, or None if they are separate scores.

    They are a matrix if they are named for the classes, are only numbered, or are said to be in the classes' order.
    """
    by_key = {cell_key(name): column for name, column in columns.items()}
    class_keys = [cell_key(name) for name in classes]
    if set(by_key) == set(class_keys):
        return np.column_stack([by_key[key] for key in class_keys])
    is_numbered = all(re.fullmatch(rf"(column_)?{place}", name) for place, name in enumerate(columns))
    if is_in_order or is_numbered:
        return np.column_stack(list(columns.values()))
    _refuse_unnamed_probabilities(columns)
    return None


def _refuse_unnamed_probabilities(columns: dict[str, Any]) -> None:
    """Refuse to take columns for separate scores if their first rows add up to 1."""
    try:
        first_rows = np.array([_first_values(name, column) for name, column in columns.items()])
    except ValueError:  # words, or columns that differ in length
        return
    is_complete = ~np.isnan(first_rows).any(axis=0)
    if _add_up_to_one(first_rows[:, is_complete]):
        raise m.InputError(
            f"The columns {quoted(columns)} add up to 1, as the classes' probabilities do. Give the event's column "
            "alone, or the class of each column, as in classes=model.classes_."
        )


def _first_values(name: str, column: Any) -> m.Floats:
    return m.as_scores(as_column(name, column)[:_ROWS_CHECKED_FOR_SHARES].to_pylist())


def _add_up_to_one(columns: Any) -> bool:
    """Whether each case's values are shares of a whole. A case with a missing value does not count against it."""
    distances = np.abs(columns.sum(axis=0, dtype=np.float64) - 1)
    return bool(columns.size) and not (distances > _ROUNDING_OF_SHARES).any() and not (columns < 0).any()


# From every class's probability to the event's


def _for_the_event(
    matrix: Any, outcomes: pa.Array, classes: list[str], options: Options
) -> tuple[dict[str, Any], pa.Array, Options]:
    """The event's probability under its name, the outcomes to judge it by, and the keywords that say so.

    Of more than two classes, the event is set against the rest, unless the keywords give those their meanings.
    """
    columns = _probability_columns(matrix, classes)
    places = _event_places(classes, as_texts(options.get("event", ())))
    event = [classes[place] for place in places]
    risk = np.sum([m.as_scores(columns[place]) for place in places], axis=0)

    encoded = pc.dictionary_encode(outcomes)
    values = [None if _is_missing(value) else str(value) for value in encoded.dictionary.to_pylist()]
    _check_among_classes(values, classes)
    event_name = " or ".join(map(_shown_class, event))
    if len(classes) > 2 and options.keys().isdisjoint({"non_event", "leave_out", "competing"}):
        sides = [_event_or_rest(value, event, event_name) for value in values]
        outcomes = pa.array(sides, pa.string()).take(encoded.indices)
        event = [event_name]
    return {f"P({event_name})": risk}, outcomes, {"probability": True} | options | {"event": event}


def _probability_columns(matrix: Any, classes: list[str]) -> Any:
    """A matrix's columns as numbers. It is refused unless they are probabilities, one for each class."""
    columns = matrix.T
    if matrix.dtype.kind != "f":
        columns = np.array([m.as_scores(column) for column in columns])
    if not _add_up_to_one(columns):
        raise m.InputError(
            "The rows of “y_score” do not add up to 1, so it is no matrix of probabilities. Give one column of it, or "
            "several scores by name, as in {'old': old, 'new': new}."
        )
    if len(classes) != len(columns):
        raise m.InputError(
            f"“y_score” has {len(columns)} columns, but the classes are {quoted(classes)}. Give the class of each "
            "column, as in classes=model.classes_."
        )
    return columns


def _event_places(classes: list[str], event: tuple[str, ...]) -> list[int]:
    """The places among the classes of those that are the event.

    Of two classes it is by default the second, as in scikit-learn, unless the first is plainly the "yes".
    """
    if not event and len(classes) == 2:
        return [0] if is_usual_pair(*classes) else [1]
    class_keys = list(map(_class_key, classes))
    event_keys = set(map(_class_key, event))
    if not event or not event_keys.issubset(class_keys):
        raise WhichClassError(list(map(_shown_class, classes)))
    return sorted(map(class_keys.index, event_keys))


def _check_among_classes(values: list[str | None], classes: list[str]) -> None:
    class_keys = set(map(_class_key, classes))
    unknown = [value for value in values if value and _class_key(value) not in class_keys]
    if unknown:
        raise m.InputError(f"“y_true” has {quoted(unknown)}, which is not among the classes {quoted(classes)}.")


def _event_or_rest(value: str | None, event: list[str], event_name: str) -> str | None:
    """An outcome as the event's name, or as "not" that name. A missing outcome stays missing."""
    if not value:
        return value
    return event_name if _class_key(value) in map(_class_key, event) else f"not {event_name}"


def _class_key(value: str) -> str:
    """A key that is equal for two spellings of a class, of which True and 1 are one."""
    key = cell_key(value)
    return {"false": "0", "true": "1"}.get(key, key)


def _shown_class(value: str) -> str:
    return value.removesuffix(".0")
