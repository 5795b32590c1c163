"""Joining an analysis that was carried over to other data with the work that was already done on them."""

from dataclasses import fields, replace

from cutline import metrics as m

from .analysis import Analysis
from .record import Record
from .rules import Pin


def is_part_of(earlier: Analysis, now: Analysis) -> bool:
    """Whether the pins of `earlier` have been carried over to `now`, though some may have been removed since.

    Rules are matched without their columns, which may have been renamed.
    """
    data_seen = {now.source.data.key} | {origin.scope.data.key for origin in now.record.origins}
    rules_seen = {origin.rule.rule for origin in now.record.origins} | {pin.rule.rule.unnamed for pin in now.pins}
    return earlier.source.data.key in data_seen and all(pin.rule.rule.unnamed in rules_seen for pin in earlier.pins)


def merged(carried: Analysis, own: Analysis) -> Analysis:
    """The settings and pins of `carried`, with the pins, decision and computed scores of `own`, and both records.

    No trial is forgotten, so a rule that failed under either analysis cannot be validated afresh.
    """
    pins = list(carried.pins)
    decision = carried.decision
    for pin in own.pins:
        if pin in pins:
            name = pin.name
        else:
            name = _unused_name(pin.name, pins)
            pins.append(replace(pin, name=name))
        if pin.name == own.decision:
            decision = name

    for name, definition in own.derived.items():
        if carried.derived.get(name, definition) != definition:
            raise m.InputError(f"The two analyses compute “{name}” in different ways, so their pins cannot be joined.")

    known_columns = {score.column for score in carried.scores}
    return replace(
        carried,
        pins=tuple(pins),
        decision=decision,
        scores=carried.scores + tuple(score for score in own.scores if score.column not in known_columns),
        formulas=tuple(dict.fromkeys(carried.formulas + own.formulas)),
        combinations=tuple(dict.fromkeys(carried.combinations + own.combinations)),
        record=_joined(carried.record, own.record),
    )


def _unused_name(name: str, pins: list[Pin]) -> str:
    taken = {pin.name for pin in pins}
    numbered = [f"{name} ({number})" for number in range(2, len(pins) + 2)]
    return next(option for option in [name, *numbered] if option not in taken)


def _joined(earlier: Record, later: Record) -> Record:
    facts = {}
    for kind in fields(Record):
        known = getattr(earlier, kind.name)
        facts[kind.name] = known + tuple(fact for fact in getattr(later, kind.name) if fact not in known)
    return Record(**facts)
