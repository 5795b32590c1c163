"""A follow-up study along its time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.cases.cases import Cases
from cutline.cases.follow_up_times import time_unit_words
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    CALL_COLOURS,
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
from cutline.document.live_cells import Cells, Follow, Marks, follow
from cutline.document.table_cells import Cell, Number, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study

from .post_test import CALLS


def _courses(cases: Cases, rule: m.Rule) -> dict[str, m.Course]:
    return m.courses(cases.used_sample, rule.three_way(cases.calls(rule))[cases.used])


def by_call(study: Study) -> dict[str, m.Course]:
    """Under "negative", "equivocal" and "positive", for the calls that some case gets."""
    return study.recall(_courses, study.cases, study.rule)


def by_horizon(study: Study) -> list[m.AtHorizon]:
    """The same whatever the study's own horizon, so a new one does not work it out again."""
    cases = study.cases
    key = (by_horizon, study.table, replace(cases.selection, horizon=None), cases.score, cases.is_lost_by_score)
    return study.cache.results.get(
        key, lambda: m.auc_by_horizon(cases.used_sample, cases.counts.sign * cases.scores.values[cases.used])
    )


@dataclass(frozen=True)
class OverTime:
    calls: dict[str, m.Course]
    by_horizon: list[m.AtHorizon]


def over_time(study: Study) -> OverTime:
    return OverTime(by_call(study), by_horizon(study))


STEPS = 24


def _name(study: Study, call: str) -> str:
    return call.capitalize()


def _on_one_score(study: Study) -> tuple[Cases, m.Rule]:
    if study.rule.columns:
        return study.recall(Cases.scored_by_calls, study.cases, study.rule), m.Thresholds(0, 2)
    return study.cases, study.rule


def _times(cases: Cases) -> m.Floats:
    return np.linspace(0, cases.sample.horizon, STEPS + 1)


def _events_by(cases: Cases) -> list[m.Counts]:
    return m.events_by(cases.counts, _times(cases))


def _at_risk(cases: Cases, ticks: tuple[float, ...]) -> list[m.Counts]:
    return m.at_risk(cases.used_sample, cases.scores.values[cases.used], cases.score.lower_is_event, list(ticks))


def _height(call: str, top: float, matrix: m.Matrix) -> float | None:
    """A curve that is dragged past the top of its chart ends there, and does not lie along it."""
    events, everyone = matrix.total(CALLS[call][:1]), matrix.total(CALLS[call])
    if not everyone or events > top * everyone:
        return None
    return max(0, events / everyone)


def _curves(study: Study, risks: dict[str, Follow], ticks: list[float]) -> Chart:
    (cases, rule), marks = _on_one_score(study), []
    top = min(1.0, 1.5 * max(risk.now.high or 0 for risk in risks.values())) + 0.01
    for call in risks:
        height = partial(_height, call, top)
        heights = [Follow(height, counts, rule) for counts in study.recall(_events_by, cases)]
        marks.append(Marks("line", _times(cases).tolist(), heights, _name(study, call), CALL_COLOURS[call]))
    frame = partial(risk_frame, ticks, time_unit_words(cases.table.unit_hint(cases.selection.time)), top)
    return Chart("Cumulative risk after each call", frame, 270, marks)


def _numbers_at_risk(study: Study, calls: list[str], ticks: list[float]) -> Grid:
    cases, rule = _on_one_score(study)
    followed, rows = study.recall(_at_risk, cases, tuple(ticks)), []
    for call in calls:
        sizes = (Follow(Cells(CALLS[call]), counts, rule) for counts in followed)
        rows.append(Row([_name(study, call), *(count(size.now).following(size) for size in sizes)]))
    heading = time_unit_words(study.table.unit_hint(study.cases.selection.time))
    header = [heading[0].upper() + heading[1:], *map(words.exact, ticks)]
    return Grid("Numbers at risk: still followed, with no event yet", header, rows)


def _losses(study: Study, courses: dict[str, m.Course]) -> Grid:
    """Each call's own estimate takes its rows, and so cannot follow a drag."""
    stale, rivals, rows = follow(study, lambda _: "…"), bool(study.cases.outcomes.competing_names), []

    def at_rest(cell: Number) -> Number:
        return replace(cell, follow=stale, aside=cell.aside and replace(cell.aside, follow=stale))

    for call in (call for call in CALLS if call in courses):
        fates = courses[call].fates
        sizes = map(count, (fates.cases, fates.events, *[fates.competing] * rivals, fates.lost))
        shares = map(with_interval, (courses[call].loss, fates.risk))
        rows.append(Row([_name(study, call), *map(at_rest, (*sizes, *shares))]))
    seen = ["Cases", "Events", *["Competing events"] * rivals, "Lost"]
    header = ["Call", *seen, "Chance of being lost", "Risk, by the call's own losses"]
    return Grid(f"Loss by call, {study.cases.horizon_words}", header, rows)


@view(
    "over_time",
    "Over time",
    "When do the events come after each call, and who is lost to follow-up?",
    over_time,
    key="over_time",
    part="over_time",
    page="check",
    at_rule=True,
    needs=lambda study: "" if study.cases.sample.follow_up else "This needs a follow-up time, which is named on Data.",
    methods=lambda _: [
        "Cumulative risk over time was estimated for each test result with the censoring weights, and also by the "
        "Aalen-Johansen method within that result; loss to follow-up was estimated by the reverse Kaplan-Meier method."
    ],
)
def over_time_view(study: Study, found: OverTime) -> list[Block]:
    cases, ticks = study.cases, next(iter(found.calls.values())).ticks
    calls = [call for call in CALLS if study.has_equivocal or call != "equivocal"]
    risks = {call: follow(study, m.MEASURES[f"risk_{call}"]) for call in calls}
    lead: list[Cell] = [f"After the result, the risk of the event {cases.horizon_words} is "]
    for (call, risk), joint in zip(risks.items(), [", ", ", and ", "."][-len(calls) :], strict=True):
        lead += [number(risk.now.value).following(risk), f" if it is {call}{joint}"]
    own = m.AtHorizon(cases.sample.horizon, study.counts.event_rows, study.areas.auc)
    areas = partial(
        area_by_horizon, found.by_horizon, own, time_unit_words(cases.table.unit_hint(cases.selection.time))
    )
    return [
        Note(lead, "lead"),
        [
            _curves(study, risks, ticks),
            Chart(
                f"ROC area{f' of {study.names.score} alone' * bool(study.rule.columns)} against the horizon", areas, 270
            ),
        ],
        [_numbers_at_risk(study, calls, ticks), _losses(study, found.calls)],
    ]


def risk_frame(ticks: Sequence[float], unit: str, top: float) -> Figure:
    """The curves are marks, which follow a drag."""
    x = axis(text(f"Follow-up, in {unit}"), range=[0, 1.02 * ticks[-1]], tickvals=list(ticks))
    y = share_axis("Have had the event", range=[0, top], dtick=m.round_step(top / 6), tickformat=".2~%")
    return figure([], x, y)


def area_by_horizon(others: Sequence[m.AtHorizon], own: m.AtHorizon, unit: str) -> Figure:
    every = sorted({each.horizon: each for each in (*others, own)}.values(), key=lambda each: each.horizon)
    bounded = [each for each in every if each.auc.low is not None]
    lows, highs = ([getattr(each.auc, end) for each in bounded] for end in ("low", "high"))
    hover: Figure = {
        "hovertemplate": "%{y:.3f} at %{x}, with %{customdata:,} events<extra></extra>",
        "customdata": [each.events for each in every],
    }
    right = 1.02 * every[-1].horizon
    traces = [
        reference([0, right], [0.5, 0.5]),
        ribbon([each.horizon for each in bounded], lows, highs, "95% intervals", ACCENT),
        line([each.horizon for each in every], [each.auc.value for each in every], "ROC area", ACCENT, **hover),
        points([own.horizon], [own.auc.value], "This horizon", ACCENT, hoverinfo="skip"),
    ]
    y = axis("ROC area", range=[min([0.5, *lows]) - 0.03, 1.01])
    return figure(traces, axis(text(f"Horizon, in {unit}"), range=[0, right]), y, shapes=[upright(own.horizon)])
