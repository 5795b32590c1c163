"""Scores that are computed from other columns."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import overlaid
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.table_cells import in_parts, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import counted, quoted, three

from . import combination_numbers as results
from .ranking_numbers import LEAK

EVENTS_A_WEIGHT = 10


def _verdict(found: results.CombinedScore) -> str:
    gain = found.gain
    gap, best = gain.auc_difference, f"the best single marker, “{gain.best_marker}”"
    if found.picked:
        best = "the best single marker"
    verdict = (
        "better than" if (gap.low or 0) > 0 else "worse than" if (gap.high or 0) < 0 else "not clearly better than"
    )
    return (
        f"“{found.name}” is {verdict} {best}: a cross-validated ROC area of {words.maybe(gain.auc.value, three)} "
        f"against {words.maybe(gain.best_auc.value, three)}."
    )


def _gaps(found: results.CombinedScore) -> Note:
    if not (lost := sum(found.gaps.values())):
        return Note(f"Fitted to {counted(found.rows, 'row')}. None was lost to a gap in a marker.")
    reasons = words.listed(f"{reason} in {rows:,}" for reason, rows in found.gaps.items())
    text = f"Gaps cost {counted(lost, 'row')}, which leaves {found.rows:,}: {reasons}."
    return Note(text, "caution" if lost > found.rows / 9 else "plain")


def _picking(picked: results.Picked) -> str:
    """How the markers were picked, and how each fold repeated that."""
    markers = quoted(picked.markers, 50)
    if picked.by_hand:
        return (
            f"A ranking of the markers was shown before the choice of {markers}. So each fold ranked all "
            f"{picked.tried:,} in its own training cases, and took those at the same places."
        )
    return (
        f"The best {len(picked.markers)} of {picked.tried:,} markers by ROC area were {markers}. Each fold picked its "
        "own from its training cases."
    )


def _cautions(study: Study, found: results.CombinedScore) -> Iterator[str]:
    weights = len(found.coefficients)
    if found.support < EVENTS_A_WEIGHT * weights:
        yield (
            f"{counted(weights, 'weight')} rest on {found.support:,} patients in the rarer class, under the usual "
            f"{EVENTS_A_WEIGHT} for each. Other patients could give quite another formula."
        )
    formulas = results.formulas_from_a_ranking(study, study.fitted(results.combinations(study)[0]))
    if formulas:
        yield (
            f"The columns in {quoted(formulas)} were chosen after a ranking was shown, and no fold can repeat that, so "
            "these figures are optimistic. Combine the columns themselves instead."
        )
    if not found.picked or found.picked.by_hand:
        return
    if found.picked.in_doubt:
        yield f"Not tried until its question is answered under All markers: {quoted(found.picked.in_doubt)}."
    if (found.gain.best_auc.value or 0) >= LEAK:
        yield (
            f"Likely leak: “{found.gain.best_marker}”. So perfect a result usually means that a column was recorded "
            "after the outcome. Name the markers to pick from, without it."
        )


def _methods(study: Study) -> Iterator[str]:
    combinations = results.combinations(study)
    for combination in combinations:
        fitted = study.fitted(combination)
        yield (
            f"“{combination.name}” combined {quoted(fitted.markers, 50)} by logistic regression (scikit-learn), in the "
            "development cases that had them all, with the design's weights and a fixed ridge penalty (C = 1 on "
            "standardised markers)."
        )
        logs = [marker for marker in combination.logs if marker in fitted.markers]
        if logs:
            yield f"{quoted(logs, 50)} entered on a log scale, with a floor at half the least positive value."
        picked = results.picked(fitted)
        yield _picking(picked) if picked else "The same markers were used in every fold."
        formulas = results.formulas_from_a_ranking(study, fitted)
        if formulas:
            yield f"The choice of the columns in {quoted(formulas)} followed a ranking, and was not cross-validated."
    yield (
        f"Development cases were scored by {m.FOLDS}-fold cross-validation (seed {combinations[0].seed}), stratified "
        "by outcome and grouped by patient, with floors and scaling estimated within each fold. Validation cases, and "
        "rows with no outcome, were scored by the final model."
    )


@view(
    "combination",
    "Combination",
    "Are these markers better together?",
    results.combination,
    key="combination",
    needs=lambda study: "" if results.combinations(study) else "Combine two or more markers first.",
    methods=_methods,
    paragraph="score",
)
def combination_view(study: Study, found: results.CombinedScore) -> list[Block]:
    gain = found.gain
    single = "Best single marker" if found.picked else f"{gain.best_marker} alone"
    areas = [
        Row(["Combined", *in_parts(gain.auc)], marked=True),
        Row([single, *in_parts(gain.best_auc)]),
        Row(["Gain", *in_parts(gain.auc_difference)]),
    ]
    ratios = [
        Row([each.marker, each.per, with_interval(each.ratio, words.ratio)]) for each in found.odds_ratios.values()
    ]
    curves = dict(zip((found.name, single), map(m.roc_curve, gain.counts), strict=True))
    notes = [Note(_verdict(found), "lead")]
    if found.picked:
        too_narrow = "The intervals do not allow for the luck of the picks, so validate the result."
        notes.append(Note(f"{_picking(found.picked)} {too_narrow}"))
    notes += [Note(text, "caution") for text in _cautions(study, found)]
    return [
        *notes,
        [
            Chart("ROC", lambda: overlaid(list(curves.items()), [0], False), 260),
            Grid("In the same cases", ["Score", "ROC area", "95% interval"], areas),
            Grid("With the other markers held fixed", ["Marker", "For", "Odds ratio (95% interval)"], ratios, 2),
        ],
        Note(f"{found.name} = {found.formula}"),
        _gaps(found),
        Note("New patients get this formula; each development case is scored by a model that never saw that patient."),
    ]


def _formula_methods(study: Study) -> Iterator[str]:
    for name, text in results.formulas(study).items():
        yield f"“{name}” was computed as {text}; rows where that was undefined were left out."


@view(
    "formulas",
    "Formula",
    "How is the score computed?",
    results.formulas,
    key="formulas",
    needs=lambda study: "" if results.formulas(study) else "Type a formula first.",
    methods=_formula_methods,
    paragraph="score",
)
def formulas_view(_: Study, found: dict[str, str]) -> list[Block]:
    return [Note(f"{name} = {text}") for name, text in found.items()]
