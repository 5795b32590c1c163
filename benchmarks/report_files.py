"""The files that a report is written to."""

import sys
from collections.abc import Iterator

from cutline.analyses.performance.every_cutoff import MOST_CUTOFFS
from scripts.harness import CUTLINE

from .result_lines import BenchmarkLine, speedup_line
from .synthetic_data import SCRATCH, STUDY_COLUMNS, STUDY_KINDS, study_file
from .timing import PEERS, median_costs

_ROWS = 30_000


def time_workbook() -> Iterator[BenchmarkLine]:
    """Time the whole workbook, against a script that writes only its sheet of cutoffs, with as many of them."""
    path = study_file(_ROWS)
    output = SCRATCH / "report.xlsx"
    ours, theirs = median_costs(
        [*CUTLINE, "report", path, *STUDY_COLUMNS, *STUDY_KINDS["a cutoff"], "--output", output],
        [sys.executable, PEERS / "cutoff_sheet.py", path, "risk", MOST_CUTOFFS, SCRATCH / "peer.xlsx"],
        runs=3,
    )
    work = f"`cutline report` as a workbook, {_ROWS:,} rows and {MOST_CUTOFFS:,} cutoffs"
    yield speedup_line(work, ours.seconds, "pandas + XlsxWriter", theirs.seconds, least=2)
