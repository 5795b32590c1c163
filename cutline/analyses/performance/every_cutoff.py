"""The table of the measures at every cutoff. It gives every score away."""

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid, Note, Section
from cutline.document.long_tables import Column, NumberColumn, RowsOfColumns
from cutline.study import Study

MOST_CUTOFFS = 20_000  # a sheet takes a million rows, but they would take minutes and gigabytes to write
MOST_WORK = 200_000_000  # cutoffs times rows, where a design's intervals read every row at each cutoff
_ALWAYS_AFFORDABLE = 100  # cutoffs
CELLS = ("tp", "fn", "fp", "tn")


def measure_keys(vocabulary: words.Vocabulary) -> list[str]:
    """The measures that the table gives."""
    return [*vocabulary.chief_measures(), *vocabulary.offered(("lr_positive", "lr_negative"))]


def every_cutoff(study: Study) -> Section:
    """A section with a row for each cutoff, from calling everybody positive to calling nobody."""
    counts = study.counts
    names = study.names
    cuts = sorted({*listed_cuts(counts, _most_affordable(study)), *counts.cuts(study.rule.thresholds)})
    sizes = m.cells_at_cuts(counts, cuts)
    measures = m.measures_at_cuts(counts, cuts, measure_keys(study.vocabulary))
    columns = _rule_columns(counts.cutoffs_at(cuts), names)
    columns += [NumberColumn(m.Estimates.of(sizes[cell]), words.whole) for cell in CELLS]
    columns += [NumberColumn(estimates, words.style(key)) for key, estimates in measures.items()]

    header = ["Positive if", names.axis()]
    header += [study.vocabulary.cell_names[cell] + study.cases.weighted_suffix for cell in CELLS]
    header += [study.vocabulary.heading(key) for key in measures]
    grid = Grid(table_title(counts, cuts), header, RowsOfColumns(columns))

    optimism = "A cutoff that is picked from this table will do less well in new patients than it does here."
    heading = f"Measures by cutoff, for {names.score} alone" if study.rule.columns else "Measures by cutoff"
    return Section(heading, "", [grid, Note(optimism)], side=study.whose_cases)


def _most_affordable(study: Study) -> int:
    if study.counts.is_plain:
        return MOST_CUTOFFS
    return min(MOST_CUTOFFS, max(_ALWAYS_AFFORDABLE, MOST_WORK // study.cases.table.rows))


def listed_cuts(counts: m.Counts, most: int) -> list[int]:
    """Every cut; or, if there are more than `most`, so many that are evenly spaced, and Youden's."""
    last = len(counts.scores)
    evenly_spaced = np.linspace(counts.lowest_cut, last, min(last + 1, most)).round().astype(int)
    return list(np.union1d(evenly_spaced, counts.cuts(m.youden_cutoff(counts))).tolist())


def table_title(counts: m.Counts, cuts: list[int]) -> str:
    """The title of a table of these cuts, which says so if they are not all."""
    possible = len(counts.scores) + 1 - counts.lowest_cut
    if len(cuts) < possible:
        return f"{len(cuts):,} of the {possible:,} cutoffs, evenly spaced by rank"
    return "Every cutoff"


def _rule_columns(rules: list[m.Thresholds], names: words.Names) -> list[Column]:
    """The columns of the cutoffs' signs and of their values."""
    signs = [names.positive_sign(rule) for rule in rules]
    if names.levels:
        return [signs, [names.value(rule.low) for rule in rules]]
    return [signs, NumberColumn(m.Estimates.of([rule.low for rule in rules]), words.exact)]
