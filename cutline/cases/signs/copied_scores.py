"""A score from a joined table that several of a patient's rows would share, and so would count several times."""

import numpy as np

from cutline.cases.cases import Cases
from cutline.metrics import InputError
from cutline.words import quoted


def refuse_copied_scores(cases: Cases) -> None:
    """Refuse cases of which two took their score from one row of a joined table."""
    table = cases.table
    column = cases.score.column
    if not table.reshaping or column not in table.reshaping.joined or cases.selection.visits:
        return
    places = np.flatnonzero(cases.used)
    sources = table.row_numbers(places, column)
    copies = places[np.bincount(sources)[sources] > 1]
    if not len(copies):
        return
    twins = places[sources == table.row_numbers(copies[:1], column)]
    key = table.shape.on[0]
    name = table.column(key if table.has(key) else key.partition("=")[0])[int(twins[0])]
    raise InputError(
        f"{table.title} has several rows for {quoted([str(name)])} (rows {table.rows_listed(twins)}), which would all "
        f"get the one “{column}” that was joined. Keep one row for each patient.",
        "per_patient",
    )
