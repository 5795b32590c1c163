"""Several markers to one probability: ridge logistic regression, with cross-validated risks for its own rows.

An array of `values` has the shape (rows, terms).
"""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Flags, Floats, Ints
from .calibration.logistic import expit
from .designs.folds import deal_folds, draw_lots
from .designs.sample import Sample
from .errors import InputError
from .measures.estimate import Z
from .progress import in_steps, report_progress
from .search.marker_pool import MarkerPool, ModelTerms, strongest_first
from .search.reranking import Reranking, areas_in_sample

FOLDS = 10

_FITTING = "Fitting the combination"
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
        with np.errstate(invalid="ignore", over="ignore"):
            return expit(_with_logarithms(values, self.floors) @ self.coefficients + self.intercept)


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
    if np.abs(values).max() > _LARGEST_VALUE:
        raise InputError("A marker has values too large to combine. Check its units and its missing codes.")
    report_progress(0.0, _FITTING)
    support = _checked_support(sample, term_count=values.shape[1])
    prevalence = float(np.average(sample.event, weights=sample.weights))
    classes = np.where(sample.weights > 0, sample.event, _NO_CLASS)
    folds = deal_folds(classes, sample.patients, draw_lots(len(classes), seed), FOLDS)

    terms = ModelTerms(values, logged, indicators)
    by_column = replace(terms, values=np.asfortranarray(values))
    fitter = _RidgeFitter(prevalence)
    report_progress()
    model = fitter.fit(sample, by_column)
    bounds = _coefficient_bounds(sample, by_column.values, model, prevalence)
    single_risks = None
    if pool:
        risks, single_risks = _risks_with_repicking(sample, terms, pool, folds, prevalence)
    else:
        risks = _cross_validated_risks(sample, by_column, folds, fitter)
    return CombinedMarkers(
        model=model, risks=risks, bounds=bounds, support=support, terms=terms, pool=pool, single_risks=single_risks
    )


def refitted_risks(training: Sample, rows: Flags | slice, terms: ModelTerms, prevalence: float) -> Floats:
    """Every row's risk, by a new model of these terms in the `training` sample, which holds these `rows`."""
    model = _RidgeFitter(prevalence).fit(training, replace(terms, values=terms.values[rows]))
    return model.risks(terms.values)


# One fit


class _RidgeFitter:
    """Fits models at one prevalence. Each fit starts from the one before, which is safe since there is one optimum."""

    def __init__(self, prevalence: float) -> None:
        from sklearn.linear_model import LogisticRegression

        self._prevalence = prevalence
        self._regression = LogisticRegression(C=1.0, solver="newton-cholesky", tol=1e-10, warm_start=True)

    def fit(self, sample: Sample, terms: ModelTerms) -> LogisticModel:
        """The model of these terms, which are centred and scaled for the fit. A constant one gets no weight."""
        floors = _floors(terms)
        values = _with_logarithms(terms.values, floors)
        weights = _fitting_weights(sample, self._prevalence)
        means = weights @ values / weights.sum()
        varies = np.ptp(_take_rows(values, weights > 0), axis=0) > 0
        values -= means
        deviations = np.sqrt(weights @ values**2 / weights.sum())
        scales = np.where(terms.indicators | ~varies, _INDICATOR_SCALE, deviations)
        values *= np.where(varies, 1 / scales, 0)

        self._regression.fit(values, sample.event, sample_weight=weights)
        coefficients = _as_printed(self._regression.coef_[0].round(10) / scales)
        intercept = round(float(self._regression.intercept_[0] - coefficients @ means), 6)
        return LogisticModel(intercept=intercept, coefficients=coefficients, floors=floors, scales=scales)


def _floors(terms: ModelTerms) -> Floats:
    """Half of each logged term's least value above 0, or 1 if it has none; and NaN for a term that is not logged."""
    least_positive = terms.values.min(axis=0, where=terms.values > 0, initial=np.inf)
    floors = np.where(np.isfinite(least_positive), least_positive / 2, 1)
    return _as_printed(np.where(terms.logged, floors, np.nan))


def _with_logarithms(values: Floats, floors: Floats) -> Floats:
    """A copy of the values, in which each term that has a floor is its logarithm."""
    logged = ~np.isnan(floors)
    transformed = values.copy(order="F")
    transformed[:, logged] = np.log(np.maximum(values[:, logged], floors[logged]))
    return transformed


def _take_rows(values: Floats, rows: Flags) -> Floats:
    """Some rows, with each column in one piece of memory, since most sums run down the columns."""
    return values.T.compress(rows, axis=1).T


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
    return np.asarray(shares * class_factors / (patient_shares @ patient_shares))


def _coefficient_bounds(sample: Sample, values: Floats, model: LogisticModel, prevalence: float) -> Floats:
    """Wald's intervals, from the design's sandwich variance plus that of the penalty read as a normal prior.

    In the matrices here, the first column is the intercept's and the rest are the terms'.
    """
    rows, term_count = values.shape
    risks = model.risks(values)
    weights = _fitting_weights(sample, prevalence)
    transformed = _with_logarithms(values, model.floors)
    standardised = (transformed - np.average(transformed, axis=0, weights=weights)) / model.scales
    predictors = np.c_[np.ones(rows), standardised]
    penalty = np.diag(np.r_[_INTERCEPT_PENALTY, np.ones(term_count)])
    information = (predictors.T * (weights * risks * (1 - risks))) @ predictors
    covariance = np.linalg.inv(information + penalty)

    residuals = sample.event - risks
    influences = predictors @ covariance[:, 1:] * residuals[:, None] * (weights.sum() / sample.weights.sum())
    influences -= np.average(influences, axis=0, weights=weights)
    sandwich_variances = np.array([sample.variance(of_term) for of_term in influences.T])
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


def _cross_validated_risks(sample: Sample, terms: ModelTerms, folds: Ints, fitter: _RidgeFitter) -> Floats:
    """Each row's risk, by a model of the same terms in the other folds. `folds` gives each row's."""
    risks = np.empty(len(folds))
    for fold in in_steps(np.unique(folds), _FITTING):
        held_out = folds == fold
        training = _training_sample(sample, ~held_out)
        model = fitter.fit(training, replace(terms, values=_take_rows(terms.values, ~held_out)))
        risks[held_out] = model.risks(_take_rows(terms.values, held_out))
    report_progress()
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
