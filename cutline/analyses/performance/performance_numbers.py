"""The numbers that say how one rule does in some cases."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from cutline import metrics as m
from cutline.analyses.alerts.alert_numbers import AlertFigures, alert_figures
from cutline.study import Study
from cutline.study.flat_rule import flat_rule

Estimates = dict[str, m.Estimate]


@dataclass(frozen=True)
class CaseCounts:
    """How many cases there are, and how many of them are events.

    Attributes:
        used: The cases as they were seen, whatever they weigh. So are the `events`.
        prevalence: The weighted share of events.
        excluded: The cases that are in the subset, but have no usable score or outcome.
        lost_to_pairing: The cases that a comparison leaves out, because they lack another score.
        patients: Given where some patients have several rows.
        lost: Given where there is a horizon to be lost before.
        unverified: The cases that have no outcome, and for which others stand.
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
        """The sizes of the cases behind some counts."""
        sample = counts.design.sample
        lost = None
        if sample and sample.follow_up:
            lost = int(sample.cases[sample.lost].sum())
        unverified = None
        if sample and sample.verification:
            unverified = int(sample.cases[sample.unverified].sum())
        return cls(
            used=counts.rows,
            events=counts.event_rows,
            prevalence=counts.prevalence,
            excluded=excluded,
            lost_to_pairing=lost_to_pairing,
            patients=counts.patients if counts.patients < counts.rows else None,
            lost=lost,
            unverified=unverified,
        )


@dataclass(frozen=True)
class StatedRule:
    """A rule as the JSON gives it, with its words and its origin. One that is `per_group` has no edges of its own."""

    low: float | None
    high: float | None
    strict_positive: bool
    strict_negative: bool
    text: str
    origin: str
    edges: tuple[float, ...] | None = None
    names: list[str] | None = None
    per_group: dict[str, Any] | None = None
    second_test: dict[str, Any] | None = None

    @classmethod
    def of(cls, study: Study) -> Self:
        """The study's current rule."""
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
            names=flat.get("names"),
            per_group=flat.get("per_group"),
            second_test=flat.get("second_test"),
        )


@dataclass(frozen=True)
class AtRule:
    """A rule's matrix and measures in some cases.

    `curve` has the score's areas, over all cutoffs, and any `p` tests its ROC area against chance. With a band, the
    "auc" in `measures` is the area among the answers.
    """

    cases: CaseCounts
    curve: Estimates
    counts: m.Matrix
    measures: Estimates
    equivocal_as: dict[str, Estimates]
    p: float | None = field(default=None, repr=False, kw_only=True)
    follow_up: m.Fates | None = field(default=None, kw_only=True)
    tiers: list[m.Tier] | None = field(default=None, kw_only=True)
    alerts: AlertFigures | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Performance(AtRule):
    """A study's rule in its own cases. `without_band` has Kuhn's measures for the cutoff at a band's middle."""

    rule: StatedRule
    without_band: dict[str, float | None] | None = None
    bootstrap: m.Bootstrap | None = None


def at_rule(study: Study, counts: m.Counts, excluded: int | None = None) -> AtRule:
    """How the study's current rule does in these counts of its score."""
    rule = study.rule
    matrix = counts.matrix(rule)
    curve = dict(vars(study.cached(m.areas, counts)))

    measures = m.measure_all(matrix)
    measures["auc"] = m.reportable_auc(counts, rule) if rule.has_middle or rule.columns else curve["auc"]
    measures["net_benefit"] = m.net_benefit(counts, rule, study.cases.risk_scale, study.analysis.prevalence)
    equivocal_as = {
        treatment: {"sensitivity": measures[sensitivity], "specificity": measures[specificity]}
        for treatment, (sensitivity, specificity) in m.EQUIVOCAL_AS.items()
    }

    sample = counts.design.sample
    return AtRule(
        cases=CaseCounts.of(counts, excluded),
        curve=curve,
        counts=matrix,
        measures=measures,
        equivocal_as=equivocal_as,
        follow_up=study.cached(m.fates, sample) if sample and sample.follow_up else None,
        tiers=tiers_of(counts, rule),
        alerts=study.cached(alert_figures, counts, rule) if counts.alerts else None,
    )


def tiers_of(counts: m.Counts, rule: m.Rule) -> list[m.Tier] | None:
    """Each tier's cases and measures, or None for a rule that has no tiers."""
    return m.tiers(counts, rule) if isinstance(rule, m.Tiers) else None


def bootstrapped_intervals(study: Study) -> m.Intervals:
    """The bootstrap's intervals for the study's current rule."""
    analysis = study.analysis
    return study.cached(
        m.bootstrap_intervals, study.counts, study.rule, analysis.bootstrap, study.cases.risk_scale, analysis.prevalence
    )


def is_lone_band(rule: m.Rule) -> bool:
    """Whether a rule is one band, with no groups and no second test."""
    return isinstance(rule, m.Thresholds) and rule.is_band


def performance(study: Study) -> Performance:
    """How the study's current rule does in its own cases, with the bootstrap's intervals if those are asked for."""
    result = replace(at_rule(study, study.counts, study.cases.excluded), p=study.area_p)
    if study.resampled:
        result = _with_intervals(result, bootstrapped_intervals(study).estimates)
    without_band = None
    if is_lone_band(study.rule):
        without_band = m.kuhn_measures(study.counts, study.rule.thresholds.middle_cutoff)
    return Performance(
        **vars(result),
        rule=StatedRule.of(study),
        without_band=without_band,
        bootstrap=study.analysis.bootstrap if study.resampled else None,
    )


def _with_intervals(result: AtRule, bootstrapped: Estimates) -> AtRule:
    """The result, with the bootstrap's estimates in place of its own."""
    measures = {key: bootstrapped.get(key, estimate) for key, estimate in result.measures.items()}
    curve = dict(result.curve)
    for key in curve:
        if key in bootstrapped and key not in measures:  # the bootstrap's "auc" is the rule's, not the curve's
            curve[key] = bootstrapped[key]
    return replace(result, curve=curve, measures=measures)


def over_folds(study: Study) -> dict[str, m.FoldSummary]:
    """The mean and SD of each of Kuhn's measures over the study's folds."""
    return m.over_folds(study.folds(), study.rule)
