"""How many patients a study needs."""

from collections.abc import Iterator
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.results import planning as results
from cutline.study import Study

from .blocks import Block, Chart, Note, Section
from .figures.planning import against_size
from .view import view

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


def _purpose(found: results.Size) -> str:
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


def _equivocals(found: results.Size) -> Iterator[str]:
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


def _blocks(found: results.Size) -> list[Block]:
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


def section(found: results.Size) -> Section:
    """For a plan that needs no study."""
    return Section(TITLE, "", _blocks(found))


@view(
    TITLE,
    QUESTION,
    results.kept,
    key="study_size",
    part="study_size",
    needs=lambda study: "" if study.analysis.plan else "Keep a plan on Choose first.",
)
def study_size(_: Study, found: results.Size | None) -> list[Block]:
    flattery = "If these figures are those of the cases that the rule was chosen on, they flatter it: enrol more."
    return [*_blocks(found), Note(flattery)] if found else []
