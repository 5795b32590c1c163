"""A combination of markers: fitted on the development cases, and then applied to any rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cutline import metrics as m
from cutline.cases.case_selection import select_cases
from cutline.cases.cases import Cases
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.score_cells import Score, Scores
from cutline.metrics import cached_property
from cutline.study.record import ShownRanking
from cutline.study.shown_rankings import was_ranked_here
from cutline.study.usable_markers import marker_readings, usable_markers
from cutline.words import counted, exact, quoted

from .candidate_markers import CandidateMarkers
from .definition import ColumnPairs, ScoreDefinition
from .derived_fit import DerivedFit
from .formula import Formula, FormulaTerm
from .model_terms import find_terms, read_terms
from .score_inputs import ScoreInputs, in_usable_rows

if TYPE_CHECKING:
    from cutline.study.study_cases import StudyCases

MOST_MARKERS = 50
_LARGEST_SEED = 2**31
_DIGEST_LENGTH = 12
_MOST_ROWS_REFITTED = 20_000
_REFIT_COST = 400_000  # a new fit takes as long as ranking so many cells


@dataclass(frozen=True)
class Combination(ScoreDefinition["CombinationFit"]):
    """The probability that logistic regression makes of several markers, each a column or a formula.

    Attributes:
        logs: The markers that enter as logarithms.
        seed: Deals the folds.
        best: Take only so many of the markers, by their ROC areas. No markers then means every usable column.
    """

    name: str
    markers: tuple[str, ...]
    logs: tuple[str, ...] = ()
    seed: int = 1
    best: int | None = None

    def __post_init__(self) -> None:
        has_repeats = len(set(self.markers)) < len(self.markers)
        if self.best is None:
            if has_repeats or not 2 <= len(self.markers) <= MOST_MARKERS:
                raise m.InputError(f"Choose two to {MOST_MARKERS} different markers to combine.")
        elif not isinstance(self.best, int | np.integer) or not 2 <= self.best <= MOST_MARKERS:
            raise m.InputError(f"Combine the best 2 to {MOST_MARKERS} markers. For the single best, rank them all.")
        elif has_repeats or 0 < len(self.markers) < self.best:
            raise m.InputError(f"Name at least {self.best} different markers to take the best of, or name none.")
        strays = [name for name in self.logs if name not in self.markers]
        if strays and self.markers:
            raise m.InputError(f"{quoted(strays)} is to be used as a logarithm, but it is not one of the markers.")
        if not 0 <= self.seed <= _LARGEST_SEED:
            raise m.InputError(f"A seed is a whole number from 0 to {_LARGEST_SEED:,}.")

    def table_columns(self, formulas: Sequence[Formula]) -> tuple[str, ...]:
        formula_columns = {formula.name: formula.columns for formula in formulas}
        columns: list[str] = []
        for marker in self.markers:
            columns += formula_columns.get(marker, [marker])
        return tuple(dict.fromkeys(columns))

    def fit(self, study: "StudyCases") -> "CombinationFit":
        """Fit the combination to the development cases.

        Its folds pick their markers again from the candidates that were named. They pick from every usable column if
        none was, or if a ranking was shown before the markers were chosen.
        """
        analysis = study.analysis
        selection = analysis.selection
        if selection.per_patient == "highest":  # that row is not known before the fit
            selection = replace(selection, per_patient=None)
        inputs = ScoreInputs.of(analysis, self.name, self.markers)
        by_hand = was_ranked_here(analysis, self.name)
        takes_every_column = by_hand or not self.markers
        readings = marker_readings(study, inputs.score) if takes_every_column else ()
        fold = analysis.fold if takes_every_column else None

        def fit_anew() -> CombinationFit:
            roster = study.roster(study.table, selection, inputs.score.decimal)
            usable = CandidateMarkers.usable(usable_markers(study, selection, readings)) if takes_every_column else None
            markers, candidates = self._take_markers(usable, inputs, roster, selection)
            inputs_taken = ScoreInputs.of(analysis, self.name, markers)
            return _fit_markers(self, markers, inputs_taken, roster, selection, candidates, by_hand)

        fitted = study.cache.fits.get((study.table, selection, self, inputs, by_hand, readings, fold), fit_anew)
        if self.best and fitted.combined.pool:  # its model shows which markers lead in these cases
            study.cache.note_shown(ShownRanking(analysis.scope, fitted.tried))
        return fitted

    def _take_markers(
        self, usable: CandidateMarkers | None, inputs: ScoreInputs, roster: Roster, selection: Selection
    ) -> tuple[tuple[str, ...], CandidateMarkers | None]:
        """The markers of the final model, and the candidates that each fold picks from: the `usable` ones, if given."""
        if not self.best:
            return self.markers, usable
        if usable and not self.markers:
            return _best_markers(usable, self.best), usable
        named = CandidateMarkers.named(self.markers, inputs, roster, selection)
        return _best_markers(named, self.best), usable or named


def _best_markers(candidates: CandidateMarkers, number: int) -> tuple[str, ...]:
    """The names of this `number` of candidates, strongest first."""
    ranked = candidates.strongest_first()
    if len(ranked) < number:
        raise m.InputError(
            f"The best {number} cannot be taken of {counted(len(ranked), 'usable marker')}. A marker is usable "
            "if it varies, and has results for at least half of each class and for more than a handful of patients."
        )
    return ranked[:number]


@dataclass(frozen=True, eq=False, repr=False)
class CombinationFit(DerivedFit):
    """A combination's model, and the cases that it was fitted to.

    Attributes:
        levels: The categories of each marker in words, with the reference first.
        values: The `terms` of the `cases`.
        scores: The development rows' values: cross-validated for `cases`, and else the final model's.
        tried: How many markers its own were picked among, if they were picked.
        in_doubt: The columns that could not be among those.
        by_hand: Whether the user picked them. They are then picked again by their places in the ranking.
    """

    inputs: ScoreInputs
    terms: tuple[FormulaTerm, ...]
    levels: dict[str, tuple[str, ...]]
    combined: m.CombinedMarkers
    cases: Cases
    values: m.Floats
    scores: Scores
    tried: int = 0
    in_doubt: tuple[str, ...] = ()
    by_hand: bool = False

    @property
    def markers(self) -> tuple[str, ...]:
        """The markers in the final model."""
        return tuple(dict.fromkeys(term.column for term in self.terms))

    @property
    def picked(self) -> tuple[str, ...]:
        """The markers whose picking each fold repeats."""
        if not self.combined.pool:
            return ()
        sources = zip(self.terms, self.combined.pool.sources, strict=True)
        return tuple(dict.fromkeys(term.column for term, source in sources if source != m.ALWAYS_IN))

    @property
    def formula(self) -> str:
        """The final model, as it can be typed for a formula."""
        model = self.combined.model
        log_odds = exact(model.intercept)
        for term, weight, floor in zip(self.terms, model.coefficients, model.floors, strict=True):
            sign = "-" if weight < 0 else "+"
            log_odds += f" {sign} {exact(abs(weight))} * {_term_text(term, floor)}"
        return f"1 / (1 + exp(-({log_odds})))"

    def scores_in(self, roster: Roster, pairs: ColumnPairs | None) -> Scores:
        is_development = pairs is None and not roster.validation
        if is_development:
            return self.scores
        terms = read_terms(self.markers, self.levels, self.inputs_in(pairs), roster, already_read={})
        return in_usable_rows(roster, Scores(self.combined.model.risks(terms.values), terms.unusable))

    @cached_property
    def digest(self) -> str:
        """A hash of the model's numbers. Saved trials hold it, so the way of making it must never change."""
        model = self.combined.model
        numbers = repr([model.intercept, *model.coefficients.tolist(), *model.floors.tolist()])
        return hashlib.sha256(numbers.encode()).hexdigest()[:_DIGEST_LENGTH]

    @property
    def fits_its_direction(self) -> bool:
        return True

    @property
    def categories(self) -> dict[str, tuple[str, ...]]:
        return self.levels

    def allowing_for_fit(self, study: "StudyCases", p: float) -> float:
        """Cross-validated areas of noise spread more widely than the plain test expects, most of all downward.

        So an area below chance is no evidence. Where markers were picked, some candidate must also be beyond chance.
        """
        if (study.areas.auc.value or 0) <= m.CHANCE_AREA:
            return 1.0
        return max(p, self._least_p_of_candidates)

    @cached_property
    def _least_p_of_candidates(self) -> float:
        """The least of the candidates' p-values, each allowing for them all. It is 0 where nothing was picked."""
        pool = self.combined.pool
        if not pool:
            return 0.0
        sample = self.cases.used_sample
        candidates = pool.values[m.ranked_candidates(sample, pool.values)]
        return min((marker.p_adjusted for marker in m.rank_markers(m.MarkerPanel(sample, candidates))), default=0.0)

    def counts_if_copied(self, study: "StudyCases", development: Cases) -> m.Counts:
        return study.cached(self._final_model_counts)

    def _final_model_counts(self) -> m.Counts:
        return m.Counts.of(self.cases.used_sample.event, self.combined.model.risks(self.values))

    def repick(self, study: "StudyCases", goal: m.Goal | None) -> m.Repicked | None:
        if not self._is_refitted_in_resamples(study):
            return None
        return study.cached(m.repick_combination, self.cases.used_sample, self.combined, study.analysis.bootstrap)

    def repicking_cost(self, study: "StudyCases") -> int:
        if not self._is_refitted_in_resamples(study):
            return 0
        return self.tried * len(self.values) + _REFIT_COST

    def repicking_note(self, name: str, same: str) -> str:
        return (
            f"For the ROC area, each resample picks and fits its own markers, and on average {same} of them were "
            "these. A resample has only two thirds of the patients, so that area errs low. The other rows are for the "
            "cross-validated values, which come from each fold's own picks."
        )

    def _is_refitted_in_resamples(self, study: "StudyCases") -> bool:
        """Whether each resample is to pick and fit its own markers.

        The cross-validated values are resampled alone where nothing was picked, where the user has flipped the score,
        where the fit had other rows than the cases, and in a large study.
        """
        return (
            self.combined.pool is not None
            and not self.inputs.score.lower_is_event
            and study.analysis.selection.per_patient != "highest"
            and len(self.values) <= _MOST_ROWS_REFITTED
        )


def _term_text(term: FormulaTerm, floor: float) -> str:
    """A term as a factor in a formula. One with a floor enters as a logarithm."""
    if term.level is not None:
        return f"({term})"
    if np.isnan(floor):
        return str(term)
    return f"ln(max({term}, {exact(floor)}))"


def _fit_markers(
    combination: Combination,
    markers: tuple[str, ...],
    inputs: ScoreInputs,
    roster: Roster,
    selection: Selection,
    candidates: CandidateMarkers | None,
    by_hand: bool,
) -> CombinationFit:
    """Fit these of a combination's markers. Each fold picks its own from any `candidates` that they were taken from.

    Where the weights for missing outcomes go by the score, a first fit gives the score that they go by.
    """
    read, cases = find_terms(markers, combination.logs, inputs, roster, selection)
    case_values = read.values.T.compress(cases.used, axis=1).T  # each term in one piece of memory
    logged = np.array([term.column in combination.logs for term in read.terms])
    indicators = np.array([term.level is not None for term in read.terms])

    def regress(cases: Cases) -> tuple[m.CombinedMarkers, Scores]:
        pool = None
        if candidates:
            sources = candidates.sources_of(read.terms, inputs.formulas)
            pool = candidates.pool(cases, sources, combination.logs, by_hand)
        combined = m.combine(cases.used_sample, case_values, logged, indicators, combination.seed, pool)
        risks = combined.model.risks(read.values)
        risks[cases.used] = combined.risks
        return combined, in_usable_rows(roster, Scores(risks, read.unusable))

    combined, scores = regress(cases)
    if cases.sample.is_reweighted:
        cases = select_cases(roster, selection, Score(combination.name), scores)
        if _is_weighed_by_score(cases.sample, selection):
            combined, scores = regress(cases)
            cases = select_cases(roster, selection, Score(combination.name), scores)

    fitted = CombinationFit(
        inputs, terms=read.terms, levels=read.levels, combined=combined, cases=cases, values=case_values, scores=scores
    )
    if not candidates:
        return fitted
    tried = len(combined.pool.values) if combined.pool else len(markers)
    return replace(fitted, tried=tried, in_doubt=candidates.in_doubt, by_hand=by_hand)


def _is_weighed_by_score(sample: m.Sample, selection: Selection) -> bool:
    """Whether the weights for missing outcomes go by the score itself."""
    if sample.follow_up and sample.follow_up.strata is not None:
        return True
    return bool(sample.verification) and not selection.verified_by
