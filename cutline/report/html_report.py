"""A report as one HTML file that needs no network, where the rule still drags; and its preview on a page."""

from dataclasses import replace

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.decide.pin_views import pins_view
from cutline.document.blocks import Note, Section
from cutline.document.cases_note import cases_note
from cutline.live.assets import import_map, plotly_bundle
from cutline.live.rule_view import view_and_setting
from cutline.live.strip import STRIP_STOPS
from cutline.study import Study

from . import report_contents
from .paper.methods_text import methods_section
from .paper.paper_contents import paper
from .paper.subjects import leading_side
from .report_contents import DISCLAIMER, FrontMatter, ReportForm, all_without_figures
from .section_html import as_html, page_look, templates


def report(study: Study, live: bool = True) -> str:
    """The report on the decision, or else on the current rule, with those of the analysis's `parts` that apply.

    It holds counts and the names of columns, classes and subgroups. With `live` it holds the scores too; without, it
    has no live view and no figures, since a curve's points give the cases away.
    """
    front = report_contents.front_matter(study, live, "html")
    study = report_contents.as_reported(study)
    sections = report_contents.meeting_sections(study)
    if not live:
        sections = [_held_still(section) for section in all_without_figures(sections)]
    opening, story, *later_sections = sections
    markup = []
    for section in m.in_steps(later_sections, "Writing the report"):
        action = "Show" if live and section.name == pins_view.name else ""
        markup.append(as_html(section, action, heading=True, public=True, most_stops=_most_stops(study)))
    page = templates().get_template("report.html")
    return page.render(
        front=front,
        disclaimer=DISCLAIMER,
        opening=as_html(opening, heading=True) + as_html(story, heading=True, public=True),
        sections=markup,
        live=_live_view(leading_side(study)) if live else None,
        **page_look("report.css"),
    )


def preview(study: Study, live: bool, resample: bool, form: ReportForm = "html") -> str:
    """The markup of a report, held still: for a paper or a workbook, of its main part.

    Unless it may `resample`, it only names the parts that need to.
    """
    return study.result_of(_preview, report_contents.front_matter(study, live, form), live, resample, form)


def _preview(study: Study, front: FrontMatter, live: bool, resample: bool, form: ReportForm) -> str:
    postponed = [] if resample else _slow_parts(report_contents.as_reported(study))
    quick_parts = tuple(part for part in report_contents.asked_parts(study) if part not in postponed)
    study = report_contents.as_reported(study.changed(parts=quick_parts))
    placeholder = Note("This is worked out for the download.")
    placeholders = [Section(catalogue.PARTS[part][0].title, "", [placeholder]) for part in postponed]
    if form == "html":
        opening, story, *later_sections = report_contents.meeting_sections(study)
        sections = [opening, story, report_contents.score_section(study), *placeholders, *later_sections]
    else:
        sections = [*_paper_sections(study, live, form), *placeholders]
    if not live:
        sections = all_without_figures(sections)
    markup = [as_html(_held_still(section), action="", heading=True, public=True) for section in sections]
    return templates().get_template("preview.html").render(front=front, sections=markup)


def _paper_sections(study: Study, live: bool, form: ReportForm) -> list[Section]:
    """A paper's main part and the titles in its supplement; for a workbook, only the tables of these."""
    has_text = form == "docx"
    written = paper(study, figures=live and has_text)
    *_, results, references = written.main
    if has_text:
        main = [methods_section(study), results.section, references.section]
    else:
        main = [replace(results, heading="Tables", paragraphs=()).section]
    titles = [Note(f"{one.label}. {one.title}") for chapter in written.supplement for one in chapter.displays]
    return [*main, Section("Supplement", "", titles)]


def _slow_parts(study: Study) -> list[str]:
    """The parts of a study's report that take resamples to make."""
    asked_parts = report_contents.asked_parts(study)
    slow_parts = [part for part, views in catalogue.PARTS.items() if any(view.is_slow for view in views)]
    return [part for part in slow_parts if part in asked_parts]


def _held_still(section: Section) -> Section:
    """The section without the study that lets it follow a drag, and so without any scores."""
    return replace(section, study=None)


def _most_stops(study: Study) -> int:
    """The most stops that the slider may have. Subgroups allow fewer, as each one's counts are carried at each stop."""
    has_groups = {"subgroups", "drift"}.intersection(report_contents.asked_parts(study))
    return STRIP_STOPS if has_groups else m.MOST_STOPS


def _share_a_live_view(rule: m.Rule, other: m.Rule) -> bool:
    """Whether one live view can show both rules. With groups or a second test, it has counts for no other's edges."""
    return rule == other or not (rule.columns or other.columns)


def _live_view(study: Study) -> dict[str, object]:
    """What the template needs for the live view: its data, its first rule, the pins that it can show, and its code."""
    candidates = []
    for pin in study.analysis.pins:
        is_on_these_cases = pin.rule.shares_axis(study.score) and pin.where == study.analysis.selection.where
        if is_on_these_cases and _share_a_live_view(pin.rule.rule, study.rule):
            candidates.append(pin.candidate.as_json())
    view, start = view_and_setting(study, _most_stops(study))
    return {
        "view": view,
        "side": study.whose_cases,
        "cases": cases_note(study, study.counts),
        "start": start | {"candidates": candidates},
        "imports": {"imports": import_map()},
        "plotly": plotly_bundle().read_text("utf-8"),
    }
