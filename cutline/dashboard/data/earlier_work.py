"""The controls that take an earlier analysis back, or on to other data."""

import streamlit as st

from cutline.dashboard.controls.widgets import button, field, say, verbatim
from cutline.dashboard.session import visitor
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.dashboard.session.workspace import has_main_columns
from cutline.study import from_paper
from cutline.study.analysis import Analysis
from cutline.study.renaming import absent_columns, columns_used
from cutline.words import counted

from .upload_controls import PASTED


def go_back_buttons() -> None:
    """Draw a button for each analysis on the shelf."""
    session = visitor.current()
    for place, earlier in enumerate(session.shelf.analyses):
        pins = f", with {counted(len(earlier.pins), 'pin')}" if earlier.pins else ""
        label = f"Go back to {verbatim(earlier.source.title)}{pins}"
        button(label, session.go_back, earlier, key=f"back-{place}", type="tertiary", icon=":material/undo:")


def carry_over_button() -> None:
    """Offer an earlier analysis for the file in hand, which may be a corrected one, with columns under other names."""
    session = visitor.current()
    earlier = session.analysis_to_offer()
    if earlier:
        pins = f" and {counted(len(earlier.pins), 'pin')}" if earlier.pins else ""
        label = f"Use the settings{pins} of {verbatim(earlier.source.title)} on these data"
        button(label, _carry_over, earlier, session.working, icon=":material/push_pin:")


def _carry_over(analysis: Analysis, onto: StudyWithFiles, names: dict[str, str] | None = None) -> None:
    session = visitor.current()
    session.carry_over(analysis, onto, names)
    session.is_opening = True


def ask_for_data(awaited: Analysis) -> None:
    """Ask for an analysis's data or, if a file without some of its columns was given, for their names there."""
    session = visitor.current()
    if session.unmatched:
        _ask_for_column_names(awaited, session.unmatched)
        return
    joined_file = awaited.source.shape.joined_file
    if session.first_of_two:
        say(f"Now upload the file that goes with “{session.first_of_two.name}”.", "lead")
    elif joined_file:
        say(f"{_how_to_give(awaited.source.name)} and then “{joined_file}” to go on.", "lead")
    else:
        say(f"{_how_to_give(awaited.source.name)} to go on.", "lead")
    say("Your columns, rule and pins are ready. Cutline never stores patient rows, so it needs the data again.")
    if awaited.record.reviews:
        say("Or upload a later period's data, to see what has changed since.")
    table = session.working.study.table
    with st.container(horizontal=True):
        if session.working.file and has_main_columns(table, awaited):
            label = f"Use {verbatim(table.title)} instead, though its data differ"
            button(label, _carry_over, awaited, session.working)
        button("Set that analysis aside", session.give_up_awaited)


def _how_to_give(file_name: str) -> str:
    if file_name == PASTED:
        return "Paste the same cells"
    if file_name == from_paper.TYPED_TABLE:
        return "Type the same table"
    return f"Upload “{file_name}”"


def _ask_for_column_names(analysis: Analysis, uploaded: StudyWithFiles) -> None:
    """Ask which columns of a file are those that an analysis knows by other names."""
    session = visitor.current()
    table = uploaded.study.table
    say(f"“{table.name}” lacks some columns of your analysis. Do they have other names there?", "lead")
    say(f"Your rules and pins follow the columns that you name. Or upload “{analysis.source.name}” instead.")

    used = columns_used(analysis)
    taken = {table.find(column) for column in used if table.has(column)}
    free = [column for column in table.columns if column not in taken]
    required = dict(zip(used, ("The outcome", "The score"), strict=False))  # these two come first
    with st.container(horizontal=True):
        answers = {
            column: _new_name_box(column, required.get(column), free) for column in absent_columns(analysis, table)
        }
    new_names = {old: new for old, new in answers.items() if new}
    lacks_required = any(column in required and column not in new_names for column in answers)

    with st.container(horizontal=True):
        button(
            "Use these columns",
            lambda: _carry_over(analysis, uploaded, new_names),
            type="primary",
            disabled=lacks_required,
        )
        if uploaded.file:
            button("Open this file afresh", session.open_afresh, uploaded.file)
        button("Cancel", session.give_up_awaited)


def _new_name_box(column: str, role: str | None, options: list[str]) -> str | None:
    """Draw the box for a column's name in the new file, and return that. One with no `role` may stay empty."""
    new_name: str | None = field(
        st.selectbox,
        f"{role or 'The column'} “{verbatim(column)}” is now",
        f"renamed-{column}",
        options=options,
        index=None,
        placeholder="Choose a column" if role else "Not in this file",
        persist_state=None,
        width=260,
    )
    return new_name
