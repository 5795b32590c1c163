"""Explore: drag a cutoff or a band, and every view follows."""

from functools import partial

import streamlit as st

from cutline.live import data as live
from cutline.ui import components, header, listing, panels, pictures, pins, presenting, session

state = session.current()


def actions() -> None:
    if state.study.analysis.source.example and not state.presenting:
        st.button(
            "Upload your own data", type="primary", icon=":material/upload:", on_click=header.go_to, args=["data"]
        )
    panels.picker(state.study)
    pins.pin_form()
    presenting.button()


study = header.draw(actions)
components.live_view(
    "explore",
    live.one_score(study),
    [live.setting(study) | {"panels": panels.shown(study)}],
    on_move=lambda _, rule: header.change(lambda now: now.with_rule(rule)),
    on_cell=lambda cell: st.session_state.update(cell=cell),
    printer=partial(pictures.of_explore, study, partial(panels.sections, study)),
)
presenting.style()
if cell := st.session_state.pop("cell", None):
    listing.show(study, cell)
