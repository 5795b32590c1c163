"""The view of every usable column against the outcome."""

from collections.abc import Iterator
from dataclasses import replace

from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, Figure, axis, figure, named_rows_axis, points, text, upright, whiskers
from cutline.document.citations import Sentence
from cutline.document.table_cells import Quoted, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.scores.column_scores import place_in_ranking
from cutline.words import counted, quoted, three

from .ranking_numbers import SIGNIFICANCE, MarkerResult, Ranking, ranking, repicking_bootstrap

HEADER = (
    "Marker",
    "Suggested direction",
    words.IntervalHeading("ROC area"),
    "Cases",
    "Missing: events",
    "Missing: non-events",
    "Adjusted p",
)
_MOST_DRAWN = 25
_LONGEST_DRAWN_NAME = 40
_PIXELS_A_CHARACTER = 6.8
_PIXELS_A_MARKER = 20


# Tables


def direction(marker: MarkerResult) -> str:
    """Which of a marker's values point to the event: "Lower" or "Higher"."""
    return "Lower" if marker.lower_is_event else "Higher"


def marker_row(marker: MarkerResult) -> Row:
    """A marker's row in the ranking's table, under `HEADER`."""
    name = f"{marker.score} (likely leak)" if marker.likely_leak else marker.score
    return Row(
        [
            name,
            _direction_cell(marker),
            with_interval(marker.auc, three),
            count(marker.cases),
            count(marker.missing_events),
            count(marker.missing_non_events),
            number(marker.p_adjusted, words.p_value),
        ]
    )


def _direction_cell(marker: MarkerResult) -> str | Quoted:
    """The direction; or, for a marker in words, the word that points to the event."""
    if not marker.order:
        return direction(marker)
    word = marker.order[0] if marker.lower_is_event else marker.order[-1]
    return Quoted(f"“{word}”", f"{direction(marker)} category")


def left_out_tables(ranked: Ranking) -> list[Grid]:
    """The table of the columns that are not ranked, and why; none if every column is."""
    rows = []
    for unranked in ranked.left_out:
        if unranked.detail:
            rows.append(Row([unranked.column, Quoted(f"{unranked.reason}. {unranked.detail}", unranked.reason)]))
        else:
            rows.append(Row([unranked.column, unranked.reason]))
    return [Grid("Columns left out", ["Column", "Why"], rows, 2)] if rows else []


# Notes


def findings(ranked: Ranking) -> Iterator[Note]:
    """The ranking's answer, and what must be known before it is believed."""
    answer = _answer(ranked)
    if answer:
        yield Note(answer, "lead")
    for caution in _cautions(ranked):
        yield Note(caution, "caution")


def _answer(ranked: Ranking) -> str:
    """Whether any marker is beyond chance, leaks apart. Empty if every marker is a likely leak."""
    if not ranked.ranking:
        return "No column can be ranked."
    believed = [marker for marker in ranked.ranking if not marker.likely_leak]
    if not believed:
        return ""

    tried = counted(len(ranked.ranking), "marker")
    beyond_chance = [marker for marker in believed if marker.p_adjusted < SIGNIFICANCE]
    if beyond_chance:
        best = beyond_chance[0]
        return (
            f"Of {tried}, {counted(len(beyond_chance), 'is', 'are')} beyond chance, led by {best.score}: "
            f"ROC area {words.with_interval(best.auc, three)}."
        )
    best = believed[0]
    none = "no other" if len(believed) < len(ranked.ranking) else "none"
    return (
        f"Of {tried}, {none} is beyond chance: even {best.score}'s ROC area of "
        f"{words.maybe(best.auc.value, three)} could be the luck of so many tries."
    )


def _cautions(ranked: Ranking) -> Iterator[str]:
    leaks = [marker.score for marker in ranked.ranking if marker.likely_leak]
    if leaks:
        yield (
            f"Likely leak: {quoted(leaks)}. So perfect a result usually means that a column was recorded after the "
            "outcome, or was used to decide it."
        )
    in_doubt = [unranked.column for unranked in ranked.in_doubt]
    if in_doubt:
        yield f"Not ranked until a question about its cells is answered: {quoted(in_doubt)}."
    with_text = [marker.score for marker in ranked.ranking if marker.unread]
    if with_text:
        yield f"Some cells of {quoted(with_text)} hold text and no plain number. They count as missing."


def explanation(study: Study, ranked: Ranking) -> Note:
    """How to read the ranking's table."""
    held_out = " Validation rows are not looked at." if study.analysis.selection.held_out else ""
    return Note(
        f"Each marker is judged in those of the {counted(ranked.cases, 'row')} that have it.{held_out} Directions are "
        f"suggested by these data, and say what points to “{study.names.event}”. The p-values allow for that and for "
        "the number tried. The areas and intervals do not, so the leaders will do less well in new patients."
    )


def _in_new_patients(study: Study) -> list[Note]:
    """What to expect of the current score, if it was picked from this ranking."""
    picking = study.standing.picking
    resampled = repicking_bootstrap(study) if picking else None
    if not resampled:
        return []
    expected = words.maybe(resampled.auc.out_of_bag, three)
    apparent = words.maybe(resampled.auc.apparent, three)
    return [
        Note(
            f"{study.names.score} was picked as {picking}. Expect a ROC area of {expected} in new patients ({apparent} "
            f"here). Picking again in each resample gave the same marker {words.percent(resampled.same, 0)} of the "
            "time."
        )
    ]


def repicking_note(study: Study, same: float) -> Note:
    """How a bootstrap repeated the picking of the current score's markers, and how often it picked the `same`."""
    return Note(study.fit_of(study.score.column).repicking_note(study.names.score, words.percent(same, 0)))


def _methods(study: Study) -> Iterator[Sentence]:
    ranked = counted(len(ranking_view.of(study).ranking), "marker was", "markers were")
    sizes = "" if study.counts.is_plain else " on effective sizes"
    yield (
        f"In all, {ranked} ranked by ROC area, each in its better direction, with two-sided Mann-Whitney tests{sizes} "
        "and Holm's adjustment",
        citations.HOLM,
        ".",
    )
    if study.standing.picking and place_in_ranking(study, study.score.column):
        bootstrap = study.analysis.bootstrap
        yield (
            "The figures for new patients repeat the picking of marker and direction in each of "
            f"{bootstrap.resamples:,} bootstrap resamples (seed {bootstrap.seed}), and are out of bag."
        )


# The chart


def _forest_chart(markers: list[MarkerResult]) -> Chart:
    drawn = markers[:_MOST_DRAWN]
    which = f"The first {_MOST_DRAWN}" if len(markers) > _MOST_DRAWN else "Every marker"
    return Chart(f"{which}, with 95% intervals", lambda: _forest_figure(drawn), 60 + _PIXELS_A_MARKER * len(drawn))


def _forest_figure(markers: list[MarkerResult]) -> Figure:
    """Each marker's ROC area and its interval, with the strongest at the top."""
    places = list(range(len(markers)))
    names = [text(marker.score, _LONGEST_DRAWN_NAME) for marker in markers]
    areas = [marker.auc for marker in markers]
    values = [area.value for area in areas]
    marks = points(values, places, "ROC area", ACCENT, "square", 8, error_x=whiskers(areas), hovertemplate="%{x:.3f}")

    left_end = min(0.45, *(area.low or 0 for area in areas)) - 0.01  # the line of chance is always in view
    x = axis("ROC area, in the suggested direction", range=[left_end, 1.01])
    y = named_rows_axis(names, showline=False)
    forest = figure([marks], x, y, legend=False, shapes=[upright(0.5)])
    forest["layout"]["margin"]["l"] = 16 + _PIXELS_A_CHARACTER * max(map(len, names))
    return forest


@view(
    "ranking",
    "All markers",
    "Which columns tell the classes apart?",
    ranking,
    part="ranking",
    on_request=True,
    is_slow=True,
    methods=_methods,
)
def ranking_view(study: Study, ranked: Ranking) -> list[Block]:
    """The markers in a chart and a table, under the names that the user gave them."""
    markers = [replace(marker, score=study.name_of(marker.score)) for marker in ranked.ranking]
    blocks: list[Block] = [*findings(replace(ranked, ranking=markers)), *_in_new_patients(study)]
    if markers:
        blocks.append([_forest_chart(markers)])
        blocks.append(Grid("Strongest first", HEADER, [marker_row(marker) for marker in markers], 2))
        blocks.append(explanation(study, ranked))
    return [*blocks, *left_out_tables(ranked)]
