"""The rule at another prevalence, and the checks of a score that is a probability."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.study import Study

PER_THOUSAND = {
    "alarms": ("tp", "fp"),
    "equivocal": ("equivocal_events", "equivocal_non_events"),
}


@dataclass(frozen=True)
class AtPrevalence:
    """`per_thousand` has each cell of the matrix, and PER_THOUSAND's sums. `sample` is at the sample's own."""

    prevalence: float
    ppv: m.Estimate
    npv: m.Estimate
    per_thousand: dict[str, float]
    average_precision: m.Estimate
    sample: "AtPrevalence | None" = None


def per_thousand(matrix: m.Matrix, prevalence: float) -> dict[str, float]:
    cells = m.per_thousand(matrix, prevalence)
    return cells | {name: sum(cells[cell] for cell in parts) for name, parts in PER_THOUSAND.items()}


def at_prevalence(study: Study) -> AtPrevalence:
    counts, matrix = study.counts, study.matrix
    own, stated = counts.prevalence, study.analysis.prevalence or counts.prevalence
    values = (m.MEASURES[key](matrix) for key in ("ppv", "npv"))
    sample = AtPrevalence(own, next(values), next(values), per_thousand(matrix, own), study.areas.average_precision)
    moved, precision = m.at_prevalence(matrix, stated), m.Estimate(study.recall(m.average_precision, counts, stated))
    return AtPrevalence(stated, moved.ppv, moved.npv, per_thousand(matrix, stated), precision, sample)


def calibration(study: Study) -> m.Calibration:
    return study.recall(m.calibration, study.counts, study.cases.risk_scale or 1)


@dataclass(frozen=True)
class OtherCurves:
    cost_curve: dict[str, m.Floats]
    concentrated_auc: float


def other_curves(study: Study) -> OtherCurves:
    xs, costs = study.recall(m.cost_curve, study.counts)
    return OtherCurves({"x": xs, "cost": costs}, study.recall(m.concentrated_auc, study.counts))
