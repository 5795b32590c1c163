"""A study from a file or a data frame, the names of its outcome and scores, and settings as keywords."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cutline import metrics as m
from cutline.cases.filters import as_texts, likely_filter_columns, parse_filters, parse_held_out_filter
from cutline.cases.outcome_values import column_of_outcome, parse_outcome
from cutline.cases.selection import ALERT_TERMS, Selection
from cutline.cases.time_scale import Horizon, TimeScale
from cutline.cells.categories import read_categories
from cutline.cells.column_guesses import identifier_column
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.outcome_cells import FILLED, Outcome
from cutline.cells.score_cells import Score, codes_with_a_column
from cutline.files.file_formats import DataFile
from cutline.shapes.stacking import count_column_of_stack, outcome_of_stack, score_of_stack
from cutline.shapes.stay_events import outcome_of_stays
from cutline.shapes.stays import patient_of_stays
from cutline.tables.cell_text import MISSING, as_text, cell_key, looks_numeric
from cutline.tables.shape import AS_IT_IS
from cutline.tables.table import Table
from cutline.words import quoted

from .analysis import Analysis, Source
from .load_keywords import (
    COLUMN_KEYWORDS,
    SETTINGS,
    Keywords,
    LoadRequest,
    field_values,
    shape_with,
    with_second_values,
)
from .new_scores import free_name
from .opening import Readable, read_shaped
from .scores.derived_columns import with_derived_names
from .shaping import errors_name_the_shape
from .study import Study

_ROWS_SEARCHED_FOR_WORDS = 5000
_MOST_WORDS_QUOTED = 30


def load(
    data: Readable, outcome: str = "", score: str | Sequence[str] = (), *, also: Sequence[str] = (), **keywords: Any
) -> Study:
    """A study of an outcome and one or more scores, of which the first is the current one.

    The keywords are those of `SETTINGS`, and any other fields of `Analysis`. Where a setting may be repeated, it takes
    one value or a list. The patient's `identifier` is guessed from the columns' names, unless it is given or is "".
    A `formula` can be one of the scores. Columns that are named in `also`, such as a second test, are read by the same
    keywords but are not compared. Classes that are stacked need no outcome, nor a score if they have only one.
    Timed scores need no outcome either, and their `identifier` is the stay.
    """
    keywords = with_second_values(keywords)
    table = read_named(data, outcome, [*as_texts(score), *as_texts(also)], keywords)
    with errors_name_the_shape(table, data):
        return study_of_table(table, outcome, as_texts(score), as_texts(also), keywords)


def study_of_table(
    file_table: Table, outcome: str, score_names: Sequence[str], also: Sequence[str], keywords: Keywords
) -> Study:
    """What `load` makes of a table that is read and reshaped already."""
    request = LoadRequest.of(keywords)
    if not score_names and file_table.shape.events_in and request.best is None:
        score_names = score_of_stack(file_table)
    is_outcome_shaped = bool(file_table.shape.events_in or file_table.timed)
    _check_request(request, has_outcome=bool(outcome) or is_outcome_shaped, has_score=bool(score_names))
    table = with_derived_names(file_table, tuple(request.formulas))

    columns = [table.find(name) for name in score_names]
    scores = with_file_orders(file_table, _scores(table, columns, also, keywords))
    other_fields = {name: value for name, value in keywords.items() if name not in SETTINGS}
    if len(columns) > 1 and not request.combine:
        other_fields["compared"] = tuple(columns)
    analysis = Analysis(
        source=Source.of(table, request.layout),
        selection=_selection(table, outcome, keywords),
        scores=scores,
        **field_values(Analysis, keywords, table),
        **other_fields,
    )
    if analysis.period and not analysis.date:
        raise m.InputError("A length of period needs the date on which each case was tested.", "date")

    study = _with_formulas(Study(file_table, analysis), request.formulas)
    if request.validate_random is not None:
        study = study.with_random_split(request.validate_random, request.split_seed)
    if request.combine:
        study = study.with_combination(columns, as_texts(request.log), best=request.best)
    study = with_requested_names(study, request)
    study.cases_of(study.score.column)  # so that bad input, and any question, is raised here and not later
    return study


def read_named(data: Readable, outcome: str, scores: Sequence[str], keywords: Keywords) -> Table:
    """Read a table in the shape that the keywords give. Every column that is named helps to find it in its file."""
    request = LoadRequest.of(keywords)
    scores = [name for name in scores if name not in request.formulas]
    named = [column_of_outcome(outcome), *scores]
    for keyword in COLUMN_KEYWORDS:
        column = keywords.get(keyword)
        if isinstance(column, str):  # a program may have given an array instead
            named.append(column)
    named += likely_filter_columns(request.where)
    named += likely_filter_columns(request.validate_where)
    wanted = [name for name in dict.fromkeys(named) if name and name not in request.formulas]

    shape = shape_with(AS_IT_IS, keywords)
    if shape.events_in and scores and not shape.ratings_in:
        shape = replace(shape, ratings_in=scores[0])  # a score beside the classes' columns is what those count
    joined = request.join
    if names_a_sheet(joined):
        shape = replace(shape, join_sheet=joined)
        joined = None
    elif isinstance(data, DataFile) and data.joined:
        joined = data.joined
    return read_shaped(data, request.layout, shape, wanted, joined)


def names_a_sheet(joined: object) -> bool:
    """Whether what is to be joined is a sheet of the first file: a name with no ending, that is no file's."""
    return isinstance(joined, str) and not Path(joined).suffix and not Path(joined).is_file()


def _check_request(request: LoadRequest, has_outcome: bool, has_score: bool) -> None:
    if not has_outcome:
        raise m.InputError("Name the column that says who had the event.", "outcome")
    if request.log and not request.combine:
        raise m.InputError("Only a combination takes logarithms of its markers.", "combine")
    if request.best is not None and not request.combine:
        raise m.InputError("Only a combination takes the best few of its markers.", "combine")
    if not has_score and request.best is None:
        raise m.InputError("Name a score, or say how many of the best markers to combine.", "score", "best")
    if request.validate_where and request.validate_random is not None:
        raise m.InputError("Name the validation rows or draw them at random, but not both.")


# The scores


def _scores(table: Table, columns: list[str], also: Sequence[str], keywords: Keywords) -> list[Score]:
    """How to read each of the scores' `columns`, and each of those that are `also` read."""
    request = LoadRequest.of(keywords)
    # With no marker named, the combination itself says how every column's cells are read.
    first_columns = columns or [free_name(table)]
    all_columns = list(dict.fromkeys([*first_columns, *map(table.find, also)]))
    downward = _downward_columns(table, request.lower_is_event, columns, all_columns)
    order = request.ordered_words
    shared = Score("", **field_values(Score, keywords, table))

    scores = []
    for column in all_columns:
        is_computed = column not in table.columns
        is_ordered = not is_computed and (len(all_columns) == 1 or _fits_order(table, column, order))
        score = replace(
            shared,
            column=column,
            lower_is_event=column in downward,
            probability=shared.probability and column in columns,
            order=order if is_ordered else (),
        )
        scores.append(score)
    if order and not any(score.order for score in scores):
        raise m.InputError(
            f"None of the scores has the values {quoted(order, _MOST_WORDS_QUOTED)} that the order names."
        )
    return scores


def _downward_columns(
    table: Table, lower_is_event: bool | Sequence[str], scores: list[str], allowed: list[str]
) -> list[str]:
    """The columns whose low values mean the event: those that are named, or with True all the `scores`."""
    if lower_is_event is True:
        return scores
    columns = [table.find(name) for name in as_texts(lower_is_event or ())]
    for column in columns:
        if column not in allowed:
            raise m.InputError(f"“{column}” is said to run downward, but it is not one of the scores.")
    return columns


def _fits_order(table: Table, column: str, order: Sequence[str]) -> bool:
    """Whether an order is meant for this one of several scores, which has one of its words or no other values."""
    if not order:
        return False
    first_cells = as_text(table.column(column).slice(0, _ROWS_SEARCHED_FOR_WORDS)).to_pylist()
    cells = {cell_key(cell or "") for cell in first_cells}
    labels = table.labels.get(column, {})
    cell_labels = {cell_key(labels[cell]) for cell in cells if cell in labels}
    words = {cell_key(word) for word in order if not looks_numeric(word)} - MISSING
    has_a_word = bool(words & (cells | cell_labels))
    return has_a_word or cells - MISSING <= set(map(cell_key, order))


def _with_formulas(study: Study, formulas: dict[str, str]) -> Study:
    """The study with these formulas defined. Its scores keep their order, and any other formula comes after them."""
    scores = study.analysis.scores
    for name, text in formulas.items():
        study = study.with_formula(name, text)
    added = tuple(score for score in study.analysis.scores if score not in scores)
    return study.changed(scores=scores + added)


# The rows


def _outcome(table: Table, written: str, keywords: Keywords) -> Outcome:
    order = keywords.get("stage_order")
    stated = field_values(Outcome, {**keywords, "stage_order": order and ",".join(as_texts(order))}, table)
    if table.timed:
        if written or stated:
            raise m.InputError(f"The times in “{table.shape.event_at}” say who had the event. Name no outcome.")
        return outcome_of_stays(table)
    outcome = parse_outcome(table, written) if written else outcome_of_stack(table)
    if outcome.threshold and "leave_out" in stated:
        raise m.InputError("To leave a stage out, list all the others from the lowest.", "stage_order")
    if (outcome.split or not written) and stated.keys() & {"event", "non_event", "leave_out"}:
        raise m.InputError("The outcome's threshold, or the classes that are stacked, already say which is the event.")
    return replace(outcome, **stated)


def _selection(table: Table, outcome: str, keywords: Keywords) -> Selection:
    request = LoadRequest.of(keywords)
    selection = Selection(
        _outcome(table, outcome, keywords),
        where=parse_filters(table, request.where),
        held_out=parse_held_out_filter(table, request.validate_where),
        **field_values(Selection, {**keywords, "horizon": None}, table),
    )
    selection = with_horizon(table, selection, keywords.get("horizon"))
    selection = replace(selection, count=selection.count or count_column_of_stack(table))
    has_other_ends = selection.last_contact or selection.followed_until
    if has_other_ends and selection.outcome.column in (selection.time, selection.end):
        selection = replace(selection, outcome=Outcome(selection.outcome.column, split=FILLED))
    for column in () if table.counting else selection.named_columns.values():
        table.column(column)  # refuses a formula, which can only be a score

    identifier = keywords.get("identifier")
    if table.timed:
        patient = table.find(request.patient_id) if request.patient_id else patient_of_stays(table)
        selection = replace(selection, identifier=patient)
    elif request.patient_id:
        raise m.InputError(
            "That names the patient of a stay with timed scores. For other rows, give the identifier.", "identifier"
        )
    elif identifier is None:
        selection = replace(selection, identifier=identifier_column(table))
    elif identifier == "":  # there are no patients to ask about
        selection = replace(selection, id_part="whole")

    missing_codes = field_values(Score, keywords, table).get("missing", ())
    selection = replace(selection, no_value=selection.no_value + codes_with_a_column(table, missing_codes))
    if selection.verified_by and selection.unverified != "correct":
        raise m.InputError("The column that decided who was verified is only for the correction.", "unverified")
    check_follow_up(table, selection)
    return selection


def with_horizon(table: Table, selection: Selection, horizon: Horizon | None) -> Selection:
    """The selection with a horizon that is given in any unit. With none, it stays as it is."""
    if horizon is None:
        return selection
    return replace(selection, horizon=TimeScale.of(table, selection).read(horizon))


def check_follow_up(table: Table, selection: Selection) -> None:
    """Refuse typed settings that would have no effect. A page may hold such, left over from an earlier choice."""
    if not table.timed and any(getattr(selection, term) not in (None, False) for term in ALERT_TERMS):
        raise m.InputError("A window, a warning, a snooze or beds are for an alert's timed scores.", "at", "event_at")
    if (selection.horizon or selection.competing or selection.loss) and not selection.is_followed:
        raise m.InputError("A horizon, a competing event or a kind of loss needs the follow-up time.", "time")
    if selection.time and (selection.start or selection.end):
        raise m.InputError("Give the follow-up as a time, or as a start and an end, but not as both.")
    if selection.time_unit and not selection.time:
        raise m.InputError("A unit is for a column of follow-up times. Dates always give days.", "time")
    if (selection.last_contact or selection.visits) and not selection.is_followed:
        raise m.InputError("A last contact, or a patient's visits, need the follow-up time.", "time")
    if selection.followed_until and not selection.end:
        raise m.InputError("A date on which all follow-up ended needs each patient's own dates.", "start", "end")
    if selection.visit_at and not selection.visits:
        raise m.InputError("Say which of a patient's visits to judge.", "visits")
    if selection.competing and selection.outcome.split:
        raise m.InputError("An outcome that is split in two has no value left for a competing event.")
    if not selection.competing:
        return
    outcome = selection.outcome
    values = read_categories(table, outcome.column, outcome.named + selection.competing, as_written=False)
    taken = {values.places.get(cell_key(value)) for value in outcome.event + outcome.leave_out}
    named_twice = [value for value in selection.competing if values.place(value) in taken]
    if named_twice:
        raise m.InputError(f"The outcome {quoted(named_twice)} is given two meanings.")


# What things are called


def with_requested_names(study: Study, request: LoadRequest) -> Study:
    """The study with the request's names for its two classes, and the names and units of its scores."""
    for column, name in _by_score(study, request.score_name).items():
        study = study.with_names(column=column, score=name)
    for column, unit in _by_score(study, request.unit).items():
        study = study.with_names(column=column, unit=unit)
    return study.with_names(event=request.event_name, non_event=request.non_event_name)


def _by_score(study: Study, texts: str | Sequence[str]) -> dict[str, str]:
    """Each text by its score's column. One text is for the current score, and several are for those compared."""
    if isinstance(texts, str):
        texts = [texts]
    if not texts:
        return {}
    if len(texts) == 1:
        return {study.score.column: texts[0]}
    if len(texts) != len(study.analysis.compared):
        raise m.InputError("Give one name, or one unit, for each score and in the same order.")
    return dict(zip(study.analysis.compared, texts, strict=True))
