"""The size of a study, for the library."""

from typing import Any

from cutline import metrics as m
from cutline.analyses.validate.study_size import size
from cutline.report.json_results import Json, plain


def study_size(prevalence: float, **figures: Any) -> Json:
    """How many patients a study needs. The figures are the fields of `cutline.metrics.Plan`, as fractions.

    >>> study_size(0.1, sensitivity=0.9, half_width=0.05)["events"]
    141
    """
    return dict(plain(size(m.Plan(prevalence, **figures))))
