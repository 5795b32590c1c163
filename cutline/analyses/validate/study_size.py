"""The size of a study, and the figures that a plan starts from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.chart_style import (
    DASHES,
    SERIES,
    Figure,
    axis,
    figure,
    line,
    points,
    reference,
    share_axis,
    upright,
)
from cutline.document.view import view
from cutline.study import Study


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
    if not study.rule.by_group:
        return []
    counts = study.counts.in_groups(study.rule.by_group.groups)
    return [counts[name].judged(within) for name, within in m.rules_in_groups(study.rule).items()]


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


TITLE, QUESTION = "The size of a study", "How many patients does a new study need?"
_LABELS = {
    "all": "Every target",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "equivocal": "Cap on equivocals",
    "auc": "ROC area",
    "auc_difference": "Difference in ROC area",
    "sensitivity_difference": "Difference in sensitivity",
}


def _shown(plan: m.Plan, value: float) -> str:
    return words.exact(value) if plan.auc else f"{words.as_typed(value)}%"


def _noun(key: str) -> str:
    return _LABELS[key] if key == "auc" else _LABELS[key][0].lower() + _LABELS[key][1:]


def _purpose(found: Size) -> str:
    plan = found.plan
    if plan.half_width:
        reach = words.exact(plan.half_width) if plan.auc else f"{words.as_typed(plan.half_width)} points"
        measures = " and the ".join(map(_noun, found.intervals)) + " among answers" * plan.among_answers
        return f"to know the {measures} to about ±{reach}"
    claims = [
        f"{claim} {_shown(plan, level)}"
        for claim, level in (
            ("a sensitivity of at least", plan.min_sensitivity),
            ("a specificity of at least", plan.min_specificity),
            ("a ROC area of at least", plan.min_auc),
            ("an equivocal rate of at most", plan.max_equivocal),
        )
        if level
    ]
    better = f"a higher {'ROC area' if plan.auc else 'sensitivity'} than the other test's"
    return f"for {words.as_typed(plan.power)}% power to show {' and '.join(claims) or better}"


def _assumed(plan: m.Plan) -> str:
    figures = [
        f"{name} of {_shown(plan, value)}"
        for name, value in (
            ("a sensitivity", plan.sensitivity),
            ("a specificity", plan.specificity),
            ("a ROC area", plan.auc),
        )
        if value
    ]
    text = f"At a prevalence of {words.as_typed(plan.prevalence)}%, this assumes {' and '.join(figures)}"
    if plan.other_auc:
        text += f" against {_shown(plan, plan.other_auc)}, with a correlation of {words.exact(plan.correlation)}"
    if plan.other_sensitivity:
        alone = words.percent(plan.found_by[2])
        text += f" against {_shown(plan, plan.other_sensitivity)}; {alone} of events are found only by the other test"
    return f"{text}. Add to the number for patients who will lack a result or an outcome."


def _equivocals(found: Size) -> Iterator[str]:
    plan = found.plan
    if plan.equivocal:
        yield f"About {words.whole(found.patients * plan.equivocal)} will be equivocal."
        if plan.among_answers:
            events, others = (words.percent(max(0, 1 - each)) for each in plan.answered)
            yield f"That is {events} of events and {others} of the others, and the number makes up for them."
        elif plan.auc:
            yield "They still count towards a ROC area."
        else:
            yield "They still count: the figures are the rule-out sensitivity and rule-in specificity, over all cases."


def _method(plan: m.Plan) -> str:
    if plan.half_width:
        return "That is if the study finds just what you expect: about half of such studies get a wider interval."
    if plan.auc:
        return "The power is approximate: it is for Cutline's 95% interval, with Hanley and McNeil's variance."
    test = "McNemar's test at 5%" if plan.other_sensitivity else "Validate's one-sided exact 95% bounds"
    return f"The power is for {test}, and allows for chance in the number of events."


def _blocks(found: Size) -> list[Block]:
    plan = found.plan
    style = words.three if plan.auc else words.percent
    expected = "; ".join(f"{_noun(key)} {words.with_interval(each, style)}" for key, each in found.intervals.items())
    title = "Half-width of the 95% interval" if plan.half_width else "The chance of showing it"
    lead = f"Enrol {found.patients:,} patients, about {found.events:,} with the event, {_purpose(found)}"
    where = ""
    if plan.groups > 1:
        where = " in each group"
        lead += f" in each of {plan.groups} groups of {found.patients // plan.groups:,}"
    return [
        Note(f"{lead}.", "lead"),
        [Chart(f"{title}, by the size of the study", partial(against_size, found, _LABELS), 255)],
        Note(f"Expect{where}: {expected}. {_method(plan)}"),
        Note(" ".join([_assumed(plan), *_equivocals(found)])),
    ]


def section(found: Size) -> Section:
    """For a plan that needs no study."""
    return Section(TITLE, "", _blocks(found))


@view(
    "study_size",
    TITLE,
    QUESTION,
    kept,
    key="study_size",
    part="study_size",
    needs=lambda study: "" if study.analysis.plan else "Keep a plan on Choose first.",
    of_development=False,
)
def study_size_view(_: Study, found: Size | None) -> list[Block]:
    flattery = "If these figures are those of the cases that the rule was chosen on, they flatter it: enrol more."
    return [*_blocks(found), Note(flattery)] if found else []


def against_size(found: Size, labels: dict[str, str]) -> Figure:
    plan, (sizes, each) = found.plan, curves(found)
    goal, style = plan.half_width or plan.power, ".3f" if plan.auc and plan.half_width else ".1%"
    hover = f"%{{x:,}} patients: %{{y:{style}}}"
    traces = [
        line(sizes, values, labels[name], SERIES[place], DASHES[place], 1.8 if place else 3, hovertemplate=hover)
        for place, (name, values) in enumerate(each.items())
    ]
    mark: Figure = {
        "mode": "markers+text",
        "text": [f"  {found.patients:,}"],
        "hovertemplate": hover,
        "showlegend": False,
    }
    mark["textposition"] = "top right" if plan.half_width else "bottom right"
    traces += [
        reference([0, sizes[-1]], [goal, goal], "Your goal"),
        points([found.patients], [found.power or goal], "Needed", SERIES[0], size=12, **mark),
    ]
    y = axis("Half-width", range=[0, 3 * goal], tickformat=style) if plan.half_width else share_axis("Power", dtick=0.2)
    x = axis("Patients enrolled", range=[0, sizes[-1]], tickformat=",")
    return figure(traces, x, y, legend=len(each) > 1, shapes=[upright(found.patients)])
