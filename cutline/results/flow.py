"""The cases from the file to each call and outcome. They are counted as they were seen, with no weights."""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, NO_CASE, OUTSIDE, Cases


@dataclass(frozen=True)
class Stage:
    """`left` are the cases that got no further, by reason."""

    name: str
    cases: int
    left: dict[str, int]


@dataclass(frozen=True)
class Zone:
    """Cases that were `lost` before the horizon, or are `unverified`, are neither events nor non-events."""

    events: int
    non_events: int
    lost: int
    unverified: int

    @property
    def cases(self) -> int:
        return self.events + self.non_events + self.lost + self.unverified


@dataclass(frozen=True)
class Flow:
    """`zones` run from least to most like the event."""

    stages: list[Stage]
    zones: list[Zone]


def _stages(cases: Cases) -> list[Stage]:
    """The ledger takes rows out in this order: by the subset, by the split, by the score, and then by all else."""
    sizes = {
        reason: len(places) if cases.repeats is None else int(cases.repeats[places].sum())
        for reason, places in cases.left_out.items()
        if reason not in NO_CASE and reason not in cases.table.set_aside
    }
    reasons = list(sizes)

    def through(*last: str) -> list[str]:
        return reasons[: max((reasons.index(each) + 1 for each in last if each in sizes), default=0)]

    steps = {
        "Eligible": through(OUTSIDE),
        "Validation set" if DEVELOPMENT in sizes else "Development set": through(HELD_OUT, DEVELOPMENT),
        "With a test result": through(*cases.scores.unusable),
        "Analysed": reasons,
    }
    stages, name, remaining = [], "In the data", cases.counts.rows + sum(sizes.values())
    for after, passed in steps.items():
        if left := {reason: size for reason in passed if (size := sizes.pop(reason, 0))}:
            stages.append(Stage(name, remaining, left))
            name, remaining = after, remaining - sum(left.values())
    return [*stages, Stage("Analysed", remaining, {})]


def flow(cases: Cases, rule: m.Rule) -> Flow:
    """Any rule but tiers has three zones, of which the middle one may be empty."""
    sample = cases.used_sample
    zones = rule.tiers_of(cases.scores.values, cases.score.lower_is_event) if rule.is_tiered else cases.calls(rule)
    fates = np.select([sample.event, sample.lost, sample.unverified], [0, 2, 3], 1)
    sizes = np.bincount(4 * zones[cases.used] + fates, sample.repeats, 4 * len(rule.call_names))
    return Flow(_stages(cases), [Zone(*each) for each in sizes.astype(np.int64).reshape(-1, 4).tolist()])
