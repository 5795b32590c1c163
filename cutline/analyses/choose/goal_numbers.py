"""The rules that goals come to, with their numbers."""

from dataclasses import dataclass, field, replace

from cutline import metrics as m
from cutline.study import Study

from .stability import stability

# Some statuses of a `metrics.Choice`: those in which its rule meets the goal, and those in which no rule can.
GOAL_MET = ("met", "crossed")
OUT_OF_REACH = ("unmet", "too few")
SHORTFALLS = {"unmet": "not met; the nearest", "too few": "too few cases", "conflict": "too many equivocal"}

_MOST_TIES_LISTED = 3


@dataclass(frozen=True)
class GoalOption:
    """A rule for a goal, under a name that any `hint` explains.

    The counts are the sample's, and the shares are at any stated prevalence.
    """

    name: str
    goal: str
    rule: m.Thresholds
    counts: m.Matrix
    shares: dict[str, float | None]
    hint: str = field(default="", repr=False)


@dataclass(frozen=True)
class GoalResult:
    """What a goal comes to. The fields from `rule` to `needed` are those of `metrics.Choice`.

    Attributes:
        goal: The goal in words.
        alike: For each edge, the range within which any cutoff splits the cases as that edge does.
        options: The `rule`, its `others`, and last any rule that assures the targets that can be assured.
        assurance: The choice of that last rule.
        in_new_patients: The shares to expect of the first option.
    """

    goal: str
    rule: m.Thresholds
    status: str
    others: tuple[m.Thresholds, ...]
    ties: int
    needed: dict[str, int]
    alike: list[tuple[float | None, float | None]]
    options: list[GoalOption]
    measures: dict[str, m.Estimate]
    targets: list[m.Verdict] = field(repr=False)
    assurance: m.Choice | None = field(repr=False)
    in_new_patients: dict[str, float | None] | None = None


def goal_result(study: Study) -> GoalResult:
    """What the goal of the study's rule comes to in its cases."""
    goal = study.standing.goal
    choice = study.choice(goal)
    options = _chosen_options(study, goal, choice)

    assured_goal = _assured_goal(choice)
    assurance = study.choice(assured_goal) if assured_goal else None
    if assurance and assurance.status in GOAL_MET:
        options.append(_safer_option(study, choice.goal, assured_goal, assurance))

    in_new_patients = None
    if study.resampled:
        in_new_patients = {key: share.expected for key, share in stability(study).shares.items()}

    matrix = options[0].counts
    return GoalResult(
        goal=study.vocabulary.goal_words(choice.goal),
        rule=choice.rule,
        status=choice.status,
        others=choice.others,
        ties=choice.ties,
        needed=dict(choice.needed),
        alike=[m.alike_range(study.counts, cut) for cut in dict.fromkeys(study.counts.cuts(choice.rule))],
        options=options,
        measures=m.measure_all(matrix),
        targets=choice.goal.verdicts_on(study.counts, choice.rule, study.analysis.prevalence),
        assurance=assurance,
        in_new_patients=in_new_patients,
    )


def candidate_options(study: Study, goals: tuple[str, ...]) -> list[GoalOption]:
    """The rules for these goals, and then for the statistical optima, each with its first few ties."""
    every_goal = [*goals, *m.CLASSIC_GOALS]
    if study.cases.risk_scale:
        every_goal.append("prevalence")
    options = []
    for goal in m.in_steps(
        list(filter(study.vocabulary.offers_goal, dict.fromkeys(every_goal))), "Searching every cutoff"
    ):
        choice = study.choice(goal)
        name = study.vocabulary.goal_words(choice.goal)
        if choice.ties > 1:
            name += f" ({choice.ties:,} tie)"
        elif choice.status in SHORTFALLS:
            name += f" ({SHORTFALLS[choice.status]})"
        rules = [choice.rule, *choice.others]
        listed = min(choice.ties, _MOST_TIES_LISTED)  # any others that are no ties are left out
        options += [goal_option(study, name, goal, rule) for rule in rules[:listed]]
    return options


def assured_terms(goal: m.Goal) -> list[m.GoalTerm]:
    """The terms of a goal that ask for their target with 95% confidence."""
    return [term for term in goal.terms if term.is_assured]


def goal_option(study: Study, name: str, goal: str, rule: m.Thresholds) -> GoalOption:
    """A rule for a goal, with its numbers in the study's cases."""
    matrix = study.counts.matrix(rule)
    shares = {
        key: m.share_at(matrix, measure.part, measure.whole, study.analysis.prevalence)
        for key, measure in m.MEASURES.items()
        if isinstance(measure, m.Share)
    }
    shares["equivocal"] = 1 - (shares["reportable"] or 0)
    return GoalOption(name=name, goal=goal, rule=rule, counts=matrix, shares=shares)


def _chosen_options(study: Study, goal: str, choice: m.Choice) -> list[GoalOption]:
    """The choice's own rule, and then those that tie with it or that keep a cap which it breaks."""
    if choice.status in GOAL_MET:
        name = "Meets the goal here"
    elif choice.status == "conflict":
        name = "Meets both targets, with too many equivocal"
    else:
        name = "Nearest"
    options = [goal_option(study, name, goal, choice.rule)]
    for rule in dict.fromkeys(choice.others):
        name = _trade_off_name(study, choice.goal, rule) if choice.status == "conflict" else "Ties with it"
        options.append(goal_option(study, name, goal, rule))
    return options


def _trade_off_name(study: Study, goal: m.Goal, rule: m.Rule) -> str:
    """A name for a rule that was narrowed to the cap, which says what it still meets."""
    for verdict in goal.verdicts(study.counts.matrix(rule), study.analysis.prevalence):
        is_kept = verdict.estimate.value is not None and verdict.status != "missed"
        if is_kept and verdict.term.role != "equivocal":
            phrases = study.vocabulary.phrases
            return f"Keeps the limit and the {phrases.out_target if verdict.term.role == 'out' else phrases.in_target}"
    return "Keeps the limit, short of both targets"


def _assured_goal(choice: m.Choice) -> str:
    """The goal with 95% confidence for each target that can have it, and no cap. Empty if that adds nothing."""
    targets = [term for term in choice.goal.terms if term.target in m.TARGETS]
    assurable = [term for term in targets if term.target in m.ASSURED.values() and term.level < 1]
    are_assured_already = all(term.is_assured for term in assurable)
    if choice.status in OUT_OF_REACH or are_assured_already:
        return ""
    written = []
    for term in targets:
        name = f"assured-{term.target}" if term in assurable else term.target
        written.append(f"{name}={term.level!r}")
    return ",".join(written)


def _safer_option(study: Study, goal: m.Goal, assured_goal: str, assurance: m.Choice) -> GoalOption:
    terms = assured_terms(assurance.goal)
    if len(terms) > 1:
        name = "Safer: 95% sure of each target"
        hint = "The assured rule: its one-sided Clopper-Pearson 95% bounds meet the targets"
    else:
        name = f"Safer: 95% sure of the {study.vocabulary.noun(terms[0].target)}"
        hint = "The assured rule: its one-sided Clopper-Pearson 95% bound meets the target"
    if goal.term("equivocal"):
        name += ", with no limit on equivocals"
    return replace(goal_option(study, name, assured_goal, assurance.rule), hint=hint)
