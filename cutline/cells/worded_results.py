"""Results that a laboratory gives in words, such as "not detected", among numbers."""

import re
from typing import Literal

from cutline.tables.cell_text import key

_LIMIT = r"(the )?(l?lo[dq]|[lm]?dl|ql|(lower )?limit( of \w+)?|(detection|quanti\w+) limit|detection|range)"
_LOWEST = re.compile(
    r"(target |rna |dna )?(not?|non|none|un)[ -]?detect(ed|able)|tnd|b(dl|lq|ql|ld|l?lo[dq])|nicht nachweisbar"
    rf"|ind[ée]tectable|no detectado|non d[ée]tect(é|able)|(detected,? )?(<=?|≤|below|under|less than) ?{_LIMIT}"
)
_HIGHEST = re.compile(
    r"a(lq|ql|u?loq)|tntc|too numerous to count"
    r"|(>=?|≥|above|over|greater than) ?(the )?(ulo?q|uql|(upper )?limit of quanti\w+|upper limit|max(imum)?|range)"
)
_UNCLEAR = re.compile(
    r"n[./]? ?[dn]\.?|neg\.?|negati(ve?|f)|non[ -]?reactive|none|nil|absent|undet(ermined|\.)?|no c[tq]"
)
_CYCLES = re.compile(r"(^|[^a-z])(c[tq]|cycles?)($|[^a-z])")


def meaning(word: str, column: str = "") -> Literal["lowest", "highest", "unclear"] | None:
    """ND can be "not done". In a PCR's cycle threshold, "not detected" lies above every number."""
    word = key(word)
    if _LOWEST.fullmatch(word):
        return "unclear" if _CYCLES.search(column.casefold()) else "lowest"
    return "highest" if _HIGHEST.fullmatch(word) else "unclear" if _UNCLEAR.fullmatch(word) else None
