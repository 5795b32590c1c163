"""Each of the library's results, with the tables that display it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from cutline import words
from cutline.report import disclosure, json_results, privacy
from cutline.sections import band_experiment, catalogue, comparison, other_curves, subgroups
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Section
from cutline.sections.choice import choice as chosen
from cutline.sections.performance import performance
from cutline.sections.ranking import ranking
from cutline.sections.stability import stability as chosen_again
from cutline.sections.validation import validation
from cutline.sections.view import View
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
        parts = [part for part in parts if part != subgroups.subgroups.part]
    area = words.with_interval(performance.of(study).curve["auc"], words.three)
    line = f"{study.names.rule(study.rule)}. {_about(study)}; AUC {area}"
    folded = (accounting, performance) if brief else (accounting,)
    first = [view(safe) for view in json_results.opening_views(safe) if view not in folded]
    rest = catalogue.sections(safe, parts)
    judged = [section for section in rest if section.title == validation.title]
    others = [section for section in rest if section.title != validation.title]
    return _shown(found, line, first + judged, [*[performance(safe)] * brief, *others, accounting(safe)])


def choice(study: Study, goal: str) -> Result:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return _viewed(json_results.choice(study, goal), study.with_goal(goal), chosen)


def stability(study: Study, goal: str) -> Result:
    """How the rule for a goal varies over resamples, and what to expect of it in new patients."""
    return _viewed(json_results.stability(study, goal), study.with_goal(goal), chosen_again)


def sweep(study: Study) -> Results:
    """Kuhn's experiment, around the middle of the current rule."""
    view, result = band_experiment.experiment, Results(json_results.sweep(study))
    result.show(f"{view.title}: {_about(study)}", [view(privacy.withheld(study))])
    return result


def further(study: Study) -> Result:
    """The cost curve, and the area under the concentrated ROC curve."""
    return _viewed(json_results.further(study), study, other_curves.cost_curve, other_curves.concentrated_roc)


def comparing(study: Study, intervals: bool) -> Result:
    found, safe = json_results.compare(study, intervals), privacy.withheld(replace(study, resampled=intervals))
    line = f"Comparison of {words.listed(study.analysis.compared)}"
    return _shown(found, line, [comparison.areas(safe), comparison.at_their_rules(safe)], [accounting(safe)])


def screening(study: Study) -> Result:
    found = json_results.screen(study)
    return _shown(found, f"{words.counted(len(found['ranking']), 'marker')} ranked", [ranking(privacy.withheld(study))])
