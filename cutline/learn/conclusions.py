"""What each lesson concludes. Every sentence is worked out from the counts, so it holds wherever the rule is."""

from dataclasses import dataclass
from functools import lru_cache

from cutline import metrics as m
from cutline.study import Study
from cutline.words import counted, exact, fixed, maybe, percent, ratio, three

from . import samples


@dataclass(frozen=True)
class Bar:
    label: str
    share: float | None


@dataclass(frozen=True)
class Conclusion:
    text: str
    bars: tuple[Bar, ...] = ()


def _unanswered(matrix: m.Matrix) -> str:
    return f" and leaves {matrix.equivocal:,} without an answer" * bool(matrix.equivocal)


def calls(study: Study, _: int) -> Conclusion:
    matrix, rule = study.matrix, study.rule
    middle = m.Counts.of([1], [50]).matrix(rule)
    call = "positive" if middle.tp else "negative" if middle.fn else "equivocal"
    on_edge = ", because the sign decides a score that is exactly on the line" * (
        50 in (rule.thresholds.low, rule.thresholds.high)
    )
    return Conclusion(
        f"The rule calls {matrix.tp + matrix.fp} of the 3 patients positive. The patient at exactly 50% is called "
        f"{call}{on_edge}. A cutoff changes calls, never scores."
    )


def overlap(study: Study, _: int) -> Conclusion:
    counts, matrix = study.counts, study.matrix
    fewest, area = counts.matrix(study.choice("cost=1").rule).errors, study.areas.auc.value
    best = (
        f"Even the best cutoff gets {fewest:,} of {counts.total:,} people wrong."
        if fewest
        else "The sick and the well are apart, so a cutoff between them makes no errors."
    )
    meaning = {1: "perfect", 0.5: "no better than a coin"}.get(area or 0, "between a coin (0.5) and perfect (1)")
    return Conclusion(
        f"{best} This rule gets {matrix.errors:,} wrong{_unanswered(matrix)}. "
        f"The ROC area is {maybe(area, three)}: {meaning}."
    )


def imbalance(study: Study, _: int) -> Conclusion:
    counts, matrix = study.counts, study.matrix
    alarms = (
        f"With {percent(counts.prevalence, 0)} sick, that makes {matrix.tp:,} true alarms and {matrix.fp:,} false "
        f"ones: {maybe(m.MEASURES['ppv'](matrix).value)} of the alarms are true."
    )
    why = " The false ones outnumber the true because so many people are well." * (matrix.fp > matrix.tp)
    return Conclusion(
        f"At any prevalence, the ROC area is {maybe(study.areas.auc.value, three)} and this rule flags "
        f"{percent(matrix.tp / counts.events)} of the sick and {percent(matrix.fp / counts.non_events)} of the well. "
        + (alarms + why if matrix.tp + matrix.fp else "It raises no alarm at all.")
    )


def two_scores(study: Study, _: int) -> Conclusion:
    parts, areas = [], []
    for column, counts in zip(study.analysis.compared, study.paired()[1].counts, strict=True):
        matrix, found = counts.matrix(study.rule_of(column)), m.areas(counts)
        parts.append(
            f"{column} finds {counted(matrix.tp, 'death')} with {counted(matrix.fp, 'false alarm')}"
            f"{_unanswered(matrix)}"
        )
        areas.append([maybe(area.value, fixed) for area in (found.auc, found.average_precision)])
    (roc, pr), (other_roc, other_pr) = areas
    return Conclusion(
        f"The ROC areas are {roc} and {other_roc}. The precision-recall areas, which weigh false alarms against true "
        f"ones, are further apart: {pr} and {other_pr}. Here {parts[0]}; {parts[1]}."
    )


def _worth(step: m.Step, gain: float) -> str:
    """Whether a band is worth its price. `gain` is the accuracy that it adds."""
    if step.given_up > 0.5:
        return "Most people get no answer, which is a high price for any gain."
    if gain <= 0:
        return "The answers are no more accurate, so this band buys nothing."
    if gain < 0.01 or m.errors_are_confident(step):
        return "The answers are only a little more accurate, so this band buys little."
    return f"It removes {maybe(step.caught)} of the errors, so this band works."


def equivocal(study: Study, _: int) -> Conclusion:
    matrix, middle = study.matrix, m.Thresholds.cutoff(0.5)
    step = m.band_step(study.counts, study.rule.thresholds, middle)
    plain, accuracy = (m.MEASURES["accuracy"](each).value for each in (study.counts.matrix(middle), matrix))
    bars = (
        Bar("Accuracy with one cutoff at 0.5", plain),
        Bar("Accuracy with this rule", accuracy),
        Bar("People with no answer", step.given_up),
    )
    if plain is None or accuracy is None:
        return Conclusion("Nobody gets an answer. The rule makes no errors, and is of no use.", bars)
    if not matrix.equivocal:
        hint = "Widen the band" if study.rule.has_middle else "Switch to an equivocal band"
        return Conclusion(f"Everyone gets an answer, and {percent(accuracy)} are right. {hint} to see a trade.", bars)
    return Conclusion(
        f"With one cutoff at 0.5, {percent(plain)} of the answers are right. With this band {percent(accuracy)} are, "
        f"and {percent(step.given_up)} get no answer. {_worth(step, accuracy - plain)}",
        bars,
    )


@lru_cache(maxsize=100)
def _best_cutoff(number: int) -> float:
    return samples.drawn(number).rule.thresholds.low


def moving(study: Study, number: int) -> Conclusion:
    matrix, rule = study.matrix, study.rule
    cutoffs = [_best_cutoff(earlier) for earlier in range(max(0, number - 19), number + 1)]
    seen = f" The last {len(cutoffs)} samples chose from {exact(min(cutoffs))} to {exact(max(cutoffs))}." * (number > 0)
    right = (1 - samples.SICK.cdf(rule.thresholds.high) + samples.WELL.cdf(rule.thresholds.low)) / 2
    return Conclusion(
        f"Sample {number + 1} has its best cutoff at {exact(cutoffs[-1])}; the population’s best is 50.{seen} "
        f"This rule gets {matrix.tp + matrix.tn} of these 100 people right{_unanswered(matrix)}. "
        f"In the population it gets {percent(right)} right."
    )


def likelihood(study: Study, setting: int) -> Conclusion:
    (sick, well), before = samples.ODDS[setting], study.counts.prevalence
    sentences, bars = [], [Bar("Chance of being sick before the test", before)]
    for call in ("positive", "equivocal", "negative") if study.rule.has_middle else ("positive", "negative"):
        found = m.MEASURES[f"lr_{call}"](study.matrix)
        after = m.risk_after(found, before, "").value
        if after is None:
            label, sentence = "nobody gets one", f"Nobody tests {call}."
        elif found.value is None:
            label, sentence = "only the sick get one", f"Here only the sick test {call}."
        else:
            label = f"likelihood ratio {ratio(found.value)}"
            sentence = (
                f"Testing {call} multiplies them by {ratio(found.value)}, "
                f"giving {ratio(found.value * sick)} to {well} ({percent(after)})."
            )
        sentences.append(sentence)
        bars.append(Bar(f"After testing {call}: {label}", after))
    start = f"The odds of being sick start at {sick} to {well} ({percent(before, 0)})."
    return Conclusion(" ".join([start, *sentences]), tuple(bars))
