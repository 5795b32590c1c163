"""A combination's model, and what it adds to its best marker."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.study import Study
from cutline.study.rankings import was_ranked_here
from cutline.study.scores.combination import Combination, Fitted
from cutline.study.scores.formula import Term, rewritten


@dataclass(frozen=True)
class OddsRatio:
    marker: str
    per: str
    ratio: m.Estimate


@dataclass(frozen=True)
class Gain:
    """The cross-validated ROC area against that of the best single term, in its better direction and the same cases.

    Where the markers were picked, so is the best single one in each fold, and `best_auc` is cross-validated too.
    """

    auc: m.Estimate
    best_marker: str
    best_auc: m.Estimate
    auc_difference: m.Estimate
    counts: tuple[m.Counts, ...] = field(repr=False)


@dataclass(frozen=True)
class Picked:
    """The `markers` were picked among so many `tried`, and each fold picked its own: the best, or if these were picked
    `by_hand`, those at the same places in its ranking. The columns `in_doubt` could not be tried.
    """

    markers: tuple[str, ...]
    tried: int
    by_hand: bool
    in_doubt: tuple[str, ...]


@dataclass(frozen=True)
class CombinedScore:
    """`coefficients` are in the markers' own units, under ln(marker) for a logarithm and marker=value for a category.
    `gaps` counts the rows lost, by reason. `support` counts the patients in the rarer class.
    """

    name: str
    formula: str
    intercept: float
    coefficients: dict[str, float]
    floors: dict[str, float]
    odds_ratios: dict[str, OddsRatio]
    gain: Gain
    rows: int
    gaps: dict[str, int]
    support: int
    folds: int
    seed: int
    markers: tuple[str, ...]
    picked: Picked | None = None


def in_use(study: Study) -> list[str]:
    """The derived scores that are current, compared or pinned, or go into one that is."""
    analysis = study.analysis
    names = [study.score.column, *analysis.compared, *(pin.rule.column for pin in analysis.pins)]
    names += [marker for each in analysis.combinations if each.name in names for marker in each.markers]
    return [name for name in dict.fromkeys(names) if name in analysis.derived]


def combinations(study: Study) -> list[Combination]:
    return [each for name in in_use(study) if isinstance(each := study.analysis.derived[name], Combination)]


def formulas(study: Study) -> dict[str, str]:
    return {each.name: each.text for each in study.analysis.formulas if each.name in in_use(study)}


def picked(fitted: Fitted) -> Picked | None:
    return Picked(fitted.picked, fitted.tried, fitted.by_hand, fitted.in_doubt) if fitted.picked else None


def formulas_from_a_ranking(study: Study, fitted: Fitted) -> list[str]:
    """A combination's formulas of several columns that were written after a ranking. No fold can write its own."""
    formulas = (formula for formula in study.analysis.formulas if formula.name in fitted.markers)
    several = (formula.name for formula in formulas if len(formula.columns) > 1)
    return [name for name in several if was_ranked_here(study.analysis, name)]


def _gain(fitted: Fitted) -> Gain:
    sample = fitted.cases.used_sample
    areas = np.array([m.auc(m.Counts.in_sample(sample, values, False)).value for values in fitted.values.T])
    best = int(np.abs(areas - 0.5).argmax())
    if fitted.combined.single_risks is None:
        paired = m.pair_scores(
            sample, [fitted.combined.risks, fitted.values[:, best]], [False, bool(areas[best] < 0.5)]
        )
    else:
        paired = m.pair_scores(sample, [fitted.combined.risks, fitted.combined.single_risks], [False, False])
    combined, single = (m.areas(counts).auc for counts in paired.counts)
    return Gain(combined, fitted.terms[best].column, single, m.delong(paired)[0].auc_difference, paired.counts)


def _category(study: Study, column: str, level: str) -> str:
    return "(withheld)" if (column, level) in study.withheld else level


def _shown_term(study: Study, term: Term) -> Term:
    return term if term.level is None else Term(term.column, _category(study, term.column, term.level))


def combination(study: Study) -> CombinedScore:
    """An odds ratio is for a round step near the marker's standard deviation, since one unit may be tiny or huge."""
    if not (found := combinations(study)):
        raise m.InputError("No combination is in use.")
    fitted = study.fitted(found[0])
    model, coefficients, floors, ratios = fitted.combined.model, {}, {}, {}
    for place, term in enumerate(fitted.terms):
        if term.level is not None:
            name = f"{term.column}={term.level}"
            step = 1.0
            reference = _category(study, term.column, fitted.levels[term.column][0])
            per = f"{_category(study, term.column, term.level)} against {reference}"
        elif np.isnan(model.floors[place]):
            whole = not (fitted.values[:, place] % 1).any()
            step = max(m.round_step(float(model.scales[place]) / 1.5), float(whole))
            name, per = term.column, f"each {step:g} higher"
        else:
            name, step, per = f"ln({term.column})", math.log(2), "each doubling"
            floors[term.column] = float(model.floors[place])
        coefficients[name] = float(model.coefficients[place])
        odds = np.exp(step * np.array([coefficients[name], *fitted.combined.bounds[place]]))
        ratios[name] = OddsRatio(term.column, per, m.Estimate(*odds.tolist()))
    gaps = {reason: len(rows) for reason, rows in fitted.cases.left_out.items() if reason in fitted.scores.unusable}
    return CombinedScore(
        found[0].name,
        rewritten(fitted.formula, lambda term: _shown_term(study, term)),
        model.intercept,
        coefficients,
        floors,
        ratios,
        study.recall(_gain, fitted),
        len(fitted.values),
        gaps,
        fitted.combined.support,
        m.FOLDS,
        found[0].seed,
        fitted.markers,
        picked(fitted),
    )
