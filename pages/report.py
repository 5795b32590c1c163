"""Report: say what it is for, see what it will hold, and download it."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from cutline.analyses.catalogue import PARTS
from cutline.analyses.data.patient_numbers import described_scores
from cutline.dashboard.controls import components, page_header, view_display
from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.study_edits import change, setter
from cutline.dashboard.controls.widgets import bound, field, say, with_quotation_verbatim
from cutline.dashboard.rules import pin_controls, validation_file_controls
from cutline.report import html_report
from cutline.report.disclosure import is_named_personal
from cutline.report.paper.patients_table import described_columns
from cutline.report.report_contents import ReportForm, as_reported, asked_parts, privacy_notice, unavailable_parts
from cutline.report.report_formats import WRITERS
from cutline.study import Study

TABLES_ONLY = "views-no-live-data"  # the key of that tick


@dataclass(frozen=True)
class Purpose:
    """What a report is for, with its form, the label of its button and a sentence on what it is."""

    form: ReportForm
    button: str
    summary: str


PURPOSES = {
    "A meeting": Purpose(
        "html", "Download the report", "One web page that needs no network, and in which the rule still drags."
    ),
    "A paper": Purpose(
        "docx",
        "Download the Word file",
        "Methods, results, and as many tables and figures as a journal allows. The rest is in a supplement.",
    ),
    "A spreadsheet": Purpose("xlsx", "Download the workbook", "Every table, and the measures at every cutoff."),
}

# What each part is called on its tick. Any other goes by its view's title.
PART_NAMES = {
    "validation": "The result in other patients",
    "stability": "How steady the cutoff is",
    "sweep": "Wider and narrower equivocal bands",
    "ranking": "Every marker, ranked",
    "comparison": "The scores side by side",
    "subgroups": "Each subgroup",
    "over_time": "Risk during follow-up",
    "drift": "Change from period to period",
    "prevalence": "Results in another population",
    "post_test": "The chance after each result",
    "calibration": "Whether the risks come true (calibration)",
    "benefit": "Whether acting helps (decision curve)",
    "further": "More curves",
    "intervals": "More measures, with intervals",
    "study_size": "The size of a further study",
}


def ask_purpose() -> Purpose:
    """Ask what the report is for."""
    say("What is the report for?", "lead")
    return menu(
        st.segmented_control,
        "What is the report for?",
        "views-report-purpose",
        PURPOSES,
        default=next(iter(PURPOSES)),
        required=True,
        label_visibility="collapsed",
    )


def show_download(study: Study, purpose: Purpose, has_live_data: bool) -> None:
    """Draw the button that downloads the report, and say what that file gives away."""
    say(purpose.summary)
    download_button(
        purpose.button,
        f"cutline-report.{purpose.form}",
        partial(WRITERS[purpose.form], study, has_live_data),
        type="primary",
        icon=":material/download:",
    )
    names_shown = "It does show your notes, and the names of the file, the outcomes and any subgroups or periods."
    say(f"{privacy_notice(has_live_data, purpose.form)} {names_shown}", "quiet")
    field(st.checkbox, "Leave out the live data: tables only", TABLES_ONLY)


def show_described_columns(study: Study) -> None:
    """Draw the box of the columns that describe the patients. The scores always do."""
    scores = described_scores(study)
    chosen = [column for column in described_columns(study) if column not in scores]
    in_use = (
        *scores,
        study.analysis.selection.outcome.column,
        *study.analysis.derived,
        *study.table.shape.timing_columns,
    )
    offered = [name for name in study.table.columns if name not in in_use and not is_named_personal(study.cases, name)]
    bound(
        st.multiselect,
        "Describe the patients by",
        "describe",
        chosen,
        lambda columns: setter("describe")(tuple(columns) or scores[:1]),  # with none, the suggestions would return
        options=list(dict.fromkeys([*offered, *chosen])),
        placeholder="Such as age and sex",
        select_all=False,
    )


def show_part_ticks(reported: Study) -> None:
    """Draw a tick for each part that the study can fill. One that a report must not hold is disabled, and says why."""
    asked = asked_parts(reported)
    reasons = unavailable_parts(reported)
    fillable = {part: views for part, views in PARTS.items() if not views[0].needs(reported)}
    with st.container(gap="xxsmall"):
        for part, views in fillable.items():
            bound(
                st.checkbox,
                PART_NAMES.get(part, views[0].title),
                f"part-{part}",
                part in asked,
                partial(set_part, part),
                disabled=part in reasons,
                help=with_quotation_verbatim(reasons[part]) if part in reasons else None,
            )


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
    purpose = ask_purpose()
    show_download(study, purpose, has_live_data)
    with st.expander("Change what it holds"):
        bound(
            st.text_input,
            "Title",
            "title",
            study.analysis.title,
            setter("title"),
            max_chars=120,
            placeholder="Cutoff report",
        )
        show_described_columns(study)
        show_part_ticks(reported)
    pin_controls.save_button(study)
with left:
    preview = html_report.preview(study, has_live_data, view_display.is_quick(reported), purpose.form)
    components.mount("section", "section-preview", {"html": preview})
