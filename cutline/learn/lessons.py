"""The lessons, in the order of their links' numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cutline.document.chart_style import Figure
from cutline.live import live_data
from cutline.study import Study
from cutline.words import percent

from . import conclusions, samples

_AFTER_KUHN = "After Max Kuhn, “Equivocal Zones” (2013)."
_AFTER_MOVAHEDI = "After Movahedi, Padman and Antaki, J Thorac Cardiovasc Surg 2023;165:1433."


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One lesson, in which the learner moves a rule and perhaps changes the people under it.

    Attributes:
        build: Gives the study for the place of a setting.
        conclude: Gives the closing sentences for a study and the place of its setting.
        control: The label of what picks one of the `settings` or, where there are none, steps to the next place.
        sets_rule: Whether the control's job is to move the rule, so that the learner's own is not kept.
        curves: Whether the ROC and precision-recall curves are shown.
        perfect: Whether a perfect test is drawn beside them.
        in_counts: Whether the histogram must show counts, and so how few are sick.
    """

    title: str
    question: str
    task: str
    build: Callable[[int], Study]
    conclude: Callable[[Study, int], conclusions.Conclusion]
    control: str = ""
    settings: Sequence[str] = ()
    credit: str = ""
    sets_rule: bool = False
    curves: bool = True
    perfect: bool = False
    in_counts: bool = False

    def study(self, setting: int, before: Study | None = None) -> Study:
        """The people for a setting, under the rule that the learner had `before`."""
        study = self.build(setting)
        if before is None or self.sets_rule:
            return study
        return study.with_rule(before.rule)

    def live_data(self, study: Study) -> str:
        """The live view's data for the lesson's study."""
        if len(study.analysis.compared) > 1:
            return live_data.several_scores_view(study)
        return live_data.one_score_view(study, self.perfect)

    def live_rule(self, study: Study) -> Figure:
        """The rule as the live view takes it, with any display switch that the lesson fixes."""
        if self.in_counts:
            return live_data.rule_setting(study) | {"shares": False}
        return live_data.rule_setting(study)


LESSONS = (
    Lesson(
        title="Scores to calls",
        question="How does a score become a yes or a no?",
        task="Three patients have risks of 20%, 50% and 80%; the last two are sick. Drag the cutoff past 50, or use "
        "Tab and the arrow keys.",
        build=samples.three_patients,
        conclude=conclusions.on_calls,
        curves=False,
    ),
    Lesson(
        title="Overlap",
        question="Why can no cutoff be right for everyone?",
        task="Move the sick and the well together. The ROC curve draws every cutoff at once.",
        build=samples.overlapping,
        conclude=conclusions.on_overlap,
        control="The sick and the well are",
        settings=("Apart", "Touching", "Some overlap", "Much overlap", "Mixed"),
        perfect=True,
    ),
    Lesson(
        title="Rare disease",
        question="Why does a good test raise so many false alarms when the disease is rare?",
        task="Add well people, and watch both curves. Precision, or PPV, is how many of the alarms are true.",
        build=samples.imbalanced,
        conclude=conclusions.on_rare_disease,
        control="Prevalence",
        settings=("50% sick", "8% sick", "1% sick"),
        credit=_AFTER_MOVAHEDI,
        in_counts=True,
    ),
    Lesson(
        title="Two scores",
        question="Can two mortality scores look alike on ROC and differ at the bedside?",
        task="Screening sets each cutoff to find at least 80% of the deaths. Confirming settles for 30%.",
        build=samples.mortality,
        conclude=conclusions.on_two_scores,
        control="Set the cutoffs to",
        settings=("Screen", "Confirm"),
        credit=_AFTER_MOVAHEDI,
        sets_rule=True,
    ),
    Lesson(
        title="Equivocal zone",
        question="What is gained by answering “not sure”?",
        task="Widen the band, then try it on the other model. Accuracy is how many of the answers are right.",
        build=samples.model_with_band,
        conclude=conclusions.on_equivocal_zone,
        control="The model is",
        settings=("Unsure when wrong", "Confidently wrong"),
        credit=_AFTER_KUHN,
        curves=False,
    ),
    Lesson(
        title="The best cutoff moves",
        question="Would another study find the same best cutoff?",
        task="Each sample has 50 sick and 50 well people from one population. The handle goes to its best cutoff.",
        build=samples.random_sample,
        conclude=conclusions.on_moving_cutoff,
        control="Draw a new sample",
        sets_rule=True,
    ),
    Lesson(
        title="Likelihood ratios",
        question="How far should a result change your mind?",
        task="A result’s likelihood ratio is how often the sick get it, divided by how often the well do. Change "
        "the chance before the test: the ratios stay. Then move the cutoff.",
        build=samples.at_odds,
        conclude=conclusions.on_likelihood_ratios,
        control="Chance of being sick before the test",
        settings=[percent(sick / (sick + well), 0) for sick, well in samples.ODDS],
        in_counts=True,
        curves=False,
    ),
)
