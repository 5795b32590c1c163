"""How one rule does: the matrix, the measures and the areas."""

from collections.abc import Iterable
from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.data.cautions import direction_caution
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.live_cells import Cells, follow
from cutline.document.table_cells import Number, count, in_parts, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import Names

from . import performance_numbers as results
from .tier_tables import OUTER, doubts, tier_sentence, tiers_grid

OVER_ALL = tuple(m.OVER_ALL_CASES)
HEADER = ("Measure", "Value", "95% interval", "Cases")
AREA_NAMES = {
    "auc": "ROC area (AUC)",
    "auc_delong": "ROC area, with DeLong's plain interval",
    "average_precision": "Average precision",
    "pr_area": "PR area, exact integral",
    "relative_pr_area": "Relative PR area, (AP − prevalence) / (1 − prevalence)",
}


def measured(study: Study | None, key: str, measures: results.Estimates, counts: m.Counts | None = None) -> Number:
    """A measure with its interval. With a study, it follows a drag."""
    found = with_interval(measures[key], words.style(key))
    return found.following(follow(study, m.MEASURES[key], counts)) if study else found


def tallied(study: Study | None, matrix: m.Matrix, cells: tuple[str, ...], counts: m.Counts | None = None) -> Number:
    """The sum of some cells. With a study, it follows a drag."""
    found = count(matrix.total(cells))
    return found.following(follow(study, Cells(cells), counts), cells[0] * (len(cells) == 1)) if study else found


def _measures_grid(study: Study, title: str, keys: Iterable[str], measures: results.Estimates) -> Grid:
    rows = []
    for key in keys:
        found, live = measures[key], follow(study, m.MEASURES[key])
        rows.append(
            Row(
                [
                    words.label(key),
                    *in_parts(found, words.style(key), live),
                    Number(found, part="fraction", follow=live),
                ]
            )
        )
    return Grid(title, [*HEADER[:3], HEADER[3] + study.cases.weighted_suffix], rows)


def matrix_grid(study: Study | None, matrix: m.Matrix, names: Names, band: bool, title: str) -> Grid:
    zones = {
        call: ((event,), (non_event,))
        for call, event, non_event in zip(("Positive", "Equivocal", "Negative"), m.EVENTS, m.NON_EVENTS, strict=True)
        if band or call != "Equivocal"
    }
    rows = [
        Row([call, *(tallied(study, matrix, cells) for cells in (a, b, a + b))])
        for call, (a, b) in {**zones, "Total": (m.EVENTS, m.NON_EVENTS)}.items()
    ]
    return Grid(title, ["Call", names.event, names.non_event, "Total"], rows)


def zones_grid(
    study: Study | None, measures: results.Estimates, band: bool, weighted: str, title: str = "What each call means"
) -> Grid:
    rows = []
    for zone in ("positive", "equivocal", "negative") if band else ("positive", "negative"):
        ratio, risk = (measured(study, f"{kind}_{zone}", measures) for kind in ("lr", "risk"))
        rows.append(Row([zone.capitalize(), ratio, risk, replace(risk, part="fraction", aside=None)]))
    return Grid(title, ["Call", "Likelihood ratio", "Observed risk", "Events" + weighted], rows)


@view(
    "rule",
    "Rule",
    "What does the rule do to patients?",
    results.performance,
    outputs=("evaluate",),
    is_headline=True,
    of_development=False,
)
def rule_view(study: Study, found: results.Performance) -> list[Block]:
    return [
        Note(f"{found.rule.text}.", "lead"),
        Note(f"Origin of the rule: {found.rule.origin}."),
        *filter(None, [direction_caution(study)]),
        Note(
            tier_sentence(study, found.tiers)
            if found.tiers
            else study.names.frequencies(found.counts, study.analysis.prevalence)
        ),
    ]


@view(
    "performance",
    "Performance",
    "How does the rule do in these cases?",
    results.performance,
    at_rule=True,
    is_headline=True,
)
def performance_view(study: Study, found: results.Performance) -> list[Block]:
    band, measures = study.has_equivocal, found.measures
    areas = [Row([AREA_NAMES[key], *in_parts(area)]) for key, area in found.curve.items()]
    subject = f"{study.names.score} alone" if study.rule.columns else "The score"
    overall = Grid(f"{subject}, over all cutoffs", HEADER[:3], areas)
    if found.tiers:
        outer = [Row([label, measured(study, key, measures)]) for key, label in OUTER.items()]
        tiers = tiers_grid(study, found.tiers, "Tiers, with 95% intervals")
        return [tiers, doubts(study, found.tiers), Grid("At the outer cutoffs", HEADER[:2], outer), overall]
    blocks: list[Block] = [
        matrix_grid(study, found.counts, study.names, band, "Confusion matrix" + study.cases.weighted_suffix),
        *[_measures_grid(study, "Over all cases", OVER_ALL, measures)] * band,
        _measures_grid(study, "Among the cases that get an answer" if band else "Measures", m.AMONG_ANSWERS, measures),
        zones_grid(study, measures, band, study.cases.weighted_suffix),
    ]
    if band:
        rows = [
            Row([way.capitalize(), *(measured(study, key, measures) for key in keys)])
            for way, keys in m.EQUIVOCAL_AS.items()
        ]
        blocks.append(
            Grid("Over all cases, by how equivocals count", ["Counted as", "Sensitivity", "Specificity"], rows)
        )
    return [*blocks, overall]


@view(
    "without_band",
    "The band",
    "What does the band change, against one cutoff at its middle?",
    results.performance,
    at_rule=True,
    needs=lambda study: "" if results.is_lone_band(study.rule) else "This is for a band.",
)
def without_band_view(study: Study, found: results.Performance) -> list[Block]:
    rows = [
        Row([words.label(key), *(number(value, words.style(key)) for value in (found.measures[key].value, without))])
        for key, without in (found.without_band or {}).items()
    ]
    header = ["Measure", "Band, among answers", f"Cutoff {study.names.calls(study.rule.thresholds.middle_cutoff)[1]}"]
    return [Grid("With and without the band", header, rows)]


@view(
    "folds",
    "Folds",
    "How much do the measures vary between cross-validation folds?",
    results.folds,
    key="folds",
    at_rule=True,
    needs=lambda study: "" if study.analysis.fold else "Name the column of folds.",
    methods=lambda study: [
        f"Means and standard deviations are over the {len(study.folds())} folds in “{study.analysis.fold}”."
    ],
)
def folds_view(study: Study, found: dict[str, m.FoldSummary]) -> list[Block]:
    rows = [
        Row([words.label(key), number(each.mean, words.three), number(each.sd, words.three), count(each.folds)])
        for key, each in found.items()
    ]
    return [Grid(f"Over the folds in “{study.analysis.fold}”", ["Measure", "Mean", "SD", "Folds"], rows)]
