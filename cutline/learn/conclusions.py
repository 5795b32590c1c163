"""What each lesson concludes. Every sentence is worked out from the counts, so it holds wherever the rule is.

Each public function takes a lesson's study and the place of the setting that the learner picked.
"""

from dataclasses import dataclass
from functools import lru_cache

from cutline import metrics as m
from cutline.study import Study
from cutline.words import AGAINST_TRUTH, counted, exact, fixed, in_sentence, maybe, percent, ratio, three

from . import samples

SCORES_COUNTED = {24: "In the whole stay", 3: "To 3 hours after", 0: "Before the onset", -4: "4 hours ahead"}
_SAMPLES_REMEMBERED = 20
_MOST_WORTH_GIVING_UP = 0.5
_LEAST_GAIN_WORTH_A_BAND = 0.01


@dataclass(frozen=True)
class Bar:
    """A share to draw as a bar under a lesson. It is None where nobody is in its denominator."""

    label: str
    share: float | None


@dataclass(frozen=True)
class Conclusion:
    """A lesson's closing sentences, and any bars that picture them."""

    text: str
    bars: tuple[Bar, ...] = ()


def on_calls(study: Study, _: int) -> Conclusion:
    """How many of three patients the rule calls positive, and what it makes of the middle one."""
    matrix = study.matrix
    (middle_call,) = study.rule.apply([samples.MIDDLE])
    reason = ""
    if samples.MIDDLE in study.rule.thresholds.edges:
        reason = ", because the sign (≥ or >) settles a score that is exactly on the line"
    return Conclusion(
        f"The rule calls {matrix.tp + matrix.fp} of the 3 patients positive. The patient at exactly {samples.MIDDLE}% "
        f"is called {middle_call}{reason}. A cutoff changes the calls, never the scores."
    )


def _meaning_of_area(area: float | None) -> str:
    if area == 1:
        return "perfect"
    if area == 0.5:
        return "no better than a coin toss"
    return "between a coin toss (0.5) and perfect (1)"


def on_overlap(study: Study, _: int) -> Conclusion:
    """The errors of the best cutoff and of the learner's rule, and the ROC area."""
    counts = study.counts
    area = study.areas.auc.value
    fewest_errors = counts.matrix(study.choice("cost=1").rule).errors
    if fewest_errors:
        best = f"Even the best cutoff gets {fewest_errors:,} of {counts.total:,} people wrong."
    else:
        best = "The sick and the well do not overlap, so a cutoff between them makes no errors."
    return Conclusion(
        f"{best} This rule gets {study.matrix.errors:,} wrong. "
        f"The ROC area is {maybe(area, three)}: {_meaning_of_area(area)}."
    )


def on_late_scores(study: Study, setting: int) -> Conclusion:
    """What the rule seems to find with these scores counted, and what it finds with each other choice."""
    found = []
    for place, hours in enumerate(samples.HOURS_COUNTED):
        matrix = samples.ward_stays(place).counts.matrix(study.rule)
        found.append(Bar(f"Found, {SCORES_COUNTED[hours].lower()}", m.MEASURES["sensitivity"](matrix).value))
    in_time = found[samples.HOURS_COUNTED.index(0)]
    if samples.HOURS_COUNTED[setting] > 0:
        verdict = (
            f"But only {maybe(in_time.share)} alerted before the sepsis began. After it, tests and treatment raise the "
            "score, which then tells the ward what it already knows."
        )
    else:
        verdict = "Only such a score is a warning."
    return Conclusion(
        f"The ROC area is {maybe(study.areas.auc.value, three)}, and this rule finds {maybe(found[setting].share)} of "
        f"the sepsis. {verdict} The false alarms are the same {study.matrix.fp:,} however you count.",
        tuple(found),
    )


def on_rare_disease(study: Study, _: int) -> Conclusion:
    """What stays as it is at any prevalence, and how many of the alarms are true at this one."""
    counts = study.counts
    matrix = study.matrix
    sentences = [
        f"At any prevalence, the ROC area is {maybe(study.areas.auc.value, three)} and this rule flags "
        f"{percent(matrix.tp / counts.events)} of the sick and {percent(matrix.fp / counts.non_events)} of the well."
    ]
    if matrix.tp + matrix.fp:
        sentences.append(
            f"With {percent(counts.prevalence, 0)} sick, that makes {matrix.tp:,} true alarms and {matrix.fp:,} false "
            f"ones: {maybe(m.MEASURES['ppv'](matrix).value)} of the alarms are true."
        )
    else:
        sentences.append("It raises no alarm at all.")
    if matrix.fp > matrix.tp:
        sentences.append("The false ones outnumber the true because so many people are well.")
    return Conclusion(" ".join(sentences))


def on_two_scores(study: Study, _: int) -> Conclusion:
    """The areas of two scores, and what each finds at its own rule."""
    paired = study.paired()[1]
    roc_areas = []
    pr_areas = []
    findings = []
    for column, counts in zip(study.analysis.compared, paired.counts, strict=True):
        areas = m.areas(counts)
        roc_areas.append(maybe(areas.auc.value, fixed))
        pr_areas.append(maybe(areas.average_precision.value, fixed))
        matrix = counts.matrix(study.rule_of(column))
        findings.append(f"{column} finds {counted(matrix.tp, 'death')} with {counted(matrix.fp, 'false alarm')}")
    return Conclusion(
        f"The ROC areas are {' and '.join(roc_areas)}. Here {'; '.join(findings)}. Deaths are rare, so a small gap on "
        f"the ROC curve is many false alarms. The precision-recall areas show it: {' and '.join(pr_areas)}."
    )


def _worth_of_band(step: m.BandStep, accuracy_gained: float) -> str:
    """A sentence on whether a band is worth the answers that it gives up."""
    if step.given_up > _MOST_WORTH_GIVING_UP:
        return "Most people get no answer, which is a high price for any gain."
    if accuracy_gained <= 0:
        return "The answers are no more accurate, so this band buys nothing."
    if accuracy_gained < _LEAST_GAIN_WORTH_A_BAND or m.errors_are_confident(step):
        return "The answers are only a little more accurate, so this band buys little."
    return f"It removes {maybe(step.caught)} of the errors, so this band works."


def on_equivocal_zone(study: Study, _: int) -> Conclusion:
    """The accuracy that the learner's band gains over one cutoff at 0.5, and what it costs."""
    one_cutoff = m.Thresholds.cutoff(0.5)
    step = m.band_step(study.counts, study.rule.thresholds, one_cutoff)
    accuracy = m.MEASURES["accuracy"]
    at_cutoff = accuracy(study.counts.matrix(one_cutoff)).value
    at_rule = accuracy(study.matrix).value
    bars = (
        Bar(f"{AGAINST_TRUTH.label('accuracy')} with one cutoff at 0.5", at_cutoff),
        Bar(f"{AGAINST_TRUTH.label('accuracy')} with this rule", at_rule),
        Bar("People with no answer", step.given_up),
    )
    if at_cutoff is None or at_rule is None:
        return Conclusion("Nobody gets an answer. The rule makes no errors, and is of no use.", bars)
    if not study.matrix.equivocal:
        hint = "Widen the band" if study.rule.has_middle else "Switch to an equivocal band"
        return Conclusion(f"Everyone gets an answer, and {percent(at_rule)} are right. {hint} to see the gain.", bars)
    return Conclusion(
        f"With one cutoff at 0.5, {percent(at_cutoff)} of the answers are right. With this band, {percent(at_rule)} "
        f"are right, but {percent(step.given_up)} get no answer. {_worth_of_band(step, at_rule - at_cutoff)}",
        bars,
    )


@lru_cache(maxsize=100)
def _best_cutoff(seed: int) -> float:
    return samples.random_sample(seed).rule.thresholds.low


def on_moving_cutoff(study: Study, seed: int) -> Conclusion:
    """The best cutoffs of this sample and the last few, and how the rule does in the sample and in the population."""
    matrix = study.matrix
    thresholds = study.rule.thresholds
    cutoffs = [_best_cutoff(earlier) for earlier in range(seed + 1)[-_SAMPLES_REMEMBERED:]]
    right_in_population = (1 - samples.SICK.cdf(thresholds.high) + samples.WELL.cdf(thresholds.low)) / 2
    sentences = [
        f"Sample {seed + 1} has its best cutoff at {exact(cutoffs[-1])}; the population’s best is {samples.MIDDLE}."
    ]
    if len(cutoffs) > 1:
        sentences.append(
            f"In the last {len(cutoffs)} samples it ran from {exact(min(cutoffs))} to {exact(max(cutoffs))}."
        )
    sentences += [
        f"This rule gets {matrix.tp + matrix.tn} of these {2 * samples.SAMPLE_SIZE} people right.",
        f"In the population it gets {percent(right_in_population)} right.",
    ]
    return Conclusion(" ".join(sentences))


def _after_result(study: Study, zone: m.Zone, sick: int, well: int) -> tuple[str, Bar]:
    """A sentence and a bar on what one result does to odds of `sick` to `well`."""
    measure = m.likelihood_ratio_of(zone)
    likelihood_ratio = measure(study.matrix)
    risk = m.risk_after(likelihood_ratio, study.counts.prevalence, "").value
    if risk is None:
        sentence = f"Nobody tests {zone.name}."
        summary = "nobody gets one"
    elif likelihood_ratio.value is None:
        sentence = f"Here, only the sick test {zone.name}."
        summary = "only the sick get one"
    else:
        factor = likelihood_ratio.value
        sentence = (
            f"A {zone.name} result multiplies them by {ratio(factor)}, "
            f"giving {ratio(factor * sick)} to {well} ({percent(risk)})."
        )
        summary = f"{in_sentence(measure.label)} {ratio(factor)}"
    return sentence, Bar(f"After a {zone.name} result ({summary})", risk)


def on_likelihood_ratios(study: Study, setting: int) -> Conclusion:
    """The odds of being sick before the test, and after each of its results."""
    sick, well = samples.ODDS[setting]
    risk_before = study.counts.prevalence
    sentences = [f"The odds of being sick start at {sick} to {well} ({percent(risk_before, 0)})."]
    bars = [Bar("Chance of being sick before the test", risk_before)]
    for call in (m.POSITIVE, m.NEGATIVE):
        sentence, bar = _after_result(study, m.CALL_ZONES[call], sick, well)
        sentences.append(sentence)
        bars.append(bar)
    return Conclusion(" ".join(sentences), tuple(bars))
