"""Kuhn's experiment: what a wider band buys."""

from collections.abc import Iterator
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.measure_columns import kuhn_heading
from cutline.document.table_cells import Number, number
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule
from cutline.words import Heading, percent, three

from .band_figures import errors_against_answers_figure, errors_caught_figure, widening_figure

_RATIO = Heading("Ratio", "Kuhn's experiment on a skewed marker: the cutoff is divided and multiplied by this")
_HALF_WIDTH = Heading("Half-width", "Kuhn's experiment: the band reaches this far on each side of the rule's middle")
_MOST_GIVEN_UP = 0.5  # of the cases, for a band that is worth a verdict
_CHART_HEIGHT = 290


def sweep(study: Study) -> list[m.BandStep]:
    """Bands of growing width around the middle of the current rule. For a skewed marker, they widen by ratio."""
    thresholds = study.rule.thresholds
    is_measurement = not (study.cases.risk_scale or study.names.levels)
    if thresholds.low > 0 and is_measurement and study.cached(m.is_skewed, study.counts):
        return study.cached(m.ratio_sweep, study.counts, thresholds, study.folds())
    return study.cached(m.sweep, study.counts, thresholds.middle_cutoff, study.folds())


def _width_text(step: m.BandStep) -> str:
    return f"×/÷ {words.exact(step.ratio)}" if step.ratio else f"±{words.exact(step.half_width)}"


def band_verdict(step: m.BandStep, errors: str) -> Note:
    """Whether a band catches `errors`, as they are called, faster than it gives up cases, as judged at one width."""
    if step.caught is None:
        return Note(f"This cutoff makes no {errors} here, so a band has none to catch.", "lead")
    if not 0 < step.given_up <= _MOST_GIVEN_UP:
        return Note(
            "No useful band fits around this cutoff. It would hold no cases, most cases, or all those on one side.",
            "caution",
        )
    trade = (
        f"A band of {_width_text(step)} around the cutoff leaves {percent(step.given_up, 0)} of the cases without an "
        f"answer, and catches {percent(step.caught, 0)} of the {errors}"
    )
    if m.errors_are_confident(step):
        return Note(
            f"{trade}. That is little or no better than leaving out cases at random. The {errors} lie far from the "
            "cutoff, so no band around it will catch them cheaply.",
            "caution",
        )
    return Note(f"{trade}. The {errors} gather near the cutoff.", "lead")


def _candidate(study: Study, step: m.BandStep) -> Candidate:
    return Candidate(ScoreRule.on(study.score, step.rule))


def _charts(study: Study, steps: list[m.BandStep]) -> list[Chart | Grid]:
    centre = steps[0].rule.low
    high_edge = study.rule.thresholds.high
    current_width = high_edge / centre if steps[0].ratio else high_edge - centre
    actions = [_candidate(study, step).as_json() for step in steps]
    vocabulary = study.vocabulary
    errors = vocabulary.phrases.errors.capitalize()
    figures = {
        "What a wider band buys": partial(widening_figure, vocabulary, steps, actions, study.names, current_width),
        f"{errors} against answers": partial(errors_against_answers_figure, vocabulary, steps, actions),
        f"{errors} caught against cases given up": partial(errors_caught_figure, vocabulary, steps, actions),
    }
    return [Chart(title, draw, _CHART_HEIGHT) for title, draw in figures.items()]


def _steps_grid(study: Study, steps: list[m.BandStep]) -> Grid:
    rows = []
    for step in steps:
        measures = [_measure_cell(step, key) for key in m.KUHN_MEASURES]
        is_current = step.rule == study.rule.thresholds
        rows.append(Row([_width_text(step), *measures, number(step.caught)], _candidate(study, step), is_current))
    title = f"Bands around {study.names.value(steps[0].rule.low)}"
    if steps[0].folds:
        title += ": mean (SD) over folds"
    width = _RATIO if steps[0].ratio else _HALF_WIDTH
    headings = [kuhn_heading(study.vocabulary, key) for key in m.KUHN_MEASURES]
    return Grid(title, [width, *headings, f"{study.vocabulary.phrases.errors.capitalize()} caught"], rows)


def _measure_cell(step: m.BandStep, key: str) -> Number:
    """A measure at one width: its value, or its mean and SD where there are folds."""
    if not step.folds:
        return number(step.measures[key], three)
    summary = step.folds[key]
    return number(summary.mean, three, aside=number(summary.sd, three))


def _methods(study: Study) -> Iterator[str]:
    yield "Bands of growing width were tried around the rule, as in Kuhn's “Equivocal Zones” (2013)."
    if study.alone.result_of(sweep)[0].ratio:
        yield "They were widened by ratio, because the score is skewed."


@view(
    "band_experiment",
    "What a band buys",
    "How many errors does a wider band catch, and how many answers does it cost?",
    sweep,
    key="sweep",
    part="sweep",
    on_request=True,
    settings=("fold",),
    at_rule=True,
    alone=True,
    methods=_methods,
    sides="development",
)
def band_experiment_view(study: Study, steps: list[m.BandStep]) -> list[Block]:
    """The verdict on a band, the charts, and the measures at each width."""
    return [
        band_verdict(m.telling_step(steps), study.vocabulary.phrases.errors),
        _charts(study, steps),
        _steps_grid(study, steps),
    ]
