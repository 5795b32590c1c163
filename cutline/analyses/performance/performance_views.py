"""How one rule does, in sentences and tables: the matrix, the measures and the areas."""

from collections.abc import Iterable
from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.data.cautions import direction_caution
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.live_cells import CellSum, follow
from cutline.document.measure_columns import kuhn_heading
from cutline.document.table_cells import Number, count, in_parts, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import Names

from .performance_numbers import Estimates, Performance, is_lone_band, over_folds, performance
from .tier_tables import neighbours_note, outer_cutoffs_note, tier_sentence, tiers_grid

ESTIMATE_HEADER = ("Measure", "Value", "95% interval")
AREA_NAMES = {
    "auc": "ROC area (AUC)",
    "auc_delong": "ROC area, with DeLong's plain interval",
    "average_precision": "Average precision",
    "pr_area": "PR area, exact integral",
    "relative_pr_area": "Relative PR area, (AP − prevalence) / (1 − prevalence)",
}


def measure_cell(study: Study | None, key: str, measures: Estimates, counts: m.Counts | None = None) -> Number:
    """A cell with a measure and its interval.

    It follows a drag unless `study` is None: in `counts` if those are given, and else in the study's counts.
    """
    cell = with_interval(measures[key], words.style(key))
    if not study:
        return cell
    return cell.following(follow(study, m.MEASURES[key], counts))


def cell_sum(study: Study | None, matrix: m.Matrix, cells: tuple[str, ...], counts: m.Counts | None = None) -> Number:
    """A table's cell with the sum of some of a matrix's cells. It follows a drag as in `measure_cell`.

    Where that is just one of the matrix's cells, it carries that cell's name, by which a page finds the count.
    """
    total = count(matrix.total(cells))
    if not study:
        return total
    lone_cell = cells[0] if len(cells) == 1 else ""
    return total.following(follow(study, CellSum(cells), counts), cell=lone_cell)


def _matrix_rows(has_middle: bool) -> list[m.Zone]:
    """The calls that a matrix shows, from positive to negative."""
    return [zone for zone in reversed(m.CALL_ZONES) if has_middle or zone.call != m.EQUIVOCAL]


def matrix_grid(study: Study | None, matrix: m.Matrix, names: Names, has_middle: bool, title: str) -> Grid:
    """The confusion matrix, with its totals. With a study, it follows a drag."""

    def row(heading: str, events: tuple[str, ...], non_events: tuple[str, ...]) -> Row:
        return Row([heading, *(cell_sum(study, matrix, cells) for cells in (events, non_events, events + non_events))])

    rows = []
    for zone in _matrix_rows(has_middle):
        event_cell, non_event_cell = zone.cells
        rows.append(row(words.zone_heading(zone), (event_cell,), (non_event_cell,)))
    rows.append(row("Total", m.EVENTS, m.NON_EVENTS))
    return Grid(title, ["Call", names.event, names.non_event, "Total"], rows)


def calls_grid(
    study: Study | None, measures: Estimates, has_middle: bool, weighted_suffix: str, title_suffix: str = ""
) -> Grid:
    """Each call's likelihood ratio and observed risk. With a study, they follow a drag."""
    rows = []
    for zone in _matrix_rows(has_middle):
        ratio = measure_cell(study, f"lr_{zone.name}", measures)
        risk = measure_cell(study, f"risk_{zone.name}", measures)
        events = replace(risk, part="fraction", aside=None)  # the same risk, as its events over its cases
        rows.append(Row([words.zone_heading(zone), ratio, risk, events]))
    header = ["Call", "Likelihood ratio", "Observed risk", "Events" + weighted_suffix]
    return Grid("What each call means" + title_suffix, header, rows)


def _measures_grid(study: Study, title: str, keys: Iterable[str], measures: Estimates) -> Grid:
    """A row for each of these measures, with its value, its interval and the cases behind it."""
    rows = []
    for key in study.vocabulary.offered(keys):
        live = follow(study, m.MEASURES[key])
        value, interval = in_parts(measures[key], words.style(key), live)
        cases = Number(measures[key], part="fraction", follow=live)
        rows.append(Row([study.vocabulary.heading(key), value, interval, cases]))
    return Grid(title, [*ESTIMATE_HEADER, "Cases" + study.cases.weighted_suffix], rows)


def equivocal_treatments(vocabulary: words.Vocabulary) -> dict[str, tuple[str, str]]:
    """The keys of the sensitivity and the specificity over all cases, by the word for what an equivocal counts as."""
    treatments = dict(m.EQUIVOCAL_AS)
    treatments[vocabulary.phrases.wrong] = treatments.pop("wrong")
    return treatments


def _equivocal_as_grid(study: Study, measures: Estimates) -> Grid:
    """The sensitivity and specificity over all cases, under each way of counting an equivocal result."""
    rows = []
    for treatment, keys in equivocal_treatments(study.vocabulary).items():
        rows.append(Row([treatment.capitalize(), *(measure_cell(study, key, measures) for key in keys)]))
    header = [
        "Counted as",
        *(study.vocabulary.label(key, qualifier=", so counted") for key in ("sensitivity", "specificity")),
    ]
    return Grid("Over all cases, by how equivocals count", header, rows)


def _areas_grid(study: Study, result: Performance) -> Grid:
    subject = f"{study.names.score} alone" if study.rule.columns else "The score"
    rows = [Row([AREA_NAMES[key], *in_parts(result.curve[key])]) for key in study.vocabulary.offered(result.curve)]
    rows.insert(
        1,
        Row(
            [
                "p against chance (ROC area 0.5)",
                number(result.p, words.p_value),
                Number(m.Estimate(result.p), part="interval"),
            ]
        ),
    )
    return Grid(f"{subject}, over all cutoffs", ESTIMATE_HEADER, rows)


def _tier_blocks(study: Study, tiers: list[m.Tier], measures: Estimates) -> list[Block]:
    outer = [
        Row([study.vocabulary.heading(key), measure_cell(study, key, measures)])
        for key in m.headline_measures(has_middle=True)
    ]
    return [
        tiers_grid(study, tiers, "Tiers, with 95% intervals"),
        neighbours_note(study, tiers),
        Grid("At the outer cutoffs", ["Measure", "Value"], outer),
        outer_cutoffs_note(study.vocabulary),
    ]


def _call_blocks(study: Study, result: Performance) -> list[Block]:
    """The tables for a rule that calls each case positive, negative or perhaps equivocal."""
    measures = result.measures
    weighted = study.cases.weighted_suffix
    matrix = matrix_grid(
        study, result.counts, study.names, study.has_equivocal, study.vocabulary.phrases.matrix + weighted
    )
    calls = [calls_grid(study, measures, study.has_equivocal, weighted)] if study.vocabulary.offers("lr") else []
    if not study.has_equivocal:
        return [matrix, _measures_grid(study, "Measures", m.AMONG_ANSWERS, measures), *calls]
    return [
        matrix,
        _measures_grid(study, "Over all cases", m.OVER_ALL_CASES, measures),
        _measures_grid(study, "Among the cases that get an answer", m.AMONG_ANSWERS, measures),
        *calls,
        _equivocal_as_grid(study, measures),
    ]


def rule_notes(study: Study, result: Performance) -> list[Note]:
    """What follows the statement of a rule: where it came from and, but for an alert, what it does to patients."""
    notes = [Note(f"Origin of the rule: {result.rule.origin}.")]
    caution = direction_caution(study)
    if caution:
        notes.append(caution)
    if study.alerts:
        return notes
    if result.tiers:
        notes.append(Note(tier_sentence(study, result.tiers)))
    else:
        notes.append(Note(study.names.frequencies(result.counts, study.analysis.prevalence, study.vocabulary)))
    return notes


@view(
    "rule",
    "Rule",
    "What does the rule do to patients?",
    performance,
    outputs=("evaluate",),
    is_headline=True,
    sides="development",
)
def rule_view(study: Study, result: Performance) -> list[Block]:
    """The rule, its origin and its effect, in sentences."""
    return [Note(f"{result.rule.text}.", "lead"), *rule_notes(study, result)]


@view("performance", "Performance", "How does the rule do in these cases?", performance, at_rule=True, is_headline=True)
def performance_view(study: Study, result: Performance) -> list[Block]:
    """The rule's tables, and then the score's areas."""
    blocks = _tier_blocks(study, result.tiers, result.measures) if result.tiers else _call_blocks(study, result)
    return [*blocks, _areas_grid(study, result)]


@view(
    "without_band",
    "The band",
    "What does the band change, against one cutoff at its middle?",
    performance,
    at_rule=True,
    needs=lambda study: "" if is_lone_band(study.rule) else "This is for a band.",
)
def without_band_view(study: Study, result: Performance) -> list[Block]:
    """The measures in `metrics.KUHN_MEASURES` under the band, beside those under one cutoff at its middle."""
    assert result.without_band
    rows = []
    for key, without_band in result.without_band.items():
        style = words.style(key)
        rows.append(
            Row(
                [
                    kuhn_heading(study.vocabulary, key),
                    number(result.measures[key].value, style),
                    number(without_band, style),
                ]
            )
        )
    _, positive = study.names.calls(study.rule.thresholds.middle_cutoff)
    return [Grid("With and without the band", ["Measure", "Band, among answers", f"Cutoff {positive}"], rows)]


@view(
    "folds",
    "Folds",
    "How much do the measures vary between cross-validation folds?",
    over_folds,
    key="folds",
    at_rule=True,
    needs=lambda study: "" if study.analysis.fold else "Name the column of folds.",
    methods=lambda study: [
        f"Means and standard deviations are over the {len(study.folds())} folds in “{study.analysis.fold}”."
    ],
    sides="development",
)
def folds_view(study: Study, summaries: dict[str, m.FoldSummary]) -> list[Block]:
    """Each measure's mean and SD over the folds."""
    rows = []
    for key, summary in summaries.items():
        heading = kuhn_heading(study.vocabulary, key) if study.has_equivocal else study.vocabulary.heading(key)
        mean = number(summary.mean, words.three)
        sd = number(summary.sd, words.three)
        rows.append(Row([heading, mean, sd, count(summary.folds)]))
    return [Grid(f"Over the folds in “{study.analysis.fold}”", ["Measure", "Mean", "SD", "Folds"], rows)]
