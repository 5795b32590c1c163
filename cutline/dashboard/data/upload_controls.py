"""Bringing in data: a file, pasted cells, a typed table, an example or a saved analysis."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.widgets import bound, button, say, submit_button, verbatim
from cutline.dashboard.session import upload_handlers, visitor
from cutline.examples import EXAMPLES
from cutline.files.file_formats import DataFile
from cutline.tables.size_limits import LIMITS
from cutline.tables.table import TableLayout

from . import paper_table_form

PASTED = "Pasted cells"


def uploader(label: str, role: str) -> None:
    """`role` is one of `inbox.ROLES`. The tab sends the file by itself, and keeps it in memory."""
    components.mount("upload", f"upload-{role}", {"label": label, "role": role, "most": LIMITS["MB"]})


def own_data() -> None:
    state = visitor.current()
    uploader("Upload a table: CSV or text, Excel, ODS, Parquet, R, SPSS, Stata or SAS", "data")
    if unread := state.unread:
        bound(
            st.selectbox,
            f"Sheet of {verbatim(unread.file.name)}",
            "unread-sheet",
            None,
            lambda sheet: state.later(lambda: upload_handlers.open_data(state, unread.file, TableLayout(sheet))),
            options=unread.sheets,
            placeholder="Choose the sheet with the data",
        )
    with st.container(horizontal=True):
        with st.popover("Paste cells"), st.form("paste", border=False):
            st.text_area(  # no `form_field`, since the tab must not store patient rows
                "Copy the cells in your spreadsheet, with their header, and paste them here", key="pasted", width=420
            )
            submit_button(
                "Read the cells",
                lambda text: upload_handlers.open_data(state, DataFile(PASTED, text.encode())),
                ["pasted"],
            )
        paper_table_form.form()
        with st.popover("Open a saved analysis"), st.container(width=360):
            uploader("The .json file that Cutline saved", "analysis")


def examples() -> None:
    state = visitor.current()

    def open_example(name: str) -> None:
        state.open_example(name)
        page_header.go_to("explore")

    for name, about in EXAMPLES.items():
        button(f"{about.title} ({about.kind})", open_example, name, width="stretch")
        say(about.origin, "quiet")


def placement() -> None:
    """Where in the file the table is."""
    state = visitor.current()
    file, study = state.working.file, state.working.study
    if file is None:
        return
    table, layout = study.table, study.analysis.source.layout

    def reread(**changes: Any) -> None:
        state.later(lambda: state.open_file(file, replace(layout, **changes)))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(table.sheets) > 1:
            bound(
                st.selectbox,
                "Sheet",
                "sheet",
                table.sheet,
                lambda sheet: reread(sheet=sheet, header_row=None),
                options=table.sheets,
                width=220,
            )
        if table.source != "typed":
            words = "The row with the column names; 0 if there is none."
            bound(
                st.number_input,
                "Header row",
                "header",
                table.first_row - 1,
                lambda row: reread(header_row=row),
                min_value=0,
                help=words,
                width=140,
            )
    if file.name.lower().endswith((".sas7bdat", ".xpt")) and not file.catalog:
        uploader("Its value labels, if you have them (.sas7bcat)", "catalog")
