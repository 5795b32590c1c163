"""A study's one vocabulary: what its measures, cells and goals are called, and which measures are on offer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from cutline import metrics as m

from .agreement_terms import AGREEMENT
from .labels import Heading
from .terms import ACCURACY, OF_CALLS, OF_TIERS, MiddleTerms, Terms


@dataclass(frozen=True)
class Vocabulary:
    """The words of one study.

    Attributes:
        comparator: The method that the outcome comes from, where that is not the truth; else empty.
        middle: The words for the cases between a rule's outer edges.
    """

    comparator: str = ""
    middle: MiddleTerms = OF_CALLS

    @property
    def terms(self) -> Terms:
        """The words for a test against the truth, or else those for a test against another method."""
        return AGREEMENT if self.comparator else ACCURACY

    def for_rules(self, *rules: m.Rule) -> Self:
        """The vocabulary for a table of these rules. If any has tiers, its middle is that of tiers."""
        has_tiers = any(isinstance(rule, m.Tiers) for rule in rules)
        return replace(self, middle=OF_TIERS if has_tiers else OF_CALLS)

    def offers(self, key: str) -> bool:
        """Whether a measure, or a kind of goal, may be shown for the study."""
        return key not in self.terms.left_out

    def offered(self, keys: Iterable[str]) -> list[str]:
        """Those of some measures, or kinds of goal, that may be shown, in the same order."""
        return [key for key in keys if self.offers(key)]

    def label(self, key: str, qualifier: str = "") -> str:
        """A measure's name. A `qualifier` follows it, to say how else it was counted.

        >>> Vocabulary().label("ppv", " at 2%"), Vocabulary("Culture").label("sensitivity")
        ('PPV at 2%', 'Positive percent agreement')
        """
        return self.terms.measures[key].label.format(middle=self.middle.adjective) + qualifier

    def heading(self, key: str, qualifier: str = "") -> Heading:
        """A measure's `label` for a table, with its formula as the hint."""
        return Heading(self.label(key, qualifier), self.terms.measures[key].meaning)

    @property
    def cell_names(self) -> dict[str, str]:
        """What each cell of the matrix is called."""
        return {cell: name.format(middle=self.middle.cases) for cell, name in self.terms.cells.items()}

    def term_words(self, term: m.GoalTerm) -> str:
        """One term of a goal, as a user reads it."""
        template = self.terms.goals.get(term.name)
        return term.worded(template) if template else term.words

    def goal_words(self, goal: m.Goal | str) -> str:
        """A goal, or the text of one, as a user reads it.

        >>> Vocabulary("Culture").goal_words("sensitivity=0.9")
        'Positive percent agreement at least 90%'
        """
        if isinstance(goal, str):
            goal = m.Goal.parse(goal)
        if goal.is_about_alerts:
            return goal.words
        return "; ".join(map(self.term_words, goal.terms))

    def check_goal(self, goal: str) -> None:
        """Refuse a goal that rests on a measure which is not on offer."""
        for term in m.Goal.parse(goal).terms:
            if not self.offers(term.name):
                raise m.InputError(
                    f"The goal “{term.name}” needs each patient's true state, and “{self.comparator}” is only another "
                    "method. Set a level of agreement instead, such as ppa=0.95 or npa=0.9."
                )


AGAINST_TRUTH = Vocabulary()
