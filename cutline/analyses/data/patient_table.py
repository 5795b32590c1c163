"""The table that describes the patients."""

import math
from collections.abc import Iterator, Sequence

from cutline import words
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.column_headings import Under
from cutline.document.view import view
from cutline.study import Study

from .patient_numbers import Months, PatientGroup, Spread, Summary, Tally, described_scores, patients

NOT_GIVEN = "–"
INDENT = "\u2003"
HOW_TO_READ = "Values are median (lower to upper quartile), or number (% of those with a value)."


def _short(value: float, digits: int) -> str:
    """A number to so many significant digits, or to a whole number if it has more before the point.

    >>> _short(0.123456, 3), _short(62.0, 3), _short(2016, 3), _short(-12345.5, 3)
    ('0.123', '62', '2016', '−12,346')
    """
    if abs(value) >= 10_000:
        return words.whole(value)
    rounded = round(value) if abs(value) >= 10 ** (digits - 1) else float(f"{value:.{digits}g}")
    return words.exact(rounded).replace("-", "−")


def _digits(lower: float, upper: float) -> int:
    """The significant digits to give: three, or more where the quartiles are close for their size.

    >>> _digits(55, 70), _digits(1.008, 1.021), _digits(3, 3)
    (3, 4, 3)
    """
    if upper == lower:
        return 3
    leading = math.floor(math.log10(max(abs(lower), abs(upper))))
    return min(6, max(3, leading - math.floor(math.log10(upper - lower)) + 2))


def _measured_cell(summary: Summary | None) -> str:
    if isinstance(summary, Spread) and summary.median is not None and summary.quartiles:
        digits = _digits(*summary.quartiles)
        median, lower, upper = (_short(value, digits) for value in (summary.median, *summary.quartiles))
        return f"{median} ({lower} to {upper})"
    if isinstance(summary, Months) and summary.first:
        return " to ".join(dict.fromkeys(map(str, (summary.first, summary.last))))
    return NOT_GIVEN


def _counted_cell(summary: Summary | None, value: str) -> str:
    if not isinstance(summary, Tally) or not any(summary.counts.values()):
        return NOT_GIVEN
    size = summary.counts.get(value, 0)
    return f"{size:,} ({words.percent(size / sum(summary.counts.values()))})"


def _label(study: Study, column: str) -> str:
    if column in described_scores(study):
        name = study.on_column(column).names.axis()
        return f"Peak {name}" if study.alerts else name
    unit = study.analysis.naming.shown_unit(study.table, column)
    return words.Names(study.name_of(column), unit=words.after_number(unit)).axis()


def _rows(label: str, summaries: Sequence[Summary | None]) -> Iterator[Row]:
    """A column's rows: its quartiles or a row for each value, and the number missing if any is."""
    values = [value for summary in summaries if isinstance(summary, Tally) for value in summary.counts]
    if values:
        yield Row([label, *[""] * len(summaries)])
        for value in dict.fromkeys(values):
            yield Row([INDENT + value, *(_counted_cell(summary, value) for summary in summaries)])
    else:
        yield Row([label, *map(_measured_cell, summaries)])
    if any(summary and summary.missing for summary in summaries):
        yield Row([f"{INDENT}Missing", *(f"{summary.missing:,}" if summary else NOT_GIVEN for summary in summaries)])


def patients_grid(study: Study, groups: Sequence[PatientGroup], title: str) -> Grid:
    """A column for each group, and the rows of each described column."""
    has_two_sides = len({group.side for group in groups}) > 1
    header = ["Characteristic"]
    for group in groups:
        name = f"{group.outcome or 'All'} (n\xa0=\xa0{group.cases:,})"
        header.append(Under(group.side.capitalize(), name) if has_two_sides else name)
    rows: list[Row] = []
    for column in groups[0].columns:
        rows += _rows(_label(study, column), [group.columns.get(column) for group in groups])
    return Grid(title, header, rows)


@view(
    "patients",
    "Patients",
    "Who were they?",
    patients,
    key="patients",
    outputs=("evaluate",),
    sides="neither",
    needs=lambda study: "" if study.analysis.describe else "Name the columns that describe the patients.",
)
def patients_view(study: Study, groups: list[PatientGroup]) -> list[Block]:
    """Each described column, by outcome."""
    return [patients_grid(study, groups, "The patients, by outcome"), Note(HOW_TO_READ)]
