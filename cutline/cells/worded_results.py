"""Results that a laboratory gives in words, such as "not detected", among numbers."""

import re
from typing import Literal

from cutline.tables.cell_text import cell_key, looks_numeric

WordMeaning = Literal["lowest", "highest", "unclear"]

_LOWER_LIMIT = r"(the )?(l?lo[dq]|[lm]?dl|ql|(lower )?limit( of \w+)?|(detection|quanti\w+) limit|detection|range)"
_BELOW_RANGE = re.compile(
    r"(target |rna |dna )?(not?|non|none|un)[ -]?detect(ed|able)|tnd|b(dl|lq|ql|ld|l?lo[dq])|nicht nachweisbar"
    r"|ind[ée]tectable|no detectado|non d[ée]tect(é|able)"
    rf"|(detected,? )?(<=?|≤|below|under|less than) ?{_LOWER_LIMIT}"
)
_ABOVE_RANGE = re.compile(
    r"a(lq|ql|u?loq)|tntc|too numerous to count"
    r"|(>=?|≥|above|over|greater than) ?(the )?(ulo?q|uql|(upper )?limit of quanti\w+|upper limit|max(imum)?|range)"
)
_UNCLEAR = re.compile(
    r"n[./]? ?[dn]\.?|neg\.?|negati(ve?|f)|non[ -]?reactive|none|nil|absent|undet(ermined|\.)?|no c[tq]"
)
_CYCLE_THRESHOLD = re.compile(r"(^|[^a-z])(c[tq]|cycles?)($|[^a-z])")


def word_meaning(word: str, column: str = "") -> WordMeaning | None:
    """Where a result in words lies among its column's numbers, or None if the word is no known result.

    ND is unclear, since it can be "not done". So is "not detected" in a PCR's cycle threshold, where it lies above
    every number.
    """
    word = cell_key(word)
    if _BELOW_RANGE.fullmatch(word):
        return "unclear" if _CYCLE_THRESHOLD.search(column.casefold()) else "lowest"
    if _ABOVE_RANGE.fullmatch(word):
        return "highest"
    if _UNCLEAR.fullmatch(word):
        return "unclear"
    return None


def are_mostly_numbers(cells: list[str]) -> bool:
    """Whether most of these filled cells are numbers, leaving aside results in words.

    A marker may well be "not detected" in most patients.
    """
    words = [cell for cell in cells if not looks_numeric(cell)]
    return len(cells) - len(words) > sum(1 for word in words if not word_meaning(word))
