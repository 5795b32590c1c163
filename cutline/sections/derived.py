"""Scores that are computed from other columns."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.results import derived as results
from cutline.study import Study
from cutline.study.deriving import pickings
from cutline.words import counted, quoted, three

from .blocks import Block, Chart, Grid, Note, Row
from .cells import in_parts, with_interval
from .figures.curves import overlaid
from .view import view

EVENTS_A_WEIGHT = 10


def _verdict(found: results.CombinedScore) -> str:
    gain = found.gain
    gap, best = gain.auc_difference, f"the best single marker, “{gain.best_marker}”"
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


def _picked(study: Study, name: str) -> list[str]:
    found = pickings(study.analysis, name)
    return [
        f"{quoted(each.column for each in found)} came from a ranking of {tried:,} columns in these patients, so the "
        f"figures of “{name}” are optimistic even though cross-validated."
        for tried in sorted(each.tried for each in found)[-1:]
        if tried > len(found)
    ]


def _methods(study: Study) -> Iterator[str]:
    for each in results.combinations(study):
        logs = f" {quoted(each.logs, 50)} entered on a log scale, with a floor at half the least positive value."
        yield (
            f"“{each.name}” combined {quoted(each.markers, 50)} by logistic regression (scikit-learn), in the "
            "development cases that had them all, with the design's weights and a fixed ridge penalty (C = 1 on "
            f"standardised markers).{logs * bool(each.logs)}"
        )
        yield from _picked(study, each.name)
    yield (
        f"Development cases were scored by {m.FOLDS}-fold cross-validation (seed {results.combinations(study)[0].seed})"
        ", stratified by outcome and grouped by patient, with floors and scaling estimated within each fold; the "
        "choice of markers and of logarithms was not repeated there. Validation cases, and rows with no outcome, were "
        "scored by the final model."
    )


@view(
    "Combination",
    "Are these markers better together?",
    results.combination,
    key="combination",
    needs=lambda study: "" if results.combinations(study) else "Combine two or more markers first.",
    methods=_methods,
)
def combination(study: Study, found: results.CombinedScore) -> list[Block]:
    gain, weights = found.gain, len(found.coefficients)
    areas = [
        Row(["Combined", *in_parts(gain.auc)], marked=True),
        Row([f"{gain.best_marker} alone", *in_parts(gain.best_auc)]),
        Row(["Gain", *in_parts(gain.auc_difference)]),
    ]
    ratios = [
        Row([each.marker, each.per, with_interval(each.ratio, words.ratio)]) for each in found.odds_ratios.values()
    ]
    curves = dict(zip((found.name, gain.best_marker), map(m.roc_curve, gain.counts), strict=True))
    few = (
        f"{counted(weights, 'weight')} rest on {found.support:,} patients in the rarer class, under the usual "
        f"{EVENTS_A_WEIGHT} for each. Other patients could give quite another formula."
    )
    return [
        Note(_verdict(found), "lead"),
        *[Note(few, "caution")] * (found.support < EVENTS_A_WEIGHT * weights),
        *(Note(text, "caution") for text in _picked(study, found.name)),
        [
            Chart("ROC", lambda: overlaid(list(curves.items()), [0], False), 260),
            Grid("In the same cases", ["Score", "ROC area", "95% interval"], areas),
            Grid("With the other markers held fixed", ["Marker", "For", "Odds ratio (95% interval)"], ratios, 2),
        ],
        Note(f"{found.name} = {found.formula}"),
        _gaps(found),
        Note(
            "New patients get this formula; each development case is scored by a model that never saw that patient. "
            "If the markers were picked for doing well in these cases, the figures still flatter, and only validation "
            "can say by how much."
        ),
    ]


def _formula_methods(study: Study) -> Iterator[str]:
    for name, text in results.formulas(study).items():
        yield f"“{name}” was computed as {text}; rows where that was undefined were left out."


@view(
    "Formula",
    "How is the score computed?",
    results.formulas,
    key="formulas",
    needs=lambda study: "" if results.formulas(study) else "Type a formula first.",
    methods=_formula_methods,
)
def formulas(_: Study, found: dict[str, str]) -> list[Block]:
    return [Note(f"{name} = {text}") for name, text in found.items()]
