"""Each of the library's results, with the tables that display it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from cutline import words
from cutline.analyses import catalogue
from cutline.analyses.check import other_curves, subgroup_views
from cutline.analyses.choose import band_experiment
from cutline.analyses.choose.goal_views import goal_view as chosen
from cutline.analyses.choose.stability import stability_view as chosen_again
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.analyses.performance.performance_views import performance_view
from cutline.document.blocks import Section
from cutline.document.view import View
from cutline.report import disclosure, json_results, privacy
from cutline.study import Study

from .result_display import Result, Results


def _shown(found: json_results.Json, line: str, sections: list[Section], folded: Sequence[Section] = ()) -> Result:
    result, cautions = Result(found), len(found.get("cautions", ()))
    result.show(line + f"; {words.counted(cautions, 'caution')}" * bool(cautions), sections, folded)
    return result


def _viewed(found: json_results.Json, study: Study, *views: View[Any]) -> Result:
    safe = privacy.withheld(study)
    return _shown(found, f"{views[0].title}: {_about(study)}", [view(safe) for view in views])


def _about(study: Study) -> str:
    counts = study.counts
    return f"{words.counted(counts.rows, 'case')}, {counts.event_rows:,} with {study.names.event}"


def evaluation(
    study: Study, intervals: bool = False, parts: Collection[str] = json_results.EVALUATED, brief: bool = False
) -> Result:
    found, study = json_results.evaluate(study, intervals, parts), replace(study, resampled=intervals)
    safe, group = privacy.withheld(study), study.analysis.group
    if group and disclosure.subgroups_identify(study, group):
        parts = [part for part in parts if part != subgroup_views.subgroups_view.part]
    area = words.with_interval(performance_view.of(study).curve["auc"], words.three)
    line = f"{study.names.rule(study.rule)}. {_about(study)}; AUC {area}"
    headlines = {view.name for view in catalogue.VIEWS if view.is_headline}
    if brief:
        headlines.remove(performance_view.name)
    sections = catalogue.sections(safe, "evaluate", parts)
    unfolded = [section for section in sections if section.name in headlines]
    folded = [section for section in sections if section.name not in headlines]
    folded.sort(key=lambda section: section.name == rows_view.name)  # the account of the rows comes last
    return _shown(found, line, unfolded, folded)


def choice(study: Study, goal: str) -> Result:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return _viewed(json_results.choice(study, goal), study.with_goal(goal), chosen)


def stability(study: Study, goal: str = "") -> Result:
    """How the study's rule, or the one for a `goal`, varies over resamples, and what to expect of it in new patients.

    The rule keeps any groups and second test that it has.
    """
    if goal:
        study = study.with_compound_goal(goal) if study.rule.columns else study.with_goal(goal)
    return _viewed(json_results.stability(study), study, chosen_again)


def sweep(study: Study) -> Results:
    """Kuhn's experiment, around the middle of the current rule."""
    view, result = band_experiment.band_experiment_view, Results(json_results.sweep(study))
    result.show(f"{view.title}: {_about(study)}", [view(privacy.withheld(study))])
    return result


def further(study: Study) -> Result:
    """The cost curve, and the area under the concentrated ROC curve."""
    return _viewed(json_results.further(study), study, other_curves.cost_curve_view, other_curves.concentrated_roc_view)


def comparing(study: Study, intervals: bool) -> Result:
    found, safe = json_results.compare(study, intervals), privacy.withheld(replace(study, resampled=intervals))
    line = f"Comparison of {words.listed(study.analysis.compared)}"
    return _shown(
        found, line, [comparison_views.areas_view(safe), comparison_views.at_their_rules_view(safe)], [rows_view(safe)]
    )


def screening(study: Study) -> Result:
    found = json_results.screen(study)
    return _shown(
        found, f"{words.counted(len(found['ranking']), 'marker')} ranked", [ranking_view(privacy.withheld(study))]
    )
