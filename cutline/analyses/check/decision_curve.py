"""Decision curve: the net benefit of acting on the rule, against treating everyone, no one, or by other strategies.

The browser runs the functions that take a `matrix`, so they keep to plain arithmetic.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.backdrops import backdrop_line
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Note
from cutline.document.chart_style import (
    DASHES,
    EVENT,
    MUTED,
    NON_EVENT,
    SERIES,
    Figure,
    axis,
    figure,
    is_for_print,
    line,
    lines_of,
    text,
)
from cutline.document.live_cells import Follow, Marks, follow
from cutline.document.table_cells import LiveWords, Number, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import three

from .calibration import as_risk
from .strategies import Strategies, strategies
from .zone_display import zone_colour

_LIVE_POINTS = 61  # along a line that follows a drag
_STILL_POINTS = 200
_STRATEGY_COLOURS = tuple(colour for colour in SERIES if colour not in (EVENT, NON_EVENT))
_STRATEGY_DASHES = DASHES[1:]
_SHORTEST_KEY = 20  # letters
_LONGEST_KEY = 44
_LETTER_WIDTH = 6.6  # pixels


@dataclass(frozen=True)
class Benefit:
    """The rule's net benefit, and the risks between which it is `worthwhile`. Treating no one has a net benefit of 0.

    For a probability, `net_benefit` and `treat_all` are at the `risk` that the cutoff itself stands for.
    """

    risk: float | None
    net_benefit: m.Estimate
    treat_all: float | None
    worthwhile: tuple[float, float] | None


def benefit(study: Study) -> Benefit:
    """The rule's net benefit in all the study's cases."""
    return _benefit_in(study, study.counts)


def _benefit_in(study: Study, counts: m.Counts) -> Benefit:
    scale = study.cases.risk_scale
    prevalence = study.analysis.prevalence
    net_benefit = m.net_benefit(counts, study.rule, scale, prevalence)
    risk = None
    if scale and not study.rule.columns:
        risk = m.cutoff_risk(counts, study.rule, scale)
    treat_all = None
    if risk is not None and net_benefit.value is not None:
        treat_all = m.treat_all_benefit(counts, risk, prevalence)
    return Benefit(risk, net_benefit, treat_all, _worthwhile_risks(counts.matrix(study.rule), prevalence))


def _worthwhile_risks(matrix: m.Matrix, prevalence: float | None) -> tuple[float, float] | None:
    """The risks between which acting on the positive calls beats both treating everyone and treating no one.

    The lines of net benefit cross at the risk of those who are not called positive, and at the risk of those who are.
    """
    cells = m.per_thousand(matrix, prevalence) if prevalence else vars(matrix)
    missed = cells["fn"] + cells["equivocal_events"]
    spared = cells["tn"] + cells["equivocal_non_events"]
    if cells["tp"] * spared <= cells["fp"] * missed:
        return None
    return missed / (missed + spared), cells["tp"] / (cells["tp"] + cells["fp"])


@dataclass(frozen=True)
class BenefitAxes:
    """The highest risk that the chart shows, and its lowest and highest net benefit."""

    right: float
    bottom: float
    top: float


@view(
    "decision_curve",
    "Decision curve",
    "Is acting on the rule better than treating everyone or no one?",
    benefit,
    key="decision_curve",
    part="benefit",
    page="check",
    tab="DECISION_CURVE",
    at_rule=True,
    settings=("probability",),
    counts=lambda study: study.result_of(strategies).counts,
    methods=lambda _: [
        ("Clinical utility was assessed as net benefit, by decision curve analysis", citations.VICKERS, ".")
    ],
    rests_on="net_benefit",
)
def decision_curve_view(study: Study, result: Benefit) -> list[Block]:
    """When acting on the rule pays, and its decision curve. All are in the cases that every drawn score has."""
    others = study.result_of(strategies)
    shared = others.counts
    if shared is not study.counts:
        result = _benefit_in(study, shared)
    axes = _axes(result, study.analysis.prevalence or shared.prevalence)

    marks = _rule_lines(study, shared, axes)
    notes = []
    if result.net_benefit.value is not None:
        marks.append(_own_risk_point(study, shared, axes))
        notes.append(_own_risk_note(study, shared, result))
    notes.append(_how_to_read(study))
    if others.left_out:
        notes.append(
            Note(f"Not drawn, because they cannot be judged on the same cases: {words.quoted(others.left_out)}.")
        )

    title = "Net benefit" + words.at_stated(study.analysis.prevalence)
    chart = Chart(
        title, partial(_figure, study, others, marks, axes), 310, marks, study.analysis.prevalence, takes_backdrop=True
    )
    return [_lead(study, shared), [chart], *notes]


# The words


def _lead(study: Study, shared: m.Counts) -> Note:
    prevalence = study.analysis.prevalence
    clauses = []
    if shared is not study.counts:
        clauses.append(f"in the {words.whole(shared.rows)} cases that have all these scores")
    if prevalence:
        clauses.append(f"at a prevalence of {words.as_typed(prevalence)}%")
    if isinstance(study.rule, m.Tiers):
        clauses.append(f"acting in the tier “{study.zones[-1].name}”")
    elif study.has_equivocal:
        clauses.append("acting on the positive calls")
    else:
        clauses.append("acting on this rule")
    subject = ", ".join(clauses)
    verdict = LiveWords(follow(study, partial(_verdict, prevalence), shared))
    return Note([f"{subject[0].upper()}{subject[1:]} ", verdict], "lead")


def _verdict(prevalence: float | None, matrix: m.Matrix) -> str:
    """The end of the first sentence. It has tenths, as whole percents would hide the lower end for a rare event."""
    risks = _worthwhile_risks(matrix, prevalence)
    if not risks:
        return "never helps: at any risk, treating everyone or treating no one does as well or better."
    low, high = risks
    return (
        "beats both treating everyone and treating no one, if the risk at which you would act is between "
        f"{100 * low:,.1f}% and {100 * high:,.1f}%."
    )


def _how_to_read(study: Study) -> Note:
    note = (
        "At each risk, the highest line is the best choice. To act at a risk of 10% is to accept nine needless "
        "treatments for each one that is needed. A net benefit of 0.01 is like finding one more event per 100 people, "
        "with no more false alarms."
    )
    if study.analysis.prevalence:
        note += " The cases are weighted to the prevalence that you gave. Predicted risks are not adjusted to it."
    return Note(note)


# A probability's cutoff is itself a risk at which to act.


def _own_risk(study: Study) -> Follow:
    return follow(study, lambda _, low, high: as_risk(study, low), edges=True)


def _benefit_at_own_risk(study: Study, matrix: m.Matrix, low: float, high: float) -> float | None:
    """The net benefit at the risk that the cutoff stands for. A band has no such risk, and a risk of 1 has no odds."""
    risk = as_risk(study, low)
    if low < high or risk == 1:
        return None
    return m.benefit(matrix, risk, study.analysis.prevalence)


def _own_risk_note(study: Study, shared: m.Counts, result: Benefit) -> Note:
    all_positive = shared.matrix_at(0, 0)
    of_rule = follow(study, partial(_benefit_at_own_risk, study), shared, edges=True)
    of_treating_all = follow(
        study, lambda _, low, high: _benefit_at_own_risk(study, all_positive, low, high), edges=True
    )
    return Note(
        [
            "The cutoff stands for a risk of ",
            number(result.risk).following(_own_risk(study)),
            f". At that risk, the net benefit{words.at_stated(study.analysis.prevalence)} is ",
            Number(result.net_benefit, three, follow=of_rule),
            ", against ",
            number(result.treat_all, three).following(of_treating_all),
            " for treating everyone and 0 for treating no one.",
        ]
    )


def _own_risk_point(study: Study, shared: m.Counts, axes: BenefitAxes) -> Marks:
    def height(matrix: m.Matrix, low: float, high: float) -> float | None:
        return _on_chart(_benefit_at_own_risk(study, matrix, low, high), axes)

    heights = [follow(study, height, shared, edges=True)]
    return Marks("points", [_own_risk(study)], heights, name="At the cutoff", colour=EVENT)


# The chart


def _axes(result: Benefit, prevalence: float) -> BenefitAxes:
    """Axes that hold the rule's worthwhile risks and its own. No net benefit can exceed the prevalence."""
    risks = [2 * prevalence, result.risk or 0, *(result.worthwhile or ())]
    return BenefitAxes(right=min(0.99, 1.15 * max(risks)), bottom=-0.25 * prevalence, top=1.08 * prevalence)


def _on_chart(net_benefit: float | None, axes: BenefitAxes) -> float | None:
    """A net benefit, or None if it lies below the chart, where it would be drawn on the edge."""
    if net_benefit is None or net_benefit < axes.bottom:
        return None
    return net_benefit


def _with_middle_treated(matrix: m.Matrix) -> m.Matrix:
    return m.Matrix(
        tp=matrix.tp + matrix.equivocal_events,
        fp=matrix.fp + matrix.equivocal_non_events,
        fn=matrix.fn,
        tn=matrix.tn,
    )


def _rule_lines(study: Study, shared: m.Counts, axes: BenefitAxes) -> list[Marks]:
    """A line for acting from each zone upward, but for the lowest, which would be treating everyone."""
    risks = np.linspace(0, axes.right, _LIVE_POINTS).tolist()

    def height(risk: float, treats_middle: bool, matrix: m.Matrix) -> float | None:
        treated = _with_middle_treated(matrix) if treats_middle else matrix
        return _on_chart(m.benefit(treated, risk, study.analysis.prevalence), axes)

    # Each tier is the middle row of its own matrix, so all tiers share one set of functions to send to the browser.
    of_positives = [partial(height, risk, False) for risk in risks]
    of_middle_too = [partial(height, risk, True) for risk in risks]
    lines = []
    for zone in reversed(study.zones[1:]):
        functions = of_middle_too if "equivocal_events" in zone.cells else of_positives
        heights = [Follow(function, shared, study.rule, tier=zone.tier) for function in functions]
        name, colour = _line_look(study, zone)
        lines.append(Marks("line", risks, heights, name=name, colour=colour))
    return lines


def _line_look(study: Study, zone: m.Zone) -> tuple[str, str]:
    """The name and colour of the line for acting from this zone upward."""
    if zone.tier is not None:
        name = f"Act in “{zone.name}”" if zone.call == m.POSITIVE else f"Act from “{zone.name}” up"
        return text(name), zone_colour(study.rule, zone)
    if zone.call == m.EQUIVOCAL:
        return "Act unless negative", NON_EVENT
    return ("Act if positive" if study.has_equivocal else "This rule"), EVENT


def _figure(study: Study, others: Strategies, marks: Sequence[Marks], axes: BenefitAxes) -> Figure:
    """The lines that a drag does not move, with room at the right for a key that also names the marks."""
    risks = np.linspace(0, axes.right, _STILL_POINTS)
    treat_all = [m.treat_all_benefit(others.counts, risk, study.analysis.prevalence) for risk in risks]
    hover = "at %{x:.1%}: %{y:.4f}"
    traces = [
        line([0, 1], [0, 0], "Treat no one", MUTED, "dot", width=2),
        line(risks, treat_all, "Treat everyone", MUTED, width=1.5, hovertemplate=hover),
    ]
    for place, strategy in enumerate(others.drawn):
        x, y = strategy.curve(study, risks)
        colour = _STRATEGY_COLOURS[place % len(_STRATEGY_COLOURS)]
        is_first_probability = place == 0 and strategy.rule is None
        dash = "solid" if is_first_probability else _STRATEGY_DASHES[place % len(_STRATEGY_DASHES)]
        traces.append(line(x, y, lines_of(strategy.name, _LONGEST_KEY), colour, dash, width=2, hovertemplate=hover))

    if study.backdrop:
        matrix = study.backdrop.matrix
        benefits = [m.benefit(matrix, risk, study.analysis.prevalence) for risk in risks]
        traces.append(backdrop_line(risks, benefits, "In development"))

    x_axis = axis(
        "Threshold probability" if is_for_print() else "Risk at which you would act",
        range=[0, axes.right],
        tickformat=".2~%",
    )
    chart = figure(traces, x_axis, axis("Net benefit", range=[axes.bottom, axes.top]))
    names = [strategy.name for strategy in others.drawn] + [mark.name for mark in marks]
    letters = min(_LONGEST_KEY, max(_SHORTEST_KEY, *map(len, names)))
    chart["layout"]["legend"] |= {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
    chart["layout"]["margin"] |= {"t": 8, "r": 80 + _LETTER_WIDTH * letters, "autoexpand": False}
    return chart
