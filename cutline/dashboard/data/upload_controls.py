"""The controls that bring in data: a file, pasted cells, a typed table, an example or a saved analysis."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import bound, button, say, submit_button, verbatim
from cutline.dashboard.session import upload_handlers, visitor
from cutline.dashboard.session.study_files import UnreadWorkbook
from cutline.examples import EXAMPLES
from cutline.files import supervision
from cutline.files.file_formats import DataFile
from cutline.tables.size_limits import LIMITS
from cutline.tables.table import TableLayout

from . import paper_table_form

PASTED = "Pasted cells"  # stands as their file's name
_SAS_SUFFIXES = (".sas7bdat", ".xpt")


def uploader(label: str, role: str) -> None:
    """Draw a place to upload a file, for one of the roles in `upload_handlers.HANDLERS`.

    The tab sends the file by itself, and keeps it in memory.
    """
    supervision.current.expect_a_file()
    components.mount("upload", f"upload-{role}", {"label": label, "role": role, "most": LIMITS["MB"]})


def own_data() -> None:
    """Draw every way to bring in the visitor's own data."""
    uploader(
        "A table (Excel, CSV or text, SPSS, Stata, SAS, R, Prism, ODS, Parquet), or an analysis that you saved", "data"
    )
    unread = visitor.current().unread
    if unread:
        _other_sheet_box(unread)
    with st.container(horizontal=True):
        _paste_form()
        paper_table_form.draw()


def _other_sheet_box(unread: UnreadWorkbook) -> None:
    session = visitor.current()
    bound(
        st.selectbox,
        f"Sheet of {verbatim(unread.file.name)}",
        "unread-sheet",
        None,
        lambda sheet: session.later(partial(upload_handlers.open_data, session, unread.file, TableLayout(sheet))),
        options=unread.sheets,
        placeholder="Choose the sheet with the data",
    )


def _paste_form() -> None:
    def read_cells(text: str) -> None:
        upload_handlers.open_data(visitor.current(), DataFile(PASTED, text.encode()))

    with st.popover("Paste cells"), st.form("paste", border=False):
        st.text_area(  # no `form_field`, since the tab must not store patient rows
            "Copy the cells in your spreadsheet, with their header, and paste them here", key="pasted", width=420
        )
        submit_button("Read the cells", read_cells, ["pasted"])


def example_buttons() -> None:
    """Draw a button for each example, over a line on where it comes from."""
    for name, example in EXAMPLES.items():
        button(f"{example.title} ({example.kind})", _explore_example, name, width="stretch")
        say(example.origin, "quiet")


def _explore_example(name: str) -> None:
    visitor.current().open_example(name)
    go_to(Place.EXPLORE)


def layout_controls() -> None:
    """Draw the boxes for where in the file the table is and, for a SAS file, the place to upload its catalog."""
    session = visitor.current()
    file = session.working.file
    if file is None:
        return
    table = session.working.study.table
    table = table.reshaping.as_read if table.reshaping else table
    layout = session.working.study.analysis.source.layout

    def read_again(new_layout: TableLayout) -> None:
        session.later(partial(session.open_file, file, new_layout))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(table.sheets) > 1:
            bound(
                st.selectbox,
                "Sheet",
                "sheet",
                table.sheet,
                lambda sheet: read_again(replace(layout, sheet=sheet, header_row=None)),
                options=table.sheets,
                width=220,
            )
        if table.source != "typed":
            _header_row_box(table.first_row - 1, lambda row: read_again(replace(layout, header_row=row)))
    if file.name.lower().endswith(_SAS_SUFFIXES) and not file.catalog:
        uploader("Its value labels, if you have them (.sas7bcat)", "catalog")


def _header_row_box(current: int, apply: Callable[[int], None]) -> None:
    help = "The row with the column names; 0 if there is none."
    bound(st.number_input, "Header row", "header", current, apply, min_value=0, help=help, width=140)
