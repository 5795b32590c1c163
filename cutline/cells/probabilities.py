"""Whether scores can be probabilities, and on what scale."""

import numpy as np

from cutline.metrics import Counts, Flags, Floats, Ints
from cutline.tables.table import Table
from cutline.words import exact, listed

from .questions import Answer, Question
from .score_cells import ROUNDING, Score, Scores

_LEAST_TOP_PERCENTAGE = 1.5  # scores that all stay under this are likelier to be probabilities
_MOST_SLIPS = 5  # distinct values over 1 that the user is offered to leave out
_MOST_EXAMPLES = 3
_NOT_A_PROBABILITY = Answer("It is not a probability", probability=False)


def _lowest_and_highest(counts: Counts) -> tuple[float, float]:
    lowest, highest = sorted((counts.score_at(0), counts.score_at(-1)))
    return lowest, highest


def possible_scale(scores: Scores, counts: Counts) -> float | None:
    """1 if the scores could be probabilities, 100 if they could be percentages, and otherwise None."""
    lowest, highest = _lowest_and_highest(counts)
    if lowest < -ROUNDING or highest > 100 * (1 + ROUNDING):
        return None
    if highest > 1 + ROUNDING or scores.percent:
        return 100
    return 1


def ask_about_scale(score: Score, scores: Scores, counts: Counts, used: Flags, table: Table) -> None:
    """Question a score that is said to be a probability, if it cannot be one or if only a few values are over 1."""
    lowest, highest = _lowest_and_highest(counts)
    if score.order or possible_scale(scores, counts) is None:
        raise Question(
            f"“{score.column}” runs from {exact(lowest)} to {exact(highest)}, so it is not a probability (0 to 1) or "
            "a percentage. Correct its values, name any codes that mean no result, or do not mark it as a probability.",
            _NOT_A_PROBABILITY,
        )
    if highest <= 1 or scores.percent or score.percentages:
        return

    places_over_one = np.flatnonzero(used & (scores.values > 1))
    is_a_minority = len(places_over_one) < np.count_nonzero(used) / 2
    if highest < _LEAST_TOP_PERCENTAGE or is_a_minority:
        raise _slip_question(score, scores.values, places_over_one, table)


def _slip_question(score: Score, values: Floats, places: Ints, table: Table) -> Question:
    """Asks whether the values at these places, which are over 1, are slips or show that all are percentages."""
    answers = []
    distinct_values = np.unique(values[places])
    if len(distinct_values) <= _MOST_SLIPS:
        slips = tuple(map(exact, distinct_values))
        answers.append(Answer(f"A slip: leave out {listed(slips)}", missing=score.missing + slips))
    answers.append(Answer("All are percentages: 0.5 means 0.5%", percentages=True))
    answers.append(_NOT_A_PROBABILITY)

    examples = [f"{exact(values[place])} in {table.row_name(place, score.column)}" for place in places[:_MOST_EXAMPLES]]
    return Question(
        f"“{score.column}” looks like probabilities from 0 to 1, except for "
        f"{listed(examples, _MOST_EXAMPLES, len(places))}. Is that a slip, or are all the scores percentages?",
        *answers,
    )
