"""The decision curve, for any rule and for any score that is a probability."""

from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.results import benefit as results
from cutline.study import Study
from cutline.words import three

from .blocks import Block, Chart, Note
from .cells import Cell, Number, Words, number
from .checks import as_risk
from .figures import checks as figures
from .figures.style import EVENT, NON_EVENT, Figure
from .follow import Marks, follow
from .view import view


def _verdict(prevalence: float | None, matrix: m.Matrix) -> str:
    """Whole percents would hide the lower end where the event is rare."""
    if not (ends := results.worthwhile(matrix, prevalence)):
        return "is never better than the wiser of treating everyone and treating no one."
    low, high = (f"{100 * end:,.1f}%" for end in ends)
    return f"beats treating everyone or no one, if the risk at which you would act lies between {low} and {high}."


def _at_cutoff(study: Study, found: results.Benefit, shared: m.Counts, bottom: float) -> tuple[Note, Marks]:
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
    "Decision curve",
    "Is acting on the rule better than treating everyone or no one?",
    results.benefit,
    key="decision_curve",
    part="benefit",
    page="check",
    at_rule=True,
    settings=("probability",),
    methods=lambda _: ["Clinical utility was assessed as net benefit, by decision curve analysis."],
)
def decision_curve(study: Study, found: results.Benefit) -> list[Block]:
    stated, band, drawn = study.analysis.prevalence, study.has_equivocal, study.view(results.strategies)
    prevalence, shared = stated or drawn.counts.prevalence, drawn.counts
    if shared is not study.counts:
        found = results.benefit_in(study, shared)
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
        return figures.decision(fine, treat_all, others, (bottom, 1.08 * prevalence))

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
