"""A study of a file in which no score has been named yet."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cutline.cells.column_guesses import suggest_columns
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.score_cells import Score
from cutline.tables.table import Table, TableLayout

from .opening import load, read
from .panel import with_first_that_works
from .study import Study

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from cutline.files.file_formats import DataFile


def unscored(data: "str | Path | DataFile | Table | pd.DataFrame", outcome: str, **options: Any) -> Study:
    """As `load`, on the first column that works as a score. How cells are to be read holds for every column."""
    table = read(data, TableLayout(options.get("sheet"), options.get("header_row")), (outcome,))
    outcome = table.find(outcome)
    columns = [name for name in suggest_columns(table).scores if name != outcome]
    study = with_first_that_works(columns, lambda column: load(table, outcome, column, **options))
    column = study.score.column
    shared = study.score if options.get("order") else replace(study.score, order=())
    others = [name for name in table.columns if name != column and shared != Score(column)]
    scores = (study.score, *(replace(shared, column=name) for name in others))
    return study.changed(scores=with_file_orders(table, scores))
