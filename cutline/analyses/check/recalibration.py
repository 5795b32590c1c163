"""A recalibrated risk: its line, its cutoff on the original score, and the calibration before and after."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import MUTED, Figure, line
from cutline.document.citations import Sentence
from cutline.document.live_cells import follow
from cutline.document.table_cells import Cell, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.scores.recalibration import RecalibrationFit

from .calibration import CALIBRATION_NAMES, calibration, calibration_figure, calibration_points, curve_of


@dataclass(frozen=True)
class Recalibrated:
    """The line logit(true risk) = `intercept` + `slope` × logit(`original` score), and what it does in some cases.

    Attributes:
        fitted_to: "development" or "validation", for the cases that gave the line. "earlier" is for these patients as
            they were before a filter or a correction, and "other" for cases that are not at hand.
        cutoff_on_original: The original score that the rule's cutoff stands for. None for a rule with several edges.
        edges_on_original: The same for each of the rule's edges.
    """

    original: str
    intercept: float
    slope: float
    fitted_to: str
    cutoff_on_original: float | None
    edges_on_original: list[float]
    before: m.Calibration
    after: m.Calibration


def _fit(study: Study) -> RecalibrationFit:
    definition = study.analysis.recalibration(study.score.column)
    assert definition
    return study.fitted(definition)


def _original(study: Study) -> Study:
    return study.on_column(_fit(study).definition.column)


def _edges(rule: m.Rule) -> list[float]:
    parts = rule.first.parts
    return sorted({edge for part in parts for edge in part.thresholds.edges})


def recalibrated(study: Study) -> Recalibrated:
    """The line of the study's score, and its calibration beside that of the original."""
    fit = _fit(study)
    edges = [fit.original_score(edge) for edge in _edges(study.rule)]
    return Recalibrated(
        original=fit.definition.column,
        intercept=fit.definition.line.intercept,
        slope=fit.definition.line.slope,
        fitted_to=_fitted_to(study),
        cutoff_on_original=edges[0] if len(edges) == 1 else None,
        edges_on_original=edges,
        before=study.cached(m.calibration, _original(study).counts, fit.scale),
        after=calibration(study),
    )


def _fitted_to(study: Study) -> str:
    record = study.analysis.record
    fitting = record.fitting(study.score.column)
    if _fit(study).fitted_to:
        return "validation" if fitting and fitting.validation else "development"
    if fitting and not fitting.validation and record.are_same_patients(fitting.scope.data, study.analysis.source.data):
        return "earlier"
    return "other"


def _cautions(study: Study) -> list[Note]:
    """A caution if the line was fitted for another question than the present one."""
    fitting = study.analysis.record.fitting(study.score.column)
    now = study.analysis.scope
    if not fitting or (fitting.scope.outcome, fitting.scope.split, fitting.scope.horizon) == (
        now.outcome,
        now.split,
        now.horizon,
    ):
        return []
    return [
        Note(
            "The line was fitted for another outcome or horizon, so these are no true risks. Recalibrate again.",
            "caution",
        )
    ]


def _needs(study: Study) -> str:
    is_recalibrated = study.analysis.recalibration(study.score.column)
    return "" if is_recalibrated and study.cases.risk_scale else "This is for a score that was recalibrated."


def _methods(study: Study) -> Iterator[Sentence]:
    result = recalibration_view.of(study)
    what = "intercept and slope" if _fit(study).definition.with_slope else "intercept alone"
    yield (
        f"The risks of “{result.original}” were recalibrated by logistic regression on their logit ({what})",
        citations.STEYERBERG,
        f". {_where_fitted(study, result)}",
    )


@view(
    "recalibration",
    "Recalibration",
    "What does the original score really mean in these patients?",
    recalibrated,
    key="recalibration",
    at_rule=True,
    needs=_needs,
    methods=_methods,
    paragraph="score",
    rests_on="calibration",
)
def recalibration_view(study: Study, result: Recalibrated) -> list[Block]:
    """The rule on the original score, the calibration before and after, and the line."""
    rows = []
    for key, label in CALIBRATION_NAMES.items():
        rows.append(
            Row([label, *(with_interval(getattr(fit, key), words.three) for fit in (result.before, result.after))])
        )
    chart = Chart("Before and after", partial(_figure, study), 310)
    formula = f"logit(true risk) = {words.three(result.intercept)} + {words.three(result.slope)} × logit(original risk)"
    return [
        *_cautions(study),
        Note(_restated_rule(study), "lead"),
        [chart, Grid("Calibration, before and after", ["Measure", "Before", "After"], rows)],
        Note(f"The line is {formula}. It changes no ranking. {_where_fitted(study, result)}"),
    ]


def _where_fitted(study: Study, result: Recalibrated) -> str:
    if result.fitted_to == "other":
        return "It was fitted to other cases than these, and is applied unchanged."
    if result.fitted_to == "earlier":
        return "It was fitted before a change to these data, and is applied unchanged, with no cross-validation."
    cases = f"the {result.fitted_to} cases" if study.can_validate else "these cases"
    return f"It was fitted to {cases}, where it is cross-validated: each risk comes from the other nine tenths."


def _restated_rule(study: Study) -> list[Cell]:
    """Each edge as a true risk and as the original score. The outer edges of plain thresholds follow a drag."""
    fit = _fit(study)
    rule = study.rule
    edges = _edges(rule)
    parts: list[Cell] = []
    for edge in edges:
        risk = number(edge)
        score = number(fit.original_score(edge) / fit.scale)
        if not rule.by_group and edge in (edges[0], edges[-1]):
            risk = risk.following(follow(study, partial(_edge, edge == edges[0]), edges=True))
            score = score.following(follow(study, partial(_on_original, fit, edge == edges[0]), edges=True))
        parts += [
            "; " if parts else "By this line, a true risk of ",
            risk,
            " is " if parts else " is an original score of ",
            score,
        ]
    return [*parts, "."]


def _edge(is_lowest: bool, _: m.Matrix, low: float, high: float) -> float:
    return low if is_lowest else high


def _on_original(fit: RecalibrationFit, is_lowest: bool, _: m.Matrix, low: float, high: float) -> float:
    return fit.original_score(low if is_lowest else high) / fit.scale


def _figure(study: Study) -> Figure:
    before = study.cached(m.calibration_curve, _original(study).counts, _fit(study).scale)
    return calibration_figure(curve_of(study), line(*calibration_points(before), "Before", MUTED, "dash"), name="After")
