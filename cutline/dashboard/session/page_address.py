"""What the page's address holds: an example with its score and rule, and nothing of a user's own data."""

from contextlib import suppress

import streamlit as st

from cutline import metrics as m
from cutline.examples import EXAMPLES
from cutline.study import Study
from cutline.words import exact

_ADDRESS_KEYS = ("example", "score", "rule", "strict", "tiers", "token")
# The letters in "strict", for the edges whose own value does not get their call.
_STRICT_POSITIVE = "p"
_STRICT_NEGATIVE = "n"


def example_in_address() -> str | None:
    """The name of the example that the address asks for, if there is such an example."""
    name = st.query_params.get("example")
    return name if name in EXAMPLES else None


def with_address(study: Study) -> Study:
    """An example with the score and the rule that the address names, each as far as it makes sense."""
    example = study.analysis.source.example
    if not example or st.query_params.get("example") != example:
        return study
    with suppress(KeyError, ValueError):
        study = _with_score_in_address(study)
        rule = _rule_in_address()
        if rule != study.rule:
            study = study.with_rule(rule)
    return study


def _with_score_in_address(study: Study) -> Study:
    column = study.table.find(st.query_params.get("score", study.score.column))
    study = study.on_score(column)
    study.cases_of(study.score.column)  # raises if the column cannot be a score
    return study


def _rule_in_address() -> m.Rule:
    edges = [float(edge) for edge in st.query_params["rule"].split("_")]
    if "tiers" in st.query_params:
        return m.Thresholds.tiers(edges)
    strict = st.query_params.get("strict", "")
    return m.Thresholds(
        edges[0], edges[-1], strict_positive=_STRICT_POSITIVE in strict, strict_negative=_STRICT_NEGATIVE in strict
    )


def address_of(study: Study) -> dict[str, str]:
    """The query that leads back to an example. A user's own data have none, since a rule can be one of their cells."""
    example = study.analysis.source.example
    if not example:
        return {}
    address = {"example": example, "score": study.score.column}
    if isinstance(study.rule, m.Thresholds):
        address |= _query_of(study.rule)
    return address


def _query_of(rule: m.Thresholds) -> dict[str, str]:
    query = {"rule": "_".join(exact(edge) for edge in rule.edges)}
    if isinstance(rule, m.Tiers):
        return query | {"tiers": str(len(rule.zones))}
    strict = ""
    if rule.strict_positive:
        strict += _STRICT_POSITIVE
    if rule.strict_negative:
        strict += _STRICT_NEGATIVE
    if strict:
        query["strict"] = strict
    return query


def set_address(address: dict[str, str]) -> None:
    """Put this in the address in place of any example, rule or token. Other parameters, such as a lesson, stay."""
    others = {key: value for key, value in st.query_params.items() if key not in _ADDRESS_KEYS}
    query = others | address
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
