"""Which columns a box offers, and in what order."""

from cutline.cells.column_guesses import suggest_columns
from cutline.study import Study


def score_columns(study: Study) -> list[str]:
    """The columns to offer as a score: those that look like one, and those that have been used as one."""
    suggested = suggest_columns(study.table).scores
    used = [score.column for score in study.analysis.scores if study.table.has(score.column)]
    taken = {study.analysis.selection.outcome.column, *study.table.columns_of_stays}
    return [name for name in dict.fromkeys([*suggested, *used]) if name not in taken]


def group_columns(study: Study, chosen: str | None) -> list[str]:
    """The columns to offer for picking rows, those with few values first. The `chosen` one is always among them."""
    names = [*suggest_columns(study.table).groups, *study.table.columns]
    if chosen:
        names.append(chosen)
    taken = (study.analysis.selection.outcome.column, study.score.column)
    return [name for name in dict.fromkeys(names) if name not in taken or name == chosen]
