"""Several markers to one probability: ridge logistic regression, with cross-validated risks for its own rows.

An array of `values` has the shape (rows, terms).
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats, Ints
from .calibration.logistic import expit, fit_logistic
from .designs.folds import deal_folds, draw_lots
from .designs.sample import Sample
from .errors import InputError
from .measures.estimate import Z
from .progress import in_parallel, in_steps, report_progress
from .search.marker_pool import MarkerPool, ModelTerms, strongest_first
from .search.reranking import Reranking, areas_in_sample

FOLDS = 10

_FITTING = "Fitting the combination"
_TOLERANCE = 1e-10  # saved analyses hold a digest of the model, so neither this nor the first guess may change
_LARGEST_VALUE = 1e100
_INDICATOR_SCALE = 0.5  # the SD of a 0 or 1 that is each half the time
_INTERCEPT_PENALTY = 1e-9  # next to none, but keeps the information matrix invertible
_NO_CLASS = 2  # rows that weigh nothing are dealt to the folds apart from the events (1) and the non-events (0)


@dataclass(frozen=True, eq=False)
class LogisticModel:
    """A model whose log-odds are linear in some terms. Each array has one value for each term.

    coefficients: in the terms' own units.
    floors: a term with a floor enters as ln(max(term, floor)). For the other terms it is NaN.
    scales: the unit in which each coefficient was penalised.

    Every number is rounded as it is printed, so that the printed formula is the model.
    """

    intercept: float
    coefficients: Floats
    floors: Floats
    scales: Floats

    def risks(self, values: Floats) -> Floats:
        """Each row's probability of the event."""
        log_odds = np.full(len(values), self.intercept)
        with np.errstate(invalid="ignore", over="ignore"):
            for term, floor, coefficient in zip(values.T, self.floors, self.coefficients, strict=True):
                log_odds += coefficient * _term_in_model(term, floor)
        return expit(log_odds)


@dataclass(frozen=True, eq=False, repr=False)
class CombinedMarkers:
    """A `model` of some `terms` that was fitted on all the rows, with what cross-validation shows of it.

    risks: each row's risk, by a model that never saw the row's patient.
    bounds: each coefficient's 95% interval, in the shape (terms, 2).
    support: the number of patients in the rarer class.
    pool: where the markers were picked, those that they were picked from. Each fold's model then picked its own.
    single_risks: with a pool, each row's risk by the best one of its fold's terms alone.
    """

    model: LogisticModel
    risks: Floats
    bounds: Floats
    support: int
    terms: ModelTerms
    pool: MarkerPool | None = None
    single_risks: Floats | None = None


def combine(
    sample: Sample, values: Floats, logged: Flags, indicators: Flags, seed: int = 1, pool: MarkerPool | None = None
) -> CombinedMarkers:
    """Fit a model of some terms in a sample, and cross-validate it. The arrays are those of `ModelTerms`.

    Floors, centres, scales and losses are estimated within each fold, and so is the picking of markers from any `pool`.
    """
    if sample.repeats is not None:
        raise InputError("Combining markers needs a row for each case, and a count table has none.")
    if max(values.max(), -values.min()) > _LARGEST_VALUE:
        raise InputError("A marker has values too large to combine. Check its units and its missing codes.")
    report_progress(0.0, _FITTING)
    support = _checked_support(sample, term_count=values.shape[1])
    prevalence = float(np.average(sample.event, weights=sample.weights))
    classes = np.where(sample.weights > 0, sample.event, _NO_CLASS)
    folds = deal_folds(classes, sample.patients, draw_lots(len(classes), seed), FOLDS)

    terms = ModelTerms(values, logged, indicators)
    by_column = replace(terms, values=np.asfortranarray(values))
    model = _fit(sample, by_column, prevalence)
    bounds = _coefficient_bounds(sample, by_column, model, prevalence)
    single_risks = None
    if pool:
        risks, single_risks = _risks_with_repicking(sample, terms, pool, folds, prevalence)
    else:
        risks = _cross_validated_risks(sample, by_column, folds, prevalence, whole=model)
    return CombinedMarkers(
        model=model, risks=risks, bounds=bounds, support=support, terms=terms, pool=pool, single_risks=single_risks
    )


def refitted_risks(training: Sample, rows: Flags | slice, terms: ModelTerms, prevalence: float) -> Floats:
    """Every row's risk, by a new model of these terms in the `training` sample, which holds these `rows`."""
    model = _fit(training, replace(terms, values=terms.values[rows]), prevalence)
    return model.risks(terms.values)


# One fit


def _fit(sample: Sample, terms: ModelTerms, prevalence: float, start: LogisticModel | None = None) -> LogisticModel:
    """The model of these terms, which are centred and scaled for the fit. A constant one gets no weight.

    There is one optimum, so the model to `start` from only saves time.
    """
    floors = _floors(terms)
    weights = _fitting_weights(sample, prevalence)
    design, means, scales, varies = _standardised(terms, floors, weights)
    first_guess = np.zeros(len(design))
    if start:
        first_guess = np.r_[start.intercept + start.coefficients @ means, start.coefficients * scales * varies]
    penalties = np.r_[0, np.ones(len(scales))]
    fit = fit_logistic(design, weights * sample.event, weights, first_guess, penalties=penalties, tolerance=_TOLERANCE)
    if fit is None:
        raise InputError("The combination could not be fitted. Check the markers' units and missing codes.")
    coefficients = _as_printed(fit.coefficients[1:].round(10) / scales)
    intercept = round(float(fit.coefficients[0] - coefficients @ means), 6)
    return LogisticModel(intercept=intercept, coefficients=coefficients, floors=floors, scales=scales)


class _Standardised(NamedTuple):
    """A `design` in the shape (1 + terms, rows), whose first row is the intercept's; and how each term got its row."""

    design: Floats
    means: Floats
    scales: Floats
    varies: Flags


def _standardised(terms: ModelTerms, floors: Floats, weights: Floats) -> _Standardised:
    """The terms less their weighted means, over their scales. One that is the same in all weighted rows is 0."""
    term_count = len(floors)
    result = _Standardised(
        np.empty((1 + term_count, len(weights))), np.empty(term_count), np.empty(term_count), np.empty(term_count, bool)
    )
    result.design[0] = 1
    shares = weights / weights.sum()
    has_weight = weights > 0
    for place, row in enumerate(result.design[1:]):
        values = _term_in_model(terms.values[:, place], floors[place])
        result.varies[place] = ((values != values[has_weight.argmax()]) & has_weight).any()
        result.means[place] = np.einsum("i,i", shares, values)
        np.subtract(values, result.means[place], out=row)
        result.scales[place] = _INDICATOR_SCALE
        if result.varies[place] and not terms.indicators[place]:
            result.scales[place] = math.sqrt(np.einsum("i,i,i", shares, row, row))
        row *= result.varies[place] / result.scales[place]
    return result


def _floors(terms: ModelTerms) -> Floats:
    """Half of each logged term's least value above 0, or 1 if it has none; and NaN for a term that is not logged."""
    floors = np.full(len(terms.logged), np.nan)
    for place in np.flatnonzero(terms.logged):
        values = terms.values[:, place]
        positive = values[values > 0]
        floors[place] = positive.min() / 2 if len(positive) else 1
    return _as_printed(floors)


def _term_in_model(values: Floats, floor: float) -> Floats:
    """One term's values or, if it has a floor, their logarithms."""
    if np.isnan(floor):
        return values
    return np.asarray(np.log(np.maximum(values, floor)))


def _take_rows(values: Floats, rows: Flags) -> Floats:
    """Some rows, with each column in one piece of memory, since most sums run down the columns."""
    return values.T.take(np.flatnonzero(rows), axis=1).T


def _as_printed(numbers: Floats) -> Floats:
    return np.array([float(f"{number:.6g}") for number in numbers])


def _fitting_weights(sample: Sample, prevalence: float) -> Floats:
    """The rows' weights at a prevalence. They add up to Kish's effective size, which sets the penalty's strength.

    Every fold is given the one prevalence. Otherwise a fold that took more than its share of the events would get
    lower risks, and fall below chance.
    """
    shares = sample.weights / sample.weights.sum()
    sample_prevalence = shares[sample.event].sum()
    class_factors = np.where(sample.event, prevalence / sample_prevalence, (1 - prevalence) / (1 - sample_prevalence))
    patient_shares = shares if sample.patients is None else np.bincount(sample.patients, shares)
    return np.asarray(shares * class_factors / np.einsum("i,i", patient_shares, patient_shares))


def _coefficient_bounds(sample: Sample, terms: ModelTerms, model: LogisticModel, prevalence: float) -> Floats:
    """Wald's intervals, from the design's sandwich variance plus that of the penalty read as a normal prior.

    In the matrices here, the first row is the intercept's and the rest are the terms'.
    """
    risks = model.risks(terms.values)
    weights = _fitting_weights(sample, prevalence)
    design = _standardised(terms, model.floors, weights).design
    penalty = np.diag(np.r_[_INTERCEPT_PENALTY, np.ones(len(model.scales))])
    information = (design * (weights * risks * (1 - risks))) @ design.T
    covariance = np.linalg.inv(information + penalty)

    influences = covariance[1:] @ design
    influences *= (sample.event - risks) * (weights.sum() / sample.weights.sum())
    influences -= (influences @ weights / weights.sum())[:, None]
    sandwich_variances = np.array([sample.variance(of_term) for of_term in influences])
    prior_variances = np.diag(covariance @ penalty @ covariance)[1:]
    variances = sandwich_variances + prior_variances
    if sample.patients is None:  # with few events the sandwich runs low
        variances = np.maximum(variances, np.diag(covariance)[1:])
    standard_errors = np.sqrt(variances) / model.scales
    return np.asarray(model.coefficients[:, None] + np.outer(standard_errors, [-Z, Z]))


# Cross-validation


def _checked_support(sample: Sample, term_count: int) -> int:
    """The number of patients in the rarer class, which is refused if it is too small for so many terms."""
    patients = np.arange(len(sample.event)) if sample.patients is None else sample.patients
    has_weight = sample.weights > 0
    with_event = int(np.count_nonzero(np.bincount(patients[sample.event & has_weight])))
    without_event = int(np.count_nonzero(np.bincount(patients[~sample.event & has_weight])))
    support = min(with_event, without_event)
    verb = "had" if with_event <= without_event else "lacked"
    shortage = f"Of the patients who have all these markers, only {support} {verb} the event"
    if support < FOLDS:
        raise InputError(f"{shortage}. Combining markers takes at least {FOLDS}; with fewer it fits only noise.")
    if support < term_count:
        raise InputError(f"{shortage}, which is too few to estimate {term_count} weights. Combine fewer markers.")
    return support


def has_both_classes(sample: Sample) -> bool:
    """Whether both an event and a non-event have some weight, as a fit needs."""
    return bool(sample.weights[sample.event].any() and sample.weights[~sample.event].any())


def _training_sample(sample: Sample, rows: Flags) -> Sample:
    training = sample.take(rows)
    if not has_both_classes(training):
        raise InputError("Too few patients have a known outcome to cross-validate a combination.")
    return training


def _cross_validated_risks(
    sample: Sample, terms: ModelTerms, folds: Ints, prevalence: float, whole: LogisticModel
) -> Floats:
    """Each row's risk, by a model of the same terms in the other folds. Each fit starts from that of the `whole`."""
    risks = np.empty(len(folds))

    def fill(fold: int) -> None:
        held_out = folds == fold
        training = _training_sample(sample, ~held_out)
        model = _fit(training, replace(terms, values=_take_rows(terms.values, ~held_out)), prevalence, start=whole)
        risks[held_out] = model.risks(_take_rows(terms.values, held_out))

    in_parallel(fill, np.flatnonzero(np.bincount(folds)).tolist(), _FITTING)
    return risks


def _risks_with_repicking(
    sample: Sample, final_terms: ModelTerms, pool: MarkerPool, folds: Ints, prevalence: float
) -> tuple[Floats, Floats]:
    """Cross-validated risks with the markers picked again for each fold: by the combination, and by its best term."""
    risks = np.empty(len(folds))
    single_risks = np.empty(len(folds))
    training_rows_by_fold = folds != np.unique(folds)[:, None]
    picks_by_fold = pool.picks(Reranking(sample, pool.values).areas(sample.weights * training_rows_by_fold))
    for fold in in_steps(range(len(picks_by_fold)), _FITTING):
        rows = training_rows_by_fold[fold]
        held_out = ~rows
        training = _training_sample(sample, rows)
        terms = pool.terms(final_terms, picks_by_fold[fold], rows)
        risks[held_out] = refitted_risks(training, rows, terms, prevalence)[held_out]

        best_term = terms.take(strongest_first(areas_in_sample(training, terms.values[rows].T))[:1])
        single_risks[held_out] = refitted_risks(training, rows, best_term, prevalence)[held_out]
    return risks, single_risks
