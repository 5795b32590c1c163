"""What the pages say of a goal."""

import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.check import decision_curve
from cutline.analyses.choose import goal_views
from cutline.document.blocks import Grid, Note
from cutline.report.json_results import evaluate
from cutline.words import Names


@pytest.fixture(scope="module")
def study():
    return cutline.example("lvad")


def said(section):
    return " ".join(block.text for block in section.blocks if isinstance(block, Note))


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("sensitivity=0.9,ppv=0.5", "meet the sensitivity with 95% confidence; it makes no such promise for the PPV."),
        ("sensitivity=0.9,specificity=0.9", "each target with 95% confidence, and both at once with 90%"),
        ("sensitivity=1,specificity=0.9", "no such promise for the sensitivity"),
        ("sensitivity=1", f"no error in 64 events, you can be 95% sure of a sensitivity of {0.05 ** (1 / 64):.1%}"),
        ("sensitivity=0.99", f"falls short in new patients {0.99**64:.0%} of the time"),
        ("assured-sensitivity=0.99", "at least 299 events"),
    ],
)
def test_a_goal_claims_only_what_is_assured(study, goal, words):
    assert words in said(goal_views.goal_view(study.with_goal(goal)))


def test_tables_and_the_decision_curve_are_at_the_stated_prevalence(study):
    rare = study.changed(prevalence=0.02)
    grid = next(block for block in goal_views.goal_view(rare.with_goal("ppv=0.3")).blocks if isinstance(block, Grid))
    matrix = rare.with_goal("ppv=0.3").matrix
    ppv = 0.02 * matrix.tp / 64 / (0.02 * matrix.tp / 64 + 0.98 * matrix.fp / 736)
    assert ppv >= 0.3 and grid.rows[0].cells[grid.header.index("PPV at 2%")].text == f"{ppv:.1%}"
    assert "net benefit at a prevalence of 2%" in said(decision_curve.decision_curve_view(rare))


def test_the_sentence_is_at_the_stated_prevalence():
    assert Names().frequencies(m.Matrix(90, 10, 10, 90), 0.03) == (
        "Of 1,000 people at a prevalence of 3%, about 30 have the event (Event): the rule finds 27 and misses 3. "
        "It wrongly flags 97 of the others."
    )


def test_net_benefit_keeps_the_stated_prevalence_with_its_interval(study):
    rare = study.changed(prevalence=0.02)
    plain, with_interval = (evaluate(rare, intervals)["measures"]["net_benefit"] for intervals in (False, True))
    assert plain["value"] == with_interval["value"] != evaluate(study)["measures"]["net_benefit"]["value"]
    assert with_interval["low"] < plain["value"] < with_interval["high"]
