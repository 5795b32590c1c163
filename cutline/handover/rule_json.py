"""A rule as JSON, and back."""

from typing import Any, Literal

import msgspec

from cutline import metrics as m
from cutline.study.flat_rule import flat_rule, rule_from_plain

from .portable_columns import PlainData, PortableColumn
from .portable_rule import MadeUpCase, PortableRule, table_of_rows
from .portable_scores import PortableScore
from .rule_words import limits_of_json

_NO_RULE = (
    "This is not a rule that this Cutline can read. Write one with --export-rule OUT.json, or on the Decide page. "
    "A saved analysis is another kind of file."
)


class _RuleFile(PlainData, frozen=True):
    """What the JSON holds. `rule` is in the flat form that saved analyses and results have."""

    format: Literal["cutline rule"]
    version: Literal[1]
    words: dict[str, str]
    rule: dict[str, Any]
    lower_is_event: bool
    score: PortableScore
    group: PortableColumn | None
    second: PortableScore | None
    tests: tuple[MadeUpCase, ...]


def rule_json(portable: PortableRule) -> bytes:
    """The JSON that `rule_from_json` reads."""
    file = _RuleFile(
        format="cutline rule",
        version=1,
        words=portable.words | limits_of_json(),
        rule=flat_rule(portable.rule),
        lower_is_event=portable.lower_is_event,
        score=portable.score,
        group=portable.group,
        second=portable.second,
        tests=portable.tests,
    )
    return msgspec.json.format(msgspec.json.encode(file, enc_hook=float)) + b"\n"  # the hook is for NumPy's floats


def rule_from_json(data: bytes) -> PortableRule:
    """The rule in some JSON. It is refused unless it gives each of its own test cases the expected call."""
    try:
        file = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=_RuleFile)
        rule = rule_from_plain(file.rule)
        portable = PortableRule(rule, file.score, file.lower_is_event, file.group, file.second, file.words, file.tests)
        if bool(rule.by_group) != bool(file.group) or bool(rule.then) != bool(file.second):
            raise m.InputError(_NO_RULE)
        calls = rule.named_calls(portable.read(table_of_rows([case.cells for case in file.tests])))
    except (ValueError, LookupError, RecursionError):  # msgspec's errors and bad input are among them
        raise m.InputError(_NO_RULE) from None
    for case, call in zip(file.tests, calls, strict=True):
        if call != case.call:
            raise m.InputError(
                f"This rule fails its own test case, “{case.about}”: it gives {call or 'no call'}, and should give "
                f"{case.call or 'no call'}. The file may have been edited. Export the rule again."
            )
    return portable
