"""The figures of a paper's main part, most wanted first."""

from collections.abc import Iterator
from typing import Any

from cutline import words
from cutline.analyses.alerts.alert_views import alerts_view
from cutline.analyses.catalogue import included
from cutline.analyses.charts import still_charts
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.check.follow_up import over_time_view
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.analyses.compare.comparison_views import compared_curves_view
from cutline.document.blocks import Chart
from cutline.document.view import View
from cutline.study import Study

from .displays import Display
from .subjects import case_noun, has_no_curve, in_set, is_compared_in, leading_side, sides_of


def chart_figures(study: Study) -> Iterator[Display]:
    """The distributions and the ROC curve, and then what the kind of study calls for."""
    side = leading_side(study)
    if not has_no_curve(study):
        yield _score_figure(study)
    alerts = _charts(study, alerts_view)
    if alerts:
        legend = (
            "(A) Events with a true alert against the rate of alerts, over all cutoffs; the square marks the reported "
            "cutoff. (B) Events with a true alert at least so many hours beforehand, at that cutoff."
        )
        yield Display(alerts, f"Detection, burden and lead time of the alert{in_set(side)}", legend, key="alerts")
    calibration = _charts(study, calibration_view)
    if calibration:
        yield _risk_figure(side, calibration, _charts(study, decision_curve_view))
    over_time = _charts(study, over_time_view)
    if over_time:
        legend = "(A) Cumulative risk of the event after each result. (B) AUC by the time up to which events count."
        yield Display(over_time, f"Risk and discrimination over time{in_set(side)}", legend, key="over_time")
    subgroups = _charts(study, subgroups_view)
    if subgroups:
        legend = f"{side.names.rule(side.rule)}. Lines are 95% confidence intervals."
        yield Display(subgroups[:1], f"Performance in subgroups{in_set(side)}", legend, key="subgroups")


def _charts(study: Study, view: View[Any]) -> list[Chart]:
    """A view's charts in the leading cases, if the report holds it."""
    side = sides_of(study)[0]
    if view not in included(study) or view.needs(side) or view.refusal(side):
        return []
    return [part.held_still for part in view(side).parts if isinstance(part, Chart)]


def _score_figure(study: Study) -> Display:
    side = leading_side(study)
    names = side.names
    score = f"each stay's peak {names.score}" if side.alerts else names.score
    cases = words.counted(side.counts.rows, case_noun(side))
    legend = [f"(A) Distribution of {score} in {cases}, for “{names.event}” above and “{names.non_event}” below."]
    if is_compared_in(side, study):
        curve = _charts(study, compared_curves_view)[0]
        shared = words.counted(side.paired()[1].counts[0].rows, case_noun(side))
        legend.append(f"(B) ROC curves in the {shared} with every result; points mark the cutoffs.")
    else:
        curve = still_charts.curve(side, pr=False, marks_best=False)
        behind = ", and that of the development set behind it" if study.overlaid else ""
        legend.append(f"(B) ROC curve, with the reported rule marked{behind}.")
    if not study.analysis.comparator:
        legend.append("Missed events are false negatives, and false alarms are false positives.")
    if side.counts.is_weighted:
        legend.append("Both panels are weighted.")
    legend.append("AUC, area under the curve; CI, confidence interval; ROC, receiver operating characteristic.")
    title = f"Distribution and discrimination{in_set(side)}"
    return Display(
        [still_charts.histogram(sides_of(study)[0]), curve], title, " ".join(legend), key="score", last_is_large=True
    )


def _risk_figure(side: Study, calibration: list[Chart], decision_curve: list[Chart]) -> Display:
    observed = (
        "Observed against predicted risk, in groups of equal size and as a smooth curve, with 95% confidence "
        "intervals. Bars show the distribution of the predictions, and a dashed upright line marks a cutoff."
    )
    if not decision_curve:
        return Display(calibration, f"Calibration{in_set(side)}", observed, key="calibration")
    benefit = f"Net benefit at each threshold probability{words.at_stated(side.analysis.prevalence)}."
    title = f"Calibration and decision curve{in_set(side)}"
    return Display([*calibration, *decision_curve], title, f"(A) {observed} (B) {benefit}", key="calibration")
