"""The size of a study, for the library."""

from typing import Any

from cutline import metrics as m
from cutline.analyses.validate.study_size import size_of_plan
from cutline.report.json_results import Json, as_json


def study_size(prevalence: float, **figures: Any) -> Json:
    """How many patients a study needs. The figures are the fields of `cutline.metrics.Plan`, as fractions.

    >>> study_size(0.1, sensitivity=0.9, half_width=0.05)["events"]
    141
    """
    return dict(as_json(size_of_plan(m.Plan(prevalence, **figures))))
