"""The flow of participants, from the file to each result and outcome. They are counted as seen, with no weights."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.catalogue import included
from cutline.analyses.validate.validation_views import validation_view
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, NO_CASE, OUTSIDE, Cases
from cutline.document.blocks import Box, Diagram, Note, Row, Section
from cutline.document.table_cells import count
from cutline.study import Study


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
    name = "In the data"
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


def flow_section(study: Study) -> Section:
    """The diagram of the study's cases, and that of any validation cases that its report holds."""
    blocks: list[Diagram | Note] = [_diagram(study, study.cases, "Flow of participants, by test result and outcome")]
    if validation_view in included(study) and study.can_validate:
        blocks.append(_diagram(study, study.validation_cases(), "Flow of participants in the validation set"))
    counts = study.counts
    if not counts.is_plain_under(study.rule):
        note = "The numbers are those that were seen, with no weights."
        if counts.patients < counts.rows:
            note += " A patient counts once for each of their results."
        blocks.append(Note(note))
    return Section("Flow of participants", "", blocks, study)


def _diagram(study: Study, cases: Cases, title: str) -> Diagram:
    counted_flow = study.cached(flow, cases, study.rule)
    stages = [_stage_box(stage) for stage in counted_flow.stages]
    branches = _zone_boxes(study, cases, counted_flow.zones)
    rows = []
    for box in (*stages, *branches):
        rows.append(Row([box.name, "", count(box.size)], marked=True))
        rows += [Row([box.name, part, count(size)]) for part, size in box.parts.items()]
    return Diagram(title, ["Step", "Of which", "Cases"], rows, text_columns=2, stages=stages, branches=branches)


def _stage_box(stage: Stage) -> Box:
    reasons = {reason[0].upper() + reason[1:]: size for reason, size in stage.left.items()}
    return Box(stage.name, stage.cases, reasons)


def _zone_boxes(study: Study, cases: Cases, zone_fates: list[ZoneFates]) -> list[Box]:
    """A box for each result. An empty middle one is drawn only for a band or tiers on the score alone."""
    rule = study.rule
    shows_empty_middle = rule.has_middle and not rule.columns
    has_losses = any(fates.lost for fates in zone_fates)
    boxes = []
    for zone, title, fates in zip(rule.zones, _zone_titles(study), zone_fates, strict=True):
        if zone.call == m.EQUIVOCAL and not fates.cases and not shows_empty_middle:
            continue
        parts = {cases.names.event: fates.events, cases.names.non_event: fates.non_events}
        if has_losses:
            parts["Lost to follow-up"] = fates.lost
        if cases.used_sample.verification:
            parts["No reference standard"] = fates.unverified
        boxes.append(Box(title, fates.cases, parts))
    return boxes


def _zone_titles(study: Study) -> list[str]:
    """Each zone's name, with its scores where those alone decide."""
    rule = study.rule
    headings = [words.zone_heading(zone) for zone in rule.zones]
    if rule.columns:
        return headings
    if isinstance(rule, m.Tiers):
        spans = study.names.spans(rule)
    else:
        negative, positive = study.names.calls(rule.thresholds)
        spans = [negative, "", positive]
    return [f"{heading}: {span}" if span else heading for heading, span in zip(headings, spans, strict=True)]
