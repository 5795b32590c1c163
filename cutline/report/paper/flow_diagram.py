"""The flow of participants, from the file to each result and outcome. They are counted as seen, with no weights."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, NO_CASE, OUTSIDE, Cases
from cutline.document.blocks import Box, Diagram, Row
from cutline.document.table_cells import count
from cutline.report.row_listings import is_weighted
from cutline.study import Study

from .displays import Display
from .subjects import case_noun, sides_of

_HEADER = ("Step", "Of which", "Cases")
_MOST_BRANCHES_IN_AN_ARM = 3


@dataclass(frozen=True)
class Stage:
    """A step on the way to the analysis: the `cases` that reached it, and those that `left` there, by reason."""

    name: str
    cases: int
    left: dict[str, int]


@dataclass(frozen=True)
class ZoneFates:
    """What became of the cases with one result. The `lost` and the `unverified` are neither events nor non-events."""

    events: int
    non_events: int
    lost: int
    unverified: int

    @property
    def cases(self) -> int:
        return self.events + self.non_events + self.lost + self.unverified


@dataclass(frozen=True)
class Flow:
    """The stages up to the analysis, and the cases in each of the rule's zones, from least to most like the event."""

    stages: list[Stage]
    zones: list[ZoneFates]


def flow(cases: Cases, rule: m.Rule) -> Flow:
    """Count the cases at each stage and in each zone. Any rule but tiers has three zones, though one may be empty."""
    return Flow(_stages(cases), _zone_fates(cases, rule))


def _stages(cases: Cases) -> list[Stage]:
    """The stages at which somebody left, and then the analysis.

    `Cases.left_out` lists its reasons in the order in which they were applied. Each step below is known by the reasons
    that end it, and takes with it any listed before them, as the subset takes "has no value to filter by".
    """
    sizes = _left_out_sizes(cases)
    side_of_split = "Validation set" if DEVELOPMENT in sizes else "Development set"
    last_reasons_before: dict[str, Collection[str]] = {
        "Eligible": [OUTSIDE],
        side_of_split: [HELD_OUT, DEVELOPMENT],
        "With a test result": list(cases.scores.unusable),
        "Analysed": list(sizes),
    }

    stages = []
    name = "Assessed"
    remaining = cases.counts.rows + sum(sizes.values())
    for next_name, last_reasons in last_reasons_before.items():
        reasons = _through_last(list(sizes), last_reasons)
        if reasons:
            left = {reason: sizes.pop(reason) for reason in reasons}
            stages.append(Stage(name, remaining, left))
            name = next_name
            remaining -= sum(left.values())
    return [*stages, Stage("Analysed", remaining, left={})]


def _left_out_sizes(cases: Cases) -> dict[str, int]:
    """How many cases were left out for each reason. Rows that stand for nobody, such as totals, are not counted."""
    sizes = {}
    for reason, rows in cases.left_out.items():
        if reason not in NO_CASE and reason not in cases.table.set_aside:
            sizes[reason] = len(rows) if cases.repeats is None else int(cases.repeats[rows].sum())
    return sizes


def _through_last(reasons: list[str], last_reasons: Collection[str]) -> list[str]:
    """The reasons from the first to the last that is among `last_reasons`; none, if none is.

    >>> _through_last(["no age", "outside", "no score"], ["outside"])
    ['no age', 'outside']
    """
    ends = [place + 1 for place, reason in enumerate(reasons) if reason in last_reasons]
    return reasons[: max(ends, default=0)]


def _zone_fates(cases: Cases, rule: m.Rule) -> list[ZoneFates]:
    sample = cases.used_sample
    zones = cases.calls(rule).zones[cases.used]

    def by_zone(rows: m.Flags) -> list[int]:
        sizes = np.bincount(zones, sample.cases * rows, len(rule.zones))
        return [int(size) for size in sizes]

    events = by_zone(sample.event)
    non_events = by_zone(~(sample.event | sample.lost | sample.unverified))
    lost = by_zone(sample.lost)
    unverified = by_zone(sample.unverified)
    return [ZoneFates(*sizes) for sizes in zip(events, non_events, lost, unverified, strict=True)]


@dataclass(frozen=True)
class SplitFlow:
    """The stages before a study's cases part, if they come from one table; and then two for each side."""

    trunk: list[Stage]
    arms: dict[str, list[Stage]]


def split_flow(study: Study) -> SplitFlow:
    """The flow of a study that reports on its validation cases too."""
    trunk: list[Stage] = []
    arms: dict[str, list[Stage]] = {}
    for side in reversed(sides_of(study)):
        stages = study.cached(flow, side.cases, side.rule).stages
        other_side = DEVELOPMENT if side.shows_validation else HELD_OUT
        shared = max((place + 1 for place, stage in enumerate(stages) if other_side in stage.left), default=0)
        if not side.shows_validation:
            trunk = [replace(stage, left=_without(stage.left, HELD_OUT)) for stage in stages[:shared]]
        own = stages[shared:]
        left = {reason: size for stage in own for reason, size in stage.left.items()}
        arms[side.side] = [Stage(f"{side.side.capitalize()} set", own[0].cases, left), own[-1]]
    return SplitFlow(trunk, arms)


def _without(left: dict[str, int], reason: str) -> dict[str, int]:
    return {other: size for other, size in left.items() if other != reason}


def flow_figure(study: Study) -> Display:
    """The one diagram of a study's cases, with an arm for each set if it reports on two."""
    title = f"Flow of {case_noun(study)}s"
    if study.overlaid:
        stages = split_flow(study)
        arms = [_diagram(side, stages.arms[side.side], side.side.capitalize()) for side in reversed(sides_of(study))]
        trunk = [_stage_box(stage) for stage in stages.trunk]
        rows = [*_rows(trunk), *(row for arm in arms for row in arm.rows)]
        diagram = Diagram(title, _HEADER, rows, text_columns=2, stages=trunk, arms=arms)
    else:
        diagram = _diagram(study, study.cached(flow, study.cases, study.rule).stages, title)

    legend = [f"{study.names.rule(study.rule)}."]
    if is_weighted(study.cases, study.rule):
        legend.append("The numbers are as observed, with no weights.")
    if study.counts.patients < study.counts.rows:
        legend.append(f"A patient counts once for each {case_noun(study)}.")
    comment = "Add anyone who was screened and is not in the file. The diagram is a table: click in a box to edit it."
    return Display(diagram, title, " ".join(legend), key="flow", comments=[comment])


def _diagram(study: Study, stages: list[Stage], title: str) -> Diagram:
    boxes = [_stage_box(stage) for stage in stages]
    zones = shown_zones(study, study.cases)
    branches = [Box(name, fates.cases, zone_outcomes(study.cases, fates)) for _, name, fates in zones]
    if study.whose_cases and len(branches) > _MOST_BRANCHES_IN_AN_ARM:
        branches = [Box("With a result", boxes[-1].size, {branch.name: branch.size for branch in branches})]
    return Diagram(title, _HEADER, _rows([*boxes, *branches]), text_columns=2, stages=boxes, branches=branches)


def _rows(boxes: list[Box]) -> list[Row]:
    rows = []
    for box in boxes:
        rows.append(Row([box.name, "", count(box.size)], marked=True))
        rows += [Row([box.name, part, count(size)]) for part, size in box.parts.items()]
    return rows


def _stage_box(stage: Stage) -> Box:
    return Box(stage.name, stage.cases, {words.capitalised(reason): size for reason, size in stage.left.items()})


def shown_zones(study: Study, cases: Cases) -> list[tuple[m.Zone, str, ZoneFates]]:
    """Each result with its name and its cases. An empty middle one counts only for a plain band or tiers."""
    rule = study.rule
    shows_empty_middle = rule.has_middle and not rule.columns
    zones = zip(rule.zones, _zone_titles(study), study.cached(flow, cases, rule).zones, strict=True)
    return [
        (zone, name, fates)
        for zone, name, fates in zones
        if zone.call != m.EQUIVOCAL or fates.cases or shows_empty_middle
    ]


def zone_outcomes(cases: Cases, fates: ZoneFates) -> dict[str, int]:
    """The cases with one result, by the name of what became of them."""
    sample = cases.used_sample
    outcomes = {cases.names.event: fates.events, cases.names.non_event: fates.non_events}
    if sample.lost.any():
        outcomes["Lost to follow-up"] = fates.lost
    if sample.verification:
        outcomes["Not verified"] = fates.unverified
    return outcomes


def _zone_titles(study: Study) -> list[str]:
    """Each zone's name, with its scores where those alone decide."""
    rule = study.rule
    headings = [words.zone_heading(zone) for zone in rule.zones]
    if rule.then:  # those who lack the second result are counted here, though others stand for them in the measures
        headings[1] = "Equivocal, or no second result" if study.has_equivocal else "No second result"
    if rule.columns:
        return headings
    if isinstance(rule, m.Tiers):
        spans = study.names.spans(rule)
    else:
        negative, positive = study.names.calls(rule.thresholds)
        spans = [negative, "", positive]
    return [f"{heading} ({span})" if span else heading for heading, span in zip(headings, spans, strict=True)]
