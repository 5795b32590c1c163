"""What Explore shows of an alert, beside and under its live view."""

from dataclasses import replace

from cutline import metrics as m
from cutline.analyses.alerts import alert_views
from cutline.analyses.alerts.alert_charts import catch_chart, warning_chart
from cutline.dashboard.controls import components, side_switch
from cutline.document.blocks import Block, Section
from cutline.report.section_html import as_html
from cutline.study import Study


def chart_sections(study: Study) -> list[Section]:
    """A section for each of an alert's two charts; none for a study that has no timed scores."""
    if not study.alerts:
        return []
    charts = (catch_chart(study), warning_chart(study))
    return [Section(chart.title, "", [[chart]], study, side=study.whose_cases) for chart in charts]


def chart_markup(study: Study) -> list[str]:
    """Those sections, for `static/side_charts.js`."""
    return [as_html(section, most_stops=m.MOST_STOPS) for section in chart_sections(study)]


def show_tables(study: Study) -> None:
    """Draw the figures beside what other snoozes would give, and the terms that they are counted on.

    A rule with groups has a live view with no room for the charts, which then stand here.
    """
    if study.rule.columns:
        charts = [catch_chart(study), warning_chart(study)]
        components.show(Section("Alerts", "", [charts], study, name="alert-charts"))
    side_switch.show(lambda side: side.result_of(_tables), study)


def _tables(study: Study) -> Section:
    blocks: list[Block] = [
        [alert_views.snooze_grid(study), alert_views.figures_grid(study)],
        *alert_views.action_notes(study),
        alert_views.terms_note(study),
        *alert_views.unscored_notes(study),
    ]
    return replace(alert_views.alerts_view.section_of(study, blocks), question="", study=study)
