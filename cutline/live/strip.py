"""The rule strip: the small live view that tops the pages whose results follow a drag."""

from cutline import words
from cutline.document.chart_style import Figure
from cutline.study import Study

from .live_data import score_data, to_json

STRIP_STOPS = 3000  # more than its pixels, and few enough to send every subgroup's counts at each


def strip_score(study: Study, most_stops: int = STRIP_STOPS) -> Figure:
    key = (strip_score, study.cases, most_stops)
    return study.cache.results.get(key, lambda: score_data(study, study.cases, study.counts, most_stops))


def strip(study: Study) -> str:
    """As JSON. It holds no rule, so it is built once."""
    view = {"strip": True, "scores": [strip_score(study)], "cells": words.CELL_NAMES}
    return study.cache.results.get((strip, study.cases), lambda: to_json(view))
