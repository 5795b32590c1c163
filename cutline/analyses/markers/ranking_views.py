"""Every usable column against the outcome."""

from collections.abc import Iterator
from dataclasses import replace

from cutline import words
from cutline.cases.marker_columns import IN_DOUBT
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, Figure, axis, figure, points, text, upright, whiskers
from cutline.document.citations import Sentence
from cutline.document.table_cells import Quoted, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import counted, quoted, three

from . import ranking_numbers as results
from .ranking_numbers import Marker, Ranking

MOST_DRAWN = 25
HEADER = (
    "Marker",
    "Suggested direction",
    "ROC area (95% interval)",
    "Cases",
    "Missing: events",
    "Missing: non-events",
    "Adjusted p",
)


def direction(marker: Marker) -> str:
    """What points to the event."""
    return "Lower" if marker.lower_is_event else "Higher"


def row(marker: Marker) -> Row:
    way = direction(marker)
    word = Quoted(f"“{marker.order[0 if marker.lower_is_event else -1]}”", f"{way} category") if marker.order else way
    sizes = map(count, (marker.cases, marker.missing_events, marker.missing_non_events))
    name = marker.score + " (likely leak)" * marker.likely_leak
    return Row([name, word, with_interval(marker.auc, three), *sizes, number(marker.p_adjusted, words.p_value)])


def findings(found: Ranking) -> Iterator[Note]:
    """The answer, and what must be known before it is believed."""
    believed = [marker for marker in found.ranking if not marker.likely_leak]
    beyond, tried = [marker for marker in believed if marker.p_adjusted < 0.05], counted(len(found.ranking), "marker")
    if beyond:
        best = beyond[0]
        others = f"{counted(len(beyond), 'is', 'are')} beyond chance"
        yield Note(
            f"Of {tried}, {others}, led by {best.score}: ROC area {words.with_interval(best.auc, three)}.", "lead"
        )
    elif believed:
        other = " other" * (len(believed) < len(found.ranking))
        best = believed[0]
        yield Note(
            f"Of {tried}, no{other or 'ne'} is beyond chance: even {best.score}'s ROC area of "
            f"{words.maybe(best.auc.value, three)} could be the luck of so many tries.",
            "lead",
        )
    elif not found.ranking:
        yield Note("No column can be ranked.", "lead")
    if leaks := [marker.score for marker in found.ranking if marker.likely_leak]:
        yield Note(
            f"Likely leak: {quoted(leaks)}. So perfect a result usually means that a column was recorded after the "
            "outcome, or was used to decide it.",
            "caution",
        )
    if asking := [each.column for each in found.left_out if each.reason == IN_DOUBT]:
        yield Note(f"Not ranked until a question about its cells is answered: {quoted(asking)}.", "caution")
    if worded := [marker.score for marker in found.ranking if marker.unread]:
        yield Note(f"Some cells of {quoted(worded)} hold text and no plain number. They count as missing.", "caution")


def explanation(study: Study, found: Ranking) -> Note:
    held_out = " Validation rows are not looked at." * bool(study.analysis.selection.held_out)
    return Note(
        f"Each marker is judged in those of the {counted(found.cases, 'row')} that have it.{held_out} Directions are "
        f"suggested by these data, and say what points to “{study.names.event}”. The p-values allow for that and for "
        "the number tried. The areas and intervals do not, so the leaders will do less well in new patients."
    )


def left_out(found: Ranking) -> list[Grid]:
    rows = [
        Row([each.column, Quoted(f"{each.reason}. {each.detail}", each.reason) if each.detail else each.reason])
        for each in found.left_out
    ]
    return [Grid("Columns left out", ["Column", "Why"], rows, 2)] * bool(rows)


def in_new_patients(study: Study) -> Iterator[Note]:
    picked = results.repicked(study) if study.standing.picking else None
    if picked:
        yield Note(
            f"{study.names.score} was picked as {study.standing.picking}. Expect a ROC area of "
            f"{words.maybe(picked.auc.out_of_bag, three)} in new patients ({words.maybe(picked.auc.apparent, three)} "
            f"here). Picking again in each resample gave the same marker {words.percent(picked.same, 0)} of the time."
        )


def picked_again(study: Study, same: float) -> Note:
    """How a bootstrap repeated the picking of the current score's markers, and how often it picked the `same`."""
    share = words.percent(same, 0)
    if study.standing.picking:
        return Note(
            f"{study.names.score} was picked as {study.standing.picking}, so for the table each resample picks a "
            f"marker and its direction again. It was this one {share} of the time."
        )
    return Note(
        f"For the ROC area, each resample picks and fits its own markers, and on average {share} of them were these. "
        "A resample has only two thirds of the patients, so that area errs low. The other rows are for the "
        "cross-validated values, which come from each fold's own picks."
    )


def _forest(markers: list[Marker]) -> Figure:
    places, areas = list(range(len(markers))), [marker.auc for marker in markers]
    names = [text(marker.score, 40) for marker in markers]
    y = axis("", tickvals=places, ticktext=names, range=[len(names) - 0.5, -0.5], showline=False)
    options = {"error_x": whiskers(areas), "hovertemplate": "%{x:.3f}"}
    marks = points([area.value for area in areas], places, "ROC area", ACCENT, "square", 8, **options)
    x = axis("ROC area, in the suggested direction", range=[min(0.45, *(area.low or 0 for area in areas)) - 0.01, 1.01])
    drawn = figure([marks], x, y, legend=False, shapes=[upright(0.5)])
    drawn["layout"]["margin"]["l"] = 16 + 6.8 * max(map(len, names))
    return drawn


def _methods(study: Study) -> Iterator[Sentence]:
    sizes = "" if study.counts.is_plain else " on effective sizes"
    yield (
        f"In all, {counted(len(ranking_view.of(study).ranking), 'marker was', 'markers were')} ranked by ROC area, "
        f"each in its better direction, with two-sided Mann-Whitney tests{sizes} and Holm's adjustment",
        citations.HOLM,
        ".",
    )
    if results.picked_place(study):
        bootstrap = study.analysis.bootstrap
        yield (
            "The figures for new patients repeat the picking of marker and direction in each of "
            f"{bootstrap.resamples:,} bootstrap resamples (seed {bootstrap.seed}), and are out of bag."
        )


@view(
    "ranking",
    "All markers",
    "Which columns tell the classes apart?",
    results.ranking,
    part="ranking",
    on_request=True,
    methods=_methods,
)
def ranking_view(study: Study, found: Ranking) -> list[Block]:
    named = replace(found, ranking=[replace(each, score=study.name_of(each.score)) for each in found.ranking])
    drawn = named.ranking[:MOST_DRAWN]
    title = f"The first {MOST_DRAWN}" if len(found.ranking) > MOST_DRAWN else "Every marker"
    ranked: list[Block] = [
        [Chart(f"{title}, with 95% intervals", lambda: _forest(drawn), 60 + 20 * len(drawn))],
        Grid("Strongest first", HEADER, list(map(row, named.ranking)), 2),
        explanation(study, found),
    ]
    return [*findings(named), *in_new_patients(study), *ranked * bool(drawn), *left_out(found)]
