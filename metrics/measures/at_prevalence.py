"""The same rule where the event is more or less common. Each class is reweighted whole, equivocals included.

The browser replays records of these functions during a drag, so they must keep to plain arithmetic.
"""

from dataclasses import dataclass

from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..errors import InputError
from .definitions import MEASURES
from .estimate import Estimate, undefined

_LEAST_PREVALENCE = 1e-9


@dataclass(frozen=True)
class AtPrevalence:
    """What a rule does at a stated prevalence. `per_thousand` holds each cell of the matrix, for 1,000 people."""

    ppv: Estimate
    npv: Estimate
    per_thousand: dict[str, float]


def check_prevalence(prevalence: float) -> None:
    """Refuse a stated prevalence that is not between 0 and 1."""
    if not _LEAST_PREVALENCE <= prevalence < 1:
        raise InputError(f"A prevalence must lie between 0 and 1, such as 0.03 for 3%, not {prevalence:g}.")


def at_prevalence(matrix: Matrix, prevalence: float) -> AtPrevalence:
    """A matrix's predictive values, and its cells per thousand, at a stated prevalence."""
    check_prevalence(prevalence)
    return AtPrevalence(
        ppv=ppv_at(matrix, prevalence),
        npv=npv_at(matrix, prevalence),
        per_thousand=per_thousand(matrix, prevalence),
    )


def ppv_at(matrix: Matrix, prevalence: float) -> Estimate:
    """The PPV at a stated prevalence, with the interval of the positive likelihood ratio carried over."""
    return risk_after(MEASURES["lr_positive"](matrix), prevalence, "no positive calls")


def npv_at(matrix: Matrix, prevalence: float) -> Estimate:
    """The NPV at a stated prevalence, with the interval of the negative likelihood ratio carried over."""
    risk = risk_after(MEASURES["lr_negative"](matrix), prevalence, "no negative calls")
    return Estimate(_complement(risk.value), low=_complement(risk.high), high=_complement(risk.low), note=risk.note)


def _complement(probability: float | None) -> float | None:
    return None if probability is None else 1 - probability


def per_thousand(matrix: Matrix, prevalence: float) -> dict[str, float]:
    """Each cell of a matrix, by its name, for 1,000 people with this prevalence."""
    cells = {}
    for class_cells, class_share in ((EVENTS, prevalence), (NON_EVENTS, 1 - prevalence)):
        for cell in class_cells:
            cells[cell] = 1000 * class_share * getattr(matrix, cell) / matrix.total(class_cells)
    return cells


def risk_after(ratio: Estimate, prevalence: float, empty: str) -> Estimate:
    """The probability of the event after a call with this likelihood ratio. `empty` says why if it is undefined."""
    if ratio.value is None and ratio.low is None:
        return undefined(empty)
    return Estimate(
        value=_bayes_rule(ratio.value, prevalence),
        low=_bayes_rule(ratio.low, prevalence),
        high=_bayes_rule(ratio.high, prevalence),
    )


def _bayes_rule(ratio: float | None, prevalence: float) -> float:
    """The probability after a likelihood ratio. None stands for an infinite ratio."""
    if ratio is None:
        return 1.0
    return ratio * prevalence / (ratio * prevalence + 1 - prevalence)
