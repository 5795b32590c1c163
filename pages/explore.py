"""Explore: drag a cutoff or a band, and every view follows."""

from functools import partial

import streamlit as st

from cutline.live.compound import in_force
from cutline.ui import components, compounding, header, listing, panels, pictures, pins, presenting, session
from cutline.ui.widgets import button

state = session.current()


def actions() -> None:
    if state.study.analysis.source.example and not state.presenting:
        button("Upload your own data", header.go_to, "data", type="primary", icon=":material/upload:")
    (compounding.settings if state.study.rule.is_compound else panels.picker)(state.study)
    pins.pin_form()
    presenting.switch()


question = compounding.take_up()
study = header.draw(actions)
if question:
    compounding.ask_about(study, question)
view, setting = in_force(study)
if not study.rule.is_compound:
    setting |= {"panels": panels.shown(study), "offers": compounding.offers(study)}
components.live_view(
    "explore",
    view,
    [setting],
    on_move=header.mover(study.score.column),
    on_cell=lambda cell: st.session_state.update(cell=cell),
    printer=partial(pictures.of_explore, study, partial(panels.sections, study)),
    on_ask=compounding.ask,
)
presenting.style()
if cell := st.session_state.pop("cell", None):
    listing.show(study, cell)
