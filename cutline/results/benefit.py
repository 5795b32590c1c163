"""Net benefit: of the current rule, and of the other scores and the pins beside it."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.study import Study


def worthwhile(matrix: m.Matrix, prevalence: float | None) -> tuple[float, float] | None:
    """The risks between which acting on the positive calls beats both treating everyone and treating no one.

    The lines of net benefit cross at the risk of those who are not called positive, and at the risk of those who are.
    """
    cells = m.per_thousand(matrix, prevalence) if prevalence else vars(matrix)
    missed, spared = cells["fn"] + cells["equivocal_events"], cells["tn"] + cells["equivocal_non_events"]
    if not cells["tp"] * spared > cells["fp"] * missed:
        return None
    return missed / (missed + spared), cells["tp"] / (cells["tp"] + cells["fp"])


@dataclass(frozen=True)
class Benefit:
    """The first three are at the cutoff as a `risk`, for a probability. Treating nobody has a net benefit of 0."""

    risk: float | None
    net_benefit: m.Estimate
    treat_all: float | None
    worthwhile: tuple[float, float] | None


def benefit(study: Study) -> Benefit:
    return benefit_in(study, study.counts)


def benefit_in(study: Study, counts: m.Counts) -> Benefit:
    """The rule's net benefit in some of the study's cases."""
    scale, stated = study.cases.risk_scale, study.analysis.prevalence
    found = m.net_benefit(counts, study.rule, scale, stated)
    risk = m.cutoff_risk(counts, study.rule, scale) if scale and not study.rule.is_compound else None
    treat_all = None if risk is None or found.value is None else m.treat_all_benefit(counts, risk, stated)
    return Benefit(risk, found, treat_all, worthwhile(counts.matrix(study.rule), stated))


@dataclass(frozen=True, eq=False)
class Strategy:
    """A fixed `rule`; or, with none, a probability that is cut at each risk in turn."""

    name: str
    cases: Cases
    rule: m.Rule | None = None

    def curve(self, study: Study, risks: m.Floats) -> tuple[m.Floats, m.Floats]:
        """Risks, and the net benefit at each. A probability brings its own."""
        prevalence = study.analysis.prevalence
        if self.rule:
            matrix = self.cases.counts.matrix(self.rule)
            return risks, np.array([m.benefit(matrix, risk, prevalence) for risk in risks])
        found = study.recall(m.decision_curve, self.cases.counts, self.cases.risk_scale or 1, prevalence)
        return found.risks, found.score


@dataclass(frozen=True, eq=False)
class Strategies:
    """All are on the cases that have every score among them, of which `counts` are the current score's."""

    counts: m.Counts
    each: list[Strategy]
    left_out: list[str]


def strategies(study: Study) -> Strategies:
    """A pin for another subset is left out, as is whatever cannot be judged beside the rest."""
    wanted: dict[str, tuple[Cases, m.Rule | None] | None] = {}
    for column in dict.fromkeys((study.score.column, *study.analysis.compared)):
        try:
            cases = study.cases_of(column)
        except m.InputError:
            wanted[column] = None
            continue
        if cases.risk_scale:
            wanted[f"{cases.names.score}, cut at each risk"] = cases, None
        elif column != study.score.column:
            rule = study.alone.rule_of(column)
            wanted[f"{cases.names.score} {cases.names.calls(rule)[1]}"] = cases, rule
    for pin in study.analysis.pins:
        wanted[name := f"Pin: {pin.name}"] = None
        if pin.where == study.analysis.selection.where:
            with suppress(m.InputError):
                wanted[name] = study.at_pin(pin).cases, pin.rule.rule
    shared, kept = study.cases, {}
    for name, found in wanted.items():
        if found and _share_both_classes(shared, found[0]):
            shared, kept[name] = study.recall(Cases.shared_with, shared, found[0]), found
    each = [
        Strategy(name, study.recall(Cases.shared_with, cases, shared), rule) for name, (cases, rule) in kept.items()
    ]
    return Strategies(shared.counts, each, [name for name in wanted if name not in kept])


def _share_both_classes(one: Cases, other: Cases) -> bool:
    event = one.outcomes.event[one.used & other.used]
    return bool(event.any() and not event.all())
