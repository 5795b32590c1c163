"""The rows of a study, with no score: what each weighs, and which of them vary together."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Amounts, Flags, Floats, Ints, RowIndex
from ..errors import InputError
from ..lazy_attributes import cached_property
from ..progress import report_progress
from .censoring import CensoringWeights, FollowUp
from .effective_size import WeightedMean, kish_size
from .strata import Poststratification, Strata

_FRACTION_BITS = 52  # of a 64-bit float


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """A study's rows: the class of each, what it weighs, and whose it is.

    Each array has one value for each row, except `drawn`, which has one for each patient.

    event: the row's class, by the `horizon` if there is `follow_up`.
    repeats: how many cases the row stands for, in a count table.
    sampling: the sampling weight of each of the row's cases.
    patients: the row's patient, numbered from 0; None where no patient has two rows.
    drawn: in a resample, how many times each patient was drawn.

    The *units* are what is independent: the patients, or else the cases.

    A row that lacks something weighs nothing, and other rows stand for it. That is done in turn for rows with no
    outcome, within the strata of `verification`; for rows lost to follow-up; and for rows that lack a rule's second
    result, within the strata of `second_results`.
    """

    event: Flags
    repeats: Ints | None = None
    sampling: Floats | None = None
    patients: Ints | None = None
    follow_up: FollowUp | None = None
    horizon: float = math.inf
    drawn: Ints | None = None
    verification: Strata | None = None
    second_results: Strata | None = None

    @classmethod
    def of(
        cls,
        event: ArrayLike,
        repeats: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
        patients: ArrayLike | None = None,
        time: ArrayLike | None = None,
        horizon: float | None = None,
        competing: ArrayLike | None = None,
    ) -> Self:
        """A sample from a caller's arrays, which are checked.

        With a `time`, `event` and `competing` say what ended each row's follow-up, if anything did.

        >>> Sample.of([1, 0, 1, 0], time=[1, 2, 3, 9], horizon=5).weights.tolist()
        [1.0, 0.0, 1.5, 1.5]
        """
        is_event = _checked_flags(event)
        _check_shapes(is_event, repeats, weights, patients, time, competing)
        sample = cls(
            event=is_event,
            repeats=None if repeats is None else _checked_counts(repeats),
            sampling=None if weights is None else _checked_amounts(weights, "a weight"),
            patients=None if patients is None else _number_patients(patients),
        )
        if time is None and horizon is None and competing is None:
            return sample
        if time is None or horizon is None:
            raise InputError("Follow-up needs both a time for each row and a horizon.")
        is_competing = np.zeros_like(is_event) if competing is None else _checked_flags(competing) & ~is_event
        follow_up = FollowUp(time=_checked_amounts(time, "a time"), event=is_event, competing=is_competing)
        sample = replace(sample, follow_up=follow_up).at_horizon(horizon)
        sample.check_horizon()
        return sample

    def at_horizon(self, horizon: float) -> Self:
        """This sample, with each row's class being whether it had the event by this horizon."""
        assert self.follow_up
        if not 0 < horizon < math.inf:
            raise InputError("The horizon must be a time above 0.", "horizon")
        return replace(self, event=self.follow_up.event_by(horizon), horizon=horizon)

    def check_horizon(self) -> None:
        """Refuse a horizon to which nobody was followed."""
        if self.follow_up and not self.weights.any():
            longest = np.format_float_positional(self.follow_up.time[self.base_weights > 0].max(), trim="-")
            raise InputError(
                f"Nobody was followed to a horizon of {self.horizon:.15g}. The longest that works is {longest}.",
                "horizon",
            )

    def take(self, rows: RowIndex) -> "Sample":
        """Some rows as a sample of their own, in which the weights for what is missing are estimated anew."""
        return Sample(
            event=self.event[rows],
            repeats=None if self.repeats is None else self.repeats[rows],
            sampling=None if self.sampling is None else self.sampling[rows],
            patients=None if self.patients is None else _renumber_patients(self.patients[rows]),
            follow_up=self.follow_up.take(rows) if self.follow_up else None,
            horizon=self.horizon,
            verification=self.verification.take(rows) if self.verification else None,
            second_results=self.second_results.take(rows) if self.second_results else None,
        )

    @property
    def with_fixed_weights(self) -> Self:
        """This sample with its estimated weights turned into sampling weights, so that `take` keeps them."""
        if not self.is_reweighted:
            return self
        return replace(self, sampling=self.case_weights, follow_up=None, verification=None, second_results=None)

    def redrawn(self, drawn: Ints) -> Self:
        """The resample in which each of `units` was drawn so many times."""
        if self.patients is None:
            return replace(self, repeats=drawn)
        return replace(self, drawn=drawn)

    def weights_in(self, drawn: Ints) -> Amounts:
        """The rows' weights in some resamples, each with its own estimate of the weights for what is missing.

        `drawn` has the shape (resamples, units), and the weights have the shape (resamples, rows).
        """
        if self.is_plain:
            return drawn
        return np.array([self.redrawn(times_drawn).weights for times_drawn in drawn])

    @property
    def is_plain(self) -> bool:
        """Whether the cases are independent and of equal weight."""
        return self.sampling is None and self.patients is None and not self.is_reweighted

    @property
    def is_reweighted(self) -> bool:
        """Whether some rows may stand for others, by weights that are estimated from the sample itself."""
        return bool(self.verification or self.follow_up or self.second_results)

    @property
    def unverified(self) -> Flags:
        """The rows that have no outcome."""
        if self.verification:
            return ~self.verification.known
        return np.zeros(len(self.event), bool)

    @property
    def lost(self) -> Flags:
        """The rows whose follow-up ended before the horizon with no event."""
        if self.follow_up:
            return self.follow_up.lost_by(self.horizon) & ~self.unverified
        return np.zeros(len(self.event), bool)

    @cached_property
    def cases(self) -> Ints:
        """How many cases each row stands for."""
        cases = np.ones(len(self.event), np.int64) if self.repeats is None else self.repeats
        if self.drawn is None:
            return cases
        return cases * self.drawn[self.patients]

    @cached_property
    def units(self) -> Ints:
        """How many copies there are of each patient or, where no patient has two rows, of each row."""
        if self.patients is None:
            return self.cases
        if self.drawn is None:
            return np.ones(self.patients.max() + 1, np.int64)
        return self.drawn

    @property
    def repeated_patients(self) -> int | None:
        """How many patients there are, or None if none has several rows."""
        return None if self.patients is None else int(self.units.sum())

    def cases_among(self, rows: Flags) -> int:
        """How many cases these rows stand for."""
        if self.repeats is None and self.drawn is None:
            return int(np.count_nonzero(rows))
        return int(self.cases[rows].sum())

    def patients_among(self, rows: Flags) -> int:
        """How many independent units these rows come from."""
        if self.patients is None:
            return self.cases_among(rows)
        has_a_row = np.bincount(self.patients, rows) > 0
        return int(self.units[has_a_row].sum())

    @cached_property
    def base_weights(self) -> Amounts:
        """Each row's weight, were nothing missing: its cases times their sampling weight."""
        return self.cases if self.sampling is None else self.cases * self.sampling

    @cached_property
    def _reweightings(self) -> list[CensoringWeights | Poststratification]:
        """The steps that make up for something missing. Each starts from the weights that the one before leaves."""
        steps: list[CensoringWeights | Poststratification] = []

        def weights_so_far() -> Amounts:
            if not steps:
                return self.base_weights
            return steps[-1].starting_weights * steps[-1].factors

        if self.verification:
            steps.append(Poststratification(self.verification, weights_so_far()))
        if self.follow_up:
            steps.append(CensoringWeights(self.follow_up, self.horizon, weights_so_far()))
        if self.second_results:
            steps.append(Poststratification(self.second_results, weights_so_far()))
        return steps

    @cached_property
    def weights(self) -> Amounts:
        """Each row's weight in its class.

        Real weights are rounded at the last binary place of their total, so that every sum of them is exact: an empty
        cell is 0, and no part exceeds its whole.
        """
        if self.sampling is None and not self.is_reweighted:
            return self.cases
        per_case: Floats | float = 1.0 if self.sampling is None else self.sampling
        for reweighting in self._reweightings:
            per_case = per_case * reweighting.factors
        _, exponent = math.frexp(float((per_case * self.cases).sum()))
        last_place = 2.0 ** (exponent - _FRACTION_BITS)
        return np.asarray(np.round(per_case / last_place) * last_place * self.cases)

    @property
    def case_weights(self) -> Floats:
        """The weight of each of a row's cases."""
        return np.asarray(self.weights / np.maximum(self.cases, 1))

    def influence(self, terms: Amounts) -> Amounts:
        """What each row adds to a sum of weighted terms: its own term, and what it does to the estimated weights."""
        for reweighting in reversed(self._reweightings):
            terms = terms + reweighting.starting_weights * reweighting.influence(terms)
        return terms

    def variance(self, deviations: Floats) -> float:
        """The linearised variance of the weighted sum of `deviations`, which have one value a row and a mean of 0.

        Each row's influence is summed within its unit, and then squared.
        """
        return self._sum_of_squares(self.influence(self.weights * deviations))

    def cell_products(self, cells: Ints, width: int) -> tuple[Floats, Floats]:
        """For each two cells, the sum over units of the product of their weights there; and likewise of `influence`.

        `cells` gives each row's cell, of `width` in all. Both matrices have the shape (width, width). They give the
        variance of anything that has one value throughout each cell, with no further pass over the rows.
        """
        report_progress()
        of_weights = self._weight_products(cells, width)
        if not self.is_reweighted:
            return of_weights, of_weights
        occupied = np.flatnonzero(of_weights.diagonal())
        by_cell = [self._unit_totals(self.influence(self.weights * (cells == cell))) for cell in occupied]
        influences = np.array(by_cell, ndmin=2)
        of_influences = np.zeros_like(of_weights)
        of_influences[np.ix_(occupied, occupied)] = influences @ influences.T
        return of_weights, of_influences

    def kish_size(self, rows: Flags) -> float:
        """How many units of equal weight these rows are worth."""
        weights = self.weights * rows
        return kish_size(float(weights.sum()), self._sum_of_squares(weights))

    def kish_cases(self, weights: Amounts, rows: Flags) -> float:
        """How many cases of equal weight these rows are worth, whoever's they are. `weights` has one for every row."""
        row_weights = weights[rows].astype(float)
        squares = row_weights**2 / np.maximum(self.cases[rows], 1)
        return kish_size(float(row_weights.sum()), float(squares.sum()))

    def mean_of(self, values: Floats | Flags, rows: Flags) -> WeightedMean:
        """The weighted mean of these rows' values. `values` has one for every row."""
        weights = self.weights * rows
        return WeightedMean(
            values=values,
            weights=weights,
            sum_of_squares=lambda terms: self._sum_of_squares(weights * terms),
            variance=self.variance,
            cases=float(self.cases_among(rows)),
            usual_weight=float(np.einsum("i,i", weights, self.case_weights, dtype=float)) / (float(weights.sum()) or 1),
            patients=self.repeated_patients,
        )

    def _weight_products(self, cells: Ints, width: int) -> Floats:
        """For each two cells, the sum over units of the product of the unit's weights in them."""
        if self.patients is None:  # a unit then lies in one cell only
            squares = np.bincount(cells, self._unit_totals(self.weights) ** 2, width)
            return np.diag(squares).astype(float)
        totals = np.bincount(self.patients * width + cells, self.weights, len(self.units) * width).reshape(-1, width)
        per_copy = totals if self.drawn is None else totals / np.maximum(self.drawn, 1)[:, None]
        return np.asarray(np.dot(totals.T, per_copy))

    def _unit_totals(self, terms: Amounts) -> Amounts:
        """Each unit's total of the rows' terms, scaled so that its square counts once for each copy of the unit."""
        if self.patients is None:
            totals = terms
            copies = self.repeats
        else:
            totals = np.bincount(self.patients, terms)
            copies = self.drawn
        if copies is None:
            return totals
        return np.asarray(totals / np.sqrt(np.maximum(self.units, 1)))

    def _sum_of_squares(self, terms: Amounts) -> float:
        """The sum, over the units, of the square of each unit's total of the rows' terms."""
        report_progress()
        totals = self._unit_totals(terms)
        return float(np.einsum("i,i", totals, totals, dtype=float))


def _check_shapes(event: Flags, *columns: ArrayLike | None) -> None:
    shapes = {np.shape(column) for column in columns if column is not None}
    if event.ndim != 1 or not len(event) or shapes - {event.shape}:
        raise InputError("Give one of each value for each row, and at least one case.")


def _checked_flags(values: ArrayLike) -> Flags:
    flags = np.asarray(values)
    if flags.dtype != bool and not np.isin(flags, (0, 1)).all():
        raise InputError("Each outcome must be 1 (the event) or 0.")
    return flags.astype(bool, copy=False)


def _checked_amounts(values: ArrayLike, noun: str) -> Floats:
    amounts = np.asarray(values, dtype=np.float64)
    if not (np.isfinite(amounts).all() and amounts.min() >= 0 and amounts.any()):
        raise InputError(f"Give each row {noun} of zero or more, and at least one row more than zero.")
    return amounts


def _checked_counts(values: ArrayLike) -> Ints:
    counts = _checked_amounts(values, "a whole count")
    if (counts % 1).any():
        raise InputError("Give each row a whole count of zero or more. Sampling weights are not counts.")
    return counts.astype(np.int64)


def _number_patients(identifiers: ArrayLike) -> Ints | None:
    """Each row's patient as a number from 0, or None where no identifier repeats."""
    _, numbers = np.unique(np.asarray(identifiers), return_inverse=True)
    return _renumber_patients(numbers)


def _renumber_patients(patients: Ints) -> Ints | None:
    """The rows' patients numbered from 0 with no gaps, or None where no patient has two rows."""
    rows_per_patient = np.bincount(patients)
    if rows_per_patient.max(initial=0) <= 1:
        return None
    new_numbers = np.cumsum(rows_per_patient > 0) - 1
    return new_numbers[patients]
