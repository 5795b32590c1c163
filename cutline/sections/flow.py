"""The flow diagram that STARD asks for."""

from cutline.cases.cases import Cases
from cutline.results import flow as results
from cutline.study import Study
from cutline.study.cohorts import validation_cases

from .blocks import Box, Diagram, Note, Row, Section
from .catalogue import included
from .cells import count
from .validation import validation


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _zone_names(study: Study) -> list[str]:
    """From least to most like the event."""
    rule, names = study.rule, study.names
    if rule.is_tiered:
        return list(map("{}: {}".format, map(_capital, rule.tier_names), names.spans(rule)))
    negative, positive = ("", "") if rule.is_compound else (f": {each}" for each in names.calls(rule))
    return [f"Negative{negative}", "Equivocal", f"Positive{positive}"]


def _diagram(study: Study, cases: Cases, title: str) -> Diagram:
    found, names, rule = study.recall(results.flow, cases, study.rule), cases.names, study.rule
    stages = [Box(each.name, each.cases, {_capital(why): n for why, n in each.left.items()}) for each in found.stages]
    lost, branches = any(zone.lost for zone in found.zones), []
    for place, (name, zone) in enumerate(zip(_zone_names(study), found.zones, strict=True)):
        if place != 1 or zone.cases or (rule.is_band and not rule.is_compound):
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


def flow(study: Study) -> Section:
    counts, title = study.counts, "Flow of participants, by test result and outcome"
    blocks: list[Diagram | Note] = [_diagram(study, study.cases, title)]
    if validation in included(study):
        blocks.append(_diagram(study, validation_cases(study), "Flow of participants in the validation set"))
    if not counts.is_plain_under(study.rule):
        repeated = " A patient counts once for each of their results." * (counts.patients < counts.rows)
        blocks.append(Note(f"The numbers are those that were seen, with no weights.{repeated}"))
    return Section("Flow of participants", "", blocks, study)
