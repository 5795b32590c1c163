"""How one rule does: the matrix, the measures and the areas."""

from collections.abc import Iterable

from cutline import metrics as m
from cutline import words
from cutline.results import performance as results
from cutline.study import Study
from cutline.words import Names

from .blocks import Block, Grid, Note, Row
from .cautions import direction_caution
from .cells import Number, count, in_parts, number, with_interval
from .view import view

ANSWERED = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "kappa", "f1", "mcc", "g_mean")
OVER_ALL = ("rule_out_sensitivity", "rule_in_specificity", "reportable", "reportable_events", "reportable_non_events")
HEADER = ("Measure", "Value", "95% interval", "Cases")
AREA_NAMES = {
    "auc": "ROC area (AUC)",
    "auc_delong": "ROC area, with DeLong's plain interval",
    "average_precision": "Average precision",
    "pr_area": "PR area, exact integral",
    "relative_pr_area": "Relative PR area, (AP − prevalence) / (1 − prevalence)",
}


def _measures_grid(title: str, keys: Iterable[str], measures: results.Estimates) -> Grid:
    rows = [
        Row([words.label(key), *in_parts(measures[key], words.style(key)), Number(measures[key], part="fraction")])
        for key in keys
    ]
    return Grid(title, HEADER, rows)


def matrix_grid(matrix: m.Matrix, names: Names, band: bool, title: str = "Confusion matrix") -> Grid:
    zones = {
        "Positive": (matrix.tp, matrix.fp),
        **({"Equivocal": (matrix.equivocal_events, matrix.equivocal_non_events)} if band else {}),
        "Negative": (matrix.fn, matrix.tn),
        "Total": (matrix.total(m.EVENTS), matrix.total(m.NON_EVENTS)),
    }
    rows = [Row([call, *map(count, (a, b, a + b))]) for call, (a, b) in zones.items()]
    return Grid(title, ["Call", names.event, names.non_event, "Total"], rows)


def zones_grid(measures: results.Estimates, band: bool, title: str = "What each call means") -> Grid:
    rows = []
    for zone in ("positive", "equivocal", "negative") if band else ("positive", "negative"):
        risk, ratio = measures[f"risk_{zone}"], with_interval(measures[f"lr_{zone}"], words.ratio)
        rows.append(Row([zone.capitalize(), ratio, with_interval(risk), Number(risk, part="fraction")]))
    return Grid(title, ["Call", "Likelihood ratio", "Observed risk", "Events"], rows)


@view("Performance", "How does the rule do in these cases?", results.performance)
def performance(study: Study, found: results.Performance) -> list[Block]:
    rule, names, measures = study.rule, study.names, found.measures
    blocks: list[Block] = [
        Note(f"{found.rule.text}.", "lead"),
        Note(f"Origin of the rule: {found.rule.origin}."),
        *filter(None, [direction_caution(study)]),
        Note(names.frequencies(found.counts, study.analysis.prevalence)),
        matrix_grid(found.counts, names, rule.is_band),
        *[_measures_grid("Over all cases", OVER_ALL, measures)] * rule.is_band,
        _measures_grid("Among the cases that get an answer" if rule.is_band else "Measures", ANSWERED, measures),
        zones_grid(measures, rule.is_band),
    ]
    if found.without_band:
        kuhn = [
            Row([words.label(key), *(number(value, words.style(key)) for value in (measures[key].value, without))])
            for key, without in found.without_band.items()
        ]
        treatments = [
            Row([treatment.capitalize(), *map(with_interval, pair.values())])
            for treatment, pair in found.equivocal_as.items()
        ]
        header = ["Measure", "Band, among answers", f"Cutoff {names.calls(rule.plain)[1]}"]
        blocks += [
            Grid("With and without the band", header, kuhn),
            Grid("Over all cases, by how equivocals count", ["Counted as", "Sensitivity", "Specificity"], treatments),
        ]
    areas = [Row([AREA_NAMES[key], *in_parts(area)]) for key, area in found.curve.items()]
    return [*blocks, Grid("The score, over all cutoffs", HEADER[:3], areas)]


@view(
    "Folds",
    "How much do the measures vary between cross-validation folds?",
    results.folds,
    key="folds",
    needs=lambda study: "" if study.analysis.fold else "Name the column of folds.",
    methods=lambda study: [
        f"Means and standard deviations are over the {len(study.folds())} folds in “{study.analysis.fold}”."
    ],
)
def folds(study: Study, found: dict[str, m.FoldSummary]) -> list[Block]:
    rows = [
        Row([words.label(key), number(each.mean, words.three), number(each.sd, words.three), count(each.folds)])
        for key, each in found.items()
    ]
    return [Grid(f"Over the folds in “{study.analysis.fold}”", ["Measure", "Mean", "SD", "Folds"], rows)]
