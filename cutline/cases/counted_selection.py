"""What a selection may ask of the counts of a lazy frame."""

from dataclasses import replace

from cutline.metrics import InputError
from cutline.tables.counting import rows_needed
from cutline.tables.table import Table

from .selection import Selection


def check_needs_no_rows(selection: Selection, table: Table) -> None:
    """Refuse a selection that counts cannot serve."""
    if selection.is_followed:
        raise rows_needed("Follow-up")
    if table.if_present(selection.weight):
        raise rows_needed("Weighting")
    if selection.per_patient or selection.id_part == "stem":
        raise rows_needed("Allowing for a patient's several rows")
    if selection.unverified == "correct":
        raise rows_needed("Correcting for missing outcomes")
    if selection.held_out and selection.held_out.share_and_seed:
        raise rows_needed("A random split")


def as_counted(selection: Selection, table: Table) -> Selection:
    """The selection by which a table is read. For a lazy frame's counts, it is that of a count table."""
    if not table.counting or selection.count == table.counting.count:
        return selection
    check_needs_no_rows(selection, table)
    counted = table.counting.selection
    assert isinstance(counted, Selection)
    subset = {condition.key for condition in selection.where}
    has_same_rows = all(condition.key in subset for condition in counted.where) and selection.count == counted.count
    has_same_codes = set(selection.no_value) == set(counted.no_value) and selection.date_order == counted.date_order
    if not (has_same_rows and has_same_codes and selection.identifier in (None, counted.identifier)):
        raise InputError("The lazy frame was counted with another subset or other settings. Load it again with these.")
    return replace(selection, count=table.counting.count, real_counts=True, identifier=None, id_part=None)
