"""A combination of markers: fitted on the development cases, and then applied to any rows."""

from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.cases.case_selection import select_cases
from cutline.cases.cases import Cases, Selection
from cutline.cases.roster import Roster
from cutline.cells.score_cells import OrderQuestion, Score, Scores
from cutline.tables.cell_text import cell_key
from cutline.words import counted, exact, quoted

from .candidate_markers import Candidates, cases_without_score
from .derived_columns import Inputs, supplied
from .formula import Term

MOST_MARKERS, MOST_LEVELS = 50, 12


@dataclass(frozen=True)
class Combination:
    """The markers in `logs` enter as logarithms. The `seed` deals the folds.

    With `best`, only so many of the markers are taken, by their ROC areas. No markers then means every usable column.
    """

    name: str
    markers: tuple[str, ...]
    logs: tuple[str, ...] = ()
    seed: int = 1
    best: int | None = None

    def __post_init__(self) -> None:
        if self.best is None:
            if not 2 <= len(set(self.markers)) == len(self.markers) <= MOST_MARKERS:
                raise m.InputError(f"Choose two to {MOST_MARKERS} different markers to combine.")
        elif not isinstance(self.best, int | np.integer) or not 2 <= self.best <= MOST_MARKERS:
            raise m.InputError(f"Combine the best 2 to {MOST_MARKERS} markers. For the single best, rank them all.")
        elif self.markers and not self.best <= len(set(self.markers)) == len(self.markers):
            raise m.InputError(f"Name at least {self.best} different markers to take the best of, or name none.")
        strays = [name for name in self.logs if name not in self.markers]
        if strays and self.markers:
            raise m.InputError(f"{quoted(strays)} is to enter as a logarithm, but it is not one of the markers.")
        if not 0 <= self.seed <= 2**31:
            raise m.InputError("A seed is a whole number from 0 to 2,147,483,648.")

    def best_of(self, ranked: tuple[str, ...]) -> tuple[str, ...]:
        """The markers that it takes of these, which come strongest first."""
        assert self.best
        if len(ranked) < self.best:
            raise m.InputError(
                f"The best {self.best} cannot be taken of {counted(len(ranked), 'usable marker')}. A marker is usable "
                "if it varies, and at least half of each class have it."
            )
        return ranked[: self.best]


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """`cases` are those that it was fitted to, and `values` their terms. `levels` has the categories of each marker in
    words, the reference first. `scores` are the development rows': cross-validated for `cases`, and else the model's.

    Where its markers were picked, they were among so many `tried`, and the columns `in_doubt` were not among those.
    Markers picked `by_hand` are picked again by their places in the ranking.
    """

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]
    combined: m.Combined
    cases: Cases
    values: m.Floats
    scores: Scores
    tried: int = 0
    in_doubt: tuple[str, ...] = ()
    by_hand: bool = False

    @property
    def markers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.column for term in self.terms))

    @property
    def picked(self) -> tuple[str, ...]:
        """The markers whose picking each fold repeats."""
        if not self.combined.pool:
            return ()
        sources = zip(self.terms, self.combined.pool.sources, strict=True)
        return tuple(dict.fromkeys(term.column for term, source in sources if source != m.ALWAYS_IN))

    @property
    def written_terms(self) -> list[str]:
        def written(term: Term, floor: float) -> str:
            if term.level is not None:
                return f"({term})"
            return str(term) if np.isnan(floor) else f"ln(max({term}, {exact(floor)}))"

        return list(map(written, self.terms, self.combined.model.floors))

    @property
    def formula(self) -> str:
        """The final model, as it can be typed for a `Formula`."""
        model = self.combined.model
        parts = (
            f" {'-' if weight < 0 else '+'} {exact(abs(weight))} * {term}"
            for weight, term in zip(model.coefficients, self.written_terms, strict=True)
        )
        return f"1 / (1 + exp(-({exact(model.intercept)}{''.join(parts)})))"

    def applied(self, inputs: Inputs, roster: Roster) -> Scores:
        """The final model's values, for rows that it was not fitted to."""
        values, unusable = _values(inputs, roster, self.terms, self.levels, {})
        return supplied(roster, Scores(self.combined.model.risks(values), unusable))


def as_numbers(inputs: Inputs, roster: Roster, name: str) -> Scores | None:
    """None for a marker in words, or in numbers that all have labels."""
    try:
        scores = inputs.numbers(roster, name)
    except OrderQuestion:
        return None
    labels = roster.table.labels.get(name, {})
    values = scores.values[roster.in_scope.kept & ~np.isnan(scores.values)]
    labelled = labels and all(exact(value) in labels for value in np.unique(values))
    return None if labelled or any(each.order for each in inputs.readings if each.column == name) else scores


def _values(
    inputs: Inputs,
    roster: Roster,
    terms: tuple[Term, ...],
    levels: dict[str, tuple[str, ...]],
    read: dict[str, Scores | None],
) -> tuple[m.Floats, dict[str, m.Flags]]:
    columns, unusable = list[m.Floats | m.Flags](), dict[str, m.Flags]()
    for name in dict.fromkeys(term.column for term in terms):
        if name not in levels:
            try:
                scores = read.get(name) or inputs.numbers(roster, name)
            except OrderQuestion:
                raise m.InputError(f"“{name}” holds words here, but numbers in the development cases.") from None
            columns.append(scores.values)
            unusable |= scores.unusable
            continue
        found, gaps = inputs.words(roster, name, levels[name])
        each = [found.codes == found.places.get(cell_key(level), -1) for level in levels[name]]
        columns += each[1:]
        unusable[f"“{name}” is missing"] = gaps
        unusable[f"“{name}” has a value that no development case had"] = ~np.logical_or.reduce([gaps, *each])
    return np.column_stack(columns).astype(np.float64), unusable


def _sources(terms: list[Term], inputs: Inputs, candidates: Candidates) -> m.Ints:
    """The candidate behind each term. A formula of one column, such as its square root, stands for that column."""
    places = {name: place for place, name in enumerate(candidates.names)}
    for formula in inputs.formulas:
        if len(formula.columns) == 1 and formula.columns[0] in places:
            places.setdefault(formula.name, places[formula.columns[0]])
    return np.array([places.get(term.column, m.ALWAYS_IN) for term in terms])


def _pool(logs: tuple[str, ...], sources: m.Ints, candidates: Candidates, cases: Cases, by_hand: bool) -> m.Pool | None:
    """Where all the markers that were picked by hand enter as logarithms, so do those that may take their places."""
    values = candidates.values_in(cases.used)
    logged = np.array([name in logs for name in candidates.names], bool)
    if by_hand and logged[sources[sources != m.ALWAYS_IN]].all():
        logged[:] = True
    logged &= ~(values < 0).any(axis=1)
    return m.Pool.of(cases.used_sample, values, logged, sources, are_best=not by_hand)


def _is_weighed_by_score(sample: m.Sample, selection: Selection) -> bool:
    """Whether the weights for missing outcomes go by the score itself."""
    if sample.follow_up and sample.follow_up.strata is not None:
        return True
    return bool(sample.verification) and not selection.verified_by


def fit(
    combination: Combination,
    markers: tuple[str, ...],
    inputs: Inputs,
    roster: Roster,
    selection: Selection,
    candidates: Candidates | None = None,
    by_hand: bool = False,
) -> Fitted:
    """Fit these of a combination's markers. Each fold picks its own from any `candidates` that they were taken from.

    Where the weights for missing outcomes go by the score, a first fit gives the score that they go by.
    """
    numbers = {name: as_numbers(inputs, roster, name) for name in m.in_steps(markers, "Reading the markers")}
    words = {name: inputs.words(roster, name) for name, scores in numbers.items() if not scores}
    gaps = {reason: rows for scores in numbers.values() if scores for reason, rows in scores.unusable.items()}
    gaps |= {f"“{name}” is missing": rows for name, (_, rows) in words.items()}
    cases = cases_without_score(roster, selection, combination.name, gaps)
    levels = {name: tuple(found.names[at] for at in found.present(cases.used)) for name, (found, _) in words.items()}
    terms = list[Term]()
    for name, scores in numbers.items():
        values = scores.values[cases.used] if scores else np.arange(len(levels[name]), dtype=np.float64)
        if values.min() == values.max():
            raise m.InputError(f"“{name}” is the same in all these cases, so it can add nothing. Leave it out.")
        if not scores and len(values) > MOST_LEVELS:
            raise m.InputError(f"“{name}” has {len(values)} categories. A combination takes up to {MOST_LEVELS}.")
        if name in combination.logs and not (scores and values.min() >= 0):
            raise m.InputError(f"“{name}” has {'values below zero' if scores else 'words'}, and so no logarithm.")
        terms += [Term(name)] if scores else [Term(name, level) for level in levels[name][1:]]
    values, unusable = _values(inputs, roster, tuple(terms), levels, numbers)
    logged, indicators = np.array([(term.column in combination.logs, term.level is not None) for term in terms]).T
    own_values = values[cases.used]

    def combine(cases: Cases) -> tuple[m.Combined, Scores]:
        pool = None
        if candidates:
            pool = _pool(combination.logs, _sources(terms, inputs, candidates), candidates, cases, by_hand)
        combined = m.combine(cases.used_sample, own_values, logged, indicators, combination.seed, pool)
        risks = combined.model.risks(values)
        risks[cases.used] = combined.risks
        return combined, supplied(roster, Scores(risks, unusable))

    combined, scores = combine(cases)
    if cases.sample.is_reweighted:
        cases = select_cases(roster, selection, Score(combination.name), scores)
        if _is_weighed_by_score(cases.sample, selection):
            combined, scores = combine(cases)
            cases = select_cases(roster, selection, Score(combination.name), scores)
    fitted = Fitted(tuple(terms), levels, combined, cases, own_values, scores)
    if not candidates:
        return fitted
    tried = len(combined.pool.values) if combined.pool else len(markers)
    return replace(fitted, tried=tried, in_doubt=candidates.in_doubt, by_hand=by_hand)
