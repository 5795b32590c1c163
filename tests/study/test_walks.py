"""Features used in any order: every output is made, and all agree with each other and with the reopened analysis."""

import io
import json
import os
import random
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.markers.ranking_numbers import with_picked
from cutline.cases.filters import Filter
from cutline.files.file_formats import DataFile
from cutline.live import live_data as live
from cutline.live.rule_view import view_and_setting
from cutline.report import called_rows, json_results
from cutline.study import saved
from cutline.study.opening import reopened_study


@pytest.fixture(scope="module")
def file():
    """Synthetic, with gaps, ties and a code for no result."""
    rng = np.random.default_rng(5)
    ill = rng.random(240) < 0.35
    frame = pd.DataFrame(
        {
            "pair": np.arange(240) // 2,
            "outcome": np.where(ill, "Poor", "Good"),
            "marker": rng.lognormal(2 + 1.1 * ill, 0.7).round(),
            "risk": (1 / (1 + np.exp(1.5 - rng.normal(1.6 * ill)))).round(3),
            "output": np.where(rng.random(240) < 0.1, np.nan, rng.normal(50 - 8 * ill, 9).round(1)),
            "site": rng.choice(["North", "South", ""], 240, p=[0.5, 0.45, 0.05]),
            "w": rng.uniform(0.5, 3, 240).round(2),
            "seen": np.where(ill, rng.uniform(1, 30, 240), rng.uniform(10, 60, 240)).round(1),
        }
    )
    return DataFile("walk.csv", frame.to_csv(index=False).encode())


def edges(study, *shares):
    return sorted({study.counts.sign * edge for edge in study.counts.quantiles(shares).tolist()})


def selecting(**changes):
    return lambda study: study.with_selection(replace(study.analysis.selection, **changes))


def stopping_after(turns):
    taken = count(1)

    def listener(*_):
        if next(taken) > turns:
            raise KeyboardInterrupt

    return listener


STEPS = {
    "cutoff": lambda s: s.with_rule(m.Thresholds.cutoff(*edges(s, 0.6))),
    "band": lambda s: s.with_rule(m.Thresholds(*edges(s, 0.4, 0.8))),
    "tiers": lambda s: s.with_rule(m.Thresholds.tiers(edges(s, 0.3, 0.6, 0.85))),
    "imprecision": lambda s: s.with_imprecision(*edges(s, 0.6), cv=0.1),
    "goal": lambda s: s.with_goal("sensitivity=0.8"),
    "by site": lambda s: s.with_groups("site").with_compound_goal("sensitivity=0.8"),
    "second test": lambda s: s.with_rule(m.Thresholds(*edges(s, 0.4, 0.8))).with_second_test(
        "output", 45, lower_is_event=True
    ),
    "pin": lambda s: s.pinned(""),
    "decide": lambda s: (s := s.pinned("")).changed(decision=s.analysis.pins[0].name),
    "risk": lambda s: (s := s.on_score("risk")).with_score(replace(s.score, probability=True)),
    "output": lambda s: (s := s.on_score("output")).with_score(replace(s.score, lower_is_event=True)),
    "pick": lambda s: with_picked(s, "marker"),
    "combine": lambda s: s.with_combination(["marker", "output"], ["marker"]),
    "formula": lambda s: s.with_formula("ratio", "marker / output"),
    "missing": lambda s: s.with_score(replace(s.analysis.score("marker"), missing=("7",))),
    "compare": lambda s: s.changed(compared=tuple(dict.fromkeys([s.score.column, "risk", "marker"]))),
    "groups": lambda s: s.changed(group="site"),
    "prevalence": lambda s: s.changed(prevalence=0.05, tests_a_year=2000),
    "names": lambda s: s.with_names(event="Relapse", score="<b>M</b>", unit="ng/L"),
    "subset": selecting(where=(Filter("site", ("North",)),)),
    "all": selecting(where=()),
    "weights": selecting(weight="w"),
    "patients": selecting(identifier="pair"),
    "follow-up": selecting(time="seen", horizon=20.0, no_follow_up=False),
    "split": lambda s: s.with_random_split(0.4),
    "lock": lambda s: (s if s.can_validate else s.with_random_split(0.4)).locked("sensitivity=0.5"),
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 6))))
def test_every_output_agrees_after_any_steps(file, seed):
    study = cutline.load(file, "outcome", "marker", event="Poor", no_follow_up=True)
    study = study.changed(bootstrap=m.Bootstrap(20), parts=tuple(catalogue.PARTS))
    for name in random.Random(seed).choices(list(STEPS), k=9):
        print(name)
        with suppress(m.InputError):
            changed = STEPS[name](study)
            assert changed.matrix
            study = changed
    found = json_results.evaluate(study, parts=catalogue.PARTS)
    again = reopened_study(file, saved.load(saved.dump(study.analysis)))
    for turns in (1, 2, 3, 5, 8, 13, 21, 34):  # work that was stopped leaves nothing half done
        with suppress(KeyboardInterrupt), m.listening(stopping_after(turns)):
            json_results.evaluate(again, parts=catalogue.PARTS)
    assert json.dumps(json_results.evaluate(again, parts=catalogue.PARTS), allow_nan=False) == json.dumps(found)
    assert all(live.to_json(view_and_setting(study, strip=small)) for small in (False, True))
    assert "<b>M</b>" not in cutline.report_html(study)
    called = pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))[study.cases.used]
    weights = called.get("cutline_weight", pd.Series(1, called.index))
    if not isinstance(study.rule, m.Tiers):
        totals = weights.groupby(called.cutline_result).sum()
        for cell in study.vocabulary.cell_names:
            assert totals.get(cell, 0) == pytest.approx(found["counts"][cell])
