"""Whether scores can be probabilities, and on what scale."""

import numpy as np

from cutline.metrics import Counts, Flags
from cutline.words import exact, listed

from .questions import Answer, Question
from .score_cells import ROUNDING, Score, Scores


def possible_scale(scores: Scores, counts: Counts) -> float | None:
    """1 or 100 where the scores could be probabilities or percentages."""
    low, high = sorted((counts.own(0), counts.own(-1)))
    if low < -ROUNDING or high > 100 * (1 + ROUNDING):
        return None
    return 100 if high > 1 + ROUNDING or scores.percent else 1


def ask_about_scale(score: Score, scores: Scores, counts: Counts, used: Flags, first_row: int) -> None:
    """For a score that is said to be a probability."""
    values, (low, high) = scores.values, sorted((counts.own(0), counts.own(-1)))
    neither = Answer("It is not a probability", probability=False)
    if score.order or possible_scale(scores, counts) is None:
        raise Question(
            f"“{score.column}” runs from {exact(low)} to {exact(high)}, so it is not a probability (0 to 1) or "
            "a percentage. Mend its values, declare its missing codes, or do not mark it as one.",
            neither,
        )
    if high <= 1 or scores.percent or score.percentages:
        return
    above = np.flatnonzero(used & (values > 1))
    if high < 1.5 or 2 * len(above) < np.count_nonzero(used):
        strays = tuple(map(exact, np.unique(values[above])[:6]))
        shown = (f"{exact(values[place])} in row {first_row + place:,}" for place in above[:3])
        raise Question(
            f"“{score.column}” looks like probabilities from 0 to 1, but for {listed(shown, 3, len(above))}. "
            "Is that a slip, or are all the scores percentages?",
            *[Answer(f"A slip: leave out {listed(strays)}", missing=score.missing + strays)] * (len(strays) < 6),
            Answer("All are percentages: 0.5 means 0.5%", percentages=True),
            neither,
        )
