"""The lessons' simulated people. Each function takes the place of the setting that the learner picked."""

from statistics import NormalDist

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cases.cases import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.examples import example
from cutline.study import Study
from cutline.study.analysis import Analysis, Source
from cutline.tables.table import Table

GAPS = (80, 40, 20, 8, 0)
ODDS = ((1, 9), (1, 3), (1, 1), (3, 1))
SICK, WELL = NormalDist(56, 10), NormalDist(44, 10)


def _study(
    sick: m.Floats, well: m.Floats, rule: m.Rule, column: str = "marker", repeats: tuple[int, int] = (1, 1)
) -> Study:
    """A sick and a well person stand for `repeats` each, which changes the prevalence and nothing else."""
    sizes = [len(sick), len(well)]
    cells = {
        "outcome": np.repeat(["Sick", "Well"], sizes),
        column: np.r_[sick, well],
        "people": np.repeat(repeats, sizes),
    }
    selection = Selection(Outcome("outcome", ("Sick",)), count="people")
    return Study(Table(pa.table(cells)), Analysis(Source("lesson", ""), selection, (Score(column),))).with_rule(rule)


def _bell(mean: float, size: int = 500) -> m.Floats:
    """An ideal sample, so that a lesson shows the principle and not the luck of a draw."""
    return np.round([NormalDist(mean, 10).inv_cdf((rank + 0.5) / size) for rank in range(size)], 1)


def three_patients(_: int) -> Study:
    return _study(np.array([50.0, 80.0]), np.array([20.0]), m.Thresholds.cutoff(50), "risk (%)")


def overlapping(setting: int) -> Study:
    return _study(_bell(50 + GAPS[setting] / 2), _bell(50 - GAPS[setting] / 2), m.Thresholds.cutoff(50))


def imbalanced(setting: int) -> Study:
    """The same sick people, among more and more who are well."""
    return _study(_bell(60, 2000), _bell(40, 2000), m.Thresholds.cutoff(50), repeats=(2, (2, 23, 198)[setting]))


def mortality(setting: int) -> Study:
    study = example("lvad")
    for column in reversed(study.analysis.compared):
        study = study.on_score(column).with_goal(("sensitivity=0.8", "sensitivity=0.3")[setting])
    return study


def model(setting: int) -> Study:
    if setting == 0:
        cases = example("kuhn").cases
        sick, well = (cases.scores.values[cases.used & (cases.outcomes.event == side)] for side in (True, False))
        return _study(sick, well, m.Thresholds(0.4, 0.6), "probability")
    # A model whose errors have nothing to do with how sure it is.
    sureness = np.round(0.5 + 0.5 * (np.arange(500) + 0.5) / 500, 3)
    right = np.where(np.arange(500) % 6 == 3, 1 - sureness, sureness).round(3)
    return _study(right, (1 - right).round(3), m.Thresholds(0.4, 0.6), "probability")


def drawn(number: int) -> Study:
    sick, well = np.random.default_rng(number).normal([[SICK.mean], [WELL.mean]], SICK.stdev, (2, 50)).round(1)
    return _study(sick, well, m.Thresholds.cutoff(50)).with_goal("youden")


def at_odds(setting: int) -> Study:
    return _study(_bell(60), _bell(40), m.Thresholds.cutoff(50), repeats=ODDS[setting])
