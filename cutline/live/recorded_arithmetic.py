"""Python's own formulas, written out as data for the browser to run during a drag.

A function is called with stand-ins for its numbers, which record the arithmetic done on them. At each `if` on a
stand-in, it is called again for the other branch. So a measure is defined once, and `static/formulas.js` knows none.
Such a function may use + - * / **, comparisons, `abs`, `min`, `max` and `math.floor`, and may format its numbers.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cutline import metrics as m

CELLS = ("tp", "fp", "fn", "tn", "equivocal_events", "equivocal_non_events")
MOST_PATHS = 5000
_FORMATTED = re.compile("\ue000([^\ue000]*)\ue000")


class _Run:
    """One path through a function. `steps` are shared by all its paths, so that none is written twice."""

    def __init__(self) -> None:
        self.steps: dict[tuple[object, ...], int] = {}
        self.plan: list[bool] = []
        self.taken: dict[int, bool] = {}

    def step(self, *step: object) -> "_StandIn":
        return _StandIn(self, self.steps.setdefault(step, len(self.steps)))

    def place(self, value: Any) -> int:
        return (value if isinstance(value, _StandIn) else self.step("number", float(value))).place


def _operator(name: str, swap: bool = False) -> Callable[["_StandIn", Any], "_StandIn"]:
    def apply(self: "_StandIn", other: Any) -> "_StandIn":
        return self.run.step(name, *(self.place, self.run.place(other))[:: -1 if swap else 1])

    return apply


class _StandIn:
    def __init__(self, run: _Run, place: int) -> None:
        self.run, self.place = run, place

    __add__, __sub__, __mul__, __truediv__, __pow__ = map(_operator, "+-*/^")
    __radd__, __rsub__, __rmul__, __rtruediv__ = (_operator(name, swap=True) for name in "+-*/")
    __lt__, __le__, __eq__, __ne__ = map(_operator, ("<", "<=", "==", "!="))  # type: ignore[assignment]
    __gt__, __ge__ = _operator("<", swap=True), _operator("<=", swap=True)

    def __neg__(self) -> "_StandIn":
        return self.run.step("-", self.run.place(0), self.place)

    def __abs__(self) -> "_StandIn":
        return self.run.step("abs", self.place)

    def __floor__(self) -> "_StandIn":
        return self.run.step("floor", self.place)

    def __bool__(self) -> bool:
        taken, plan = self.run.taken, self.run.plan
        return taken.setdefault(self.place, len(taken) >= len(plan) or plan[len(taken)])

    def __format__(self, spec: str) -> str:
        if not spec:  # an input that is words already
            return f"\ue000{self.place}\ue000"
        places = re.fullmatch(r",(?:\.(\d)f)?", spec)
        assert places, "only a number with grouped thousands can be formatted"
        return f"\ue000{self.run.step('text', self.place, int(places[1] or 0)).place}\ue000"


def _leaf(run: _Run, found: Any) -> dict[str, Any]:
    if isinstance(found, str):
        return {"words": [int(part) if at % 2 else part for at, part in enumerate(_FORMATTED.split(found))]}
    estimate = found if isinstance(found, m.Estimate) else m.Estimate(found)
    numbers = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
    leaf: dict[str, Any] = {name: run.place(number) for name, number in numbers.items() if number is not None}
    leaf |= {"fraction": list(map(run.place, estimate.fraction))} if estimate.fraction else {}
    return leaf | ({"note": estimate.note} if estimate.note else {})


@lru_cache(256)
def formula(function: Callable[[m.Matrix], object]) -> dict[str, Any]:
    """For a function that is the same for every visitor."""
    return traced(lambda matrix, *_: function(matrix))


def traced(function: Callable[..., object], more: tuple[str, ...] = ("low", "high")) -> dict[str, Any]:
    """A function of a matrix and `more` numbers, such as a rule's edges, which gives an estimate, a number or words.

    `steps` is its arithmetic, each step naming earlier ones by place. `tree` is a result, or [step, then, else].
    """
    run, paths = _Run(), 0
    inputs: list[Any] = [run.step("input", name) for name in (*CELLS, *more)]

    def branch(plan: list[bool]) -> object:
        nonlocal paths
        paths += 1
        assert paths < MOST_PATHS, "the function has too many branches: split it"
        run.plan, run.taken = plan, {}
        try:
            tree: object = _leaf(run, function(m.Matrix(*inputs[:6]), *inputs[6:]))
        except ZeroDivisionError:  # on a path that no real numbers take
            tree = {}
        taken = list(run.taken.items())
        for depth in reversed(range(len(plan), len(taken))):
            other = branch([*(way for _, way in taken[:depth]), False])
            tree = tree if other == tree else [taken[depth][0], tree, other]
        return tree

    tree = branch([])
    return {"steps": list(run.steps), "tree": tree}
