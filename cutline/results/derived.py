"""A combination's model, and what it adds to its best marker."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.reading.combinations import Combination, Fitted
from cutline.reading.formulas import Term, rewritten
from cutline.study import Study


@dataclass(frozen=True)
class OddsRatio:
    marker: str
    per: str
    ratio: m.Estimate


@dataclass(frozen=True)
class Gain:
    """The cross-validated ROC area against that of the best single term, in its better direction and the same cases."""

    auc: m.Estimate
    best_marker: str
    best_auc: m.Estimate
    auc_difference: m.Estimate
    counts: tuple[m.Counts, ...] = field(repr=False)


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


def _gain(fitted: Fitted) -> Gain:
    sample = fitted.cases.used_sample
    areas = np.array([m.auc(m.Counts.in_sample(sample, values, False)).value for values in fitted.values.T])
    best = int(np.abs(areas - 0.5).argmax())
    paired = m.pair(sample, [fitted.combined.risks, fitted.values[:, best]], [False, bool(areas[best] < 0.5)])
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
    )
