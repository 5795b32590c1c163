"""The paper of a study: a main part that a journal has room for, and a supplement with all the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from cutline.analyses import catalogue
from cutline.analyses.charts import still_charts
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.decide.decision import decision_section
from cutline.document.blocks import Chart, Grid, Note, Section
from cutline.report.section_text import public_note
from cutline.study import Study

from .accuracy_tables import accuracy_table, cross_table
from .checklists import checklist
from .displays import Chapter, Display, Labels, numbered
from .flow_diagram import flow_figure
from .further_tables import further_tables
from .main_figures import chart_figures
from .methods_text import methods_chapters, provenance_section, references
from .patients_table import patients_table
from .results_text import results_paragraphs
from .subjects import has_no_curve, leading_side
from .supplement import supplement_chapter

MOST_TABLES = 5
MOST_FIGURES = 4

# The views that the main part always tells in full, and those that it does if it has a certain display.
_TOLD_IN_MAIN = ("performance", "validation", "alerts", "formulas", "compared_curves")
_TOLD_BY_DISPLAY = {
    "model": ("combination",),
    "same_alerts": ("same_alerts",),
    "calibration": ("calibration", "decision_curve"),
}


@dataclass(frozen=True)
class Paper:
    """A paper's chapters. The `untold` sections are the screen's own forms of what its main part has."""

    main: list[Chapter]
    supplement: list[Chapter]
    untold: list[Section]

    @property
    def chapters(self) -> list[Chapter]:
        """All the chapters, in order."""
        return [*self.main, *self.supplement]


def main_displays(study: Study, figures: bool = True) -> list[Display]:
    """The numbered tables and figures of the main part, in the order in which its text comes to them."""
    tables = [patients_table(study), accuracy_table(study), cross_table(study)]
    tables += islice(further_tables(study), MOST_TABLES - len(tables))
    charts = list(islice(chart_figures(study), MOST_FIGURES - 1)) if figures else []
    return numbered([flow_figure(study), *tables, *charts])


def paper(study: Study, figures: bool) -> Paper:
    """The paper of a study `as_reported`. Without `figures`, it has no chart from which a score could be read."""
    displays = main_displays(study, figures)
    sections = catalogue.sections(study, "report", study.analysis.parts or ())
    untold = [section for section in sections if _is_told(study, section, displays)]
    further = [section for section in sections if not _is_told(study, section, displays)]
    supplement = list(_supplement(study, further, displays, figures))
    labels = Labels.of(chain(displays, *(chapter.displays for chapter in _with_numbers(supplement))))

    notes = [part for section in (decision_section(study), rows_view(study), *untold) for part in section.parts]
    cautions = [public_note(note) for note in notes if isinstance(note, Note) and note.tone == "caution"]
    results = Chapter("Results", results_paragraphs(study, labels), displays, list(dict.fromkeys(cautions)))
    record = [
        replace(supplement_chapter(section), comments=()) for section in (rows_view(study), provenance_section(study))
    ]
    return Paper(
        main=[*methods_chapters(study), results, Chapter("References", references(study))],
        supplement=_with_numbers(
            [Chapter("Supplement", starts_page=True), *supplement, checklist(study, labels), *record]
        ),
        untold=untold,
    )


def _is_told(study: Study, section: Section, displays: Sequence[Display]) -> bool:
    """Whether the main part says all that a section does."""
    if section.name == "areas":
        return len(study.analysis.compared) == 2 and not study.alerts
    if section.name == "post_test":  # at the cases' own prevalence, these are the predictive values
        return not study.analysis.prevalence and not study.rule.has_middle
    if section.name == "pins":
        return all(pin.rule.unnamed == study.score_rule.unnamed for pin in study.analysis.pins)
    by_display = [name for display in displays for name in _TOLD_BY_DISPLAY.get(display.key, ())]
    return section.name in (*_TOLD_IN_MAIN, *by_display)


def _supplement(study: Study, sections: list[Section], main: Sequence[Display], figures: bool) -> Iterator[Chapter]:
    side = leading_side(study)
    if study.vocabulary.offers("average_precision") and not study.alerts and not has_no_curve(study):
        curve: list[Chart] = [still_charts.curve(side, pr=True)]
        sections = [Section("Precision and recall", "", [curve], side, "precision_recall", side.whose_cases), *sections]
    for section in sections:
        shown = [
            display.content for display in main if display.key == section.name and section.side == side.whose_cases
        ]
        chapter = supplement_chapter(
            section, [chart.title for charts in shown if not isinstance(charts, Grid) for chart in charts]
        )
        if not figures:
            tables = [display for display in chapter.displays if isinstance(display.content, Grid)]
            if chapter.displays and not tables:
                continue
            chapter = replace(chapter, displays=tables)
        if chapter.displays or chapter.paragraphs:
            yield chapter


def _with_numbers(chapters: Sequence[Chapter]) -> list[Chapter]:
    """The chapters with their displays numbered from S1."""
    displays = iter(numbered((display for chapter in chapters for display in chapter.displays), prefix="S"))
    return [replace(chapter, displays=list(islice(displays, len(chapter.displays)))) for chapter in chapters]
