"""The rule from period to period, for subgroups that are months, quarters or years."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cutline import metrics as m
from cutline import words
from cutline.cases.groups import Grouping, count_each_group
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, EVENT, Figure, axis, figure, points, share_axis
from cutline.document.live_cells import Follow, Marks, follow
from cutline.document.table_cells import Cell, count, number, with_interval
from cutline.study import Study

from .drift import Drift, Shift, as_tested, drift
from .zone_display import among_answers

_HIGHER_OR_LOWER = {Shift.RISE: "higher", Shift.FALL: "lower"}
_MOST_TICKS = 8


@dataclass(frozen=True)
class TrendLine:
    """A measure, and its value in each period. A period with no cases, or one that is withheld, has None."""

    measure: m.Measure
    heading: words.Heading
    short_label: str
    values: list[Follow | None]


def trend(study: Study, periods: Grouping) -> list[Block]:
    """A verdict on drift, and charts and a table of who is tested and how the rule does in each period."""
    tested = _tested_by_period(study)
    with_outcomes = study.groups()
    names = _period_names(periods, tested)

    vocabulary = study.vocabulary

    def trend_line(key: str, counts: Mapping[str, m.Counts]) -> TrendLine:
        measure = m.PERIOD_SHARES[key]
        values = [follow(study, measure, counts[name]) if name in counts else None for name in names]
        return TrendLine(measure, vocabulary.heading(key), vocabulary.short_label(key), values)

    who_is_tested = [trend_line("called_positive", tested), trend_line("prevalence", with_outcomes)]
    first_two = vocabulary.offered(("sensitivity", "ppv", "specificity"))[:2]
    accuracy = [trend_line(key, with_outcomes) for key in first_two]
    return [
        Note(_drift_sentence(study, periods), "lead"),
        [
            _chart(f"{vocabulary.phrases.who_is_tested}, by {periods.by}", names, who_is_tested),
            _chart(f"How the rule does{among_answers(study)}, by {periods.by}", names, accuracy),
        ],
        _how_to_read(study),
        _periods_grid(study, periods, tested, [*who_is_tested, *accuracy]),
    ]


def trend_methods(study: Study, periods: Grouping) -> Iterator[str]:
    """The sentences of a paper's methods that say how drift was tested for."""
    yield (
        "For change over time, the earlier and the later half of the cases, in whole periods, were compared in "
        f"{study.vocabulary.phrases.prevalence} and, within each class, in the ranks of their scores, at 5% with "
        "Bonferroni's correction for three."
    )
    if study.cases.sample.is_reweighted:
        yield "The weights for missing outcomes were estimated in each half."
    sooner = _shorter_horizon(study, study.cached(drift, study.cases, periods))
    if sooner:
        yield f"Only events {sooner} were counted there, since one half had too little follow-up beyond that."


def _tested_by_period(study: Study) -> dict[str, m.Counts]:
    """Everyone who was tested in each period, whether or not their outcome is known yet."""
    if not study.cases.sample.is_reweighted:
        return study.groups()
    cases = study.cached(as_tested, study.cases)
    periods = study.cached(count_each_group, cases, *study.grouped_by)
    withheld = study.groups_withheld()
    return {name: counts for name, counts in periods.items() if name not in withheld}


def _period_names(periods: Grouping, tested: Mapping[str, m.Counts]) -> list[str]:
    """The periods from the first that is shown to the last. Any other between them keeps its place, as a gap."""
    shown = [place for place in range(periods.ordered) if periods.names[place] in tested]
    return list(periods.names[shown[0] : shown[-1] + 1])


def _shorter_horizon(study: Study, halves: Drift | None) -> str:
    """The words for the horizon at which the halves were compared, if it is not the study's own; else empty."""
    if halves is None or halves.horizon is None or halves.horizon == study.cases.sample.horizon:
        return ""
    return study.cases.time_scale.within(halves.horizon)


def _drift_sentence(study: Study, periods: Grouping) -> list[Cell]:
    halves = study.cached(drift, study.cases, periods)
    if halves is None:
        return [f"All the dated cases fall in one {periods.by}, so there is no trend to see."]

    def called_positive(counts: m.Counts) -> Cell:
        share = follow(study, m.CALLED_POSITIVE, counts)
        return number(share.now.value).following(share)

    sentence = [
        f"{_drift_verdict(study, halves, periods.names[halves.turn])}. The rule calls ",
        called_positive(halves.earlier),
        " of the earlier cases positive, and ",
        called_positive(halves.later),
        " of the later ones.",
    ]
    sooner = _shorter_horizon(study, halves)
    if sooner:
        sentence.append(f" Only events {sooner} are compared, since too few were followed for longer.")
    return sentence


def _drift_verdict(study: Study, halves: Drift, since: str) -> str:
    if halves.horizon is None:
        return f"Too few outcomes are known to compare the cases before {since} with those since"
    changes = " and ".join(_changes(halves, *study.cases.class_names))
    if changes:
        return f"There is clear drift: from {since} on, {changes}"
    where = "Within this file, there" if study.analysis.record.reviews and study.earlier_data else "There"
    return f"{where} is no clear drift between the cases before {since} and those since"


def _changes(halves: Drift, event: str, non_event: str) -> Iterator[str]:
    """A clause for each thing that has changed beyond chance. `event` and `non_event` name the classes."""
    if halves.prevalence == Shift.RISE:
        yield f"“{event}” was more common"
    elif halves.prevalence == Shift.FALL:
        yield f"“{event}” was less common"

    if halves.event_scores and halves.event_scores == halves.non_event_scores:
        yield f"scores ran {_HIGHER_OR_LOWER[halves.event_scores]} whatever the outcome"
        return
    if halves.event_scores:
        yield f"scores ran {_HIGHER_OR_LOWER[halves.event_scores]} in cases of “{event}”"
    if halves.non_event_scores:
        yield f"scores ran {_HIGHER_OR_LOWER[halves.non_event_scores]} in cases of “{non_event}”"


def _how_to_read(study: Study) -> Note:
    note = (
        "The vertical lines are 95% intervals. The test for drift compares the earlier half of the cases with the "
        "later half, so it can overlook a brief or small change."
    )
    if not study.cases.sample.follow_up:
        note += " If outcomes take time to become known, the latest periods will show too few events."
    if study.has_equivocal:
        note += f" {study.vocabulary.label('sensitivity')} counts only {study.vocabulary.middle.answered_cases}."
    return Note(note)


def _periods_grid(study: Study, periods: Grouping, tested: Mapping[str, m.Counts], lines: Sequence[TrendLine]) -> Grid:
    withheld = study.groups_withheld()
    rows = []
    for place, name in enumerate(_period_names(periods, tested)):
        cells: list[Cell] = [name]
        if name in withheld:
            cells.append("withheld")
        else:
            cells.append(count(tested[name].rows if name in tested else 0))
        for line in lines:
            share = line.values[place]
            cells.append(with_interval(share.now).following(share) if share else "")
        rows.append(Row(cells))

    title = f"By {periods.by} of {study.analysis.group}"
    if study.has_equivocal:
        title += f" ({words.in_sentence(study.vocabulary.label('sensitivity'))}{among_answers(study)})"
    headings = [line.heading for line in lines]
    return Grid(title, [periods.by.capitalize(), "Cases", *headings], rows)


def _chart(title: str, period_names: Sequence[str], lines: Sequence[TrendLine]) -> Chart:
    marks = []
    places = range(len(period_names))
    for panel, line in enumerate(lines, 1):
        colour = EVENT if line.measure is m.PREVALENCE else ACCENT
        marks.append(Marks("line", places, line.values, colour=colour, panel=(1, panel)))
        marks.append(Marks("points", places, line.values, colour=colour, panel=(1, panel)))
    return Chart(title, lambda: _stacked_frame(period_names, *lines), 290, marks)


def _stacked_frame(period_names: Sequence[str], upper: TrendLine, lower: TrendLine) -> Figure:
    """The axes of two panels of shares, one over the other, on one axis of time."""
    ticks = list(range(0, len(period_names), math.ceil(len(period_names) / _MOST_TICKS)))
    x = axis(
        "",
        range=[-0.5, len(period_names) - 0.5],
        tickvals=ticks,
        ticktext=[period_names[tick].replace(" ", "<br>") for tick in ticks],
        tickangle=0,
        anchor="y2",
        showgrid=False,
    )
    empty = [points([None], [None], "", "", yaxis=name) for name in ("y", "y2")]  # Plotly hides an axis with no trace
    return figure(empty, x, _panel_axis(upper, [0.55, 1]), legend=False, yaxis2=_panel_axis(lower, [0, 0.45]))


def _panel_axis(line: TrendLine, domain: list[float]) -> Figure:
    top: float = 1
    if line.measure is m.PREVALENCE:  # no drag moves it, so its axis can be as short as it needs
        highest_bound = max(share.now.high or 1 for share in line.values if share)
        top = min(1, m.round_step(highest_bound))
    extent = [-0.04 * top, 1.04 * top]
    return share_axis(line.short_label, domain=domain, range=extent, dtick=top / 2, tickformat=".2~%")
