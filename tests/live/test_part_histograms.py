"""The histograms of groups and of a second test, against a count of the rows. All patients are synthetic."""

import json

import numpy as np
import pytest

from cutline import metrics as m
from cutline.live import part_counts
from cutline.live.rule_view import view_and_setting
from cutline.study.flat_rule import rule_from_plain

from .in_node import edits, run
from .test_nested_model import drags, opened, pathway, patients


def parts_of(study):
    return json.loads(view_and_setting(study)[0])["nested"]["parts"]


def sent_on(table, rule):
    """The rows that have a second result and are to get that test, found one by one."""
    rules = dict(zip(rule.by_group.groups.names, rule.by_group.rules, strict=True))
    wanted = {"equivocals": ["equivocal"], "positives": ["positive"]}.get(rule.then.way, ["positive", "negative"])
    rows = table.dropna(subset=["sex", "delta"])
    return rows[[rules[row.sex].apply([row.troponin])[0] in wanted for row in rows.itertuples()]]


@pytest.mark.parametrize("most_pairs", [30_000, 100])
def test_the_second_histogram_holds_those_who_get_the_test_wherever_the_first_is_dragged(most_pairs, monkeypatch):
    monkeypatch.setattr(part_counts, "MOST_RANK_PAIRS", most_pairs)
    table = patients(lacking=0.2)
    table["delta"] = np.exp(table.delta / 3 + table.weight / 100)  # many values, and a log axis too
    study = pathway(opened(table, weight="weight"))
    histograms = parts_of(study)[-1]["histograms"]
    steps = [*drags(study, np.random.default_rng(2)), *(["setWay", way] for way in m.WAYS)]
    (states,) = run(edits(study, steps))
    assert len(histograms) == 2
    for state in states:
        rows = sent_on(table, rule_from_plain(state["rule"]))
        assert state["routes"]["withResult"] == pytest.approx(rows.weight.sum())
        for bins, shown in zip(histograms, state["tested"], strict=True):
            edges = [-np.inf, *bins["left"][1:], np.inf]
            for outcome, key in (("MI", "events"), ("No", "nonEvents")):
                cases = rows[rows.outcome == outcome]
                assert shown[key] == pytest.approx(np.histogram(cases.delta, edges, weights=cases.weight)[0])


@pytest.mark.parametrize("shares", [False, True])
def test_groups_share_both_axes_and_a_patient_is_as_tall_in_each(shares):
    table = patients()
    table["site"] = np.resize(["A"] * 12 + ["B"] * 3 + ["C"], len(table))
    parts = parts_of(opened(table).with_groups("site"))
    figures = [part["histograms"][0]["figures"]["mirrored"][shares] for part in parts]
    low, high = figures[0]["layout"]["yaxis"]["range"]
    events = table[table.outcome == "MI"]
    for site, figure in zip("ABC", figures, strict=True):
        hanging, standing = (trace["y"] for trace in figure["data"])
        assert figure["layout"] == figures[0]["layout"]
        assert low < min(hanging) and max(standing) < high
        assert sum(standing) == pytest.approx((events.site == site).sum() / (len(events) if shares else 1))
