"""Expressions as a spreadsheet's formulas."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from cutline import metrics as m
from cutline.cells.assay_limits import CLEARANCE
from cutline.words import exact

from .expressions import Cell, Comparison, Operation, Sign, Step
from .notation import Notation

_DIGITS = 15
_LONGEST_TEXT = 255
_LONGEST_FORMULA = 8192
_DEEPEST_NESTING = 64
_TOO_LARGE = "This rule is too long for Excel's formulas. Hand it over as SQL or JSON."
_NUMERAL_LETTERS = '{{"0","1","2","3","4","5","6","7","8","9",".","-"}}'
_TEMPLATES: dict[Operation, str] = {
    "abs": "ABS({0})",
    "exp": "EXP({0})",
    "ln": "LN({0})",
    "log10": "LOG10({0})",
    "sqrt": "SQRT({0})",
    "power": "POWER({0},{1})",
    "floor": "INT({0})",
    "unless zero": "({0})",  # a division by zero is an error, and so no value
    "and": "AND({0},{1})",
    "is lacking": "ISERROR({0})",
    "as text": 'LOWER(TRIM(SUBSTITUTE(SUBSTITUTE({0}&"",CHAR(10)," "),"\xa0"," ")))',
    "is number": "ISNUMBER({0})",
    "as number": "{0}",
    "is plainly a number": "ISNUMBER({0})",
    "is bare number": "ISNUMBER({0})",
    "as date": (
        "IF(ISNUMBER({0}),YEAR({0})*10000+MONTH({0})*100+DAY({0}),"
        'IF(MID({1},5,1)&MID({1},8,1)="--",VALUE(SUBSTITUTE(LEFT({1},10),"-","")),NA()))'
    ),
    "first letters": "LEFT({0},{1})",
    "from letter": "MID({0},{1},99)",
    "replace": "SUBSTITUTE({0},{1},{2})",
    "trim": "TRIM({0})",
    "is numeral": (
        f'AND(SUMPRODUCT(LEN({{0}})-LEN(SUBSTITUTE({{0}},{_NUMERAL_LETTERS},"")))=LEN({{0}}),'
        'ISERROR(FIND("-",{0},2)),SUBSTITUTE(SUBSTITUTE({0},".",""),"-","")<>"")'
    ),
    "parse": '_xlfn.NUMBERVALUE({0},".",",")',
    "hair": f"(ABS({{0}})*{CLEARANCE:G}+1E-300)",
}
# The sign that a comparison takes when its number is rounded up, or down.
_IF_ROUNDED_UP: dict[Sign, Sign] = {"<": "<", "<=": "<", "=": "=", ">=": ">=", ">": ">="}
_IF_ROUNDED_DOWN: dict[Sign, Sign] = {"<": "<=", "<=": "<=", "=": "=", ">=": ">", ">": ">"}


def as_typed_in_a_sheet(value: float) -> float:
    """A number to the digits that a spreadsheet keeps."""
    return float(f"{value:.{_DIGITS}g}")


class SheetNotation(Notation):
    """Excel's formulas, for one case whose cells and steps are at these `addresses`."""

    templates = _TEMPLATES
    lacking = "NA()"

    def __init__(self, addresses: Mapping[Cell | Step, str]) -> None:
        self._addresses = addresses

    def comparison(self, comparison: Comparison) -> str:
        """A comparison that is right for every number that can be typed, though its own has too many digits.

        A sheet takes 0.3 to reach 0.30000000000000004, so that becomes "over 0.3".
        """
        edge = comparison.right
        if isinstance(edge, float) and as_typed_in_a_sheet(edge) != edge:
            signs = _IF_ROUNDED_UP if as_typed_in_a_sheet(edge) > edge else _IF_ROUNDED_DOWN
            comparison = replace(comparison, sign=signs[comparison.sign], right=as_typed_in_a_sheet(edge))
        return super().comparison(comparison)

    def number(self, value: float) -> str:
        return exact(value).upper()

    def text(self, text: str) -> str:
        if len(text) > _LONGEST_TEXT:
            raise m.InputError(_TOO_LARGE)
        literal = '"' + text.replace('"', '""') + '"'
        # XlsxWriter would rewrite what looks like a function, such as SORT(, even inside a text.
        return re.sub(r"(?<=[A-Z])\(", '"&"(', literal)

    def reference(self, source: Cell | Step) -> str:
        return self._addresses[source]

    def is_among(self, text: str, spellings: list[str]) -> str:
        tests = []
        for spelling in dict.fromkeys(" ".join(spelling.split()) for spelling in spellings):
            literal = self.text(spelling)
            tests.append(f"EXACT({text},{literal if spelling == spelling.lower() else f'LOWER({literal})'})")
        return tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"

    def choice(self, branches: list[tuple[str, str]], otherwise: str) -> str:
        opened = "".join(f"IF({condition},{result}," for condition, result in branches)
        return opened + otherwise + ")" * len(branches)


def checked_formula(text: str) -> str:
    """A formula for a cell. One that Excel would not open is refused."""
    outside_texts = "".join(text.split('"')[::2])
    depths = accumulate({"(": 1, ")": -1}.get(letter, 0) for letter in outside_texts)
    if len(text) >= _LONGEST_FORMULA or max(depths, default=0) > _DEEPEST_NESTING:
        raise m.InputError(_TOO_LARGE)
    return f"={text}"
