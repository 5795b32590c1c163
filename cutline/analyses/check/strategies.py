"""The other ways to decide that a decision curve draws beside the rule: the compared scores and the pins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.study import Study
from cutline.study.score_rule import Pin


@dataclass(frozen=True, eq=False)
class Strategy:
    """A fixed `rule` on some cases' score; or, with no rule, a probability that is cut at each risk in turn."""

    name: str
    cases: Cases
    rule: m.Rule | None = None

    def curve(self, study: Study, risks: m.Floats) -> tuple[m.Floats, m.Floats]:
        """Risks, and the net benefit at each. A probability has risks of its own in place of these."""
        prevalence = study.analysis.prevalence
        if self.rule:
            matrix = self.cases.counts.matrix(self.rule)
            return risks, np.array([m.benefit(matrix, risk, prevalence) for risk in risks])
        curve = study.cached(m.decision_curve, self.cases.counts, self.cases.risk_scale or 1, prevalence)
        return curve.risks, curve.score


@dataclass(frozen=True, eq=False)
class Strategies:
    """The strategies that are `drawn`, on the cases that have all their scores, and the names of those `left_out`.

    `counts` are the current score's in those cases.
    """

    counts: m.Counts
    drawn: list[Strategy]
    left_out: list[str]


def strategies(study: Study) -> Strategies:
    """The study's other strategies. One that cannot be judged in the same cases as the rest is left out."""
    wanted = dict(_score_strategies(study))
    for pin in study.analysis.pins:
        name = f"Pin: {pin.name}"
        wanted[name] = _pin_strategy(study, name, pin)

    shared = study.cases
    kept = []
    left_out = []
    for name, strategy in wanted.items():
        if strategy and _share_both_classes(shared, strategy.cases):
            shared = study.cached(Cases.shared_with, shared, strategy.cases)
            kept.append(strategy)
        else:
            left_out.append(name)
    drawn = [replace(strategy, cases=study.cached(Cases.shared_with, strategy.cases, shared)) for strategy in kept]
    return Strategies(shared.counts, drawn, left_out)


def _score_strategies(study: Study) -> Iterator[tuple[str, Strategy | None]]:
    """The name and strategy of each probability, and of each other compared score. One that is unreadable has None."""
    for column in dict.fromkeys((study.score.column, *study.analysis.compared)):
        try:
            cases = study.cases_of(column)
        except m.InputError:
            yield column, None
            continue
        if cases.risk_scale:
            name = f"{cases.names.score}, at every cutoff"
            yield name, Strategy(name, cases)
        elif column != study.score.column:
            rule = study.alone.rule_of(column)
            _, positive = cases.names.calls(rule.thresholds)
            name = f"{cases.names.score} {positive}"
            yield name, Strategy(name, cases, rule)


def _pin_strategy(study: Study, name: str, pin: Pin) -> Strategy | None:
    """A pin as a strategy, or None if it is for another subset or cannot be judged on these data."""
    if pin.where != study.analysis.selection.where:
        return None
    try:
        return Strategy(name, study.at_pin(pin).cases, pin.rule.rule)
    except m.InputError:
        return None


def _share_both_classes(cases: Cases, other: Cases) -> bool:
    event = cases.outcomes.event[cases.used & other.used]
    return bool(event.any() and not event.all())
