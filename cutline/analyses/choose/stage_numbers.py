"""An outcome in ordered stages: the score in each stage, and a cutoff at each boundary between two."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import AtRule, at_rule
from cutline.cases.cases import Cases
from cutline.cases.outcome_values import read_ladder
from cutline.cells.outcome_cells import default_class_name
from cutline.study import Study
from cutline.words import shortened

FEWEST_STAGES = 3


@dataclass(frozen=True, eq=False, repr=False)
class StagedCases:
    """The cases that have a stage. `names` are the stages that occur, from the lowest, and `stages` each case's place.

    Where the event `is_low`, it is the lowest stages that the score is meant to find.
    """

    names: list[str]
    stages: m.Ints
    scores: m.Floats
    sample: m.Sample
    is_low: bool

    @property
    def severity(self) -> m.Ints:
        """Each case's stage, counted from the one that is least like the event."""
        return len(self.names) - 1 - self.stages if self.is_low else self.stages


@dataclass(frozen=True)
class Boundary(AtRule):
    """The cases split between two stages, with the `outcome` that this makes and the `rule` that the goal comes to."""

    outcome: str
    rule: m.Thresholds
    meets_goal: bool
    split: str = field(repr=False)


def has_stages(study: Study) -> bool:
    """Whether the outcome is a threshold among three or more ordered stages, and has no follow-up."""
    selection = study.analysis.selection
    if not selection.outcome.threshold or selection.is_followed:
        return False
    return len(staged_cases(study).names) >= FEWEST_STAGES


def staged_cases(study: Study) -> StagedCases:
    """The stage of each of the study's cases. A measurement with many values has no stages."""
    return study.cached(_staged_cases, study.cases)


def _staged_cases(cases: Cases) -> StagedCases:
    outcome = cases.selection.outcome
    assert outcome.threshold
    ladder = read_ladder(cases.table, outcome, cases.conventions)
    values = ladder.quantity.values[cases.used]
    present = {name: value for name, value in ladder.stages.items() if (values == value).any()}
    # A case with no outcome weighs nothing, so any stage will do for it.
    stages = np.searchsorted(list(present.values()), np.nan_to_num(values, nan=-np.inf))
    sign, _ = outcome.threshold
    return StagedCases(list(present), stages, cases.scores.values[cases.used], cases.used_sample, sign.startswith("<"))


def stage_title(study: Study, name: str) -> str:
    """What to call a stage. A bare number needs its column, as in "mRS 3"."""
    return f"{study.cases.outcomes.assigned.column} {name}" if name.isdecimal() else name


def concordance(study: Study) -> m.Estimate:
    """Obuchowski's index of the score over all the stages."""
    staged = staged_cases(study)
    return m.stage_concordance(staged.sample, staged.severity, study.counts.sign * staged.scores)


def stage_goal(study: Study) -> str:
    """The goal that every boundary's cutoff is chosen for: the rule's own, if it has one that serves them all."""
    goal = study.standing.goal
    return goal if goal and not m.Goal.parse(goal).is_in_score_units else study.analysis.stage_goal


def boundaries(study: Study) -> list[Boundary]:
    """Each boundary between two stages, from the lowest."""
    staged = staged_cases(study)
    goal = stage_goal(study)
    outcome = study.cases.outcomes.assigned
    results = []
    for upper in m.in_steps(range(1, len(staged.names)), "Choosing at each boundary"):
        if staged.is_low:
            split = outcome.split_at("<=", staged.names[upper - 1])
            event = staged.stages < upper
        else:
            split = outcome.split_at(">=", staged.names[upper])
            event = staged.stages >= upper
        counts = m.Counts.in_sample(replace(staged.sample, event=event), staged.scores, study.score.lower_is_event)
        choice = study.choice(goal, counts)
        at_cutoff = replace(at_rule(study.with_rule(choice.rule), counts), p=m.area_p(counts))
        results.append(
            Boundary(
                **vars(at_cutoff),
                outcome=default_class_name(outcome.column, split.sides[1:]),
                rule=choice.rule,
                meets_goal=choice.status in ("met", "crossed"),
                split=split.split,
            )
        )
    return results


def crossings(study: Study) -> list[tuple[Boundary, Boundary]]:
    """The neighbouring boundaries at which the cutoff for the worse stage is not beyond that for the milder."""
    in_order = study.result_of(boundaries)
    if staged_cases(study).is_low:
        in_order = in_order[::-1]
    sign = study.counts.sign
    return [(milder, worse) for milder, worse in pairwise(in_order) if sign * worse.rule.low <= sign * milder.rule.low]


def stage_tiers(study: Study) -> m.Thresholds | None:
    """The boundaries' cutoffs as tiers that are named for the stages; or None, if they cannot be tiers."""
    rules = [boundary.rule for boundary in study.result_of(boundaries)]
    if crossings(study) or any(rule.has_middle or rule.strict_positive for rule in rules):
        return None
    staged = staged_cases(study)
    names = staged.names[::-1] if staged.is_low else staged.names
    titles = [shortened(stage_title(study, name), m.LONGEST_NAME) for name in names]
    with suppress(m.InputError):  # there are too many
        return m.Thresholds.tiers([rule.low for rule in rules], titles)
    return None


def stage_against_tier(study: Study, tiers: m.Thresholds) -> m.Floats:
    """The weight of the cases in each stage and tier. Its rows are the stages, and its columns the rule's zones."""
    staged = staged_cases(study)
    zones = study.cases.calls(tiers).zones[study.cases.used]
    shape = (len(staged.names), len(tiers.zones))
    cells = np.bincount(staged.stages * shape[1] + zones, staged.sample.weights, shape[0] * shape[1])
    return cells.reshape(shape).astype(float)
