"""A study of a file in which no score has been named yet."""

from dataclasses import replace
from typing import Any

from cutline.cases.outcome_values import parse_outcome
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.score_cells import Score
from cutline.shapes.stacking import count_column_of_stack

from .load_keywords import LoadRequest, with_second_values
from .loading import read_named, study_of_table
from .opening import Readable
from .shaping import errors_name_the_shape
from .study import Study
from .usable_markers import with_first_that_works


def study_for_ranking(data: Readable, outcome: str, **keywords: Any) -> Study:
    """A study whose score is the first column that works as one, so that all the columns can be ranked.

    The keywords are those of `load`. What they say of reading a score's cells holds for every column.
    """
    request = LoadRequest.of(keywords)
    keywords = with_second_values(keywords)
    table = read_named(data, outcome, (), keywords)
    with errors_name_the_shape(table, data):
        taken = (parse_outcome(table, outcome).column if outcome else None, count_column_of_stack(table))
        candidates = [column for column in suggest_columns(table).scores if column not in taken]
        if table.shape.events_in:
            candidates = [column for column in candidates if column != table.columns[0]]
        study = with_first_that_works(candidates, lambda column: study_of_table(table, outcome, [column], (), keywords))

    first = study.score
    # An order that the user did not give is the file's own, and is for that column alone.
    shared = first if request.ordered_words else replace(first, order=())
    scores = [first]
    if shared != Score(first.column):
        scores += [replace(shared, column=column) for column in table.columns if column != first.column]
    return study.changed(scores=with_file_orders(table, scores))
