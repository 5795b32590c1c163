"""What the text of a cell can be: missing, a number or a word."""

import re

import pyarrow as pa
import pyarrow.compute as pc

# "None" and "unknown" are not here: either can be a class.
_MISSING_WORDS = r"na n/a n.a. <na> nan null \n #null! #n/a #nv missing . .. ? - -- – —"
_STATA_MISSING = (f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
MISSING = frozenset(["", *_MISSING_WORDS.split(), *_STATA_MISSING])
PADDING = " \t\r\n\xa0\u202f\u2009\u200b\ufeff\"'"
IDENTIFIER = re.compile(r"(^|[\s_.])id$|^(patient|subject|case|record|sample|study)[\s_.]?(id|no|nr|number)?$|^mrn$")
_NUMBER = re.compile(r"[<>≤≥=]{0,2}\s*[-+−]?[.,]?\d[\d.,\s']*(e[-+]?\d+)?\s*%?", re.IGNORECASE)
_DECIMAL = re.compile(r"([-+]?\d+)(?:[.,](\d*?)0*)?")


def tidy(text: str) -> str:
    return " ".join(text.strip(PADDING).split())


def key(text: str) -> str:
    """Cells with one key are one value: letter case, spacing and the zeros of 1.0 do not count."""
    plain = tidy(text).casefold().replace("−", "-")
    if number := _DECIMAL.fullmatch(plain):
        whole, places = number.groups()
        return whole.removeprefix("+") + (f".{places}" if places else "")
    return plain


def looks_numeric(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip(PADDING)))


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if pa.types.is_string(column.type) else pc.cast(column, pa.string())
