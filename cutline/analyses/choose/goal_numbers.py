"""What goals come to, and how far the choice can be trusted."""

from dataclasses import dataclass, field, replace

from cutline import metrics as m
from cutline.analyses.markers.ranking_numbers import repicked, rule_bootstrap
from cutline.study import Study

CLASSIC_GOALS = ("youden", "closest-corner", "g-mean", "f1", "equal-sens-spec", "equal-precision-recall")
ASSURABLE = ("sensitivity", "specificity")
_SHORT_OF = {"unmet": " (not met; the nearest)", "too few": " (too few cases)", "conflict": " (over the cap)"}


@dataclass(frozen=True)
class Option:
    """A rule for a goal. The counts are the sample's, and the shares are at any stated prevalence."""

    name: str
    goal: str
    rule: m.Thresholds
    counts: m.Matrix
    shares: dict[str, float | None]


def _option(study: Study, name: str, goal: str, rule: m.Thresholds) -> Option:
    matrix, prevalence = study.counts.matrix(rule), study.analysis.prevalence
    shares = {
        key: m.share_at(matrix, measure.part, measure.whole, prevalence)
        for key, measure in m.MEASURES.items()
        if isinstance(measure, m.Share)
    }
    return Option(name, goal, rule, matrix, shares | {"equivocal": 1 - (shares["reportable"] or 0)})


@dataclass(frozen=True)
class GoalResult:
    """As `metrics.Choice`. `options` are its rule, its `others`, and last any rule that assures the targets that can be
    assured, for which `assurance` is the choice. Any cutoff within a range of `alike` splits the cases as an edge does.
    `in_new_patients` has the first option's out-of-bag shares.
    """

    goal: str
    rule: m.Thresholds
    status: str
    others: tuple[m.Thresholds, ...]
    ties: int
    needed: dict[str, int]
    alike: list[tuple[float | None, float | None]]
    options: list[Option]
    measures: dict[str, m.Estimate]
    targets: list[m.Verdict] = field(repr=False)
    assurance: m.Choice | None = field(repr=False)
    in_new_patients: dict[str, float | None] | None = None


def _assured_goal(found: m.Choice) -> str:
    """The goal with confidence for each target that can have it, and no cap; empty if that adds nothing."""
    terms = [term for term in found.goal.terms if term.target in m.TARGETS]
    sure = [term for term in terms if term.target in ASSURABLE and term.level < 1]
    if found.status in ("unmet", "too few") or not any(term.name in ASSURABLE for term in sure):
        return ""
    return ",".join(f"{'assured-' * (term in sure)}{term.target}={term.level!r}" for term in terms)


def _trade(study: Study, goal: m.Goal, rule: m.Rule) -> str:
    """What a rule that is narrowed to the cap still meets."""
    verdicts = goal.verdicts(study.counts.matrix(rule), study.analysis.prevalence)
    kept = [each.term.role for each in verdicts if each.found.value is not None and each.status != "missed"]
    side = next((role for role in kept if role != "equivocal"), None)
    return f"Keeps the cap and the rule-{side} target" if side else "Keeps the cap, short of both targets"


def choice(study: Study) -> GoalResult:
    """For the goal of the study's rule."""
    goal, counts = study.standing.goal, study.counts
    found = study.choice(goal)
    first = {"met": "Meets the goal here", "crossed": "Meets the goal here", "conflict": "Both targets, over the cap"}
    options = [_option(study, first.get(found.status, "Nearest"), goal, found.rule)]
    for rule in dict.fromkeys(found.others):
        name = _trade(study, found.goal, rule) if found.status == "conflict" else "Ties with it"
        options.append(_option(study, name, goal, rule))
    safer = study.choice(surer) if (surer := _assured_goal(found)) else None
    if safer and safer.status in ("met", "crossed"):
        sure = [term.target for term in safer.goal.terms if term.name != term.target]
        name = f"Safer: 95% sure of {'each target' if len(sure) > 1 else f'the {sure[0]}'}"
        name += ", no cap" * bool(found.goal.term("equivocal"))
        options.append(_option(study, name, surer, safer.rule))
    return GoalResult(
        found.goal.words,
        found.rule,
        found.status,
        found.others,
        found.ties,
        dict(found.needed),
        alike=[m.alike_range(counts, cut) for cut in dict.fromkeys(counts.cuts(found.rule))],
        options=options,
        measures=m.measure_all(options[0].counts),
        targets=found.goal.verdicts(options[0].counts, study.analysis.prevalence),
        assurance=safer,
        in_new_patients={key: each.out_of_bag for key, each in stability(study).shares.items()}
        if study.resampled
        else None,
    )


def candidates(study: Study, goals: tuple[str, ...]) -> list[Option]:
    """These goals, then the statistical optima. Up to three ties are listed for each."""
    options = []
    every = list(dict.fromkeys(goals + CLASSIC_GOALS + ("prevalence",) * bool(study.cases.risk_scale)))
    for goal in m.in_steps(every, "Searching every cutoff"):
        found = study.choice(goal)
        name = found.goal.words + (f" ({found.ties:,} tie)" if found.ties > 1 else _SHORT_OF.get(found.status, ""))
        options += [_option(study, name, goal, rule) for rule in (found.rule, *found.others[: min(found.ties, 3) - 1])]
    return options


@dataclass(frozen=True, eq=False)
class Stability(m.RuleBootstrap):
    """The bootstrap of a study's rule. `low` and `high` are its outer `edges`, unless each group has its own.

    For a marker picked from the ranking, the `shares` and the `auc` repeat that too; the edges are the marker's own.
    """

    low: m.Estimate | None
    high: m.Estimate | None
    resamples: int
    seed: int
    auc: m.Optimism | None = None
    same_marker: float | None = None


def stability(study: Study) -> Stability:
    """The study's rule, set again in each resample: for its goal or, if it has none, at its present sensitivity."""
    rule = study.rule
    goal = study.standing.goal
    bootstrap = study.analysis.bootstrap
    resampled = rule_bootstrap(study)
    result = Stability(
        **vars(resampled),
        low=None if rule.by_group else resampled.edges[0].edge,
        high=None if rule.by_group else resampled.edges[-1].edge,
        resamples=bootstrap.resamples,
        seed=bootstrap.seed,
    )
    is_rechosen_alone = goal and not rule.columns
    picked = repicked(study, goal if is_rechosen_alone else "")
    if not picked:
        return result
    return replace(result, shares=picked.shares or result.shares, auc=picked.auc, same_marker=picked.same)
