"""Along the cutoff: how each measure changes as one cutoff moves across the score."""

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.overlap_figure import score_axis
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.performance_numbers import Performance, performance
from cutline.document.blocks import Block, Chart, Hint, Note
from cutline.document.chart_style import DASHES, MUTED, SERIES, Figure, axis, figure, line, text
from cutline.document.live_cells import follow, rule_marks
from cutline.document.table_cells import Cell, number
from cutline.document.view import view
from cutline.study import Study

from .zone_display import among_answers


@view(
    "along_cutoff",
    "Along the cutoff",
    "How does each measure change with the cutoff?",
    performance,
    part="further",
    page="check",
    tab="MORE_CURVES",
    on_request=True,
    at_rule=True,
    alone=True,
)
def along_cutoff_view(study: Study, _: Performance) -> list[Block]:
    """The rule's sensitivity and specificity, and a chart of every measure against the cutoff."""
    lead = [
        "With this rule, ",
        *_clause(study, "sensitivity"),
        " and ",
        *_clause(study, "specificity"),
        f"{among_answers(study)}.",
    ]
    note = "The dashed vertical line is the current cutoff."
    if study.rule.has_middle:
        note = "The curves are for a single cutoff. The dashed vertical lines are the current rule's outer cutoffs."
    return [
        Note(lead, "lead"),
        [Chart("Each measure at every cutoff", lambda: _figure(study), 290, [rule_marks(study, MUTED)])],
        Note(note),
        Hint("Click a name in the legend to show or hide its line."),
    ]


def _clause(study: Study, key: str) -> list[Cell]:
    """A measure's name and its value at the rule."""
    live = follow(study, m.MEASURES[key])
    return [f"{words.in_sentence(study.vocabulary.label(key))} is ", number(live.now.value).following(live)]


def _figure(study: Study) -> Figure:
    cutoffs, values = m.along_cutoff(study.counts, tuple(study.vocabulary.offered(m.AMONG_ANSWERS)))
    traces = []
    for place, (key, series) in enumerate(values.items()):
        colour = SERIES[place % len(SERIES)]
        dash = DASHES[place // 2 % len(DASHES)]
        trace = line(
            cutoffs, series, study.vocabulary.label(key), colour, dash, width=2, hovertemplate="%{x}: %{y:.3f}"
        )
        trace["line"]["shape"] = "vh"
        trace["visible"] = True if key in study.vocabulary.chief_measures() else "legendonly"
        traces.append(trace)

    x = score_axis(default_bins(study, study.counts), study.names, text(study.names.axis("Cutoff"), 90))
    chart = figure(traces, x, axis("Value", range=[-0.1, 1.03]))
    chart["layout"]["legend"] |= {"itemclick": "toggle"}
    return chart
