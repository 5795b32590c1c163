"""The questions that arise only from the cases as a whole, in the order in which they are asked."""

from cutline.cases.cases import Cases
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.probabilities import ask_about_scale
from cutline.cells.quantities import read_quantity, typed_number

from .copied_scores import ask_about_copied_scores
from .count_columns import ask_about_count, ask_about_weights
from .follow_up_intervals import find_intervals, refuse_intervals
from .follow_up_signs import ask_about_follow_up
from .identifier_stems import ask_about_stems
from .later_visits import ask_about_later_visits
from .pooled_tests import ask_about_tests
from .timed_scores import TimedColumns, timed_columns, timed_scores_question


def ask_about_cases(cases: Cases, about_codes: bool) -> None:
    """Raise the first question about the cases that the user has not yet answered, if there is one.

    `about_codes` says that the score is a column of numbers in the file, and so may hold codes.
    """
    selection = cases.selection
    columns_in_use = _columns_in_use(cases)

    timed = None if selection.untimed or selection.is_followed else _timed_columns(cases)
    if timed and timed.events:
        raise timed_scores_question(timed)
    ask_about_copied_scores(cases)
    if not selection.one_test:
        ask_about_tests(cases, columns_in_use)
    _ask_about_score(cases, about_codes)

    if not selection.count:
        ask_about_count(cases, columns_in_use)
    elif not selection.real_counts:
        ask_about_weights(cases, cases.table.find(selection.count))

    if cases.sample.patients is None and not selection.id_part and not selection.count:
        ask_about_stems(cases, columns_in_use)

    if selection.is_followed:
        _ask_about_missing_times(cases)
        if not selection.visits:
            _ask_about_repeated_rows(cases)
    elif not selection.no_follow_up:
        ask_about_follow_up(cases, columns_in_use)


def ask_about_stays(cases: Cases) -> None:
    """Raise the first question about stays with timed scores that the user has not yet answered, if there is one."""
    _ask_about_score(cases, about_codes=not cases.score.order)
    if cases.sample.patients is None and not cases.selection.id_part:
        ask_about_stems(cases, _columns_in_use(cases))


def _timed_columns(cases: Cases) -> TimedColumns | None:
    """The columns of timed scores, for a table as it was read or joined."""
    table = cases.table
    if table.reshaping and not table.shape.joins:
        return None
    return timed_columns(table, cases.selection.identifier)


def _columns_in_use(cases: Cases) -> set[str]:
    """The columns that already have a part in the study, and so cannot have another."""
    selection = cases.selection
    names = (cases.score.column, selection.outcome.column, selection.weight, selection.count, *selection.time_columns)
    return {cases.table.find(name) for name in names if name}


def _ask_about_score(cases: Cases, about_codes: bool) -> None:
    score = cases.score
    counts = cases.unweighted_counts
    if about_codes:
        labels = cases.table.labels.get(score.column, {})
        ask_about_alphabet(score, counts, labels)
        ask_about_codes(score, cases.scores, counts, labels)
    if score.probability:
        ask_about_scale(score, cases.scores, counts, cases.used, cases.table)


def _ask_about_missing_times(cases: Cases) -> None:
    """Ask whether a code that means no score means no time too, where some follow-up times have it."""
    # Codes that are words are passed over, and so is 0.
    codes = [code for code in map(typed_number, cases.score.missing) if code]
    if cases.selection.time and codes:
        times = read_quantity(cases.table, cases.selection.time, cases.conventions, suspected=codes)
        times.ask_about_codes(cases.conventions, cases.used)


def _ask_about_repeated_rows(cases: Cases) -> None:
    """Stop a study with follow-up from taking a patient's intervals, or later visits, for cases of their own."""
    intervals = find_intervals(cases)
    if intervals:
        refuse_intervals(cases, intervals)
    elif cases.sample.patients is not None and not cases.selection.at_baseline:
        ask_about_later_visits(cases, cases.sample.patients)
