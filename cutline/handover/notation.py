"""Writing an expression down. SQL and a spreadsheet share the brackets, and each has its own words."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from cutline.cells.numerals import is_plain_number

from .expressions import Applied, Cell, Chain, Choice, Comparison, Expression, IsAmong, Operation, Step


class Notation(ABC):
    """A language that expressions are written in. Its `templates` take an operation's arguments by their places."""

    templates: Mapping[Operation, str]
    lacking: str

    def write(self, expression: Expression) -> str:
        """An expression in this language."""
        match expression:
            case None:
                return self.lacking
            case float():
                return f"({self.number(expression)})" if expression < 0 else self.number(expression + 0.0)
            case int():
                return str(expression)
            case str():
                return self.text(expression)
            case Cell() | Step():
                return self.reference(expression)
            case Applied():
                return self.templates[expression.operation].format(*map(self.write, expression.arguments))
            case Chain():
                return self._chain(expression)
            case Comparison():
                return self.comparison(expression)
            case IsAmong():
                return self.is_among(self.write(expression.text), _with_variants(expression.spellings))
            case Choice():
                branches = [(self.write(condition), self.write(result)) for condition, result in expression.branches]
                return self.choice(branches, self.write(expression.otherwise))

    def _chain(self, chain: Chain) -> str:
        def operand(expression: Expression) -> str:
            needs_brackets = isinstance(expression, Chain) and (expression.is_sum or not chain.is_sum)
            return f"({self.write(expression)})" if needs_brackets else self.write(expression)

        return " ".join([operand(chain.first), *(f"{sign} {operand(right)}" for sign, right in chain.rest)])

    def comparison(self, comparison: Comparison) -> str:
        """A comparison of two numbers."""
        return f"{self.write(comparison.left)} {comparison.sign} {self.write(comparison.right)}"

    @abstractmethod
    def number(self, value: float) -> str:
        """A number, with every digit."""

    @abstractmethod
    def text(self, text: str) -> str:
        """A text, which can never be taken for anything else."""

    @abstractmethod
    def reference(self, source: Cell | Step) -> str:
        """Where a cell or a step's value is found."""

    @abstractmethod
    def is_among(self, text: str, spellings: list[str]) -> str:
        """Whether a text that is already written is one of some spellings."""

    @abstractmethod
    def choice(self, branches: list[tuple[str, str]], otherwise: str) -> str:
        """A choice whose conditions and results are already written."""


def _with_variants(spellings: tuple[str, ...]) -> list[str]:
    """The spellings in lower case, and each whole number as a column of decimals writes it too."""
    variants = []
    for spelling in spellings:
        variants.append(spelling.strip(" ").lower() if spelling.isascii() else spelling.strip(" "))
        if is_plain_number(spelling) and "." not in spelling:
            variants += [f"{spelling}.0", f"{spelling}.00"]
    return list(dict.fromkeys(variants))
