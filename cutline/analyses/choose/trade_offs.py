"""Both sides of what a rule trades, in words: here, and as they are expected in new patients."""

from collections.abc import Mapping

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_cells import alerts_sentence, chief_cells, chief_headings
from cutline.analyses.alerts.alert_numbers import figures_now
from cutline.document.measure_columns import target_label
from cutline.study import Study
from cutline.words import maybe


def _targets(study: Study) -> list[m.Verdict]:
    """How the rule stands against each target of its goal that is not one of its headline measures."""
    if not study.standing.goal:
        return []
    verdicts = m.Goal.parse(study.standing.goal).verdicts(study.matrix, study.analysis.prevalence)
    return [verdict for verdict in verdicts if verdict.term.target in ("ppv", "npv", "capacity")]


def trade_off_sentence(study: Study, rule: m.Rule) -> str:
    """What a rule does to each class and, if it leaves cases without an answer, to how many."""
    if study.alerts:
        return alerts_sentence(study, rule)
    matrix = study.counts.matrix(rule)
    phrases = study.vocabulary.phrases
    blanks = {"event": study.names.event, "non_event": study.names.non_event, "comparator": study.analysis.comparator}
    for cells in (m.EVENTS, m.NON_EVENTS):
        blanks |= {cell: maybe(m.share_at(matrix, (cell,), cells, None)) for cell in cells}
    if not study.counts.has_middle_row(rule):
        return f"It {phrases.at_cutoff.format(**blanks)}."
    prevalence = study.analysis.prevalence
    unanswered = maybe(m.share_at(matrix, m.CALL_ZONES[m.EQUIVOCAL].cells, m.EVENTS + m.NON_EVENTS, prevalence))
    return (
        f"It {phrases.band_errors.format(**blanks)}, and leaves {unanswered} of all cases "
        f"without an answer{words.at_stated(prevalence)}."
    )


def figures_sentence(study: Study) -> str:
    """The rule's sensitivity and specificity, and any other figure that its goal names, each with its interval."""
    if study.alerts:
        return _alert_figures_sentence(study)
    figures = [
        f"{words.in_sentence(study.vocabulary.label(key))} {words.with_interval(m.MEASURES[key](study.matrix))}"
        for key in m.headline_measures(study.has_equivocal)
    ]
    at_prevalence = words.at_stated(study.analysis.prevalence)
    for target in _targets(study):
        label = target_label(study.vocabulary, target, study.has_equivocal)
        figures.append(f"{words.in_sentence(label)} {words.with_interval(target.estimate)}{at_prevalence}")
    return f"With 95% intervals: {'; '.join(figures)}."


def _alert_figures_sentence(study: Study) -> str:
    figures = figures_now(study)
    texts = {name: str(cell) for name, cell in zip(chief_headings(study.counts), chief_cells(figures), strict=True)}
    goal = m.Goal.parse(study.standing.goal or m.BEST_BALANCE)
    if goal.hours_ahead:
        (ahead,) = goal.verdicts_on(study.counts, study.rule)
        texts = {ahead.label: words.with_interval(ahead.estimate), **texts}
    return f"With 95% intervals: {'; '.join(f'{words.in_sentence(name)}: {text}' for name, text in texts.items())}."


def expectation_sentence(study: Study, expected: Mapping[str, float | None], here: Mapping[str, float | None]) -> str:
    """The shares to expect in new patients, beside those in these cases. A predictive value needs to be a target."""
    left_out = {"accuracy", "ppv", "npv"} - {target.term.target for target in _targets(study)}
    figures = [
        f"{words.in_sentence(study.vocabulary.label(key))} {maybe(share)} ({maybe(here[key])} here)"
        for key, share in expected.items()
        if key not in left_out
    ]
    by_stay = ", by stay" if study.alerts else ""
    return f"Expect in new patients{by_stay}{words.at_stated(study.analysis.prevalence)}: {', '.join(figures)}."
