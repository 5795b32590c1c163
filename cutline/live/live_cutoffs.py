"""The table of every cutoff as the live view is sent it. `static/cutoff_table.js` draws it once it is opened."""

from cutline.analyses.performance import every_cutoff
from cutline.document.chart_style import Figure
from cutline.study import Study

from .live_scores import stops_for

MOST_LISTED = 2000  # so many take the browser about 0.3 seconds to draw


def cutoff_table(study: Study, most: int = MOST_LISTED) -> Figure:
    """The rows and columns of the workbook's sheet, with fewer rows where there are very many.

    The cutoffs run from calling everybody positive to calling nobody. The browser works out each row from its counts.
    """
    counts = study.counts
    cuts = every_cutoff.listed_cuts(counts, min(most, MOST_LISTED))
    rules = counts.cutoffs_at(cuts)
    return {
        "title": every_cutoff.table_title(counts, cuts) + study.cases.weighted_suffix,
        "values": [rule.low for rule in rules],
        "strict_places": [place for place, rule in enumerate(rules) if rule.strict_positive],
        "stops": stops_for(counts, rules),
        "cells": every_cutoff.CELLS,
        "measures": every_cutoff.measure_keys(study.vocabulary),
    }
