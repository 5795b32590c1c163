"""What a study is expected to find, and what it must show."""

from dataclasses import dataclass

from ..errors import InputError

_SHARES = {
    "prevalence": "The prevalence",
    "min_sensitivity": "The minimum sensitivity",
    "min_specificity": "The minimum specificity",
    "other_sensitivity": "The other test's sensitivity",
    "max_equivocal": "The cap on equivocals",
    "power": "The power",
}
_RIVALS = {
    "min_sensitivity": ("sensitivity", "its minimum"),
    "min_specificity": ("specificity", "its minimum"),
    "min_auc": ("auc", "its minimum"),
    "other_sensitivity": ("sensitivity", "the other test's"),
    "other_auc": ("auc", "the other test's"),
}


def _require(holds: object, message: str) -> None:
    if not holds:
        raise InputError(message)


@dataclass(frozen=True)
class Plan:
    """With a `half_width` it is a plan for precision, and otherwise for the `power` to clear every minimum, or to beat
    another test in the same patients. All figures are fractions.

    `only_other` is the share of events that only the other test finds, and `correlation` is that of the two areas.
    `equivocal` is the share of all patients, and `equivocal_events` that of the events, if it differs.

    With several `groups`, the plan must hold in each. They are taken to be of one size, and to have the same figures.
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
        self._check_ranges()
        self._check_question()
        if self.half_width is None:
            self._check_targets()
        else:
            limits = (self.min_sensitivity, self.min_specificity, self.min_auc, self.max_equivocal)
            _require(not any(limits), "Plan for a half-width or for clearing a target, not for both at once.")

    @property
    def answered(self) -> tuple[float, float]:
        """The shares of the events and of the non-events that a sensitivity and a specificity rest on."""
        if not self.among_answers:
            return 1.0, 1.0
        events = self.equivocal if self.equivocal_events is None else self.equivocal_events
        return 1 - events, 1 - (self.equivocal - self.prevalence * events) / (1 - self.prevalence)

    @property
    def found_by(self) -> tuple[float, float, float, float]:
        """The shares of events found by both tests, by this one only, by the other only, and by neither. Unless
        `only_other` is given, the tests miss events independently.
        """
        own, other = self.sensitivity or 0, self.other_sensitivity or 0
        lost = (1 - own) * other if self.only_other is None else self.only_other
        return other - lost, own - other + lost, lost, 1 - own - lost

    def _check_ranges(self) -> None:
        for name, label in _SHARES.items():
            value = getattr(self, name)
            _require(value is None or 0 < value < 1, f"{label} must be above 0% and below 100%.")
        for value in (self.sensitivity, self.specificity):
            _require(value is None or 0 < value <= 1, "A sensitivity or specificity must be above 0% and at most 100%.")
        for value in (self.auc, self.min_auc, self.other_auc):
            _require(value is None or 0.5 <= value < 1, "A ROC area must be at least 0.5 and below 1.")
        for value in (self.equivocal, self.equivocal_events):
            _require(value is None or 0 <= value < 1, "An equivocal rate must be at least 0% and below 100%.")
        _require(
            self.half_width is None or 0 < self.half_width <= 0.25,
            "The half-width must be above 0 and at most 25 points, which is 0.25.",
        )
        _require(self.groups in range(1, 101), "The number of groups must be a whole number from 1 to 100.")
        _require(0 <= self.correlation <= 0.99, "The correlation must be from 0 to 0.99.")
        _require(0.5 <= self.power <= 0.999, "The power must be from 50% to 99.9%.")
        _require(
            0 < self.answered[1] <= 1.005,  # rates that were rounded may overshoot a little
            "The equivocal rate among events does not fit the rate among all patients at this prevalence.",
        )

    def _check_question(self) -> None:
        shares = self.sensitivity or self.specificity
        _require(shares or self.auc, "Give the sensitivity, the specificity or the ROC area that you expect.")
        _require(not (shares and self.auc), "Plan for a ROC area apart from a sensitivity or a specificity.")
        for name, (own, _) in _RIVALS.items():
            _require(getattr(self, own) or not getattr(self, name), f"Give the {_label(own)} that you expect too.")
        if self.other_auc or self.other_sensitivity:
            _require(
                not (self.min_auc or self.min_sensitivity or self.specificity),
                "Plan a comparison of two tests on its own, with no minimum and no second measure.",
            )
        if self.only_other is not None:
            _require(self.other_sensitivity, "Give the other test's sensitivity too.")
            _require(
                min(self.found_by) > -1e-12,
                "The events that only the other test finds do not fit the two sensitivities: they are among those "
                "that this test misses, and among those that the other finds.",
            )
        is_plain = shares and not self.other_sensitivity
        _require(is_plain or not self.max_equivocal, "A cap on equivocals goes with a sensitivity or a specificity.")
        _require(
            not self.among_answers or (is_plain and self.half_width),
            "Only the precision of a sensitivity or a specificity can be planned among answers. Targets and "
            "comparisons are judged over all cases.",
        )

    def _check_targets(self) -> None:
        for own in ("sensitivity", "specificity", "auc"):
            rivals = [(getattr(self, name), words) for name, (of, words) in _RIVALS.items() if of == own]
            if expected := getattr(self, own):
                level, words = next((each for each in rivals if each[0]), (None, ""))
                _require(level, f"Give a minimum for the {_label(own)} to clear, or a half-width.")
                _require(
                    expected > level,
                    f"No study can show this: the {_label(own)} that you expect must be above {words}.",
                )
        _require(
            not self.max_equivocal or self.equivocal < self.max_equivocal,
            "No study can show this: the equivocal rate that you expect must be below its cap.",
        )


def _label(name: str) -> str:
    return "ROC area" if name == "auc" else name
