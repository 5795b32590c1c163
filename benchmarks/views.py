"""Every view and output through the library, on skewed and tied scores in many groups."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import cutline
from cutline.export import rows
from cutline.live.data import one_score
from cutline.sections import catalogue
from cutline.study import Study

from .common import Line, seconds, verdict

SIZES = (300, 30_000, 100_000, 1_000_000)


def _study(size: int) -> Study:
    rng = np.random.default_rng(7)
    event = rng.random(size) < 0.12
    frame = pd.DataFrame(
        {
            "outcome": event,
            "risk": 1 / (1 + np.exp(2 - rng.normal(1.4 * event))),
            "marker": rng.lognormal(3 + event, 1.3).round(1),
            "grade": rng.binomial(6, 0.3 + 0.2 * event),
            "site": np.char.add("Site ", rng.integers(40, size=size).astype(str)),
        }
    )
    study: Study = cutline.load(frame, "outcome", ["risk", "marker", "grade"])
    study = study.with_score(replace(study.score, probability=True)).changed(group="site", prevalence=0.02)
    return study.with_goal("youden").pinned("One").with_goal("sensitivity=0.9,specificity=0.9")


def times(size: int) -> dict[str, float]:
    """Processor seconds for the first showing of each."""
    study = _study(size)
    works: dict[str, Callable[[], object]] = {
        "Explore": partial(one_score, study),
        **{view.title: partial(view, study) for view in catalogue.VIEWS if not view.needs(study)},
        "The report": partial(cutline.report_html, study),
        "Every row with its call": partial(rows.with_calls, study),
    }
    taken = {}
    for name, work in works.items():
        start = time.process_time()
        work()
        taken[name] = time.process_time() - start
    return taken


def every_view() -> Iterator[Line]:
    times(SIZES[0])  # for the imports
    found = {size: times(size) for size in SIZES}
    for size, taken in found.items():
        name = max(taken, key=taken.__getitem__)
        yield Line(f"The slowest of {len(taken)} views and outputs ({name}), {size:,} rows", seconds(taken[name]))
    small, large = (found[size] for size in SIZES[-2:])
    growth = sum(large.values()) / sum(small.values())
    peer = f"{SIZES[-2]:,} rows: {seconds(sum(small.values()))}"
    target = verdict("≤ 13×", growth <= 13)
    yield Line("All of them", seconds(sum(large.values())), peer, f"{growth:.1f}× the time", target)
