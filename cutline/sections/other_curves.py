"""Curves and measures that stay out of the way until they are asked for."""

from cutline import metrics as m
from cutline import words
from cutline.results import checks as results
from cutline.results.performance import Performance, performance, resampled
from cutline.study import Study
from cutline.words import percent, three

from .blocks import Block, Chart, Grid, Hint, Note, Row
from .cells import in_parts, number
from .figures import checks as figures
from .figures.of_study import default_bins
from .figures.printed import with_area
from .figures.style import MUTED, Figure
from .follow import follow, rule_marks
from .performance import AREA_NAMES, HEADER
from .view import view

_PLACING = {"part": "further", "page": "further", "on_request": True}


@view(
    "Along the cutoff",
    "How does each measure change with the cutoff?",
    performance,
    at_rule=True,
    alone=True,
    **_PLACING,
)
def along_cutoff(study: Study, _: Performance) -> list[Block]:
    def draw() -> Figure:
        return figures.along_cutoff(study.counts, default_bins(study, study.counts), study.names)

    shares = (follow(study, m.MEASURES[key]) for key in ("sensitivity", "specificity"))
    found, cleared = (number(each.now.value).following(each) for each in shares)
    return [
        Note(["At this rule, sensitivity is ", found, " and specificity is ", cleared, "."], "lead"),
        [Chart("Measures", draw, 290, [rule_marks(study, MUTED)])],
        Note("The dashed upright is the current rule."),
        Hint("Click a name in the legend to show or hide its line."),
    ]


@view(
    "Cost curve",
    "How low can the expected cost go, for any prevalence and costs?",
    results.other_curves,
    key="further",
    alone=True,
    **_PLACING,
)
def cost_curve(study: Study, found: results.OtherCurves) -> list[Block]:
    note = Note(
        "The events' share of the stakes is prevalence × the cost of a miss, over that plus (1 − prevalence) × the "
        f"cost of a false alarm. With equal costs it is the prevalence, here {percent(study.counts.prevalence)}."
    )
    counts = study.counts
    wrong = (counts.events_below + counts.fp).min() / counts.total
    lead = (
        f"If a miss costs as much as a false alarm, the best cutoff gets {percent(wrong)} "
        f"of these cases wrong, against {percent(min(counts.prevalence, 1 - counts.prevalence))} with no test."
    )
    return [Note(lead, "lead"), [Chart("Cost curve", lambda: figures.cost(*found.cost_curve.values()), 290)], note]


@view(
    "Concentrated ROC",
    "How good is the score where false alarms must be rare?",
    results.other_curves,
    alone=True,
    **_PLACING,
)
def concentrated_roc(study: Study, found: results.OtherCurves) -> list[Block]:
    lead = f"The concentrated area is {three(found.concentrated_auc)}; chance gives {three(m.CHANCE_CONCENTRATED_AUC)}."
    title = f"Concentrated ROC, magnification {m.MAGNIFICATION:g}"
    return [Note(lead, "lead"), [Chart(title, lambda: figures.concentrated(m.roc_curve(study.counts)), 290)]]


@view(
    "Intervals and other measures",
    "How sure are the curves, their areas, kappa and the other measures whose intervals take resampling?",
    performance,
    **_PLACING | {"part": "intervals"},
    settings=("bootstrap",),
    at_rule=True,
    methods=lambda _: ["The intervals of the precision-recall areas, kappa, F1, MCC and G-mean come from resampling."],
)
def other_measures(study: Study, found: Performance) -> list[Block]:
    alone = f", of {study.names.score} alone" * study.rule.is_compound
    named = {name: found.curve[key] for key, name in AREA_NAMES.items() if not key.startswith("auc")}
    named |= {words.label(key): found.measures[key] for key in ("kappa", "f1", "mcc", "g_mean")}
    if study.rule.is_compound:
        named = {name + alone * (name in AREA_NAMES.values()): at for name, at in named.items()}
    elif study.rule.is_band:
        named[words.for_rule("AUC among answers", study.rule)] = found.measures["auc"]
    elif study.cases.risk_scale:
        named["Net benefit"] = found.measures["net_benefit"]
    grid = Grid("Further measures", HEADER[:3], [Row([name, *in_parts(each)]) for name, each in named.items()])
    kappa = words.with_interval(found.measures["kappa"], three)
    lead = Note(f"The calls agree with the outcome by a kappa of {kappa}, where 0 is chance and 1 is perfect.", "lead")
    if not found.bootstrap:
        return [lead, grid]
    counts, bands = study.counts, resampled(study)

    def banded(pr: bool) -> Figure:
        curve, band = (m.pr_curve(counts), bands.pr) if pr else (m.roc_curve(counts), bands.roc)
        return figures.with_pointwise_band(curve, band, pr, with_area(study, counts, study.names, pr))

    roc, pr = (
        Chart("ROC" + alone, lambda: banded(False), 260),
        Chart("Precision-recall" + alone, lambda: banded(True), 260),
    )
    note = f"{found.bootstrap.resamples:,} resamples, seed {found.bootstrap.seed}."
    return [lead, [roc, pr, grid], Note(f"{note} Each band holds point by point, not for the whole curve.")]
