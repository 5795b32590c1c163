"""How one rule does: the matrix, the measures and the areas."""

from collections.abc import Iterable, Mapping

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.words import Names

from .blocks import Block, Grid, Note, Row, Section
from .cautions import direction_caution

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


def estimate_row(name: str, estimate: m.Estimate, key: str = "") -> Row:
    show = words.style(key)
    return Row([name, words.maybe(estimate.value, show), words.bounds(estimate, show), words.fraction(estimate)])


def measure_rows(keys: Iterable[str], estimates: Mapping[str, m.Estimate]) -> list[Row]:
    return [estimate_row(words.label(key), estimates[key], key) for key in keys]


def matrix_grid(matrix: m.Matrix, names: Names, band: bool) -> Grid:
    zones = {
        "Positive": (matrix.tp, matrix.fp),
        **({"Equivocal": (matrix.equivocal_events, matrix.equivocal_non_events)} if band else {}),
        "Negative": (matrix.fn, matrix.tn),
        "Total": (matrix.total(m.EVENTS), matrix.total(m.NON_EVENTS)),
    }
    rows = [Row([call, f"{a:,}", f"{b:,}", f"{a + b:,}"]) for call, (a, b) in zones.items()]
    return Grid("Confusion matrix", ["Call", names.event, names.non_event, "Total"], rows)


def zones_grid(matrix: m.Matrix, band: bool) -> Grid:
    rows = []
    for zone in ("positive", "equivocal", "negative") if band else ("positive", "negative"):
        risk, ratio = (m.MEASURES[f"{kind}_{zone}"](matrix) for kind in ("risk", "lr"))
        cells = [words.with_interval(ratio, words.ratio), words.with_interval(risk), words.fraction(risk)]
        rows.append(Row([zone.capitalize(), *cells]))
    return Grid("What each call means", ["Call", "Likelihood ratio", "Observed risk", "Events"], rows)


def _band_grids(counts: m.Counts, rule: m.Rule, names: Names, estimates: Mapping[str, m.Estimate]) -> list[Grid]:
    plain = rule.plain
    banded, without = m.kuhn_measures(counts, rule), m.kuhn_measures(counts, plain)
    kuhn = [
        Row([words.label(key), *(words.maybe(side[key], words.style(key)) for side in (banded, without))])
        for key in banded
    ]
    treatments = [
        Row([treatment.capitalize(), *(words.with_interval(estimates[key]) for key in keys)])
        for treatment, keys in m.EQUIVOCAL_AS.items()
    ]
    return [
        Grid("With and without the band", ["Measure", "Band, among answers", f"Cutoff {names.calls(plain)[1]}"], kuhn),
        Grid("Over all cases, by how equivocals count", ["Counted as", "Sensitivity", "Specificity"], treatments),
    ]


def folds_grid(study: Study) -> Grid:
    rows = [
        Row(
            [
                words.label(key),
                words.maybe(found.mean, words.three),
                words.maybe(found.sd, words.three),
                str(found.folds),
            ]
        )
        for key, found in m.over_folds(study.folds(), study.rule).items()
    ]
    return Grid(f"Over the folds in “{study.analysis.fold}”", ["Measure", "Mean", "SD", "Folds"], rows)


def performance(study: Study, intervals: bool = False) -> Section:
    """`intervals` runs the bootstrap for the measures that have no closed-form interval."""
    counts, rule, names, matrix = study.counts, study.rule, study.names, study.matrix
    estimates, areas = m.measure_all(matrix), dict(vars(study.areas))
    if intervals:
        found = study.recall(
            m.bootstrap_intervals,
            counts,
            rule,
            study.analysis.bootstrap,
            study.cases.risk_scale,
            study.analysis.prevalence,
        )
        estimates |= found.estimates
        areas |= {key: found.estimates[key] for key in areas if not key.startswith("auc")}
    blocks: list[Block] = [
        Note(f"{names.rule(rule)}.", "lead"),
        Note(f"Origin of the rule: {study.stated.provenance}."),
        *filter(None, [direction_caution(study)]),
        Note(names.frequencies(matrix, study.analysis.prevalence)),
        matrix_grid(matrix, names, rule.is_band),
    ]
    if rule.is_band:
        blocks.append(Grid("Over all cases", HEADER, measure_rows(OVER_ALL, estimates)))
    title = "Among the cases that get an answer" if rule.is_band else "Measures"
    blocks += [Grid(title, HEADER, measure_rows(ANSWERED, estimates)), zones_grid(matrix, rule.is_band)]
    if rule.is_band:
        blocks += _band_grids(counts, rule, names, estimates)
    rows = [Row(estimate_row(AREA_NAMES[key], area).cells[:3]) for key, area in areas.items()]
    blocks.append(Grid("The score, over all cutoffs", HEADER[:3], rows))
    if study.analysis.fold:
        blocks.append(folds_grid(study))
    return Section("Performance", "How does the rule do in these cases?", blocks)
