"""What the address holds: an example with its score and rule, and nothing of a user's own data."""

from contextlib import suppress

import streamlit as st

from cutline import metrics as m
from cutline.study import Study
from cutline.words import exact

_ADDRESS_KEYS = ("example", "score", "rule", "strict", "tiers", "token")


def with_address(study: Study) -> Study:
    """An example with the score and rule that the address names, if it names any that make sense."""
    given = st.query_params
    if not study.analysis.source.example or given.get("example") != study.analysis.source.example:
        return study
    with suppress(KeyError, ValueError):
        named = study.on_score(study.table.find(given.get("score", study.score.column)))
        named.cases_of(named.score.column)
        study = named
        edges, strict = [float(edge) for edge in given["rule"].split("_")], given.get("strict", "")
        rule = (
            m.Thresholds.tiers(edges)
            if "tiers" in given
            else m.Thresholds(edges[0], edges[-1], "p" in strict, "n" in strict)
        )
        return study if rule == study.rule else study.with_rule(rule)
    return study


def address_of(study: Study) -> dict[str, str]:
    """Only an example goes into the address: a rule for a user's own data can be one of its cells."""
    if not (name := study.analysis.source.example):
        return {}
    rule = study.rule
    if not isinstance(rule, m.Thresholds):
        return {"example": name, "score": study.score.column}
    strict = "p" * rule.strict_positive + "n" * rule.strict_negative
    address = {
        "example": name,
        "score": study.score.column,
        "rule": "_".join(map(exact, rule.edges)),
    }
    if isinstance(rule, m.Tiers):
        return address | {"tiers": str(len(rule.zones))}
    return address | ({"strict": strict} if strict else {})


def set_address(address: dict[str, str]) -> None:
    others = {key: value for key, value in st.query_params.items() if key not in _ADDRESS_KEYS}
    if others | address != st.query_params.to_dict():
        st.query_params.from_dict(others | address)
