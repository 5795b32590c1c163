"""Recognise a table that does not have one row for each case. Nothing is reshaped here: the user is asked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

import numpy as np

from cutline.cases.signs.pooled_tests import GENERIC_SCORE_NAME, NOT_A_TEST
from cutline.cases.signs.stacked_rows import REDCAP_HEADING, has_events_of_records, record_answer
from cutline.cases.signs.timed_scores import timed_columns, timed_scores_question
from cutline.cells.column_guesses import SuggestedColumns, identifier_column, suggest_columns
from cutline.cells.headings import ROW_NUMBER_HEADING, heading_words, names_a_sample, names_a_test
from cutline.cells.numerals import to_flags
from cutline.cells.outcome_words import evident_events
from cutline.cells.quantities import holds_numbers
from cutline.cells.questions import Answer, Question
from cutline.metrics import InputError
from cutline.tables.cell_text import MISSING, as_text, cell_key, looks_numeric
from cutline.tables.column_names import without_number
from cutline.tables.table import Table, TableLayout
from cutline.words import all_quoted, quoted

from .event_times import event_time_question
from .joining import likely_keys
from .source_rows import Opener
from .stacking import open_sheet

_WITHOUT_DISEASE = re.compile(
    r"\b(controls?|ctrls?|healthy|normals?|benign|negatives?|neg|absent|unaffected|survivors?|alive|well|hc|no|non"
    r"|not|without|nondiseased?|noncases?)\b"
)
_WITH_DISEASE = re.compile(
    r"\b(patients?|cases?|diseased?|abnormals?|malignant|positives?|pos|present|affected|sick|ill|cancer|died|dead)\b"
)
_WEAK_WORD = re.compile(r"\b(no|non|not|without|well|hc|neg)\b")
_NUMBERING = re.compile(r"\b(id|subject|sample)\b|^(patient|pt|case|study) (no|nr|number)$")
_TOTAL = re.compile(r"totals?|sum|all")
_OUTCOME_ROW = re.compile(r"outcome|class|group|status|diagnos|disease|label|condition|phenotype|truth|^y$")
_ROWS_LOOKED_AT = 300
_ROWS_TRIED_FIRST = 500_000
_MOST_CLASSES = 6
_MOST_SHEETS_LOOKED_AT = 6
_MOST_RATINGS = 30
_FEWEST_SAMPLES = 6
_FEWEST_UNNAMED_SAMPLES = 12


def likely_shape(table: Table, open_table: Opener) -> Question | None:
    """The question for a table that seems to have another shape, with the likeliest answer first; or None."""
    guess = suggest_columns(table)
    if table.timed:
        return None
    timed = timed_columns(table) if table.shape.joins or not table.reshaping else None
    if timed and timed.events:
        return timed_scores_question(timed)
    if table.reshaping:
        return _outcomes_elsewhere(table, open_table, guess) or _no_outcome(table, guess)
    return (
        _repeating_rows(table)
        or row_for_each_test(table)
        or _samples_in_columns(table, guess)
        or _column_for_each_class(table, guess)
        or _sheet_for_each_class(table, open_table, guess)
        or _outcomes_elsewhere(table, open_table, guess)
        or event_time_question(table, guess)
        or (timed_scores_question(timed) if timed and guess.outcome_claim == "none" else None)
        or _no_outcome(table, guess)
    )


def _first_keys(table: Table, column: str) -> list[str]:
    """The keys of a column's first cells. That of a missing value is empty."""
    cells = as_text(table.cells.slice(0, _ROWS_LOOKED_AT).column(column)).to_pylist()
    keys = [cell_key(cell or "") for cell in cells]
    return ["" if key in MISSING else key for key in keys]


# Several rows for each patient


def _repeating_rows(table: Table) -> Question | None:
    """REDCap's repeating forms have rows of their own, beside a record's row in which the form's name is empty."""
    for column in table.columns:
        if REDCAP_HEADING.search(column.casefold()) and "instrument" in column.casefold():
            forms = set(_first_keys(table, column))
            if "" in forms and len(forms) > 1:
                return Question(
                    "This looks like a REDCap export, in which each repeating form of a record has a row of its own.",
                    record_answer(table),
                )
    if has_events_of_records(table):
        return Question(
            "This looks like a REDCap export, in which each event of a record, such as a visit, has a row of its own.",
            record_answer(table),
        )
    return None


def row_for_each_test(table: Table) -> Question | None:
    """The question for a table with a column of tests' names, one of results, and several rows for a patient."""
    results = [name for name in table.columns if GENERIC_SCORE_NAME.fullmatch(heading_words(name))]
    named_as_tests = [name for name in table.columns if names_a_test(name) and name not in results]
    patient = identifier_column(table) if results and named_as_tests else None
    if not patient or not _has_repeats(table, patient):
        return None
    for column in sorted(named_as_tests, key=lambda name: holds_numbers(table, name)):
        tests = [str(cell) for cell in table.column(column).unique().drop_null().slice(0, _ROWS_LOOKED_AT)]
        if _are_tests(tests, table.rows):
            result = max(results, key=lambda name: holds_numbers(table, name))
            return Question(
                f"This looks like a row for each test ({quoted(tests, 4)}), with its result in “{result}”.",
                Answer("Make a column of each test", tests_in=column, values_in=result, identifier=patient),
            )
    return None


def _has_repeats(table: Table, column: str) -> bool:
    """Whether many rows repeat an identifier. In a long file, the first rows nearly always show it."""
    cells = table.column(column)
    return any(len(part.unique()) <= 0.9 * len(part) for part in (cells.slice(0, _ROWS_TRIED_FIRST), cells))


def _are_tests(names: Sequence[str], rows: int) -> bool:
    return 2 <= len(names) <= rows / 2 and not set(map(cell_key, names)) <= NOT_A_TEST


# Samples in columns


def _samples_in_columns(table: Table, guess: SuggestedColumns) -> Question | None:
    """The rows have names of their own, and one of them, or the header, gives each sample's class."""
    header = [without_number(name) for name in table.columns[:_ROWS_LOOKED_AT]]
    has_own_outcome = guess.outcome_claim == "named" and not _is_row_of_classes(header)
    if len(header) <= _FEWEST_SAMPLES or has_own_outcome or not _has_named_rows(table):
        return None
    top = table.cells.slice(0, _ROWS_LOOKED_AT).select(table.columns[:_ROWS_LOOKED_AT])
    rows = [list(row) for row in zip(*(as_text(column).to_pylist() for column in top.columns), strict=True)]
    has_classes = any(map(_is_row_of_classes, [header, *rows])) and any(map(_is_row_of_numbers, rows))
    is_wide_without_outcome = guess.outcome_claim == "none" and _has_samples_in_header(header)
    if not (has_classes or is_wide_without_outcome):
        return None
    return Question(
        "This looks like a row for each marker and a column for each sample.",
        Answer("Turn it round, so that each sample is a row", transposed=True),
    )


def _has_named_rows(table: Table) -> bool:
    names = [key for key in _first_keys(table, table.columns[0]) if key]
    return bool(names) and len(set(names)) > 0.9 * len(names) and sum(map(looks_numeric, names)) < len(names) / 2


def _is_row_of_classes(row: Sequence[str | None]) -> bool:
    name, *cells = [cell_key(cell or "") for cell in row]
    classes = set(cells) - MISSING
    if not 2 <= len(classes) <= min(_MOST_CLASSES, len(cells) / 3):
        return False
    if evident_events(classes) and not any(map(looks_numeric, classes)) and len(cells) > _FEWEST_UNNAMED_SAMPLES:
        return True
    return bool(_OUTCOME_ROW.search(name)) or all(
        _WITHOUT_DISEASE.search(c) or _WITH_DISEASE.search(c) for c in classes
    )


def _is_row_of_numbers(row: Sequence[str | None]) -> bool:
    cells = {cell_key(cell or "") for cell in row[1:]} - MISSING
    return len(cells) > 2 and sum(map(looks_numeric, cells)) > 0.8 * len(cells)


def _has_samples_in_header(header: Sequence[str]) -> bool:
    """Whether the first heading names markers, and the others are one stem with different numbers, as GSM101 is."""
    stems = {re.sub(r"\d+", "", name) for name in header[1:]}
    return len(stems) <= 2 and not names_a_sample(header[0])


# A column, or a sheet, for each class


def _class_answers(names: Sequence[str], **settings: object) -> list[Answer]:
    """An answer for each likely way in which some columns or sheets are the two classes."""
    without = tuple(name for name in names if _WITHOUT_DISEASE.search(heading_words(name)))
    others = tuple(name for name in names if name not in without)
    splits: list[tuple[tuple[str, ...], tuple[str, ...]]]
    if len(names) == 2:
        first, second = sorted(names, key=lambda name: (name in without, not _WITH_DISEASE.search(heading_words(name))))
        splits = [((event,), (non_event,)) for event, non_event in permutations((first, second))]
    elif without and others:
        splits = [(others, without), *(((name,), without) for name in others if len(others) > 1)]
    else:
        splits = []
    return [
        Answer(_class_words(events, non_events, len(names)), events_in=events, non_events_in=non_events, **settings)
        for events, non_events in splits
    ]


def _class_words(events: Sequence[str], non_events: Sequence[str], classes: int) -> str:
    if classes == 2:
        return f"“{events[0]}” is the disease"
    return f"{all_quoted(events)} against {all_quoted(non_events)}"


def _column_for_each_class(table: Table, guess: SuggestedColumns) -> Question | None:
    """A few columns of numbers are named for classes, or are all that the table has."""
    if len(table.columns) > _MOST_CLASSES + 1 or guess.outcome_claim == "named":
        return None
    values = {name: set(_first_keys(table, name)) - {""} for name in table.columns}
    if any(len(levels) == 2 for levels in values.values()) and table.rows > _MOST_CLASSES:
        return None
    columns = [name for name in table.columns if not _numbers_the_rows(name) and not _TOTAL.fullmatch(cell_key(name))]
    numeric = [name for name in columns if holds_numbers(table, name)]
    named = [name for name in numeric if _names_a_class(name)]
    has_controls = any(_names_controls(name, numeric) for name in named)

    ratings = [name for name in columns if name not in named]
    if has_controls and len(named) == 1 and len(ratings) == 2:
        named.append(ratings.pop())  # the other class is named for its disease, and the rating comes first
    if has_controls and len(named) >= 2 and len(ratings) == 1 and _are_counts(table, named, ratings[0]):
        return Question(
            f"This looks like counts of each “{ratings[0]}”, with a column for each class. Which has the disease?",
            *_class_answers(named, ratings_in=ratings[0]),
        )

    may_be_classes = bool(named) or (len(numeric) == 2 and guess.outcome_claim == "none")
    if len(numeric) < 2 or not (has_controls or (may_be_classes and _end_apart(table, numeric))):
        return None
    return Question(
        f"This looks like a column for each class: {all_quoted(numeric)}. Which has the disease?",
        *_class_answers(numeric),
    )


def _names_a_class(name: str) -> bool:
    words = heading_words(name)
    return bool(_WITHOUT_DISEASE.search(words) or _WITH_DISEASE.search(words))


def _names_controls(name: str, columns: Sequence[str]) -> bool:
    """Whether a column is that of those without the disease. "HC" or "Non-HDL" is so only beside its opposite."""
    words = heading_words(name)
    if not _WITHOUT_DISEASE.search(words):
        return False
    if _WITHOUT_DISEASE.search(_WEAK_WORD.sub("", words)):
        return True
    others = [heading_words(other) for other in columns if other != name]
    is_a_negation = _WEAK_WORD.sub("", words).strip() in others and len(columns) == 2
    return is_a_negation or any(_WITH_DISEASE.search(other) for other in others)


def _numbers_the_rows(name: str) -> bool:
    words = heading_words(name)
    return bool(ROW_NUMBER_HEADING.search(name.casefold()) or _NUMBERING.search(words))


def _are_counts(table: Table, columns: Sequence[str], ratings: str) -> bool:
    """Whether a short table has whole numbers in some columns, beside a different rating in each row."""
    if table.rows > _MOST_RATINGS:
        return False
    names = [key for key in _first_keys(table, ratings) if key]
    cells = [key for column in columns for key in _first_keys(table, column) if key]
    return len(set(names)) == len(names) and all(cell.replace(",", "").isdecimal() for cell in cells)


def _end_apart(table: Table, columns: Sequence[str]) -> bool:
    """Whether a column stops short of another, with hardly a gap before that."""
    filled = [np.flatnonzero(to_flags(table.column(column).is_valid())) for column in columns]
    ends = [rows[-1] for rows in filled if len(rows) and len(rows) > 0.8 * rows[-1]]
    return len(ends) == len(columns) and max(ends) > min(ends) + (len(table.columns) > len(columns))


def _other_sheets(table: Table, open_table: Opener) -> list[Table]:
    sheets = []
    for name in table.sheets[:_MOST_SHEETS_LOOKED_AT]:
        if name != table.sheet:
            with suppress(InputError):
                sheets.append(open_sheet(open_table, TableLayout(name)))
    return sheets


def _sheet_for_each_class(table: Table, open_table: Opener, guess: SuggestedColumns) -> Question | None:
    """Other sheets have the same columns, and their names say the class or nothing else does."""
    if len(table.sheets) < 2 or guess.outcome_claim == "named":
        return None
    has_controls = any(_WITHOUT_DISEASE.search(heading_words(name)) for name in table.sheets)
    if guess.outcome_claim == "plausible" and not has_controls:
        return None
    key = identifier_column(table)
    own_columns = [column for column in table.columns if column != key]
    alike = {table.sheet}
    for sheet in _other_sheets(table, open_table):
        are_single_columns = len(sheet.columns) == len(table.columns) == 1
        if are_single_columns or sum(map(sheet.has, own_columns)) >= max(1, len(own_columns) / 2):
            alike.add(sheet.sheet)
    names = [name for name in table.sheets if name in alike]
    answers = _class_answers(names)
    if not answers:
        return None
    return Question(f"This looks like a sheet for each class: {all_quoted(names)}. Which has the disease?", *answers)


# No outcome, or no score


def _outcomes_elsewhere(table: Table, open_table: Opener, guess: SuggestedColumns) -> Question | None:
    """Another sheet has what this one lacks, and an identifier in common."""
    lacks_outcome = guess.outcome_claim != "named"
    if table.shape.joins or table.shape.events_in or not (lacks_outcome or not guess.has_measurement):
        return None
    for sheet in _other_sheets(table, open_table):
        keys = likely_keys(table, sheet)
        there = suggest_columns(sheet)
        if guess.outcome_claim == "plausible":
            has_outcome = there.outcome_claim == "named"
        else:
            has_outcome = there.outcome_claim in ("named", "plausible")
        brings_outcome = lacks_outcome and has_outcome and not table.has(there.outcome)
        brings_score = not guess.has_measurement and there.has_measurement
        if keys and (brings_outcome or brings_score):
            lacking = "outcomes" if brings_outcome else "scores"
            return Question(
                f"The {lacking} seem to be in another sheet, “{sheet.sheet}”.",
                Answer(
                    f"Join that sheet by “{keys[0].replace('=', '” and “')}”", join_sheet=sheet.sheet, on=(keys[0],)
                ),
            )
    return None


def _no_outcome(table: Table, guess: SuggestedColumns) -> Question | None:
    if guess.outcome_claim != "none" or not guess.has_measurement:
        return None
    return Question(
        "No column says who had the disease. The outcomes may be in another file, or be a measurement with a "
        "threshold, or each class may have a column of its own.",
        settings=("join", "events_in"),
    )
