"""What the text of a cell can be: missing, a number or a word."""

import re
import string
import unicodedata
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

# "None" and "unknown" are not here: either can be a class.
_MISSING_WORDS = r"na n/a n.a. <na> nan null \n #null! #n/a #nv missing . .. ? - -- – —"
_STATA_MISSING = [f".{letter}" for letter in string.ascii_lowercase]
# The keys of cells that hold no value.
MISSING = frozenset(["", *_MISSING_WORDS.split(), *_STATA_MISSING])
# What is stripped from both ends of a cell: spaces of every width, a byte order mark and quotation marks.
PADDING = " \t\r\n\xa0\u202f\u2009\u200b\ufeff\"'"

# The name, in lower case, of a column that identifies a patient; and of one that identifies anything.
PATIENT_HEADING = re.compile(
    r"^(pat|patient|pt|u?subj|subject|participant|person|nhs)[\s_.]?(id|no|nr|number|#)\.?$"
    r"|^(patient|subject|participant|mrn)$"
)
IDENTIFIER_HEADING = re.compile(
    rf"{PATIENT_HEADING.pattern}|(^|[\s_.])id$|^(case|record|sample|study)[\s_.]?(id|no|nr|number)?\.?$"
)

# A unit of measurement in lower case: a ratio such as "ml/min/1.73 m²" or "x 10^9/l", or one of the usual others.
UNIT = re.compile(
    r"([x×*] ?)?[^\s/=]{1,10}( ?[^\s/=]{1,4})? ?/ ?[^\s/=]{1,8}( ?/ ?[^\s/=]{1,8})?( ?m\^?[2²])?"
    r"|[x×*] ?10 ?[\^*e]? ?[\d³⁶⁹¹²]{1,2}|%|years?|days?|points?|mm ?hg|cm ?h[2₂]o|kpa|[kmµμnp]?g|[cm]m[2²3³]?|m[2²]"
    r"|[mµμf]l|m?iu|[mµμnp]mol|m?sec|bpm|°[cf]"
)

FAILED_FORMULA = "a failed formula"
# A spreadsheet's errors, in several languages. #N/A and #NULL! are not here: people and SPSS write them for a gap.
FORMULA_ERROR = (
    r"^(#¡?(div/0|value|valeur|valor|wert|ref|bezug|num|zahl|nombre|spill|calc|error)!|#¿?(name|nom|nombre)\?|err:\d+)$"
)

_DASHES = frozenset("-–—")
_PLUS_GRADE = re.compile(r"\(?\d?\++\)?|\+/?-|±")  # +, 2+, (+), +/-
_NUMBER = re.compile(r"[<>≤≥=]{0,2}\s*[-+−]?[.,]?\d[\d.,\s']*(e[-+]?\d+)?\s*%?", re.IGNORECASE)
_DECIMAL = re.compile(r"([-+]?\d+)(?:[.,](\d*?)0*)?")  # the whole part, and the decimals before any last zeros


def tidy(text: str) -> str:
    """The text with no padding at its ends, and one space between its words."""
    return " ".join(text.strip(PADDING).split())


def cell_key(text: str) -> str:
    """A key that is equal for cells that hold one value. Letter case, spacing and the zeros of 1.0 do not count."""
    folded = unicodedata.normalize("NFC", tidy(text)).casefold().replace("−", "-")
    number = _DECIMAL.fullmatch(folded)
    if not number:
        return folded
    whole, decimals = number.groups()
    whole = whole.removeprefix("+")
    return f"{whole}.{decimals}" if decimals else whole


def missing_keys_for(keys: Iterable[str]) -> frozenset[str]:
    """The keys that mean missing in a column that holds these keys.

    A dash is a negative result, and not a gap, beside grades such as + or 2+, and beside a single other value.
    """
    values = set(keys) - MISSING
    dash_is_a_result = len(values) == 1 or any(map(_PLUS_GRADE.fullmatch, values))
    return MISSING - _DASHES if dash_is_a_result else MISSING


def looks_numeric(text: str) -> bool:
    """Whether the text is a number in any country's notation, such as "1.234,5", "<0.01" or "12%"."""
    return bool(_NUMBER.fullmatch(text.strip(PADDING)))


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of numbers or text as text."""
    return column if pa.types.is_string(column.type) else pc.cast(column, pa.string())
