"""The steps that read a column, as `portable_columns.py` does in Python."""

from cutline.cells.score_cells import ROUNDING
from cutline.study.scores.arithmetic import AS_GOOD_AS_INFINITE

from .expressions import Branch, Cell, Choice, Comparison, Expression, IsAmong, Step, applied, combined
from .portable_columns import DateColumn, NumberColumn, PortableColumn, WordColumn
from .step_list import StepList


def read_column(steps: StepList, reading: PortableColumn, always_takes_text: bool) -> Step:
    """The step that has a column's value. Numbers are looked for in text if the study had any, or if told to."""
    match reading:
        case DateColumn():
            date = applied("as date", Cell(reading.column), _text(steps, reading))
            return steps.add(f"{reading.column}, as a number such as 20240131", date)
        case WordColumn():
            return _read_words(steps, reading)
        case NumberColumn():
            return _read_numbers(steps, reading, takes_text=always_takes_text or reading.has_text)


def _text(steps: StepList, reading: PortableColumn) -> Step:
    return steps.add(f"{reading.column}, as text", applied("as text", Cell(reading.column)))


def _read_words(steps: StepList, reading: WordColumn) -> Step:
    text = _text(steps, reading)
    branches: list[Branch] = [(IsAmong(text, meaning.spellings), meaning.value) for meaning in reading.meanings]
    if reading.missing:
        branches.append((IsAmong(text, reading.missing), None))
    return steps.add(f"the number that {reading.column} stands for", Choice(tuple(branches), reading.otherwise))


def _read_numbers(steps: StepList, reading: NumberColumn, takes_text: bool) -> Step:
    cell = Cell(reading.column)
    if takes_text:
        written = _number_in_text(steps, reading)
    else:
        written = Choice(((applied("is number", cell), applied("as number", cell)),))
    number = steps.add(f"{reading.column}, as a number", written)

    branches: list[Branch] = [(Comparison(number, "=", code), None) for code in reading.missing]
    if reading.risk_scale:
        scale = float(reading.risk_scale)
        branches += [
            (Comparison(number, "<", -ROUNDING), None),
            (Comparison(number, "<", 0.0), 0.0),
            (Comparison(number, "<=", scale), number),
            (Comparison(number, "<=", scale * (1 + ROUNDING)), scale),
        ]
    else:
        branches.append((Comparison(applied("abs", number), "<", AS_GOOD_AS_INFINITE), number))
    return steps.add(f"{reading.column}, if it is a result", Choice(tuple(branches)))


def _number_in_text(steps: StepList, reading: NumberColumn) -> Choice:
    """A cell's number, where it may be a word for a limit, or have a sign such as < before it."""
    cell = Cell(reading.column)
    text = _text(steps, reading)
    numeral = _numeral(steps, reading)
    number = applied("parse", numeral)
    sign = applied("first letters", text, 1)
    by_sign = (
        (applied("is bare number", cell, text, numeral), applied("as number", cell)),  # its text may have fewer digits
        (IsAmong(applied("first letters", text, 2), ("<=", ">=")), number),
        (IsAmong(sign, ("<",)), combined(number, "-", applied("hair", number))),
        (IsAmong(sign, (">",)), combined(number, "+", applied("hair", number))),
    )
    branches: list[Branch] = [(IsAmong(text, limit.spellings), limit.value) for limit in reading.worded_limits]
    branches.append((applied("is plainly a number", cell, text), applied("as number", cell)))
    branches.append((applied("is numeral", numeral), Choice(by_sign, number)))
    return Choice(tuple(branches))


def _numeral(steps: StepList, reading: NumberColumn) -> Step:
    """A cell's text without the sign of a limit, and with a decimal point."""
    text = _text(steps, reading)
    after_signs = (
        (IsAmong(applied("first letters", text, 2), ("<=", ">=")), applied("from letter", text, 3)),
        (IsAmong(applied("first letters", text, 1), ("<", ">", "≤", "≥")), applied("from letter", text, 2)),
    )
    unsigned: Expression = Choice(after_signs, text)
    if reading.takes_percent_sign:
        unsigned = applied("replace", unsigned, "%", "")
    if reading.decimal == "comma":
        unsigned = applied("replace", unsigned, ",", ".")
    return steps.add(f"{reading.column}, without a sign such as <", applied("trim", unsigned))
