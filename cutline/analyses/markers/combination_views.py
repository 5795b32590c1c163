"""The views of scores that are computed from other columns: a combination, and formulas."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import overlaid_curves
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.table_cells import in_parts, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.scores.combination import MOST_MARKERS, Combination
from cutline.words import counted, quoted, three

from .combination_numbers import (
    CombinedScore,
    MarkerPicks,
    combinations_in_use,
    combined_score,
    formulas,
    formulas_from_a_ranking,
    marker_picks,
)
from .ranking_numbers import LEAK_AREA

_EVENTS_A_WEIGHT = 10
_ROWS_KEPT_FOR_EACH_LOST = 9  # with fewer, gaps have cost over a tenth of the rows


def _answer(combined: CombinedScore) -> str:
    """Whether the combination beats its best single marker."""
    gain = combined.gain
    if (gain.auc_difference.low or 0) > 0:
        comparison = "better than"
    elif (gain.auc_difference.high or 0) < 0:
        comparison = "worse than"
    else:
        comparison = "not clearly better than"
    best = f"the best single marker, “{gain.best_marker}”"
    if combined.picked:
        best = "the best single marker, picked afresh in each round"
    return (
        f"“{combined.name}” is {comparison} {best}: a cross-validated ROC area of {words.maybe(gain.auc.value, three)} "
        f"against {words.maybe(gain.best_auc.value, three)}."
    )


def _gaps_note(combined: CombinedScore) -> Note:
    """How many rows were lost because a marker had no value."""
    lost = sum(combined.gaps.values())
    if not lost:
        return Note(f"Fitted to {counted(combined.rows, 'row')}. None was left out for a missing marker.")
    reasons = words.listed(f"{reason} in {rows:,}" for reason, rows in combined.gaps.items())
    text = (
        f"{counted(lost, 'row is', 'rows are')} left out for missing values, which leaves {combined.rows:,}: {reasons}."
    )
    return Note(text, "caution" if lost > combined.rows / _ROWS_KEPT_FOR_EACH_LOST else "plain")


def _picking_text(picks: MarkerPicks) -> str:
    """How the markers were picked, and how each fold repeated that."""
    markers = quoted(picks.markers, MOST_MARKERS)
    if picks.by_hand:
        return (
            f"A ranking of the markers was shown before the choice of {markers}. To allow for that, each round of "
            f"cross-validation ranked all {picks.tried:,} again, and took those at the same places."
        )
    return (
        f"The best {len(picks.markers)} of {picks.tried:,} markers by ROC area were {markers}. Each round of "
        "cross-validation picked its own."
    )


def _cautions(study: Study, combined: CombinedScore) -> Iterator[str]:
    weights = len(combined.coefficients)
    if combined.support < _EVENTS_A_WEIGHT * weights:
        yield (
            f"The model has {counted(weights, 'weight')} but only {combined.support:,} patients in the rarer class, "
            f"under the usual {_EVENTS_A_WEIGHT} for each. Other patients could give a very different formula."
        )
    unrepeatable = formulas_from_a_ranking(study, study.fitted(combinations_in_use(study)[0]))
    if unrepeatable:
        yield (
            f"The columns in {quoted(unrepeatable)} were chosen after a ranking was shown. Cross-validation "
            "cannot repeat that choice, so these figures are optimistic. Combine the columns themselves instead."
        )
    if not combined.picked or combined.picked.by_hand:  # the ranking has then given the cautions that follow
        return
    if combined.picked.in_doubt:
        yield f"Not tried until you answer a question under Compare > Markers: {quoted(combined.picked.in_doubt)}."
    if (combined.gain.best_auc.value or 0) >= LEAK_AREA:
        yield (
            f"Likely leak: “{combined.gain.best_marker}”. A result this good usually means that the column was "
            "recorded after the outcome was known. Choose the markers yourself, and leave it out."
        )


def _single_marker_label(combined: CombinedScore) -> str:
    return "Best single marker, picked afresh" if combined.picked else f"{combined.gain.best_marker} alone"


def _roc_chart(study: Study, combined: CombinedScore) -> Chart:
    combined_counts, single_counts = combined.gain.counts
    curves = [
        (combined.name, m.roc_curve(combined_counts)),
        (_single_marker_label(combined), m.roc_curve(single_counts)),
    ]
    return Chart("ROC", lambda: overlaid_curves(study.vocabulary, curves, [0], False), 260)


def _areas_table(combined: CombinedScore) -> Grid:
    gain = combined.gain
    rows = [
        Row(["Combined", *in_parts(gain.auc)], marked=True),
        Row([_single_marker_label(combined), *in_parts(gain.best_auc)]),
        Row(["Gain", *in_parts(gain.auc_difference)]),
    ]
    return Grid("In the same cases", ["Score", "ROC area", "95% interval"], rows)


def _odds_ratios_table(combined: CombinedScore) -> Grid:
    ratios = combined.odds_ratios.values()
    rows = [Row([odds.marker, odds.per, with_interval(odds.ratio, words.ratio)]) for odds in ratios]
    header = ["Marker", "For", words.IntervalHeading("Odds ratio")]
    return Grid("With the other markers held fixed", header, rows, 2)


def _combination_methods(study: Study) -> Iterator[Sentence]:
    used = combinations_in_use(study)
    for combination in used:
        yield from _model_methods(study, combination)
    by_patient = " and grouped by patient" if study.counts.patients < study.counts.rows else ""
    yield (
        f"Performance in the cases that it was fitted to was estimated by {m.FOLDS}-fold cross-validation (seed "
        f"{used[0].seed}), stratified by outcome{by_patient}, with every step repeated in each fold. Intervals treat "
        "those predictions as fixed. Any other cases were scored by the final model."
    )
    yield "Odds ratios have approximate Wald intervals, from the sandwich variance plus that which the penalty implies."
    yield "The AUC was compared with the best single predictor's by DeLong's paired variance", citations.DELONG, "."


def _model_methods(study: Study, combination: Combination) -> Iterator[Sentence]:
    """How one combination's markers were picked and fitted."""
    fitted = study.fitted(combination)
    weighted = "weighted " if study.counts.is_weighted else ""
    yield (
        f"“{combination.name}” combined {words.in_full(fitted.markers)} by {weighted}logistic regression, in the "
        "development cases that had them all. It had a ridge penalty",
        citations.LE_CESSIE,
        ", which was fixed and not tuned (a normal prior with SD 1 on each standardised coefficient).",
    )
    logs = [marker for marker in combination.logs if marker in fitted.markers]
    if logs:
        yield f"A logarithm was taken of {words.in_full(logs)}, with a floor at half the least positive value."
    yield "The model had no interactions, and each measurement entered linearly on its scale."
    picks = marker_picks(fitted)
    yield _picking_methods(picks) if picks else "The same predictors were used in every fold."
    if combination.best and combination.markers:
        yield f"The candidates were {words.in_full(combination.markers)}."
    unrepeatable = formulas_from_a_ranking(study, fitted)
    if unrepeatable:
        yield (
            f"The choice of the columns in {words.in_full(unrepeatable)} followed a ranking, and was not "
            "cross-validated."
        )


def _picking_methods(picks: MarkerPicks) -> str:
    if picks.by_hand:
        return (
            f"The predictors were chosen after all {picks.tried:,} candidates had been ranked by AUC. Each fold ranked "
            "them again, and took those at the same places."
        )
    return (
        f"The predictors were the best {len(picks.markers)} of {picks.tried:,} candidates by AUC. Each fold "
        "picked its own."
    )


@view(
    "combination",
    "Combination",
    "Are these markers better together?",
    combined_score,
    key="combination",
    needs=lambda study: "" if combinations_in_use(study) else "Combine two or more markers first.",
    methods=_combination_methods,
    counts=lambda study: study.result_of(combined_score).gain.counts[0],
    paragraph="score",
    sides="development",
)
def combination_view(study: Study, combined: CombinedScore) -> list[Block]:
    """The combination against its best single marker, and then its model."""
    notes = [Note(_answer(combined), "lead")]
    if combined.picked:
        too_narrow = "The intervals do not allow for the luck of the picks, so validate the result."
        notes.append(Note(f"{_picking_text(combined.picked)} {too_narrow}"))
    notes += [Note(caution, "caution") for caution in _cautions(study, combined)]
    return [
        *notes,
        [_roc_chart(study, combined), _areas_table(combined), _odds_ratios_table(combined)],
        Note(f"{combined.name} = {combined.formula}"),
        _gaps_note(combined),
        Note("The formula is for new patients. Here, each case is scored by a model fitted without that patient."),
    ]


def _formula_methods(study: Study) -> Iterator[str]:
    for name, text in formulas(study).items():
        yield f"“{name}” was computed as {text}; rows where that was undefined were left out."


@view(
    "formulas",
    "Formula",
    "How is the score computed?",
    formulas,
    key="formulas",
    needs=lambda study: "" if formulas(study) else "Type a formula first.",
    methods=_formula_methods,
    paragraph="score",
    sides="development",
)
def formulas_view(_: Study, texts: dict[str, str]) -> list[Block]:
    """Each formula that is in use, written out."""
    return [Note(f"{name} = {text}") for name, text in texts.items()]
