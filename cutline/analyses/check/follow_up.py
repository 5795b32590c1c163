"""Follow-up: when the events come after each result, who is lost, and the ROC area at other horizons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.cases.cases import Cases
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    Figure,
    axis,
    figure,
    line,
    points,
    reference,
    ribbon,
    share_axis,
    text,
    upright,
)
from cutline.document.live_cells import CellSum, Follow, Marks, follow
from cutline.document.table_cells import Number, count, with_interval
from cutline.document.view import view
from cutline.study import Study

from .zone_display import follow_zone, risks_in_words, room_for_key, zone_colour, zone_key

_CURVE_STEPS = 24
_CHART_HEIGHT = 270


@dataclass(frozen=True)
class OverTime:
    """The course of the cases with each result, under the name of its call or tier, and the ROC area by horizon."""

    calls: dict[str, m.Course]
    by_horizon: list[m.AtHorizon]


def over_time(study: Study) -> OverTime:
    """The numbers of a follow-up study along its time."""
    return OverTime(courses_by_zone(study), by_horizon(study))


def courses_by_zone(study: Study) -> dict[str, m.Course]:
    """The course of each tier, or of each call that some case gets, by name and from the lowest risk."""
    return study.cached(_courses, study.cases, study.rule)


def _courses(cases: Cases, rule: m.Rule) -> dict[str, m.Course]:
    tiers = [zone.tier for zone in rule.zones if zone.tier is not None]
    courses = m.courses(cases.used_sample, cases.calls(rule).zones[cases.used], even_if_empty=tiers)
    return {rule.zones[place].name: course for place, course in courses.items()}


def by_horizon(study: Study) -> list[m.AtHorizon]:
    """The ROC area at round horizons. The study's own horizon changes none, so a new one does not work them out."""
    cases = study.cases

    def areas() -> list[m.AtHorizon]:
        return m.auc_by_horizon(cases.used_sample, cases.counts.sign * cases.scores.values[cases.used])

    key = (
        by_horizon,
        study.table,
        study.second,
        study.side,
        replace(cases.selection, horizon=None),
        cases.score,
        cases.is_lost_by_score,
    )
    return study.cache.results.get(key, areas)


@view(
    "over_time",
    "Follow-up",
    "How soon do the events come after each result, and who is lost to follow-up?",
    over_time,
    key="over_time",
    part="over_time",
    page="check",
    tab="OVER_TIME",
    at_rule=True,
    needs=lambda study: "" if study.cases.sample.follow_up else "This needs a follow-up time. Name its column on Data.",
    methods=lambda _: [
        (
            "Cumulative risk over time was estimated for each test result with the censoring weights, and also by the "
            "Aalen-Johansen method",
            citations.AALEN,
            " within that result; loss to follow-up was estimated by the reverse Kaplan-Meier method.",
        )
    ],
)
def over_time_view(study: Study, result: OverTime) -> list[Block]:
    """The risk after each result as it grows, the ROC area by horizon, the numbers at risk and the losses."""
    risks = {zone: follow_zone(study, zone, m.risk_in(zone)) for zone in reversed(study.zones)}
    ticks = next(iter(result.calls.values())).ticks  # every course has the same
    event, _ = study.cases.class_names
    opening = f"The risk of “{event}” {study.cases.horizon_words} is "
    return [
        Note([opening, *risks_in_words(risks)], "lead"),
        [_risk_chart(study, risks, ticks), _area_chart(study, result.by_horizon)],
        [_at_risk_grid(study, ticks), _losses_grid(study, result.calls)],
    ]


def _time_axis_title(study: Study, subject: str) -> str:
    scale = study.cases.time_scale
    return text(f"{subject}, in {scale.name}" if scale.unit else f"{subject} ({scale.name})")


def _zone_noun(study: Study) -> str:
    return "tier" if isinstance(study.rule, m.Tiers) else "result"


def _on_one_score(study: Study) -> tuple[Cases, m.Rule]:
    """Cases and thresholds that give the study's calls. For a rule that reads other columns, the call is the score."""
    if study.rule.columns:
        return study.cached(Cases.scored_by_calls, study.cases, study.rule), m.Thresholds(m.NEGATIVE, m.POSITIVE)
    return study.cases, study.rule


# The cumulative risk


def _curve_times(cases: Cases) -> m.Floats:
    return np.linspace(0, cases.sample.horizon, _CURVE_STEPS + 1)


def _counts_by_time(cases: Cases) -> list[m.Counts]:
    return m.events_by(cases.counts, _curve_times(cases))


def _risk_on_chart(zone: m.Zone, top: float, matrix: m.Matrix) -> float | None:
    """A zone's share of events. A curve that is dragged past the chart's top ends, and does not lie along it."""
    events = matrix.total(zone.cells[:1])
    cases = matrix.total(zone.cells)
    if not cases or events > top * cases:
        return None
    return max(0, events / cases)


def _risk_chart(study: Study, risks: Mapping[m.Zone, Follow], ticks: list[float]) -> Chart:
    cases, rule = _on_one_score(study)
    times = _curve_times(cases).tolist()
    highest_bound = max(risk.now.high or 0 for risk in risks.values())
    top = min(1.0, 1.5 * highest_bound) + 0.01  # with room for a drag

    curves = []
    for zone in risks:
        risk = partial(_risk_on_chart, zone, top)
        heights = [Follow(risk, counts, rule, tier=zone.tier) for counts in study.cached(_counts_by_time, cases)]
        curves.append(Marks("line", times, heights, name=zone_key(zone), colour=zone_colour(rule, zone)))
    frame = partial(_risk_frame, ticks, _time_axis_title(study, "Follow-up"), top)
    title = "Cumulative risk in each tier" if isinstance(rule, m.Tiers) else "Cumulative risk after each result"
    return Chart(title, frame, _CHART_HEIGHT + room_for_key(study), curves)


def _risk_frame(ticks: Sequence[float], x_title: str, top: float) -> Figure:
    """The axes alone. The curves are marks, which follow a drag."""
    x = axis(x_title, range=[0, 1.02 * ticks[-1]], tickvals=list(ticks))
    y = share_axis("Have had the event", range=[0, top], dtick=m.round_step(top / 6), tickformat=".2~%")
    return figure([], x, y)


# The ROC area by horizon


def _area_chart(study: Study, round_horizons: Sequence[m.AtHorizon]) -> Chart:
    present = m.AtHorizon(study.cases.sample.horizon, events=study.counts.event_rows, auc=study.areas.auc)
    draw = partial(_area_figure, round_horizons, present, _time_axis_title(study, "Horizon"))
    return Chart(f"ROC area{study.of_score_alone} at other horizons", draw, _CHART_HEIGHT + room_for_key(study))


def _area_figure(round_horizons: Sequence[m.AtHorizon], present: m.AtHorizon, x_title: str) -> Figure:
    others = [area for area in round_horizons if area.horizon != present.horizon]
    areas = sorted([*others, present], key=lambda area: area.horizon)
    bounded = [area for area in areas if area.auc.low is not None]
    lows = [area.auc.low or 0.0 for area in bounded]
    highs = [area.auc.high for area in bounded]
    right = 1.02 * areas[-1].horizon
    traces = [
        reference([0, right], [0.5, 0.5]),
        ribbon([area.horizon for area in bounded], lows, highs, "95% intervals", ACCENT),
        line(
            [area.horizon for area in areas],
            [area.auc.value for area in areas],
            "ROC area",
            ACCENT,
            hovertemplate="%{y:.3f} at %{x}, with %{customdata:,} events<extra></extra>",
            customdata=[area.events for area in areas],
        ),
        points([present.horizon], [present.auc.value], "This horizon", ACCENT, hoverinfo="skip"),
    ]
    x = axis(x_title, range=[0, right])
    y = axis("ROC area", range=[min([0.5, *lows]) - 0.03, 1.01])
    return figure(traces, x, y, shapes=[upright(present.horizon)])


# The tables


def _counts_at_risk(cases: Cases, ticks: tuple[float, ...]) -> list[m.Counts]:
    return m.at_risk(cases.used_sample, cases.scores.values[cases.used], cases.score.lower_is_event, list(ticks))


def _at_risk_grid(study: Study, ticks: list[float]) -> Grid:
    cases, rule = _on_one_score(study)
    still_followed = study.cached(_counts_at_risk, cases, tuple(ticks))
    rows = []
    for zone in reversed(study.zones):
        sizes = [Follow(CellSum(zone.cells), counts, rule, tier=zone.tier) for counts in still_followed]
        rows.append(Row([words.zone_heading(zone), *(count(size.now).following(size) for size in sizes)]))
    header = [words.capitalised(study.cases.time_scale.name), *map(words.exact, ticks)]
    return Grid("Numbers at risk: still followed, with no event yet", header, rows)


def _losses_grid(study: Study, courses: Mapping[str, m.Course]) -> Grid:
    """Each zone's own estimates take its rows, so in mid-drag they give way to dots."""
    dots = follow(study, lambda _: "…")
    has_competing = bool(study.cases.outcomes.competing_names)

    def until_dragged(cell: Number) -> Number:
        aside = replace(cell.aside, follow=dots) if cell.aside else None
        return replace(cell, follow=dots, aside=aside)

    rows = []
    for zone in reversed(study.rule.zones):
        course = courses.get(zone.name)
        if course is None:
            continue
        cells = [count(course.fates.cases), count(course.fates.events)]
        if has_competing:
            cells.append(count(course.fates.competing))
        cells += [count(course.fates.lost), with_interval(course.loss), with_interval(course.fates.risk)]
        rows.append(Row([words.zone_heading(zone), *map(until_dragged, cells)]))

    noun = _zone_noun(study)
    header = [noun.capitalize(), "Cases", "Events"]
    if has_competing:
        header.append("Competing events")
    header += ["Lost", "Chance of being lost", f"Risk, from this {noun} alone"]
    return Grid(f"Loss to follow-up {study.cases.horizon_words}, for each {noun}", header, rows)
