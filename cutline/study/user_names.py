"""Taking up the names that the user gives to a score and to the two classes."""

from dataclasses import replace

from cutline import metrics as m
from cutline.cells.display_names import ClassName, Naming
from cutline.cells.outcome_cells import Outcome
from cutline.tables.cell_text import tidy
from cutline.tables.table import Table


def with_score_name(naming: Naming, column: str, name: str | None, unit: str | None) -> Naming:
    """The naming with a score's new name and unit. None leaves either as it is."""
    score_name = naming.user_score_name(column)
    if name is not None:
        score_name = replace(score_name, name=tidy(name))
    if unit is not None:
        score_name = replace(score_name, unit=tidy(unit))
    return naming.with_score(score_name)


def with_class_names(
    naming: Naming, table: Table, outcome: Outcome, event: str | None, non_event: str | None
) -> Naming:
    """The naming with the classes' new names. None leaves either as it is. One name for both is refused."""
    if event is not None:
        naming = naming.with_class(ClassName(outcome.column, outcome.event, tidy(event)))
    if non_event is not None:
        naming = naming.with_class(ClassName(outcome.column, outcome.non_event, tidy(non_event)))

    event_name = naming.shown_class_name(table, outcome.column, outcome.event)
    non_event_name = naming.shown_class_name(table, outcome.column, outcome.non_event)
    if event_name == non_event_name:
        raise m.InputError("The two classes would have one name. Give each its own.")
    return naming
