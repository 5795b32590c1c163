"""Arithmetic on columns. Only numbers, operators and a few functions reach the evaluator: no name, text or code."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval  # type: ignore[import-untyped]

from cutline.metrics import Floats, InputError
from cutline.words import shortened

MOST_CHARACTERS = 4000
MOST_NESTED = 100
_CHUNK = 20_000  # rows at a time, so that a deeply nested formula holds little memory
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_BRACKETED, _TEXT = r"\[(?:[^\]]|\]\])+\]", r""""(?:[^"]|"")*"|'[^']*'|“[^”]*”"""
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|(?P<function>\w+)(?=\s*\()"
    rf"|(?P<column>{_BRACKETED}|\w+)(?:\s*==?\s*(?P<level>{_TEXT}))?"
    r"|(?P<sign>\*\*|[<>=]=|[-+*/^(),<>−–×·÷≤≥])|(?P<other>\S)"
)
_SIGNS = {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="}


def _logarithm(function: np.ufunc) -> Callable[[Floats], Floats]:
    return lambda value: function(np.where(value > 0, value, np.nan))


def _comparison(function: np.ufunc) -> Callable[[Floats, Floats], Floats]:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, function(_tidy(a), _tidy(b)))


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
    ast.Div: lambda a, b: np.divide(a, np.where(b == 0, np.nan, b)),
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
    def _eval_binop(self, node: ast.expr) -> Any:
        """A chain such as a + b + c is worked along in a loop. The library would recurse once for each term."""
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


@dataclass(frozen=True)
class Term:
    """A column's numbers; or, with a `level`, 1 where it has that value and else 0."""

    column: str
    level: str | None = None

    def __str__(self) -> str:
        name = self.column if self.column.isidentifier() and re.fullmatch(r"\w+", self.column) else None
        name = name or f"[{self.column.replace(']', ']]')}]"
        return name if self.level is None else '{} == "{}"'.format(name, self.level.replace('"', '""'))


def _term(token: re.Match[str]) -> Term:
    column, level = token["column"], token["level"]
    column = column[1:-1].replace("]]", "]") if column[0] == "[" else column
    return Term(column, level and level[1:-1].replace('""', '"'))


def rewritten(text: str, write: Callable[[Term], object]) -> str:
    return _TOKEN.sub(lambda token: str(write(_term(token))) if token["column"] else token[0], text)


def with_brackets(text: str, columns: Iterable[str]) -> str:
    """Brackets around the columns, such as CA 125 or PSA (ng/mL), that were typed as they are named."""
    odd = sorted((name for name in columns if name[0].isalpha() and str(Term(name)) != name), key=len, reverse=True)
    names = "|".join(map(re.escape, odd)) or "(?!)"
    return re.sub(
        rf"{_BRACKETED}|{_TEXT}|(?<![\w.])({names})(?!\w)",
        lambda found: str(Term(found[1])) if found[1] else found[0],
        text[: MOST_CHARACTERS + 1],
        flags=re.IGNORECASE,
    )


def _tidy(values: Floats) -> Floats:
    """To 12 digits, so that 0.3 / 3 is on a cutoff of 0.1 and not just under it."""
    places = 11 - np.floor(np.log10(np.abs(values)))
    scale = 10.0 ** np.clip(np.nan_to_num(places), 0, 22).round()
    return np.where((places >= 0) & (places <= 22), np.round(values * scale) / scale, values)


@dataclass(frozen=True)
class Formula:
    """A score that is typed as arithmetic on columns.

    >>> Formula("ratio", "[free PSA] / total ^ 2").values({Term("free PSA"): np.ones(2), Term("total"): np.r_[2.0, 0]})
    array([0.25,  nan])
    """

    name: str
    text: str

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise InputError(f"A formula may have up to {MOST_CHARACTERS:,} characters.")
        if not self.terms:
            raise InputError("A formula needs at least one column, as in free_psa / total_psa.")
        try:
            self.values(dict.fromkeys(self.terms, np.ones(2)))
        except InputError:
            raise
        except (SyntaxError, InvalidExpression, TypeError, ValueError, AttributeError, RecursionError, MemoryError):
            raise InputError(
                f"“{shortened(self.text, 80)}” cannot be read as arithmetic. Check its brackets, write * for each "
                "multiplication and a point for decimals, and put a name with spaces in [square brackets]."
            ) from None

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(_term(token) for token in _TOKEN.finditer(self.text) if token["column"]))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.column for term in self.terms))

    def _word(self, token: re.Match[str]) -> str:
        if token["column"]:
            return f"x{self.terms.index(_term(token))}"
        if token["number"]:
            return repr(min(float(token[0]), 1e308))  # whole numbers have no limit, and 9**9**9 would never end
        if token["sign"] or token[0].lower() in FUNCTIONS:
            return _SIGNS.get(token[0], token[0].lower())
        if token[0].lower() == "log":
            raise InputError("“log” can mean two things. Write ln for the natural logarithm, or log10.")
        raise InputError(
            f"A formula cannot hold “{shortened(token[0], 30)}”. It may have numbers, columns, + - * / ^, comparisons "
            f"and {', '.join(FUNCTIONS)}. Put a column with such a sign in its name in [square brackets]."
        )

    def values(self, given: Mapping[Term, Floats]) -> Floats:
        """NaN where the formula is undefined, as for a division by zero or the logarithm of zero."""
        words = [self._word(token) for token in _TOKEN.finditer(self.text)]
        tree, rows = ast.parse(" ".join(words), mode="eval").body, len(given[self.terms[0]])
        if _nesting(tree) > MOST_NESTED:
            raise InputError(f"A formula may have up to {MOST_NESTED} operations one inside another.")
        found = np.empty(rows)
        with np.errstate(all="ignore"):
            for start in range(0, rows, _CHUNK):
                names = {f"x{at}": given[term][start : start + _CHUNK] for at, term in enumerate(self.terms)}
                found[start : start + _CHUNK] = _tidy(_Evaluator(_OPERATORS, FUNCTIONS, names).eval(self.text, tree))
        return np.where(np.abs(found) < 1e290, found, np.nan)
