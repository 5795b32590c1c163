"""Further views, out of the way until asked for."""

from cutline import metrics as m
from cutline import words
from cutline.live import data as live
from cutline.study import Study
from cutline.words import percent, three

from .blocks import Block, Chart, Grid, Note, Row, Section
from .figures import checks as figures
from .performance import AREA_NAMES, HEADER, estimate_row


def along_cutoff(study: Study) -> Section:
    drawn = figures.along_cutoff(study.counts, live.default_bins(study, study.counts), study.names, study.rule)
    note = Note("The dashed upright is the current rule. Click a name in the legend to show or hide its line.")
    return Section(
        "Along the cutoff", "How does each measure change with the cutoff?", [[Chart("Measures", drawn, 380)], note]
    )


def cost_curve(study: Study) -> Section:
    chart = Chart("Cost curve", figures.cost(*study.recall(m.cost_curve, study.counts)), 360)
    note = Note(
        "The events' share of the stakes is prevalence × the cost of a miss, over that plus (1 − prevalence) × the "
        f"cost of a false alarm. With equal costs it is the prevalence, here {percent(study.counts.prevalence)}."
    )
    return Section("Cost curve", "How low can the expected cost go, for any prevalence and costs?", [[chart], note])


def concentrated_roc(study: Study) -> Section:
    area = study.recall(m.concentrated_auc, study.counts)
    blocks: list[Block] = [
        Note(f"The concentrated area is {three(area)}; chance gives {three(m.CHANCE_CONCENTRATED_AUC)}.", "lead"),
        [
            Chart(
                f"Concentrated ROC, magnification {m.MAGNIFICATION:g}",
                figures.concentrated(m.roc_curve(study.counts)),
                360,
            )
        ],
    ]
    return Section("Concentrated ROC", "How good is the score where false alarms must be rare?", blocks)


def remaining(study: Study, intervals: bool = False) -> Section:
    """The measures with no closed-form interval. `intervals` runs their bootstrap."""
    counts, rule, bootstrap = study.counts, study.rule, study.analysis.bootstrap
    estimates = study.recall(m.without_closed_form, counts, rule, study.cases.risk_scale, study.analysis.prevalence)
    charts, notes = [], []
    if intervals:
        found = study.recall(
            m.bootstrap_intervals, counts, rule, bootstrap, study.cases.risk_scale, study.analysis.prevalence
        )
        estimates = found.estimates
        charts.append(Chart("ROC", figures.with_pointwise_band(m.roc_curve(counts), found.roc, pr=False), 340))
        charts.append(
            Chart("Precision-recall", figures.with_pointwise_band(m.pr_curve(counts), found.pr, pr=True), 340)
        )
        note = f"Percentile intervals from {bootstrap.resamples:,} resamples of all cases, seed {bootstrap.seed}."
        notes.append(Note(f"{note} Each band holds point by point, not for the whole curve."))
    names = AREA_NAMES | {
        "auc": "AUC among answers",
        "net_benefit": "Net benefit" + words.at_stated(study.analysis.prevalence),
    }
    rows = [Row(estimate_row(names.get(key) or words.label(key), each).cells[:3]) for key, each in estimates.items()]
    question = "How sure are the PR areas, G-mean and the other measures with no formula for an interval?"
    return Section("Further measures", question, [[Grid("Further measures", HEADER[:3], rows), *charts], *notes])
