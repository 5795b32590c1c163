"""A combination's model, and what it adds to its best marker."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.study import Study
from cutline.study.scores.combination import Combination, CombinationFit
from cutline.study.scores.formula import FormulaTerm, rewrite_terms
from cutline.study.shown_rankings import was_ranked_here


@dataclass(frozen=True)
class OddsRatio:
    """A marker's odds ratio `per` a step, such as "each doubling", with the other markers held fixed."""

    marker: str
    per: str
    ratio: m.Estimate


@dataclass(frozen=True)
class CombinationGain:
    """The cross-validated ROC area against that of the best single term, in its better direction and the same cases.

    Where the markers were picked, so is the best single one in each fold, and `best_auc` is cross-validated too.
    """

    auc: m.Estimate
    best_marker: str
    best_auc: m.Estimate
    auc_difference: m.Estimate
    counts: tuple[m.Counts, ...] = field(repr=False)


@dataclass(frozen=True)
class MarkerPicks:
    """The `markers` of a combination that were picked among so many `tried`. The columns `in_doubt` could not be tried.

    Each fold picked its own: the best, or if these were picked `by_hand`, those at the same places in its ranking.
    """

    markers: tuple[str, ...]
    tried: int
    by_hand: bool
    in_doubt: tuple[str, ...]


@dataclass(frozen=True)
class CombinedScore:
    """A combination's final model, and how it does.

    Attributes:
        coefficients: In the markers' own units, under ln(marker) for a logarithm and marker=value for a category.
        floors: The least value that is taken of each marker that enters as a logarithm.
        gaps: How many rows were lost, by reason.
        support: How many patients are in the rarer class.
    """

    name: str
    formula: str
    intercept: float
    coefficients: dict[str, float]
    floors: dict[str, float]
    odds_ratios: dict[str, OddsRatio]
    gain: CombinationGain
    rows: int
    gaps: dict[str, int]
    support: int
    folds: int
    seed: int
    markers: tuple[str, ...]
    picked: MarkerPicks | None = None


@dataclass(frozen=True)
class _Step:
    """The rise in a term that its odds ratio is for: its `size`, in `words`, and the `key` of its coefficient."""

    key: str
    size: float
    words: str


def derived_scores_in_use(study: Study) -> list[str]:
    """The derived scores that are current, compared or pinned, or go into one that is."""
    analysis = study.analysis
    names = [study.score.column, *analysis.compared, *(pin.rule.column for pin in analysis.pins)]
    names += [recalibration.column for recalibration in analysis.recalibrations if recalibration.name in names]
    for combination in analysis.combinations:
        if combination.name in names:
            names += combination.markers
    derived = analysis.derived
    return [name for name in dict.fromkeys(names) if name in derived]


def combinations_in_use(study: Study) -> list[Combination]:
    """The combinations that are in use, with any that is the current score first."""
    by_name = {combination.name: combination for combination in study.analysis.combinations}
    return [by_name[name] for name in derived_scores_in_use(study) if name in by_name]


def formulas(study: Study) -> dict[str, str]:
    """The text of each formula that is in use, by its name."""
    names = derived_scores_in_use(study)
    return {formula.name: formula.text for formula in study.analysis.formulas if formula.name in names}


def marker_picks(fitted: CombinationFit) -> MarkerPicks | None:
    """How a combination's markers were picked; None if the same ones are in every fold."""
    if not fitted.picked:
        return None
    return MarkerPicks(markers=fitted.picked, tried=fitted.tried, by_hand=fitted.by_hand, in_doubt=fitted.in_doubt)


def formulas_from_a_ranking(study: Study, fitted: CombinationFit) -> list[str]:
    """A combination's formulas of several columns that were written after a ranking. No fold can write its own."""
    return [
        formula.name
        for formula in study.analysis.formulas
        if formula.name in fitted.markers and len(formula.columns) > 1 and was_ranked_here(study.analysis, formula.name)
    ]


def combined_score(study: Study) -> CombinedScore:
    """The model and the results of the first combination that is in use."""
    used = combinations_in_use(study)
    if not used:
        raise m.InputError("No combination is in use.")
    fitted = study.fitted(used[0])
    model = fitted.combined.model
    left_out = study.development.cases_of(used[0].name).left_out

    coefficients = {}
    floors = {}
    odds_ratios = {}
    for place, term in enumerate(fitted.terms):
        step = _step(study, fitted, place)
        coefficients[step.key] = float(model.coefficients[place])
        with_bounds = np.array([model.coefficients[place], *fitted.combined.bounds[place]])
        odds = np.exp(step.size * with_bounds)
        odds_ratios[step.key] = OddsRatio(term.column, step.words, m.Estimate(*odds.tolist()))
        if not np.isnan(model.floors[place]):
            floors[term.column] = float(model.floors[place])

    return CombinedScore(
        name=used[0].name,
        formula=rewrite_terms(fitted.formula, lambda term: _shown_term(study, term)),
        intercept=model.intercept,
        coefficients=coefficients,
        floors=floors,
        odds_ratios=odds_ratios,
        gain=study.cached(_gain, fitted),
        rows=len(fitted.values),
        gaps={reason: len(rows) for reason, rows in left_out.items() if reason in fitted.scores.unusable},
        support=fitted.combined.support,
        folds=m.FOLDS,
        seed=used[0].seed,
        markers=fitted.markers,
        picked=marker_picks(fitted),
    )


def _step(study: Study, fitted: CombinationFit, place: int) -> _Step:
    """The step for one term's odds ratio.

    For a plain number it is a round one near the marker's standard deviation, since one unit may be tiny or huge.
    """
    term = fitted.terms[place]
    model = fitted.combined.model
    if term.level is not None:
        level = _shown_category(study, term.column, term.level)
        reference = _shown_category(study, term.column, fitted.levels[term.column][0])
        return _Step(key=f"{term.column}={term.level}", size=1.0, words=f"{level} against {reference}")
    if not np.isnan(model.floors[place]):
        return _Step(key=f"ln({term.column})", size=math.log(2), words="each doubling")

    size = m.round_step(float(model.scales[place]) / 1.5)
    if m.are_whole(fitted.values[:, place]):
        size = max(size, 1.0)
    return _Step(key=term.column, size=size, words=f"each {size:g} higher")


def _gain(fitted: CombinationFit) -> CombinationGain:
    sample = fitted.cases.used_sample

    def area_of(values: m.Floats) -> float | None:
        return m.auc(m.Counts.in_sample(sample, values, False)).value

    term_areas = np.array(m.in_parallel(area_of, list(fitted.values.T), "Judging each marker alone"))
    best = int(np.abs(term_areas - 0.5).argmax())
    if fitted.combined.single_risks is None:
        single_values = fitted.values[:, best]
        single_runs_downward = bool(term_areas[best] < 0.5)
    else:
        single_values = fitted.combined.single_risks
        single_runs_downward = False

    paired = m.pair_scores(sample, [fitted.combined.risks, single_values], [False, single_runs_downward])
    combined_counts, single_counts = paired.counts
    return CombinationGain(
        auc=m.areas(combined_counts).auc,
        best_marker=fitted.terms[best].column,
        best_auc=m.areas(single_counts).auc,
        auc_difference=m.delong(paired)[0].auc_difference,
        counts=paired.counts,
    )


def _shown_category(study: Study, column: str, level: str) -> str:
    return "(withheld)" if (study.side, column, level) in study.withheld else level


def _shown_term(study: Study, term: FormulaTerm) -> FormulaTerm:
    if term.level is None:
        return term
    return FormulaTerm(term.column, _shown_category(study, term.column, term.level))
