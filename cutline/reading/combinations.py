"""A combination of markers: fitted on the development cases, and then applied to any rows."""

from dataclasses import dataclass, replace

import numpy as np

from cutline import metrics as m
from cutline.words import exact, quoted

from .cases import Cases, Selection
from .cells import key
from .derived import Inputs, supplied
from .formulas import Term
from .roster import Roster
from .scores import OrderQuestion, Score, Scores
from .selecting import select_cases

MOST_MARKERS, MOST_LEVELS = 50, 12


@dataclass(frozen=True)
class Combination:
    """The markers in `logs` enter as logarithms. The `seed` deals the folds."""

    name: str
    markers: tuple[str, ...]
    logs: tuple[str, ...] = ()
    seed: int = 1

    def __post_init__(self) -> None:
        if not 2 <= len(set(self.markers)) == len(self.markers) <= MOST_MARKERS:
            raise m.InputError(f"Choose two to {MOST_MARKERS} different markers to combine.")
        if strays := [name for name in self.logs if name not in self.markers]:
            raise m.InputError(f"{quoted(strays)} is to enter as a logarithm, but it is not one of the markers.")
        if not 0 <= self.seed <= 2**31:
            raise m.InputError("A seed is a whole number from 0 to 2,147,483,648.")


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """`cases` are those that it was fitted to, and `values` their terms. `levels` has the categories of each marker in
    words, the reference first. `scores` are the development rows': cross-validated for `cases`, and else the model's.
    """

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]
    combined: m.Combined
    cases: Cases
    values: m.Floats
    scores: Scores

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
        each = [found.codes == found.places.get(key(level), -1) for level in levels[name]]
        columns += each[1:]
        unusable[f"“{name}” is missing"] = gaps
        unusable[f"“{name}” has a value that no development case had"] = ~np.logical_or.reduce([gaps, *each])
    return np.column_stack(columns).astype(np.float64), unusable


def fit(combination: Combination, inputs: Inputs, roster: Roster, selection: Selection) -> Fitted:
    """A patient's highest row is not known before the fit, so that takes all their rows."""
    numbers = {
        name: as_numbers(inputs, roster, name) for name in m.in_steps(combination.markers, "Reading the markers")
    }
    words = {name: inputs.words(roster, name) for name, scores in numbers.items() if not scores}
    gaps = {reason: rows for scores in numbers.values() if scores for reason, rows in scores.unusable.items()}
    gaps |= {f"“{name}” is missing": rows for name, (_, rows) in words.items()}
    selection = replace(selection, per_patient=None) if selection.per_patient == "highest" else selection
    complete = supplied(roster, Scores(np.arange(roster.table.rows, dtype=np.float64), gaps))
    cases = select_cases(roster, selection, Score(combination.name), complete)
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
    combined = m.combine(cases.used_sample, values[cases.used], logged, indicators, combination.seed)
    risks = combined.model.risks(values)
    risks[cases.used] = combined.risks
    return Fitted(tuple(terms), levels, combined, cases, values[cases.used], supplied(roster, Scores(risks, unusable)))
