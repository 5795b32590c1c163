"""Results as plain data: what the command line prints as JSON, and what the library returns."""

from collections.abc import Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.check import other_curves
from cutline.analyses.choose import band_experiment
from cutline.analyses.choose.goal_views import goal_view as chosen
from cutline.analyses.choose.stability import stability_view as chosen_again
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers.ranking_views import findings, ranking_view
from cutline.analyses.performance.performance_views import performance_view
from cutline.document.blocks import Section
from cutline.study import Study
from cutline.study.flat_rule import flat_rule
from cutline.study.screening import unscored

Json = dict[str, Any]
# Comparing is a command of its own.
EVALUATED = tuple(part for part in catalogue.USUAL_PARTS if part != "comparison")


def plain(value: object) -> Any:
    """The one conversion to what JSON can hold. An estimate becomes its value, its bounds and any note. A field that is
    hidden from `repr` is for drawing only, and one that still has its default of None was not asked for.
    """
    if isinstance(value, m.Estimate):
        bounded = {"value": value.value, "low": value.low, "high": value.high}
        return plain(bounded | ({"note": value.note} if value.note else {}))
    if isinstance(value, m.Rule):
        return flat_rule(value)
    if is_dataclass(value):
        held = ((field, getattr(value, field.name)) for field in fields(value) if field.repr)
        return {field.name: plain(item) for field, item in held if not (item is None and field.default is None)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def cautions(sections: Iterable[Section]) -> list[str]:
    return list(dict.fromkeys(text for section in sections for text in section.cautions))


def evaluate(study: Study, intervals: bool = False, parts: Collection[str] = EVALUATED) -> Json:
    """Every number for the current score and rule, and all that the pages warn of. `intervals` adds the bootstrap's."""
    study = replace(study, resampled=intervals)
    views = catalogue.applying(study, "evaluate", parts)
    keyed = {view.key: view.of(study) for view in views if view.key and not view.refusal(study)}
    warned = cautions(catalogue.sections(study, "evaluate", parts))
    return dict(plain(performance_view.of(study)) | plain(keyed) | {"cautions": warned})


def choice(study: Study, goal: str) -> Json:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return dict(plain(chosen.of(study.with_goal(goal))))


def stability(study: Study) -> Json:
    return dict(plain(chosen_again.of(study)))


def sweep(study: Study) -> list[Json]:
    """Kuhn's experiment, around the middle of the current rule."""
    return list(plain(band_experiment.band_experiment_view.of(study)))


def further(study: Study) -> Json:
    """The cost curve, and the area under the concentrated ROC curve."""
    return dict(plain(other_curves.cost_curve_view.of(study)))


def screen(data: Any, outcome: str = "", **options: Any) -> Json:
    """Every usable column ranked: those of a study, or of a file or data frame with the keywords of `load`."""
    found = ranking_view.of(data if isinstance(data, Study) else unscored(data, outcome, **options))
    return dict(plain(found) | {"cautions": [note.text for note in findings(found) if note.tone == "caution"]})


def compare(study: Study, intervals: bool = False) -> Json:
    """The compared scores on the cases that have them all. `intervals` adds the paired bootstrap."""
    study = replace(study, resampled=intervals)
    found = plain(comparison_views.areas_view.of(study))
    return dict(found | {"cautions": cautions([rows_view(study), comparison_views.areas_view(study)])})
