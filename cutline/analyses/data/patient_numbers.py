"""Who the patients were: each column's median and quartiles, or its counts, by outcome. Nobody is weighted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import FEW_VALUES, is_measured, scale_of
from cutline.cells.categories import read_categories
from cutline.cells.dates import as_date
from cutline.cells.headings import heading_words
from cutline.cells.quantities import read_quantity
from cutline.study import Study
from cutline.tables.table import Table
from cutline.words import exact

_AGE_OR_SEX = re.compile(r"(patient )?(age( (in )?(years?|yrs?|y))?|age at \w+|sex|gender|male|female)")
_MOST_CATEGORIES = 30
_MOST_GRADES = 5


@dataclass(frozen=True)
class Spread:
    """The quartiles of a measurement, which so many `patients` have."""

    median: float | None
    quartiles: tuple[float, float] | None
    missing: int
    patients: int = field(repr=False)


@dataclass(frozen=True)
class Tally:
    """How many cases have each value."""

    counts: dict[str, int]
    missing: int


@dataclass(frozen=True)
class Months:
    """The first and the last month of some dates, such as "2024-03"."""

    first: str | None
    last: str | None
    missing: int
    patients: int = field(repr=False)


Summary = Spread | Tally | Months


@dataclass(frozen=True)
class PatientGroup:
    """The cases of one `side` with one `outcome`, or None for all. A column that their file lacks is absent."""

    side: str
    outcome: str | None
    cases: int
    columns: Mapping[str, Summary | None]


def suggested_columns(study: Study) -> tuple[str, ...]:
    """The columns that a paper describes unless others are named: age, sex, and those that the analysis uses."""
    table = study.table
    columns = [column for column in table.columns if _AGE_OR_SEX.fullmatch(heading_words(column))]
    columns += study.analysis.group_columns
    if not table.timed:
        columns += [*study.analysis.columns_behind(study.score.column), *study.rule.columns]
    if study.analysis.selection.time and not study.analysis.selection.last_contact:
        columns.append(study.analysis.selection.time)
    return tuple(column for column in dict.fromkeys(columns) if column not in described_scores(study))


def described_scores(study: Study) -> tuple[str, ...]:
    """The scores that are described beside the columns."""
    compared = [column for column in study.analysis.compared if _can_be_read(study, column)]
    return tuple(dict.fromkeys((study.score.column, *compared)))


def _can_be_read(study: Study, score: str) -> bool:
    try:
        study.cases_of(score)
    except m.InputError:  # the comparison says why
        return False
    return True


def patients(study: Study) -> list[PatientGroup]:
    """Every group of the development cases and, once a rule has been judged in them, of the validation cases."""
    sides = [study.development]
    if study.is_locked and study.standing.judgement:
        sides.append(study.in_validation)
    return [group for side in sides for group in groups_of(side)]


def groups_of(study: Study) -> list[PatientGroup]:
    """The cases of a study's side: all of them, those with the event, and those known to be without it."""
    cases = study.cases
    sample = cases.used_sample
    is_known_non_event = ~(sample.event | sample.lost | sample.unverified)
    places = np.flatnonzero(cases.used)
    groups = {None: places, study.names.event: places[sample.event], study.names.non_event: places[is_known_non_event]}

    scores = described_scores(study)
    summaries = {}
    for column in study.analysis.describe:
        own_name = study.column_here(column)
        if column not in scores and cases.table.has(own_name):
            summaries[column] = _of_column(cases, cases.table.find(own_name), list(groups.values()))
    for column in scores:
        summaries[column] = _of_score(cases, study.on_column(column).cases, list(groups.values()))
    return [
        PatientGroup(study.side, outcome, _size(cases, rows), {name: of[place] for name, of in summaries.items()})
        for place, (outcome, rows) in enumerate(groups.items())
    ]


def _size(cases: Cases, rows: m.Ints) -> int:
    return len(rows) if cases.repeats is None else int(cases.repeats[rows].sum())


def _patients(cases: Cases, rows: m.Ints) -> int:
    return _size(cases, rows) if cases.sample.patients is None else len(np.unique(cases.sample.patients[rows]))


def has_quartiles(table: Table, column: str) -> bool:
    """Whether a column is described as a measurement. In a very small study, so is a number that seldom repeats."""
    if is_measured(table, column):
        return True
    if table.rows > 2 * FEW_VALUES or scale_of(table, table.find(column)) != "numbers":
        return False
    cells = table.column(table.find(column)).drop_null()
    return len(cells.unique()) > max(_MOST_GRADES, len(cells) / 2)


def _of_column(cases: Cases, column: str, groups: list[m.Ints]) -> list[Summary]:
    """A column in each group. A value that looks like a code for none, such as an age of 999, counts as missing."""
    if has_quartiles(cases.table, column):
        quantity = read_quantity(cases.table, column, cases.conventions)
        values = np.where(quantity.is_known, quantity.values, np.nan)
        summarise = _months if quantity.is_date else _spread
        return [summarise(cases, values, rows) for rows in groups]
    categories = read_categories(cases.table, column)
    if len(categories.present_without_blank(cases.used)) > _MOST_CATEGORIES:
        raise m.InputError(f"“{column}” has too many different values to describe.", "describe")
    return _tallies(cases, categories.codes.astype(np.int64), categories.names[:-1], groups)


def _of_score(cases: Cases, scored: Cases, groups: list[m.Ints]) -> list[Summary]:
    values = scored.scores.values
    levels = scored.score.order
    if levels:
        return _tallies(cases, np.nan_to_num(values - 1, nan=len(levels)).astype(np.int64), levels, groups)
    if scored.counts.is_yes_or_no:
        results = np.unique(values[scored.used])
        codes = np.where(np.isin(values, results), np.searchsorted(results, values), len(results))
        return _tallies(cases, codes, tuple(map(exact, results.tolist())), groups)
    return [_spread(cases, values, rows) for rows in groups]


def _tallies(cases: Cases, codes: m.Ints, names: tuple[str, ...], groups: list[m.Ints]) -> list[Summary]:
    """Each group's count of each name that any has. The code after the last name's is for a missing value."""
    sizes = [
        np.bincount(codes[rows], None if cases.repeats is None else cases.repeats[rows], len(names) + 1).astype(int)
        for rows in groups
    ]
    present = np.flatnonzero(np.sum(sizes, axis=0)[:-1])
    return [Tally({names[place]: int(size[place]) for place in present}, int(size[-1])) for size in sizes]


def _spread(cases: Cases, values: m.Floats, rows: m.Ints) -> Summary:
    known = rows[~np.isnan(values[rows])]
    missing = _size(cases, rows) - _size(cases, known)
    if not len(known):
        return Spread(None, None, missing, patients=0)
    lower, median, upper = m.quartiles(values[known], None if cases.repeats is None else cases.repeats[known])
    return Spread(median, (lower, upper), missing, _patients(cases, known))


def _months(cases: Cases, days: m.Floats, rows: m.Ints) -> Summary:
    known = rows[~np.isnan(days[rows])]
    missing = _size(cases, rows) - _size(cases, known)
    if not len(known):
        return Months(None, None, missing, patients=0)
    first, last = (f"{as_date(day):%Y-%m}" for day in (days[known].min(), days[known].max()))
    return Months(first, last, missing, _patients(cases, known))
