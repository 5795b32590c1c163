"""The reader of GraphPad Prism's .pzfx files, whose data tables are offered like sheets."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError
from cutline.tables.arrow_arrays import text_array
from cutline.tables.cell_text import tidy
from cutline.tables.column_names import name_columns, unused_name
from cutline.tables.reshaping import FileRows
from cutline.tables.size_limits import MB, PRISM_MB, check_limit, check_shape
from cutline.tables.table import Table, TableLayout

from .pick_sheet import pick_sheet

_EACH_VALUE = "replicates"  # the other formats of a table hold means with their errors
_TABLE_TAGS = ("Table", "HugeTable")
# The name of each kind of column, for one that has no title.
_COLUMN_TAGS = {"RowTitlesColumn": "Row title", "XColumn": "X", "YColumn": ""}


def read_prism(data: bytes, layout: TableLayout, wanted: Sequence[str]) -> Table:
    """The data table that the layout names, or else the one that best has the `wanted` columns."""
    check_limit(len(data) / MB, PRISM_MB)
    if (
        b"<!DOCTYPE" in data or b"\0" in data[:4]
    ):  # Prism declares no entity, and one could stand for any amount of text
        raise InputError("This is not a file that Prism saved. Save it again there, as .pzfx.")
    elements: dict[str, Element] = {}
    for element in ElementTree.fromstring(data):
        if _tag(element) in _TABLE_TAGS and element.get("YFormat", _EACH_VALUE) == _EACH_VALUE:
            elements[unused_name(_title(element) or "Data", elements)] = element
    if not elements:
        raise InputError("The Prism file has no table of each patient's value. A mean with its SD and N is not enough.")
    names = list(elements)
    return pick_sheet(
        lambda name: _table(elements[name]), sheets=names, visible=names, named=layout.sheet, wanted=wanted
    )


def _tag(element: Element) -> str:
    """An element's tag, without its namespace."""
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> str:
    return tidy("".join(element.itertext()))


def _title(element: Element) -> str:
    title = element.find("{*}Title")
    return "" if title is None else _text(title)


def _table(element: Element) -> Table:
    """One data table. Replicates are columns with one name, and so are numbered. An excluded value leaves a gap."""
    header = []
    columns = []
    for column in element:
        if _tag(column) in _COLUMN_TAGS:
            for replicate in column.findall("{*}Subcolumn"):
                header.append(_title(column) or _COLUMN_TAGS[_tag(column)])
                columns.append(replicate.findall("{*}d"))
    rows = max(map(len, columns), default=0)
    check_shape(rows, len(columns))

    texts = []
    for cells in columns:
        values = ["" if _is_excluded(cell) else _text(cell) for cell in cells]
        texts.append(pa.chunked_array([text_array(values + [""] * (rows - len(cells)))]))
    places = name_columns(header, texts.__getitem__)

    excluded = {}
    for name, place in places.items():
        numbers = [number for number, cell in enumerate(columns[place], 1) if _is_excluded(cell) and _text(cell)]
        if numbers:
            excluded[name] = FileRows(f"“{name}”", "excluded in Prism", np.array(numbers))
    return Table(pa.table([texts[place] for place in places.values()], names=list(places)), excluded=excluded)


def _is_excluded(cell: Element) -> bool:
    return cell.get("Excluded") == "1"
