"""Each of the library's results, with the tables that display it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from cutline import words
from cutline.analyses import catalogue
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.analyses.check import other_curves
from cutline.analyses.choose import band_experiment
from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.choose.stability import stability_view
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.analyses.performance.performance_views import performance_view
from cutline.document.blocks import Section
from cutline.document.view import View
from cutline.report import disclosure, json_results, privacy
from cutline.study import Study

from .result_display import Result, ResultList


def evaluation_result(
    study: Study, intervals: bool = False, parts: Collection[str] = json_results.EVALUATED_PARTS, brief: bool = False
) -> Result:
    """Every number of a study, in these `parts`. If it is `brief`, its performance tables display folded."""
    numbers = json_results.evaluate(study, intervals, parts)
    study = replace(study, resampled=intervals)
    area = words.with_interval(performance_view.of(study).curve["auc"], words.three)
    summary = f"{study.names.rule(study.rule)}. {_cases_in_words(study)}; AUC {area}"

    identifying = disclosure.identifying_parts(study)
    parts = [part for part in parts if part not in identifying]
    sections = catalogue.sections(privacy.with_values_withheld(study), "evaluate", parts)
    headlines = {view.name for view in catalogue.VIEWS if view.is_headline}
    if brief:
        headlines.remove(performance_view.name)
    unfolded = [section for section in sections if section.name in headlines]
    folded = [section for section in sections if section.name not in headlines]
    folded.sort(key=lambda section: section.name == rows_view.name)  # the account of the rows comes last
    return _result(numbers, summary, unfolded, folded)


def comparison_result(study: Study, intervals: bool) -> Result:
    """The numbers of each compared score, and the differences between them."""
    numbers = json_results.compare(study, intervals)
    public = privacy.with_values_withheld(replace(study, resampled=intervals))
    views: list[View[Any]] = [same_alerts_view, comparison_views.areas_view, comparison_views.at_their_rules_view]
    return _result(
        numbers,
        summary=f"Comparison of {words.listed(study.analysis.compared)}",
        unfolded=[view(public) for view in views if not view.needs(public)],
        folded=[rows_view(public)],
    )


def ranking_result(study: Study) -> Result:
    """The ranking of every usable column, each at its cutoff."""
    numbers = json_results.screen(study)
    markers = words.counted(len(numbers["ranking"]), "marker")
    return _result(numbers, f"{markers} ranked", [ranking_view(privacy.with_values_withheld(study))])


def choice(study: Study, goal: str) -> Result:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return _result_of_views(json_results.choice(study, goal), study.with_goal(goal), [goal_view])


def stability(study: Study, goal: str = "") -> Result:
    """How the study's rule, or the one for a `goal`, varies over resamples, and what to expect of it in new patients.

    The rule keeps any groups and second test that it has.
    """
    if goal:
        study = study.with_compound_goal(goal) if study.rule.columns else study.with_goal(goal)
    return _result_of_views(json_results.stability(study), study, [stability_view])


def sweep(study: Study) -> ResultList:
    """Kuhn's experiment: the numbers of wider and wider bands around the middle of the current rule."""
    view = band_experiment.band_experiment_view
    result = ResultList(json_results.sweep(study))
    result.set_display(f"{view.title}: {_cases_in_words(study)}", [view(privacy.with_values_withheld(study))])
    return result


def further(study: Study) -> Result:
    """The cost curve, and the area under the concentrated ROC curve."""
    views: list[View[Any]] = [other_curves.cost_curve_view, other_curves.concentrated_roc_view]
    return _result_of_views(json_results.further(study), study, views)


def _result(
    numbers: json_results.Json, summary: str, unfolded: list[Section], folded: Sequence[Section] = ()
) -> Result:
    """Some numbers that display as a summary, which counts their cautions, and these sections."""
    cautions = numbers.get("cautions")
    if cautions:
        summary += f"; {words.counted(len(cautions), 'caution')}"
    result = Result(numbers)
    result.set_display(summary, unfolded, folded)
    return result


def _result_of_views(numbers: json_results.Json, study: Study, views: Sequence[View[Any]]) -> Result:
    """Some numbers that display as these views of a study, under the title of the first."""
    public = privacy.with_values_withheld(study)
    return _result(numbers, f"{views[0].title}: {_cases_in_words(study)}", [view(public) for view in views])


def _cases_in_words(study: Study) -> str:
    counts = study.counts
    noun = "stay" if study.alerts else "case"
    return f"{words.counted(counts.rows, noun)}, {counts.event_rows:,} with {study.names.event}"
