"""Numbers, lists, measures and rules in words.

`formatting.js` and `rule_text.js` do the same in the browser, and a test holds them equal to these.
"""

from .accuracy_phrases import AccuracyPhrases
from .labels import (
    Heading,
    IntervalHeading,
    style,
    zone_heading,
)
from .natural_frequencies import FREQUENCY_CLAUSES, frequency_setting
from .number_formats import (
    UNDEFINED,
    after_number,
    as_typed,
    at_stated,
    bounds,
    changes,
    counted,
    exact,
    fixed,
    fraction,
    maybe,
    more_or_fewer,
    ordinal,
    p_equals,
    p_value,
    percent,
    points,
    ratio,
    tenths,
    three,
    whole,
    with_interval,
)
from .phrases import all_of, all_quoted, capitalised, in_full, in_sentence, listed, quoted, short_class, shortened
from .rule_wording import Names, grey_zone
from .terms import OF_CALLS, OF_TIERS, MiddleTerms
from .vocabularies import AGAINST_TRUTH, Vocabulary

__all__ = [
    "AGAINST_TRUTH",
    "FREQUENCY_CLAUSES",
    "OF_CALLS",
    "OF_TIERS",
    "UNDEFINED",
    "AccuracyPhrases",
    "Heading",
    "IntervalHeading",
    "MiddleTerms",
    "Names",
    "Vocabulary",
    "after_number",
    "all_of",
    "all_quoted",
    "as_typed",
    "at_stated",
    "bounds",
    "capitalised",
    "changes",
    "counted",
    "exact",
    "fixed",
    "fraction",
    "frequency_setting",
    "grey_zone",
    "in_full",
    "in_sentence",
    "listed",
    "maybe",
    "more_or_fewer",
    "ordinal",
    "p_equals",
    "p_value",
    "percent",
    "points",
    "quoted",
    "ratio",
    "short_class",
    "shortened",
    "style",
    "tenths",
    "three",
    "whole",
    "with_interval",
    "zone_heading",
]
