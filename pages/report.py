"""Report: choose what goes in, and download one file that still drags."""

from functools import partial

import streamlit as st

from cutline.export import report
from cutline.sections.catalogue import PARTS
from cutline.sections.decision import decision
from cutline.sections.methods import methods
from cutline.ui import components, header, pins, validating
from cutline.ui.widgets import bound, say


def include(part: str, wanted: bool) -> None:
    header.change(
        lambda now: now.changed(parts=tuple(p for p in PARTS if (wanted if p == part else p in report.asked(now))))
    )


study = header.draw(pick_score=False, at_decision=True)
reported = report.as_reported(study)
lacking = report.unavailable(reported)
settings, preview = st.columns([2, 3], gap="large")

with settings:
    live = not st.session_state.get("views-no-live-data")
    names = "It shows your notes, and the names of the file, its classes and any subgroups."
    say(f"{report.contents(live)} {names}", "caution")
    st.checkbox("Leave out the live data: tables only", key="views-no-live-data", persist_state="session")
    validating.ask_again(study)
    with st.container(horizontal=True):
        components.download_button(
            "Download the report",
            "cutline-report.html",
            lambda: report.report(study, live).encode(),
            type="primary",
            icon=":material/download:",
        )
        pins.save_button(study)
    bound(
        st.text_input,
        "Title",
        "title",
        study.analysis.title,
        header.setting("title"),
        max_chars=120,
        placeholder="Cutoff report",
    )
    view = " a live view," * live
    say(f"Always in it: the rule and its origin,{view} the pins, the measures, the rows and the methods. Add:")
    for part, views in PARTS.items():
        words = ", ".join(view.title for view in views) + (f": {lacking[part]}" if part in lacking else "")
        bound(
            st.checkbox,
            words,
            f"part-{part}",
            part in report.asked(reported),
            partial(include, part),
            disabled=part in lacking,
        )

with preview:
    components.show(decision(reported))
    st.subheader("Methods, as the report will state them", anchor=False)
    components.show(reported.view(methods))
