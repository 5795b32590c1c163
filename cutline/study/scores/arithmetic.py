"""Working out an expression on arrays. Only numbers, operators and a few functions can be in it: no text or code."""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval  # type: ignore[import-untyped]

from cutline.metrics import Floats, InputError

MOST_NESTED = 100
# What `evaluate` raises for a text that is no arithmetic.
NOT_ARITHMETIC = (SyntaxError, InvalidExpression, TypeError, ValueError, AttributeError, RecursionError, MemoryError)

_ROWS_AT_ONCE = 20_000  # so that a deeply nested expression holds little memory
_DIGITS = 12
_LARGEST_EXACT_POWER = 22  # of ten, in a float
AS_GOOD_AS_INFINITE = 1e290


def rounded(values: Floats) -> Floats:
    """The values to 12 significant digits, so that 0.3 / 3 is on a cutoff of 0.1 and not just under it."""
    decimals = _DIGITS - 1 - np.floor(np.log10(np.abs(values)))
    can_round = (decimals >= 0) & (decimals <= _LARGEST_EXACT_POWER)
    scale = 10.0 ** np.clip(np.nan_to_num(decimals), 0, _LARGEST_EXACT_POWER).round()
    return np.where(can_round, np.round(values * scale) / scale, values)


def _logarithm(function: np.ufunc) -> Callable[[Floats], Floats]:
    """A logarithm that is NaN at zero and below."""
    return lambda value: function(np.where(value > 0, value, np.nan))


def _comparison(function: np.ufunc) -> Callable[[Floats, Floats], Floats]:
    """A comparison of rounded values that gives 1 or 0, or NaN where either side is."""

    def compare(left: Floats, right: Floats) -> Floats:
        return np.where(np.isnan(left) | np.isnan(right), np.nan, function(rounded(left), rounded(right)))

    return compare


# NumPy's own functions would take a second argument as the place to write their result.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": _logarithm(np.log),
    "log10": _logarithm(np.log10),
    "log2": _logarithm(np.log2),
    "exp": lambda value: np.exp(value),
    "sqrt": lambda value: np.sqrt(value),
    "abs": lambda value: np.abs(value),
    "min": lambda first, second, *rest: reduce(np.minimum, (first, second, *rest)),
    "max": lambda first, second, *rest: reduce(np.maximum, (first, second, *rest)),
}
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: lambda left, right: np.divide(left, np.where(right == 0, np.nan, right)),
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: _comparison(np.less),
    ast.LtE: _comparison(np.less_equal),
    ast.Gt: _comparison(np.greater),
    ast.GtE: _comparison(np.greater_equal),
    ast.Eq: _comparison(np.equal),
}


class _Evaluator(SimpleEval):  # type: ignore[misc]
    """The library's evaluator, made fit for a sum of hundreds of terms."""

    def _eval_binop(self, node: ast.expr) -> Any:
        """Work along a chain such as a + b + c in a loop. The library would recurse once for each term."""
        chain = []
        while isinstance(node, ast.BinOp):
            chain.append(node)
            node = node.left
        value = self._eval(node)
        for step in reversed(chain):
            value = self.operators[type(step.op)](value, self._eval(step.right))
        return value


def _nesting(tree: ast.expr) -> int:
    """How many operations lie one inside another, with a chain such as a + b + c as one."""
    deepest = 0
    pending: list[tuple[ast.AST, int]] = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        deepest = max(deepest, depth)
        for child in ast.iter_child_nodes(node):
            is_chained = isinstance(node, ast.BinOp) and isinstance(child, ast.BinOp) and child is node.left
            if isinstance(child, ast.expr):
                pending.append((child, depth if is_chained else depth + 1))
    return deepest


def evaluate(expression: str, variables: Mapping[str, Floats]) -> Floats:
    """An expression's value in each row of its variables, of which it needs one. NaN where it is undefined or huge."""
    tree = ast.parse(expression, mode="eval").body
    if _nesting(tree) > MOST_NESTED:
        raise InputError(f"A formula may have up to {MOST_NESTED} operations one inside another.")

    results = np.empty(len(next(iter(variables.values()))))
    with np.errstate(all="ignore"):
        for start in range(0, len(results), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            evaluator = _Evaluator(_OPERATORS, FUNCTIONS, {name: values[rows] for name, values in variables.items()})
            results[rows] = rounded(evaluator.eval(expression, tree))
    return np.where(np.abs(results) < AS_GOOD_AS_INFINITE, results, np.nan)
