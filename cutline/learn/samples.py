"""The lessons' simulated people. Each public function takes the place of the setting that the learner picked."""

from functools import cache
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.moments import read_dates_and_times
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score, read_scores
from cutline.examples import example
from cutline.shapes.patient_rows import PatientRows
from cutline.study import Study
from cutline.study.analysis import Analysis, Source
from cutline.tables.table import Table

MIDDLE = 50  # of the simulated scores, which run from about 0 to 100
SAMPLE_SIZE = 50  # of the sick, and of the well, in a random sample
_SPREAD = 10
SICK = NormalDist(56, _SPREAD)
WELL = NormalDist(44, _SPREAD)
_MIDDLE_CUTOFF = m.Thresholds.cutoff(MIDDLE)
_FIRST_BAND = m.Thresholds(0.4, 0.6)
_DEATHS = 200
_SURVIVORS = 9800
_SOURCE = Source("lesson", "")

# One for each setting of a lesson.
ODDS = ((1, 9), (1, 3), (1, 1), (3, 1))  # the sick to the well
HOURS_COUNTED = (24, 3, 0, -4)  # after the event
_GAPS = (80, 40, 20, 8, 0)
_WELL_FOR_TWO_SICK = (2, 23, 198)
_MORTALITY_GOALS = ("sensitivity=0.3", "sensitivity=0.8")


def _study(
    sick: m.Floats, well: m.Floats, rule: m.Rule, column: str = "marker", repeats: tuple[int, int] = (1, 1)
) -> Study:
    """A study of these scores. A sick and a well score stand for `repeats` people, which sets only the prevalence."""
    sizes = [len(sick), len(well)]
    cells = {
        "outcome": np.repeat(["Sick", "Well"], sizes),
        column: np.concatenate([sick, well]),
        "people": np.repeat(repeats, sizes),
    }
    selection = Selection(Outcome("outcome", ("Sick",)), count="people")
    analysis = Analysis(source=_SOURCE, selection=selection, scores=(Score(column),))
    return Study(Table(pa.table(cells)), analysis).with_rule(rule)


def _bell(mean: float, size: int = 500, spread: float = _SPREAD) -> m.Floats:
    """An ideal normal sample, so that a lesson shows the principle and not the luck of a draw."""
    bell = NormalDist(mean, spread)
    return np.round([bell.inv_cdf((rank + 0.5) / size) for rank in range(size)], 1)


def three_patients(_: int) -> Study:
    """One well patient and two sick ones, of whom one is exactly on the cutoff."""
    return _study(np.array([MIDDLE, 80.0]), np.array([20.0]), _MIDDLE_CUTOFF, "risk (%)")


def overlapping(setting: int) -> Study:
    """Sick and well people whose scores lie closer together at each setting."""
    half_gap = _GAPS[setting] / 2
    return _study(_bell(MIDDLE + half_gap), _bell(MIDDLE - half_gap), _MIDDLE_CUTOFF)


def imbalanced(setting: int) -> Study:
    """A fixed set of sick people, among more who are well at each setting."""
    return _study(_bell(60, 2000), _bell(40, 2000), _MIDDLE_CUTOFF, repeats=(2, _WELL_FOR_TWO_SICK[setting]))


def ward_stays(setting: int) -> Study:
    """The alert example's stays, each by its highest score up to some hours after, or before, any sepsis."""
    timed = _alert_example().table.timed
    assert timed and timed.event_times is not None
    rows = PatientRows.of(timed.table, "stay").of_row
    scores = read_scores(timed.table, Score("model_score"), np.ones(len(rows), bool)).values
    until = timed.event_times[rows] + m.HOUR * HOURS_COUNTED[setting]
    is_counted = ~(read_dates_and_times(timed.table, "scored_at").values >= until)
    highest = np.zeros(len(timed.event_times))
    np.maximum.at(highest, rows[is_counted], scores[is_counted])
    has_sepsis = ~np.isnan(timed.event_times)
    return _study(highest[has_sepsis], highest[~has_sepsis], m.Thresholds.cutoff(35), "highest score in the stay")


@cache
def _alert_example() -> Study:
    return example("alert")


def mortality(setting: int) -> Study:
    """Two scores with the same ROC area, whose cutoffs are set to confirm or to screen.

    The deaths spread more widely on the second, so more of them lie above nearly all the survivors.
    """
    survivors = _bell(40, _SURVIVORS)
    cells = {
        "outcome": np.repeat(["Died", "Survived"], [_DEATHS, _SURVIVORS]),
        "Score A": np.concatenate([_bell(57, _DEATHS), survivors]),
        "Score B": np.concatenate([_bell(60.7, _DEATHS, spread=14), survivors]),
    }
    columns = ("Score A", "Score B")
    analysis = Analysis(
        source=_SOURCE,
        selection=Selection(Outcome("outcome", ("Died",))),
        scores=tuple(map(Score, columns)),
        compared=columns,
    )
    return Study(Table(pa.table(cells)), analysis).with_paired_goal(_MORTALITY_GOALS[setting])


def _unsure_when_wrong() -> tuple[m.Floats, m.Floats]:
    """The probabilities that Kuhn's model gives the sick and the well."""
    cases = example("kuhn").cases
    scores = cases.scores.values
    return scores[cases.used & cases.outcomes.event], scores[cases.used & ~cases.outcomes.event]


def _confidently_wrong(size: int = 500) -> tuple[m.Floats, m.Floats]:
    """The probabilities for the sick and the well of a model that is wrong one time in six, however sure it is."""
    ranks = np.arange(size)
    sureness = np.round(0.5 + 0.5 * (ranks + 0.5) / size, 3)
    is_wrong = ranks % 6 == 3
    sick = np.where(is_wrong, 1 - sureness, sureness).round(3)
    return sick, (1 - sick).round(3)


def model_with_band(setting: int) -> Study:
    """A model's probabilities under a band. The first model is unsure when it is wrong, and the second is not."""
    sick, well = _unsure_when_wrong() if setting == 0 else _confidently_wrong()
    return _study(sick, well, _FIRST_BAND, "probability")


def random_sample(seed: int) -> Study:
    """A random sample of `SICK` and `WELL` people, at its own best cutoff."""
    rng = np.random.default_rng(seed)
    sick = rng.normal(SICK.mean, SICK.stdev, SAMPLE_SIZE).round(1)
    well = rng.normal(WELL.mean, WELL.stdev, SAMPLE_SIZE).round(1)
    return _study(sick, well, _MIDDLE_CUTOFF).with_goal("youden")


def at_odds(setting: int) -> Study:
    """One test, in people who have one of the `ODDS` of being sick."""
    return _study(_bell(60), _bell(40), _MIDDLE_CUTOFF, repeats=ODDS[setting])
