"""Report: see what it will hold, and download it as a page that still drags, a Word file or a workbook."""

import re
from functools import partial

import streamlit as st

from cutline.export import report
from cutline.export.formats import WRITERS
from cutline.sections.catalogue import PARTS
from cutline.ui import components, header, pins, validating, views
from cutline.ui.downloads import download_button
from cutline.ui.widgets import bound, field, say, verbatim

BUTTONS: dict[report.Form, tuple[str, str]] = {
    "html": ("Download the report", "One web page that needs no network, and in which the rule still drags"),
    "docx": ("Word file", "For a manuscript: methods, results, tables, figures and a STARD flow diagram"),
    "xlsx": ("Workbook", "Every table for Excel, with the measures at every cutoff"),
}


def include(part: str, wanted: bool) -> None:
    header.change(
        lambda now: now.changed(parts=tuple(p for p in PARTS if (wanted if p == part else p in report.asked(now))))
    )


study = header.draw(pick_score=False, at_decision=True)
reported = report.as_reported(study)
lacking, live = report.unavailable(reported), not st.session_state.get("views-no-live-data")
preview, settings = st.columns([5, 3], gap="medium")

with settings:
    validating.ask_again(study)
    with st.container(horizontal=True):
        for form, (label, purpose) in BUTTONS.items():
            download_button(
                label,
                f"cutline-report.{form}",
                partial(WRITERS[form], study, live),
                type="primary" if form == "html" else "secondary",
                help=purpose,
                icon=":material/download:" if form == "html" else None,
            )
    names = "It shows your notes, and the names of the file, its classes and any subgroups."
    say(f"{report.contents(live)} {names}", "caution")
    field(st.checkbox, "Leave out the live data: tables only", "views-no-live-data")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = study.analysis.title
        bound(
            st.text_input, "Title", "title", title, header.setting("title"), max_chars=120, placeholder="Cutoff report"
        )
        pins.save_button(study)
    with st.container(gap="xxsmall"):
        for part, its_views in PARTS.items():
            bound(
                st.checkbox,
                ", ".join(view.title for view in its_views),
                f"part-{part}",
                part in report.asked(reported),
                partial(include, part),
                disabled=part in lacking,
                help=re.sub("“.*”", lambda name: verbatim(name[0]), lacking.get(part, "")) or None,
            )

with preview:
    components.mount("section", "section-preview", {"html": report.preview(study, live, views.is_quick(reported))})
