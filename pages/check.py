"""Check: what reviewers ask next about the current score and rule. Only the open view is computed."""

import streamlit as st

from cutline.sections.catalogue import on_page
from cutline.ui import header, views
from cutline.ui.widgets import say, tabs

study, first, further = header.draw(), on_page("check"), on_page("further")
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    title = tabs("check", [*first, "Further views"])
    say(f"{study.names.rule(study.rule)}. {study.standing.text}.", "quiet")
views.show(first.get(title) or further[tabs("further", list(further))], study)
