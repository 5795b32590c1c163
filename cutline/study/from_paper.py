"""A table of counts as a paper prints it: a line for each result, with its cases with and without the condition."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from cutline import metrics as m
from cutline.files.file_formats import DataFile

from .analysis import Source
from .loading import load
from .study import Study

ResultLine = tuple[str, int, int]  # a result, its cases with the condition, and its cases without
TYPED_TABLE = "Typed table"
_EVENT = "Present"
_NON_EVENT = "Absent"

_COUNT = re.compile(r"\d{1,10}|[1-9]\d{0,2}([, \u00a0\u202f\u2009]\d{3}){1,3}")
_LIKE_A_NUMBER = re.compile(r"[\d.,% ]+")
_SHARE_IN_BRACKETS = re.compile(r"(?<=\d) *\([\d.,]+ ?%?\)")
_SEPARATOR = re.compile(r"[\t;|]")
_WORD_FOR_TOTAL = re.compile(r"(grand )?totals?|all( cases| patients)?|sum|overall", re.IGNORECASE)

# How many numbers follow the result on a line.
_WITHOUT_TOTAL = 2
_WITH_TOTAL = 3


def parse_count(text: str) -> int:
    """The number of patients in a typed cell, which may have separators between its thousands.

    >>> parse_count(" 1,204 ")
    1204
    """
    text = text.strip()
    if not _COUNT.fullmatch(text):
        fault = f"“{text}” is not a count" if text else "A count is missing"
        raise m.InputError(f"{fault}. Give whole numbers of patients, with 0 for none.")
    return int(re.sub(r"\D", "", text))


def parse_lines(text: str) -> list[ResultLine]:
    """Each result in a pasted table, with its two counts. Headings, totals and percentages in brackets are passed over.

    >>> parse_lines("Grade  Ill  Well  Total\\nVery high  30 (75%)  5  35\\nLow  10  95  105\\nTotal  40  100  140")
    [('Very high', 30, 5), ('Low', 10, 95)]
    """
    texts = [_SHARE_IN_BRACKETS.sub("", line) for line in text.splitlines() if line.strip()]
    while texts and _is_heading(texts[0]):
        texts.pop(0)
    numbers = _WITH_TOTAL if all(map(_ends_in_its_total, texts)) else _WITHOUT_TOTAL
    has_mistyped_total = numbers == _WITHOUT_TOTAL and all(map(_has_third_number, texts))

    lines = []
    for line in texts:
        cells = _split_cells(line, numbers)
        if len(cells) != 1 + numbers or (has_mistyped_total and _ends_in_its_total(line)):
            raise m.InputError(f"“{line.strip()}” should be a result and its two counts, as in “High 30 5”.")
        result, events, non_events, *_ = cells
        lines.append((result, parse_count(events), parse_count(non_events)))
    return _without_line_of_totals(lines)


def _split_cells(line: str, numbers: int) -> list[str]:
    """A line's cells. Where only spaces part them, the last few words are taken for the `numbers`."""
    if _SEPARATOR.search(line):
        return [cell.strip() for cell in _SEPARATOR.split(line.strip(" \t;|"))]
    if " " in line.strip():
        return [cell.rstrip(",") for cell in line.strip().rsplit(None, numbers)]
    return line.split(",")


def _is_heading(line: str) -> bool:
    last_cells = _split_cells(line, _WITHOUT_TOTAL)[-_WITHOUT_TOTAL:]
    return not any(map(_LIKE_A_NUMBER.fullmatch, last_cells))


def _has_third_number(line: str) -> bool:
    _, *numbers = _split_cells(line, _WITH_TOTAL)
    return len(numbers) == _WITH_TOTAL and bool(_COUNT.fullmatch(numbers[0]))


def _ends_in_its_total(line: str) -> bool:
    _, *numbers = _split_cells(line, _WITH_TOTAL)
    if len(numbers) != _WITH_TOTAL or not all(map(_COUNT.fullmatch, numbers)):
        return False
    events, non_events, total = map(parse_count, numbers)
    return events + non_events == total


def _without_line_of_totals(lines: list[ResultLine]) -> list[ResultLine]:
    """The lines without a last one of totals, which they must add up to."""
    if not lines:
        return lines
    *results, (name, all_events, all_non_events) = lines
    if not _WORD_FOR_TOTAL.fullmatch(name):
        return lines
    summed_events = sum(events for _, events, _ in results)
    summed_non_events = sum(non_events for _, _, non_events in results)
    if summed_events != all_events or summed_non_events != all_non_events:
        raise m.InputError("The lines do not add up to the totals. Check that each is there, and typed rightly.")
    return results


def study_of_lines(lines: Sequence[ResultLine], comparator: str = "") -> tuple[Study, DataFile]:
    """A study of some lines, and the count table that it reads. The first result is the most like the condition."""
    results = [result for result, _, _ in lines]
    if len(results) < 2 or len({result.casefold() for result in results}) < len(results):
        raise m.InputError("Give two or more lines, each with a result of its own and two counts, as in “High 30 5”.")
    text = _count_table(lines)
    file = DataFile(TYPED_TABLE, text.encode())
    study = load(file, "condition", "result", event=_EVENT, order=results[::-1], count="count", header_row=1)
    if study.counts.total != sum(events + non_events for _, events, non_events in lines):
        raise m.InputError("One of the results is a word for a missing value. Give it another name, or leave it out.")
    if len(lines) == 2:  # the test as it was typed, however badly it does
        study = study.with_rule(m.Thresholds.cutoff(len(lines)))
    study = study.with_comparator(comparator)
    if study.analysis.comparator:
        study = study.with_names(event="Comparator positive", non_event="Comparator negative")
    return study.changed(source=replace(study.analysis.source, typed_table=text)), file


def _count_table(lines: Sequence[ResultLine]) -> str:
    """The lines as CSV, with a row for each result and class."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["result", "condition", "count"])
    for result, events, non_events in lines:
        writer.writerow([result, _EVENT, events])
        writer.writerow([result, _NON_EVENT, non_events])
    return text.getvalue()


def typed_file_of(source: Source) -> DataFile | None:
    """The count table that an analysis holds, if it was made on one that was typed in."""
    if not source.typed_table:
        return None
    return DataFile(source.name, source.typed_table.encode())
