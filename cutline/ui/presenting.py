"""Present: large type and no navigation, for a room."""

import streamlit as st

from . import session, shell


def button() -> None:
    state = session.current()
    st.button(
        "Stop presenting" if state.presenting else "Present",
        key="present",
        icon=":material/co_present:",
        on_click=setattr,
        args=[state, "presenting", not state.presenting],
        shortcut="Esc" if state.presenting else None,
    )


def style(*more: str) -> None:
    """Load a page's own sheets, after Present's while it is on."""
    shell.style(*["presenting.css"] * session.current().presenting, *more)
