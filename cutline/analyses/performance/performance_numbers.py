"""How one rule does in some cases."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from cutline import metrics as m
from cutline.study import Study
from cutline.study.flat_rule import flat_rule

Estimates = dict[str, m.Estimate]


@dataclass(frozen=True)
class CaseCounts:
    """`used` and `events` are cases as they were seen; the `prevalence` is weighted. `excluded` cases are in the
    subset, but have no usable score or outcome. `patients` is given where some have several rows, and `lost`
    where there is a horizon to be lost before. `unverified` cases have no outcome, and others stand for them.
    """

    used: int
    events: int
    prevalence: float
    excluded: int | None = None
    lost_to_pairing: int | None = None
    patients: int | None = None
    lost: int | None = None
    unverified: int | None = None

    @classmethod
    def of(cls, counts: m.Counts, excluded: int | None = None, lost_to_pairing: int | None = None) -> Self:
        patients = counts.patients if counts.patients < counts.rows else None
        sample, lost = counts.design.sample, None
        if sample and sample.follow_up:
            lost = int(sample.cases[sample.lost].sum())
        unverified = None
        if sample and sample.verification:
            unverified = int(sample.cases[sample.unverified].sum())
        sizes = counts.rows, counts.event_rows, counts.prevalence
        return cls(*sizes, excluded, lost_to_pairing, patients, lost, unverified)


@dataclass(frozen=True)
class StatedRule:
    """With a rule `per_group`, it has no edges of its own."""

    low: float | None
    high: float | None
    strict_positive: bool
    strict_negative: bool
    text: str
    origin: str
    edges: tuple[float, ...] | None = None
    per_group: dict[str, Any] | None = None
    second_test: dict[str, Any] | None = None

    @classmethod
    def of(cls, study: Study) -> Self:
        rule = study.rule
        flat = flat_rule(rule)
        return cls(
            low=None if rule.by_group else flat["low"],
            high=None if rule.by_group else flat["high"],
            strict_positive=flat["strict_positive"],
            strict_negative=flat["strict_negative"],
            text=study.names.rule(rule),
            origin=study.standing.text,
            edges=rule.edges if isinstance(rule, m.Tiers) else None,
            per_group=flat.get("per_group"),
            second_test=flat.get("second_test"),
        )


@dataclass(frozen=True)
class AtRule:
    """`curve` is the score's, over all cutoffs. With a band, `measures` has the ROC area among the answers."""

    cases: CaseCounts
    curve: Estimates
    counts: m.Matrix
    measures: Estimates
    equivocal_as: dict[str, Estimates]
    follow_up: m.Fates | None = field(default=None, kw_only=True)
    tiers: list[m.Tier] | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Performance(AtRule):
    """`without_band` has Kuhn's measures for the cutoff at a band's middle."""

    rule: StatedRule
    without_band: dict[str, float | None] | None = None
    bootstrap: m.Bootstrap | None = None


def at_rule(study: Study, counts: m.Counts, excluded: int | None = None) -> AtRule:
    """The study's current rule, in these counts of its score."""
    rule, curve = study.rule, dict(vars(study.recall(m.areas, counts)))
    measures = m.measure_all(matrix := counts.matrix(rule)) | {
        "auc": m.reportable_auc(counts, rule) if rule.has_middle or rule.columns else curve["auc"],
        "net_benefit": m.net_benefit(counts, rule, study.cases.risk_scale, study.analysis.prevalence),
    }
    treatments = {
        treatment: {"sensitivity": measures[sensitivity], "specificity": measures[specificity]}
        for treatment, (sensitivity, specificity) in m.EQUIVOCAL_AS.items()
    }
    sample = counts.design.sample
    fates = study.recall(m.fates, sample) if sample and sample.follow_up else None
    tiers = m.tiers(counts, rule) if isinstance(rule, m.Tiers) else None
    return AtRule(CaseCounts.of(counts, excluded), curve, matrix, measures, treatments, follow_up=fates, tiers=tiers)


def resampled(study: Study) -> m.Intervals:
    setting = (study.analysis.bootstrap, study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.bootstrap_intervals, study.counts, study.rule, *setting)


def is_lone_band(rule: m.Rule) -> bool:
    """Whether a rule is one band, with no groups and no second test."""
    return isinstance(rule, m.Thresholds) and rule.is_band


def performance(study: Study) -> Performance:
    rule, found = study.rule, at_rule(study, study.counts, study.cases.excluded)
    if study.resampled:
        bounded = resampled(study).estimates
        measures = {key: bounded.get(key, estimate) for key, estimate in found.measures.items()}
        curve = {
            key: estimate if key in measures else bounded.get(key, estimate) for key, estimate in found.curve.items()
        }
        found = replace(found, curve=curve, measures=measures)
    return Performance(
        **vars(found),
        rule=StatedRule.of(study),
        without_band=m.kuhn_measures(study.counts, rule.thresholds.middle_cutoff) if is_lone_band(rule) else None,
        bootstrap=study.analysis.bootstrap if study.resampled else None,
    )


def folds(study: Study) -> dict[str, m.FoldSummary]:
    return m.over_folds(study.folds(), study.rule)
