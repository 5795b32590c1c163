"""A study of a file in which no score has been named yet."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cutline import metrics as m
from cutline.reading.scores import Score
from cutline.reading.suggest import suggest
from cutline.reading.table import Layout

from .changes import Study
from .opening import load, read

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from cutline.reading.files import File

MOST_TRIED = 30


def unscored(data: "str | Path | File | pd.DataFrame", outcome: str, **options: Any) -> Study:
    """As `load`, on the first column that works as a score. How cells are to be read holds for every column."""
    table = read(data, Layout(options.get("sheet"), options.get("header_row")), (outcome,))
    outcome, errors = table.find(outcome), list[m.InputError]()
    for column in [name for name in suggest(table).scores if name != outcome][:MOST_TRIED]:
        try:
            study = load(table, outcome, column, **options)
        except m.InputError as error:
            errors.append(error)
            continue
        others = [name for name in table.columns if name != column and study.score != Score(column)]
        return study.changed(scores=(study.score, *(replace(study.score, column=name) for name in others)))
    if not errors:
        raise m.InputError("The table has no numeric column to rank beside the outcome.")
    times = Counter(error.message for error in errors)  # a fault of the rows or the outcome comes with every column
    raise max(errors, key=lambda error: times[error.message])
