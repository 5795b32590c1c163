"""The one list of views, in the order of a report. Pages, the report, the terminal and the JSON all go by it."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from cutline.metrics import in_steps
from cutline.study import Study

from . import (
    band_experiment,
    benefit,
    checks,
    comparison,
    compound,
    derived,
    imprecision,
    other_curves,
    over_time,
    performance,
    planning,
    post_test,
    prevalence,
    ranking,
    stability,
    subgroups,
    validation,
)
from .blocks import Note, Section
from .cells import refusal_cell
from .view import View

VIEWS: tuple[View[Any], ...] = (
    validation.validation,
    compound.by_group,
    compound.sequence,
    derived.combination,
    derived.formulas,
    imprecision.imprecision,
    performance.without_band,
    performance.folds,
    stability.stability,
    band_experiment.experiment,
    ranking.ranking,
    comparison.areas,
    comparison.curves,
    comparison.false_alarms,
    comparison.at_their_rules,
    subgroups.subgroups,
    over_time.over_time,
    prevalence.prevalence,
    post_test.post_test,
    checks.calibration,
    benefit.decision_curve,
    other_curves.along_cutoff,
    other_curves.cost_curve,
    other_curves.concentrated_roc,
    other_curves.other_measures,
    planning.study_size,
)
DEVELOPED = ", in the development cases"  # after a title, where there are validation cases too
PARTS = {view.part: [each for each in VIEWS if each.part == view.part] for view in VIEWS if view.part}
USUAL_PARTS = tuple(part for part, views in PARTS.items() if not views[0].on_request)


def on_page(page: str) -> dict[str, View[Any]]:
    return {view.title: view for view in VIEWS if view.page == page}


def applying(study: Study, parts: Collection[str]) -> list[View[Any]]:
    """The views of these parts, and those of none, for which the study has what they need."""
    return [view for view in VIEWS if (view.part in parts or not view.part) and not view.needs(study)]


def included(study: Study) -> list[View[Any]]:
    """The views of the analysis's own parts that have a result."""
    return [view for view in applying(study, study.analysis.parts or ()) if not view.refusal(study)]


def sections(study: Study, parts: Collection[str]) -> list[Section]:
    """One that is refused says why, and hides no other."""
    found = []
    for view in in_steps(applying(study, parts), "Working out each part"):
        refusal = view.refusal(study)
        if refusal:
            section = Section(view.title, view.question, [Note([refusal_cell(refusal, study.table.has)], "caution")])
        else:
            section = view(study)
        developed = study.can_validate and view not in (validation.validation, planning.study_size)
        found.append(replace(section, title=section.title + DEVELOPED * developed))
    return found
