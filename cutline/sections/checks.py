"""Calibration, for a score that is a probability."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.results import checks as results
from cutline.study import Study
from cutline.words import counted, three

from .blocks import Block, Chart, Grid, Note, Row
from .cells import in_parts
from .figures import checks as figures
from .figures.style import MUTED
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


def as_risk(study: Study, edge: float) -> float:
    """A score as a risk, in arithmetic that can follow a drag."""
    return min(1, max(0, study.counts.sign * edge / (study.cases.risk_scale or 1) + study.score.lower_is_event))


def _methods(study: Study) -> Iterator[str]:
    yield (
        "Predicted risks were assessed by the Brier score, the ratio of observed to expected events, and the logistic "
        "calibration intercept and slope."
    )
    if smooth := _curve(study).smooth:
        yield f"The calibration curve was a restricted cubic spline of the logit, with {smooth.knots} knots."


@view(
    "Calibration",
    "Do the predicted risks come true?",
    results.calibration,
    key="calibration",
    methods=_methods,
    part="calibration",
    page="check",
    at_rule=True,
    settings=("probability",),
    needs=_needs_risk,
)
def calibration(study: Study, found: m.Calibration) -> list[Block]:
    counts = study.counts
    edges = [follow(study, lambda _, *edges, side=side: as_risk(study, edges[side]), edges=True) for side in (0, 1)]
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
                310,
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
        overall = found.observed_expected
        high, low = (overall.high or 1) < 1, (overall.low or 1) > 1
        verdict = "run too high" if high else "run too low" if low else "are in line with what happened, taken together"
        lead = (
            f"The predicted risks{', read as percentages,' * (study.cases.risk_scale == 100)} {verdict}: they add up to"
        )
        happened = f"{words.whole(counts.events)} happened"
        if counts.is_weighted:
            happened += f" (both weighted; {counts.event_rows:,} were seen)"
        blocks.insert(0, Note(f"{lead} {words.tenths(counts.events / ratio)} events, and {happened}.", "lead"))
    if within := study.cases.horizon_words:
        blocks.append(Note(f"The score is taken as the risk {within}. One made for another time will look wrong."))
    if found.certain:
        text = (
            f"{counted(found.certain, 'prediction is', 'predictions are')} exactly 0 or 1, and "
            f"{found.certain_and_wrong:,} of them wrong. They have no logit, so the intercept, slope and smooth curve "
            "leave them out; all else includes them."
        )
        blocks.append(Note(text, "caution" if found.certain_and_wrong else "plain"))
    return blocks
