"""The numbers of a locked rule in the validation cases, and its verdict there."""

from dataclasses import dataclass, field, replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.data.row_accounts import RowAccount
from cutline.analyses.performance.performance_numbers import AtRule, at_rule, performance
from cutline.analyses.performance.uncalled_cases import uncalled
from cutline.document.measure_columns import no_call_qualifier, target_label
from cutline.document.table_cells import Style
from cutline.study import Study
from cutline.study.judgement import Judgement
from cutline.study.record import TrialVerdict
from cutline.study.trials import OtherTrial, trials_here


@dataclass(frozen=True)
class TargetResult:
    """How a rule stands against one target, in one `group` or else in all the cases.

    `measure` is the label of the figure that was `found`. Its one-sided 95% `bound` has to clear the target's `level`.
    """

    target: str
    measure: str
    found: m.Estimate
    bound: float
    verdict: str
    level: float
    group: str | None = None
    is_share: bool = field(default=True, repr=False)

    @property
    def style(self) -> Style:
        """How its figure is written."""
        return words.percent if self.is_share else words.tenths


@dataclass(frozen=True)
class Validation(AtRule):
    """How a rule does in the validation cases.

    Attributes:
        data: The title of the validation data.
        verdict: The verdict in these data alone.
        finding: What stands in the way of a verdict of "met".
        tries: How many rules have been judged on these data.
        falls: The change in each measure that is lower than in the development cases, beyond chance.
        mixed: Whether the rule met its goal in one trial and missed it in another.
    """

    data: str
    rows: RowAccount
    verdict: TrialVerdict
    finding: str
    targets: list[TargetResult]
    tries: int
    falls: dict[str, m.Estimate]
    mixed: bool
    other_trials: tuple[OtherTrial, ...]
    calibration: m.Calibration | None = None


def validation(study: Study) -> Validation:
    """How the study's rule does in the validation cases. A rule that has not been locked is refused."""
    standing = study.standing
    cases = study.validation_cases()
    if not (standing.trial and standing.judgement):
        raise m.InputError("Lock the rule before you look at the validation cases.")
    result = replace(at_rule(study, cases.counts, cases.excluded), p=study.cached(m.area_p, cases.counts))
    return Validation(
        **vars(result),
        data=standing.trial.title,
        rows=RowAccount.of(cases),
        verdict=standing.judgement.verdict,
        finding=standing.judgement.finding,
        targets=_targets(study, cases.counts, standing.judgement),
        tries=len(trials_here(study.analysis)),
        falls=_falls(study, result),
        mixed=standing.is_mixed,
        other_trials=standing.other_trials,
        calibration=study.cached(m.calibration, cases.counts, cases.risk_scale)
        if cases.risk_scale and study.can_calibrate
        else None,
    )


def _targets(study: Study, counts: m.Counts, judgement: Judgement) -> list[TargetResult]:
    """The targets in all the validation cases, and then in each group."""
    rule = study.rule
    targets = [_target(study, verdict, counts, rule) for verdict in judgement.targets]
    if rule.by_group:
        group_counts = counts.in_groups(rule.by_group.groups)
        group_rules = m.rules_in_groups(rule)
        for group, verdicts in judgement.groups.items():
            for verdict in verdicts:
                targets.append(_target(study, verdict, group_counts[group], group_rules[group], group))
    return targets


def _target(study: Study, verdict: m.Verdict, counts: m.Counts, rule: m.Rule, group: str | None = None) -> TargetResult:
    """One verdict, with a label that says wherever its figure is not that of the rule's plain matrix."""
    label = target_label(study.vocabulary, verdict, rule.has_middle)
    if verdict.term.moves_with_prevalence:
        label += words.at_stated(study.analysis.prevalence)
    if uncalled(counts, rule):
        label += no_call_qualifier(study.vocabulary)
    target = study.vocabulary.term_words(verdict.term)
    return TargetResult(
        target=target if group is None else f"{target} in {group}",
        measure=label,
        found=verdict.estimate,
        bound=verdict.bound,
        verdict=verdict.status,
        level=verdict.term.level,
        group=group,
        is_share=verdict.is_share,
    )


def _falls(study: Study, result: AtRule) -> dict[str, m.Estimate]:
    """The changes from the development cases whose 95% interval lies wholly below zero."""
    if not study.is_locked:  # it has no development cases
        return {}
    development = study.result_of(performance)
    changes = {
        key: m.difference(result.measures[key], development.measures[key], correlation=0)
        for key in m.headline_measures(study.has_equivocal)
    }
    changes["auc"] = m.difference(result.curve["auc"], development.curve["auc"], correlation=0)
    return {key: change for key, change in changes.items() if change.high is not None and change.high < 0}
