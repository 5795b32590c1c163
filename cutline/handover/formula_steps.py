"""The steps of a typed formula. Where it is undefined they give no value, since a database would stop with an error."""

import ast
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from cutline.study.scores.arithmetic import rounded

from .expressions import Choice, Comparison, Expression, Sign, applied, combined
from .step_list import StepList, compared_once_rounded

_ARITHMETIC_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_COMPARISON_SIGNS: dict[type, Sign] = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "=", ast.GtE: ">=", ast.Gt: ">"}
_TURNED_ROUND: dict[Sign, Sign] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_TWELFTH_DIGIT = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class FormulaSteps:
    """Turns the formula of this `name`, as Python parses it, into an expression of its `variables`."""

    steps: StepList
    name: str
    variables: Mapping[str, Expression]

    def expression(self, node: ast.expr) -> Expression:
        """The expression of one node of the formula."""
        match node:
            case ast.Constant(value=float(number)):
                return number
            case ast.Name():
                return self.variables[node.id]
            case ast.UnaryOp(op=ast.USub()):
                operand = self.expression(node.operand)
                return -operand if isinstance(operand, float) else combined(-1.0, "*", operand)
            case ast.UnaryOp():
                return self.expression(node.operand)
            case ast.BinOp(op=ast.Pow()):
                return self._power(self.expression(node.left), self.expression(node.right))
            case ast.Compare(ops=[sign], comparators=[right]):
                return self._comparison(self._held(node.left), _COMPARISON_SIGNS[type(sign)], self._held(right))
            case ast.Call(func=ast.Name(id=function)):
                return self._function(function, node.args)
        return self._arithmetic(node)

    def _held(self, node: ast.expr) -> Expression:
        return self._part(self.expression(node))

    def _part(self, expression: Expression) -> Expression:
        return self.steps.held(f"a part of {self.name}", expression)

    def _arithmetic(self, node: ast.expr) -> Expression:
        """A chain such as a + b + c, taken in a loop since it may have hundreds of terms."""
        chain = []
        while isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC_SIGNS:
            chain.append(node)
            node = node.left
        result = self.expression(node)
        for link in reversed(chain):
            right = self.expression(link.right)
            could_be_zero = not isinstance(right, float) or right == 0
            if isinstance(link.op, ast.Div) and could_be_zero:
                right = applied("unless zero", right)
            result = combined(result, _ARITHMETIC_SIGNS[type(link.op)], right)
        return result

    def _power(self, base: Expression, exponent: Expression) -> Expression:
        if isinstance(exponent, float) and exponent > 0 and exponent.is_integer():
            return applied("power", base, exponent)
        base = self._part(base)
        exponent = self._part(exponent)
        power = applied("power", base, exponent)
        of_zero = Choice(((Comparison(exponent, ">", 0.0), 0.0), (Comparison(exponent, "=", 0.0), 1.0)))
        of_negative = Choice(((Comparison(exponent, "=", applied("floor", exponent)), power),))
        by_sign: dict[Sign, Expression] = {">": power, "=": of_zero, "<": of_negative}
        return Choice(tuple((Comparison(base, sign, 0.0), result) for sign, result in by_sign.items()))

    def _function(self, function: str, arguments: list[ast.expr]) -> Expression:
        if function == "abs":
            return applied("abs", self.expression(arguments[0]))
        if function == "exp":
            return applied("exp", self.expression(arguments[0]))
        first, *others = map(self._held, arguments)
        if function in ("min", "max"):
            return extreme([first, *others], "<=" if function == "min" else ">=")
        if function == "sqrt":
            return Choice(((Comparison(first, ">=", 0.0), applied("sqrt", first)),))
        logarithms: dict[str, Expression] = {
            "ln": applied("ln", first),
            "log10": applied("log10", first),
            "log2": combined(applied("ln", first), "/", math.log(2)),
        }
        return Choice(((Comparison(first, ">", 0.0), logarithms[function]),))

    def _comparison(self, left: Expression, sign: Sign, right: Expression) -> Expression:
        """1 or 0, by a comparison in which numbers that agree to 12 digits are equal."""
        if isinstance(left, float) and not isinstance(right, float):
            return self._comparison(right, _TURNED_ROUND[sign], left)
        if isinstance(right, float):
            with np.errstate(all="ignore"):
                holds = compared_once_rounded(left, sign, float(rounded(np.array(right))))
            return Choice(((applied("is lacking", left), None), (holds, 1.0)), 0.0)
        difference = self._part(combined(left, "-", right))
        is_equal = Comparison(applied("abs", difference), "<=", combined(_TWELFTH_DIGIT, "*", applied("abs", right)))
        branches = (
            (applied("is lacking", difference), None),
            (is_equal, float("=" in sign)),
            (Comparison(difference, sign, 0.0), 1.0),
        )
        return Choice(branches, 0.0)


def extreme(numbers: Sequence[Expression], sign: Sign) -> Choice:
    """The one of some numbers that is on this side of all the others; none if any is lacking.

    SQL's own LEAST and GREATEST differ in that from one database to the next.
    """
    branches = []
    for place, number in enumerate(numbers):
        tests: list[Expression] = [
            Comparison(number, sign, other) for other in (*numbers[:place], *numbers[place + 1 :])
        ]
        branches.append((reduce(partial(applied, "and"), tests), number))
    return Choice(tuple(branches))
