"""A study's one vocabulary: what its measures, cells and goals are called, and which measures are on offer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from cutline import metrics as m

from .accuracy_phrases import AccuracyPhrases
from .agreement_terms import AGREEMENT
from .labels import Heading
from .number_formats import whole
from .phrases import in_sentence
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

    @property
    def phrases(self) -> AccuracyPhrases:
        """The parts of sentences that depend on whether the outcome is the truth."""
        return self.terms.phrases

    def for_rules(self, *rules: m.Rule) -> Self:
        """The vocabulary for a table of these rules. If any has tiers, its middle is that of tiers."""
        has_tiers = any(isinstance(rule, m.Tiers) for rule in rules)
        return replace(self, middle=OF_TIERS if has_tiers else OF_CALLS)

    @property
    def for_tiers(self) -> Self:
        """The vocabulary for tiers."""
        return replace(self, middle=OF_TIERS)

    def offers(self, key: str) -> bool:
        """Whether a measure, a kind of goal or a view's premise may be shown for the study."""
        return key not in self.terms.left_out and key not in self.terms.premises_left_out

    def offered(self, keys: Iterable[str]) -> list[str]:
        """The keys that `offers` allows, in their order."""
        return [key for key in keys if self.offers(key)]

    def chief_measures(self, has_middle: bool = False) -> list[str]:
        """The keys of the few measures that say most: the two that count every case, and those that go beside them."""
        return [*m.headline_measures(has_middle), *self.terms.beside_headline]

    def label(self, key: str, qualifier: str = "") -> str:
        """A measure's name. A `qualifier` follows it, to say how else it was counted.

        >>> Vocabulary().label("ppv", " at 2%"), Vocabulary("Culture").label("sensitivity")
        ('PPV at 2%', 'Positive percent agreement')
        """
        return self.terms.measures[key].label.format(middle=self.middle.adjective) + qualifier

    def short_label(self, key: str) -> str:
        """A measure's name for little room."""
        return self.terms.measures[key].short or self.label(key)

    def noun(self, key: str) -> str:
        """A measure's name within a sentence."""
        return in_sentence(self.label(key))

    def heading(self, key: str, qualifier: str = "") -> Heading:
        """A measure's `label` for a table, with its formula as the hint."""
        return Heading(self.label(key, qualifier), self.terms.measures[key].meaning)

    @property
    def cell_names(self) -> dict[str, str]:
        """What each cell of the matrix is called."""
        return {cell: name.format(middle=self.middle.cases) for cell, name in self.terms.cells.items()}

    def cell_headings(self, *cells: str) -> list[str]:
        """The short headings of some cells that have an answer, such as "Missed"."""
        return [self.terms.cell_words[cell].tag.capitalize() for cell in cells]

    def cell_noun(self, cell: str, size: float) -> str:
        """What follows so many of a cell's cases in a sentence."""
        cell_words = self.terms.cell_words[cell]
        return cell_words.one if whole(size) == "1" else cell_words.many

    def counted_cell(self, cell: str, size: float) -> str:
        """A count of one cell, with its noun.

        >>> Vocabulary().counted_cell("fp", 1), Vocabulary("Culture").counted_cell("fp", 8)
        ('1 false alarm', '8 test-only positives')
        """
        return f"{whole(size)} {self.cell_noun(cell, size)}"

    def cell_change(self, cell: str, change: float) -> tuple[float, str, str]:
        """A change in a cell's count, with its nouns, as `changes` takes it."""
        cell_words = self.terms.cell_words[cell]
        return change, cell_words.one, cell_words.many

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

    def offers_goal(self, goal: str) -> bool:
        """Whether every term of a goal is on offer."""
        return all(self.offers(term.name) for term in m.Goal.parse(goal).terms)

    def check_goal(self, goal: str) -> None:
        """Refuse a goal that is not on offer."""
        if not self.offers_goal(goal):
            raise m.InputError(
                f"The goal “{goal}” needs each patient's true state, and “{self.comparator}” is only another method. "
                "Set a level of agreement instead, such as ppa=0.95 or npa=0.9."
            )


AGAINST_TRUTH = Vocabulary()
