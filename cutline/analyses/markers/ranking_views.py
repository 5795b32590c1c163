"""The view of every usable column against the outcome."""

from collections.abc import Iterator
from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, Figure, axis, figure, named_rows_axis, points, text, upright, whiskers
from cutline.document.citations import Sentence
from cutline.document.table_cells import Cell, Quoted, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.scores.column_scores import place_in_ranking
from cutline.words import counted, quoted, three

from .marker_cutoffs import marker_table, measure_keys
from .ranking_numbers import MarkerResult, Ranking, ranking, repicking_bootstrap

FLATTERY = Note("Cutoffs chosen in these same cases flatter the markers, so expect worse figures in new patients.")
_MOST_DRAWN = 25
_LONGEST_DRAWN_NAME = 40
_PIXELS_A_CHARACTER = 6.8
_PIXELS_A_MARKER = 20


# Tables


def with_marker_names(study: Study, ranked: Ranking) -> Ranking:
    """A ranking in which each marker goes by its name, and not by its column."""
    return replace(ranked, ranking=[replace(marker, score=study.name_of(marker.score)) for marker in ranked.ranking])


def table_header(study: Study, ranked: Ranking) -> list[str]:
    """The headings of the table of markers."""
    return [
        "Marker",
        "Cases",
        words.Heading("ROC area", "0.5 is chance, and 1 is perfect"),
        words.Heading("p", "Against an area of 0.5"),
        words.Heading("Adjusted p", "Allows for the number of markers that were tried (Holm's method)"),
        words.Heading("Positive if", "The cutoff"),
        *(study.vocabulary.heading(key) for key in measure_keys(study.vocabulary, m.Goal.parse(ranked.goal))),
    ]


def marker_flags(marker: MarkerResult) -> list[str]:
    """The warnings that follow a marker's name: about its area, and about its cutoff."""
    flags = _area_flags(marker)
    if marker.meets_goal is False:
        flags.append("cannot meet the goal")
    return flags


def _area_flags(marker: MarkerResult) -> list[str]:
    if marker.few_cases:
        return ["too few cases"]
    return ["likely leak"] if marker.likely_leak else []


def _with_flags(name: str, flags: list[str]) -> str:
    return f"{name} ({'; '.join(flags)})" if flags else name


def marker_cells(marker: MarkerResult) -> list[Cell]:
    """A marker's cells under `table_header`. If it has no cutoff yet, they end before that column."""
    cells: list[Cell] = [
        _with_flags(marker.score, marker_flags(marker)),
        count(marker.cases),
        with_interval(marker.auc, three),
        number(marker.p, words.p_value),
        number(marker.p_adjusted, words.p_value),
    ]
    if marker.cutoff is None or marker.measures is None:
        return cells
    cells.append(Quoted(marker.cutoff, "(withheld)") if marker.is_personal else marker.cutoff)
    cells += [with_interval(estimate, words.style(key)) for key, estimate in marker.measures.items()]
    return cells


def _markers_table(study: Study, ranked: Ranking) -> Grid:
    rows = [Row(marker_cells(marker)) for marker in ranked.ranking]
    return Grid("Each marker at its cutoff", table_header(study, ranked), rows)


def _missing_tables(study: Study, ranked: Ranking) -> list[Grid]:
    """The table of the cases that each marker lacks; none if no marker lacks any."""
    rows = [
        Row([marker.score, count(marker.missing_events), count(marker.missing_non_events)])
        for marker in ranked.ranking
        if marker.missing_events or marker.missing_non_events
    ]
    header = ["Marker", study.names.event, study.names.non_event]
    return [Grid("Cases with no result", header, rows)] if rows else []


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
    """Which marker leads, and how many are beyond chance. Empty if every marker is a likely leak."""
    if not ranked.ranking:
        return "No column can be ranked."
    believed = ranked.believed
    if not believed:
        return ""

    best = believed[0]
    area = words.with_interval(best.auc, three)
    if len(ranked.ranking) == 1:
        return f"Only {best.score} can be ranked. Its ROC area is {area}."
    beyond_chance = sum(marker.is_beyond_chance for marker in believed)
    if len(believed) == 1:
        verdict = "does" if beyond_chance else "does not do clearly"
        return f"{best.score}, the only marker with no caution below, {verdict} better than chance: ROC area {area}."
    markers = counted(len(believed), "marker")
    flagged = len(ranked.ranking) - len(believed)
    if flagged:
        markers += f" (leaving aside {flagged:,} with a caution below)"
    if not beyond_chance:
        return (
            f"None of the {markers} does clearly better than chance. The largest ROC area, "
            f"{words.maybe(best.auc.value, three)} for {best.score}, could be luck when so many are tried."
        )
    return (
        f"{best.score} is the strongest of the {markers}, with a ROC area of {area}. "
        f"{_how_many_do(beyond_chance, len(believed))} better than chance."
    )


def _how_many_do(number: int, among: int) -> str:
    if number < among:
        return counted(number, "of them does", "of them do")
    return "Both do" if among == 2 else "All of them do"


def _cautions(ranked: Ranking) -> Iterator[str]:
    leaks = [marker.score for marker in ranked.ranking if marker.likely_leak]
    if leaks:
        yield (
            f"Likely leak: {quoted(leaks)}. A result this good usually means that the column was recorded after the "
            "outcome was known, or was used to decide it."
        )
    on_few = [marker.score for marker in ranked.ranking if marker.few_cases]
    if on_few:
        placed = "Too few cases to trust" if len(on_few) == len(ranked.ranking) else "Placed last, for too few cases"
        yield (
            f"{placed}: {quoted(on_few)}. In one of the classes, fewer than {m.FEWEST_IN_A_CLASS} patients have a "
            "result, and so few can give any ROC area by chance."
        )
    in_doubt = [unranked.column for unranked in ranked.in_doubt]
    if in_doubt:
        yield f"Not ranked until you answer a question about the values: {quoted(in_doubt)}."
    with_text = [marker.score for marker in ranked.ranking if marker.unread]
    if with_text:
        yield f"Some cells of {quoted(with_text)} hold text instead of a number. They count as missing."


def goal_note(study: Study) -> Note:
    """What the cutoffs were chosen for."""
    goal = m.Goal.parse(study.analysis.marker_goal)
    at_stated = words.at_stated(study.analysis.prevalence) if goal.moves_with_prevalence else ""
    return Note(f"The goal for each cutoff{at_stated}: {words.in_sentence(study.vocabulary.goal_words(goal))}.")


def explanation(study: Study, ranked: Ranking) -> Note:
    """How to read the table of markers."""
    sentences = ["Ranges are 95% intervals."]
    if any(marker.missing_events or marker.missing_non_events for marker in ranked.ranking):
        sentences.append(f"Each marker is judged in the cases that have it, out of {ranked.cases:,}.")
    if study.analysis.selection.held_out:
        sentences.append("The patients set aside for validation are not used.")
    if study.counts.is_weighted:
        sentences.append("The measures are weighted.")
    sentences.append(f"Whether high or low values point to “{study.names.event}” was taken from these data.")
    if study.vocabulary.offers("ppv"):
        sentences.append("PPV and NPV hold only where the event is as common as it is here.")
    if any(marker.meets_goal is False for marker in ranked.ranking):
        sentences.append(
            "Where a marker cannot meet the goal, or only by calling everyone the same, the nearest cutoff is shown."
        )
    return Note(" ".join(sentences))


def _in_new_patients(study: Study) -> list[Note]:
    """What to expect of the current score, if it was picked from this ranking."""
    picking = study.standing.picking
    resampled = repicking_bootstrap(study) if picking else None
    if not resampled:
        return []
    expected = words.maybe(resampled.auc.expected, three)
    apparent = words.maybe(resampled.auc.apparent, three)
    return [
        Note(
            f"{study.names.score} was picked as {picking}. Expect a ROC area of {expected} in new patients ({apparent} "
            f"here). When the picking was repeated in resamples of these cases, it came up "
            f"{words.percent(resampled.same, 0)} of the time."
        )
    ]


def repicking_note(study: Study, same: float) -> Note:
    """How a bootstrap repeated the picking of the current score's markers, and how often it picked the `same`."""
    return Note(study.fit_of(study.score.column).repicking_note(study.names.score, words.percent(same, 0)))


def _methods(study: Study) -> Iterator[Sentence]:
    ranked = counted(len(study.result_of(ranking).ranking), "marker was", "markers were")
    sizes = "" if study.counts.is_plain else " on effective sizes"
    yield (
        f"In all, {ranked} ranked by ROC area, each in its better direction, with two-sided Mann-Whitney tests{sizes} "
        "and Holm's adjustment",
        citations.HOLM,
        ".",
    )
    if any(marker.few_cases for marker in study.result_of(ranking).ranking):
        yield (
            f"A marker was placed last if, in either class, it had results for fewer than {m.FEWEST_IN_A_CLASS} "
            "patients and for at most two thirds of that class."
        )
    goal = words.in_sentence(study.vocabulary.goal_words(study.analysis.marker_goal))
    yield f"In the table of markers, each cutoff was chosen in the same cases, for this goal: {goal}."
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
    names = [_with_flags(text(marker.score, _LONGEST_DRAWN_NAME), _area_flags(marker)) for marker in markers]
    areas = [marker.auc for marker in markers]
    values = [area.value for area in areas]
    marks = points(values, places, "ROC area", ACCENT, "square", 8, error_x=whiskers(areas), hovertemplate="%{x:.3f}")

    left_end = min(0.45, *(area.low or 0 for area in areas)) - 0.01  # the line of chance is always in view
    x = axis("ROC area", range=[left_end, 1.01])
    y = named_rows_axis(names, showline=False)
    forest = figure([marks], x, y, legend=False, shapes=[upright(0.5)])
    forest["layout"]["margin"]["l"] = 16 + _PIXELS_A_CHARACTER * max(map(len, names))
    return forest


@view(
    "ranking",
    "Markers",
    "Which markers tell the classes apart, and at what cutoffs?",
    marker_table,
    part="ranking",
    on_request=True,
    is_slow=True,
    methods=_methods,
    counts=lambda _: None,
    sides="development",
)
def ranking_view(study: Study, ranked: Ranking) -> list[Block]:
    """The markers in a chart and a table, under the names that the user gave them."""
    named = with_marker_names(study, ranked)
    blocks: list[Block] = [*findings(named), *_in_new_patients(study)]
    if named.ranking:
        blocks.append([_forest_chart(named.ranking)])
        blocks.append(Note(f"{goal_note(study).text} {FLATTERY.text}"))
        blocks += [_markers_table(study, named), explanation(study, named), *_missing_tables(study, named)]
    return [*blocks, *left_out_tables(ranked)]
