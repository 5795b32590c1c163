"""The lessons, in the order of their links' numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cutline.document.chart_style import Figure
from cutline.live import live_data as live
from cutline.study import Study
from cutline.words import percent

from . import conclusions, samples

KUHN = "After Max Kuhn, “Equivocal Zones” (2013)."
PAPER = "After Movahedi, Padman and Antaki, J Thorac Cardiovasc Surg 2023;165:1433."


@dataclass(frozen=True)
class Lesson:
    """The learner moves the rule, and `control` picks one of `settings` or, with none, steps to the next."""

    title: str
    question: str
    task: str
    build: Callable[[int], Study]
    conclude: Callable[[Study, int], conclusions.Conclusion]
    control: str = ""
    settings: Sequence[str] = ()
    credit: str = ""
    sets_rule: bool = False  # the control's job is to move the rule
    curves: bool = True
    perfect: bool = False
    in_counts: bool = False  # the histogram must show how few are sick

    def study(self, setting: int, before: Study | None = None) -> Study:
        """The people for a setting, under the rule that the learner had `before`."""
        built = self.build(setting)
        return built if before is None or self.sets_rule else built.with_rule(before.rule)

    def view(self, study: Study) -> str:
        return live.several_scores(study) if len(study.analysis.compared) > 1 else live.one_score(study, self.perfect)

    def rule(self, study: Study) -> Figure:
        return live.setting(study) | ({"shares": False} if self.in_counts else {})


LESSONS = (
    Lesson(
        "Scores to calls",
        "How does a score become a yes or a no?",
        "Three patients have risks of 20%, 50% and 80%; the last two are sick. Drag the cutoff past 50, or use Tab "
        "and the arrow keys.",
        samples.three_patients,
        conclusions.calls,
        curves=False,
    ),
    Lesson(
        "Overlap",
        "Why can no cutoff be right for everyone?",
        "Move the sick and the well together. The ROC curve draws every cutoff at once.",
        samples.overlapping,
        conclusions.overlap,
        "The sick and the well are",
        ("Apart", "Touching", "Some overlap", "Much overlap", "Mixed"),
        perfect=True,
    ),
    Lesson(
        "Rare disease",
        "Why does a good test raise so many false alarms when the disease is rare?",
        "Add well people, and watch both curves. Precision, or PPV, is how many of the alarms are true.",
        samples.imbalanced,
        conclusions.imbalance,
        "Prevalence",
        ("50% sick", "8% sick", "1% sick"),
        PAPER,
        in_counts=True,
    ),
    Lesson(
        "Two scores",
        "Can two mortality scores look alike on ROC and differ at the bedside?",
        "Screening sets each cutoff to find at least 80% of the deaths. Confirming settles for 30%.",
        samples.mortality,
        conclusions.two_scores,
        "Set the cutoffs to",
        ("Screen", "Confirm"),
        PAPER,
        sets_rule=True,
    ),
    Lesson(
        "Equivocal zone",
        "What is gained by answering “not sure”?",
        "Widen the band, then try it on the other model. Accuracy is how many of the answers are right.",
        samples.model,
        conclusions.equivocal,
        "The model is",
        ("Unsure when wrong", "Confidently wrong"),
        KUHN,
        curves=False,
    ),
    Lesson(
        "The best cutoff moves",
        "Would another study find the same best cutoff?",
        "Each sample has 50 sick and 50 well people from one population. The handle goes to its best cutoff.",
        samples.drawn,
        conclusions.moving,
        "Draw a new sample",
        sets_rule=True,
    ),
    Lesson(
        "Likelihood ratios",
        "How far should a result change your mind?",
        "A result’s likelihood ratio is how often the sick get it, divided by how often the well do. Change the "
        "chance before the test: the ratios stay. Then move the cutoff.",
        samples.at_odds,
        conclusions.likelihood,
        "Chance of being sick before the test",
        [percent(sick / (sick + well), 0) for sick, well in samples.ODDS],
        in_counts=True,
        curves=False,
    ),
)
