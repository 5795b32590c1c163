"""Report: see what it will hold, and download it as a page that still drags, a Word file or a workbook."""

import re
from functools import partial

import streamlit as st

from cutline.analyses.catalogue import PARTS
from cutline.dashboard.controls import components, page_header, view_display
from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.widgets import bound, field, say, verbatim
from cutline.dashboard.rules import pin_controls, validation_controls
from cutline.report import html_report
from cutline.report.report_formats import WRITERS

BUTTONS: dict[html_report.Form, tuple[str, str]] = {
    "html": ("Download the report", "One web page that needs no network, and in which the rule still drags"),
    "docx": ("Word file", "For a manuscript: methods, results, tables, figures and a STARD flow diagram"),
    "xlsx": ("Workbook", "Every table for Excel, with the measures at every cutoff"),
}


def include(part: str, wanted: bool) -> None:
    page_header.change(
        lambda now: now.changed(parts=tuple(p for p in PARTS if (wanted if p == part else p in html_report.asked(now))))
    )


study = page_header.draw(pick_score=False, at_decision=True)
reported = html_report.as_reported(study)
lacking, live = html_report.unavailable(reported), not st.session_state.get("views-no-live-data")
preview, settings = st.columns([5, 3], gap="medium")

with settings:
    validation_controls.ask_again(study)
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
    say(f"{html_report.contents(live)} {names}", "caution")
    field(st.checkbox, "Leave out the live data: tables only", "views-no-live-data")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = study.analysis.title
        bound(
            st.text_input,
            "Title",
            "title",
            title,
            page_header.setting("title"),
            max_chars=120,
            placeholder="Cutoff report",
        )
        pin_controls.save_button(study)
    with st.container(gap="xxsmall"):
        for part, its_views in PARTS.items():
            bound(
                st.checkbox,
                ", ".join(view.title for view in its_views),
                f"part-{part}",
                part in html_report.asked(reported),
                partial(include, part),
                disabled=part in lacking,
                help=re.sub("“.*”", lambda name: verbatim(name[0]), lacking.get(part, "")) or None,
            )

with preview:
    components.mount(
        "section", "section-preview", {"html": html_report.preview(study, live, view_display.is_quick(reported))}
    )
