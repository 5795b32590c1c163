"""Six short lessons. Each has simulated data of its own, and a conclusion computed from what is on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.examples import example
from cutline.reading.cases import Selection
from cutline.reading.outcomes import Outcome
from cutline.reading.scores import Score
from cutline.reading.table import Table
from cutline.study import Study
from cutline.study.analysis import Analysis, Source
from cutline.words import counted, exact, fixed, maybe, percent, three

KUHN = "After Max Kuhn, “Equivocal Zones” (2013)."
PAPER = "After Movahedi, Padman and Antaki, J Thorac Cardiovasc Surg 2023;165:1433."


@dataclass(frozen=True)
class Lesson:
    """The learner moves the rule or, where there are `settings`, picks one. `build` takes that setting's place."""

    title: str
    question: str
    task: str
    build: Callable[[int], Study]
    conclude: Callable[[Study, int], str]
    settings: Sequence[str] = ()
    credit: str = ""
    control: str = ""


def _study(sick: m.Floats, well: m.Floats, rule: m.Rule, column: str = "marker", repeats: int = 1) -> Study:
    """Each well person stands for `repeats`, which changes the prevalence and nothing else."""
    sizes = [len(sick), len(well)]
    cells = {
        "outcome": np.repeat(["Sick", "Well"], sizes),
        column: np.r_[sick, well],
        "people": np.repeat([1, repeats], sizes),
    }
    selection = Selection(Outcome("outcome", ("Sick",)), count="people")
    return Study(
        Table(pa.table(cells)),
        Analysis(Source("lesson", ""), selection, (Score(column),)),
    ).with_rule(rule)


def _bell(mean: float, size: int = 500) -> m.Floats:
    """An ideal sample, so that a lesson shows the principle and not the luck of a draw."""
    return np.round([NormalDist(mean, 10).inv_cdf((rank + 0.5) / size) for rank in range(size)], 1)


def _share(study: Study, key: str) -> str:
    return maybe(m.MEASURES[key](study.matrix).value)


def _three_patients(study: Study, _: int) -> str:
    matrix, rule = study.matrix, study.rule
    middle = m.Counts.of([1], [50]).matrix(rule)
    call = "positive" if middle.tp else "negative" if middle.fn else "equivocal"
    on_edge = ", because the sign decides a score that is exactly on the line" * (50 in (rule.low, rule.high))
    return (
        f"The rule calls {matrix.tp + matrix.fp} of the 3 patients positive. The patient at exactly 50% is called "
        f"{call}{on_edge}. A cutoff changes calls, never scores."
    )


GAPS = (80, 40, 20, 8, 0)


def _overlap(study: Study, _: int) -> str:
    counts = study.counts
    fewest, area = counts.matrix(study.choice("cost=1").rule).errors, study.areas.auc.value or 0
    if fewest == 0:
        return (
            f"The classes are apart, so a cutoff between them makes no errors. The ROC area is {three(area)}: "
            "the perfect curve."
        )
    meaning = "the chance line, no better than a coin" if area == 0.5 else "between chance (0.5) and perfect (1)"
    return (
        f"Even the best cutoff gets {fewest:,} of {counts.total:,} people wrong: moving it only trades "
        "misses for false "
        f"alarms. The ROC area is {three(area)}, {meaning}."
    )


def _imbalanced(setting: int) -> Study:
    sick, well = ((1, 1), (2, 23), (1, 99))[setting]
    return _study(np.tile(_bell(60, 2000), sick), _bell(40, 2000), m.Rule.cutoff(50), repeats=well)


def _imbalance(study: Study, setting: int) -> str:
    why = "The false ones come from the many well people, and ROC does not see how many those are."
    alarms = f"Of the alarms, {_share(study, 'ppv')} are true. {why if setting else 'Now make the disease rarer.'}"
    return (
        f"At a prevalence of {percent(study.counts.prevalence, 0)}, sensitivity is {_share(study, 'sensitivity')} and "
        f"the ROC area is {maybe(study.areas.auc.value, three)}, as at any other. "
        + (alarms if study.matrix.tp + study.matrix.fp else "This rule raises no alarm at all.")
    )


def _mortality(setting: int) -> Study:
    study = example("lvad")
    for column in reversed(study.analysis.compared):
        study = study.on_score(column).with_goal(("sensitivity=0.8", "sensitivity=0.3")[setting])
    return study


def _two_scores(study: Study, _: int) -> str:
    parts, areas = [], []
    for column, counts in zip(study.analysis.compared, study.paired()[1].counts, strict=True):
        matrix, found = counts.matrix(study.rule_of(column)), m.areas(counts)
        parts.append(f"{column} finds {matrix.tp} deaths with {counted(matrix.fp, 'false alarm')}")
        areas.append([maybe(area.value, fixed) for area in (found.auc, found.average_precision)])
    (roc, pr), (other_roc, other_pr) = areas
    return (
        f"The ROC areas, {roc} and {other_roc}, differ modestly. The precision-recall areas, {pr} and {other_pr}, show "
        f"the burden of false alarms: {parts[0]}, and {parts[1]}."
    )


def _zone(setting: int) -> Study:
    if setting == 0:
        cases = example("kuhn").cases
        sick, well = (cases.scores.values[cases.used & (cases.outcomes.event == side)] for side in (True, False))
        return _study(sick, well, m.Rule(0.4, 0.6), "probability")
    # A model whose errors have nothing to do with how sure it is.
    sureness = np.round(0.5 + 0.5 * (np.arange(500) + 0.5) / 500, 3)
    right = np.where(np.arange(500) % 6 == 3, 1 - sureness, sureness).round(3)
    return _study(right, (1 - right).round(3), m.Rule(0.4, 0.6), "probability")


def _equivocal(study: Study, _: int) -> str:
    if not study.rule.is_band:
        return f"With one cutoff everyone gets an answer, and {_share(study, 'accuracy')} of the answers are right."
    middle = m.Rule.cutoff(0.5)
    if not study.rule.low <= 0.5 <= study.rule.high:
        return "The band has left the model's own cutoff of 0.5. Move it back, to compare the two."
    step = m.band_step(study.counts, study.rule, middle)
    plain = maybe(m.kuhn_measures(study.counts, middle)["accuracy"])
    why = (
        "The errors are confident ones, so the band buys almost nothing."
        if m.errors_are_confident(m.telling_step(study.recall(m.sweep, study.counts, middle)))
        else "The errors gather near the cutoff, so the band works."
    )
    return (
        f"Accuracy is {plain} without the band and {_share(study, 'accuracy')} with it, and "
        f"{percent(step.given_up)} get no answer. "
        f"The band catches {maybe(step.caught)} of the errors. {why}"
    )


def _sample(number: int) -> Study:
    sick, well = np.random.default_rng(number).normal([[56], [44]], 10, (2, 50)).round(1)
    return _study(sick, well, m.Rule.cutoff(50)).with_goal("youden")


def _moving(study: Study, number: int) -> str:
    cutoffs = [_sample(earlier).rule.low for earlier in range(max(0, number - 19), number + 1)]
    seen = f" The last {len(cutoffs)} samples chose from {exact(min(cutoffs))} to {exact(max(cutoffs))}." * (
        len(cutoffs) > 1
    )
    return (
        f"Sample {number + 1} has its best cutoff at {exact(cutoffs[-1])}, but the population's best is 50.{seen} "
        f"The rule shown has an accuracy of {_share(study, 'accuracy')} in this sample; in the population, no cutoff "
        f"does better than {percent(NormalDist().cdf(0.6))}."
    )


LESSONS = (
    Lesson(
        "Scores to calls",
        "How does a score become a yes or a no?",
        "Three patients have predicted risks of 20%, 50% and 80%; the last two are sick. Move the cutoff "
        "past 50, by dragging its handle, or with Tab and the arrow keys.",
        lambda _: _study(np.array([50.0, 80.0]), np.array([20.0]), m.Rule.cutoff(50), "risk (%)"),
        _three_patients,
    ),
    Lesson(
        "Overlap",
        "Why can no cutoff be right for everyone?",
        "Move the sick and the well together. The ROC curve draws every cutoff at once: the sick found, "
        "against the well wrongly flagged.",
        lambda setting: _study(_bell(50 + GAPS[setting] / 2), _bell(50 - GAPS[setting] / 2), m.Rule.cutoff(50)),
        _overlap,
        ("Apart", "Touching", "Some overlap", "Much overlap", "Mixed"),
        control="The sick and the well are",
    ),
    Lesson(
        "Imbalance",
        "Why does a good test raise so many false alarms when the disease is rare?",
        "Make the disease rarer, and watch both curves. Precision is the share of alarms that are true.",
        _imbalanced,
        _imbalance,
        ("50% sick", "8% sick", "1% sick"),
        PAPER,
        "Prevalence",
    ),
    Lesson(
        "Two scores",
        "Can two mortality scores look alike on ROC and differ at the bedside?",
        "Screening must find nearly every death; confirming must seldom raise a false alarm. Switch between the two.",
        _mortality,
        _two_scores,
        ("Screen", "Confirm"),
        PAPER,
        "Use the scores to",
    ),
    Lesson(
        "Equivocal zone",
        "What is gained by answering “not sure”?",
        "Change the model under the same band, then widen the band if you like.",
        _zone,
        _equivocal,
        ("Unsure when wrong", "Confidently wrong"),
        KUHN,
        "The model is",
    ),
    Lesson(
        "The best cutoff moves",
        "Would another study find the same best cutoff?",
        "Each sample has 50 sick and 50 well people from the same population. Draw again and again.",
        _sample,
        _moving,
    ),
)
