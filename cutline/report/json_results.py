"""Results as plain data: what the command line prints as JSON, and what the library returns."""

from collections.abc import Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from cutline import metrics as m
from cutline.sections import band_experiment, catalogue, comparison, other_curves
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Section
from cutline.sections.choice import choice as chosen
from cutline.sections.performance import performance, reported
from cutline.sections.pins import pins
from cutline.sections.ranking import findings, ranking
from cutline.sections.stability import stability as chosen_again
from cutline.sections.view import View
from cutline.study import Study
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


def opening_views(study: Study) -> list[View[Any]]:
    """What an evaluation always begins with."""
    return [
        accounting,
        *[chosen] * bool(study.standing.goal and not study.rule.is_compound),
        reported,
        performance,
        *[pins] * bool(study.analysis.pins),
    ]


def evaluate(study: Study, intervals: bool = False, parts: Collection[str] = EVALUATED) -> Json:
    """Every number for the current score and rule, and all that the pages warn of. `intervals` adds the bootstrap's."""
    study = replace(study, resampled=intervals)
    first, views = opening_views(study), catalogue.applying(study, parts)
    keyed = {view.key: view.of(study) for view in (*first, *views) if view.key and not view.refusal(study)}
    warned = cautions([*(view(study) for view in first), *catalogue.sections(study, parts)])
    return dict(plain(performance.of(study)) | plain(keyed) | {"cautions": warned})


def choice(study: Study, goal: str) -> Json:
    """What a goal comes to: its status, any tied rules or trade-offs, and the cutoffs that split the cases alike."""
    return dict(plain(chosen.of(study.with_goal(goal))))


def stability(study: Study, goal: str) -> Json:
    return dict(plain(chosen_again.of(study.with_goal(goal))))


def sweep(study: Study) -> list[Json]:
    """Kuhn's experiment, around the middle of the current rule."""
    return list(plain(band_experiment.experiment.of(study)))


def further(study: Study) -> Json:
    """The cost curve, and the area under the concentrated ROC curve."""
    return dict(plain(other_curves.cost_curve.of(study)))


def screen(data: Any, outcome: str = "", **options: Any) -> Json:
    """Every usable column ranked: those of a study, or of a file or data frame with the keywords of `load`."""
    found = ranking.of(data if isinstance(data, Study) else unscored(data, outcome, **options))
    return dict(plain(found) | {"cautions": [note.text for note in findings(found) if note.tone == "caution"]})


def compare(study: Study, intervals: bool = False) -> Json:
    """The compared scores on the cases that have them all. `intervals` adds the paired bootstrap."""
    study = replace(study, resampled=intervals)
    found = plain(comparison.areas.of(study))
    return dict(found | {"cautions": cautions([accounting(study), comparison.areas(study)])})
