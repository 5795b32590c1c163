"""Net benefit: of the current rule, and of the other scores and the pins beside it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.cases.cases import Cases
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Note
from cutline.document.chart_style import DASHES, EVENT, MUTED, NON_EVENT, SERIES, Figure, axis, figure, line, text
from cutline.document.live_cells import Marks, follow
from cutline.document.table_cells import Cell, Number, Words, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import three

from .calibration import as_risk


def worthwhile(matrix: m.Matrix, prevalence: float | None) -> tuple[float, float] | None:
    """The risks between which acting on the positive calls beats both treating everyone and treating no one.

    The lines of net benefit cross at the risk of those who are not called positive, and at the risk of those who are.
    """
    cells = m.per_thousand(matrix, prevalence) if prevalence else vars(matrix)
    missed, spared = cells["fn"] + cells["equivocal_events"], cells["tn"] + cells["equivocal_non_events"]
    if not cells["tp"] * spared > cells["fp"] * missed:
        return None
    return missed / (missed + spared), cells["tp"] / (cells["tp"] + cells["fp"])


@dataclass(frozen=True)
class Benefit:
    """The first three are at the cutoff as a `risk`, for a probability. Treating nobody has a net benefit of 0."""

    risk: float | None
    net_benefit: m.Estimate
    treat_all: float | None
    worthwhile: tuple[float, float] | None


def benefit(study: Study) -> Benefit:
    return benefit_in(study, study.counts)


def benefit_in(study: Study, counts: m.Counts) -> Benefit:
    """The rule's net benefit in some of the study's cases."""
    scale, stated = study.cases.risk_scale, study.analysis.prevalence
    found = m.net_benefit(counts, study.rule, scale, stated)
    risk = m.cutoff_risk(counts, study.rule, scale) if scale and not study.rule.columns else None
    treat_all = None if risk is None or found.value is None else m.treat_all_benefit(counts, risk, stated)
    return Benefit(risk, found, treat_all, worthwhile(counts.matrix(study.rule), stated))


@dataclass(frozen=True, eq=False)
class Strategy:
    """A fixed `rule`; or, with none, a probability that is cut at each risk in turn."""

    name: str
    cases: Cases
    rule: m.Rule | None = None

    def curve(self, study: Study, risks: m.Floats) -> tuple[m.Floats, m.Floats]:
        """Risks, and the net benefit at each. A probability brings its own."""
        prevalence = study.analysis.prevalence
        if self.rule:
            matrix = self.cases.counts.matrix(self.rule)
            return risks, np.array([m.benefit(matrix, risk, prevalence) for risk in risks])
        found = study.recall(m.decision_curve, self.cases.counts, self.cases.risk_scale or 1, prevalence)
        return found.risks, found.score


@dataclass(frozen=True, eq=False)
class Strategies:
    """All are on the cases that have every score among them, of which `counts` are the current score's."""

    counts: m.Counts
    each: list[Strategy]
    left_out: list[str]


def strategies(study: Study) -> Strategies:
    """A pin for another subset is left out, as is whatever cannot be judged beside the rest."""
    wanted: dict[str, tuple[Cases, m.Rule | None] | None] = {}
    for column in dict.fromkeys((study.score.column, *study.analysis.compared)):
        try:
            cases = study.cases_of(column)
        except m.InputError:
            wanted[column] = None
            continue
        if cases.risk_scale:
            wanted[f"{cases.names.score}, cut at each risk"] = cases, None
        elif column != study.score.column:
            rule = study.alone.rule_of(column)
            wanted[f"{cases.names.score} {cases.names.calls(rule.thresholds)[1]}"] = cases, rule
    for pin in study.analysis.pins:
        wanted[name := f"Pin: {pin.name}"] = None
        if pin.where == study.analysis.selection.where:
            with suppress(m.InputError):
                wanted[name] = study.at_pin(pin).cases, pin.rule.rule
    shared, kept = study.cases, {}
    for name, found in wanted.items():
        if found and _share_both_classes(shared, found[0]):
            shared, kept[name] = study.recall(Cases.shared_with, shared, found[0]), found
    each = [
        Strategy(name, study.recall(Cases.shared_with, cases, shared), rule) for name, (cases, rule) in kept.items()
    ]
    return Strategies(shared.counts, each, [name for name in wanted if name not in kept])


def _share_both_classes(one: Cases, other: Cases) -> bool:
    event = one.outcomes.event[one.used & other.used]
    return bool(event.any() and not event.all())


def decision_curve_figure(
    risks: m.Floats,
    treat_all: Sequence[float],
    others: Sequence[tuple[str, m.Floats, m.Floats, bool]],
    heights: tuple[float, float],
) -> Figure:
    """`others` each have a name, points, and whether they are a fixed rule. The current rule is left to marks."""
    colours = [colour for colour in SERIES if colour not in (EVENT, NON_EVENT)]
    hover = "at %{x:.1%}: %{y:.4f}"
    traces = [
        line([0, 1], [0, 0], "Treat no one", MUTED, "dot", 2),
        line(risks, treat_all, "Treat everyone", MUTED, "solid", 1.5, hovertemplate=hover),
    ]
    for place, (name, x, y, fixed) in enumerate(others):
        dash = DASHES[1 + place % 5] if fixed or place else "solid"
        traces.append(line(x, y, text(name, 44), colours[place % len(colours)], dash, 2, hovertemplate=hover))
    x_axis = axis("Risk at which you would act", range=[0, risks[-1]], tickformat=".2~%")
    drawn = figure(traces, x_axis, axis("Net benefit", range=list(heights)))
    drawn["layout"]["legend"] |= {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
    drawn["layout"]["margin"] |= {
        "t": 8,
        "r": 80 + 6.6 * max(20, *(min(44, len(name)) for name, *_ in others), 0),
        "autoexpand": False,
    }
    return drawn


def _verdict(prevalence: float | None, matrix: m.Matrix) -> str:
    """Whole percents would hide the lower end where the event is rare."""
    if not (ends := worthwhile(matrix, prevalence)):
        return "is never better than the wiser of treating everyone and treating no one."
    low, high = (f"{100 * end:,.1f}%" for end in ends)
    return f"beats treating everyone or no one, if the risk at which you would act lies between {low} and {high}."


def _at_cutoff(study: Study, found: Benefit, shared: m.Counts, bottom: float) -> tuple[Note, Marks]:
    """A probability's cutoff is itself a risk at which to act. A net benefit under the chart's `bottom` has no mark."""
    stated, everyone = study.analysis.prevalence, shared.matrix_at(0, 0)

    def net(matrix: m.Matrix, low: float, high: float) -> float | None:
        return None if low < high or as_risk(study, low) == 1 else m.benefit(matrix, as_risk(study, low), stated)

    def on_chart(matrix: m.Matrix, low: float, high: float) -> float | None:
        value = net(matrix, low, high)
        return None if value is None or value < bottom else value

    risk = follow(study, lambda _, low, high: as_risk(study, low), edges=True)
    for_all = follow(study, lambda _, *edges: net(everyone, *edges), edges=True)
    said: list[Cell] = [
        "Acting at the cutoff's own risk of ",
        number(found.risk).following(risk),
        f", the net benefit{words.at_stated(stated)} is ",
        Number(found.net_benefit, three, follow=follow(study, net, shared, edges=True)),
        ", against ",
        number(found.treat_all, three).following(for_all),
        " for treating everyone and 0 for treating no one.",
    ]
    return Note(said), Marks("points", [risk], [follow(study, on_chart, shared, edges=True)], "At its own risk", EVENT)


@view(
    "decision_curve",
    "Decision curve",
    "Is acting on the rule better than treating everyone or no one?",
    benefit,
    key="decision_curve",
    part="benefit",
    page="check",
    at_rule=True,
    settings=("probability",),
    methods=lambda _: [
        ("Clinical utility was assessed as net benefit, by decision curve analysis", citations.VICKERS, ".")
    ],
)
def decision_curve_view(study: Study, found: Benefit) -> list[Block]:
    stated, band, drawn = study.analysis.prevalence, study.has_equivocal, study.view(strategies)
    prevalence, shared = stated or drawn.counts.prevalence, drawn.counts
    if shared is not study.counts:
        found = benefit_in(study, shared)
    reaches = [(found.worthwhile or (0, 0))[1], found.risk or 0, 2 * prevalence]
    right, bottom = min(0.99, 1.15 * max(reaches)), -0.25 * prevalence
    risks = np.linspace(0, right, 61).tolist()

    def net(risk: float, equivocal: bool, matrix: m.Matrix) -> float | None:
        treated = m.Matrix(
            matrix.total(m.EVENTS) - matrix.fn, matrix.total(m.NON_EVENTS) - matrix.tn, matrix.fn, matrix.tn
        )
        value = m.benefit(treated if equivocal else matrix, risk, stated)
        return value if value >= bottom else None

    def line(name: str, colour: str, equivocal: bool = False) -> Marks:
        return Marks(
            "line", risks, [follow(study, partial(net, risk, equivocal), shared) for risk in risks], name, colour
        )

    def draw() -> Figure:
        fine = np.linspace(0, right, 200)
        others = [(each.name, *each.curve(study, fine), each.rule is not None) for each in drawn.each]
        treat_all = [m.treat_all_benefit(shared, risk, stated) for risk in fine]
        return decision_curve_figure(fine, treat_all, others, (bottom, 1.08 * prevalence))

    marks = [line("Act if positive" if band else "This rule", EVENT)]
    marks += [line("Act unless negative", NON_EVENT, True)] if band else []
    subject = "acting on the positive calls" if band else "acting on this rule"
    if stated:
        subject = f"at a prevalence of {words.as_typed(stated)}%, {subject}"
    if shared is not study.counts:
        subject = f"in the {words.whole(shared.rows)} cases that have all these scores, {subject}"
    notes = [
        Note(
            "The highest line is the best choice. Acting at a risk of 10% means accepting nine needless treatments for "
            "one that is needed. A net benefit of 0.01 is worth one more event found per 100 people, at no cost."
            + " The classes are reweighted to that prevalence; any predicted risks are taken as they are."
            * bool(stated)
        )
    ]
    if found.net_benefit.value is not None:
        note, mark = _at_cutoff(study, found, shared, bottom)
        notes.insert(0, note)
        marks.append(mark)
    if drawn.left_out:
        notes.append(Note(f"Not drawn, as they cannot be judged on these same cases: {words.quoted(drawn.left_out)}."))
    lead = Note([f"{subject.capitalize()} ", Words(follow(study, partial(_verdict, stated), shared))], "lead")
    return [lead, [Chart("Net benefit" + words.at_stated(stated), draw, 310, marks)], *notes]
