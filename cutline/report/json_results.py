"""Results as plain data: what the command line prints as JSON, and what the library returns."""

from collections.abc import Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from types import NoneType
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.analyses.check import other_curves
from cutline.analyses.choose import band_experiment
from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.choose.stability import stability_view
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers.ranking_views import findings, ranking_view
from cutline.analyses.performance.performance_numbers import AtRule
from cutline.analyses.performance.performance_views import performance_view
from cutline.document.blocks import Section
from cutline.document.view import View
from cutline.study import Study
from cutline.study.flat_rule import flat_rule
from cutline.study.screening import study_for_ranking

Json = dict[str, Any]
# What a measure's key holds. A group or a score that happens to have such a name holds more.
_FIGURE = (m.Estimate, m.Optimism, float, int, NoneType)
# Comparing is a command of its own.
EVALUATED_PARTS = tuple(part for part in catalogue.USUAL_PARTS if part != "comparison")


def _shown_fields(result: Any) -> Json:
    """A dataclass's fields, but for those that are for drawing only and those that were not asked for.

    The former are hidden from `repr`, and the latter still have their default of None.
    """
    shown = {}
    for field in fields(result):
        if not field.repr:
            continue
        value = getattr(result, field.name)
        if value is not None or field.default is not None:
            shown[field.name] = value
    return shown


def as_json(value: object, left_out: Collection[str] = ()) -> Any:
    """Any result as what JSON can hold, without the measures whose keys are `left_out`.

    An estimate becomes its value, its bounds and any note.
    """
    if isinstance(value, m.Estimate):
        estimate: Json = {"value": value.value, "low": value.low, "high": value.high}
        if value.note:
            estimate["note"] = value.note
        return as_json(estimate)
    if isinstance(value, m.Rule):
        return flat_rule(value)
    if isinstance(value, AtRule) and value.p is not None:
        return as_json(_shown_fields(value) | {"curve": {**value.curve, "p": value.p}}, left_out)
    if is_dataclass(value):
        return as_json(_shown_fields(value), left_out)
    if isinstance(value, dict):
        shown = {key: item for key, item in value.items() if key not in left_out or not isinstance(item, _FIGURE)}
        return {key: as_json(item, left_out) for key, item in shown.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, left_out) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value


def _offered(study: Study, result: object) -> Any:
    """A study's result as JSON, with only the measures that are on offer."""
    return as_json(result, study.vocabulary.terms.left_out)


def _headed(study: Study, result: object) -> Json:
    """A whole result as JSON. With a comparator, its name comes first, and says what the shares are."""
    comparator = {"comparator": study.analysis.comparator} if study.analysis.comparator else {}
    return {**comparator, **_offered(study, result)}


def cautions(sections: Iterable[Section]) -> list[str]:
    """The different cautions in these sections, in their order."""
    return list(dict.fromkeys(text for section in sections for text in section.cautions))


def evaluate(study: Study, intervals: bool = False, parts: Collection[str] = EVALUATED_PARTS) -> Json:
    """Every number for the current score and rule, and all that the pages warn of. `intervals` adds the bootstrap's."""
    study = replace(study, resampled=intervals)
    views = catalogue.applying(study, "evaluate", parts)
    results = {**_headed(study, performance_view.of(study)), **_by_key(study, views)}
    repeated = catalogue.repeated_in_validation(study, "evaluate", parts)
    if repeated and "validation" in results:
        results["validation"] |= _by_key(study.in_validation, repeated)
    warnings = cautions(catalogue.sections(study, "evaluate", parts))
    return {**results, "cautions": warnings}


def _by_key(study: Study, views: Iterable[View[Any]]) -> Json:
    results: Json = {}
    for view in views:
        if view.key and not view.refusal(study):
            results |= {view.key: view.of(study), **view.more_results(study)}
    return dict(_offered(study, results))


def choice(study: Study, goal: str) -> Json:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return _headed(study, goal_view.of(study.with_goal(goal)))


def stability(study: Study) -> Json:
    """How the rule varies when its goal is met again in each resample."""
    return _headed(study, stability_view.of(study))


def sweep(study: Study) -> list[Json]:
    """Kuhn's experiment, around the middle of the current rule."""
    return list(as_json(band_experiment.band_experiment_view.of(study)))


def further(study: Study) -> Json:
    """The cost curve, and the area under the concentrated ROC curve."""
    view = other_curves.cost_curve_view
    if not view.is_offered(study):
        raise m.InputError(view.needs(study))
    return dict(as_json(view.of(study)))


def screen(data: Any, outcome: str = "", **options: Any) -> Json:
    """Every usable column ranked: those of a study, or of a file or data frame with the keywords of `load`."""
    study = data if isinstance(data, Study) else study_for_ranking(data, outcome, **options)
    ranking = ranking_view.of(study)
    return {**_headed(study, ranking), "cautions": [note.text for note in findings(ranking) if note.tone == "caution"]}


def compare(study: Study, intervals: bool = False) -> Json:
    """The compared scores on the cases that have them all. `intervals` adds the paired bootstrap."""
    study = replace(study, resampled=intervals)
    view = comparison_views.areas_view
    results = _headed(study, view.of(study))
    sections = [rows_view(study), view(study)]
    if study.alerts:
        results["same_alerts"] = as_json(same_alerts_view.of(study))
    is_repeated = view in catalogue.repeated_in_validation(study, "compare", catalogue.PARTS)
    if is_repeated and not view.refusal(study.in_validation):
        results["validation"] = _offered(study, view.of(study.in_validation))
        sections.append(view(study.in_validation))
    return {**results, "cautions": cautions(sections)}
