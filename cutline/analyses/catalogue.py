"""The one list of views. Pages, reports, the terminal, the JSON and the library all go by it, in its order."""

from collections.abc import Collection
from pkgutil import resolve_name
from typing import Any

from cutline.document.blocks import Note, Section
from cutline.document.table_cells import refusal_cell
from cutline.document.view import Output, View
from cutline.metrics import InputError, in_steps
from cutline.study import Study

_LISTED = (
    "check.review:review_view",
    "performance.answer:answer_view",
    "data.row_accounts:rows_view",
    "data.patient_table:patients_view",
    "compare.comparison_views:rows_by_score_view",
    "choose.goal_views:goal_view",
    "performance.performance_views:rule_view",
    "decide.pin_views:pins_view",
    "alerts.alert_views:alerts_view",
    "performance.performance_views:performance_view",
    "validate.validation_views:validation_view",
    "performance.group_cutoffs:by_group_view",
    "performance.second_tests:second_test_view",
    "markers.combination_views:combination_view",
    "markers.combination_views:formulas_view",
    "check.recalibration:recalibration_view",
    "choose.stage_views:stages_view",
    "choose.stage_views:boundaries_view",
    "choose.grey_zone:grey_zone_view",
    "performance.performance_views:without_band_view",
    "performance.performance_views:folds_view",
    "choose.stability:stability_view",
    "choose.band_experiment:band_experiment_view",
    "markers.ranking_views:ranking_view",
    "alerts.same_alerts:same_alerts_view",
    "compare.comparison_views:areas_view",
    "compare.comparison_views:compared_curves_view",
    "compare.comparison_views:false_alarms_view",
    "compare.comparison_views:at_their_rules_view",
    "check.subgroup_views:subgroups_view",
    "check.follow_up:over_time_view",
    "check.subgroup_views:drift_view",
    "check.other_prevalence:other_prevalence_view",
    "check.post_test:post_test_view",
    "check.calibration:calibration_view",
    "check.decision_curve:decision_curve_view",
    "check.along_cutoff:along_cutoff_view",
    "check.other_curves:cost_curve_view",
    "check.other_curves:concentrated_roc_view",
    "check.other_measures:other_measures_view",
    "validate.study_size:study_size_view",
)
VIEWS: tuple[View[Any], ...] = tuple(resolve_name(f"{__package__}.{place}") for place in _LISTED)

# The view of the validation has what these would say of its cases.
_WITHIN_VALIDATION = ("answer", "performance", "without_band")

# The views of each tick in a report.
PARTS = {view.part: [other for other in VIEWS if other.part == view.part] for view in VIEWS if view.part}
USUAL_PARTS = tuple(part for part, views in PARTS.items() if not views[0].on_request)


def named(name: str) -> View[Any]:
    """The view that a program asks for by name."""
    for view in VIEWS:
        if view.name == name:
            return view
    raise InputError(f"There is no view “{name}”. The views are: {', '.join(view.name for view in VIEWS)}.")


def on_page(page: str) -> list[View[Any]]:
    """The views that a page lists."""
    return [view for view in VIEWS if view.page == page]


def applying(study: Study, output: Output, parts: Collection[str]) -> list[View[Any]]:
    """An output's views that are in these parts or in none, and for which the study has what they need."""
    asked = (view for view in VIEWS if output in view.outputs and (view.part in parts or not view.part))
    return [view for view in asked if not view.needs(study) and (output != "report" or view.is_reported(study))]


def included(study: Study) -> list[View[Any]]:
    """The views that the study's report holds, without any that is refused."""
    return [view for view in applying(study, "report", study.analysis.parts or ()) if not view.refusal(study)]


def repeated_in_validation(study: Study, output: Output, parts: Collection[str]) -> list[View[Any]]:
    """The views that an output gives for the validation cases too, once the study's rule has been judged in them."""
    is_judged = study.is_locked and study.standing.judgement and not study.shows_validation
    if not is_judged or named("validation").part not in parts:
        return []
    views = applying(study.in_validation, output, parts)
    return [view for view in views if view.sides == "either" and view.name not in _WITHIN_VALIDATION]


def sections(study: Study, output: Output, parts: Collection[str]) -> list[Section]:
    """The section of each view that is `applying`. Any verdict comes first, and then what the validation cases show.

    A view that is refused says why, and hides no other.
    """
    views = applying(study, output, parts)
    verdict = [(study, view) for view in views if view.name == "validation"]
    in_validation = [(_validation_side(study), view) for view in repeated_in_validation(study, output, parts)]
    others = [(study, view) for view in views if view.name != "validation"]
    return [_section(*pair) for pair in in_steps(verdict + in_validation + others, "Working out each part")]


def _validation_side(study: Study) -> Study:
    return study.in_both if study.overlaid else study.in_validation


def _section(study: Study, view: View[Any]) -> Section:
    refusal = view.refusal(study)
    if refusal:
        return view.section_of(study, [Note([refusal_cell(refusal, study.table.has)], "caution")])
    return view(study)
