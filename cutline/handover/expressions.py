"""The few kinds of expression that a rule is worked out in, which SQL and a spreadsheet can both write.

A value that is lacking is NULL in SQL and an error in a sheet. Either passes through arithmetic. They differ in a
condition, which SQL skips and a sheet does not, so a `Choice` tests a value that may be lacking only where its result
is then lacking too.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Sign = Literal["<", "<=", "=", ">=", ">"]
Operation = Literal[
    "abs",
    "exp",
    "ln",
    "log10",
    "sqrt",
    "power",
    "floor",
    "unless zero",
    "and",
    "is lacking",
    "as text",  # of a cell: in lower case, with no spaces round it, and empty for none
    "is number",  # of a cell
    "as number",  # of a cell that is one
    "is plainly a number",  # of a cell and its text: a quick test that most numbers pass
    "is bare number",  # of a cell, its text, and the numeral in that text
    "as date",  # of a cell and its text: a number such as 20240131
    "first letters",
    "from letter",
    "replace",
    "trim",
    "is numeral",
    "parse",  # a numeral
    "hair",  # how far a result such as <5 lies past its limit
]


@dataclass(frozen=True)
class Cell:
    """A row's cell in one of the user's columns."""

    column: str


@dataclass(frozen=True, eq=False)
class Step:
    """A value that is worked out once, in a column of its own. It needs only the steps of a lesser `depth`."""

    title: str
    expression: "Expression"
    depth: int


@dataclass(frozen=True)
class Applied:
    """An operation on some arguments."""

    operation: Operation
    arguments: "tuple[Expression, ...]"


@dataclass(frozen=True)
class Chain:
    """Sums and differences, or else products and quotients, from left to right."""

    first: "Expression"
    rest: "tuple[tuple[str, Expression], ...]"

    @property
    def is_sum(self) -> bool:
        """Whether its signs are + and -, and not * and /."""
        return self.rest[0][0] in "+-"


@dataclass(frozen=True)
class Comparison:
    """Whether one number lies on a side of another."""

    left: "Expression"
    sign: Sign
    right: "Expression"


@dataclass(frozen=True)
class IsAmong:
    """Whether a text in lower case is one of some `spellings`, in any case."""

    text: "Expression"
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """The result of the first of some `branches` whose condition holds."""

    branches: "tuple[Branch, ...]"
    otherwise: "Expression" = None


# A float is a number to compute with, an int a place in a text, and None the value that is lacking.
Expression = float | int | str | None | Cell | Step | Applied | Chain | Comparison | IsAmong | Choice
Branch = tuple[Expression, Expression]


def applied(operation: Operation, *arguments: Expression) -> Applied:
    """An operation on some arguments."""
    return Applied(operation, arguments)


def combined(left: Expression, sign: str, right: Expression) -> Chain:
    """Two numbers with one of + - * / between them. A chain on the left grows, so that a long sum is not nested."""
    if isinstance(left, Chain) and left.is_sum == (sign in "+-"):
        return Chain(left.first, (*left.rest, (sign, right)))
    return Chain(left, ((sign, right),))


def _operands(expression: Expression) -> Iterable[Expression]:
    match expression:
        case Applied():
            return expression.arguments
        case Chain():
            return expression.first, *(operand for _, operand in expression.rest)
        case Comparison():
            return expression.left, expression.right
        case IsAmong():
            return (expression.text,)
        case Choice():
            return *(part for branch in expression.branches for part in branch), expression.otherwise
    return ()


def depth_of(expression: Expression) -> int:
    """The depth of the deepest step that an expression needs, or 0 if it needs none."""
    if isinstance(expression, Step):
        return expression.depth
    return max(map(depth_of, _operands(expression)), default=0)
