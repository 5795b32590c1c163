"""What Cutline would notice in a table's other columns. With no rows to look at, it goes by names and by totals."""

from collections.abc import Sequence

import narwhals as nw

from cutline.cases.follow_up_times import names_an_end
from cutline.cases.patients import STEM
from cutline.cases.selection import Selection
from cutline.cases.signs.count_columns import could_be_counts
from cutline.cases.signs.timed_scores import names_a_moment, names_a_stay
from cutline.cells.column_guesses import holds_identifiers, named_as_identifiers
from cutline.cells.headings import names_a_count, names_a_sample, names_a_test, names_a_time, names_a_unit
from cutline.cells.questions import Answer, Question
from cutline.tables.cell_text import PADDING
from cutline.tables.counting import FETCH_THE_ROWS
from cutline.words import counted

from .frame import EngineFrame

_ROWS_FOR_STEMS = 30_000
_PADDING_AT_ENDS = f"^[{PADDING}]+|[{PADDING}]+$"
_ENDING = r"[-_./ ]+[\pL\d]+$|\pL{1,2}$"
_LEAST_DISTINCT_SHARE = 0.9  # of labels, for a column that labels each row
_MOST_DISTINCT_SHARE_OF_STEMS = 0.95


def _needing_rows(doubt: str, *answers: Answer) -> Question:
    return Question(f"{doubt} Allowing for that needs the rows. {FETCH_THE_ROWS}", *answers)


def _labels(frame: EngineFrame, column: str) -> nw.Expr:
    """A column's identifiers, in which letter case and padding do not count."""
    if not frame.is_text(column):
        return frame.cells(column)
    return frame.cells(column).cast(nw.String).str.replace_all(_PADDING_AT_ENDS, "").str.to_lowercase()


def _distinct_and_filled(frame: EngineFrame, labels: nw.Expr) -> tuple[int, int]:
    totals = frame.only(~labels.is_null()).totals(distinct=labels.n_unique(), filled=nw.len())
    return int(totals["distinct"] or 0), int(totals["filled"])


def checked_identifier(frame: EngineFrame, identifier: str | None) -> str | None:
    """The identifier that was named or, for None, the likely one. One that repeats is refused."""
    if identifier == "":
        return None
    for column in [frame.headings.find(identifier)] if identifier else named_as_identifiers(list(frame.aliases)):
        distinct, filled = _distinct_and_filled(frame, _labels(frame, column))
        if not (identifier or holds_identifiers(column, distinct, filled)):
            continue
        if distinct < filled:
            raise _needing_rows(
                f"“{column}” has {counted(distinct, 'value')} in {counted(filled, 'row')}. Taking a patient's rows "
                "for separate patients makes every interval too narrow.",
                Answer("Or take each row for another patient: drop that column, or load with", identifier=""),
            )
        return column
    return None


def ask_about_columns(frame: EngineFrame, selection: Selection, others: Sequence[str]) -> None:
    """Raise the first question that is still open about the `others`, which are neither outcome, score nor count."""
    if selection.count and not (selection.real_counts or names_a_count(selection.count)):
        raise _needing_rows(
            f"Does “{selection.count}” hold survey weights? Read as counts, they make every interval far too narrow.",
            Answer("Or say that they are real counts", real_counts=True),
        )
    if not selection.no_follow_up:
        _ask_about_follow_up(frame, others)
    if not selection.untimed:
        _ask_about_timed_scores(frame, others)
    if not selection.one_test:
        _ask_about_tests(frame, others)


def _ask_about_follow_up(frame: EngineFrame, others: Sequence[str]) -> None:
    for column in others:
        kind = frame.types[column]
        is_dated = kind in (nw.Date, nw.Datetime) or "date" in column.casefold()
        is_length = names_a_time(column) and kind not in (nw.Date, nw.Datetime, nw.Boolean)
        if is_length or kind == nw.Duration or (is_dated and names_an_end(column)):
            raise _needing_rows(
                f"Does “{column}” say how long each patient was followed? If so, some may have been lost early.",
                Answer("Or take each outcome as final", no_follow_up=True),
            )


def _ask_about_timed_scores(frame: EngineFrame, others: Sequence[str]) -> None:
    times = [column for column in others if names_a_moment(column) or frame.types[column] == nw.Datetime]
    if len(times) < 2:  # the score's and the event's
        return
    for stay in filter(names_a_stay, others):
        distinct, filled = _distinct_and_filled(frame, _labels(frame, stay))
        if distinct < filled:
            raise _needing_rows(
                f"Each “{stay}” may have several scores over time, of which some came after the event.",
                Answer("Or say that the times do not matter here", untimed=True),
            )


def _ask_about_tests(frame: EngineFrame, others: Sequence[str]) -> None:
    for column in others:
        if not (names_a_test(column) or names_a_unit(column)):
            continue
        distinct, filled = _distinct_and_filled(frame, _labels(frame, column))
        if 1 < distinct <= filled / 2:
            raise Question(
                f"“{column}” has {distinct:,} values, so the score may hold results of different tests or units. No "
                f"one cutoff can serve them all. Pick one, with where='{column}=…'.",
                Answer("Or say that they are one test, on one scale", one_test=True),
            )


def _ask_about_stems(frame: EngineFrame, selection: Selection, others: Sequence[str]) -> None:
    first_rows = frame.first(_ROWS_FOR_STEMS)
    first_column = next(iter(frame.aliases))
    for column in others:
        is_named = names_a_sample(column) or column == selection.identifier
        is_text = frame.is_text(column)
        if not (is_text and (is_named or column == first_column)) and not (is_named and frame.types[column].is_float()):
            continue
        labels = _labels(frame, column).cast(nw.String)
        stems = nw.when(labels.str.contains(STEM)).then(labels.str.replace_all(_ENDING, "")).otherwise(labels)
        distinct, filled = _distinct_and_filled(first_rows, labels)
        if distinct < _LEAST_DISTINCT_SHARE * filled:
            continue
        distinct_stems, _ = _distinct_and_filled(first_rows, stems)
        if distinct_stems < _MOST_DISTINCT_SHARE_OF_STEMS * distinct:
            raise _needing_rows(
                f"Many values of “{column}” differ only in their ending, as one patient's 309_1 and 309_2 would.",
                Answer("Or say that they are different patients", id_part="whole"),
            )


def ask_once_counted(frame: EngineFrame, selection: Selection, others: Sequence[str], rows: int) -> None:
    """Ask whether one of the `others` shows that the frame's `rows` are counts, or are several to a patient.

    This looks at the first rows, and so comes last: a stream that can be read only once would be left without them.
    """
    if selection.count:
        return
    if not selection.id_part:
        _ask_about_stems(frame, selection, others)
    refused = {frame.headings.find(name) for name in selection.not_count if frame.headings.has(name)}
    for column in others:
        holds_numbers = frame.types[column].is_numeric() or names_a_count(column)
        if holds_numbers and column not in refused and could_be_counts(column, rows, len(frame.aliases)):
            raise Question(
                f"Does “{column}” say how many cases each row stands for?",
                Answer("Yes", count=column),
                Answer("No: each row is one case", not_count=(*selection.not_count, column)),
            )
