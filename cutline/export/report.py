"""One HTML file that opens with no server and no network, and in which the rule still drags."""

import base64
import datetime
from dataclasses import replace
from typing import get_args

from cutline import metrics as m
from cutline.live import data as live
from cutline.live.assets import STATIC, STYLES, plotly_bundle, static_text, typeface
from cutline.sections import checks, comparison, decision, further, trust
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Section
from cutline.sections.methods import methods
from cutline.sections.performance import performance
from cutline.sections.validation import validation_section
from cutline.study import Study
from cutline.study.analysis import Part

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


def as_reported(study: Study) -> Study:
    """At the decision, if there is one, and with only the parts that apply to it."""
    study = study.at_decision()
    return study.changed(parts=tuple(part for part in asked(study) if part not in lacking(study)))


def report(study: Study) -> str:
    """The report on the decision, or else on the current rule, with those of the analysis's `parts` that apply.

    It holds scores, counts and the names of columns, classes and subgroups, but no other cell of the table.
    """
    study = as_reported(study)
    analysis = study.analysis
    m.report_progress(0.1, "Writing the report")
    rules = [study.rule, *(pin.stated.rule for pin in analysis.pins if pin.score == study.score)]
    sections = [performance(study, "intervals" in asked(study)), *optional_sections(study)]
    sections += [accounting(study, quote_cells=False), methods(study)]
    pins = [as_html(decision.pins(study), "Show", heading=True)] if analysis.pins else []
    page = templates().get_template("report.html")
    return page.render(
        title=analysis.title or f"Cutoff report: {study.score.column}",
        data=study.table.title,
        date=datetime.date.today().isoformat(),
        opening=as_html(decision.decision(study), heading=True),
        sections=pins + [as_html(section, "", heading=True) for section in sections],
        view=live.one_score(study),
        start={
            "score": study.score,
            "rule": study.rule,
            "origin": study.stated.provenance,
            "stops": live.stops_for(study.counts, rules),
        },
        styles=static_text(*STYLES, "report.css"),
        typeface=base64.b64encode(typeface().read_bytes()).decode(),
        imports={"imports": _modules()},
        plotly=plotly_bundle().read_text("utf-8"),
    )


def _modules() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so their imports go by name."""
    sources = {
        path.name: path.read_bytes().replace(b'from "./', b'from "cutline/') for path in sorted(STATIC.glob("*.js"))
    }
    return {
        f"cutline/{name}": "data:text/javascript;base64," + base64.b64encode(code).decode()
        for name, code in sources.items()
    }
