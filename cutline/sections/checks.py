"""The checks of a score that is a probability: calibration and net benefit."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.results import checks as results
from cutline.study import Study
from cutline.words import counted, three

from .blocks import Block, Chart, Grid, Note, Row
from .cells import Cell, Number, in_parts, number
from .figures import checks as figures
from .figures.style import EVENT, MUTED, Figure
from .follow import Marks, follow
from .performance import HEADER
from .view import view

CALIBRATION_NAMES = {
    "observed_expected": "Observed / expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "brier": "Brier score",
}


def _needs_risk(study: Study) -> str:
    return "" if study.cases.risk_scale else "This applies only to a score that is a predicted probability."


def _curve(study: Study) -> m.CalibrationCurve:
    return study.recall(m.calibration_curve, study.counts, study.cases.risk_scale or 1)


def _risk(study: Study, edge: float) -> float:
    """A score as a risk, in arithmetic that can follow a drag."""
    return min(1, max(0, study.counts.sign * edge / (study.cases.risk_scale or 1) + study.score.lower_is_event))


def _methods(study: Study) -> Iterator[str]:
    yield (
        "Calibration was described by the Brier score, observed/expected, and a logistic intercept (with the logit as "
        "offset) and slope; clinical utility by net benefit."
    )
    if smooth := _curve(study).smooth:
        yield f"The calibration curve is a restricted cubic spline of the logit, with {smooth.knots} knots."


_PLACING = {"part": "calibration", "page": "check", "settings": ("probability",), "needs": _needs_risk, "at_rule": True}


@view(
    "Calibration",
    "Do the predicted risks come true?",
    results.calibration,
    key="calibration",
    methods=_methods,
    **_PLACING,
)
def calibration(study: Study, found: m.Calibration) -> list[Block]:
    counts = study.counts
    edges = [follow(study, lambda _, *edges, side=side: _risk(study, edges[side]), edges=True) for side in (0, 1)]
    ideals = {
        "observed_expected": "1. Below it the risks are too high; above, too low",
        "intercept": "0. Below it the risks are too high; above, too low",
        "slope": "1. Below it the risks are too extreme; above, too alike",
        "brier": f"0. Always saying the prevalence gives {three(counts.prevalence * (1 - counts.prevalence))}",
    }
    rows = [Row([name, ideals[key], *in_parts(getattr(found, key))]) for key, name in CALIBRATION_NAMES.items()]
    blocks: list[Block] = [
        [
            Chart(
                "Observed against predicted",
                lambda: figures.calibration(_curve(study)),
                380,
                [Marks("upright", edges, colour=MUTED)],
            ),
            Grid("Calibration", ["Measure", "Ideal", *HEADER[1:3]], rows, 2),
        ],
        Note(
            "The dashed upright is the rule. The grey bars show where the cases lie. Where they are few, "
            "the shading is wide, or there is no curve."
        ),
    ]
    if ratio := found.observed_expected.value:
        lead = f"The predictions{', read as percentages,' * (study.cases.risk_scale == 100)} add up to "
        blocks.insert(
            0, Note(f"{lead}{words.tenths(counts.events / ratio)} events; {counts.events:,} happened.", "lead")
        )
    if found.certain:
        text = (
            f"{counted(found.certain, 'prediction is', 'predictions are')} exactly 0 or 1, and "
            f"{found.certain_and_wrong:,} of them wrong. They have no logit, so the intercept, slope and smooth curve "
            "leave them out; all else includes them."
        )
        blocks.append(Note(text, "caution" if found.certain_and_wrong else "plain"))
    return blocks


@view(
    "Decision curve",
    "Is acting on the score better than treating everyone or no one?",
    results.benefit,
    key="decision_curve",
    **_PLACING,
)
def decision_curve(study: Study, found: results.Benefit) -> list[Block]:
    stated, everyone = study.analysis.prevalence, study.counts.matrix_at(0, 0)

    def net(matrix: m.Matrix, low: float, high: float) -> float | None:
        return None if low < high or _risk(study, low) == 1 else m.benefit(matrix, _risk(study, low), stated)

    risk = follow(study, lambda _, low, high: _risk(study, low), edges=True)
    own, for_all = follow(study, net, edges=True), follow(study, lambda _, *edges: net(everyone, *edges), edges=True)
    lead: list[Cell] = [f"Net benefit is not defined for the current rule: {found.net_benefit.note}."]
    if found.net_benefit.value is not None:
        lead = [
            "Acting at a risk of ",
            number(found.risk).following(risk),
            f", the net benefit{words.at_stated(stated)} is ",
        ]
        lead += [
            Number(found.net_benefit, three, follow=own),
            ", against ",
            number(found.treat_all, three).following(for_all),
        ]
        lead += [" for treating everyone and 0 for treating no one."]

    def draw() -> Figure:
        curve = study.recall(m.decision_curve, study.counts, study.cases.risk_scale or 1, stated)
        return figures.decision(curve, stated or study.counts.prevalence, found.risk)

    marks = [Marks("points", [risk], [own], "Current cutoff", EVENT)]
    meaning = "A net benefit of 0.01 is worth one more event found per 100 people, with no more false alarms."
    meaning += " The classes are reweighted to that prevalence; the predicted risks are taken as they are." * bool(
        stated
    )
    return [Note(lead, "lead"), [Chart("Net benefit" + words.at_stated(stated), draw, 340, marks)], Note(meaning)]
