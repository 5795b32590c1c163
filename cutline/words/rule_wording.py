"""A rule, and what it does to patients, in the names of a study's score and classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cutline import metrics as m

from .natural_frequencies import FREQUENCY_CLAUSES, frequency_setting
from .number_formats import as_typed, exact
from .phrases import in_sentence
from .vocabularies import AGAINST_TRUTH, Vocabulary

# What joins a second test's condition to the first test's, for each of `metrics.WAYS`.
_AFTER_CUTOFF = {"positives": "and then, to confirm,", "both": "and", "either": "or"}
_AFTER_GROUPS = {
    "equivocals": "equivocals are then positive if",
    "positives": "and then, to confirm,",
    "both": "and also",
    "either": "or else",
}

_LONGEST_REPEATED_COLUMN = 20  # characters


@dataclass(frozen=True)
class Names:
    """What to call a score and its classes.

    Attributes:
        levels: The words of an ordered score, which stand for 1, 2, 3 and so on.
        unit: What follows a number, with any space before it.
        seconds: The column, the name and the unit of each second test.
        people: What a crowd of the cases is called.
    """

    score: str = "score"
    event: str = "Event"
    non_event: str = "No event"
    lower_is_event: bool = False
    levels: Sequence[str] = ()
    unit: str = ""
    seconds: tuple[tuple[str, str, str], ...] = ()
    people: str = "people"

    @property
    def brief_classes(self) -> tuple[str, str]:
        """The event's and the non-event's names, for a second mention. A long column's name is not said again.

        >>> column = "Sepsis, by the panel's verdict"
        >>> Names(event=f"{column} = Yes", non_event=f"{column} = No").brief_classes
        ('Yes', 'No')
        """
        column, _, event = self.event.rpartition(" = ")
        other_column, _, non_event = self.non_event.rpartition(" = ")
        if column == other_column and len(column) > _LONGEST_REPEATED_COLUMN and not event.isdecimal():
            return event, non_event
        return self.event, self.non_event

    def second(self, test: m.SecondTest) -> "Names":
        """The names for a second test's score, with the same classes."""
        names = replace(
            self, score=test.column, lower_is_event=test.lower_is_event, levels=test.order, unit="", seconds=()
        )
        for column, name, unit in self.seconds:
            if column == test.column:
                return replace(names, score=name, unit=unit)
        return names

    def axis(self, of: str = "") -> str:
        """The title of an axis of the score, or `of` something in its units. A percent sign goes on the ticks instead.

        >>> Names("HE4", unit=" pmol/L").axis(), Names("HE4", unit=" pmol/L").axis("Cutoff")
        ('HE4 (pmol/L)', 'Cutoff (HE4, pmol/L)')
        """
        unit = self.unit[2:-1] if self.unit.startswith(" (") else self.unit.strip()
        name_has_unit = self.score.endswith((f" {unit}", f"({unit})", f"[{unit}]"))
        if unit in ("", "%") or name_has_unit:
            return f"{of} ({self.score})" if of else self.score
        return f"{of} ({self.score}, {unit})" if of else f"{self.score} ({unit})"

    def value(self, value: float) -> str:
        """A score with its unit, or the word that it stands for."""
        if value in range(1, len(self.levels) + 1):
            return self.levels[int(value) - 1]
        return exact(value) + self.unit

    def positive_sign(self, rule: m.Thresholds) -> str:
        """The comparison by which a rule calls a score positive, such as "≥"."""
        return _sign(is_above=not self.lower_is_event, is_strict=rule.strict_positive)

    def calls(self, rule: m.Thresholds) -> tuple[str, str]:
        """The conditions for a negative and for a positive call, as in "< 0.22" and "≥ 0.22"."""
        negative_edge, positive_edge = rule.call_edges(self.lower_is_event)
        strict_negative = rule.strict_negative if rule.has_middle else not rule.strict_positive
        negative_sign = _sign(is_above=self.lower_is_event, is_strict=strict_negative)
        positive_sign = self.positive_sign(rule)
        return f"{negative_sign} {self.value(negative_edge)}", f"{positive_sign} {self.value(positive_edge)}"

    def spans(self, rule: m.Thresholds) -> list[str]:
        """The scores of each tier, from the lowest risk.

        >>> Names().spans(m.Tiers(1, 2)), Names(lower_is_event=True).spans(m.Tiers(1, 2))
        (['< 1', '1 to < 2', '≥ 2'], ['> 2', '> 1 to 2', '≤ 1'])
        """
        lowest, highest = self.calls(rule)
        neighbours = list(pairwise(map(self.value, rule.edges)))
        if self.lower_is_event:
            between = [f"> {lower} to {upper}" for lower, upper in reversed(neighbours)]
        else:
            between = [f"{lower} to < {upper}" for lower, upper in neighbours]
        return [lowest, *between, highest]

    def alone(self, rule: m.Rule) -> str:
        """The caution for a view that sets a rule's groups and second test aside."""
        steps = []
        if rule.by_group:
            steps.append(f"its cutoffs by “{rule.by_group.groups.column}”")
        if rule.then:
            steps.append(f"its second test, “{rule.then.test.column}”")
        return f"This is about “{self.score}” alone, not about the rule in force with {' and '.join(steps)}."

    def rule(self, rule: m.Rule) -> str:
        """A whole rule in one sentence, with no full stop."""
        if rule.then:
            return self._with_second_test(rule.then)
        if rule.by_group:
            return self._by_group(rule.by_group)
        if isinstance(rule, m.Tiers):
            tiers = (f"{zone.name} {span}" for zone, span in zip(rule.zones, self.spans(rule), strict=True))
            return f"Tiers of {self.score}: {'; '.join(tiers)}"
        negative, positive = self.calls(rule.thresholds)
        if rule.has_middle:
            return f"Negative if {self.score} {negative}, positive if {positive}, equivocal between"
        return f"Positive if {self.score} {positive}"

    def _by_group(self, rule: m.ByGroup) -> str:
        if rule.has_middle:
            bands = (f"for {name}, {in_sentence(self.rule(within))}" for name, within in rule.named_rules.items())
            return f"By {rule.groups.column}: {'; '.join(bands)}"
        cutoffs = (f"{self.calls(within)[1]} for {name}" for name, within in rule.named_rules.items())
        return f"By {rule.groups.column}, positive if {self.score} {', '.join(cutoffs)}"

    def _with_second_test(self, rule: m.Then) -> str:
        second_names = self.second(rule.test)
        second = f"{second_names.score} {second_names.calls(rule.cutoff)[1]}"
        if rule.by_group:
            return f"{self._by_group(rule.by_group)}; {_AFTER_GROUPS[rule.way]} {second}"
        negative, positive = self.calls(rule.thresholds)
        if rule.way == "equivocals":
            return f"Negative if {self.score} {negative}, positive if {positive}; between, positive if {second}"
        return f"Positive if {self.score} {positive} {_AFTER_CUTOFF[rule.way]} {second}"

    def frequencies(
        self, matrix: m.Matrix, prevalence: float | None = None, vocabulary: Vocabulary = AGAINST_TRUTH
    ) -> str:
        """The matrix in natural frequencies, out of enough people for the events to show."""
        setting = frequency_setting(prevalence)
        inputs = (vocabulary.phrases, matrix, prevalence, self.event, self.people, setting)
        return "".join(clause(*inputs) for clause in FREQUENCY_CLAUSES)


def _sign(is_above: bool, is_strict: bool) -> str:
    if is_above:
        return ">" if is_strict else "≥"
    return "<" if is_strict else "≤"


def grey_zone(imprecision: m.Imprecision) -> str:
    """How an assay's grey zone was made, as in "C5 to C95 round the cutoff 16, for a CV of 10%"."""
    spread = f"a CV of {as_typed(imprecision.cv)}%" if imprecision.cv else f"an SD of {exact(imprecision.sd or 0)}"
    return f"C5 to C95 round the cutoff {exact(imprecision.cutoff)}, for {spread}"
