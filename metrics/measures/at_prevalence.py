"""The same rule where the event is more or less common. Each class is reweighted whole, equivocals included."""

from dataclasses import dataclass

from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..errors import InputError
from .definitions import MEASURES
from .estimate import Estimate, undefined


@dataclass(frozen=True)
class AtPrevalence:
    """`per_thousand` holds each cell of the matrix, for 1,000 people tested."""

    ppv: Estimate
    npv: Estimate
    per_thousand: dict[str, float]


def check_prevalence(prevalence: float) -> None:
    if not 1e-9 <= prevalence < 1:
        raise InputError(f"A prevalence must lie between 0 and 1, such as 0.03 for 3%, not {prevalence:g}.")


def at_prevalence(matrix: Matrix, prevalence: float) -> AtPrevalence:
    """By Bayes' rule from each zone's likelihood ratio, whose interval carries over."""
    check_prevalence(prevalence)
    return AtPrevalence(ppv_at(matrix, prevalence), npv_at(matrix, prevalence), per_thousand(matrix, prevalence))


def ppv_at(matrix: Matrix, prevalence: float) -> Estimate:
    return risk_after(MEASURES["lr_positive"](matrix), prevalence, "no positive calls")


def npv_at(matrix: Matrix, prevalence: float) -> Estimate:
    risk = risk_after(MEASURES["lr_negative"](matrix), prevalence, "no negative calls")
    value, low, high = (None if bound is None else 1 - bound for bound in (risk.value, risk.high, risk.low))
    return Estimate(value, low, high, risk.note)


def per_thousand(matrix: Matrix, prevalence: float) -> dict[str, float]:
    return {
        cell: 1000 * share * getattr(matrix, cell) / matrix.total(cells)
        for cells, share in ((EVENTS, prevalence), (NON_EVENTS, 1 - prevalence))
        for cell in cells
    }


def risk_after(ratio: Estimate, prevalence: float, empty: str) -> Estimate:
    """The probability of the event after a call with this likelihood ratio."""
    if ratio.value is None and ratio.low is None:
        return undefined(empty)
    value, low, high = (
        1.0 if lr is None else lr * prevalence / (lr * prevalence + 1 - prevalence)  # None is an infinite ratio
        for lr in (ratio.value, ratio.low, ratio.high)
    )
    return Estimate(value, low, high)
