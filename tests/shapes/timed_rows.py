"""A synthetic ward as a table with a row for each score."""

import numpy as np
import pandas as pd

import cutline
from tests.metrics.wards import random_ward

COLUMNS = {"score": "score", "identifier": "stay", "at": "hour", "event_at": "onset"}
MIDNIGHT = pd.Timestamp("2025-03-13")


def ward(seed=0, stays=60):
    return random_ward(np.random.default_rng(seed), stays)


def telling_ward():
    """A ward whose scores rise before an event, so that no caution is about the score itself."""
    stays = ward()
    for stay in stays:
        if stay.event is not None:
            stay.scores[-1] += 30
    return stays


def rows_of(stays, late_scores=2):
    """The stays' rows, with a few high scores at and after each event."""
    rows = []
    for number, stay in enumerate(stays):
        timed = list(zip(stay.hours, stay.scores, strict=True))
        if stay.event is not None:
            timed += [(stay.event + later, 50.0) for later in range(late_scores)]
        about = {"stay": f"E{number:03}", "onset": stay.event, "acted": stay.acted, "unit": "AB"[number % 2]}
        rows += [about | {"hour": hour, "score": score} for hour, score in timed]
    return pd.DataFrame(rows)


def by_the_clock(rows):
    """The rows with timestamps in place of hours."""
    moments = {
        name: MIDNIGHT + pd.to_timedelta(rows[old], "h") for name, old in (("t", "hour"), ("event_time", "onset"))
    }
    return rows.drop(columns=["hour", "onset", "acted"]).assign(**moments)


def alert_study(rows, **keywords):
    return cutline.load(rows, **{**COLUMNS, "window": 12, "snooze": 4, "rule": 3, **keywords})


def figures(study):
    result = cutline.evaluate(study)
    return result["counts"], result["alerts"], result["curve"]
