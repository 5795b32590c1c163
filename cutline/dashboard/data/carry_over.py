"""Taking an analysis back, or on to other data."""

from functools import partial

import streamlit as st

from cutline.dashboard.controls.widgets import button, field, say, verbatim
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Loaded, fits
from cutline.study import from_paper
from cutline.study.analysis import Analysis
from cutline.study.renaming import absent, columns_used
from cutline.words import counted

from .upload_controls import PASTED


def shelf() -> None:
    state = visitor.current()
    for place, earlier in enumerate(state.shelved):
        pins = f", with {counted(len(earlier.pins), 'pin')}" if earlier.pins else ""
        label = f"Go back to {verbatim(earlier.source.title)}{pins}"
        button(label, state.go_back, earlier, key=f"back-{place}", type="tertiary", icon=":material/undo:")


def offer() -> None:
    """A corrected file, say, has the columns of one that was worked on, though perhaps under other names."""
    state = visitor.current()
    earlier = state.analysis_to_offer()
    if earlier:
        pins = f" and {counted(len(earlier.pins), 'pin')}" if earlier.pins else ""
        label = f"Use the settings{pins} of {verbatim(earlier.source.title)} on these data"
        button(label, state.carry_over, earlier, state.working, icon=":material/push_pin:")


def ask_again() -> None:
    """For an analysis that awaits its file."""
    state = visitor.current()
    if not (awaited := state.awaited):
        return
    if state.unmatched:
        _match(awaited, state.unmatched)
        return
    name = awaited.source.name
    again = {PASTED: "Paste the same cells", from_paper.NAME: "Type the same table"}.get(name, f"Upload “{name}”")
    say(f"{again} to go on.", "lead")
    say("Your columns, rule and pins are ready. Cutline never stores patient rows, so it needs the data again.")
    with st.container(horizontal=True):
        if state.working.file and fits(awaited, table := state.working.study.table):
            label = f"Use {verbatim(table.title)} instead: it is not the same data"
            button(label, state.carry_over, awaited, state.working)
        button("Set that analysis aside", state.dismiss)


def _match(analysis: Analysis, given: Loaded) -> None:
    """Ask which columns of a file are those that an analysis knows by other names."""
    state, table, used = visitor.current(), given.study.table, columns_used(analysis)
    say(f"“{table.name}” lacks some columns of your analysis. Do they have other names there?", "lead")
    say(f"Your rules and pins follow the columns that you name. Or upload “{analysis.source.name}” instead.")
    taken = {table.find(column) for column in used if table.has(column)}
    needed = dict(zip(used, ("The outcome", "The score"), strict=False))
    with st.container(horizontal=True):
        names = {
            column: field(
                st.selectbox,
                f"{needed.get(column, 'The column')} “{verbatim(column)}” is now",
                f"renamed-{column}",
                options=[each for each in table.columns if each not in taken],
                index=None,
                placeholder="Choose a column" if column in needed else "Not in this file",
                persist_state=None,
                width=260,
            )
            for column in absent(analysis, table)
        }
    with st.container(horizontal=True):
        button(
            "Use these columns",
            partial(state.carry_over, analysis, given, {old: new for old, new in names.items() if new}),
            type="primary",
            disabled=any(column in needed and not name for column, name in names.items()),
        )
        if given.file:
            button("Open this file afresh", state.open_afresh, given.file)
        button("Cancel", state.dismiss)
