"""Several scores on the cases that have them all."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.analyses.data.row_accounts import RowAccount
from cutline.analyses.performance.performance_numbers import AtRule, CaseCounts, StatedRule, at_rule
from cutline.study import Study


@dataclass(frozen=True)
class Matched:
    """The cutoff with the fewest false alarms that reaches a `target` sensitivity."""

    target: float
    rule: m.Thresholds
    counts: m.Matrix
    sensitivity: m.Estimate
    ppv: m.Estimate
    false_alarms_per_event: float


@dataclass(frozen=True)
class Compared(AtRule):
    """`rows` are the score's own, before pairing."""

    rule: StatedRule
    rows: RowAccount
    at_same_sensitivity: Matched


@dataclass(frozen=True)
class Pair:
    """As `metrics.AreaDifference`: the first score minus the second. The last two are at the scores' own rules."""

    first: str
    second: str
    auc_difference: m.Estimate
    auc_difference_delong: m.Estimate
    p: float | None
    p_delong: float | None
    p_holm: float | None
    average_precision_difference: m.Estimate
    partial_auc_difference: m.Estimate
    sensitivity: m.McNemar
    specificity: m.McNemar


@dataclass(frozen=True)
class Comparison:
    cases: CaseCounts
    max_fpr: float
    scores: dict[str, Compared]
    comparisons: list[Pair]


def _matched(study: Study, counts: m.Counts) -> Matched:
    level = study.analysis.same_sensitivity
    matrix = counts.matrix(rule := study.recall(m.at_sensitivity, counts, level))
    return Matched(
        level, rule, matrix, m.MEASURES["sensitivity"](matrix), m.MEASURES["ppv"](matrix), matrix.fp / matrix.tp
    )


def _other_areas(study: Study, paired: m.PairedScores) -> dict[str, m.ResampledAreas]:
    analysis = study.analysis
    if study.resampled:
        return study.recall(m.paired_bootstrap, paired, analysis.max_fpr, analysis.bootstrap)
    values = {
        "average_precision": [study.recall(m.areas, counts).average_precision.value or 0 for counts in paired.counts],
        "partial_auc": [study.recall(m.partial_auc, counts, analysis.max_fpr) for counts in paired.counts],
    }
    pairs = study.recall(m.delong, paired)
    return {
        key: m.ResampledAreas(
            list(map(m.Estimate, each)), [m.Estimate(each[at.first] - each[at.second]) for at in pairs]
        )
        for key, each in values.items()
    }


def sizes(study: Study) -> CaseCounts:
    own, shared = study.cases_of(study.analysis.compared[0]), study.paired()[1].counts[0]
    return CaseCounts.of(shared, own.excluded + own.counts.rows - shared.rows, study.lost_to_pairing())


def comparison(study: Study) -> Comparison:
    columns, paired = study.analysis.compared, study.paired()[1]
    others, scores = _other_areas(study, paired), {}
    for place, (column, counts) in enumerate(zip(columns, paired.counts, strict=True)):
        one = study.on_score(column)
        found = at_rule(one, counts)
        found = replace(found, curve=found.curve | {key: areas.scores[place] for key, areas in others.items()})
        scores[column] = Compared(
            **vars(found),
            rule=StatedRule.of(one),
            rows=RowAccount.of(one.cases),
            at_same_sensitivity=_matched(study, counts),
        )
    sensitivity, specificity = study.recall(
        m.paired_calls, paired, tuple(study.rule_of(column).thresholds for column in columns)
    )
    pairs = [
        Pair(
            columns[pair.first],
            columns[pair.second],
            pair.auc_difference,
            pair.auc_difference_delong,
            pair.p,
            pair.p_delong,
            pair.p_holm,
            others["average_precision"].differences[place],
            others["partial_auc"].differences[place],
            sensitivity[place],
            specificity[place],
        )
        for place, pair in enumerate(study.recall(m.delong, paired))
    ]
    return Comparison(sizes(study), study.analysis.max_fpr, scores, pairs)
