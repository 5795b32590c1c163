"""The size of a study, and the figures that a plan starts from."""

import math
from dataclasses import dataclass

from cutline import metrics as m
from cutline.study import Study
from cutline.study.compounding import grouped_counts


@dataclass(frozen=True)
class Size:
    """`events` is the number to expect. `power` is for all targets at once and `powers` for each; a plan for precision
    has neither. `intervals` are those of a study that finds just what is expected.
    """

    plan: m.Plan
    patients: int
    events: int
    power: float | None
    powers: dict[str, float]
    intervals: dict[str, m.Estimate]


def size(plan: m.Plan) -> Size:
    patients = m.patients_needed(plan)
    power, each = (None, {}) if plan.half_width else (m.planned_power(plan, patients), m.planned_powers(plan, patients))
    return Size(plan, patients, round(patients * plan.prevalence), power, each, m.planned_intervals(plan, patients))


def kept(study: Study) -> Size | None:
    return study.recall(size, study.analysis.plan) if study.analysis.plan else None


def curves(found: Size) -> tuple[list[int], dict[str, list[float]]]:
    """Sizes up to twice the one needed, and at each the half-widths or the powers, with "all" for several targets."""
    plan, points = found.plan, 12 if found.plan.auc or found.patients > 20_000 else 80  # fewer where each is slow
    sizes = sorted({max(2, found.patients * step // points) for step in range(max(1, points // 10), 2 * points + 1)})
    rows = [(m.planned_half_widths if plan.half_width else m.planned_powers)(plan, at) for at in sizes]
    together = {"all": [m.planned_power(plan, at) for at in sizes]} if len(found.powers) > 1 else {}
    return sizes, together | {name: [row[name] for row in rows] for name in rows[0]}


def _matrices_by_group(study: Study) -> list[m.Matrix]:
    """Each group's matrix at its own cutoff, for a rule that has groups."""
    groups = study.rule.per_group
    if not groups:
        return []
    return [counts.matrix(rule) for counts, rule in zip(grouped_counts(study), groups.rules, strict=True)]


def starting_figures(study: Study, among_answers: bool) -> dict[str, float]:
    """By the fields of `Plan`. A minimum is the target of the rule's goal or, with none, some way under the figure.

    The figures are those that Validate will judge, unless the plan is for the precision among answers. It judges a
    rule with groups in each of them too, so the sensitivity, the specificity and the prevalence are the lowest of any.
    """
    matrix = study.matrix if among_answers else study.counts.judged(study.rule)
    by_group = _matrices_by_group(study)
    goal = study.standing.goal
    prevalence = study.analysis.prevalence or study.counts.prevalence
    in_groups = [group.total(m.EVENTS) / group.total() for group in by_group if group.total(m.EVENTS)]
    rarest = study.analysis.prevalence or min([prevalence, *in_groups])
    levels = {term.target: term.level for term in m.Goal.parse(goal).terms} if goal else {}
    found = {
        "prevalence": float(f"{rarest:.3g}"),
        "groups": max(1, len(by_group)),
        "auc": min(0.99, round(study.areas.auc.value or 0.5, 3)),
        "equivocal": round(
            m.share_at(matrix, ("equivocal_events", "equivocal_non_events"), m.EVENTS + m.NON_EVENTS, prevalence) or 0,
            3,
        ),
        "equivocal_events": round(1 - (m.MEASURES["reportable_events"](matrix).value or 0), 3),
    }
    for name, overall in (("sensitivity", "rule_out_sensitivity"), ("specificity", "rule_in_specificity")):
        measure = m.MEASURES[name if among_answers else overall]
        values = [measure(judged.bare).value for judged in (matrix, *by_group)]
        found[name] = round(min((value for value in values if value is not None), default=0), 3)
    for name, least in (("sensitivity", 0.01), ("specificity", 0.01), ("auc", 0.5)):
        lower = max(least, math.floor(20 * found[name] - 1 + 1e-9) / 20)
        found |= {f"min_{name}": levels.get(name, lower), f"other_{name}": lower}
    return found | ({"max_equivocal": levels["equivocal"]} if levels.get("equivocal") else {})


def unplanned(study: Study, plan: m.Plan) -> list[str]:
    """The targets of the rule's goal that a plan does not cover."""
    covered = {
        "sensitivity": plan.min_sensitivity,
        "specificity": plan.min_specificity,
        "equivocal": plan.max_equivocal,
    }
    terms = m.Goal.parse(study.standing.goal).terms if study.standing.goal else ()
    return [term.words for term in terms if term.measure and not covered.get(term.target)]
