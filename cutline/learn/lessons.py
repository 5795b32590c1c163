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
        rule_controls: What the rule can be given beside its edges: another "sign", or a "band".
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
    rule_controls: Sequence[str] = ()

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
        """The rule as the live view takes it, with only the lesson's own controls."""
        setting = live_data.rule_setting(study) | {"fixed_display": True, "controls": self.rule_controls}
        if self.in_counts:
            setting["shares"] = False
        return setting


LESSONS = (
    Lesson(
        title="Scores to calls",
        question="How does a score become a yes or a no?",
        task="Three patients have risks of 20%, 50% and 80%; the last two are sick. Drag the cutoff past 50, or "
        "change ≥ to >.",
        build=samples.three_patients,
        conclude=conclusions.on_calls,
        rule_controls=("sign",),
        curves=False,
    ),
    Lesson(
        title="Overlap",
        question="Why can no cutoff be right for everyone?",
        task="Bring the sick and the well closer together, and watch the ROC curve. It shows every cutoff at once.",
        build=samples.overlapping,
        conclude=conclusions.on_overlap,
        control="Overlap of the sick and the well",
        settings=("None", "Slight", "Some", "Large", "Complete"),
        perfect=True,
    ),
    Lesson(
        title="Rare disease",
        question="Why does a good test raise so many false alarms when the disease is rare?",
        task="Make the disease rarer, and watch both curves. Precision, or PPV, is the share of alarms that are true.",
        build=samples.imbalanced,
        conclude=conclusions.on_rare_disease,
        control="Prevalence",
        settings=("50% sick", "8% sick", "1% sick"),
        credit=_AFTER_MOVAHEDI,
        in_counts=True,
    ),
    Lesson(
        title="Two scores",
        question="Can two scores have much the same ROC curve, and yet differ at the bedside?",
        task="Both scores predict death in the same 10,000 patients. Compare their false alarms at each setting.",
        build=samples.mortality,
        conclude=conclusions.on_two_scores,
        control="Set both cutoffs to find",
        settings=("30% of the deaths", "80% of the deaths"),
        credit=_AFTER_MOVAHEDI,
        sets_rule=True,
    ),
    Lesson(
        title="Equivocal zone",
        question="What is gained by answering “not sure”?",
        task="Widen the band, then try it on the other model. Accuracy is the share of the answers that are right.",
        build=samples.model_with_band,
        conclude=conclusions.on_equivocal_zone,
        rule_controls=("band",),
        control="The model is",
        settings=("Unsure when wrong", "Confidently wrong"),
        credit=_AFTER_KUHN,
        curves=False,
    ),
    Lesson(
        title="The best cutoff moves",
        question="Would another study find the same best cutoff?",
        task="Draw a few samples of 50 sick and 50 well people from one population, and watch the best cutoff move.",
        build=samples.random_sample,
        conclude=conclusions.on_moving_cutoff,
        control="Draw a new sample",
        sets_rule=True,
    ),
    Lesson(
        title="Likelihood ratios",
        question="How far should a result change your mind?",
        task="A result’s likelihood ratio is how often the sick get it, divided by how often the well do. Change "
        "the chance before the test, and see that the ratios stay the same. Then move the cutoff.",
        build=samples.at_odds,
        conclude=conclusions.on_likelihood_ratios,
        control="Chance of being sick before the test",
        settings=[percent(sick / (sick + well), 0) for sick, well in samples.ODDS],
        in_counts=True,
        curves=False,
    ),
    Lesson(
        title="Scores after the event",
        question="Why does an alert look better on paper than on the ward?",
        task="A sepsis model scores 700 made-up stays every two hours, and each stay counts by its highest score. "
        "Leave out the scores that came too late, and watch the sick move left.",
        build=samples.ward_stays,
        conclude=conclusions.on_late_scores,
        control="Count the scores",
        settings=[conclusions.SCORES_COUNTED[hours] for hours in samples.HOURS_COUNTED],
        credit="After Wong and others, JAMA Intern Med 2021;181:1065.",
    ),
)
