"""Synthetic studies of each kind against a comparator, and the words that none of them may use."""

import re

import numpy as np
import pandas as pd

import cutline
from cutline import metrics as m
from cutline.study.analysis import Costs

# A target may be "missed". A disagreement may not.
FORBIDDEN = re.compile(
    r"sensitivit|specificit|\b[PN]PV\b|predictive value|likelihood ratio|\bLR\b|prevalence|accura(cy|te)|post-test"
    r"|net benefit|average precision|precision-recall|\brecall\b|\bF1\b|reference standard|\bwrong(?! way)"
    r"|(false|true)[ -](alarm|positive|negative)|\bfound\b|\bfinds \d|\bcleared\b|\bclears\b|\bmiss(es)?\b"
    r"|(?<!: )\bmissed\b(?! (its|it in|\d of its))|(?<!normal\s)\berrors\b|rule[ -]out|rule-in",
    re.IGNORECASE,
)


def forbidden_in(text):
    """Each forbidden word in a text, with the words round it."""
    return sorted({text[max(0, hit.start() - 50) : hit.end() + 30] for hit in FORBIDDEN.finditer(text)})


def samples(seed=3, size=600, year=2023):
    random = np.random.default_rng(seed)
    is_positive = random.random(size) < 0.35
    signal = random.normal(1.9 * is_positive)
    return pd.DataFrame(
        {
            "PCR": np.where(is_positive, "Positive", "Negative"),
            "antigen": np.exp(1 + signal / 2).round(2),
            "rapid": random.normal(5 + 1.6 * is_positive, 1.2).round(2),
            "model": (1 / (1 + np.exp(2 - 1.9 * signal))).round(3),
            "sex": random.choice(["Female", "Male", None], size, p=[0.48, 0.48, 0.04]),
            "site": random.choice(["Site A", "Site B", "Site C", "Site D"], size),
            "set": np.tile(["train", "test"], size // 2),
            "fold": random.integers(1, 4, size),
            "tested": pd.Timestamp(f"{year}-01-01") + pd.to_timedelta(random.integers(0, 360, size), "D"),
        }
    )


def load(scores="antigen", **keywords):
    keywords = {"comparator": "the PCR kit", "group": "site", "date": "tested", "tests_a_year": 5000} | keywords
    plan = m.Plan(0.3, sensitivity=0.9, min_sensitivity=0.8, equivocal=0.1)
    return cutline.load(samples(), "PCR", scores, **keywords).changed(bootstrap=m.Bootstrap(20), plan=plan)


def _named_late():
    """A study whose rules were chosen, pinned and judged before it was known to have a comparator."""
    study = load(comparator="", validate_where="set=test", prevalence=0.05)
    study = study.with_goal("cost=5").pinned("Costly").with_goal("npv=0.97").pinned("Sure")
    return study.with_goal("ppv=0.4").locked().with_comparator("the PCR kit")


KINDS = {
    "cutoff": lambda: load(fold="fold").with_goal("ppa=0.9").pinned("A").with_goal("npa=0.9").pinned("B"),
    "by hand": lambda: load().with_rule(m.Thresholds.cutoff(4)),
    "band": lambda: load().pinned("A").with_goal("ppa=0.95,npa=0.95").pinned("B"),
    "grey zone": lambda: load().with_imprecision(4, cv=0.1),
    "tiers": lambda: load(validate_where="set=test").with_rule(m.Thresholds.tiers([3, 5, 8])).locked("ppa=0.5"),
    "groups": lambda: load().with_groups("sex").with_compound_goal("ppa=0.9").pinned("A"),
    "second test": lambda: (
        load().with_rule(m.Thresholds(3, 6)).with_second_test("rapid", 5.8).changed(costs=Costs(1, 9)).pinned("A")
    ),
    "validated risk": lambda: load("model", probability=True, validate_where="set=test").with_goal("ppa=0.99").locked(),
    "compared": lambda: load(["antigen", "rapid"]).with_rule(m.Thresholds(3, 6)),
    "combined": lambda: load(["antigen", "rapid"], combine=True),
    "stages": lambda: cutline.load(
        samples().assign(grade=lambda rows: pd.qcut(rows.rapid, 3, labels=False)),
        "grade>=1",
        "antigen",
        comparator="Grading",
        stages=True,
    ).changed(bootstrap=m.Bootstrap(20)),
    "reviewed": lambda: load("model", probability=True).pinned("A").reviewed().on_new_period(samples(4, year=2024)),
    "named late": _named_late,
}
