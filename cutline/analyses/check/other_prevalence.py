"""The rule at another prevalence, and the checks of a score that is a probability."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import overlaid
from cutline.analyses.performance.performance_views import measured
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import EVENT, Figure
from cutline.document.live_cells import Marks, follow
from cutline.document.table_cells import Cell, Number, number, with_interval
from cutline.document.view import view
from cutline.study import Study

PER_THOUSAND = {
    "alarms": ("tp", "fp"),
    "equivocal": ("equivocal_events", "equivocal_non_events"),
}


@dataclass(frozen=True)
class OtherPrevalence:
    """`per_thousand` has each cell of the matrix, and PER_THOUSAND's sums. `sample` is at the sample's own."""

    prevalence: float
    ppv: m.Estimate
    npv: m.Estimate
    per_thousand: dict[str, float]
    average_precision: m.Estimate
    sample: "OtherPrevalence | None" = None


def per_thousand(matrix: m.Matrix, prevalence: float) -> dict[str, float]:
    cells = m.per_thousand(matrix, prevalence)
    return cells | {name: sum(cells[cell] for cell in parts) for name, parts in PER_THOUSAND.items()}


def at_prevalence(study: Study) -> OtherPrevalence:
    counts, matrix = study.counts, study.matrix
    own, stated = counts.prevalence, study.analysis.prevalence or counts.prevalence
    values = (m.MEASURES[key](matrix) for key in ("ppv", "npv"))
    sample = OtherPrevalence(own, next(values), next(values), per_thousand(matrix, own), study.areas.average_precision)
    moved, precision = m.at_prevalence(matrix, stated), m.Estimate(study.recall(m.average_precision, counts, stated))
    return OtherPrevalence(stated, moved.ppv, moved.npv, per_thousand(matrix, stated), precision, sample)


_PER_THOUSAND = {"alarms": "Alarms", "fp": "False alarms", "tp": "Events found", "fn": "Events missed"}


@view(
    "other_prevalence",
    "Another prevalence",
    "What would the rule do where the event is rarer or more common?",
    at_prevalence,
    key="at_prevalence",
    part="prevalence",
    page="check",
    at_rule=True,
    settings=("prevalence",),
    needs=lambda study: "" if study.analysis.prevalence else "Type the prevalence where the rule will be used.",
    methods=lambda study: [
        f"Estimates{words.at_stated(study.analysis.prevalence)} were obtained by reweighting, which assumes that "
        "sensitivity and specificity stay the same."
    ],
)
def other_prevalence_view(study: Study, found: OtherPrevalence) -> list[Block]:
    counts, band, sides = study.counts, study.has_equivocal, (found.sample or found, found)
    titles = [f"These data, {words.percent(counts.prevalence)}", f"At {words.as_typed(found.prevalence)}%"]
    level, alone = found.prevalence, f", of {study.names.score} alone" * bool(study.rule.columns)
    moved = {"ppv": lambda at: m.ppv_at(at, level), "npv": lambda at: m.npv_at(at, level)}
    rows = [
        Row(
            [
                words.label(key),
                measured(study, key, vars(sides[0])),
                with_interval(getattr(found, key)).following(follow(study, of)),
            ]
        )
        for key, of in moved.items()
    ]
    rows.append(Row(["Average precision" + alone, *(Number(side.average_precision, words.three) for side in sides)]))

    def scaled(key: str, side: OtherPrevalence = found) -> Number:
        live = follow(study, lambda at: per_thousand(at, side.prevalence)[key])
        return number(side.per_thousand[key], words.tenths).following(live)

    for key, name in (_PER_THOUSAND | ({"equivocal": words.vocabulary(study.rule).no_answer} if band else {})).items():
        rows.append(Row([f"{name} per 1,000", *(scaled(key, side) for side in sides)]))

    def curves(pr: bool) -> Figure:
        levels = [side.prevalence for side in sides]
        drawn = [m.pr_curve(counts, level) if pr else m.roc_curve(counts) for level in levels]
        return overlaid(list(zip(titles, drawn, strict=True)), levels if pr else [0], pr)

    lead: list[Cell] = [
        f"At a prevalence of {words.as_typed(level)}%, 1,000 tests find ",
        scaled("tp"),
        " events, miss ",
    ]
    lead += [scaled("fn"), " and raise ", scaled("fp"), " false alarms."]
    lead += (
        [" Another ", scaled("equivocal_events"), f" events {words.vocabulary(study.rule).get_no_answer}."]
        if band
        else []
    )
    found_share = follow(study, lambda at: at.tp / at.total(m.EVENTS))
    on_roc = Marks("points", [follow(study, lambda at: at.fp / at.total(m.NON_EVENTS))], [found_share], colour=EVENT)
    precisions = [follow(study, lambda at, side=side: m.ppv_at(at, side.prevalence).value) for side in sides]
    on_pr = Marks("points", [found_share] * 2, precisions, colour=EVENT)
    return [
        Note(lead, "lead"),
        [
            Chart(f"ROC{alone}: the same curve", lambda: curves(False), 300, [on_roc]),
            Chart(f"Precision-recall{alone}: it moves", lambda: curves(True), 300, [on_pr]),
        ],
        Grid("The same rule at two prevalences", ["Measure", *titles], rows),
        Note("This assumes that sensitivity and specificity carry over. In milder or earlier disease they may not."),
    ]
