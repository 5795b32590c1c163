"""A rule as one SQL query on a table named cases."""

import math
import textwrap
from fractions import Fraction
from itertools import groupby
from operator import attrgetter

from cutline import metrics as m
from cutline.cells.assay_limits import CLEARANCE
from cutline.words import exact

from .expressions import Cell, Operation, Step
from .notation import Notation
from .portable_rule import CellValue, PortableRule
from .rule_words import limits_of_sql
from .working import Working

_LINE_LENGTH = 110
_INDENT = "  "
_LINE_BREAK_IN_TEXT = "\0"  # stands for one until the query is laid out, since indenting would change the text
_SAFE_SHARE_OF_A_STEP = 0.49  # of the way to the next float
_IS_NUMERAL = (
    "SUBSTR(LTRIM({0}, '+-.'), 1, 1) BETWEEN '0' AND '9'\n"
    "  AND SUBSTR({0}, 2, 1) NOT IN ('+', '-') AND {0} NOT LIKE '%.%.%' AND RTRIM({0}, 'e+-') = {0}\n"
    "  AND RTRIM(LTRIM(LTRIM({0}, '+-'), '.0123456789'), '0123456789') IN ('', 'e', 'e+', 'e-')"
)
_TEMPLATES: dict[Operation, str] = {
    "abs": "ABS({0})",
    "exp": "EXP({0})",
    "ln": "LN({0})",
    "log10": "LOG10({0})",
    "sqrt": "SQRT({0})",
    "power": "POWER({0}, {1})",
    "floor": "FLOOR({0})",
    "unless zero": "NULLIF({0}, 0)",
    "and": "{0} AND {1}",
    "is lacking": "{0} IS NULL",
    "as text": "COALESCE(LOWER(TRIM(CAST({0} AS VARCHAR(4000)))), '')",
    "is number": "{0} = CAST({0} AS DOUBLE PRECISION)",  # SQLite would cast any text to 0
    "as number": "CAST({0} AS DOUBLE PRECISION)",
    "is plainly a number": "RTRIM(LTRIM({1}, '0123456789'), '0123456789') IN ('', '.') AND {1} NOT IN ('', '.')",
    "is bare number": "{1} = {2}",
    "as date": (
        "CASE WHEN {1} LIKE '____-__-__%' AND LTRIM(SUBSTR({1}, 1, 10), '-0123456789') = ''\n"
        "  THEN CAST(REPLACE(SUBSTR({1}, 1, 10), '-', '') AS DOUBLE PRECISION) END"
    ),
    "first letters": "SUBSTR({0}, 1, {1})",
    "from letter": "SUBSTR({0}, {1})",
    "replace": "REPLACE({0}, {1}, {2})",
    "trim": "TRIM({0})",
    "is numeral": _IS_NUMERAL,
    "parse": "CAST({0} AS DOUBLE PRECISION)",
    "hair": f"(ABS({{0}}) * {CLEARANCE:G} + 1E-300)",
}


class _SqlNotation(Notation):
    """SQL, in which each step is a column."""

    templates = _TEMPLATES
    lacking = "NULL"

    def __init__(self, working: Working) -> None:
        others = [step for step in sorted(working.steps, key=attrgetter("depth")) if step is not working.score]
        self._names = {step: f"cutline_{number}" for number, step in enumerate(others, 1)}
        self._names[working.score] = "cutline_score"

    def number(self, value: float) -> str:
        """A number with an exponent, since without one a database takes it for an integer or a decimal.

        SQLite can misread the shortest digits of a float if they lie nearly halfway to the next, so those get more.
        """
        digits = exact(value)
        if abs(Fraction(digits) - Fraction(value)) > _SAFE_SHARE_OF_A_STEP * Fraction(math.ulp(value)):
            digits = f"{value:.17e}"
        return digits.upper() if "e" in digits else f"{digits}E0"

    def text(self, text: str) -> str:
        return _quoted(text, "'").replace("\n", _LINE_BREAK_IN_TEXT)

    def reference(self, source: Cell | Step) -> str:
        if isinstance(source, Step):
            return self._names[source]
        return "cases." + _quoted(source.column, '"')  # SQLite would take a bare name that it lacks for a text

    def is_among(self, text: str, spellings: list[str]) -> str:
        listed = []
        for spelling in spellings:
            if spelling.isascii() or spelling.lower() == spelling.upper():
                listed.append(self.text(spelling))
            else:  # SQLite lowers only the letters A to Z
                cases = (spelling, spelling.lower(), spelling.upper(), spelling.title())
                listed += [f"LOWER({self.text(variant)})" for variant in cases]
        return f"{text} IN ({', '.join(dict.fromkeys(listed))})"

    def choice(self, branches: list[tuple[str, str]], otherwise: str) -> str:
        lines = [f"WHEN {condition} THEN {result}" for condition, result in branches]
        if otherwise != self.lacking:
            lines.append(f"ELSE {otherwise}")
        if len(lines) == 1 and "\n" not in lines[0]:
            return f"CASE {lines[0]} END"
        return "\n".join(["CASE", *map(_indented, lines), "END"])


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise m.InputError("A name or a value in this rule holds a null character, which SQL cannot. Take it out.")
    return mark + text.replace(mark, mark * 2) + mark


def _indented(text: str) -> str:
    return _INDENT + text.replace("\n", "\n" + _INDENT)


def _comment(text: str) -> str:
    """A text as lines of comment, which nothing in it can end."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    lines = textwrap.wrap(printable, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"-- {line}" for line in lines)


def rule_sql(portable: PortableRule) -> str:
    """The query that gives every row of `cases` with its `cutline_call`, under comments that say what the rule is."""
    working = Working(portable)
    notation = _SqlNotation(working)
    words = portable.words | limits_of_sql(portable)
    heading = "\n--\n".join(_comment(f"{title}: {text}") for title, text in words.items())

    stages = []
    source = "cases"
    for depth, steps in groupby(sorted(working.steps, key=attrgetter("depth")), attrgetter("depth")):
        columns = [
            f"{_comment(step.title)}\n{notation.write(step.expression)} AS {notation.write(step)}" for step in steps
        ]
        stages.append(f"cutline_stage_{depth} AS (\n{_indented(_select(columns, source))}\n)")
        source = f"cutline_stage_{depth}"
    last = _select([f"{notation.write(working.call)} AS cutline_call"], source)
    query = "\n".join([",\n".join(stages), f"{last};\n"]).replace(_LINE_BREAK_IN_TEXT, "\n")
    return "\n".join([heading, "", "WITH", _test_table(portable, notation), query])


def _select(columns: list[str], source: str) -> str:
    """Every column of a source, and some more. Each stage keeps the name `cases`, by which cells are found."""
    name = "" if source == "cases" else " AS cases"
    return "SELECT cases.*,\n" + _indented(",\n".join(columns)) + f"\nFROM {source}{name}"


def _test_table(portable: PortableRule, notation: _SqlNotation) -> str:
    """The made-up cases, commented out, as a table that takes the place of `cases`."""
    text_columns = {column for case in portable.tests for column, cell in case.cells.items() if isinstance(cell, str)}

    def literal(column: str, cell: CellValue) -> str:
        if isinstance(cell, float) and column in text_columns:
            return notation.text(exact(cell))
        return notation.write(cell)

    headings = ["cutline_test", *(_quoted(column, '"') for column in portable.columns), "cutline_expected"]
    rows = []
    for case in portable.tests:
        cells = [literal(column, case.cells[column]) for column in portable.columns]
        rows.append(f"  ({', '.join([notation.text(case.about), *cells, notation.write(case.call)])})")
    table = f"cases ({', '.join(headings)}) AS (VALUES\n" + ",\n".join(rows) + "\n),"
    instruction = _comment(
        "Made-up test cases, and no patient's. To check your database, delete the three marks that begin each of the "
        "next lines, and run the query. Then cutline_call must equal cutline_expected in every row."
    )
    return "\n".join([instruction, *(f"--| {line}" for line in table.replace(_LINE_BREAK_IN_TEXT, " ").splitlines())])
