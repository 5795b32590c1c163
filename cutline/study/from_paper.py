"""A table of counts as a paper prints it: a line for each result, with its cases with and without the condition."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from cutline import metrics as m
from cutline.files.file_formats import DataFile

from .analysis import Source
from .opening import load
from .study import Study

Line = tuple[str, int, int]
NAME, CLASSES = "Typed table", ("Present", "Absent")
_COUNT = re.compile(r"\d{1,10}|[1-9]\d{0,2}([, \u00a0\u202f\u2009]\d{3}){1,3}")
_SHARE = re.compile(r"(?<=\d) *\([\d.,]+ ?%?\)")
_TOTAL = re.compile(r"(grand )?totals?|all( cases| patients)?|sum|overall", re.IGNORECASE)


def count(text: str) -> int:
    """
    >>> count(" 1,204 ")
    1204
    """
    if not _COUNT.fullmatch(text.strip()):
        given = f"“{text.strip()}” is not a count" if text.strip() else "A count is missing"
        raise m.InputError(f"{given}. Give whole numbers of patients, with 0 for none.")
    return int(re.sub(r"\D", "", text))


def _cells(line: str, numbers: int) -> list[str]:
    """Where only spaces part the cells, the last few are taken for the `numbers`."""
    if re.search(r"[\t;|]", line):
        return [cell.strip() for cell in re.split(r"[\t;|]", line.strip(" \t;|"))]
    return [cell.rstrip(",") for cell in line.strip().rsplit(None, numbers)] if " " in line.strip() else line.split(",")


def _has_total(cells: list[str]) -> bool:
    return len(cells) == 4 and all(map(_COUNT.fullmatch, cells[1:])) and sum(map(count, cells[1:3])) == count(cells[3])


def lines_of(text: str) -> list[Line]:
    """Headings, totals and percentages in brackets are passed over.

    >>> lines_of("Grade  Ill  Well  Total\\nVery high  30 (75%)  5  35\\nLow  10  95  105\\nTotal  40  100  140")
    [('Very high', 30, 5), ('Low', 10, 95)]
    """
    lines = [_SHARE.sub("", line) for line in text.splitlines() if line.strip()]
    while lines and not any(re.fullmatch(r"[\d.,% ]+", cell) for cell in _cells(lines[0], 2)[-2:]):
        lines.pop(0)
    numbers = 3 if all(_has_total(_cells(line, 3)) for line in lines) else 2
    found = []
    for line in lines:
        cells = _cells(line, numbers)
        if len(cells) != numbers + 1 or (numbers == 2 and _has_total(_cells(line, 3)) and _runs_on(lines)):
            raise m.InputError(f"“{line.strip()}” should be a result and its two counts, as in “High 30 5”.")
        found.append((cells[0], count(cells[1]), count(cells[2])))
    if found and _TOTAL.fullmatch(found[-1][0]):
        _, *totals = found.pop()
        if totals != [sum(line[1] for line in found), sum(line[2] for line in found)]:
            raise m.InputError("The lines do not add up to the totals. Check that each is there, and typed rightly.")
    return found


def _runs_on(lines: Sequence[str]) -> bool:
    """Whether the lines have a third number, as where one of the totals is mistyped."""
    return all(len(cells := _cells(line, 3)) == 4 and _COUNT.fullmatch(cells[1]) for line in lines)


def study_of(lines: Sequence[Line]) -> tuple[Study, DataFile]:
    """From the result that is most like the condition to the one that is least. The file is a plain count table."""
    results = [result for result, _, _ in lines]
    if len({result.casefold() for result in results}) < max(2, len(results)):
        raise m.InputError("Give two or more lines, each with a result of its own and two counts, as in “High 30 5”.")
    rows = [(result, *pair) for result, *counts in lines for pair in zip(CLASSES, counts, strict=True)]
    csv.writer(text := io.StringIO()).writerows([("result", "condition", "count"), *rows])
    file = DataFile(NAME, text.getvalue().encode())
    study = load(file, "condition", "result", event=CLASSES[0], order=results[::-1], count="count", header_row=1)
    if study.counts.total != sum(cases for _, _, cases in rows):
        raise m.InputError("One of the results is a word for a missing value. Give it another name, or leave it out.")
    return study.changed(source=replace(study.analysis.source, typed_table=text.getvalue())), file


def file_of(source: Source) -> DataFile | None:
    """The count table that an analysis holds, if it was made on one that was typed in."""
    if not source.typed_table:
        return None
    return DataFile(source.name, source.typed_table.encode())
