"""scikit-learn's arguments, made into a table and the keywords of `load`."""

import re
from operator import length_hint
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline import metrics as m
from cutline.cases.filters import as_texts
from cutline.cells.outcome_cells import is_usual_pair
from cutline.files.program_columns import as_column, columns_by_name, is_frame, table_from_columns
from cutline.tables.cell_text import cell_key, tidy
from cutline.tables.table import Table
from cutline.words import quoted

Options = dict[str, Any]
ALIASES = {"sample_weight": "weight", "groups": "identifier", "pos_label": "event"}
COLUMNS = ("sample_weight", "groups", "weight", "identifier", "count", "time", "start", "end", "group", "fold")


def with_arrays(table: Table, options: Options) -> tuple[Table, Options]:
    """A keyword that names a column may hold the column itself, which then joins the table."""
    added, options = Options(), dict(options)
    for keyword in COLUMNS:
        if not isinstance(given := options.get(keyword), str | None):
            names = (_name(given, keyword), keyword, f"{keyword} (given)")
            options[keyword] = name = next(name for name in names if not table.has(name) and name not in added)
            added[name] = given
    return (table_from_columns(added, beside=table) if added else table), options


def unaliased(options: Options, *aliases: str) -> Options:
    options = dict(options)
    for alias in aliases:
        if (given := options.pop(alias, None)) is not None:
            if options.get(ALIASES[alias]) is not None:
                raise m.InputError(f"{alias} and {ALIASES[alias]} mean the same. Give only one.")
            options[ALIASES[alias]] = given
    return options


def _name(given: Any, otherwise: str) -> str:
    name = getattr(given, "name", None)
    return (tidy(name) if isinstance(name, str) else "") or otherwise


def predictions(y_true: Any, y_score: Any, options: Options) -> tuple[Table, Options]:
    """`y_score` is one score, several by name, or a matrix of each class's probability."""
    outcome, truth, options = _name(y_true, "y_true"), as_column("y_true", y_true), dict(options)
    if pa.types.is_dictionary(truth.type):
        truth = truth.dictionary_decode()
    classes, matrix = options.pop("classes", None), None
    if options.get("groups") is None:
        options.setdefault("identifier", "")
    scores = columns_by_name(y_score) if is_frame(y_score) else {_name(y_score, "y_score"): y_score}
    if not scores:
        raise m.InputError("“y_score” has no columns.")
    if len(scores) > 1:
        matrix = _by_class(scores, _classes(truth, classes), classes is not None)
    elif not is_frame(y_score) and _is_matrix(y_score):
        matrix = np.asarray(y_score)
    if matrix is not None:
        scores, truth, options = _of_class(matrix, truth, _classes(truth, classes), options)
    outcome = "y_true" if outcome in scores else outcome
    return table_from_columns({outcome: truth} | scores), options | {
        "outcome": outcome,
        "score": list(map(tidy, scores)),
    }


def _by_class(columns: Options, classes: list[str], in_order: bool) -> Any:
    """A frame holds the classes' probabilities if its columns are named for them, only numbered, or `in_order`."""
    named = {cell_key(name): column for name, column in columns.items()}
    if set(named) == set(map(cell_key, classes)):
        return np.column_stack([named[cell_key(each)] for each in classes])
    if in_order or all(re.fullmatch(rf"(column_)?{place}", name) for place, name in enumerate(columns)):
        return np.column_stack(list(columns.values()))
    try:
        first = np.array([m.as_scores(as_column(name, each)[:100].to_pylist()) for name, each in columns.items()])
    except ValueError:  # words, or columns that differ in length
        return None
    if first.size and _are_shares(first[:, ~np.isnan(first).any(axis=0)]):
        raise m.InputError(
            f"The columns {quoted(columns)} add up to 1, as the classes' probabilities do. Give the event's column "
            "alone, or the class of each column, as in classes=model.classes_."
        )
    return None


def _are_shares(columns: Any) -> bool:
    """A row with a missing value does not count against it. Exported probabilities may have two decimals."""
    strays = (np.abs(columns.sum(axis=0, dtype=np.float64) - 1) > 0.02).any() or (columns < 0).any()
    return bool(columns.size and not strays)


def _is_matrix(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and np.size(given[0]) > 1 and len(set(map(length_hint, given))) == 1
    shape: tuple[int, ...] = getattr(given, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def _classes(truth: pa.Array, given: Any) -> list[str]:
    """In the order of `predict_proba`'s columns, which is that of `numpy.unique`."""
    if given is not None:
        return list(as_texts(given))
    return [str(value) for value in sorted(each for each in truth.unique().drop_null().to_pylist() if each == each)]


def _of_class(matrix: Any, truth: pa.Array, classes: list[str], options: Options) -> tuple[Options, pa.Array, Options]:
    """The event's probability, and the outcomes as the event against the rest."""
    columns = np.array([m.as_scores(column) for column in matrix.T]) if matrix.dtype.kind != "f" else matrix.T
    if not _are_shares(columns):
        raise m.InputError(
            "The rows of “y_score” do not add up to 1, so it is no matrix of probabilities. Give one column of it, or "
            "several scores by name, as in {'old': old, 'new': new}."
        )
    if len(classes) != len(columns):
        raise m.InputError(
            f"“y_score” has {len(columns)} columns, but the classes are {quoted(classes)}. Give the class of each "
            "column, as in classes=model.classes_."
        )
    places = _places(classes, as_texts(options.get("event", ())))
    event = [classes[place] for place in places]
    risk = np.sum([m.as_scores(columns[place]) for place in places], axis=0)
    present = pc.dictionary_encode(truth)
    values = [None if each != each else str(each) for each in present.dictionary.to_pylist()]
    if strays := [each for each in values if each and _code(each) not in map(_code, classes)]:
        raise m.InputError(f"“y_true” has {quoted(strays)}, which is not among the classes {quoted(classes)}.")
    name = " or ".join(map(_shown, event))
    if len(classes) > 2 and not options.keys() & {"non_event", "leave_out", "competing"}:
        sides = [each and (name if _code(each) in map(_code, event) else f"not {name}") for each in values]
        truth, event = pa.array(sides, pa.string()).take(present.indices), [name]
    return {f"P({name})": risk}, truth, {"probability": True} | options | {"event": event}


def _code(value: str) -> str:
    return {"false": "0", "true": "1"}.get(cell_key(value), cell_key(value))


def _shown(value: str) -> str:
    return value.removesuffix(".0")


def _places(classes: list[str], event: tuple[str, ...]) -> list[int]:
    """Of two classes the event is the second, as in scikit-learn, unless the first is plainly the "yes"."""
    if not event and len(classes) == 2:
        return [int(not is_usual_pair(*classes))]
    codes = list(map(_code, classes))
    if not event or not set(map(_code, event)) <= set(codes):
        raise m.InputError(
            f"Which class is the event: {quoted(map(_shown, classes), 30)}? It is judged against the rest.", "event"
        )
    return sorted({codes.index(_code(each)) for each in event})
