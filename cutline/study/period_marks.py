"""What a review keeps of its file, so that a later file can be known to hold the same cases again."""

import hashlib
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.filters import Filter
from cutline.cells.dates import read_days
from cutline.cells.quantities import typed_number

from .analysis import Analysis
from .record import PeriodMark, Review
from .study_cases import StudyCases

_MOST_CELLS_DIGESTED = 2000
_FEWEST_DISTINCT = 20  # cells, for a digest that tells one file from another
_STRAY_SHARE = 0.02  # of the dates, at each end, that may be mistyped
_STRAY_MARGIN = 0.05  # how far past the others such a date may lie, as a share of their span


def is_range_of_dates(condition: Filter) -> bool:
    """Whether a filter keeps the cases before or after some date."""
    return condition.sign != "=" and all(typed_number(value) is None for value in condition.values)


def without_dates(analysis: Analysis) -> Analysis:
    """The analysis with no range of dates in its subset. That range's column then dates the cases, if none did."""
    where = analysis.selection.where
    ranges = [condition for condition in where if is_range_of_dates(condition)]
    if not ranges:
        return analysis
    selection = replace(analysis.selection, where=tuple(condition for condition in where if condition not in ranges))
    return replace(analysis, selection=selection, date=analysis.date or ranges[0].column)


def mark_of(study: StudyCases, rows: m.Flags) -> PeriodMark:
    """The mark of a period that is these rows of the study's table."""
    digest = _digest(study, study.score.column, study.table.rows)
    days = _days(study)[rows]
    days = days[~np.isnan(days)]
    if not len(days):
        return PeriodMark(study.table.rows, digest)
    low = np.quantile(days, _STRAY_SHARE, method="higher")
    high = np.quantile(days, 1 - _STRAY_SHARE, method="lower")
    margin = _STRAY_MARGIN * (high - low) + 1
    days = days[(days >= low - margin) & (days <= high + margin)] if high > low else days
    first, last = np.array([days.min(), days.max()], np.int64).astype("datetime64[D]")
    return PeriodMark(study.table.rows, digest, str(first), str(last))


def rows_after(study: StudyCases, review: Review) -> m.Flags:
    """Which of the study's cases came after a review's: those dated later or, with no dates, those added since."""
    mark = review.mark
    used = study.cases.used
    days = _days(study)
    if mark.last_date and not np.isnan(days[used]).all():
        is_later = days > np.datetime64(mark.last_date).astype(np.int64)
        return used if is_later[used & ~np.isnan(days)].all() else used & is_later
    if mark.digest and mark.digest == _digest(study, review.rule.column, mark.rows):
        return used & (np.arange(len(used)) >= mark.rows)
    return used


def _days(study: StudyCases) -> m.Floats:
    return study.cached(_days_in, study.cases, without_dates(study.analysis).date)


def _days_in(cases: Cases, column: str | None) -> m.Floats:
    """Each row's day, or NaN. Where a column of dates cannot be read, the view of drift says why."""
    if column:
        with suppress(m.InputError):
            return read_days(cases.table, column, cases.conventions.date_order)
    return np.full(cases.table.rows, np.nan)


def _digest(study: StudyCases, score: str, rows: int) -> str:
    """A digest of a score's cells, spread over the table's first rows. Empty where any other file could match it."""
    table = study.table
    columns = [column for column in study.analysis.columns_behind(score) if table.has(column)]
    if study.analysis.selection.count or table.counting or rows > table.rows or not columns:
        return ""
    places = np.linspace(0, rows - 1, min(rows, _MOST_CELLS_DIGESTED)).astype(np.int64)
    cells = table.column(columns[0]).take(places).to_pylist()
    return hashlib.sha256(repr(cells).encode()).hexdigest() if len(set(cells)) >= _FEWEST_DISTINCT else ""
