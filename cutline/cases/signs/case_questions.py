"""The questions that arise only from the cases as a whole."""

from cutline.cases.cases import Cases
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.probabilities import ask_about_scale
from cutline.cells.quantities import read_quantity, typed_edge

from .count_columns import ask_about_count, ask_about_weights
from .follow_up_signs import ask_about_follow_up
from .identifier_stems import ask_about_stems
from .pooled_tests import ask_about_tests
from .visits import ask_about_repeated_rows


def _ask_about_missing_times(cases: Cases) -> None:
    """Ask whether a code that means no score means no time too, where some follow-up times have it."""
    time, how = cases.selection.time, cases.conventions
    codes = [code for code in map(typed_edge, cases.score.missing) if code]
    if time and codes:
        read_quantity(cases.table, time, how, suspected=codes).ask_about_codes(how, cases.used)


def ask_about_cases(cases: Cases, about_codes: bool) -> None:
    """Raise the first question that the cases as a whole give rise to."""
    table, selection, score, counts = cases.table, cases.selection, cases.score, cases.unweighted
    named = (score.column, selection.outcome.column, selection.weight, selection.time, selection.count)
    taken = tuple(map(table.find, filter(None, named)))
    if not selection.one_test:
        ask_about_tests(cases, taken)
    if about_codes:
        labels = table.labels.get(score.column, {})
        ask_about_alphabet(score, counts, labels)
        ask_about_codes(score, cases.scores, counts, labels)
    if score.probability:
        ask_about_scale(score, cases.scores, counts, cases.used, table.first_row)
    if not selection.count:
        ask_about_count(table, cases.used, counts, taken, selection.not_count)
    elif cases.repeats is not None and not selection.real_counts:
        ask_about_weights(table, table.find(selection.count), cases.used, counts, cases.repeats, selection.not_count)
    if cases.sample.patients is None and not (selection.id_part or selection.count):
        ask_about_stems(cases, taken)
    if selection.is_followed:
        _ask_about_missing_times(cases)
        ask_about_repeated_rows(cases)
    elif not selection.no_follow_up:
        ask_about_follow_up(table, cases.outcomes.assigned, cases.used, cases.outcomes.event, taken)
