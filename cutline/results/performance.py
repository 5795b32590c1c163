"""How one rule does in some cases."""

from dataclasses import dataclass, field, replace
from typing import Self

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.study import Study

Estimates = dict[str, m.Estimate]


@dataclass(frozen=True)
class Sizes:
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
    per_group: m.PerGroup | None = None
    second_test: m.SecondTest | None = None

    @classmethod
    def of(cls, study: Study) -> Self:
        rule = study.rule
        low, high = (None, None) if rule.per_group else (rule.low, rule.high)
        said = (rule.strict_positive, rule.strict_negative, study.names.rule(rule), study.standing.text)
        return cls(low, high, *said, rule.every_edge if rule.is_tiered else None, rule.per_group, rule.second_test)


@dataclass(frozen=True)
class AtRule:
    """`curve` is the score's, over all cutoffs. With a band, `measures` has the ROC area among the answers."""

    cases: Sizes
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
        "auc": m.reportable_auc(counts, rule) if rule.is_band or rule.is_compound else curve["auc"],
        "net_benefit": m.net_benefit(counts, rule, study.cases.risk_scale, study.analysis.prevalence),
    }
    treatments = {
        treatment: {"sensitivity": measures[sensitivity], "specificity": measures[specificity]}
        for treatment, (sensitivity, specificity) in m.EQUIVOCAL_AS.items()
    }
    sample = counts.design.sample
    fates = study.recall(m.fates, sample) if sample and sample.follow_up else None
    tiers = m.tiers(counts, rule) if rule.is_tiered else None
    return AtRule(Sizes.of(counts, excluded), curve, matrix, measures, treatments, follow_up=fates, tiers=tiers)


def resampled(study: Study) -> m.Intervals:
    setting = (study.analysis.bootstrap, study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.bootstrap_intervals, study.counts, study.rule, *setting)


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
        without_band=m.kuhn_measures(study.counts, rule.plain) if rule.is_lone_band else None,
        bootstrap=study.analysis.bootstrap if study.resampled else None,
    )


def folds(study: Study) -> dict[str, m.FoldSummary]:
    return m.over_folds(study.folds(), study.rule)


def subgroups(study: Study) -> dict[str, AtRule]:
    return {name: at_rule(study, counts) for name, counts in study.groups().items()}


@dataclass(frozen=True)
class LeftOut:
    """`rows` are the file's own numbers of the first 1,000."""

    count: int
    rows: list[int]


@dataclass(frozen=True)
class BeyondLimit:
    sign: str
    limit: float
    cases: int


@dataclass(frozen=True)
class Rows:
    """What became of every row. Those `above` the header are not read."""

    above: int
    read: int
    used: int
    left_out: dict[str, LeftOut]
    beyond_limits: list[BeyondLimit]

    @classmethod
    def of(cls, cases: Cases) -> Self:
        table = cases.table
        left_out = {
            reason: LeftOut(len(places), (places[:1000] + table.first_row).tolist())
            for reason, places in cases.left_out.items()
        }
        limits = [BeyondLimit(limit.sign, limit.value, cases.size(limit.rows)) for limit in cases.scores.limits]
        used = table.rows - sum(each.count for each in left_out.values())
        return cls(max(0, table.first_row - 2), table.rows, used, left_out, limits)


def rows(study: Study) -> Rows:
    return study.recall(Rows.of, study.cases)
