"""Whether another sample would have given the same rule."""

from itertools import cycle, groupby, pairwise

from cutline import metrics as m
from cutline import words
from cutline.analyses.markers.ranking_views import picked_again
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, SERIES, Figure, axis, figure, text, upright
from cutline.document.table_cells import count, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import Names, counted

from . import goal_numbers as results


def spread(edges: dict[str, m.EdgeSpread], names: Names) -> Figure:
    """A histogram of each edge's values in the resamples. `edges` go by their names in a sentence."""
    colours = cycle([ACCENT, *SERIES[1:]])
    traces = []
    for name, edge in edges.items():
        label = name.removeprefix("the ")
        style = {"nbinsx": 60, "opacity": 0.7, "marker": {"color": next(colours)}}
        traces.append(
            {"type": "histogram", "x": edge.resampled, "name": text(label[0].upper() + label[1:], 60), **style}
        )
    chosen = [upright(edge.edge.value) for edge in edges.values() if edge.edge.value is not None]
    x = axis(text(names.axis("Chosen in each resample"), 90) + "; dashed: chosen from all cases")
    return figure(traces, x, axis("Resamples"), barmode="overlay", shapes=chosen)


_HEADER = (
    "Measure",
    "In these cases",
    "Mean in the resamples",
    "Expected in new patients",
    "Resamples where undefined",
)


def _what_is_tested(study: Study) -> Note:
    """What each resample repeats. The goal's rule is not the study's if that was rounded, tied or chosen elsewhere."""
    if not study.standing.goal:
        return Note(
            "This rule was not chosen for a goal, so each resample moves every cutoff on "
            f"{study.names.score} until the same share of the events lies beyond it."
        )
    goal = m.Goal.parse(study.standing.goal)
    chosen = _refitted(study).rule
    text = f"The goal: {goal.words}. Its rule in these cases: {study.names.rule(chosen)}."
    if study.counts.matrix(chosen) == study.matrix:
        return Note(text)
    return Note(f"{text} The figures are for that rule, not for the current one.", "caution")


def _refitted(study: Study) -> m.Refitted:
    setting = (study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.refit, study.counts, study.rule, m.Goal.parse(study.standing.goal), *setting)


def _named_edges(study: Study, edges: list[m.EdgeSpread]) -> dict[str, m.EdgeSpread]:
    """Each edge under its name in a sentence, such as "the low edge" or "the cutoff for Female"."""
    named = {}
    for group, spreads in groupby(edges, lambda spread: spread.group):
        in_group = list(spreads)
        if isinstance(study.rule, m.Tiers) and not study.standing.goal:
            zones = study.rule.zones[::-1] if study.score.lower_is_event else study.rule.zones
            names = [f"the cutoff between “{lower.name}” and “{upper.name}”" for lower, upper in pairwise(zones)]
        elif len(in_group) == 1:
            names = ["the cutoff"]
        else:
            names = ["the low edge", "the high edge"]
        for name, edge in zip(names, in_group, strict=True):
            named[name if group is None else f"{name} for {group}"] = edge
    return named


def _methods(study: Study) -> list[str]:
    how = "chosen again" if study.standing.goal else "set again at the same sensitivity"
    return [f"To allow for optimism, the rule was {how} in each bootstrap resample, and judged out of bag."]


@view(
    "stability",
    "Stability",
    "Would another sample have given the same rule?",
    results.stability,
    key="stability",
    part="stability",
    on_request=True,
    always_resamples=True,
    settings=("bootstrap",),
    methods=_methods,
)
def stability_view(study: Study, found: results.Stability) -> list[Block]:
    def span(edge: m.Estimate) -> str:
        return words.bounds(edge, lambda value: study.names.value(m.tidy_score(value)))

    named_edges = _named_edges(study, found.edges)
    edges = words.all_of(f"{name} from {span(spread.edge)}" for name, spread in named_edges.items())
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
        "No rule meets this whole goal. What follows is for the nearest.": study.standing.goal
        and not _refitted(study).is_met,
        f"In {found.unmet:,} of {found.resamples:,} resamples no rule met the whole goal.": 20 * found.unmet
        >= found.resamples,
    }
    return [
        *(Note(text, "caution") for text, holds in cautions.items() if holds),
        Note(f"Chosen again in each resample, 95% of the choices put {edges}.", "lead"),
        _what_is_tested(study),
        [
            Chart("Spread of the choice", lambda: spread(named_edges, study.names), 260),
            Grid("Here, and in new patients" + words.at_stated(study.analysis.prevalence), _HEADER, rows),
        ],
        *picked,
        Note(
            "Each choice is judged on the cases that its resample left out; their mean is the guide to new patients. "
            f"{found.resamples:,} resamples, seed {found.seed}. {counted(found.one_class, 'resample')} had one "
            f"class and no choice; in {found.unmet:,} the goal could not be met and the nearest rule was used."
        ),
    ]
