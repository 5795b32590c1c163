"""Follow-up times, and the signs that a file has them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

import numpy as np

from cutline.metrics import Flags, Floats, InputError, Sample, multiples, round_step
from cutline.words import exact

from .cells import key
from .dates import holds_dates, read_days
from .outcomes import Outcome
from .quantities import Conventions, holds_numbers, read_quantity
from .questions import Answer, Question
from .table import Table

_UNITS = {"hour": "hours?|hrs?", "day": "days?", "week": "weeks?|wks?", "month": "months?|mos?", "year": "years?|yrs?"}
_SPAN = f"(time|{'|'.join(_UNITS.values())})"
_SURVIVAL = r"(f ?u|follow ?up|surv|survival|os|pfs|dfs|rfs|efs|event|censor(ing)?|observation)"
_ENDING = r"(event|death|died|relapse|recurrence|progression|failure|censor|last|follow)"
# Named as follow-up; or named as a time, which counts only beside an outcome that is named or worded as a fate.
_FOLLOW_UP = re.compile(
    rf"\b{_SURVIVAL} ?(in )?{_SPAN}\b|\b{_SPAN} (of )?{_SURVIVAL}\b|\b{_SPAN} (to|until) {_ENDING}|^(follow ?up|tte)$"
)
_TIME = re.compile(r"(time|days|weeks|months|years)( (in )?(days|weeks|months|years))?")
_FATE = re.compile(r"status|event|\bdea(d|th)|died|deceased|alive|relapse|recur|progress|cens|surviv")
_LOST = re.compile(r"censor|\blost\b|\bltfu\b|withdr[ae]w|drop(ped)? ?out")
_START = re.compile(r"start|entry|enrol|baseline|index|diagnos|\bdx\b|surgery|implant|randomi|inclusion|admi")
_END = re.compile(r"\bend\b|exit|last|follow ?up|\bfu\b|censor")


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def read_times(table: Table, time: str | None, start: str | None, end: str | None, how: Conventions) -> Floats:
    """How long each row was followed: as written, or in days between two dates. NaN where that is not known."""
    if time:
        found = read_quantity(table, time, how)
        if found.is_date:
            raise InputError(f"“{found.column}” holds dates. Name the date on which follow-up began too.", "start")
        return found.values
    if not (start and end):
        raise InputError("Follow-up between dates needs both its start and its end.", "end" if start else "start")
    if wrong := [name for name in (start, end) if not holds_dates(table, name)]:
        raise InputError(f"“{wrong[0]}” does not hold dates. For a length of follow-up, name it as the time.", "time")
    return read_days(table, end, how.date_order) - read_days(table, start, how.date_order)


def span(length: float, time: str | None) -> str:
    """A length of follow-up, in the unit that its column names. Dates give days.

    >>> span(90, "fu_days"), span(1, "Time (years)"), span(5, "time")
    ('90 days', '1 year', '5 units of time')
    """
    return f"{exact(length)} {unit(time, length)}"


def unit(time: str | None, length: float = 2) -> str:
    units = (each for each, names in _UNITS.items() if re.search(rf"\b({names})\b", _words(time or "days")))
    named, plural = next(units, None), "" if length == 1 else "s"
    return named + plural if named else f"unit{plural} of {time}"


def horizon_question(sample: Sample, time: str | None) -> Question:
    """It offers round horizons that have an event before them and a tenth of the rows still followed."""
    assert sample.follow_up
    times, ends = sample.follow_up.time, sample.follow_up
    first, far = times[ends.event].min(), float(np.quantile(times, 0.9))
    usual = [30, 90, 180, 365, 730, 1826, 3652] if "day" in span(1, time) else [6, 12, 24, 36, 60, 120]
    offered = [each for each in usual if re.search("day|month", span(1, time)) and first <= each <= far]
    offered = offered or [each for each in multiples(round_step(far / 5 or 1), 0, far) if 0 < first <= each <= far]
    question = Question(
        f"By when must the event have happened? Follow-up runs to {span(times.max(), time)}.",
        *(Answer(f"Within {span(each, time)}", horizon=float(each)) for each in offered[-5:]),
    )
    question.settings = ("horizon",)
    return question


def time_columns(table: Table, outcome: Outcome) -> list[str]:
    """The columns whose names say that they hold follow-up times, likeliest first."""
    named = [name for name in table.columns if _FOLLOW_UP.search(_words(name))]
    named += [name for name in table.columns if _TIME.fullmatch(_words(name)) and _is_fate(outcome)]
    return [name for name in named if name != outcome.column and holds_numbers(table, name)]


def date_columns(table: Table) -> tuple[str, str] | None:
    """Two columns of dates that are named as the start and the end of follow-up."""
    ends = [name for name in table.columns if _END.search(_words(name)) and holds_dates(table, name)]
    starts = (name for name in table.columns if ends and name not in ends and _START.search(_words(name)))
    return next(((name, ends[0]) for name in starts if holds_dates(table, name)), None)


def lost_among(outcomes: Iterable[str]) -> str | None:
    """The first that says that someone was lost to follow-up, such as "censored"."""
    return next((value for value in outcomes if _LOST.search(key(value))), None)


def _is_fate(outcome: Outcome) -> bool:
    return bool(_FATE.search(" ".join(map(_words, (outcome.column, *outcome.named)))))


def _numbers(table: Table, column: str) -> Floats | None:
    """For evidence only, so that a column which is not used cannot stop the analysis."""
    with suppress(InputError):
        return read_quantity(table, column, Conventions()).values
    return None


def _days(table: Table, start: str, end: str) -> Floats | None:
    with suppress(InputError):  # either order of day and month shows unequal follow-up
        return read_times(table, None, start, end, Conventions("day-first"))
    return None


def _cut_short(times: Floats | None, rows: Flags, event: Flags) -> bool:
    """Whether someone without the event was followed for less time than another took to have it."""
    if times is None:
        return False
    with_event, without = (times[rows & (times >= 0) & side] for side in (event, ~event))
    return bool(len(with_event) and len(without) and without.min() < with_event.max())


def ask_about_follow_up(table: Table, outcome: Outcome, rows: Flags, event: Flags, taken: Collection[str]) -> None:
    """For a study with no follow-up. `outcome` has every value assigned."""
    lost = lost_among(outcome.non_event + outcome.leave_out)
    answers = [
        Answer(f"Use “{name}” as the follow-up time", time=name)
        for name in time_columns(table, outcome)[:3]
        if name not in taken and (lost or _cut_short(_numbers(table, name), rows, event))
    ]
    dates = None if answers or not (lost or _is_fate(outcome)) else date_columns(table)
    if dates and (lost or _cut_short(_days(table, *dates), rows, event)):
        answers = [Answer(f"Follow-up runs from “{dates[0]}” to “{dates[1]}”", start=dates[0], end=dates[1])]
    if not answers and lost not in outcome.non_event:  # with no times, leaving them out is all that can be done
        return
    evidence = (
        f"“{outcome.column}” has the value “{lost}”"
        if lost
        else "Some patients without the event were followed for less time than others took to have it"
    )
    question = Question(
        f"{evidence}. Counting those whose follow-up ended early as non-events understates the risk, and leaving them "
        "out overstates it. Is this a follow-up study?",
        *answers,
        Answer("No: take each outcome as final", no_follow_up=True),
    )
    question.settings = () if any("time" in answer.settings for answer in answers) else ("time",)
    raise question
