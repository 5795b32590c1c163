"""The columns by which Check splits the cases until the user chooses: one for subgroups, and a date for drift.

A suggestion is only shown. It is no part of the analysis, so no report holds it.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from cutline import metrics as m
from cutline.cases.personal_columns import sounds_personal
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.dates import holds_dates
from cutline.cells.headings import heading_words, names_a_fate, names_a_time
from cutline.report import disclosure
from cutline.study import Study
from cutline.tables.table import Table

_MOST_COLUMNS_TRIED = 6
_MOST_SUGGESTED_GROUPS = 20
_COLUMNS_SEARCHED_FOR_DATES = 100  # of any later ones, only those with "date" in their names are
_ROWS_SEARCHED_FOR_DATES = 1000
_USUAL_SUBGROUP = re.compile(r"\b(sex|gender|site|cent(er|re)|hospital|age|race|ethnic\w*)\b")
_BOOKKEEPING = re.compile(r"\b(fold|set|split|weights?|row|index)\b")
_DATE_OF_AN_ENDING = re.compile(r"\b(end|exit|last|dod|outcome|discharged?|follow ?up|fu|censor\w*)\b")


def with_suggestions(study: Study, settings: Collection[str]) -> Study:
    """The study with a suggested column for its "group" or its "date", if that is among the settings and is not set."""
    if "group" in settings and not study.analysis.group:
        return _split_by(study, _once_for_cases(_suggested_group, study))
    if "date" in settings and not study.analysis.date:
        return study.changed(date=_once_for_cases(_suggested_date, study))
    return study


def _once_for_cases(suggest: Callable[[Study], str | None], study: Study) -> str | None:
    return study.cache.results.get((suggest, study.cases), lambda: suggest(study))


# Subgroups


def first_way(study: Study, column: str | None) -> str:
    """How a column is split into subgroups until the user says. A date makes two: its periods belong to drift."""
    return "halves" if column in dated_columns(study) else ""


def _split_by(study: Study, column: str | None) -> Study:
    return study.changed(group=column, group_by=first_way(study, column))


def has_column_to_split_by(study: Study) -> bool:
    """Whether the table has a column that is neither the score, nor says what the rows are or who they are."""
    taken = _columns_in_use(study)
    return any(name not in taken and not sounds_personal(name) for name in study.table.columns)


def _columns_in_use(study: Study) -> set[str]:
    """The columns that make the cases. An identifier is not among them, since it may be a site."""
    selection = study.analysis.selection
    columns = {
        selection.outcome.column,
        study.score.column,
        *study.table.columns_of_stays,
        *replace(selection, identifier=None).named_columns.values(),
    }
    if selection.held_out:
        columns.add(selection.held_out.column)
    return columns


def _suggested_group(study: Study) -> str | None:
    """The likeliest column that makes a few subgroups: one such as sex or site, then any with few values."""
    with_few_values = set(suggest_columns(study.table).groups)
    taken = _columns_in_use(study)
    dates = dated_columns(study)

    def unlikeliness(name: str) -> tuple[bool, ...]:
        name_in_words = heading_words(name)
        is_about_the_study = bool(_BOOKKEEPING.search(name_in_words)) or names_a_fate(name) or names_a_time(name)
        is_usual = bool(_USUAL_SUBGROUP.search(name_in_words))
        return not is_usual, is_about_the_study, name not in with_few_values, name in dates

    names = [name for name in study.table.columns if name not in taken and not sounds_personal(name)]
    names.sort(key=unlikeliness)
    return next((name for name in names[:_MOST_COLUMNS_TRIED] if _makes_good_subgroups(study, name)), None)


def _makes_good_subgroups(study: Study, column: str) -> bool:
    """Whether a column gives a few groups that name nobody, of which at least two have both outcomes."""
    split = _split_by(study, column)
    try:
        groups = split.groups().values()
    except m.InputError:
        return False
    with_both = [counts for counts in groups if 0 < counts.event_rows < counts.rows]
    if len(with_both) < 2 or len(groups) > _MOST_SUGGESTED_GROUPS:
        return False
    return not disclosure.subgroups_identify(split, column)


# Dates


def dated_columns(study: Study) -> list[str]:
    """The table's columns of dates."""
    return study.cached(_dated_columns, study.table)


def _dated_columns(table: Table) -> list[str]:
    """The columns whose first rows hold dates. To read every row of each would take a pass over a large file."""
    top = replace(table, cells=table.cells.slice(0, _ROWS_SEARCHED_FOR_DATES))
    names = top.columns[:_COLUMNS_SEARCHED_FOR_DATES]
    names += [name for name in top.columns[_COLUMNS_SEARCHED_FOR_DATES:] if "date" in name.casefold()]
    return [name for name in names if holds_dates(top, name)]


def _suggested_date(study: Study) -> str | None:
    """The date on which the cases were tested, at a guess. One of birth or of an outcome would show a false drift."""
    selection = study.analysis.selection
    for start in (selection.start, study.table.shape.at):
        if start in dated_columns(study):
            return start
    for name in dated_columns(study):
        is_an_ending = name == selection.end or names_a_fate(name) or _DATE_OF_AN_ENDING.search(heading_words(name))
        if not is_an_ending and not disclosure.is_named_personal(study.cases, name):
            return name
    return None
