"""Report: see what it will hold, and download it as a page that still drags, a Word file or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from cutline.analyses.catalogue import PARTS
from cutline.dashboard.controls import components, page_header, view_display
from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.places import Place
from cutline.dashboard.controls.study_edits import change, setter
from cutline.dashboard.controls.widgets import bound, field, say, with_quotation_verbatim
from cutline.dashboard.rules import pin_controls, validation_file_controls
from cutline.document.view import View
from cutline.report import html_report
from cutline.report.report_contents import ReportForm, as_reported, asked_parts, privacy_notice, unavailable_parts
from cutline.report.report_formats import WRITERS
from cutline.study import Study
from cutline.words import in_sentence

TABLES_ONLY = "views-no-live-data"  # the key of that tick


@dataclass(frozen=True)
class ReportButton:
    """The button that downloads the report in one form."""

    form: ReportForm
    label: str
    purpose: str
    is_main: bool = False


BUTTONS = (
    ReportButton(
        "html",
        "Download the report",
        "One web page that needs no network, and in which the rule still drags",
        is_main=True,
    ),
    ReportButton("docx", "Word file", "For a manuscript: methods, results, tables, figures and a STARD flow diagram"),
    ReportButton("xlsx", "Workbook", "Every table for Excel, with the measures at every cutoff"),
)


def show_downloads(study: Study, has_live_data: bool) -> None:
    """Draw a button for each form of the report, and say what those files give away."""
    with st.container(horizontal=True):
        for button in BUTTONS:
            download_button(
                button.label,
                f"cutline-report.{button.form}",
                partial(WRITERS[button.form], study, has_live_data),
                type="primary" if button.is_main else "secondary",
                help=button.purpose,
                icon=":material/download:" if button.is_main else None,
            )
    names_shown = "It does show your notes, and the names of the file, the outcomes and any subgroups or periods."
    say(f"{privacy_notice(has_live_data)} {names_shown}", "caution")
    field(st.checkbox, "Leave out the live data: tables only", TABLES_ONLY)


def show_title_and_save(study: Study) -> None:
    """Draw the box for the report's title, beside the button that saves the analysis."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.text_input,
            "Title",
            "title",
            study.analysis.title,
            setter("title"),
            max_chars=120,
            placeholder="Cutoff report",
        )
        pin_controls.save_button(study)


def show_part_ticks(reported: Study) -> None:
    """Draw a tick for each part that the study can fill. One that a report must not hold is disabled, and says why."""
    asked = asked_parts(reported)
    reasons = unavailable_parts(reported)
    fillable = {part: views for part, views in PARTS.items() if not views[0].needs(reported)}
    with st.container(gap="xxsmall"):
        for part, views in fillable.items():
            bound(
                st.checkbox,
                part_label(views),
                f"part-{part}",
                part in asked,
                partial(set_part, part),
                disabled=part in reasons,
                help=with_quotation_verbatim(reasons[part]) if part in reasons else None,
            )
    say("Only the parts that your data and settings can fill are listed.", "quiet")


def part_label(views: Sequence[View[Any]]) -> str:
    """The label of a part's tick: its views' titles, after the name of their tab on Check where that is another."""
    titles = [view.title for view in views]
    tab = Place[views[0].tab].tab if views[0].tab else titles[0]
    if tab == titles[0]:
        return ", ".join(titles)
    return f"{tab}: {', '.join(map(in_sentence, titles))}"


def set_part(part: str, is_wanted: bool) -> None:
    """Put a part in the report or take it out. The parts stay in the catalogue's order."""

    def edit(study: Study) -> Study:
        wanted = set(asked_parts(study))
        if is_wanted:
            wanted.add(part)
        else:
            wanted.discard(part)
        return study.changed(parts=tuple(name for name in PARTS if name in wanted))

    change(edit)


study = page_header.draw(pick_score=False, at_decision=True)
reported = as_reported(study)
has_live_data = not st.session_state.get(TABLES_ONLY)

left, right = st.columns([5, 3], gap="medium")
with right:  # first, so that the buttons need not wait for the preview
    validation_file_controls.ask_for_awaited_file(study)
    show_downloads(study, has_live_data)
    show_title_and_save(study)
    show_part_ticks(reported)
with left:
    preview = html_report.preview(study, has_live_data, view_display.is_quick(reported))
    components.mount("section", "section-preview", {"html": preview})
