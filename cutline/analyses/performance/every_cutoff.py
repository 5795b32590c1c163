"""The measures at every cutoff. The table gives every score away."""

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.document.table_cells import Cell, count, number, with_interval
from cutline.study import Study

MOST_CUTOFFS = 20_000  # a sheet takes a million rows, but they would take minutes and gigabytes to write
MOST_WORK = 200_000_000  # cutoffs times rows, where a design's intervals read every row at each cutoff
_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")


def _row(counts: m.Counts, names: words.Names, cut: int) -> Row:
    rule, matrix = counts.rule_at(cut, cut), counts.matrix_at(cut, cut)
    sign, _, level = names.calls(rule)[1].partition(" ")
    cutoff: Cell = level if names.levels else number(rule.low, words.exact)
    measures = (with_interval(m.MEASURES[key](matrix), words.style(key)) for key in _MEASURES)
    return Row([sign, cutoff, *(count(getattr(matrix, cell)) for cell in ("tp", "fn", "fp", "tn")), *measures])


def every_cutoff(study: Study) -> Section:
    """From calling everybody positive to calling nobody. Of too many cutoffs, some evenly spaced and the rule's own."""
    counts, names, last = study.counts, study.names, len(study.counts.scores)
    most = MOST_CUTOFFS if counts.is_plain else min(MOST_CUTOFFS, max(100, MOST_WORK // study.table.rows))
    cuts = np.union1d(np.linspace(0, last, min(last + 1, most)).round().astype(int), counts.cuts(study.rule.thresholds))
    rows = [_row(counts, names, cut) for cut in m.in_steps(cuts.tolist(), "Measuring at every cutoff")]
    sizes = (words.CELL_NAMES[cell] + study.cases.weighted_suffix for cell in ("tp", "fn", "fp", "tn"))
    header = ["Positive if", study.names.axis(), *sizes, *map(words.label, _MEASURES)]
    title = "Every cutoff" if len(cuts) > last else f"{len(cuts):,} of the {last + 1:,} cutoffs, evenly spaced by rank"
    optimism = "A cutoff that is picked from this table will do less well in new patients than it does here."
    heading = f"Measures by cutoff, for {study.names.score} alone" if study.rule.columns else "Measures by cutoff"
    return Section(heading, "", [Grid(title, header, rows), Note(optimism)], of_development=study.can_validate)
