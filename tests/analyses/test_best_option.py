"""The sentence that says which option is best, and the usual options. All patients are synthetic."""

import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.decide.pin_views import pins_view
from cutline.analyses.decide.usual_options import usual_options_section, with_usual_options
from cutline.document.blocks import Chart

# Events score 3, 6, 7 and 8, and the others 1, 2, 4 and 5.
TABLE = pd.DataFrame({"outcome": [0, 0, 1, 0, 0, 1, 1, 1], "score": range(1, 9), "site": list("NSNSNSNS")})


def with_pins(**edges):
    study = cutline.load(TABLE, "outcome", "score")
    for name, rule in edges.items():
        study = study.with_rule(m.Thresholds(rule[0], rule[-1])).pinned(name)
    return study


def answer(study):
    return pins_view(study).parts[0].text


@pytest.mark.parametrize(
    ("pins", "expected"),
    [
        ({"A": [5]}, "“A” is the only option so far, with 1 missed and 1 false alarm."),
        ({"A": [5.5], "B": [6]}, "The options do equally well in these cases: each has 1 missed and 0 false alarms."),
        ({"A": [4], "B": [6], "C": [8]}, "No option beats “B” in these cases: it has 1 missed and 0 false alarms."),
        (
            {"A": [6], "B": [2], "C": [3], "D": [8]},
            "No option is best on every count: “C” misses the fewest (0 missed and 2 false alarms), and “A” raises the "
            "fewest false alarms (1 missed and 0 false alarms).",
        ),
        (
            {"A": [6], "B": [2, 6]},
            "No option is best on every count: “B” makes the fewest errors (0 missed, 0 false alarms and 3 without an "
            "answer), and “A” settles the most cases (1 missed and 0 false alarms).",
        ),
    ],
)
def test_the_answer_names_no_winner_of_a_trade_off(pins, expected):
    assert answer(with_pins(**pins)) == expected


def test_a_decision_is_the_answer():
    study = with_pins(A=[6], B=[3]).changed(decision="B")
    assert answer(study) == "The decision is “B”, with 0 missed and 2 false alarms."


def test_options_in_different_cases_are_not_ranked():
    north = cutline.load(TABLE, "outcome", "score", where=["site=N"]).pinned("North")
    study = with_pins(A=[4])
    assert "not all judged on the same cases" in answer(study.changed(pins=study.analysis.pins + north.analysis.pins))


def test_the_usual_options_meet_their_goals_and_leave_the_rule_as_it_was():
    study = cutline.example("lvad").with_groups("sex")
    pinned = with_usual_options(study)
    few_missed, balance, few_alarms = (pin.figures.counts for pin in pins_view.of(pinned))
    assert few_missed.tp >= 0.9 * 64 and few_alarms.tn >= 0.9 * 736
    assert few_missed.fn < balance.fn < few_alarms.fn
    assert pinned.rule == study.rule and pinned.standing.kind == study.standing.kind
    assert [type(part) for part in usual_options_section(study).parts] == [Chart]


def test_a_usual_option_that_was_pre_specified_stays_so():
    study = cutline.example("lvad")
    study = study.with_rule(study.choice("sensitivity=0.9").rule).prespecified(True)
    assert study.standing.kind == with_usual_options(study).standing.kind == "prespecified"


def test_every_bar_has_its_number_and_every_name_all_its_words():
    name = "The cutoff that the laboratory has used since the last audit"
    study = with_pins(**{name: [6]}).with_rule(m.Thresholds.cutoff(3))
    figure = next(part for part in pins_view(study).parts if isinstance(part, Chart)).figure()
    numbers = [trace["text"][0] for trace in figure["data"] if "text" in trace]
    assert numbers == ["3", "1", "0", "75.0%", "100.0%", "4", "0", "2", "100.0%", "50.0%"]
    assert figure["layout"]["yaxis"]["ticktext"][0].replace("<br>", " ") == name
