"""The pinned rules, each judged on its own subset as the data are now read."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.study import Study
from cutline.study.rules import Pin

from .checks import per_thousand
from .performance import Sizes, StatedRule

SHARES = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv")


@dataclass(frozen=True)
class Gap:
    """One pin's counts minus another's, in the `cases` that both have. `fewer` is whether either lost some."""

    missed: int
    false_alarms: int
    equivocal: int
    cases: int
    fewer: bool


@dataclass(frozen=True)
class Figures:
    """`against` is the gap to the decision, or else to the first pin; None where they share no case."""

    rule: StatedRule
    cases: Sizes
    counts: m.Matrix
    equivocal: int
    measures: dict[str, m.Estimate]
    against: Gap | None
    per_thousand: dict[str, float] | None = None
    ppv_at_prevalence: m.Estimate | None = None


@dataclass(frozen=True)
class Pinned:
    """A pin that cannot be judged on these data has a `problem` in place of `figures`."""

    name: str
    score: str
    subset: list[str]
    note: str
    reason: str
    is_decision: bool
    is_base: bool
    figures: Figures | None = None
    problem: str | None = None


def _gap(one: Study, base: Study) -> Gap | None:
    """Two pins may have different rows, and a difference holds only in the cases that both have."""
    mine, theirs = one.cases, base.cases
    if not (mine.used & theirs.used).any():
        return None
    first, second = (one.recall(Cases.shared_with, *pair).counts for pair in ((mine, theirs), (theirs, mine)))
    a, b, most = first.matrix(one.rule), second.matrix(base.rule), max(mine.counts.total, theirs.counts.total)
    return Gap(a.fn - b.fn, a.fp - b.fp, a.equivocal - b.equivocal, first.total, first.total < most)


def _figures(one: Study, base: Study) -> Figures:
    matrix, prevalence = one.matrix, one.analysis.prevalence
    return Figures(
        StatedRule.of(one),
        Sizes.of(one.counts),
        matrix,
        matrix.equivocal,
        {key: m.MEASURES[key](matrix) for key in SHARES},
        _gap(one, base),
        per_thousand(matrix, prevalence) if prevalence else None,
        m.at_prevalence(matrix, prevalence).ppv if prevalence else None,
    )


def pins(study: Study) -> list[Pinned]:
    analysis, taken, problems = study.analysis, dict[Pin, Study](), dict[Pin, str]()
    for pin in analysis.pins:
        try:
            taken[pin] = study.at_pin(pin)
        except m.InputError as error:
            problems[pin] = error.message
    base = analysis.decided if analysis.decided in taken else next(iter(taken), None)
    return [
        Pinned(
            pin.name,
            pin.rule.column,
            list(map(str, pin.where)),
            pin.note,
            pin.reason,
            pin is analysis.decided,
            pin is base,
            _figures(taken[pin], taken[base]) if base and pin in taken else None,
            problems.get(pin),
        )
        for pin in analysis.pins
    ]
