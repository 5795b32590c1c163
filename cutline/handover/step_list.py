"""The steps in which a rule is worked out, and the comparison of a value that Cutline rounds."""

import numpy as np

from cutline.study.scores.arithmetic import rounded

from .expressions import Comparison, Expression, Sign, Step, applied, combined, depth_of

_WIDEST_MARGIN = 1e-10  # of a number: more than rounding to 12 digits can move it
_HALVINGS = 24  # from that down to neighbouring floats
_MOST_DIGITS = 17


class StepList:
    """Steps in the order in which they were added. No expression is worked out twice."""

    def __init__(self) -> None:
        self._steps: dict[Expression, Step] = {}

    @property
    def steps(self) -> list[Step]:
        """Every step, each after those that it needs."""
        return list(self._steps.values())

    def add(self, title: str, expression: Expression) -> Step:
        """The step that works an expression out."""
        if isinstance(expression, Step):
            return expression
        if expression not in self._steps:
            self._steps[expression] = Step(title, expression, depth_of(expression) + 1)
        return self._steps[expression]

    def held(self, title: str, expression: Expression) -> Expression:
        """An expression in a form that is short enough to repeat: a number as it is, and all else as a step."""
        return expression if isinstance(expression, float) else self.add(title, expression)


def compared_once_rounded(value: Expression, sign: Sign, edge: float) -> Expression:
    """The comparison that a value would give after Cutline's rounding, made by moving the edge instead.

    Rounding takes several steps in SQL, and databases differ in it.
    """
    if sign == "=":
        return applied("and", compared_once_rounded(value, ">=", edge), compared_once_rounded(value, "<=", edge))
    is_lower_end = sign in (">=", "<")
    margin = _margin_below(edge) if is_lower_end else _margin_below(-edge)
    if not margin:
        return Comparison(value, sign, edge)
    return Comparison(value, sign, combined(edge, "-" if is_lower_end else "+", margin))


def _margin_below(edge: float) -> float:
    """The shortest number that, taken from an edge, gives the least float which rounds to the edge or above.

    >>> _margin_below(0.25), _margin_below(0.0)
    (5e-13, 0.0)
    """
    under = edge - _WIDEST_MARGIN * abs(edge)
    least = edge + _WIDEST_MARGIN * abs(edge)
    with np.errstate(all="ignore"):
        for _ in range(_HALVINGS):
            middle = under / 2 + least / 2
            if rounded(np.array(middle)) >= edge:
                least = middle
            else:
                under = middle
    margins = (float(f"{edge - least:.{digits}g}") for digits in range(1, _MOST_DIGITS + 1))
    return next(margin for margin in margins if edge - margin == least)
