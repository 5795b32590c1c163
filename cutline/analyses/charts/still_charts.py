"""The live views' own figures as still charts, for a picture or a document."""

from cutline import metrics as m
from cutline.document.blocks import Chart
from cutline.study import Study

from . import printed_figures
from .overlap_figure import Look
from .study_figures import default_bins


def histogram(
    study: Study,
    shares: bool | None = None,
    look: Look = "mirrored",
    log: bool | None = None,
    counts: m.Counts | None = None,
) -> Chart:
    """What is not said is as Explore begins. `counts` are those of the cases that a comparison shares."""
    own, names = counts or study.counts, study.names
    bins = default_bins(study, own) if log is None else study.recall(m.histogram, own, log and m.allows_log(own))
    heights = min(own.events, own.non_events) < own.total / 5 if shares is None else shares
    return Chart(
        f"{names.score} by outcome", lambda: printed_figures.histogram(own, names, study.rule, bins, heights, look)
    )


def curve(study: Study, pr: bool) -> Chart:
    return Chart("Precision-recall curve" if pr else "ROC curve", lambda: printed_figures.one_curve(study, pr))


def charts(study: Study) -> dict[str, Chart]:
    """Explore's three, with the rule marked, under the keys histogram, roc and pr."""
    return {"histogram": histogram(study), "roc": curve(study, False), "pr": curve(study, True)}
