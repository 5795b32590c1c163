"""The review of an alert: its terms, its pictures, its figures, and what other snoozes would give."""

import math
from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.table_cells import Cell, Number
from cutline.document.view import view
from cutline.study import Study
from cutline.words.alert_terms import in_hours, snooze_name

from . import alert_cells
from .alert_cells import LiveAlerts, live_estimate, live_value
from .alert_charts import catch_chart, warning_chart
from .alert_numbers import AlertFigures, AlertReview, alert_review, alerts_in, figures_now, none_in_time, snoozes_shown


def needs_stays(study: Study) -> str:
    """What a study lacks for a view of alerts, if it does."""
    return "" if study.table.timed else "This is for an alert, whose scores each have a time."


def _in_time_words(timing: m.AlertTiming) -> str:
    if timing.window == math.inf:
        return f"at least {in_hours(timing.ahead)} before the event" if timing.ahead else "at any time before the event"
    if timing.ahead:
        return f"from {words.exact(timing.window)} to {in_hours(timing.ahead)} before the event"
    return f"in the {in_hours(timing.window)} before the event"


def _firing_words(timing: m.AlertTiming) -> str:
    if timing.snooze == math.inf:
        return "a stay's first positive score"
    if timing.snooze:
        return f"each positive score more than {in_hours(timing.snooze)} after the stay's last alert"
    return "each positive score, with no snooze"


def _extreme(study: Study) -> str:
    return "lowest" if study.score.lower_is_event else "highest"


def terms_note(study: Study) -> Note:
    """What counts as an alert, as true and as caught; and how the matrix differs."""
    timing = alerts_in(study.counts).timed.timing
    text = (
        f"An alert fires at {_firing_words(timing)}. It is true if it comes {_in_time_words(timing)}, and an event "
        f"with a true alert is caught. The matrix and the ROC curve take each stay's {_extreme(study)} score: for an "
        "event, in that time"
    )
    if timing.snooze and timing.window < math.inf:
        return Note(
            f"{text}. A snooze can hide the alert that was in time, so the matrix may find more than are caught."
        )
    return Note(f"{text}.")


def unscored_notes(study: Study) -> list[Note]:
    """A note of the events that no cutoff can catch."""
    events = none_in_time(study.counts)
    if not events:
        return []
    have = words.counted(round(events), "event has", "events have")
    return [Note(f"{have} no score in time, and so no cutoff can catch them. The histogram has them at its far end.")]


def action_notes(study: Study) -> list[Note]:
    """How many events had a true alert before clinicians acted, where the file says when they did."""
    share = figures_now(study).caught_before_action
    if not share:
        return []
    follow = LiveAlerts(study, study.counts).share_before_action()
    events = Number(share, part="fraction", follow=follow)
    never = " That includes those in which they never did."
    return [Note(["The alert came before clinicians acted in ", events, " events.", never])]


def figures_grid(study: Study) -> Grid:
    """Each figure of the current rule, with its interval and its counts."""
    figures: AlertFigures = figures_now(study)
    live = LiveAlerts(study, study.counts)
    shown = [
        (alert_cells.CAUGHT, figures.share_caught, live.share_caught(), words.percent),
        (alert_cells.LEAD, figures.lead_time.estimate, live.median_lead(), words.tenths),
        (alert_cells.a_day_heading(study.counts), figures.per_day, live.a_day(), words.tenths),
        (alert_cells.RATE, figures.per_100_patient_days, live.rate(), words.tenths),
        (alert_cells.TRUE, figures.share_true, live.share_true(), words.percent),
        (_TO_EVALUATE, figures.alerts_per_true_alert, live.alerts_per_true_alert(), words.tenths),
    ]
    if figures.caught_before_action:
        before_action = figures.caught_before_action
        shown.insert(1, (alert_cells.BEFORE_ACTION, before_action, live.share_before_action(), words.percent))
    rows = []
    for name, estimate, follow, style in shown:
        cell = live_estimate(estimate, follow, style)
        counts: Cell = Number(estimate, part="fraction", follow=follow) if style is words.percent else ""
        rows.append(Row([name, cell, counts]))
    title = f"Alerts in {words.whole(figures.patient_days)} patient-days{study.cases.weighted_suffix}"
    return Grid(title, ["Figure", words.IntervalHeading("Value"), "Counts"], rows)


_TO_EVALUATE = words.Heading("Alerts for each true one", "The number needed to evaluate, by alert")


def snooze_grid(study: Study) -> Grid:
    """What the current rule would give under each usual snooze."""
    timing = alerts_in(study.counts).timed.timing
    rows = []
    for snooze in snoozes_shown(timing):
        live = LiveAlerts(study, study.counts, None if snooze == timing.snooze else snooze)
        cells: list[Cell] = [
            snooze_name(snooze),
            live_value(live.a_day(), words.tenths),
            live_value(live.share_caught()),
            live_value(live.median_lead(), words.tenths),
            live_value(live.share_true()),
        ]
        rows.append(Row(cells, marked=snooze == timing.snooze))
    return Grid("What each snooze would give", ["Snooze", *alert_cells.chief_headings(study.counts)], rows)


def _methods(study: Study) -> Iterator[Sentence]:
    alerts = alerts_in(study.counts)
    timing = alerts.timed.timing
    yield (
        "The unit of analysis was the stay. Only scores before the event counted, since later ones inflate "
        "apparent performance",
        citations.WONG,
        f". A score was in time if it came {_in_time_words(timing)}.",
    )
    yield (
        f"Sensitivity, specificity and the ROC curve took each stay's {_extreme(study)} score: in time for a stay "
        "with the event, and at any time for the others. An event with no score in time was missed at every "
        "cutoff, and a stay with no score before its event was excluded."
    )
    yield (
        f"An alert fired at {_firing_words(timing)}, and was true if it was in time. An event was caught if it had a "
        "true alert, and its lead time ran from the first of them. A stay was at risk from its first score to the "
        f"event, or else to its last score; alerts a day are for {words.counted(alerts.timed.beds, 'occupied bed')}."
    )
    if alerts.action_leads is not None:
        yield "An event was caught before clinicians acted if a true alert came before that time, or they never did."
    unit = "stay" if alerts.sample.patients is None else "patient"
    yield (
        "Rates of alerts have gamma intervals after Fay and Feuer",
        citations.FAY,
        f", with the jackknife variance by {unit} and an allowance for one more heavily alerting {unit}. The median "
        "lead time has the interval of the sign test",
        citations.THOMPSON,
        ". The share of true alerts has an interval from the gamma intervals of true and of false ones.",
    )


@view(
    "alerts",
    "Alerts",
    "How many events are caught in time, how early, and for how many alerts?",
    alert_review,
    key="alerts",
    is_headline=True,
    at_rule=True,
    needs=needs_stays,
    methods=_methods,
    paragraph="score",
)
def alerts_view(study: Study, _: AlertReview) -> list[Block]:
    """The rule's sentence, the two pictures, the figures, the snoozes, and the terms that all are counted on."""
    return [
        Note(["The rule ", *LiveAlerts(study, study.counts).sentence()], "lead"),
        *action_notes(study),
        [catch_chart(study), warning_chart(study)],
        figures_grid(study),
        snooze_grid(study),
        terms_note(study),
        *unscored_notes(study),
    ]
