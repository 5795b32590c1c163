"""What a study is expected to find, and what it must show."""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError

_MOST_GROUPS = 100
_MOST_ANSWERED = 1.005  # rates that were rounded may overshoot 100% a little


class AnsweredShares(NamedTuple):
    """The shares of the two classes that get an answer."""

    events: float
    non_events: float


class FoundShares(NamedTuple):
    """The shares of the events, by which of two tests find them."""

    both: float
    only_this: float
    only_other: float
    neither: float


class _Expectation(NamedTuple):
    """What is `expected` of one measure, and what it must beat: a `minimum`, or the `other` test's value."""

    label: str
    expected: float | None
    minimum: float | None
    other: float | None


class PlanError(InputError):
    """What is wrong with a plan. Its `template` has a blank for the name of each share, which may have another."""

    def __init__(self, template: str) -> None:
        self.template = template
        super().__init__(template.format(sensitivity="sensitivity", specificity="specificity", prevalence="prevalence"))


@dataclass(frozen=True)
class Plan:
    """What a study is expected to find, and what it must show. All figures are fractions.

    With a `half_width` it is a plan for precision. Otherwise it is for the `power` to clear every minimum, or to beat
    another test in the same patients.

    correlation: that of the two tests' ROC areas.
    only_other: the share of the events that only the other test finds.
    equivocal: the share of all patients that get no answer; `equivocal_events` is that of the events, if it differs.
    groups: the plan must hold in each of so many groups, which are taken to have one size and the same figures.
    """

    prevalence: float
    sensitivity: float | None = None
    min_sensitivity: float | None = None
    specificity: float | None = None
    min_specificity: float | None = None
    auc: float | None = None
    min_auc: float | None = None
    other_auc: float | None = None
    correlation: float = 0.5
    other_sensitivity: float | None = None
    only_other: float | None = None
    equivocal: float = 0.0
    equivocal_events: float | None = None
    max_equivocal: float | None = None
    among_answers: bool = False
    power: float = 0.8
    half_width: float | None = None
    groups: int = 1

    def __post_init__(self) -> None:
        self._check_figures()
        self._check_settings()
        self._check_expectations()
        self._check_comparison()
        self._check_equivocals()
        if self.half_width is None:
            self._check_targets()
        elif self.min_sensitivity or self.min_specificity or self.min_auc or self.max_equivocal:
            raise PlanError("Plan for a half-width or for clearing a target, not for both at once.")

    @property
    def answered(self) -> AnsweredShares:
        """The shares of the events and of the non-events that a sensitivity and a specificity rest on."""
        if not self.among_answers:
            return AnsweredShares(events=1.0, non_events=1.0)
        equivocal_events = self.equivocal if self.equivocal_events is None else self.equivocal_events
        equivocal_non_events = (self.equivocal - self.prevalence * equivocal_events) / (1 - self.prevalence)
        return AnsweredShares(events=1 - equivocal_events, non_events=1 - equivocal_non_events)

    @property
    def found_by(self) -> FoundShares:
        """How the events divide between the two tests. Unless `only_other` is given, they miss events independently."""
        sensitivity = self.sensitivity or 0
        other_sensitivity = self.other_sensitivity or 0
        only_other = (1 - sensitivity) * other_sensitivity if self.only_other is None else self.only_other
        return FoundShares(
            both=other_sensitivity - only_other,
            only_this=sensitivity - other_sensitivity + only_other,
            only_other=only_other,
            neither=1 - sensitivity - only_other,
        )

    @property
    def _expectations(self) -> list[_Expectation]:
        return [
            _Expectation("{sensitivity}", self.sensitivity, self.min_sensitivity, self.other_sensitivity),
            _Expectation("{specificity}", self.specificity, self.min_specificity, other=None),
            _Expectation("ROC area", self.auc, self.min_auc, self.other_auc),
        ]

    def _check_figures(self) -> None:
        """Each figure that is given must lie in its range."""
        open_shares = {
            "The {prevalence}": self.prevalence,
            "The minimum {sensitivity}": self.min_sensitivity,
            "The minimum {specificity}": self.min_specificity,
            "The other test's {sensitivity}": self.other_sensitivity,
            "The cap on equivocals": self.max_equivocal,
            "The power": self.power,
        }
        for label, share in open_shares.items():
            if share is not None and not 0 < share < 1:
                raise PlanError(f"{label} must be above 0% and below 100%.")
        if not all(0 < share <= 1 for share in _stated(self.sensitivity, self.specificity)):
            raise PlanError("A {sensitivity} or {specificity} must be above 0% and at most 100%.")
        if not all(0.5 <= area < 1 for area in _stated(self.auc, self.min_auc, self.other_auc)):
            raise PlanError("A ROC area must be at least 0.5 and below 1.")
        if not all(0 <= rate < 1 for rate in _stated(self.equivocal, self.equivocal_events)):
            raise PlanError("An equivocal rate must be at least 0% and below 100%.")

    def _check_settings(self) -> None:
        if self.half_width is not None and not 0 < self.half_width <= 0.25:
            raise PlanError("The half-width must be above 0 and at most 25 points, which is 0.25.")
        if self.groups not in range(1, _MOST_GROUPS + 1):
            raise PlanError(f"The number of groups must be a whole number from 1 to {_MOST_GROUPS}.")
        if not 0 <= self.correlation <= 0.99:
            raise PlanError("The correlation must be from 0 to 0.99.")
        if not 0.5 <= self.power <= 0.999:
            raise PlanError("The power must be from 50% to 99.9%.")
        if not 0 < self.answered.non_events <= _MOST_ANSWERED:
            raise PlanError(
                "The equivocal rate among events does not fit the rate among all patients at this {prevalence}."
            )

    def _check_expectations(self) -> None:
        """The plan is for shares or for an area, and says what it expects of every measure that must beat something."""
        is_for_shares = self.sensitivity or self.specificity
        if not (is_for_shares or self.auc):
            raise PlanError("Give the sensitivity, the specificity or the ROC area that you expect.")
        if is_for_shares and self.auc:
            raise PlanError("Plan for a ROC area apart from a sensitivity or a specificity.")
        for measure in self._expectations:
            if (measure.minimum or measure.other) and not measure.expected:
                raise PlanError(f"Give the {measure.label} that you expect too.")

    def _check_comparison(self) -> None:
        compares_tests = self.other_auc or self.other_sensitivity
        if compares_tests and (self.min_auc or self.min_sensitivity or self.specificity):
            raise PlanError("Plan a comparison of two tests on its own, with no minimum and no second measure.")
        if self.only_other is None:
            return
        if not self.other_sensitivity:
            raise PlanError("Give the other test's {sensitivity} too.")
        if not min(self.found_by) > -1e-12:
            raise PlanError(
                "The events that only the other test calls positive do not fit each test's {sensitivity}: they are "
                "among those that this test calls negative, and among those that the other calls positive."
            )

    def _check_equivocals(self) -> None:
        is_for_one_tests_shares = not self.auc and not self.other_sensitivity
        if self.max_equivocal and not is_for_one_tests_shares:
            raise PlanError("A cap on equivocals goes with a sensitivity or a specificity.")
        if self.among_answers and not (is_for_one_tests_shares and self.half_width):
            raise PlanError(
                "Only the precision of a sensitivity or a specificity can be planned among answers. Targets and "
                "comparisons are judged over all cases."
            )

    def _check_targets(self) -> None:
        """In a plan for power, all that is expected must have something to beat, and must beat it."""
        for measure in self._expectations:
            if not measure.expected:
                continue
            to_beat = measure.minimum or measure.other
            if not to_beat:
                raise PlanError(f"Give a minimum for the {measure.label} to clear, or a half-width.")
            if measure.expected <= to_beat:
                rival = "its minimum" if measure.minimum else "the other test's"
                raise PlanError(f"No study can show this: the {measure.label} that you expect must be above {rival}.")
        if self.max_equivocal and self.equivocal >= self.max_equivocal:
            raise PlanError("No study can show this: the equivocal rate that you expect must be below its cap.")


def _stated(*figures: float | None) -> list[float]:
    return [figure for figure in figures if figure is not None]
