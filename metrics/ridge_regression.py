"""Several markers to one probability: ridge logistic regression, with cross-validated values for its own rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Flags, Floats, Ints
from .calibration.logistic import expit
from .designs.folds import deal_folds, draw_lots
from .designs.sample import Sample
from .errors import InputError
from .measures.estimate import Z
from .progress import in_steps, report_progress
from .search.marker_pool import Pool, Terms, strongest_first
from .search.reranking import Reranking

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression

FOLDS = 10
_FITTING = "Fitting the combination"


@dataclass(frozen=True, eq=False)
class Model:
    """The log-odds are linear in the terms, in their own units. A term with a floor enters as ln(max(term, floor));
    for the others it is NaN. `scales` are the units in which each coefficient was penalised.

    Every number is rounded as it is printed, so that the printed formula is the model.
    """

    intercept: float
    coefficients: Floats
    floors: Floats
    scales: Floats

    def risks(self, terms: Floats) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):
            return expit(_prepared(terms, self.floors) @ self.coefficients + self.intercept)


@dataclass(frozen=True, eq=False, repr=False)
class Combined:
    """`risks` come from models that never saw the row's patient. `bounds` are the coefficients' 95% intervals.
    `support` counts the patients in the rarer class.

    Where the markers were picked from a `pool`, each of those models picked its own, and `single_risks` come from the
    best one of each model's terms alone.
    """

    model: Model
    risks: Floats
    bounds: Floats
    support: int
    terms: Terms
    pool: Pool | None = None
    single_risks: Floats | None = None


def _prepared(terms: Floats, floors: Floats) -> Floats:
    logged, prepared = ~np.isnan(floors), terms.copy("F")
    prepared[:, logged] = np.log(np.maximum(terms[:, logged], floors[logged]))
    return prepared


def _rows(terms: Floats, rows: Flags) -> Floats:
    """With each column in one piece, since most sums run down the columns."""
    return terms.T.compress(rows, axis=1).T


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.6g}") for value in values])


def _weights(sample: Sample, prevalence: float) -> Floats:
    """They add up to the effective number of patients, which sets the penalty's strength. Every fold is given the
    one prevalence: a fold that took more than its share of events would else get lower risks, and fall below chance.
    """
    weights = sample.weights / sample.weights.sum()
    own = weights[sample.event].sum()
    units = weights if sample.patients is None else np.bincount(sample.patients, weights)
    return np.asarray(
        weights * np.where(sample.event, prevalence / own, (1 - prevalence) / (1 - own)) / (units @ units)
    )


def _fit(
    sample: Sample, terms: Floats, logged: Flags, indicators: Flags, prevalence: float, fit: "LogisticRegression"
) -> Model:
    least = terms.min(axis=0, where=terms > 0, initial=np.inf)
    floors = _rounded(np.where(logged, np.where(least < np.inf, least / 2, 1), np.nan))
    prepared, weights = _prepared(terms, floors), _weights(sample, prevalence)
    means, varies = weights @ prepared / weights.sum(), np.ptp(_rows(prepared, weights > 0), axis=0) > 0
    prepared -= means
    spreads = np.sqrt(weights @ prepared**2 / weights.sum())
    scales = np.where(indicators | ~varies, 0.5, spreads)
    fit.fit(prepared * (varies / scales), sample.event, sample_weight=weights)
    coefficients = _rounded(fit.coef_[0].round(10) / scales)
    return Model(round(float(fit.intercept_[0] - coefficients @ means), 6), coefficients, floors, scales)


def _regression() -> "LogisticRegression":
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=1.0, solver="newton-cholesky", tol=1e-10, warm_start=True)


def refitted_risks(training: Sample, rows: Flags | slice, terms: Terms, prevalence: float) -> Floats:
    """Every row's risk, by a new model of these terms in the `training` sample, which holds these `rows`."""
    model = _fit(training, terms.values[rows], terms.logged, terms.indicators, prevalence, _regression())
    return model.risks(terms.values)


def _training(sample: Sample, rows: Flags) -> Sample:
    training = sample.take(rows)
    if not (training.weights[training.event].any() and training.weights[~training.event].any()):
        raise InputError("Too few patients have a known outcome to cross-validate a combination.")
    return training


def _picked_in_each_fold(
    sample: Sample, final: Terms, pool: Pool, folds: Ints, prevalence: float
) -> tuple[Floats, Floats]:
    """Cross-validated risks with the picking repeated: of the combination, and of its best single term."""
    risks = np.empty(len(folds))
    single_risks = np.empty(len(folds))
    training_rows = folds != np.unique(folds)[:, None]
    picks = pool.picks(Reranking(sample, pool.values, None)(sample.weights * training_rows))
    for fold in in_steps(range(len(picks)), _FITTING):
        rows = training_rows[fold]
        training = _training(sample, rows)
        terms = pool.terms(final, picks[fold], rows)
        risks[~rows] = refitted_risks(training, rows, terms, prevalence)[~rows]

        areas = Reranking(training, terms.values[rows].T, None)(training.weights[None])
        best = terms.take(strongest_first(areas[:, 0])[:1])
        single_risks[~rows] = refitted_risks(training, rows, best, prevalence)[~rows]
    return risks, single_risks


def _bounds(sample: Sample, terms: Floats, model: Model, prevalence: float) -> Floats:
    """The design's sandwich variance, plus that of the penalty read as a normal prior."""
    prepared, risks, weights = _prepared(terms, model.floors), model.risks(terms), _weights(sample, prevalence)
    design = np.c_[np.ones(len(terms)), (prepared - np.average(prepared, axis=0, weights=weights)) / model.scales]
    penalty = np.diag([1e-9, *[1.0] * terms.shape[1]])
    inverse = np.linalg.inv((design.T * (weights * risks * (1 - risks))) @ design + penalty)
    influences = design @ inverse[:, 1:] * (sample.event - risks)[:, None] * (weights.sum() / sample.weights.sum())
    influences -= np.average(influences, axis=0, weights=weights)
    variances = np.array([sample.variance(each) for each in influences.T]) + np.diag(inverse @ penalty @ inverse)[1:]
    if sample.patients is None:  # with few events the sandwich runs low
        variances = np.maximum(variances, np.diag(inverse)[1:])
    return np.asarray(model.coefficients[:, None] + np.outer(np.sqrt(variances) / model.scales, [-Z, Z]))


def _support(sample: Sample, terms: int) -> int:
    who = np.arange(len(sample.event)) if sample.patients is None else sample.patients
    classes = (who[rows & (sample.weights > 0)] for rows in (sample.event, ~sample.event))
    events, others = (int(np.count_nonzero(np.bincount(each))) for each in classes)
    if (support := min(events, others)) >= max(FOLDS, terms):
        return support
    found = f"Of the patients who have all these markers, only {support} {'had' if events <= others else 'lacked'}"
    if support < FOLDS:
        raise InputError(f"{found} the event. Combining markers takes at least {FOLDS}; with fewer it fits only noise.")
    raise InputError(f"{found} the event, which is too few to estimate {terms} weights. Combine fewer markers.")


def combine(
    sample: Sample, terms: Floats, logged: Flags, indicators: Flags, seed: int = 1, pool: Pool | None = None
) -> Combined:
    """`terms` has a row for each of the sample's. Floors, centres, scales and losses are estimated within each fold,
    and so is the picking of the markers from any `pool`.
    """
    if sample.repeats is not None:
        raise InputError("Combining markers needs a row for each case, and a count table has none.")
    if np.abs(terms).max() > 1e100:
        raise InputError("A marker has values too large to combine. Check its units and its missing codes.")
    report_progress(0.0, _FITTING)
    support, prevalence = _support(sample, terms.shape[1]), float(np.average(sample.event, weights=sample.weights))
    kinds = np.where(sample.weights > 0, sample.event, 2)
    folds, risks = deal_folds(kinds, sample.patients, draw_lots(len(kinds), seed), FOLDS), np.empty(len(kinds))
    fit = _regression()
    final = Terms(terms, logged, indicators)
    terms = np.asfortranarray(terms)
    report_progress()
    model = _fit(sample, terms, logged, indicators, prevalence, fit)  # each fold starts here, and has one optimum
    bounds = _bounds(sample, terms, model, prevalence)
    if pool:
        risks, single_risks = _picked_in_each_fold(sample, final, pool, folds, prevalence)
        return Combined(model, risks, bounds, support, final, pool, single_risks)
    for fold in in_steps(np.unique(folds), _FITTING):
        out = folds == fold
        rest = _training(sample, ~out)
        risks[out] = _fit(rest, _rows(terms, ~out), logged, indicators, prevalence, fit).risks(_rows(terms, out))
    report_progress()
    return Combined(model, risks, bounds, support, final)
