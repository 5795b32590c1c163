"""The live view's own figures as still charts, for a picture or a document."""

from cutline import metrics as m
from cutline.document.blocks import Chart
from cutline.study import Study

from .backdrops import bins_of
from .curve_figures import offered_curves
from .overlap_figure import Look
from .printed_figures import printed_curve, printed_histogram
from .study_figures import default_bins


def histogram(
    study: Study,
    shares: bool | None = None,
    look: Look = "mirrored",
    log: bool | None = None,
    counts: m.Counts | None = None,
) -> Chart:
    """The histogram with the rule. An option that is None is as Explore begins.

    `counts` may be those of the cases that a comparison shares, in place of all the study's.
    """
    drawn = counts or study.counts
    bins = default_bins(study, drawn) if log is None else bins_of(study, drawn, log)
    as_shares = _has_rare_class(drawn) if shares is None else shares
    return Chart(f"{study.names.score} by outcome", lambda: printed_histogram(study, drawn, bins, as_shares, look))


def _has_rare_class(counts: m.Counts) -> bool:
    """Whether either class is under a fifth of the cases."""
    return min(counts.events, counts.non_events) < counts.total / 5


def curve(study: Study, pr: bool, marks_best: bool = True) -> Chart:
    """The ROC curve or, with `pr`, the precision-recall curve, with the rule."""
    return Chart("Precision-recall curve" if pr else "ROC curve", lambda: printed_curve(study, pr, marks_best))


def charts(study: Study) -> dict[str, Chart]:
    """Explore's charts, with the rule marked, under the keys "histogram", "roc" and, if it is on offer, "pr"."""
    curves = {key: curve(study, pr) for key, pr in offered_curves(study.vocabulary).items()}
    return {"histogram": histogram(study), **curves}
