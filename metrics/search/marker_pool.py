"""The candidates that a combination's markers were picked from, so that each fold and resample can pick again."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..designs.sample import Sample
from ..measures.marker_areas import resting_on_few
from .reranking import areas_in_sample

ALWAYS_IN = -1
_LEAST_COVERAGE = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class ModelTerms:
    """A model's inputs. `values` has the shape (rows, terms).

    For each term, `logged` says whether it enters as its logarithm, and `indicators` whether it is a 0 or a 1.
    """

    values: Floats
    logged: Flags
    indicators: Flags

    def take(self, terms: Flags | Ints) -> "ModelTerms":
        """Some of the terms, with all their rows."""
        return ModelTerms(self.values[:, terms], self.logged[terms], self.indicators[terms])


def strongest_first(areas: Floats) -> Ints:
    """The markers in order of their ROC areas, each in its better direction. A column of `areas` is one ranking.

    >>> strongest_first(np.array([0.6, np.nan, 0.2, 0.7])).tolist()
    [2, 3, 0, 1]
    """
    strengths = np.nan_to_num(np.abs(areas - 0.5), nan=-1).round(12)  # rounding errors must not break ties
    return np.argsort(-strengths, axis=0, kind="stable")


def ranked_candidates(sample: Sample, values: Floats) -> Ints:
    """The markers that a combination can pick, strongest first. `values` has a row for each, with NaN for a gap.

    A candidate varies, has a value in at least half of each class, and is not `resting_on_few`.
    """
    events = sample.event & (sample.weights > 0)
    non_events = ~sample.event & (sample.weights > 0)
    are_few = resting_on_few(sample, values)
    candidates = []
    for marker, results in enumerate(values):
        has_result = ~np.isnan(results)
        coverage = min(has_result[events].mean(), has_result[non_events].mean())
        if coverage >= _LEAST_COVERAGE and not are_few[marker] and np.ptp(results[has_result]) > 0:
            candidates.append(marker)
    if not candidates:
        return np.array([], np.int64)
    areas = areas_in_sample(sample, values[candidates])
    return np.array(candidates)[strongest_first(areas)]


@dataclass(frozen=True, eq=False, repr=False)
class MarkerPool:
    """Candidate markers, and the `places` in their ranking, from 0, that a combination takes.

    `values` has a row for each candidate, and `logged` says which enter as logarithms. `sources` gives the candidate
    behind each term of the final model, or `ALWAYS_IN` for a term that was not picked.
    """

    values: Floats
    logged: Flags
    sources: Ints
    places: Ints

    @classmethod
    def of(cls, sample: Sample, values: Floats, logged: Flags, sources: Ints, are_best: bool) -> Self | None:
        """The pool behind a model's terms, or None where there was nothing to pick. `sources` index `values`.

        Markers that are not simply the best were taken by hand. One from the weaker half of the ranking gained
        nothing from being seen there, and so is always in.
        """
        ranking = ranked_candidates(sample, values)
        is_used = np.isin(ranking, sources)
        if are_best:
            places = np.arange(np.count_nonzero(is_used))
        else:
            is_stronger = np.arange(len(ranking)) < len(ranking) / 2
            places = np.flatnonzero(is_used & is_stronger)
            ranking = ranking[is_stronger | ~is_used]
        takes_none_or_all = len(places) in (0, len(ranking))
        if takes_none_or_all:
            return None
        kept = np.sort(ranking)  # ties go by the markers' own order, which owes nothing to the outcomes
        renumbered = np.where(np.isin(sources, kept), kept.searchsorted(sources), ALWAYS_IN)
        return cls(values=values[kept], logged=logged[kept], sources=renumbered, places=places)

    def picks(self, areas: Floats) -> Ints:
        """The candidates at the pool's places, with a row for each ranking. A column of `areas` is one ranking."""
        return strongest_first(areas)[self.places].T

    def terms(self, final: ModelTerms, picks: Ints, training: Flags) -> ModelTerms:
        """The terms of a model of these picks, and of whatever is always in the `final` model.

        A marker that the final model lacks may have gaps, which are filled with the median of the `training` rows.
        """
        shared = final.take((self.sources == ALWAYS_IN) | np.isin(self.sources, picks))
        others = np.setdiff1d(picks, self.sources)
        columns = [shared.values]
        for results in self.values[others]:
            columns.append(np.where(np.isnan(results), np.nanmedian(results[training]), results))
        return ModelTerms(
            values=np.column_stack(columns),
            logged=np.concatenate([shared.logged, self.logged[others]]),
            indicators=np.concatenate([shared.indicators, np.zeros(len(others), bool)]),
        )
