"""What a report holds in any form, and its first: one HTML file that needs no network, where the rule still drags."""

import base64
import datetime
from dataclasses import dataclass, replace
from typing import Literal

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.charts import still_charts
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.decide.decision import decision
from cutline.analyses.decide.pin_views import pins_view
from cutline.document.blocks import Chart, Grid, Hint, Note, Section
from cutline.live.assets import STYLES, modules, plotly_bundle, static_text, typeface
from cutline.live.compound import in_force
from cutline.live.strip import STRIP_STOPS
from cutline.study import Study
from cutline.words import counted

from . import disclosure, privacy
from .paper.flow_diagram import flow_section
from .paper.methods_text import methods, provenance, references
from .paper.results_text import summary
from .paper.stard_checklist import stard
from .section_html import as_html, templates

Form = Literal["html", "docx", "xlsx"]
DISCLAIMER = "Cutline is a tool for analysis and teaching. It is not a medical device and has no regulatory approval."
_RESAMPLING = ("stability", "intervals", "ranking")


def asked(study: Study) -> tuple[str, ...]:
    """The parts that the user asked for; until then, the usual ones, and any ranking that a marker came from."""
    usual = catalogue.USUAL_PARTS + ("ranking",) * bool(study.analysis.record.pickings)
    return usual if study.analysis.parts is None else study.analysis.parts


def unavailable(study: Study) -> dict[str, str]:
    """The parts that cannot be made for this score and rule, or that a report must not hold, each with the reason."""
    parts = {part: need for part, views in catalogue.PARTS.items() if (need := views[0].needs(study))}
    if study.analysis.group and disclosure.subgroups_identify(study, study.analysis.group):
        parts["subgroups"] = "That column's values could identify patients."
    return parts


def omissions(study: Study) -> list[str]:
    """What was asked for, and is left out for the patients' sake."""
    group = study.analysis.group
    if not group or "subgroups" not in asked(study):
        return []
    study = study.at_decision()
    if disclosure.subgroups_identify(study, group):
        return [f"The subgroups by “{group}” are left out, because its values could identify patients."]
    small = disclosure.small_subgroups(study, group)
    if not small:
        return []
    subject = counted(len(small), f"subgroup by “{group}” is", f"subgroups by “{group}” are")
    return [f"{subject} left out, for having under {disclosure.FEWEST_PATIENTS} patients."]


def contents(live: bool, form: Form = "html") -> str:
    """What a report gives away, for its writer and its reader."""
    if live and form == "docx":
        return "In a small study, a case's score and outcome can be read from the figures. There are no identifiers."
    if live:
        return (
            "The report holds the scores with their counts by outcome, so in a small study each case's score and "
            "outcome can be read out of it, with any group or second score that its rule uses. It holds no identifiers."
        )
    return (
        "The report holds totals only: no identifiers, no list of scores and no figures to read them from. "
        "A cutoff that it states may be one case's score."
    )


def as_reported(study: Study) -> Study:
    """At the decision, if there is one, with only the parts that apply to it, and with no patient named."""
    study = study.at_decision()
    privacy.check(study)
    parts = tuple(part for part in asked(study) if part not in unavailable(study))
    return privacy.withheld(replace(study.changed(parts=parts), resampled="intervals" in parts))


@dataclass(frozen=True)
class Front:
    """What stands at the head of a report."""

    title: str
    data: str
    date: str
    contents: str


def front(study: Study, live: bool, form: Form) -> Front:
    title = study.analysis.title or f"Cutoff report: {study.at_decision().names.score}"
    said = " ".join([contents(live, form), *omissions(study)])
    return Front(title, study.table.title, datetime.date.today().isoformat(), said)


def _findings(study: Study) -> list[Section]:
    return catalogue.sections(study, "report", asked(study))


def _curves(study: Study) -> Section:
    """What the live view shows, held still."""
    histogram, *curves = still_charts.charts(study).values()
    return Section("The score", "", [[histogram], curves], study, of_development=study.can_validate)


def _shown(sections: list[Section], figures: bool) -> list[Section]:
    return sections if figures else list(filter(None, map(without_figures, sections)))


def sections(study: Study) -> list[Section]:
    """Those of a study `as_reported`, in the order of a meeting."""
    for_authors = [methods(study), summary(study), stard(study), references(study), provenance(study)]
    return [decision(study), *_findings(study), flow_section(study), rows_view(study), *for_authors]


def on_paper(study: Study, figures: bool) -> list[list[Section]]:
    """The same in the order of a paper, as chapters that each go by their first section."""
    results = [summary(study), flow_section(study), _curves(study), *_findings(study)]
    record = [provenance(study), rows_view(study)]
    chapters = [decision(study)], [methods(study)], results, [references(study)], [stard(study)], record
    return [_shown(chapter, figures) for chapter in chapters]


def report(study: Study, live: bool = True) -> str:
    """The report on the decision, or else on the current rule, with those of the analysis's `parts` that apply.

    It holds counts and the names of columns, classes and subgroups. With `live` it holds the scores too; without, it
    has no live view and no figures, since a curve's points give the cases away.
    """
    head, study = front(study, live, "html"), as_reported(study)
    opening, *rest = sections(study) if live else (replace(each, study=None) for each in _shown(sections(study), False))
    page = templates().get_template("report.html")
    return page.render(
        front=head,
        disclaimer=DISCLAIMER,
        opening=as_html(opening, heading=True),
        sections=[
            as_html(
                each,
                "Show" * (live and each.name == pins_view.name),
                heading=True,
                public=True,
                most_stops=_most_stops(study),
            )
            for each in m.in_steps(rest, "Writing the report")
        ],
        styles=static_text(*STYLES, "report.css"),
        typeface=base64.b64encode(typeface().read_bytes()).decode(),
        live=_live(study) if live else None,
    )


def preview(study: Study, live: bool, resample: bool) -> str:
    """The report's markup, held still. Unless it may `resample`, it only names the parts that need to."""
    return study.view(_preview, front(study, live, "html"), live, resample)


def _preview(study: Study, head: Front, live: bool, resample: bool) -> str:
    waiting = [part for part in _RESAMPLING if part in asked(as_reported(study)) and not resample]
    study = as_reported(study.changed(parts=tuple(part for part in asked(study) if part not in waiting)))
    first, *rest = sections(study)
    later = [
        Section(catalogue.PARTS[part][0].title, "", [Note("This is worked out for the download.")]) for part in waiting
    ]
    shown = _shown([first, _curves(study), *later, *rest], live)
    marked_up = [as_html(replace(each, study=None), "", heading=True, public=True) for each in shown]
    return templates().get_template("preview.html").render(front=head, sections=marked_up)


def without_figures(section: Section) -> Section | None:
    """A plain note directly under a figure explains that figure, and goes with it."""
    kept, explains = list[Note | Grid](), False
    for block in section.blocks:
        if isinstance(block, Note):
            kept += [block] * ((block.tone != "plain" or not explains) and not isinstance(block, Hint))
            explains = False
        else:
            parts = [block] if isinstance(block, Grid) else block
            kept += [part for part in parts if isinstance(part, Grid)]
            explains = isinstance(parts[0], Chart) if parts else False
    return replace(section, blocks=kept) if kept else None


def _most_stops(study: Study) -> int:
    """Each subgroup's counts are carried at every stop."""
    return STRIP_STOPS if "subgroups" in asked(study) else m.MOST_STOPS


def _frame(rule: m.Rule) -> object:
    """Rules with the same can be shown in one view. That of a compound rule has counts for no other's edges."""
    return rule if rule.columns else None


def _live(study: Study) -> dict[str, object]:
    where = study.analysis.selection.where
    here = [pin for pin in study.analysis.pins if pin.rule.shares_axis(study.score) and pin.where == where]
    here = [pin for pin in here if _frame(pin.rule.rule) == _frame(study.rule)]
    view, start = in_force(study, _most_stops(study))
    return {
        "view": view,
        "start": start | {"candidates": [pin.candidate.as_json() for pin in here]},
        "imports": {"imports": modules()},
        "plotly": plotly_bundle().read_text("utf-8"),
    }
