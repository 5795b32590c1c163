"""The cases from the file to each call and outcome. They are counted as they were seen, with no weights."""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.analyses.catalogue import included
from cutline.analyses.validate.validation_views import validation_view
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, NO_CASE, OUTSIDE, Cases
from cutline.document.blocks import Box, Diagram, Note, Row, Section
from cutline.document.table_cells import count
from cutline.study import Study
from cutline.study.cohorts import validation_cases


@dataclass(frozen=True)
class Stage:
    """`left` are the cases that got no further, by reason."""

    name: str
    cases: int
    left: dict[str, int]


@dataclass(frozen=True)
class ZoneFates:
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
    zones: list[ZoneFates]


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
    zones = cases.calls(rule).zones
    fates = np.select([sample.event, sample.lost, sample.unverified], [0, 2, 3], 1)
    sizes = np.bincount(4 * zones[cases.used] + fates, sample.repeats, 4 * len(rule.zones))
    return Flow(_stages(cases), [ZoneFates(*each) for each in sizes.astype(np.int64).reshape(-1, 4).tolist()])


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _zone_names(study: Study) -> list[str]:
    """From least to most like the event."""
    rule, names = study.rule, study.names
    if isinstance(rule, m.Tiers):
        return list(map("{}: {}".format, (_capital(zone.name) for zone in rule.zones), names.spans(rule)))
    negative, positive = ("", "") if rule.columns else (f": {each}" for each in names.calls(rule.thresholds))
    return [f"Negative{negative}", "Equivocal", f"Positive{positive}"]


def _diagram(study: Study, cases: Cases, title: str) -> Diagram:
    found, names, rule = study.recall(flow, cases, study.rule), cases.names, study.rule
    stages = [Box(each.name, each.cases, {_capital(why): n for why, n in each.left.items()}) for each in found.stages]
    lost, branches = any(zone.lost for zone in found.zones), []
    for place, (name, zone) in enumerate(zip(_zone_names(study), found.zones, strict=True)):
        if place != 1 or zone.cases or (rule.has_middle and not rule.columns):
            fates = {names.event: zone.events, names.non_event: zone.non_events}
            if lost:
                fates["Lost to follow-up"] = zone.lost
            if cases.used_sample.verification:
                fates["No reference standard"] = zone.unverified
            branches.append(Box(name, zone.cases, fates))
    rows = [
        Row([box.name, part, count(size)], marked=not part)
        for box in (*stages, *branches)
        for part, size in {"": box.size, **box.parts}.items()
    ]
    return Diagram(title, ["Step", "Of which", "Cases"], rows, 2, stages, branches)


def flow_section(study: Study) -> Section:
    counts, title = study.counts, "Flow of participants, by test result and outcome"
    blocks: list[Diagram | Note] = [_diagram(study, study.cases, title)]
    if validation_view in included(study):
        blocks.append(_diagram(study, validation_cases(study), "Flow of participants in the validation set"))
    if not counts.is_plain_under(study.rule):
        repeated = " A patient counts once for each of their results." * (counts.patients < counts.rows)
        blocks.append(Note(f"The numbers are those that were seen, with no weights.{repeated}"))
    return Section("Flow of participants", "", blocks, study)
