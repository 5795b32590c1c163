"""Another prevalence: what the rule would do where the event is rarer or more common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import overlaid_curves
from cutline.analyses.performance.performance_views import measure_cell
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import EVENT, Figure
from cutline.document.live_cells import Follow, Marks, follow
from cutline.document.table_cells import Cell, Number, number, with_interval
from cutline.document.view import view
from cutline.study import Study

from .zone_display import tiers_as_calls

_SUMS_OF_CELLS = {"alarms": ("tp", "fp"), "equivocal": ("equivocal_events", "equivocal_non_events")}
_PER_THOUSAND_NAMES = {"alarms": "Positive results", "fp": "False alarms", "tp": "Events found", "fn": "Events missed"}


@dataclass(frozen=True)
class OtherPrevalence:
    """The rule's figures at one prevalence. `sample` has them at the cases' own."""

    prevalence: float
    ppv: m.Estimate
    npv: m.Estimate
    per_thousand: dict[str, float]
    average_precision: m.Estimate
    sample: "OtherPrevalence | None" = None


def per_thousand(matrix: m.Matrix, prevalence: float) -> dict[str, float]:
    """Each cell of the matrix for 1,000 people tested, and the sums "alarms" and "equivocal"."""
    sizes = m.per_thousand(matrix, prevalence)
    sums = {name: sum(sizes[cell] for cell in cells) for name, cells in _SUMS_OF_CELLS.items()}
    return sizes | sums


def at_prevalence(study: Study) -> OtherPrevalence:
    """The rule's figures at the stated prevalence, beside those at the cases' own."""
    counts = study.counts
    matrix = study.matrix
    as_seen = OtherPrevalence(
        prevalence=counts.prevalence,
        ppv=m.MEASURES["ppv"](matrix),
        npv=m.MEASURES["npv"](matrix),
        per_thousand=per_thousand(matrix, counts.prevalence),
        average_precision=study.areas.average_precision,
    )
    stated = study.analysis.prevalence or counts.prevalence
    reweighted = m.at_prevalence(matrix, stated)
    return OtherPrevalence(
        prevalence=stated,
        ppv=reweighted.ppv,
        npv=reweighted.npv,
        per_thousand=per_thousand(matrix, stated),
        average_precision=m.Estimate(study.cached(m.average_precision, counts, stated)),
        sample=as_seen,
    )


@view(
    "other_prevalence",
    "Another prevalence",
    "What would the rule do where the event is rarer or more common?",
    at_prevalence,
    key="at_prevalence",
    part="prevalence",
    page="check",
    tab="ANOTHER_POPULATION",
    at_rule=True,
    settings=("prevalence",),
    needs=lambda study: "" if study.analysis.prevalence else "Type the prevalence where the rule will be used.",
    methods=lambda study: [
        f"Estimates{words.at_stated(study.analysis.prevalence)} were obtained by reweighting, which assumes that "
        "sensitivity and specificity stay the same."
    ],
    rests_on="prevalence",
)
def other_prevalence_view(study: Study, stated: OtherPrevalence) -> list[Block]:
    """What 1,000 tests would find, and the curves and measures at both prevalences."""
    as_seen = stated.sample or stated
    titles = [f"These data, {words.percent(as_seen.prevalence)}", f"At {words.as_typed(stated.prevalence)}%"]
    prevalences = [as_seen.prevalence, stated.prevalence]
    workload = Grid("In every 1,000 tests", ["Count", *titles], _per_thousand_rows(study, as_seen, stated))
    assumption = "This assumes that sensitivity and specificity stay the same. In milder disease they may not."
    return [
        _lead(study, stated),
        [_roc_chart(study, titles), _pr_chart(study, titles, prevalences), workload],
        Grid("The same rule at two prevalences", ["Measure", *titles], _measure_rows(study, as_seen, stated)),
        Note(assumption + tiers_as_calls(study.rule)),
    ]


def _per_thousand_cell(study: Study, figures: OtherPrevalence, key: str) -> Number:
    live = follow(study, lambda matrix: per_thousand(matrix, figures.prevalence)[key])
    return number(figures.per_thousand[key], words.tenths).following(live)


def _lead(study: Study, stated: OtherPrevalence) -> Note:
    size = partial(_per_thousand_cell, study, stated)
    parts: list[Cell] = [
        f"At a prevalence of {words.as_typed(stated.prevalence)}%, 1,000 tests find ",
        size("tp"),
        f" cases of “{study.names.event}”, miss ",
        size("fn"),
        " and raise ",
        size("fp"),
        " false alarms.",
    ]
    if study.has_equivocal:
        parts += [" Another ", size("equivocal_events"), f" events {study.vocabulary.middle.get_no_answer}."]
    return Note(parts, "lead")


def _measure_rows(study: Study, as_seen: OtherPrevalence, stated: OtherPrevalence) -> list[Row]:
    seen = {"ppv": as_seen.ppv, "npv": as_seen.npv}
    rows = []
    for key, measure_at in (("ppv", m.ppv_at), ("npv", m.npv_at)):
        live = follow(study, partial(measure_at, prevalence=stated.prevalence))
        rows.append(
            Row(
                [study.vocabulary.heading(key), measure_cell(study, key, seen), with_interval(live.now).following(live)]
            )
        )

    precisions = [Number(figures.average_precision, words.three) for figures in (as_seen, stated)]
    rows.append(Row([f"Average precision{study.of_score_alone}", *precisions]))
    return rows


def _per_thousand_rows(study: Study, as_seen: OtherPrevalence, stated: OtherPrevalence) -> list[Row]:
    rows = []
    names = dict(_PER_THOUSAND_NAMES)
    if study.has_equivocal:
        names["equivocal"] = study.vocabulary.middle.no_answer
    for key, name in names.items():
        sizes = [_per_thousand_cell(study, figures, key) for figures in (as_seen, stated)]
        rows.append(Row([name, *sizes]))
    return rows


def _share_called_positive(study: Study, cell: str, whole_class: tuple[str, ...]) -> Follow:
    return follow(study, lambda matrix: matrix.total((cell,)) / matrix.total(whole_class))


def _roc_chart(study: Study, titles: Sequence[str]) -> Chart:
    def draw() -> Figure:
        curve = m.roc_curve(study.counts)
        return overlaid_curves(
            study.vocabulary, [(title, curve) for title in titles], [study.counts.prevalence], pr=False
        )

    false_alarm_rate = _share_called_positive(study, "fp", m.NON_EVENTS)
    recall = _share_called_positive(study, "tp", m.EVENTS)
    rule_point = Marks("points", [false_alarm_rate], [recall], colour=EVENT)
    return Chart(f"ROC{study.of_score_alone}: unchanged", draw, marks=[rule_point])


def _ppv_value(prevalence: float, matrix: m.Matrix) -> float | None:
    """The PPV with no interval, so that its point gets no whiskers."""
    return m.ppv_at(matrix, prevalence).value


def _pr_chart(study: Study, titles: Sequence[str], prevalences: Sequence[float]) -> Chart:
    def draw() -> Figure:
        curves = [m.pr_curve(study.counts, prevalence) for prevalence in prevalences]
        return overlaid_curves(study.vocabulary, list(zip(titles, curves, strict=True)), prevalences, pr=True)

    recall = _share_called_positive(study, "tp", m.EVENTS)
    precisions = [follow(study, partial(_ppv_value, prevalence)) for prevalence in prevalences]
    rule_points = Marks("points", [recall] * len(precisions), precisions, colour=EVENT)
    return Chart(f"Precision-recall{study.of_score_alone}: changed", draw, marks=[rule_points])
