"""The rows of a study, with no score: what each weighs, and which of them vary together."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Amounts, Flags, Floats, Ints
from ..errors import InputError
from ..progress import report_progress
from .censoring import FollowUp, Losses
from .effective_size import WeightedMean
from .strata import Poststratification, Strata


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """`event` is each row's class, by the `horizon` if there is one. A row stands for `repeats` cases, each with a
    `sampling` weight. `patients` numbers them from 0; in a resample, each was `drawn` so many times.

    The *units* are what is independent: the patients, or else the cases.

    A row that lacks something weighs nothing, and others stand for it. That is done in turn for those with no outcome,
    by the strata of `verification`; for those lost to follow-up; and for those who lack a rule's `second_results`.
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
        """From arrays. With a `time`, `event` and `competing` say what ended each row's follow-up, if anything did.

        >>> Sample.of([1, 0, 1, 0], time=[1, 2, 3, 9], horizon=5).weights.tolist()
        [1.0, 0.0, 1.5, 1.5]
        """
        flags, given = _flags(event), (repeats, weights, patients, time, competing)
        if (
            flags.ndim != 1
            or not len(flags)
            or any(each is not None and np.shape(each) != flags.shape for each in given)
        ):
            raise InputError("Give one of each value for each row, and at least one case.")
        whole = None if repeats is None else _amounts(repeats, "a whole count")
        if whole is not None and (whole % 1).any():
            raise InputError("Give each row a whole count of zero or more. Sampling weights are not counts.")
        sample = cls(
            flags,
            None if whole is None else whole.astype(np.int64),
            None if weights is None else _amounts(weights, "a weight"),
            None if patients is None else _repeated(np.unique(np.asarray(patients), return_inverse=True)[1]),
        )
        if time is None and horizon is None and competing is None:
            return sample
        if time is None or horizon is None:
            raise InputError("Follow-up needs both a time for each row and a horizon.")
        others = np.zeros_like(flags) if competing is None else _flags(competing) & ~flags
        sample = replace(sample, follow_up=FollowUp(_amounts(time, "a time"), flags, others)).at_horizon(horizon)
        sample.check_horizon()
        return sample

    def at_horizon(self, horizon: float) -> Self:
        assert self.follow_up
        if not 0 < horizon < math.inf:
            raise InputError("The horizon must be a time above 0.", "horizon")
        return replace(self, event=self.follow_up.event_by(horizon), horizon=horizon)

    def check_horizon(self) -> None:
        if self.follow_up and not self.weights.any():
            longest = np.format_float_positional(self.follow_up.time[self.before_loss > 0].max(), trim="-")
            raise InputError(
                f"Nobody was followed to a horizon of {self.horizon:.15g}. The longest that works is {longest}.",
                "horizon",
            )

    def take(self, rows: Flags | Ints | slice) -> "Sample":
        """These rows as a sample of their own, in which the weights for what is missing are estimated anew."""

        def some(values: Any) -> Any:
            return None if values is None else values[rows]

        return Sample(
            self.event[rows],
            some(self.repeats),
            some(self.sampling),
            None if self.patients is None else _repeated(self.patients[rows]),
            self.follow_up and self.follow_up.take(rows),
            self.horizon,
            verification=self.verification and self.verification.take(rows),
            second_results=self.second_results and self.second_results.take(rows),
        )

    @property
    def fixed(self) -> Self:
        """With any weights for what is missing taken as given, so that a part keeps them."""
        if not self.is_reweighted:
            return self
        return replace(self, sampling=self.case_weights, follow_up=None, verification=None, second_results=None)

    def redrawn(self, drawn: Ints) -> Self:
        """With so many of each of `units`."""
        return replace(self, repeats=drawn) if self.patients is None else replace(self, drawn=drawn)

    def weights_in(self, drawn: Ints) -> Amounts:
        """The rows' weights for each row of draws, each with its own estimate of the losses."""
        return drawn if self.is_plain else np.array([self.redrawn(each).weights for each in drawn])

    @property
    def is_plain(self) -> bool:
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
        return cases if self.drawn is None else cases * self.drawn[self.patients]

    @cached_property
    def units(self) -> Ints:
        """How many there are of each patient, or else of each row."""
        if self.patients is None:
            return self.cases
        return np.ones(self.patients.max() + 1, np.int64) if self.drawn is None else self.drawn

    @cached_property
    def before_loss(self) -> Amounts:
        """Each row's weight, were nothing missing."""
        return self.cases if self.sampling is None else self.cases * self.sampling

    @cached_property
    def _reweightings(self) -> list[tuple[Amounts, Losses | Poststratification]]:
        """Each step that makes up for something missing, with the weights that it starts from."""
        makers: list[Callable[[Amounts], Losses | Poststratification]] = []
        if self.verification:
            makers.append(partial(Poststratification, self.verification))
        if self.follow_up:
            makers.append(partial(Losses, self.follow_up, self.horizon))
        if self.second_results:
            makers.append(partial(Poststratification, self.second_results))
        steps: list[tuple[Amounts, Losses | Poststratification]] = []
        weights = self.before_loss
        for make in makers:
            if steps:
                weights = weights * steps[-1][1].factors
            steps.append((weights, make(weights)))
        return steps

    @cached_property
    def weights(self) -> Amounts:
        """Each row's weight in its class. Real weights are rounded at the last binary place of their total, so that
        every sum of them is exact: an empty cell is 0, and no part exceeds its whole.
        """
        if self.sampling is None and not self.is_reweighted:
            return self.cases
        each: Any = 1.0 if self.sampling is None else self.sampling
        for _, reweighting in self._reweightings:
            each = each * reweighting.factors
        step = 2.0 ** (math.frexp(float((each * self.cases).sum()))[1] - 52)
        return np.asarray(np.round(each / step) * step * self.cases)

    def _by_unit(self, terms: Amounts) -> Amounts:
        """Each unit's total, scaled so that its square counts once for each time that the unit is there."""
        totals = terms if self.patients is None else np.bincount(self.patients, terms)
        single = self.repeats is None if self.patients is None else self.drawn is None
        return totals if single else totals / np.sqrt(np.maximum(self.units, 1))

    def _squares(self, terms: Amounts) -> float:
        """The sum of squares of each unit's total."""
        report_progress()
        totals = self._by_unit(terms)
        return float(np.einsum("i,i", totals, totals, dtype=float))

    def products(self, cells: Ints, width: int) -> tuple[Floats, Floats]:
        """For each two cells, the sum over units of the product of their weights in them, and of their `influence`.
        These give the variance of anything that is the same throughout each cell.
        """
        report_progress()
        weights, patients = self.weights, self.patients
        if patients is None:
            own = np.diag(np.bincount(cells, self._by_unit(weights) ** 2, width)).astype(float)
        else:
            totals = np.bincount(patients * width + cells, weights, len(self.units) * width).reshape(-1, width)
            own = np.dot(totals.T, totals if self.drawn is None else totals / np.maximum(self.drawn, 1)[:, None])
        if not self.is_reweighted:
            return own, own
        held, moved = np.flatnonzero(own.diagonal()), np.zeros_like(own)
        each = np.array([self._by_unit(self.influence(weights * (cells == cell))) for cell in held], ndmin=2)
        moved[np.ix_(held, held)] = each @ each.T
        return own, moved

    def kish_size(self, rows: Flags) -> float:
        """How many equal units these rows' weight is worth."""
        weights = self.weights * rows
        return float(weights.sum()) ** 2 / (self._squares(weights) or 1)

    def influence(self, terms: Amounts) -> Amounts:
        """What each row adds to a sum of weighted terms: its own, and what it does to the estimated weights."""
        for weights, reweighting in reversed(self._reweightings):
            terms = terms + weights * reweighting.influence(terms)
        return terms

    def variance(self, deviations: Floats) -> float:
        """Of the weighted sum of a value for each row, where that sum is 0. Each unit's influence is summed first."""
        return self._squares(self.influence(self.weights * deviations))

    def mean_of(self, values: Floats | Flags, rows: Flags) -> WeightedMean:
        """The weighted mean of these rows' values."""
        weights = self.weights * rows
        return WeightedMean(
            values,
            weights,
            lambda terms: self._squares(weights * terms),
            self.variance,
            float(self.cases[rows].sum()),
            float(weights @ self.case_weights) / (float(weights.sum()) or 1),
            self.repeated_patients,
        )

    @property
    def case_weights(self) -> Floats:
        """The weight of each of a row's cases."""
        return np.asarray(self.weights / np.maximum(self.cases, 1))

    @property
    def repeated_patients(self) -> int | None:
        """How many patients there are, where some have several rows."""
        return None if self.patients is None else int(self.units.sum())

    def patients_among(self, rows: Flags) -> int:
        """How many independent units these rows come from."""
        if self.patients is None:
            return int(self.cases[rows].sum())
        return int(self.units[np.bincount(self.patients, rows) > 0].sum())


def _flags(values: ArrayLike) -> Flags:
    flags = np.asarray(values)
    if flags.dtype != bool and not np.isin(flags, (0, 1)).all():
        raise InputError("Each outcome must be 1 (the event) or 0.")
    return flags.astype(bool, copy=False)


def _amounts(values: ArrayLike, what: str) -> Floats:
    amounts = np.asarray(values, dtype=np.float64)
    if not (np.isfinite(amounts).all() and amounts.min() >= 0 and amounts.any()):
        raise InputError(f"Give each row {what} of zero or more, and at least one row more than zero.")
    return amounts


def _repeated(patients: Ints) -> Ints | None:
    """Numbered anew from 0, or None where each has one row."""
    rows = np.bincount(patients)
    return (np.cumsum(rows > 0) - 1)[patients] if rows.max(initial=0) > 1 else None
