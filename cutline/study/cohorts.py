"""A second file to validate on: how the first file's settings carry over, and whether it is really another."""

from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases, Selection
from cutline.reading.outcomes import Outcome, carried_over
from cutline.reading.suggest import suggest
from cutline.reading.table import Table

from .analysis import Source


def carried_selection(selection: Selection, cases: Cases, table: Table, given: Outcome) -> Selection:
    """A table with no count column has a case to a row. One whose count has another name must not be read so."""
    carried = Outcome(given.column) if given.event else carried_over(cases.outcomes.assigned, table)
    outcome = Outcome(
        given.column,
        carried.event + given.event,
        carried.non_event + given.non_event,
        carried.leave_out + given.leave_out,
    )
    counted = selection.count and (table.has(selection.count) or suggest(table).count)
    return replace(
        selection,
        outcome=outcome,
        count=selection.count if counted else None,
        identifier=table.if_present(selection.identifier),
        where=tuple(rule for rule in selection.where if table.has(rule.column)),
        held_out=None,
    )


def check_second(first: Cases, second: Cases, earlier: Source | None) -> None:
    table, arrays = second.table, ("scores", "events_below", "non_events_below")
    same = all(np.array_equal(getattr(first.counts, name), getattr(second.counts, name)) for name in arrays)
    if same or (earlier and (earlier.fingerprint, earlier.layout.sheet) == (table.fingerprint, table.sheet)):
        raise m.InputError(
            "The second file has the very cases that the rule was set on. Validation needs other patients."
        )
    marked = first.scores.percent != second.scores.percent and first.possible_scale != second.possible_scale
    if marked or first.risk_scale != second.risk_scale:
        raise m.InputError("One file has percentages and the other does not. Write the score alike in both.")
