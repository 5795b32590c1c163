"""What a report holds, whichever form it takes."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from cutline.analyses import catalogue
from cutline.analyses.charts import still_charts
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.decide.decision import decision_section
from cutline.cases.personal_columns import FEWEST_PATIENTS
from cutline.document.blocks import Block, Chart, Grid, Hint, Note, Section
from cutline.document.cases_note import cases_note
from cutline.study import Study
from cutline.words import counted

from . import disclosure, privacy
from .paper.displays import Chapter, Labels
from .paper.flow_diagram import flow_figure
from .paper.methods_text import methods_section, provenance_section, references
from .paper.paper_contents import main_displays
from .paper.results_text import results_paragraphs
from .paper.subjects import leading_side

ReportForm = Literal["html", "docx", "xlsx"]
_STORY_TABLES = ("patients", "accuracy")
DISCLAIMER = "Cutline is a tool for analysis and teaching. It is not a medical device and has no regulatory approval."


def asked_parts(study: Study) -> tuple[str, ...]:
    """The parts that the user asked for; until then, the usual ones, and any ranking that a marker came from."""
    if study.analysis.parts is not None:
        return study.analysis.parts
    if study.analysis.record.pickings:
        return *catalogue.USUAL_PARTS, "ranking"
    return catalogue.USUAL_PARTS


def unavailable_parts(study: Study) -> dict[str, str]:
    """The parts that cannot be made for this score and rule, or that a report must not hold, each with the reason."""
    reasons = {}
    for part, views in catalogue.PARTS.items():
        need = views[0].needs(study)
        if need:
            reasons[part] = need
    for part in disclosure.identifying_parts(study):
        reasons[part] = "That column's values could identify patients."
    return reasons


def omissions(study: Study) -> list[str]:
    """Sentences on what was asked for, and is left out for the patients' sake."""
    named = disclosure.named_groups(study.at_decision())
    sentences = [_omission(groups) for groups in named if groups.part in asked_parts(study)]
    return [sentence for sentence in sentences if sentence]


def _omission(groups: disclosure.NamedGroups) -> str:
    """A sentence on those of some groups that are left out; empty if none is."""
    one = f"{groups.noun} by “{groups.column}”"
    several = f"{groups.noun}s by “{groups.column}”"
    if disclosure.subgroups_identify(groups.study, groups.column):
        return f"The {several} are left out, because its values could identify patients."
    small = disclosure.small_subgroups(groups.study)
    if not small:
        return ""
    subject = counted(len(small), f"{one} is", f"{several} are")
    return f"{subject} left out, for having under {FEWEST_PATIENTS} patients."


def privacy_notice(live: bool, form: ReportForm = "html") -> str:
    """Sentences that tell a report's writer and its reader what it gives away."""
    if live and form == "docx":
        return "In a small study, a case's score and outcome can be read from the figures. There are no identifiers."
    if live:
        return (
            "The report holds the scores with their counts by outcome, so in a small study each case's score and "
            "outcome can be read out of it, with any group or second score that its rule uses. It holds no identifiers."
        )
    return (
        "The report holds totals only: no identifiers, no list of scores and no figures to read them from. "
        "A cutoff or a quartile that it states may be one case's score."
    )


def as_reported(study: Study) -> Study:
    """The study that a report shows: at any decision, with only the parts that apply, and with no patient named."""
    study = study.development.at_decision()
    privacy.refuse_if_identifying(study)
    unavailable = unavailable_parts(study)
    parts = tuple(part for part in asked_parts(study) if part not in unavailable)
    study = privacy.with_values_withheld(replace(study.changed(parts=parts), resampled="intervals" in parts))
    leads_with_validation = study.is_locked and study.standing.judgement and "validation" in parts
    return replace(study, overlaid=bool(leads_with_validation))


@dataclass(frozen=True)
class FrontMatter:
    """What stands at the head of a report. The `notice` says what the report gives away and what it leaves out."""

    title: str
    data: str
    date: str
    notice: str


def front_matter(study: Study, live: bool, form: ReportForm) -> FrontMatter:
    """The head of today's report on a study. Give it the user's own study, which still has the parts to be omitted."""
    return FrontMatter(
        title=study.analysis.title or f"Cutoff report: {study.at_decision().names.score}",
        data=study.table.title,
        date=datetime.date.today().isoformat(),
        notice=" ".join([privacy_notice(live, form), *omissions(study)]),
    )


def score_section(study: Study) -> Section:
    """The histogram and the curves of the live view, held still."""
    study = leading_side(study)
    histogram, *curves = still_charts.charts(study).values()
    return Section(
        "The score", "", [[histogram], curves], study, side=study.whose_cases, cases=cases_note(study, study.counts)
    )


def _story(study: Study) -> list[Section]:
    """The paper's results, and its first tables. They are of the reported rule, and follow no drag."""
    tables = [display for display in main_displays(study, figures=False) if display.key in _STORY_TABLES]
    results = Chapter("Results", results_paragraphs(study, Labels.of(tables))).section
    return [results, replace(Chapter("Main tables", displays=tables).section, study=leading_side(study))]


def meeting_sections(study: Study) -> list[Section]:
    """The sections of a study `as_reported`, in the order of a meeting: the decision and the story first."""
    flow = Section("Who was analysed", "", [flow_figure(study).content], study)
    for_authors = [methods_section(study), Chapter("References", references(study)).section, provenance_section(study)]
    findings = catalogue.sections(study, "report", asked_parts(study))
    return [decision_section(study), *_story(study), *findings, flow, rows_view(study), *for_authors]


def _begins_with_figure(block: Block) -> bool:
    return not isinstance(block, Note | Grid) and len(block) > 0 and isinstance(block[0], Chart)


def without_figures(section: Section) -> Section | None:
    """A section with only its tables and notes, or None if it has no others.

    Hints on using the screen go too, and so does a plain note directly under a figure, since it explains that figure.
    """
    kept: list[Note | Grid] = []
    is_under_figure = False
    for block in section.blocks:
        if isinstance(block, Note):
            explains_figure = is_under_figure and block.tone == "plain"
            if not explains_figure and not isinstance(block, Hint):
                kept.append(block)
        elif isinstance(block, Grid):
            kept.append(block)
        else:
            kept += [part for part in block if isinstance(part, Grid)]
        is_under_figure = _begins_with_figure(block)
    return replace(section, blocks=kept) if kept else None


def all_without_figures(sections: Iterable[Section]) -> list[Section]:
    """Each section `without_figures`, leaving out any that has nothing else."""
    return [section for section in map(without_figures, sections) if section]
