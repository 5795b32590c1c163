"""The sentences that name each interval and test of the main tables, and any departure from its source."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline.document import citations
from cutline.document.citations import Sentence
from cutline.study import Study

from .subjects import case_noun, has_no_curve


def interval_methods(study: Study) -> Iterator[Sentence]:
    """How the patients, the proportions and the ROC area were estimated, under the study's design."""
    yield f"The {case_noun(study)}s are described by medians with quartiles, or by counts with percentages."
    yield from _proportions(study)
    if not has_no_curve(study):
        yield from _area(study)
    yield from _design(study)
    yield "All intervals treat the rule as fixed."


def _proportions(study: Study) -> Iterator[Sentence]:
    yield (
        "Proportions are given with 95% confidence intervals (CI) by Wilson's method",
        citations.WILSON,
        ", with a Poisson bound",
        citations.BROWN,
        " where a count was one from either extreme.",
    )
    has_ratios = isinstance(study.rule, m.Tiers) or not study.alerts
    if has_ratios and study.vocabulary.offers("lr"):
        yield (
            "Likelihood ratios have intervals from those of their two proportions, by the method of variance estimates "
            "recovery",
            citations.DONNER,
            ".",
        )


def _area(study: Study) -> Iterator[Sentence]:
    subject = f"Discrimination by “{study.names.score}” alone" if study.rule.columns else "Discrimination"
    yield (
        f"{subject} was measured by the area under the receiver operating characteristic curve (AUC). Its interval "
        "spans both DeLong's interval",
        citations.DELONG,
        ", taken on the logit scale, and Newcombe's score interval",
        citations.NEWCOMBE,
        ", and so can be wider than either.",
    )
    yield "The AUC was tested against 0.5 by the two-sided Mann–Whitney test", citations.MANN, "."
    if study.area_p != study.cached(m.area_p, study.counts):
        yield "Where the score was selected or fitted in the same cases, that p-value was raised to allow for it."


def _design(study: Study) -> Iterator[Sentence]:
    counts = study.counts
    if counts.is_plain_under(study.rule) and counts.patients == counts.rows:
        return
    effective = "Each interval was taken at an effective sample size", citations.KORN, ", from linearised variances"
    if counts.patients < counts.rows:
        yield (
            *effective,
            f", clustered by patient ({counts.patients:,} patients). For the AUC that variance is Obuchowski's",
            citations.OBUCHOWSKI,
            ", but the interval is the one above, and not her Wald interval.",
        )
    else:
        yield *effective, "."
    yield "As a departure from that source, the size was reduced further where a variance rested on few patients."
