"""Every claim of every lesson, against a count of its rows, wherever the rule is."""

import itertools
import re
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import directed_hausdorff
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from cutline import metrics as m
from cutline.dashboard.controls import components
from cutline.learn.lessons import LESSONS
from cutline.study.flat_rule import rule_from_plain
from tests.running import page_app


class People:
    """A lesson's people, one by one."""

    def __init__(self, study):
        counts = study.counts
        values = np.unique(study.cases.scores.values[study.cases.used])
        at = [counts.matrix(m.Thresholds(value, value, True)) for value in values]
        self.sick, self.well = (
            np.repeat(values, np.diff([0, *(getattr(each, cell) for each in at)])) for cell in ("fn", "tn")
        )
        self.total = len(self.sick) + len(self.well)
        pair = np.r_[np.ones(len(self.sick)), np.zeros(len(self.well))], np.r_[self.sick, self.well]
        self.roc, self.pr = roc_auc_score(*pair), average_precision_score(*pair)

    def rules(self, with_bands=False):
        """Cutoffs and any bands: beyond both ends, on them, through the middle, and narrow."""
        inside = np.quantile(np.unique(np.r_[self.sick, self.well]), [0, 0.02, 0.2, 0.4, 0.5, 0.51, 0.7, 0.98, 1])
        edges = sorted({inside[0] - 1, *inside.round(3).tolist(), inside[-1] + 1})
        pairs = itertools.combinations_with_replacement(edges, 2) if with_bands else zip(edges, edges, strict=True)
        return [m.Thresholds(*pair, strict, strict and pair[0] < pair[1]) for pair in pairs for strict in (False, True)]

    def count(self, rule):
        (tp, fn, unsure), (fp, tn, others) = (
            [int(np.sum(each)) for each in zones(scores, rule)] for scores in (self.sick, self.well)
        )
        return m.Matrix(tp, fp, fn, tn, unsure, others)


def zones(scores, rule):
    positive = scores > rule.high if rule.strict_positive else scores >= rule.high
    negative = ~positive & (scores < rule.low if rule.strict_negative else scores <= rule.low)
    return positive, negative, ~positive & ~negative


def said(text, pattern):
    """The numbers that stand at each # of the pattern."""
    found = re.search(re.escape(pattern).replace(r"\#", r"[<>]?(\d[\d,]*(?:\.\d+)?)"), text)
    assert found, (pattern, text)
    return [float(number.replace(",", "")) for number in found.groups()]


def percents(*shares):
    return approx([100 * share for share in shares], abs=0.1)


def calls(text, at, rule, **_):
    call = next(itertools.compress(("positive", "negative", "equivocal"), zones(np.float64(50), rule)))
    assert said(text, "calls # of the 3") == [at.tp + at.fp] and f"is called {call}" in text
    assert ("on the line" in text) == (50 in (rule.low, rule.high))


@cache
def fewest_errors(people):
    return min(people.count(m.Thresholds.cutoff(value)).errors for value in np.unique(people.sick))


def overlap(text, at, people, **_):
    fewest = fewest_errors(people)
    assert said(text, "best cutoff gets # of #") == [fewest, people.total] if fewest else "no errors" in text
    assert said(text, "rule gets # wrong") == [at.errors]
    assert said(text, "area is #") == approx([people.roc], abs=0.0005)
    assert (": perfect" in text, "no better" in text) == (people.roc == approx(1), people.roc == approx(0.5))


@cache
def people_of(number, setting):
    return People(LESSONS[number - 1].study(setting))


def imbalance(text, at, rule, **_):
    for other in (people_of(3, setting) for setting in range(3)):
        there = other.count(rule)
        assert said(text, "area is #") == approx([other.roc], abs=0.0005)
        assert said(text, "#% of the sick and #%") == percents(there.tp / len(other.sick), there.fp / len(other.well))
    if at.tp + at.fp:
        assert said(text, "# true alarms and # false") == [at.tp, at.fp]
        assert said(text, "With #% sick") == percents(at.total(m.EVENTS) / at.total())
        assert said(text, "#% of the alarms") == percents(at.tp / (at.tp + at.fp))
    assert ("no alarm" in text, "outnumber" in text) == (at.tp + at.fp == 0, at.fp > at.tp)
    assert "outnumber" not in text or at.total(m.NON_EVENTS) > at.total(m.EVENTS)


def equivocal(text, at, people, bars, **_):
    plain, lost = people.count(m.Thresholds.cutoff(0.5)).errors, at.equivocal / people.total
    before, after = 1 - plain / people.total, (at.tp + at.tn) / (people.total - at.equivocal) if lost < 1 else None
    assert bars == approx([before, after, lost])
    assert ("Nobody gets" in text, "Everyone gets" in text) == (lost == 1, lost == 0)
    if lost == 0:
        assert said(text, "#% are right") == percents(after)
    elif lost < 1:
        assert said(text, "#% of the answers are right. With this band, #% are right, but #%") == percents(
            before, after, lost
        )
        assert ("Most people" in text) == (lost > 0.5) and ("buys nothing" in text) == (lost <= 0.5 and after <= before)
        assert "buys little" not in text or before < after < before + 0.05
    if "works" in text:
        assert said(text, "removes #%") == percents(1 - at.errors / plain)
        assert after >= before + 0.01 and lost <= 0.5 and 1 - at.errors / plain > lost


def moving(text, at, people, rule, **_):
    assert people.count(m.Thresholds.cutoff(*said(text, "best cutoff at #"))).errors == fewest_errors(people)
    assert said(text, "gets # of these #") == [at.tp + at.tn, people.total]
    assert said(text, "it gets #%") == percents((norm.sf(rule.high, 56, 10) + norm.cdf(rule.low, 44, 10)) / 2)


def likelihood(text, at, people, bars, **_):
    sick, well = len(people.sick), len(people.well)
    odds, against, chance = said(text, "start at # to # (#%)")
    assert odds / against == approx(sick / well) and [chance] == percents(sick / people.total)
    results = {"positive": (at.tp, at.fp), "negative": (at.fn, at.tn)}
    assert bars == approx([sick / people.total, *(a / (a + b) if a + b else None for a, b in results.values())])
    for call, (a, b) in results.items():
        if b:
            *ratios, chance = said(text, f"{call} result multiplies them by #, giving # to # (#%)")
            assert ratios == approx([a / sick / (b / well), against * a / b, against], abs=0.0051)
            assert [chance] == percents(a / (a + b))
        else:
            assert (f"only the sick test {call}" if a else f"Nobody tests {call}") in text


CHECKS = {1: calls, 2: overlap, 3: imbalance, 5: equivocal, 6: moving, 7: likelihood}


@pytest.mark.parametrize("number", CHECKS)
def test_each_claim_holds_wherever_the_rule_is(number):
    lesson = LESSONS[number - 1]
    for setting in range(len(lesson.settings) or 2):
        study, people = lesson.study(setting), people_of(number, setting)
        for rule in [study.rule, *people.rules("band" in lesson.rule_controls)]:
            found = lesson.conclude(study.with_rule(rule), setting)
            assert not re.search("undefined|nan|inf|None", found.text)
            bars = [bar.share for bar in found.bars]
            CHECKS[number](found.text, at=people.count(rule), people=people, rule=rule, bars=bars)


@pytest.mark.parametrize(("setting", "found"), [(0, 0.3), (1, 0.8)])
def test_each_claim_on_two_scores_holds_wherever_either_rule_is(setting, found):
    study = LESSONS[3].study(setting)
    first, second = everyone = [People(study.on_score(column)) for column in study.analysis.compared]
    text = LESSONS[3].conclude(study, setting).text
    assert said(text, "areas are # and #") == approx([first.roc, second.roc], abs=0.005)
    assert said(text, "show it: # and #") == approx([first.pr, second.pr], abs=0.005)
    assert abs(first.pr - second.pr) > abs(first.roc - second.roc)
    for column, people in zip(study.analysis.compared, everyone, strict=True):
        assert found <= people.count(study.rule_of(column)).tp / len(people.sick) < found + 0.05
        for rule in people.rules():
            text, at = LESSONS[3].conclude(study.with_rule(rule, column), setting).text, people.count(rule)
            part = text.partition(f"{column} finds")[2].partition(";")[0]
            assert said(part, "# death") + said(part, "# false") == [at.tp, at.fp]


def test_the_two_scores_have_like_roc_curves_and_unlike_false_alarms():
    study = LESSONS[3].study(0)
    table = study.table.cells.to_pandas()
    died = table.outcome == "Died"
    sensitivities = np.linspace(0, 1, 2001)
    curves = []
    for column in study.analysis.compared:
        rates, found, _ = roc_curve(died, table[column])
        curves.append(np.c_[np.interp(sensitivities, found, rates), sensitivities])
    assert directed_hausdorff(*curves)[0] < 0.04  # of the plot's side
    assert roc_auc_score(died, table["Score A"]) == approx(roc_auc_score(died, table["Score B"]), abs=0.002)
    first, second = (study.on_score(column).matrix for column in study.analysis.compared)
    assert abs(first.tp - second.tp) <= 1 and first.fp > 4 * second.fp


@pytest.mark.parametrize("band", [(0.4, 0.6), (0.45, 0.55), (0.35, 0.65)])
def test_the_lesson_on_bands_tells_its_models_apart(band):
    lesson = LESSONS[4]
    unsure, confident = (
        lesson.conclude(lesson.study(model).with_rule(m.Thresholds(*band)), model).text for model in (0, 1)
    )
    assert "band works" in unsure and "band buys" in confident


@pytest.fixture
def opened(monkeypatch):
    """The page at a lesson, and what it last gave the live view."""
    live = {}
    monkeypatch.setattr(components, "live_view", lambda _, __, rules, move, **___: live.update(rules[0], move=move))
    app = page_app("learn")

    def opened(number):
        app.query_params["lesson"] = str(number)
        assert not app.run().exception
        return app, live

    return opened


@pytest.mark.parametrize("number", [2, 3, 5, 7])
def test_the_learners_rule_outlasts_a_setting_another_lesson_and_present(number, opened):
    (app, live), rule, last = opened(number), m.Thresholds(0.3, 0.45, True), LESSONS[number - 1].settings[-1]
    live["move"](0, rule)
    app.radio[0].set_value(last).run()
    assert rule_from_plain(live["rule"]) == rule and (live.get("shares") is False) == (number in (3, 7))
    opened(1)[0].button(key="present").click().run()
    assert opened(number)[0].radio[0].value == last and rule_from_plain(live["rule"]) == rule


def test_each_new_sample_moves_the_handle_to_its_best_cutoff(opened):
    (app, live), cutoffs = opened(6), []
    for _ in range(3):
        cutoffs.append(live["rule"]["low"])
        next(button for button in app.button if button.label == "Draw a new sample").click().run()
    assert len(set(cutoffs)) == 3
    text = LESSONS[5].conclude(LESSONS[5].study(2), 2).text
    assert said(text, "last # samples it ran from # to #") == [3, min(cutoffs), max(cutoffs)]


def test_the_last_line_leads_through_the_lessons_and_each_has_only_its_own_controls(opened):
    app, live = opened(1)
    controls = {1: list(live["controls"])}
    for number in range(2, 9):
        next(button for button in app.button if button.label.startswith(f"Lesson {number}")).click().run()
        controls[number] = list(live["controls"])
        assert live["fixed_display"]
    assert controls == {1: ["sign"], 2: [], 3: [], 4: [], 5: ["band"], 6: [], 7: [], 8: []}
    assert [button.label for button in app.button] == ["Present", "Try your own data"]
