"""Goals as users write them."""

import numpy as np
import pytest

from cutline import metrics as m
from metrics.search.goal_kinds import GOAL_KINDS, OPTIMA
from tests import slow
from tests.metrics.shorthands import choose


@pytest.mark.parametrize(
    "goal",
    [
        "",
        "best",
        "sensitivity",
        "sensitivity=95",
        "ppv=0",
        "ppv=nan",
        "ppv=snan",
        "cost=-1",
        "cost=1e999",
        "youden=1",
        "youden,f1",
        "npv=.9,sensitivity=.9",
        "equivocal=.2",
        "assured-sensitivity=1",
        "prevalence",
    ],
)
def test_bad_goals_get_a_message(goal):
    with pytest.raises(m.InputError):
        choose(slow.sample(0)[3], goal)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("best", "equal-precision-recall, cost=…, sensitivity=…"),
        ("cost=5%", "Write cost as a plain number."),
        ("centre=5%", "Write centre as a plain number, in the units of the score."),
        ("cost=", "needs a number, as in cost=10."),
        ("ppv=high", "needs a number, as in ppv=0.9."),
        ("cost=0", "must be above 0, and at most a billion"),
        ("assured-specificity=100%", "No number of cases can assure 100%"),
        ("capacity=0", "must be above 0 and at most 1"),
    ],
)
def test_a_bad_level_is_told_what_would_do(goal, message):
    with pytest.raises(m.InputError) as refusal:
        m.Goal.parse(goal)
    assert message in refusal.value.message


def test_a_percentage_is_the_very_float_that_its_fraction_is():
    assert 99.9 / 100 != 0.999
    assert m.Goal.parse("npv=99.9%") == m.Goal.parse("npv=0.999")


@pytest.mark.parametrize("name", GOAL_KINDS)
def test_a_goals_words_have_a_place_for_a_level_just_where_it_takes_one(name):
    kind = GOAL_KINDS[name]
    assert ("{}" in kind.words) == (kind.level is not None)


@pytest.mark.parametrize("name", [*OPTIMA, *m.TARGETS])
def test_a_goal_moves_with_the_prevalence_just_where_its_entry_says_so(name):
    kind = GOAL_KINDS[name]
    goal = f"{name}=0.8" if kind.level else name
    moved = []
    for seed in slow.SEEDS:
        event, score, lower, counts = slow.sample(seed)
        rarer = m.Counts.of(event, score, np.where(event, 1, 9), lower)
        moved.append(choose(counts, goal).rule != choose(rarer, goal).rule)
    assert any(moved) == kind.moves_with_prevalence
