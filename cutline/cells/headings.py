"""What a column's name suggests. A name is only a hint: the values, or the user, decide."""

import re

from cutline.tables.cell_text import IDENTIFIER_HEADING

# How each unit of time is spelt in a name.
TIME_UNITS = {
    "hour": "hours?|hrs?",
    "day": "days?",
    "week": "weeks?|wks?",
    "month": "months?|mos?",
    "year": "years?|yrs?",
}
_TIME_UNIT = "|".join(TIME_UNITS.values())
_TIME_OR_UNIT = f"(time|{_TIME_UNIT})"

# Lengths of time.
_ENDPOINT = r"os|pfs|dfs|rfs|efs|dss|dmfs|ttp|tte|pfi|dfi"  # overall survival, progression-free survival and so on
_SURVIVAL = rf"(f ?u|follow ?up|surv|survival|{_ENDPOINT}|event|censor(ing)?|observation)"
_ENDING = r"(event|death|died|relapse|recurrence|progression|failure|censor|last|follow)"
_FOLLOW_UP = re.compile(
    rf"\b{_SURVIVAL} ?(in )?{_TIME_OR_UNIT}\b"  # futime
    rf"|\b{_TIME_OR_UNIT} (of )?{_SURVIVAL}\b"  # months of follow-up
    rf"|\b{_TIME_OR_UNIT} (to|until) {_ENDING}"  # days to death
    r"|^(follow ?up|tte|[ds]time|lenfol|survt)$"
)
_BARE_TIME = re.compile(r"(time|days|weeks|months|years)( (in )?(days|weeks|months|years))?")
_ANY_TIME = re.compile(
    r"time|days|weeks|months|years|yrs|\bsurv(ival)?\b|fol(low|\b)|zeit|dauer|temps|tiempo|suivi"
    rf"|\b({_ENDPOINT}|fup?|tage)\b"
    r"|^(aval|t ?stop|stop|exit|dur|duration|edrel|srv|pyrs?|day|week|hours|wks|mos)$"
)
_LETTER_T = re.compile(r"t[ _.]?[12]?")  # T3 and T4 are hormones
_OTHER_MEASURE = re.compile(
    r"\b(age|los|stay|icu|hospital|vent\w*|wait\w*|onset|symptoms?|door|birth|born|edu\w*|school\w*|smok\w*|pack"
    r"|marr\w*|exp(erience)?|times|per|clock|arrival|prob\w*|risk|pred\w*|score|gestation\w*|sleep)\b"
    r"|\b(of|in) (the )?day$|thromb|pro ?time|clot|bleeding time|bypass|clamp|isch[ae]+mi[ac] time|operati\w+ time"
)
# "day0" and "5yr" are moments, and so is what follows "from". None is the unit of the column's numbers.
_MOMENT = re.compile(
    rf"\b(from|since|after|at|by) ({_TIME_UNIT})\b|\b(hour|day|week|month|year) \d"
    r"|\b\d+ (hour|hr|day|week|wk|month|mo|year|yr)\b"
)

# Outcomes.
_FATE = re.compile(
    r"status|event|\bdea(d|th)|died|deceased|alive|relaps|recur|progress|cens|cnsr|surviv[aeo]|mortal|reject|\bfail"
    rf"|\b(fu?stat|pstat|delta|rel|srv|{_ENDPOINT})\b|^d$"
)
_CENSORED = re.compile(r"\b(cnsr|cens|censor|censored|censoring|censorship|zensiert|censure)\b")
_EVENT_FREE = re.compile(r"\b(alive|living|survived|survivor|free|lost)\b")

_STAGE = re.compile(
    r"stage|stadium|grade|grading|severity|fibrosis|metavir|ishak|rankin|\b(m ?rs|gos e?|gos|nyha|cpc|ckd)\b"
)

# Columns that say what a row is.
_TEST = re.compile(
    r"(lab |laboratory )?(test|analyte|assay|(bio)?marker|param(eter)?|component|variable|measure(ment)?|item|model"
    r"|method|loinc|protein|gene|metabolite|feature|metric|lab|observation|concept) ?(name|code|cd|id|type|label|desc)?"
    r"|name|key|label|code|[a-z]{2}test(cd)?"
)
_UNIT_OF_TEST = re.compile(
    r"((result|value|test|lab) )?(units?|uom|einheit)( of measure)?|valueuom|avalu|.*(stresu|orresu)"
)
_SAMPLE = re.compile(r"\b(id|name|sample|specimen|patient|subject|participant|barcode)\b")
_COUNT = re.compile(
    r"n|nn|counts?|count\(.*\)|cnt|_?freq_?|frequency|tally|anzahl|häufigkeit|effectif"
    r"|((n|no|num|number)[ _.]*(of[ _])?)?(cases|patients|people|subjects|obs)"
)
ROW_NUMBER_HEADING = re.compile(
    r"^(row([\s_.]?(names?|no|nr|num|number))?|index|unnamed.*|#|№|n[°º]|_n_?|s/n|serial|seq"
    r"|((s|sl|sr|serial|seq|lfd)[\s_.]*)?(no|nr)\.?|serial[\s_.]?number)$"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")
_WORD_OR_NUMBER = re.compile(rf"{_WORD.pattern}|\d+")


def _words_and_numbers(name: str) -> str:
    """The name's words and numbers in lower case, with a space between them."""
    return " ".join(_WORD_OR_NUMBER.findall(_CAMEL_HUMP.sub(" ", name).casefold()))


def heading_words(name: str) -> str:
    """The name's words in lower case, with a space between them and without its numbers.

    >>> heading_words("OS.time"), heading_words("survMonths_2")
    ('os time', 'surv months')
    """
    return " ".join(_WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold()))


def time_unit(name: str) -> str | None:
    """The unit of time that a name gives its numbers, or None if it gives none or several.

    >>> time_unit("os_years_from_day0"), time_unit("Days to death (5-year study)"), time_unit("time_5yr")
    ('year', 'day', None)
    """
    without_moments = _MOMENT.sub("", _words_and_numbers(name))
    units = [unit for unit, spellings in TIME_UNITS.items() if re.search(rf"\b({spellings})\b", without_moments)]
    return units[0] if len(units) == 1 else None


def names_follow_up(name: str) -> bool:
    """Whether the name says follow-up outright, as "futime" and "days_to_death" do."""
    return bool(_FOLLOW_UP.search(heading_words(name)))


def names_only_a_time(name: str) -> bool:
    """Whether the name is a bare "time" or "days", which says nothing of what was timed."""
    return bool(_BARE_TIME.fullmatch(heading_words(name)))


def names_other_measure(name: str) -> bool:
    """Whether the name says what its numbers are, and that is not follow-up: an age or a length of stay, say."""
    return bool(_OTHER_MEASURE.search(heading_words(name))) and not names_follow_up(name)


def names_a_time(name: str) -> bool:
    """Whether the name could be that of a follow-up time, as "dtime", "AVAL" and "t2" could."""
    if names_follow_up(name) or _LETTER_T.fullmatch(name.casefold()):
        return True
    return bool(_ANY_TIME.search(heading_words(name))) and not names_other_measure(name)


def names_a_fate(name: str) -> bool:
    """Whether the name is that of something which patients are followed for, such as death or relapse."""
    return bool(_FATE.search(heading_words(name)))


def names_any_outcome(name: str) -> bool:
    """Whether the name, such as "outcome" or "y", leaves open what the outcome is."""
    return heading_words(name) in ("outcome", "y", "y true", "label", "target", "endpoint", "class", "")


def names_censoring(name: str) -> bool:
    """Whether the name is that of a flag which may be 1 for the censored."""
    return bool(_CENSORED.search(heading_words(name)))


def names_no_event(name: str) -> bool:
    """Whether the name, such as "alive", says that 1 is a patient to whom nothing has happened."""
    return bool(_EVENT_FREE.search(heading_words(name)))


def names_a_stage(name: str) -> bool:
    """Whether the name, such as "fibrosis" or "mRS", is that of ordered stages."""
    return bool(_STAGE.search(heading_words(name)))


def names_a_test(name: str) -> bool:
    """Whether the name, such as "analyte" or "PARAMCD", is that of a column which says what each row measured."""
    return bool(_TEST.fullmatch(heading_words(name)))


def names_a_unit(name: str) -> bool:
    """Whether the name is that of a column which gives each row's unit of measurement."""
    return bool(_UNIT_OF_TEST.fullmatch(heading_words(name)))


def names_a_sample(name: str) -> bool:
    """Whether the name, such as "MouseID" or "specimen", is that of a column which labels each row."""
    return bool(_SAMPLE.search(heading_words(name)) or IDENTIFIER_HEADING.search(name.casefold()))


def names_a_count(name: str) -> bool:
    """Whether the name, such as "n" or "Freq", is that of a column which says how many cases each row stands for."""
    return bool(_COUNT.fullmatch(name.casefold()))
