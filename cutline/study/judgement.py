"""A rule's verdict in the validation cases."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.words import all_of, counted

from .cohorts import validation_cases
from .record import Trial, Verdict
from .study_cases import StudyCases


@dataclass(frozen=True)
class Judgement:
    """How a rule stands in the validation cases: against its `targets` in all of them, and in each of its `groups`.

    The rest bar a verdict of "met". `pooled` cases were seen before the rule was set. `shared` counts the rows whose
    identifier is a development row's. In `unverified` cases, who has an outcome depends on the score, and that was not
    corrected. `reweighed` ones were given other weights for missing outcomes after the rule had fallen short in them.
    """

    targets: tuple[m.Verdict, ...]
    groups: dict[str, tuple[m.Verdict, ...]]
    pooled: bool
    shared: int
    below_chance: bool
    unverified: bool
    reweighed: bool

    @property
    def verdict(self) -> Verdict:
        if not self.targets:
            return "no target"
        statuses = {target.status for targets in (self.targets, *self.groups.values()) for target in targets}
        if "missed" in statuses:
            return "missed"
        if "unclear" in statuses or self._obstacles():
            return "unclear"
        return "met"

    @property
    def finding(self) -> str:
        """What stands between the rule and the word "validated"."""
        findings = []
        if not self.targets:
            findings.append("it had no target")
        elif self._targets_with("missed"):
            findings.append(f"it missed {self._targets_with('missed')}")
        elif self._targets_with("unclear"):
            findings.append(f"the cases are too few to be sure of {self._targets_with('unclear')}")
        return " and ".join(findings + self._obstacles())

    def _targets_with(self, status: str) -> str:
        """The targets that have this status, as in "its target" or "1 of its 2 targets in Female"."""
        terms = {target.term for target in self.targets if target.status == status}
        groups = []
        for group, targets in self.groups.items():
            in_group = {target.term for target in targets if target.status == status}
            if in_group:
                groups.append(group)
                terms |= in_group
        if not terms:
            return ""
        which = "its target" if len(self.targets) == 1 else f"{len(terms)} of its {len(self.targets)} targets"
        return f"{which} in {all_of(f'“{group}”' for group in groups)}" if groups else which

    def _obstacles(self) -> list[str]:
        obstacles = []
        if self.pooled:
            obstacles.append("it had already seen the cases")
        if self.shared:
            rows = counted(self.shared, "row has", "rows have")
            obstacles.append(f"{rows} an identifier from the development data")
        if self.below_chance:
            obstacles.append("the score was below chance")
        if self.unverified:
            obstacles.append("missing outcomes depend on the score and were not corrected for")
        if self.reweighed:
            obstacles.append("the weights for missing outcomes were changed after it fell short")
        return obstacles


def judge(study: StudyCases, trial: Trial, pooled: bool) -> Judgement:
    """The current rule in the validation cases as they are now read, against the goal of its trial."""
    analysis = study.analysis
    cases = validation_cases(study)
    rule = study.rule

    groups = {}
    if rule.by_group and trial.goal:
        counts = cases.counts.in_groups(rule.by_group.groups)
        for name, within in m.rules_in_groups(rule).items():
            groups[name] = _verdicts(study, trial.goal, counts[name].judged(within))

    identifier = study.table.if_present((analysis.cohort or analysis).selection.identifier)
    return Judgement(
        targets=_verdicts(study, trial.goal, cases.counts.judged(rule)),
        groups=groups,
        pooled=pooled,
        shared=study.recall(Cases.shared_identifiers, cases, study.cases, identifier) if identifier else 0,
        below_chance=(study.recall(m.areas, cases.counts).auc.value or 0) < 0.5,
        unverified=cases.has_uncorrected_verification,
        reweighed=_is_reweighed(trial, cases),
    )


def _verdicts(study: StudyCases, goal: str, matrix: m.Matrix) -> tuple[m.Verdict, ...]:
    """A cap on equivocal results is no target for a cutoff, which leaves none."""
    if not goal:
        return ()
    has_band = study.rule.first.has_middle
    verdicts = m.Goal.parse(goal).verdicts(matrix, study.analysis.prevalence)
    return tuple(verdict for verdict in verdicts if has_band or verdict.term.name != "equivocal")


def with_weighing(trial: Trial, cases: Cases) -> Trial:
    """The trial, with how these cases make up for missing outcomes. To ignore what does no harm is no choice."""
    unverified = cases.selection.unverified
    if unverified == "ignore" and not cases.has_uncorrected_verification:
        unverified = None
    return replace(trial, unverified=unverified, loss=cases.selection.loss)


def _is_reweighed(trial: Trial, cases: Cases) -> bool:
    """Whether a rule that fell short is being tried again under other weights for the missing outcomes.

    Correcting for partial verification that had been ignored is no second try, since the first could not be passed.
    """
    if trial.verdict in (None, "met"):
        return False
    now = with_weighing(trial, cases)
    if trial.loss != now.loss:
        return True
    return trial.unverified != now.unverified and trial.unverified != "ignore"
