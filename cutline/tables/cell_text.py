"""What the text of a cell can be: missing, a number or a word."""

import re
import unicodedata
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

# "None" and "unknown" are not here: either can be a class.
_MISSING_WORDS = r"na n/a n.a. <na> nan null \n #null! #n/a #nv missing . .. ? - -- – —"
_STATA_MISSING = (f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
MISSING = frozenset(["", *_MISSING_WORDS.split(), *_STATA_MISSING])
PADDING = " \t\r\n\xa0\u202f\u2009\u200b\ufeff\"'"
PATIENT = re.compile(
    r"^(pat|patient|pt|u?subj|subject|participant|person|nhs)[\s_.]?(id|no|nr|number|#)\.?$"
    r"|^(patient|subject|participant|mrn)$"
)
IDENTIFIER = re.compile(rf"{PATIENT.pattern}|(^|[\s_.])id$|^(case|record|sample|study)[\s_.]?(id|no|nr|number)?\.?$")
FAILED_FORMULA = "a failed formula"
# #N/A and #NULL! are not here: people and SPSS write them for a gap.
FORMULA_ERROR = (
    r"^(#¡?(div/0|value|valeur|valor|wert|ref|bezug|num|zahl|nombre|spill|calc|error)!|#¿?(name|nom|nombre)\?|err:\d+)$"
)
_DASHES = frozenset("-–—")
_PLUS = re.compile(r"\(?\d?\++\)?|\+/?-|±")
_NUMBER = re.compile(r"[<>≤≥=]{0,2}\s*[-+−]?[.,]?\d[\d.,\s']*(e[-+]?\d+)?\s*%?", re.IGNORECASE)
_DECIMAL = re.compile(r"([-+]?\d+)(?:[.,](\d*?)0*)?")


def tidy(text: str) -> str:
    return " ".join(text.strip(PADDING).split())


def key(text: str) -> str:
    """Cells with one key are one value: letter case, spacing and the zeros of 1.0 do not count."""
    plain = unicodedata.normalize("NFC", tidy(text)).casefold().replace("−", "-")
    if number := _DECIMAL.fullmatch(plain):
        whole, places = number.groups()
        return whole.removeprefix("+") + (f".{places}" if places else "")
    return plain


def missing_among(keys: Iterable[str]) -> frozenset[str]:
    """What means missing in a column with these keys. A dash is a result beside + or 2+, and beside one other value."""
    others = set(keys) - MISSING
    return MISSING - _DASHES if len(others) == 1 or any(map(_PLUS.fullmatch, others)) else MISSING


def looks_numeric(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip(PADDING)))


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if pa.types.is_string(column.type) else pc.cast(column, pa.string())
