"""Joining an analysis that was carried over to other data with the work that was already done on them."""

from dataclasses import fields, replace

from cutline import metrics as m

from .analysis import Analysis
from .record import Record
from .score_rule import Pin, unused_pin_name


def is_part_of(earlier: Analysis, now: Analysis) -> bool:
    """Whether the pins of `earlier` have been carried over to `now`, though some may have been removed since.

    Rules are matched without their columns, which may have been renamed.
    """
    data_seen = {now.source.data.key} | {origin.scope.data.key for origin in now.record.origins}
    rules_seen = {origin.rule.rule for origin in now.record.origins} | {pin.rule.rule.unnamed for pin in now.pins}
    return earlier.source.data.key in data_seen and all(pin.rule.rule.unnamed in rules_seen for pin in earlier.pins)


def merge_analyses(carried: Analysis, resident: Analysis) -> Analysis:
    """The `carried` analysis, with the pins, decision, computed scores and record of the one that the data had.

    No trial is forgotten, so a rule that failed under either analysis cannot be validated afresh.
    """
    for name, definition in resident.derived.items():
        if carried.derived.get(name, definition) != definition:
            raise m.InputError(f"The two analyses compute “{name}” in different ways, so their pins cannot be joined.")

    pins, decision = _pins_and_decision(carried, resident)
    known_columns = {score.column for score in carried.scores}
    return replace(
        carried,
        pins=pins,
        decision=decision,
        scores=carried.scores + tuple(score for score in resident.scores if score.column not in known_columns),
        formulas=tuple(dict.fromkeys(carried.formulas + resident.formulas)),
        combinations=tuple(dict.fromkeys(carried.combinations + resident.combinations)),
        recalibrations=tuple(dict.fromkeys(carried.recalibrations + resident.recalibrations)),
        record=_joined_record(carried.record, resident.record),
    )


def _pins_and_decision(carried: Analysis, resident: Analysis) -> tuple[tuple[Pin, ...], str | None]:
    """Both analyses' pins, each under a name of its own. The resident decision, if there is one, stands."""
    pins = list(carried.pins)
    decision = carried.decision
    for pin in resident.pins:
        if pin in pins:
            name = pin.name
        else:
            name = unused_pin_name(pin.name, pins)
            pins.append(replace(pin, name=name))
        if pin.name == resident.decision:
            decision = name
    return tuple(pins), decision


def _joined_record(earlier: Record, later: Record) -> Record:
    """One record's facts, followed by those that only the other has."""
    facts = {}
    for kind in fields(Record):
        known = getattr(earlier, kind.name)
        facts[kind.name] = known + tuple(fact for fact in getattr(later, kind.name) if fact not in known)
    return Record(**facts)
