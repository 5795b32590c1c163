"""Python's own formulas, written out as data for the browser to run during a drag.

A function is called with symbols in place of its numbers, and they record the arithmetic done on them. At each `if` on
a symbol, it is called again for the other branch. So a measure is defined once, and `static/formula_runner.js` knows
none. Such a function may use + - * / **, comparisons, `abs`, `min`, `max` and `math.floor`, and may format its numbers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from cutline import metrics as m

MOST_PATHS = 5000
_CELLS = tuple(field.name for field in fields(m.Matrix))
_MARK = "\ue000"  # a private-use character, which stands on each side of a step's place in formatted text
_GROUPED_THOUSANDS = re.compile(r",(?:\.(?P<decimals>\d)f)?")


@dataclass(frozen=True)
class Recording:
    """A function as data. Each of the `steps` is an operation and its operands, which name earlier steps by place.

    `tree` is a result, or else a list of a step to test, the tree if that is true, and the tree if it is not.
    """

    steps: list[tuple[object, ...]]
    tree: object


class _Recorder:
    """Follows every path through a function. The paths share their `steps`, so that none is written twice."""

    def __init__(self, function: Callable[..., object], inputs: tuple[str, ...]) -> None:
        self.steps: dict[tuple[object, ...], int] = {}
        self._function = function
        self._cells: dict[str, Any] = {cell: self.step("input", cell) for cell in _CELLS}
        self._inputs = [self.step("input", name) for name in inputs]
        self._paths = 0
        self._plan: list[bool] = []
        self._answers: dict[int, bool] = {}

    def step(self, *step: object) -> "_Symbol":
        """The symbol for an operation's result."""
        return _Symbol(self, self.steps.setdefault(step, len(self.steps)))

    def place(self, value: Any) -> int:
        """The place of the step that gives a symbol or a plain number."""
        if isinstance(value, _Symbol):
            return value.place
        return self.step("number", float(value)).place

    def answer(self, place: int) -> bool:
        """The branch to take at a test: as before on this path, or else as planned, or else the true one."""
        depth = len(self._answers)
        planned = self._plan[depth] if depth < len(self._plan) else True
        return self._answers.setdefault(place, planned)

    def tree(self, plan: list[bool]) -> object:
        """The results of all the paths whose first tests are answered as in the `plan`."""
        tree = self._follow(plan)
        tests = list(self._answers)
        answers = list(self._answers.values())
        for depth in reversed(range(len(plan), len(tests))):
            if_false = self.tree([*answers[:depth], False])
            if if_false != tree:
                tree = [tests[depth], tree, if_false]
        return tree

    def _follow(self, plan: list[bool]) -> object:
        """The result of one path."""
        self._paths += 1
        assert self._paths < MOST_PATHS, "the function has too many branches: split it"
        self._plan = plan
        self._answers = {}
        try:
            return self._leaf(self._function(m.Matrix(**self._cells), *self._inputs))
        except ZeroDivisionError:  # on a path that no real numbers take
            return {}

    def _leaf(self, result: Any) -> dict[str, Any]:
        """A function's result, with the place of a step for each number in it."""
        if isinstance(result, str):
            pieces = result.split(_MARK)
            return {"words": [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]}
        if isinstance(result, m.Matrix):
            return {"numbers": self._places(vars(result))}
        if isinstance(result, dict):
            return {"numbers": self._places(result)}

        estimate = result if isinstance(result, m.Estimate) else m.Estimate(result)
        leaf: dict[str, Any] = self._places({"value": estimate.value, "low": estimate.low, "high": estimate.high})
        if estimate.fraction:
            leaf["fraction"] = [self.place(count) for count in estimate.fraction]
        if estimate.note:
            leaf["note"] = estimate.note
        return leaf

    def _places(self, numbers: dict[str, Any]) -> dict[str, int]:
        return {name: self.place(number) for name, number in numbers.items() if number is not None}


def _operator(sign: str, swapped: bool = False) -> Callable[["_Symbol", Any], "_Symbol"]:
    """The method that records an operator. Where it is `swapped`, the symbol is the right operand."""

    def apply(symbol: "_Symbol", other: Any) -> "_Symbol":
        other_place = symbol.recorder.place(other)
        if swapped:
            return symbol.recorder.step(sign, other_place, symbol.place)
        return symbol.recorder.step(sign, symbol.place, other_place)

    return apply


class _Symbol:
    """Stands for the result of one step, and records whatever is done with it as a further step."""

    def __init__(self, recorder: _Recorder, place: int) -> None:
        self.recorder = recorder
        self.place = place

    __add__ = _operator("+")
    __sub__ = _operator("-")
    __mul__ = _operator("*")
    __truediv__ = _operator("/")
    __pow__ = _operator("^")
    __radd__ = _operator("+", swapped=True)
    __rsub__ = _operator("-", swapped=True)
    __rmul__ = _operator("*", swapped=True)
    __rtruediv__ = _operator("/", swapped=True)
    __lt__ = _operator("<")
    __le__ = _operator("<=")
    __gt__ = _operator("<", swapped=True)
    __ge__ = _operator("<=", swapped=True)
    __eq__ = _operator("==")  # type: ignore[assignment]
    __ne__ = _operator("!=")  # type: ignore[assignment]

    def __neg__(self) -> "_Symbol":
        return self.recorder.step("-", self.recorder.place(0), self.place)

    def __abs__(self) -> "_Symbol":
        return self.recorder.step("abs", self.place)

    def __floor__(self) -> "_Symbol":
        return self.recorder.step("floor", self.place)

    def __bool__(self) -> bool:
        return self.recorder.answer(self.place)

    def __format__(self, spec: str) -> str:
        if not spec:  # an input that is words already
            return f"{_MARK}{self.place}{_MARK}"
        grouped = _GROUPED_THOUSANDS.fullmatch(spec)
        assert grouped, "only a number with grouped thousands can be formatted"
        return format(self.recorder.step("text", self.place, int(grouped["decimals"] or 0)))


def record(function: Callable[..., object], *inputs: str) -> Recording:
    """Write out a function of a matrix and of any further `inputs`, which the browser supplies by these names.

    The function gives an estimate, a number, None, words, a matrix or a dictionary of numbers.

    >>> recording = record(lambda matrix, cost: matrix.fp * cost, "cost")
    >>> recording.steps[recording.tree["value"]]
    ('*', 1, 6)
    """
    recorder = _Recorder(function, inputs)
    tree = recorder.tree([])
    return Recording(list(recorder.steps), tree)


@lru_cache(256)
def record_once(function: Callable[..., object], *inputs: str) -> Recording:
    """Record a function, and keep the recording for every visitor. The function must hold no visitor's numbers."""
    return record(function, *inputs)
