"""Bringing in data: a file, pasted cells, an example or a saved analysis."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.examples import EXAMPLES
from cutline.reading.choosing import SheetError
from cutline.reading.files import File
from cutline.reading.table import Layout
from cutline.study import saved as saving
from cutline.words import counted

from . import header, session
from .widgets import bound, say, verbatim


def uploader(label: str, name: str, take: Callable[[File], object], **options: Any) -> None:
    """Hands each upload over once. The widget is then emptied, so that Streamlit keeps no copy of its own."""
    turn = st.session_state.get(f"turn-{name}", 0)

    def taken() -> None:
        if (upload := st.session_state[f"{name}-{turn}"]) and (context := get_script_run_ctx()):
            file = File(upload.name, upload.getvalue())
            session.current().later(lambda: take(file))
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
            st.session_state[f"turn-{name}"] = turn + 1

    st.file_uploader(label, key=f"{name}-{turn}", on_change=taken, **options)


def _open(file: File, layout: Layout | None = None) -> None:
    """A workbook whose sheet cannot be used stays at hand, until other data are read, so that another can be tried."""
    state = session.current()
    st.session_state.pop("unread", None)
    try:
        state.open_file(file, layout)
    except SheetError as error:
        if not (state.working.file and state.working.file.data == file.data):
            st.session_state.unread = (file, error.sheets, state.working.study.analysis.source)
        raise


def _other_sheets() -> None:
    state = session.current()
    file, sheets, shown = st.session_state.get("unread", (None, (), None))
    if shown != state.working.study.analysis.source:
        st.session_state.pop("unread", None)
        return
    bound(
        st.selectbox,
        f"Sheet of {verbatim(file.name)}",
        "unread-sheet",
        None,
        lambda sheet: state.later(lambda: _open(file, Layout(sheet))),
        options=sheets,
        placeholder="Choose the sheet with the data",
    )


def own_data() -> None:
    state = session.current()
    uploader("Upload a table: CSV or text, Excel, ODS, Parquet, R, SPSS, Stata or SAS", "data", _open)
    _other_sheets()
    with st.container(horizontal=True):
        with st.popover("Paste cells"), st.form("paste", border=False):
            st.text_area(
                "Copy the cells in your spreadsheet, with their header, and paste them here", key="pasted", width=420
            )
            st.form_submit_button(
                "Read the cells",
                on_click=lambda: state.later(
                    lambda: state.open_file(File("Pasted cells", st.session_state.pasted.encode()))
                ),
            )
        with st.popover("Open a saved analysis"):
            uploader(
                "The .json file that Cutline saved",
                "analysis",
                lambda file: state.open_analysis(saving.load(file.data)),
            )
    for place, earlier in enumerate(state.shelved):
        pins = f", with {counted(len(earlier.pins), 'pin')}" if earlier.pins else ""
        label = f"Go back to {verbatim(earlier.source.title)}{pins}"
        going = partial(state.go_back, place)
        st.button(
            label, key=f"back-{place}", type="tertiary", icon=":material/undo:", on_click=state.later, args=[going]
        )


def offer_pins() -> None:
    """A corrected file, say, has the columns of one that was worked on."""
    state = session.current()
    study = state.working.study
    others = (state.study.analysis, *state.shelved)  # the first is still in use while the new file holds a question
    earlier = next((each for each in others if each.pins and session.fits(each, study.table)), None)
    if earlier and state.working.file and not study.analysis.pins:
        pins = counted(len(earlier.pins), "pin")
        label = f"Use the settings and {pins} of {verbatim(earlier.source.title)} on these data"
        st.button(label, icon=":material/push_pin:", on_click=state.later, args=[partial(state.carry_over, earlier)])


def examples() -> None:
    state = session.current()

    def open_example(name: str) -> None:
        state.open_example(name)
        header.go_to("explore")

    for name, about in EXAMPLES.items():
        st.button(f"{about.title} ({about.kind})", on_click=open_example, args=[name], width="stretch")
        say(about.origin, "quiet")


def ask_again() -> None:
    """For an analysis that awaits its file."""
    state = session.current()
    if not (awaited := state.awaited):
        return
    say(f"Upload “{awaited.source.name}” to go on.", "lead")
    say("Your columns, rule and pins are ready. Cutline never stores patient rows, so it needs the file again.")
    with st.container(horizontal=True):
        if state.working.file and session.fits(awaited, table := state.working.study.table):
            label = f"Use {verbatim(table.title)} instead: it is not the same data"
            st.button(label, on_click=state.later, args=[partial(state.carry_over, awaited)])
        st.button("Set that analysis aside", on_click=state.dismiss)


def placement() -> None:
    """Where in the file the table is."""
    state = session.current()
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
        uploader(
            "Its value labels, if you have them (.sas7bcat)",
            "catalog",
            lambda catalog: state.open_file(replace(file, catalog=catalog.data)),
        )
