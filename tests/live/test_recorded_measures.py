"""What the browser makes of Python's recorded functions, and its own formatting, held to Python's."""

import itertools
import json

import pytest

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures
from cutline.live import live_data as live
from cutline.live import live_measures
from cutline.study.flat_rule import flat_rule

from .in_node import run


def matrices_with_both_classes():
    answered = [
        *itertools.product((0, 1, 15), repeat=4),
        (1, 999_999, 3, 12_345_678),
        (2001, 0, 1, 7),
        (23, 57, 57, 23),
    ]
    matrices = [m.Matrix(*four, *two) for four, two in itertools.product(answered, ((0, 0), (3, 1)))]
    return [matrix for matrix in matrices if matrix.total(m.EVENTS) and matrix.total(m.NON_EVENTS)]


@pytest.mark.parametrize("prevalence", [None, 0.125, 0.01])
def test_the_browser_agrees_on_every_measure_point_and_sentence(prevalence):
    study = cutline.example("lvad").changed(prevalence=prevalence)
    matrices = matrices_with_both_classes()
    (described,) = run({"kind": "describe", "view": json.loads(live.one_score_view(study)), "matrices": matrices})
    for matrix, shown in zip(matrices, described, strict=True):
        estimates = {key: (estimate, words.style(key)) for key, estimate in m.measure_all(matrix).items()}
        if prevalence:
            moved = m.at_prevalence(matrix, prevalence)
            estimates["ppv_at_prevalence"] = (moved.ppv, words.percent)
            estimates["npv_at_prevalence"] = (moved.npv, words.percent)
        assert shown["measures"] == {
            key: [words.maybe(estimate.value, style), words.bounds(estimate, style)]
            for key, (estimate, style) in estimates.items()
        }
        assert shown["sentence"] == study.names.frequencies(matrix, prevalence)
        for curve, is_pr in (("roc", False), ("pr", True)):
            assert (shown[curve].get("x"), shown[curve].get("y")) == pytest.approx(
                curve_figures.point_on_curve(matrix, is_pr)
            )


@pytest.mark.parametrize("lower", [False, True])
def test_the_browser_words_a_rule_as_python_does(lower):
    names = words.Names(lower_is_event=lower, unit="%")
    edges = ((1e-7, 1e-7), (-0.5, 1e21), (1e-5, 3))
    comparisons = itertools.product((False, True), repeat=2)
    rules = [m.Thresholds(*pair, *strict) for pair, strict in itertools.product(edges, comparisons)]
    rules += [m.Thresholds.tiers(range(cutoffs)) for cutoffs in range(2, 8)]
    (texts,) = run({"kind": "word", "names": names, "rules": [flat_rule(rule) for rule in rules]})
    assert texts == [names.rule(rule) for rule in rules]


def test_a_half_rounds_up_as_in_the_browser():
    assert words.percent(1 / 16) == "6.3%"
    for part in range(1, 1999):
        tenths = (part + 1) // 2
        assert words.percent(part / 2000) == f"{tenths // 10}.{tenths % 10}%"
    assert [words.percent(share) for share in (0, 0.0004, 1999 / 2000, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_the_live_table_lists_every_measure_that_reports_do():
    definitions = live_measures.definitions(words.AGAINST_TRUTH, None)

    def listed(tabs):
        return {key for rows in itertools.chain(*tabs) for key in rows.keys}

    assert listed(definitions["tabs_without_middle"]) >= set(m.AMONG_ANSWERS)
    assert listed(definitions["tabs_with_middle"]) >= {*m.AMONG_ANSWERS, *m.OVER_ALL_CASES}
