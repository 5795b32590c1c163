"""The answer to "which of our options?": the decision, or else what speaks for which pin."""

from cutline import words
from cutline.cases.filters import Filter
from cutline.words import whole

from .pin_numbers import JudgedPin


def best_option_sentence(options: list[JudgedPin], vocabulary: words.Vocabulary, subset: tuple[Filter, ...]) -> str:
    """A sentence or two on the options, in which none is named without both its kinds of error.

    An option that was pinned for other cases than the `subset` in use says which.
    """

    def errors(option: JudgedPin) -> str:
        text = _errors_text(option, vocabulary)
        if option.pin.where == subset:
            return text
        if option.pin.where:
            return f"{text}, in only {words.listed(option.pin.where)}"
        return f"{text}, in all the cases and not just your subset"

    decision = next((option for option in options if option.result.is_decision), None)
    if decision:
        return f"The decision is “{decision.pin.name}”, with {errors(decision)}."
    if len(options) == 1:
        return f"“{options[0].pin.name}” is the only option so far, with {errors(options[0])}."
    if any(option.figures.against is None or option.figures.against.fewer for option in options):
        return "These options are not all judged on the same cases, so their counts alone cannot say which is best."
    if len({_sizes(option) for option in options}) == 1:
        return f"The options do equally well in these cases: each has {errors(options[0])}."

    fewest_missed = min(options, key=_sizes)
    _, alarms, unanswered = _sizes(fewest_missed)
    fewest_alarms = min(options, key=lambda option: (_sizes(option)[1], _sizes(option)))
    most_answers = min(options, key=lambda option: (_sizes(option)[2], _sizes(option)))
    phrases = vocabulary.phrases
    first = f"“{fewest_missed.pin.name}”"
    if _sizes(fewest_alarms)[1] < alarms:
        return (
            f"No option is best on every count: {first} {phrases.misses_fewest} ({errors(fewest_missed)}), and "
            f"“{fewest_alarms.pin.name}” {phrases.alarms_fewest} ({errors(fewest_alarms)})."
        )
    if _sizes(most_answers)[2] < unanswered:
        return (
            f"No option is best on every count: {first} makes the fewest {phrases.errors} ({errors(fewest_missed)}), "
            f"and “{most_answers.pin.name}” settles the most cases ({errors(most_answers)})."
        )
    return f"No option beats {first} in these cases: it has {errors(fewest_missed)}."


def _sizes(option: JudgedPin) -> tuple[float, float, float]:
    """An option's missed events, its false alarms, and its cases in the middle row."""
    matrix = option.figures.counts
    return matrix.fn, matrix.fp, matrix.equivocal


def _errors_text(option: JudgedPin, vocabulary: words.Vocabulary) -> str:
    missed, alarms, unanswered = _sizes(option)
    counts = [vocabulary.counted_cell("fn", missed), vocabulary.counted_cell("fp", alarms)]
    if unanswered:
        counts.append(f"{whole(unanswered)} {vocabulary.middle.without_answer}")
    return words.all_of(counts)
