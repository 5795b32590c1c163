"""What each file says of its rule, and of what that kind of file cannot do."""

import math
from dataclasses import replace

from cutline.analyses.decide.decision import is_untested
from cutline.cells.numerals import cells_matching
from cutline.study import Study
from cutline.tables.cell_text import cell_key
from cutline.version import VERSION
from cutline.words import all_of, all_quoted, exact
from cutline.words.alert_terms import in_hours

from .portable_columns import DateColumn, Meaning, NumberColumn, PortableColumn, WordColumn
from .portable_rule import PortableRule
from .portable_scores import (
    ComputedScore,
    FormulaScore,
    ModelScore,
    PortableScore,
    RecalibratedScore,
    with_inputs,
)
from .study_scores import BEYOND_EVERY_CUTOFF, own_table, text_cells

_BEGINS_AS_NUMBER = r"""^[\s"'=<>≤≥]*[-+−]?[.,]?\d"""
_SIMPLE_NUMBER = r"^ *([<>]=?|[≤≥])? *[-+]?\d*{mark}?\d*([eE][-+]?\d+)? *%? *$"
_GROUPED_BY_A_POINT = r"(^|[^\d])[1-9]\d{0,2}\.\d{3}([^\d]|$)"


def rule_words(study: Study, portable: PortableRule, decision: str) -> dict[str, str]:
    """The sentences that every file carries, by their headings. The study names no patient's value."""
    standing = replace(study.standing, is_told_in_validation=True)
    standing_text = f"{standing.text.removesuffix('.')}."
    if is_untested(study):
        standing_text += " It has had no independent test in other patients."
    words = {
        "Rule": f"{study.names.rule(study.rule)}.",
        "Looks for": _aim(study),
        "Decision": decision,
        "Standing": standing_text,
        "Subset": _subset(study),
        "Alerts": _alerts(study),
        "Score": _computations(portable),
        "Columns": _columns(portable),
        "No call": _no_call(portable),
        "Caution": _unusual_cells(study, portable),
        "Made by": f"Cutline {VERSION}. This file holds no patient's row.",
    }
    return {heading: text for heading, text in words.items() if text}


def cautions_of(portable: PortableRule) -> list[str]:
    """A rule's sentences on what is left to whoever runs it."""
    return [portable.words[heading] for heading in ("Subset", "Alerts", "Caution") if heading in portable.words]


def _aim(study: Study) -> str:
    aim = f"{study.names.event}, as against {study.names.non_event}."
    if study.analysis.comparator:
        aim += f" Those are the results of {study.analysis.comparator}, which is another method and not the truth."
    return aim


def _subset(study: Study) -> str:
    where = study.analysis.selection.where
    if not where:
        return ""
    return (
        f"The rule was set in cases with {all_of(map(str, where))}. The file does not check that, so give it no others."
    )


def _alerts(study: Study) -> str:
    if not study.alerts:
        return ""
    snooze = study.alerts.timed.timing.snooze
    if not snooze:
        return "Each score gets its own call. There is no snooze, so every positive score is an alert."
    firing = "only at a stay's first positive score"
    if snooze < math.inf:
        firing = f"at a positive score only if more than {in_hours(snooze)} have passed since the stay's last alert"
    return f"Each score gets its own call. The snooze is not in the file: your system must alert {firing}."


def _computations(portable: PortableRule) -> str:
    """How each computed score is worked out."""
    scores = with_inputs(*portable.scores_read)
    sentences = [_computation(score) for score in scores if isinstance(score, ComputedScore)]
    if _has(portable, FormulaScore):
        sentences.append("A formula takes a result such as <5 as 5.")
    if _is_fitted(portable):
        sentences.append(
            "This is the final fit. For the cases that it was fitted to, Cutline shows cross-validated risks, so a "
            "few of them may have another call there."
        )
    return " ".join(sentences)


def _computation(score: ComputedScore) -> str:
    if not isinstance(score, RecalibratedScore):
        return f"{score.name} = {score.text}."
    original = score.original
    risk = original.name if isinstance(original, ComputedScore) else original.column
    if score.scale != 1:
        risk += f" / {exact(score.scale)}"
    if score.lower_is_event:
        risk = f"1 - {risk}"
    return f"logit({score.name}) = {exact(score.line.intercept)} + {exact(score.line.slope)} * logit({risk})."


def _columns(portable: PortableRule) -> str:
    """What each column must hold."""
    sentences = []
    for column, readings in portable.readings.items():
        title = f" ({portable.titles[column]})" if column in portable.titles else ""
        sentences.append(f"“{column}”{title}: {column_hint(readings)}")
    return " ".join(sentences)


def choices_of(readings: list[PortableColumn]) -> list[str]:
    """The names of the categories that the readings of one column know."""
    meanings = [meaning for reading in readings if isinstance(reading, WordColumn) for meaning in reading.meanings]
    return list({cell_key(meaning.name): meaning.name for meaning in meanings}.values())


def column_hint(readings: list[PortableColumn]) -> str:
    """What a column must hold, given the ways in which it is read."""
    hints = [_number_hint(reading) for reading in readings if isinstance(reading, NumberColumn)]
    if any(isinstance(reading, DateColumn) for reading in readings):
        hints.append("a date, such as 2024-01-31.")
    choices = ", ".join(f"“{name}”" for name in choices_of(readings))
    if choices and not hints:
        takes_others = all(isinstance(reading, WordColumn) and reading.otherwise is not None for reading in readings)
        return f"{choices}, or any other value." if takes_others else f"one of {choices}."
    return max(hints, key=len)


def _number_hint(reading: NumberColumn) -> str:
    hint = f"a number, in {reading.unit}." if reading.unit else "a number."
    if reading.takes_percent_sign:
        hint = "a percentage, such as 12 for 12%."
    elif reading.risk_scale:
        hint = "a risk from 0 to 1."
    if reading.decimal == "comma":
        hint += " It may have a decimal comma. Put no mark between thousands."
    if reading.marked_negatives:
        hint += " Write a negative number as -0.5, not as (0.5) or 0.5-."
    if reading.missing:
        verb = "means" if len(reading.missing) == 1 else "mean"
        hint += f" {all_of(map(exact, reading.missing))} {verb} no result."
    return " ".join([hint, *map(_limit_hint, reading.worded_limits)])


def _limit_hint(limit: Meaning) -> str:
    words = " or ".join(f"“{word}”" for word in {cell_key(word): word for word in reversed(limit.spellings)}.values())
    if limit.value is None:
        return f"{words} gives no number to compute with, and so is no result here."
    meanings = {BEYOND_EVERY_CUTOFF: "above every cutoff", -BEYOND_EVERY_CUTOFF: "below every cutoff"}
    return f"{words} counts as {meanings.get(limit.value, exact(limit.value))}."


def _no_call(portable: PortableRule) -> str:
    text = "A case gets no call if its score is missing or cannot be read."
    if isinstance(portable.score, ComputedScore):
        text = "A case gets no call if its score cannot be worked out, as when a value is missing."
    if portable.group:
        text += " Nor does one that is in none of the groups."
    if portable.second:
        text += " One that needs the second test, and has no result of it, is equivocal."
    return text


def _unusual_cells(study: Study, portable: PortableRule) -> str:
    """The caution for columns in which the study's own numbers are written in a way that only Cutline reads."""
    columns = []
    for reading in portable.number_columns:
        texts = study.cached(text_cells, own_table(study), reading.column)
        has_comma = reading.decimal == "comma"
        is_simple = cells_matching(texts, _SIMPLE_NUMBER.format(mark="[.,]" if has_comma else r"\."))
        is_unusual = cells_matching(texts, _BEGINS_AS_NUMBER) & ~is_simple
        if is_unusual.any() or (has_comma and cells_matching(texts, _GROUPED_BY_A_POINT).any()):
            columns.append(reading.column)
    if not columns:
        return ""
    return (
        f"In the study's file, some numbers in {all_quoted(dict.fromkeys(columns))} have a unit, a flag or a mark "
        "between thousands. Take those out for SQL or Excel, which give such a cell no value, and always read a point "
        "as a decimal point."
    )


def _has(portable: PortableRule, kind: type[PortableScore]) -> bool:
    return any(isinstance(score, kind) for score in with_inputs(*portable.scores_read))


def _is_fitted(portable: PortableRule) -> bool:
    return _has(portable, ModelScore) or _has(portable, RecalibratedScore)


def limits_of_sql(portable: PortableRule) -> dict[str, str]:
    """How to run the query, and where a database differs from Cutline."""
    numbers = portable.number_columns
    plain = dict.fromkeys(reading.column for reading in numbers if not reading.has_text)
    limits = []
    if plain:
        limits.append(f"Text such as <5 in {all_quoted(plain)} gives no value, or stops the query with an error.")
    if any(reading.has_text for reading in numbers):
        limits.append("In a column that may hold text, <5 counts as just under 5, and >5 as just over.")
    if numbers:
        limits.append("Keep numbers as DOUBLE PRECISION or DECIMAL, since a 4-byte REAL holds 0.7 as a little less.")
    if _has(portable, WordColumn):
        limits.append("Words must be spelled as they are listed, apart from capitals and spaces at their ends.")
    if _has(portable, DateColumn):
        limits.append("A date must be a DATE, or a text that begins as 2024-01-31 does.")
    if _has(portable, FormulaScore):
        limits.append(
            "Cutline rounds a formula to 12 digits, so that 0.3 / 3 is on a cutoff of 0.1. The tiny margins beside "
            "the cutoffs do the same. A formula that passes through infinity may get no value."
        )
    if _is_fitted(portable):
        limits.append("A fitted risk may differ from Cutline's after about ten digits.")
    return {
        "To run it": (
            "Name your table or view cases. The query returns its rows with cutline_call, and with its working in "
            "cutline_score, cutline_1 and so on, which your table must not have already. Quoting is the SQL "
            "standard's: names are in double quotes, and a backslash is an ordinary character."
        ),
        "Limits": " ".join(limits),
    }


def limits_of_sheet(portable: PortableRule) -> dict[str, str]:
    """Where a spreadsheet differs from Cutline."""
    text = "A result such as <5 counts as just under 5. A spreadsheet keeps 15 digits of a number."
    if _has(portable, FormulaScore):
        text += " A formula that passes through infinity gets no value."
    return {"Limits": text}


def limits_of_json() -> dict[str, str]:
    """How to apply the JSON."""
    return {"To run it": 'In Python: cutline.load_rule("this file").apply(data_frame). Loading runs the made-up tests.'}
