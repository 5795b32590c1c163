"""A locked rule in other patients."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline.analyses.data.row_accounts import RowAccount
from cutline.analyses.performance.performance_numbers import AtRule, at_rule, performance
from cutline.study import Study
from cutline.study.cohorts import validation_cases
from cutline.study.judgement import Judgement
from cutline.study.record import Verdict
from cutline.study.standing import OtherTrial, trials_here


@dataclass(frozen=True)
class TargetResult:
    """`bound` is the one-sided 95% bound that has to clear the target. One with no `group` is for all the cases."""

    target: str
    measure: str
    found: m.Estimate
    bound: float
    verdict: str
    group: str | None = None


@dataclass(frozen=True)
class Validation(AtRule):
    """`finding` says what stands in the way of a verdict of "met". `tries` counts the rules judged on these data.
    `falls` has the measures that are lower than in the development cases beyond chance, each with the change.
    `verdict` is for these data alone; the rule's results are `mixed` if it met its goal in one trial and missed it in
    another.
    """

    data: str
    rows: RowAccount
    verdict: Verdict
    finding: str
    targets: list[TargetResult]
    tries: int
    falls: dict[str, m.Estimate]
    mixed: bool
    other_trials: tuple[OtherTrial, ...]
    calibration: m.Calibration | None = None


def _targets(judgement: Judgement) -> list[TargetResult]:
    """Those for all the cases, and then each group's."""
    targets = []
    for group, verdicts in [(None, judgement.targets), *judgement.groups.items()]:
        for verdict in verdicts:
            words = verdict.term.words if group is None else f"{verdict.term.words} in {group}"
            targets.append(TargetResult(words, verdict.label, verdict.found, verdict.bound, verdict.status, group))
    return targets


def validation(study: Study) -> Validation:
    trial, judgement, other = study.standing.trial, study.standing.judgement, validation_cases(study)
    if not (trial and judgement):
        raise m.InputError("Lock the rule before you look at the validation cases.")
    before, after = study.view(performance), at_rule(study, other.counts, other.excluded)
    watched = ("rule_out_sensitivity", "rule_in_specificity") if study.has_equivocal else ("sensitivity", "specificity")
    changes = {key: m.difference(after.measures[key], before.measures[key], 0) for key in watched}
    changes["auc"] = m.difference(after.curve["auc"], before.curve["auc"], 0)
    return Validation(
        **vars(after),
        data=trial.title,
        rows=RowAccount.of(other),
        verdict=judgement.verdict,
        finding=judgement.finding,
        targets=_targets(judgement),
        tries=len(trials_here(study.analysis)),
        falls={key: change for key, change in changes.items() if (change.high or 0) < 0},
        mixed=study.standing.is_mixed,
        other_trials=study.standing.other_trials,
        calibration=study.recall(m.calibration, other.counts, other.risk_scale) if other.risk_scale else None,
    )
