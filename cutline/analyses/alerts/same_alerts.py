"""Several scores, each held to the number of alerts that the first one's rule fires."""

from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import DASHES, SERIES, SYMBOLS, Figure, points
from cutline.document.table_cells import Cell, count, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule

from . import alert_cells
from .alert_charts import HEIGHT, catch_curve, catch_figure
from .alert_numbers import AlertFigures, alert_figures, alerts_in
from .alert_views import needs_stays

_NEAR_ENOUGH = 0.03  # as a share of the alerts
_COMPARABLE = 0.1


@dataclass(frozen=True)
class HeldScore:
    """A score at the cutoff that it is held to. `against_first` is its share caught less the first score's."""

    rule: m.Thresholds
    alerts: AlertFigures
    against_first: m.Estimate | None = None


def same_alerts(study: Study) -> dict[str, HeldScore]:
    """By column, each compared score at the cutoff whose number of alerts is nearest to that of the first one's rule.

    A score of few values may be unable to come near that number. All are then held to the nearest that it can.
    """
    _, paired = study.paired()
    columns = study.analysis.compared
    first, *others = map(alerts_in, paired.counts)
    first_rule = study.rule_of(columns[0]).thresholds
    wanted = first.under(first_rule).total()
    nearest = max((m.nearest_total(alerts, wanted) for alerts in others), key=lambda total: abs(total - wanted))
    if abs(nearest - wanted) > _NEAR_ENOUGH * wanted:
        first_rule = m.cutoff_for_alerts(first, m.nearest_total(first, nearest))
        wanted = nearest

    held = {columns[0]: _held(paired.counts[0], first_rule, None)}
    for column, counts, alerts in zip(columns[1:], paired.counts[1:], others, strict=True):
        rule = m.cutoff_for_alerts(alerts, m.nearest_total(alerts, wanted))
        held[column] = _held(counts, rule, m.catch_difference(alerts.under(rule), first.under(first_rule)))
    return held


def _held(counts: m.Counts, rule: m.Thresholds, against_first: m.Estimate | None) -> HeldScore:
    figures = alert_figures(counts, rule)
    assert figures
    return HeldScore(rule, figures, against_first)


def verdict(study: Study, held: dict[str, HeldScore]) -> Note:
    """Which score catches more for the same alerts, and whether that is clear."""
    (first_column, first), *others = held.items()
    column, rival = max(others, key=lambda pair: pair[1].alerts.caught)
    first_name, name = study.name_of(first_column), study.name_of(column)
    text = (
        f"For about {words.maybe(first.alerts.per_day.value, words.tenths)} alerts a day, {first_name} catches "
        f"{words.whole(first.alerts.caught)} of {words.whole(first.alerts.events)} events and {name} "
        f"{words.whole(rival.alerts.caught)}."
    )
    if abs(rival.alerts.total - first.alerts.total) > _COMPARABLE * first.alerts.total:
        return Note(
            f"No cutoffs give {first_name} and {name} about the same alerts here. Compare their curves.", "lead"
        )
    gap = rival.against_first
    assert gap and gap.low is not None and gap.high is not None
    if gap.low <= 0 <= gap.high:
        return Note(f"{text} That difference could be chance.", "lead")
    several = " That does not allow for the number of scores." if len(others) > 1 else ""
    return Note(f"{text} {name if gap.low > 0 else first_name} is clearly ahead.{several}", "lead")


def _figure(study: Study, held: dict[str, HeldScore]) -> Figure:
    _, paired = study.paired()
    curves = [study.cached(catch_curve, counts) for counts in paired.counts]
    drawn = catch_figure(list(zip(curves, map(study.name_of, held), SERIES, DASHES, strict=False)))
    for score, colour, symbol in zip(held.values(), SERIES, SYMBOLS, strict=False):
        x, y = [score.alerts.per_100_patient_days.value], [score.alerts.share_caught.value]
        drawn["data"].append(points(x, y, "", colour, symbol, size=11, showlegend=False, hoverinfo="skip"))
    return drawn


def _grid(study: Study, held: dict[str, HeldScore]) -> Grid:
    rows = []
    for column, score in held.items():
        _, positive = study.cases_of(column).names.calls(score.rule)
        gap: Cell = with_interval(score.against_first, words.points) if score.against_first else ""
        cells = [
            study.name_of(column),
            positive,
            count(score.alerts.total),
            *alert_cells.chief_cells(score.alerts),
            gap,
        ]
        rows.append(Row(cells, Candidate(ScoreRule.on(study.analysis.score(column), score.rule))))
    gap_heading = words.Heading("Against the first (points)", "Its share of the events caught, less the first score's")
    header = ["Score", "Alert at", "Alerts", *alert_cells.chief_headings(study.counts), gap_heading]
    return Grid("At the same number of alerts, with 95% intervals", header, rows, text_columns=2)


def _needs(study: Study) -> str:
    return needs_stays(study) or ("" if len(study.analysis.compared) > 1 else "Choose two or more scores on Compare.")


@view(
    "same_alerts",
    "At the same alerts",
    "For the same number of alerts, which score catches more events?",
    same_alerts,
    outputs=("compare", "report"),
    alone=True,
    needs=_needs,
    counts=lambda study: study.paired()[1].counts[0],
    methods=lambda _: [
        (
            "Scores were compared at the same burden: each took the cutoff whose number of alerts was nearest to a "
            "common one. Differences in the events caught have Tango's interval",
            citations.TANGO,
            ", which takes those cutoffs as fixed.",
        )
    ],
)
def same_alerts_view(study: Study, held: dict[str, HeldScore]) -> list[Block]:
    """The verdict, every score's curve, and each one's figures at the first one's number of alerts."""
    chart = Chart("Events caught against alerts, by score", partial(_figure, study, held), HEIGHT)
    first_column, first = next(iter(held.items()))
    blocks: list[Block] = [verdict(study, held), [chart], _grid(study, held)]
    if first.rule != study.rule_of(first_column):
        blocks.append(Note("Not every score has a cutoff near the alerts of your rule, so these are the nearest."))
    return blocks
