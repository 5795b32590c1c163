"""The numbers of a comparison: each score in the cases that have them all, and the difference between each two."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.analyses.data.row_accounts import RowAccount
from cutline.analyses.performance.performance_numbers import AtRule, CaseCounts, StatedRule, at_rule
from cutline.study import Study


@dataclass(frozen=True)
class MatchedCutoff:
    """The cutoff with the fewest false alarms that reaches a `target` sensitivity."""

    target: float
    rule: m.Thresholds
    counts: m.Matrix
    sensitivity: m.Estimate
    ppv: m.Estimate
    false_alarms_per_event: float


@dataclass(frozen=True)
class ComparedScore(AtRule):
    """One score at its own rule, in the shared cases. `rows` accounts for the score's own rows, before pairing."""

    rule: StatedRule
    rows: RowAccount
    at_same_sensitivity: MatchedCutoff


@dataclass(frozen=True)
class ScorePair:
    """The `first` score minus the `second`.

    The ROC area's fields are as in `metrics.AreaDifference`. The last two are at the scores' own rules.
    """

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
    """The shared cases, each score by its column, and each pair of scores. The partial areas end at `max_fpr`."""

    cases: CaseCounts
    max_fpr: float
    scores: dict[str, ComparedScore]
    comparisons: list[ScorePair]


def comparison(study: Study) -> Comparison:
    """Compare the study's scores in the cases that have them all."""
    _, paired = study.paired()
    other_areas = _other_areas(study, paired)
    scores = {}
    for place, column in enumerate(study.analysis.compared):
        areas = {key: resampled.scores[place] for key, resampled in other_areas.items()}
        scores[column] = _compared_score(study.on_score(column), paired.counts[place], areas)
    return Comparison(shared_case_counts(study), study.analysis.max_fpr, scores, _pairs(study, paired, other_areas))


def shared_case_counts(study: Study) -> CaseCounts:
    """The cases that have every compared score. Those of the first score that lack another count as excluded."""
    _, paired = study.paired()
    shared = paired.counts[0]
    first = study.cases_of(study.analysis.compared[0])
    excluded = first.excluded + first.counts.rows - shared.rows
    return CaseCounts.of(shared, excluded, study.lost_to_pairing())


def _other_areas(study: Study, paired: m.PairedScores) -> dict[str, m.ResampledAreas]:
    """The average precisions and the partial areas. They have intervals only if the study is resampled."""
    max_fpr = study.analysis.max_fpr
    if study.resampled:
        return study.cached(m.paired_bootstrap, paired, max_fpr, study.analysis.bootstrap)

    def without_intervals(areas: list[float]) -> m.ResampledAreas:
        differences = [m.Estimate(areas[pair.first] - areas[pair.second]) for pair in study.cached(m.delong, paired)]
        return m.ResampledAreas([m.Estimate(area) for area in areas], differences)

    precisions = [study.cached(m.areas, counts).average_precision.value or 0 for counts in paired.counts]
    partial_areas = [study.cached(m.partial_auc, counts, max_fpr) for counts in paired.counts]
    return {"average_precision": without_intervals(precisions), "partial_auc": without_intervals(partial_areas)}


def _compared_score(study: Study, shared: m.Counts, other_areas: dict[str, m.Estimate]) -> ComparedScore:
    """The study's current score, in its counts of the shared cases."""
    result = at_rule(study, shared)
    result = replace(result, curve=result.curve | other_areas)
    return ComparedScore(
        **vars(result),
        rule=StatedRule.of(study),
        rows=RowAccount.of(study.cases),
        at_same_sensitivity=_matched_cutoff(study, shared),
    )


def _matched_cutoff(study: Study, counts: m.Counts) -> MatchedCutoff:
    target = study.analysis.same_sensitivity
    rule = study.cached(m.at_sensitivity, counts, target)
    matrix = counts.matrix(rule)
    return MatchedCutoff(
        target=target,
        rule=rule,
        counts=matrix,
        sensitivity=m.MEASURES["sensitivity"](matrix),
        ppv=m.MEASURES["ppv"](matrix),
        false_alarms_per_event=matrix.fp / matrix.tp,
    )


def _pairs(study: Study, paired: m.PairedScores, other_areas: dict[str, m.ResampledAreas]) -> list[ScorePair]:
    columns = study.analysis.compared
    rules = tuple(study.rule_of(column).thresholds for column in columns)
    sensitivity_tests, specificity_tests = study.cached(m.paired_calls, paired, rules)
    return [
        ScorePair(
            first=columns[areas.first],
            second=columns[areas.second],
            auc_difference=areas.auc_difference,
            auc_difference_delong=areas.auc_difference_delong,
            p=areas.p,
            p_delong=areas.p_delong,
            p_holm=areas.p_holm,
            average_precision_difference=other_areas["average_precision"].differences[place],
            partial_auc_difference=other_areas["partial_auc"].differences[place],
            sensitivity=sensitivity_tests[place],
            specificity=specificity_tests[place],
        )
        for place, areas in enumerate(study.cached(m.delong, paired))
    ]
