"""Kuhn's experiment: what a wider band buys."""

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.table_cells import number
from cutline.document.view import view
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import percent, three

from . import band_figures as figures


def sweep(study: Study) -> list[m.Step]:
    """Kuhn's experiment, around the middle of the current rule. For a skewed marker, the band widens by ratio."""
    if (
        study.rule.thresholds.low > 0
        and not (study.cases.risk_scale or study.names.levels)
        and study.recall(m.is_skewed, study.counts)
    ):
        return study.recall(m.ratio_sweep, study.counts, study.rule.thresholds, study.folds())
    return study.recall(m.sweep, study.counts, study.rule.thresholds.middle_cutoff, study.folds())


def _width(step: m.Step) -> str:
    return f"×/÷ {words.exact(step.ratio)}" if step.ratio else f"±{words.exact(step.half_width)}"


def band_verdict(step: m.Step) -> Note:
    if step.caught is None:
        return Note("This cutoff makes no errors here, so a band has none to catch.", "lead")
    if not 0 < step.given_up <= 0.5:
        return Note(
            "No band fits around this cutoff: it would hold no cases, most of them, or all on one side.", "caution"
        )
    trade = f"gives up {percent(step.given_up, 0)} of the cases and catches {percent(step.caught, 0)} of the errors"
    if m.errors_are_confident(step):
        return Note(
            f"A band of {_width(step)} {trade}, little or no better than leaving out cases at random. "
            "The errors are confident ones, far from the cutoff, and no band around it will catch them cheaply.",
            "caution",
        )
    return Note(f"A band of {_width(step)} {trade}: the errors gather near the cutoff.", "lead")


@view(
    "band_experiment",
    "What a band buys",
    "A band widens around the rule. What does that buy, and at what price?",
    sweep,
    key="sweep",
    part="sweep",
    on_request=True,
    settings=("fold",),
    at_rule=True,
    alone=True,
    methods=lambda study: [
        "Bands of growing width were tried around the rule, as in Kuhn's “Equivocal Zones” (2013).",
        *["The score being skewed, they were widened by ratio."] * bool(study.alone.view(sweep)[0].ratio),
    ],
)
def band_experiment_view(study: Study, steps: list[m.Step]) -> list[Block]:
    rule, names, rows = study.rule.thresholds, study.names, []
    for step in steps:
        values = [number(step.measures[key], three) for key in m.KUHN_MEASURES]
        if step.folds:
            values = [number(each.mean, three, number(each.sd, three)) for each in step.folds.values()]
        candidate = Candidate(ScoreRule.on(study.score, step.rule))
        rows.append(Row([_width(step), *values, number(step.caught)], candidate, step.rule == rule))
    centre, by_ratio = steps[0].rule.low, bool(steps[0].ratio)
    current = rule.high / centre if by_ratio else rule.high - centre
    actions = [row.candidate.as_json() for row in rows if row.candidate]
    title = f"Bands around {names.value(centre)}" + ": mean (SD) over folds" * bool(steps[0].folds)
    return [
        band_verdict(m.telling_step(steps)),
        [
            Chart("What a wider band buys", lambda: figures.widening(steps, actions, names, current), 290),
            Chart("Errors against answers", lambda: figures.error_against_reportable(steps, actions), 290),
            Chart("Errors caught against cases given up", lambda: figures.errors_caught(steps, actions), 290),
        ],
        Grid(title, ["Ratio" if by_ratio else "Half-width", *map(words.label, m.KUHN_MEASURES), "Errors caught"], rows),
    ]
