"""The reader of R's .rds and .RData. Only data frames are converted: a workspace also holds models and functions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline.files.pick_sheet import pick_sheet
from cutline.files.typed_columns import table_from_arrow
from cutline.metrics import InputError
from cutline.tables.size_limits import check_shape
from cutline.tables.table import Table, TableLayout

from .r_objects import RObject, attributes_of, pairs_in, text_attribute, texts_in, type_of
from .r_parser import parse_r_file
from .r_vectors import declared_missing, kept_unit, value_labels, vector_to_arrow

_REMEDY = "In R, save the table alone, with saveRDS(as.data.frame(x), file)."
_UNNAMED = ""  # the one object of an .rds has no name


def read_r(data: bytes, layout: TableLayout, wanted: Sequence[str]) -> Table:
    """The data frame in an R file. Several are offered as if they were a workbook's sheets."""
    try:
        root, is_workspace = parse_r_file(data)
    except NotImplementedError:
        raise InputError(f"The file holds a kind of R object that Cutline cannot read. {_REMEDY}") from None
    frames = _find_frames(pairs_in(root) if is_workspace else {_UNNAMED: root})
    if not frames:
        raise InputError(f"The file holds no data frame. {_REMEDY}")
    names = list(frames)
    if names == [_UNNAMED]:
        return _frame_to_table(frames[_UNNAMED])
    return pick_sheet(
        lambda name: _frame_to_table(frames[name]), sheets=names, visible=names, named=layout.sheet, wanted=wanted
    )


def _find_frames(objects: Mapping[str, RObject]) -> dict[str, RObject]:
    """The data frames among these objects, and within any plain list among them, by name."""
    frames = {}
    for name, item in objects.items():
        if "data.frame" in text_attribute(item, "class"):
            frames[name] = item
        elif type_of(item) == "VEC" and "class" not in attributes_of(item):
            frames.update(_find_frames(_list_members(name, item)))
    return frames


def _list_members(list_name: str, r_list: RObject) -> dict[str, RObject]:
    """A list's members by names such as "sites$leeds", or "sites$2" for one that has none of its own."""
    names = text_attribute(r_list, "names") or [None] * len(r_list.value)
    members = {}
    for number, (name, member) in enumerate(zip(names, r_list.value, strict=True), 1):
        members[f"{list_name}${name or number}".removeprefix("$")] = member
    return members


def _frame_to_table(frame: RObject) -> Table:
    """A data frame's plain columns as a table, in which declared missing codes are missing cells."""
    names = []
    columns = []
    labels = {}
    units = {}
    originals = {}
    for name, vector in _plain_columns(frame):
        check_shape(len(vector.value), len(frame.value))
        column = vector_to_arrow(vector)
        column_labels = value_labels(vector)
        if column_labels:
            labels[name] = column_labels
        unit = kept_unit(vector)
        if unit:
            units[name] = unit
        is_declared_missing = declared_missing(vector)
        if is_declared_missing is not None:
            originals[name] = pa.chunked_array([column])
            column = column.take(pa.array(np.arange(len(column)), mask=is_declared_missing))
        names.append(name)
        columns.append(column)
    table = table_from_arrow(pa.table(columns, names=names))
    return replace(table, labels=labels, units={**table.units, **units}, originals=originals.copy)


def _plain_columns(frame: RObject) -> list[tuple[str, RObject]]:
    """The name and vector of each column that has one logical, number or text to a row. Names may repeat."""
    columns = zip(texts_in(attributes_of(frame)["names"]), frame.value, strict=True)
    return [(name or "", vector) for name, vector in columns if _is_plain_vector(vector)]


def _is_plain_vector(item: RObject) -> bool:
    dimensions = attributes_of(item).get("dim")
    is_wide_matrix = dimensions is not None and dimensions.value[0] != len(item.value)
    return not is_wide_matrix and type_of(item) in ("LGL", "INT", "REAL", "STR")
