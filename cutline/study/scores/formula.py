"""A score that is typed as arithmetic on columns. No name or text that the user typed reaches the evaluator."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cutline.cases.roster import Roster
from cutline.cells.score_cells import Scores
from cutline.metrics import Floats, InputError, cached_property
from cutline.words import shortened

from .arithmetic import FUNCTIONS, NOT_ARITHMETIC, evaluate
from .definition import ColumnPairs, ScoreDefinition
from .derived_fit import DerivedFit
from .score_inputs import ScoreInputs

if TYPE_CHECKING:
    from cutline.study.study_cases import StudyCases

MOST_CHARACTERS = 4000
_LARGEST_NUMBER = 1e308

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_BRACKETED = r"\[(?:[^\]]|\]\])+\]"  # [CA 125], with ]] for a bracket in the name
_QUOTED = r""""(?:[^"]|"")*"|'[^']*'|“[^”]*”"""
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})"
    r"|(?P<function>\w+)(?=\s*\()"
    rf"|(?P<column>{_BRACKETED}|\w+)(?:\s*==?\s*(?P<level>{_QUOTED}))?"
    r"|(?P<sign>\*\*|[<>=]=|[-+*/^(),<>−–×·÷≤≥])"
    r"|(?P<other>\S)"
)
_PYTHON_SIGNS = {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="}


@dataclass(frozen=True)
class FormulaTerm:
    """A column's numbers; or, with a `level`, 1 where it has that value and else 0."""

    column: str
    level: str | None = None

    def __str__(self) -> str:
        """The term as it is typed in a formula."""
        if self.column.isidentifier() and re.fullmatch(r"\w+", self.column):
            name = self.column
        else:
            name = f"[{self.column.replace(']', ']]')}]"
        if self.level is None:
            return name
        level = self.level.replace('"', '""')
        return f'{name} == "{level}"'


def _read_term(token: re.Match[str]) -> FormulaTerm:
    """The term that a column's token stands for, without its brackets and quotes."""
    column = token["column"]
    if column.startswith("["):
        column = column[1:-1].replace("]]", "]")
    if token["level"] is None:
        return FormulaTerm(column)
    return FormulaTerm(column, token["level"][1:-1].replace('""', '"'))


def rewrite_terms(text: str, write: Callable[[FormulaTerm], object]) -> str:
    """A formula's text, with each term replaced by what `write` gives for it."""

    def replacement(token: re.Match[str]) -> str:
        return str(write(_read_term(token))) if token["column"] else token[0]

    return _TOKEN.sub(replacement, text)


def with_brackets(text: str, columns: Iterable[str]) -> str:
    """A formula's text, with brackets round the columns, such as CA 125 or PSA (ng/mL), that were typed bare."""
    text = text[: MOST_CHARACTERS + 1]  # a longer one is refused anyway
    needing_brackets = [name for name in columns if name[0].isalpha() and str(FormulaTerm(name)) != name]
    if not needing_brackets:
        return text
    longest_first = sorted(needing_brackets, key=len, reverse=True)
    names = "|".join(map(re.escape, longest_first))

    def bracketed(match: re.Match[str]) -> str:
        return str(FormulaTerm(match["bare"])) if match["bare"] else match[0]

    # What is already in brackets or quotes is matched first, and so is left alone.
    return re.sub(rf"{_BRACKETED}|{_QUOTED}|(?<![\w.])(?P<bare>{names})(?!\w)", bracketed, text, flags=re.IGNORECASE)


@dataclass(frozen=True)
class FormulaFit(DerivedFit):
    """A formula with the way to read its columns. It takes nothing from the outcomes."""

    inputs: ScoreInputs

    def scores_in(self, roster: Roster, pairs: ColumnPairs | None) -> Scores:
        return self.inputs_in(pairs).numbers(roster, self.inputs.score.column)


@dataclass(frozen=True)
class Formula(ScoreDefinition[FormulaFit]):
    """A score that is typed as arithmetic on columns.

    >>> ratio = Formula("ratio", "[free PSA] / total ^ 2")
    >>> ratio.values(dict(zip(ratio.terms, [np.ones(2), np.array([2.0, 0])])))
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
        except InputError:  # it is a ValueError too, and already says what is wrong
            raise
        except NOT_ARITHMETIC:
            raise InputError(
                f"“{shortened(self.text, 80)}” cannot be read as arithmetic. Check its brackets, write * for each "
                "multiplication and a point for decimals, and put a name with spaces in [square brackets]."
            ) from None

    def table_columns(self, formulas: Sequence["Formula"]) -> tuple[str, ...]:
        return self.columns

    def fit(self, study: "StudyCases") -> FormulaFit:
        return FormulaFit(ScoreInputs.of(study.analysis, self.name, [self.name]))

    @cached_property
    def terms(self) -> tuple[FormulaTerm, ...]:
        """The formula's different terms, in the order in which it first names them."""
        tokens = _TOKEN.finditer(self.text)
        return tuple(dict.fromkeys(_read_term(token) for token in tokens if token["column"]))

    @property
    def columns(self) -> tuple[str, ...]:
        """The different columns of its terms."""
        return tuple(dict.fromkeys(term.column for term in self.terms))

    def values(self, term_values: Mapping[FormulaTerm, Floats], /) -> Floats:
        """The formula's value in each row. NaN where it is undefined, as for a division by zero or its logarithm."""
        return evaluate(self.expression, {self.variable(term): term_values[term] for term in self.terms})

    @cached_property
    def expression(self) -> str:
        """The formula in Python's notation, with a `variable` for each term."""
        return " ".join(self._as_python(token) for token in _TOKEN.finditer(self.text))

    def variable(self, term: FormulaTerm) -> str:
        """The name that stands for a term in the `expression`."""
        return f"x{self.terms.index(term)}"

    def _as_python(self, token: re.Match[str]) -> str:
        """One token as the evaluator takes it. One that is no part of arithmetic is refused."""
        if token["column"]:
            return self.variable(_read_term(token))
        if token["number"]:  # as a float, since whole numbers have no limit, and 9**9**9 would never end
            return repr(min(float(token[0]), _LARGEST_NUMBER))
        if token["sign"]:
            return _PYTHON_SIGNS.get(token[0], token[0])
        word = token[0].lower()
        if word in FUNCTIONS:
            return word
        if word == "log":
            raise InputError("“log” can mean two things. Write ln for the natural logarithm, or log10.")
        raise InputError(
            f"A formula cannot hold “{shortened(token[0], 30)}”. It may have numbers, columns, + - * / ^, comparisons "
            f"and {', '.join(FUNCTIONS)}. Put a column with such a sign in its name in [square brackets]."
        )
