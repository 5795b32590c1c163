"""The size of a study: how many patients a plan needs, in numbers, words and a chart."""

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

_TITLE = "The size of a study"
_OTHER_LABELS = {
    "all": "Every target",
    "equivocal": "Cap on equivocals",
    "auc": "ROC area",
    "auc_difference": "Difference in ROC area",
}
_MANY_PATIENTS = 20_000  # beyond which each power is slow to work out


@dataclass(frozen=True)
class StudySize:
    """The `patients` that a plan needs, and the `events` to expect among them.

    `power` is for all targets at once and `powers` for each; a plan for precision has neither. `intervals` are those of
    a study that finds just what is expected.
    """

    plan: m.Plan
    patients: int
    events: int
    power: float | None
    powers: dict[str, float]
    intervals: dict[str, m.Estimate]


def size_of_plan(plan: m.Plan) -> StudySize:
    """Work out the size of the study that a plan describes."""
    patients = m.patients_needed(plan)
    return StudySize(
        plan=plan,
        patients=patients,
        events=round(patients * plan.prevalence),
        power=None if plan.half_width else m.planned_power(plan, patients),
        powers={} if plan.half_width else m.planned_powers(plan, patients),
        intervals=m.planned_intervals(plan, patients),
    )


def _size_of_kept_plan(study: Study) -> StudySize | None:
    return study.cached(size_of_plan, study.analysis.plan) if study.analysis.plan else None


@view(
    "study_size",
    _TITLE,
    "How many patients does a new study need?",
    _size_of_kept_plan,
    key="study_size",
    part="study_size",
    needs=lambda study: (
        "" if study.analysis.plan else "Plan a study on Validate first, and put the plan in the report."
    ),
    sides="neither",
)
def study_size_view(study: Study, needed: StudySize | None) -> list[Block]:
    """The size for the plan that the study keeps, with a warning about where its figures came from."""
    if needed is None:
        return []
    flattery = "If these figures come from the cases that the rule was chosen on, they are optimistic, so enrol more."
    return [*_blocks(study.vocabulary, needed), Note(flattery)]


def size_section(needed: StudySize, vocabulary: words.Vocabulary = words.AGAINST_TRUTH) -> Section:
    """The section for a plan that belongs to no study."""
    return Section(_TITLE, "", _blocks(vocabulary, needed))


def _blocks(vocabulary: words.Vocabulary, needed: StudySize) -> list[Block]:
    plan = needed.plan
    title = "Half-width of the 95% interval" if plan.half_width else "The chance of success"
    return [
        Note(_lead(vocabulary, needed), "lead"),
        [Chart(f"{title}, by the size of the study", partial(_size_figure, vocabulary, needed), 255)],
        Note(f"{_expected_intervals(vocabulary, needed)} {_method(plan)}"),
        Note(" ".join([_assumptions(vocabulary, plan), *_equivocals(vocabulary, needed)])),
    ]


# The words


def _label(vocabulary: words.Vocabulary, plan: m.Plan, key: str) -> str:
    """The name of one of a plan's figures. Where equivocal results count, a share is over all cases and named so."""
    if key in _OTHER_LABELS:
        return _OTHER_LABELS[key]
    if key == "sensitivity_difference":
        return f"Difference in {vocabulary.noun('sensitivity')}"
    sensitivity, specificity = m.headline_measures(has_middle=bool(plan.equivocal) and not plan.among_answers)
    return vocabulary.label(sensitivity if key == "sensitivity" else specificity)


def _noun(vocabulary: words.Vocabulary, plan: m.Plan, key: str) -> str:
    return words.in_sentence(_label(vocabulary, plan, key))


def _as_typed(plan: m.Plan, value: float) -> str:
    """One of a plan's figures, which are either all areas or all shares."""
    return words.exact(value) if plan.auc else f"{words.as_typed(value)}%"


def _lead(vocabulary: words.Vocabulary, needed: StudySize) -> str:
    plan = needed.plan
    purpose = _precision_wanted(vocabulary, needed) if plan.half_width else _power_wanted(vocabulary, plan)
    lead = f"Enrol {needed.patients:,} patients, about {needed.events:,} {vocabulary.phrases.with_the_event}, {purpose}"
    if plan.groups > 1:
        lead += f" in each of {plan.groups} groups of {needed.patients // plan.groups:,}"
    return f"{lead}."


def _precision_wanted(vocabulary: words.Vocabulary, needed: StudySize) -> str:
    plan = needed.plan
    half_width = plan.half_width or 0
    reach = words.exact(half_width) if plan.auc else f"{words.as_typed(half_width)} points"
    measures = " and the ".join(_noun(vocabulary, plan, key) for key in needed.intervals)
    if plan.among_answers:
        measures += " among answers"
    return f"to know the {measures} to about ±{reach}"


def _power_wanted(vocabulary: words.Vocabulary, plan: m.Plan) -> str:
    minimums = {"sensitivity": plan.min_sensitivity, "specificity": plan.min_specificity, "auc": plan.min_auc}
    claims = [
        f"a {_noun(vocabulary, plan, key)} of at least {_as_typed(plan, level)}"
        for key, level in minimums.items()
        if level
    ]
    if plan.max_equivocal:
        claims.append(f"an equivocal rate of at most {_as_typed(plan, plan.max_equivocal)}")
    if not claims:
        compared = _noun(vocabulary, plan, "auc" if plan.auc else "sensitivity")
        claims.append(f"a higher {compared} than the other test's")
    return f"for {words.as_typed(plan.power)}% power to show {' and '.join(claims)}"


def _expected_intervals(vocabulary: words.Vocabulary, needed: StudySize) -> str:
    plan = needed.plan
    style = words.three if plan.auc else words.percent
    intervals = [
        f"{_noun(vocabulary, plan, key)} {words.with_interval(estimate, style)}"
        for key, estimate in needed.intervals.items()
    ]
    opening = "Results to expect in each group" if plan.groups > 1 else "Results to expect"
    return f"{opening}: {'; '.join(intervals)}."


def _method(plan: m.Plan) -> str:
    if plan.half_width:
        return "That holds if the results are just as you expect. About half of such studies get a wider interval."
    if plan.auc:
        return "The power is approximate: it is for Cutline's 95% interval, with Hanley and McNeil's variance."
    test = "McNemar's test at 5%" if plan.other_sensitivity else "each target's one-sided exact 95% bound"
    return f"The power is for {test}, and allows for chance in the number of events."


def _assumptions(vocabulary: words.Vocabulary, plan: m.Plan) -> str:
    expected = {"sensitivity": plan.sensitivity, "specificity": plan.specificity, "auc": plan.auc}
    figures = [
        f"a {_noun(vocabulary, plan, key)} of {_as_typed(plan, value)}" for key, value in expected.items() if value
    ]
    setting = vocabulary.phrases.at_prevalence.format(share=words.as_typed(plan.prevalence))
    text = f"{setting}, this assumes {' and '.join(figures)}"
    if plan.other_auc:
        text += f" against {_as_typed(plan, plan.other_auc)}, with a correlation of {words.exact(plan.correlation)}"
    if plan.other_sensitivity:
        _, _, only_other, _ = plan.found_by
        text += f" against {_as_typed(plan, plan.other_sensitivity)}; "
        text += f"{words.percent(only_other)} {vocabulary.phrases.found_by_other}"
    return f"{text}. Enrol more to make up for patients who will lack a result or an outcome."


def _equivocals(vocabulary: words.Vocabulary, needed: StudySize) -> Iterator[str]:
    plan = needed.plan
    if not plan.equivocal:
        return
    yield f"About {words.whole(needed.patients * plan.equivocal)} will be equivocal."
    if plan.among_answers:
        answered_events, answered_others = plan.answered
        events = words.percent(max(0, 1 - answered_events))
        others = words.percent(max(0, 1 - answered_others))
        yield f"That is {events} of events and {others} of the others, and the number to enrol allows for them."
    elif plan.auc:
        yield "They still count towards a ROC area."
    else:
        figures = words.all_of(map(vocabulary.noun, m.headline_measures(has_middle=True)))
        yield f"They still count: the figures are the {figures}, over all cases."


# The chart


def _sizes_to_draw(needed: StudySize) -> list[int]:
    """Sizes from about a tenth of the one needed to twice that one. There are fewer where each is slow."""
    steps = 12 if needed.plan.auc or needed.patients > _MANY_PATIENTS else 80
    first_step = max(1, steps // 10)
    return sorted({max(2, needed.patients * step // steps) for step in range(first_step, 2 * steps + 1)})


def _curves(needed: StudySize, sizes: list[int]) -> dict[str, list[float]]:
    """Each figure's half-width or power at these sizes. For several targets, the power of "all" comes first."""
    plan = needed.plan
    curves = {}
    if len(needed.powers) > 1:
        curves["all"] = [m.planned_power(plan, patients) for patients in sizes]
    figures_at = m.planned_half_widths if plan.half_width else m.planned_powers
    by_size = [figures_at(plan, patients) for patients in sizes]
    for key in by_size[0]:
        curves[key] = [figures[key] for figures in by_size]
    return curves


def _size_figure(vocabulary: words.Vocabulary, needed: StudySize) -> Figure:
    plan = needed.plan
    sizes = _sizes_to_draw(needed)
    curves = _curves(needed, sizes)
    goal = plan.half_width or plan.power
    number_format = ".3f" if plan.auc and plan.half_width else ".1%"
    hover = "%{x:,} patients: %{y:" + number_format + "}"

    traces = []
    for place, (key, values) in enumerate(curves.items()):
        width = 3 if place == 0 else 1.8
        traces.append(
            line(sizes, values, _label(vocabulary, plan, key), SERIES[place], DASHES[place], width, hovertemplate=hover)
        )
    traces.append(reference([0, sizes[-1]], [goal, goal], "Your goal"))
    needed_point = points([needed.patients], [needed.power or goal], "Needed", SERIES[0], size=12, showlegend=False)
    needed_point |= {
        "mode": "markers+text",
        "text": [f"  {needed.patients:,}"],
        "textposition": "top right" if plan.half_width else "bottom right",
        "hovertemplate": hover,
    }

    x = axis("Patients enrolled", range=[0, sizes[-1]], tickformat=",")
    if plan.half_width:
        y = axis("Half-width", range=[0, 3 * goal], tickformat=number_format)
    else:
        y = share_axis("Power", dtick=0.2)
    return figure([*traces, needed_point], x, y, legend=len(curves) > 1, shapes=[upright(needed.patients)])
