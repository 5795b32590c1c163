"""One HTML file that opens with no server and no network, and in which the rule still drags."""

import base64
import datetime
from dataclasses import replace
from typing import get_args

from cutline import metrics as m
from cutline.live import data as live_data
from cutline.live.assets import STATIC, STYLES, plotly_bundle, static_text, typeface
from cutline.sections import checks, comparison, decision, further, trust
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Chart, Grid, Note, Section
from cutline.sections.methods import methods
from cutline.sections.performance import performance
from cutline.sections.validation import validation_section
from cutline.study import Study
from cutline.study.analysis import Part

from . import privacy
from .markup import as_html, templates


def lacking(study: Study) -> dict[Part, str]:
    """The optional parts that cannot be made for this score and rule, each with what it needs."""
    analysis = study.analysis
    to_validate = "upload its file again" if study.awaited_cohort else "validate this rule on Choose first"
    needs: dict[Part, tuple[object, str]] = {
        "validation": (study.has_validation, to_validate),
        "stability": (study.stated.goal, "for a rule that meets a goal"),
        "comparison": (len(analysis.compared) > 1, "pick scores on Compare first"),
        "subgroups": (analysis.group, "pick a column on Check first"),
        "prevalence": (analysis.prevalence, "set one on Check first"),
        "calibration": (study.cases.risk_scale, "for a score that is a probability"),
    }
    return {part: need for part, (present, need) in needs.items() if not present}


def optional_sections(study: Study, quote_cells: bool = False) -> list[Section]:
    analysis, sections = study.analysis, []
    parts = [part for part in asked(study) if part not in lacking(study)]
    if "stability" in parts:
        sections.append(trust.stability(study, study.stated.goal))
    if "comparison" in parts:
        sections += [
            comparison.differences_with_cautions(study, "intervals" in parts),
            comparison.overlaid(study),
            comparison.same_sensitivity(study),
        ]
    if "subgroups" in parts and analysis.group:
        sections.append(checks.subgroups(study, analysis.group))
    if "prevalence" in parts and analysis.prevalence:
        sections.append(checks.prevalence(study, analysis.prevalence))
    if "calibration" in parts:
        sections += [checks.calibration(study), checks.decision_curve(study)]
    if "intervals" in parts:
        sections.append(further.remaining(study, intervals=True))
    if study.can_validate:
        sections = [replace(section, title=f"{section.title}, in the development cases") for section in sections]
    return [validation_section(study, quote_cells), *sections] if "validation" in parts else sections


def asked(study: Study) -> tuple[Part, ...]:
    """The parts that the user asked for; until then, all that need no resampling."""
    parts = study.analysis.parts
    return tuple(part for part in get_args(Part) if part not in ("stability", "intervals")) if parts is None else parts


def unavailable(study: Study) -> dict[Part, str]:
    """The parts that are lacking, and those that a report must not hold."""
    group, parts = study.analysis.group, lacking(study)
    if group and privacy.identifies(study, group):
        parts["subgroups"] = "that column's values could identify patients"
    return parts


def omissions(study: Study) -> list[str]:
    """What was asked for, and is left out for the patients' sake."""
    group = study.analysis.group
    if group and "subgroups" in asked(study) and privacy.identifies(study.at_decision(), group):
        return [f"The subgroups by “{group}” are left out, because its values could identify patients."]
    return []


def contents(live: bool) -> str:
    """What a report gives away, for its writer and its reader."""
    if live:
        return (
            "The report holds the scores with their counts by outcome, so in a small study each case's score and "
            "outcome can be read out of it. It holds no identifiers."
        )
    return (
        "The report holds totals only: no identifiers, no list of scores and no figures to read them from. "
        "A cutoff that it states may be one case's score."
    )


def as_reported(study: Study) -> Study:
    """At the decision, if there is one, with only the parts that apply to it, and with no patient named."""
    study = study.at_decision()
    privacy.check(study)
    return privacy.withheld(study.changed(parts=tuple(part for part in asked(study) if part not in unavailable(study))))


def report(study: Study, live: bool = True) -> str:
    """The report on the decision, or else on the current rule, with those of the analysis's `parts` that apply.

    It holds counts and the names of columns, classes and subgroups. With `live` it holds the scores too; without, it
    has no live view and no figures, since a curve's points give the cases away.
    """
    omitted, study = omissions(study), as_reported(study)
    analysis = study.analysis
    m.report_progress(0.1, "Writing the report")
    sections = [performance(study, "intervals" in asked(study)), *optional_sections(study)]
    sections += [accounting(study, quote_cells=False), methods(study)]
    sections = sections if live else list(filter(None, map(_without_figures, sections)))
    pins = [as_html(decision.pins(study), "Show" * live, heading=True)] if analysis.pins else []
    page = templates().get_template("report.html")
    return page.render(
        title=analysis.title or f"Cutoff report: {study.score.column}",
        data=study.table.title,
        date=datetime.date.today().isoformat(),
        contents=" ".join([contents(live), *omitted]),
        opening=as_html(decision.decision(study), heading=True),
        sections=pins + [as_html(section, "", heading=True) for section in sections],
        styles=static_text(*STYLES, "report.css"),
        typeface=base64.b64encode(typeface().read_bytes()).decode(),
        live=_live(study) if live else None,
    )


def _without_figures(section: Section) -> Section | None:
    """A plain note directly under a figure explains that figure, and goes with it."""
    kept, explains = list[Note | Grid](), False
    for block in section.blocks:
        if isinstance(block, Note):
            kept += [block] * (block.tone != "plain" or not explains)
            explains = False
        else:
            parts = [block] if isinstance(block, Grid) else block
            kept += [part for part in parts if isinstance(part, Grid)]
            explains = isinstance(parts[0], Chart) if parts else False
    return replace(section, blocks=kept) if kept else None


def _live(study: Study) -> dict[str, object]:
    rules = [study.rule, *(pin.stated.rule for pin in study.analysis.pins if pin.score == study.score)]
    return {
        "view": live_data.one_score(study),
        "start": {
            "score": study.score,
            "rule": study.rule,
            "origin": study.stated.provenance,
            "stops": live_data.stops_for(study.counts, rules),
        },
        "imports": {"imports": _modules()},
        "plotly": plotly_bundle().read_text("utf-8"),
    }


def _modules() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so their imports go by name."""
    sources = {
        path.name: path.read_bytes().replace(b'from "./', b'from "cutline/') for path in sorted(STATIC.glob("*.js"))
    }
    return {
        f"cutline/{name}": "data:text/javascript;base64," + base64.b64encode(code).decode()
        for name, code in sources.items()
    }
