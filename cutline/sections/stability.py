"""Whether another sample would have given the same rule."""

from cutline import metrics as m
from cutline import words
from cutline.results import choice as results
from cutline.study import Study
from cutline.words import counted

from .blocks import Block, Chart, Grid, Note, Row
from .cells import count, number
from .figures.choosing import spread
from .ranking import picked_again
from .view import view

_HEADER = (
    "Measure",
    "In these cases",
    "Mean in the resamples",
    "Expected in new patients",
    "Resamples where undefined",
)


def _what_is_tested(study: Study) -> Note:
    """The goal, and its rule. That of the study differs if it was rounded, tied, or chosen on other cases."""
    chosen = study.choice(study.standing.goal)
    text = f"The goal: {chosen.goal.words}. Its rule in these cases: {study.names.rule(chosen.rule)}."
    if study.counts.cuts(chosen.rule) == study.counts.cuts(study.rule):
        return Note(text)
    return Note(f"{text} The figures are for that rule, not for the current one.", "caution")


@view(
    "Stability",
    "Would another sample have given the same rule?",
    results.stability,
    key="stability",
    part="stability",
    on_request=True,
    always_resamples=True,
    settings=("bootstrap",),
    needs=lambda study: (
        ""
        if study.standing.goal and not study.rule.is_compound
        else "This is for a cutoff or a band that was chosen for a goal."
    ),
    methods=lambda _: [
        "To allow for optimism, the rule was chosen again in each bootstrap resample, and judged out of bag."
    ],
)
def stability(study: Study, found: results.Stability) -> list[Block]:
    def span(edge: m.Estimate) -> str:
        return words.bounds(edge, lambda value: study.names.value(m.tidy_score(value)))

    edges = f"the cutoff from {span(found.low)}"
    if found.low != found.high:
        edges = f"the low edge from {span(found.low)} and the high edge from {span(found.high)}"
    rows = [
        Row([words.label(key), *map(number, (each.apparent, each.in_bag, each.out_of_bag)), count(each.undefined)])
        for key, each in found.shares.items()
    ]
    picked = []
    if area := found.auc:
        areas = (number(value, words.three) for value in (area.apparent, area.in_bag, area.out_of_bag))
        rows.append(Row(["ROC area", *areas, count(area.undefined)]))
        picked = [picked_again(study, found.same_marker or 0)]
    cautions = {
        "No rule meets this whole goal. What follows is for the nearest.": study.choice(study.standing.goal).status
        not in ("met", "crossed"),
        f"In {found.unmet:,} of {found.resamples:,} resamples no rule met the whole goal.": 20 * found.unmet
        >= found.resamples,
    }
    return [
        *(Note(text, "caution") for text, holds in cautions.items() if holds),
        Note(f"Chosen again in each resample, 95% of the choices put {edges}.", "lead"),
        _what_is_tested(study),
        [
            Chart("Spread of the choice", lambda: spread(found, study.names), 260),
            Grid("Here, and in new patients" + words.at_stated(study.analysis.prevalence), _HEADER, rows),
        ],
        *picked,
        Note(
            "Each choice is judged on the cases that its resample left out; their mean is the guide to new patients. "
            f"{found.resamples:,} resamples, seed {found.seed}. {counted(found.one_class, 'resample')} had one "
            f"class and no choice; in {found.unmet:,} the goal could not be met and the nearest rule was used."
        ),
    ]
