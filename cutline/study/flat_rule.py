"""A rule as plain data, in the one form that saved analyses, the JSON and the browser share.

The form is that of thresholds, with `inner` and `names` for tiers. A rule with groups adds `per_group`, and has its
first group's edges as its own. One with a second test adds `second_test`.
"""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import msgspec

from cutline import metrics as m

T = TypeVar("T")


class _FlatRule(msgspec.Struct, frozen=True):
    """The flat form, as a type that msgspec can check plain data against."""

    low: float
    high: float
    strict_positive: bool = False
    strict_negative: bool = False
    inner: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None
    per_group: "_FlatGroups | None" = None
    second_test: "_FlatSecondTest | None" = None


class _FlatGroups(msgspec.Struct, frozen=True):
    column: str
    names: tuple[str, ...]
    rules: tuple[_FlatRule, ...]
    edges: tuple[str, ...] = ()


class _FlatSecondTest(msgspec.Struct, frozen=True):
    column: str
    rule: _FlatRule
    lower_is_event: bool = False
    order: tuple[str, ...] = ()
    joined: m.Joined = "in turn"


def flat_rule(rule: m.Rule) -> dict[str, Any]:
    """A rule as plain data, with no key for a step that it lacks.

    >>> flat_rule(m.Thresholds(1, 2))
    {'low': 1, 'high': 2, 'strict_positive': False, 'strict_negative': False}
    """
    thresholds = rule.thresholds
    flat: dict[str, Any] = {
        "low": thresholds.low,
        "high": thresholds.high,
        "strict_positive": thresholds.strict_positive,
        "strict_negative": thresholds.strict_negative,
    }
    if isinstance(rule, m.Tiers):
        flat["inner"] = list(rule.inner)
        if rule.names:
            flat["names"] = list(rule.names)
    if rule.by_group:
        groups = rule.by_group.groups
        flat["per_group"] = {
            "column": groups.column,
            "names": list(groups.names),
            "rules": [flat_rule(within) for within in rule.by_group.rules],
            "edges": list(groups.edges),
        }
    if rule.then:
        test = rule.then.test
        flat["second_test"] = {
            "column": test.column,
            "rule": flat_rule(rule.then.cutoff),
            "lower_is_event": test.lower_is_event,
            "order": list(test.order),
            "joined": rule.then.joined,
        }
    return flat


def with_flat_rules(value: object) -> Any:
    """Any dataclasses, dictionaries and sequences as dictionaries and lists, with each rule in them made flat."""
    if isinstance(value, m.Rule):
        return flat_rule(value)
    if is_dataclass(value):
        return {field.name: with_flat_rules(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: with_flat_rules(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_flat_rules(item) for item in value]
    return value


def from_plain(value: object, kind: type[T]) -> T:
    """Plain data as a type that is a rule or holds some. Data of another form raise msgspec's ValidationError."""

    def read_rule(_: type, flat: object) -> m.Rule:
        return _nested_rule(msgspec.convert(flat, _FlatRule))

    # msgspec calls the hook for each type that it does not know, and rules are the only ones.
    return msgspec.convert(value, kind, dec_hook=read_rule)


def rule_from_plain(value: object) -> m.Rule:
    """A rule from its flat form."""
    return from_plain(value, m.Rule)  # type: ignore[type-abstract]


def _nested_rule(flat: _FlatRule) -> m.Rule:
    """The rule that a flat form stands for: its thresholds or groups, and then any second test."""
    rule: m.Rule = _thresholds(flat)
    if flat.per_group:
        groups = m.Groups(flat.per_group.column, flat.per_group.names, flat.per_group.edges)
        rule = m.ByGroup(groups, tuple(map(_inner_thresholds, flat.per_group.rules)))
    if flat.second_test:
        second = flat.second_test
        test = m.SecondTest(second.column, second.lower_is_event, second.order)
        rule = m.Then(before=rule, test=test, cutoff=_inner_thresholds(second.rule), joined=second.joined)
    return rule


def _thresholds(flat: _FlatRule) -> m.Thresholds:
    """The cutoff, band or tiers at the top of a flat form."""
    if flat.inner is None and not flat.names:
        return m.Thresholds(
            flat.low, flat.high, strict_positive=flat.strict_positive, strict_negative=flat.strict_negative
        )
    if flat.inner is None or flat.per_group or flat.strict_positive or not flat.strict_negative:
        raise m.InputError("Tiers are for everyone, and a score on a tier's edge belongs to the tier of higher risk.")
    return m.Tiers(flat.low, flat.high, inner=flat.inner, names=flat.names or ())


def _inner_thresholds(flat: _FlatRule) -> m.Thresholds:
    """The thresholds of one group, or of a second test."""
    if flat.per_group or flat.second_test:
        raise m.InputError("A group's own rule, or a second test's, reads no other column.")
    return _thresholds(flat)
