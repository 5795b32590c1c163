"""A score from a joined table that several of a patient's rows would share, and so would count several times."""

import numpy as np

from cutline.cases.cases import Cases
from cutline.cells.questions import Answer, Question
from cutline.words import quoted


def ask_about_copied_scores(cases: Cases) -> None:
    """If two cases took their score from one row of a joined table, ask whether they are really two."""
    table = cases.table
    column = cases.score.column
    if not table.reshaping or column not in table.reshaping.joined or cases.selection.visits:
        return
    if cases.selection.separate_cases and cases.sample.patients is not None:
        return
    places = np.flatnonzero(cases.used)
    sources = table.row_numbers(places, column)
    copies = places[np.bincount(sources)[sources] > 1]
    if not len(copies):
        return
    twins = places[sources == table.row_numbers(copies[:1], column)]
    key = table.shape.on[0]
    patient = table.find(key if table.has(key) else key.partition("=")[0])
    name = table.column(patient)[int(twins[0])]
    raise Question(
        f"{table.title} has several rows for {quoted([str(name)])} (rows {table.rows_listed(twins)}), which would all "
        f"get the one “{column}” that was joined. If that is a slip, correct the file.",
        Answer("They are separate cases, such as two eyes", identifier=patient, separate_cases=True),
        Answer("Keep each patient's first row", identifier=patient, per_patient="first"),
    )
