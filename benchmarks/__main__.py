"""Run all the benchmarks, or the named ones: python -m benchmarks [NAME ...]"""

import compileall
import sys
from collections.abc import Sequence

from scripts.harness import ROOT
from scripts.markdown_table import markdown_row, markdown_table

from . import (
    alerts,
    computing,
    drags,
    feature_times,
    few_markers,
    hospital_exports,
    lazy_frames,
    other_patients,
    other_shapes,
    page_clicks,
    report_files,
    shared_server,
    start_up,
    stated_limits,
    uploads,
    visitors,
    wide_panel,
)

# Each gives its lines of the table.
BENCHMARKS = {
    "counts": computing.time_counts,
    "reading": computing.time_reading,
    "evaluate": computing.time_evaluate_command,
    "arrays": computing.time_evaluating_arrays,
    **hospital_exports.EXTRACT_BENCHMARKS,
    **hospital_exports.SPACED_BENCHMARKS,
    **hospital_exports.FORMAT_BENCHMARKS,
    "join": other_shapes.time_join,
    "long": other_shapes.time_long_export,
    "wide": other_shapes.time_wide_file,
    "report-workbook": report_files.time_workbook,
    "lazy": lazy_frames.time_lazy_frames,
    "scaling": computing.time_scaling,
    "bootstrap": computing.time_bootstrap,
    "resampling": computing.time_resampling_commands,
    "delong": computing.time_delong,
    "bands": computing.time_band_searches,
    "combine": few_markers.time_combining,
    "rank": few_markers.time_ranking,
    "repick": few_markers.time_repicking,
    "markers": wide_panel.time_ranking,
    "forest": wide_panel.time_ranking_on_screen,
    "follow-up": computing.time_follow_up,
    "horizon": drags.time_new_horizons,
    "drag": drags.time_drags,
    "following": drags.time_heaviest_drags,
    "both": drags.time_drags_on_both_sides,
    "recalibrate": other_patients.time_recalibration,
    "review": other_patients.time_review,
    "alerts": alerts.time_against_ctseval,
    "long-stays": alerts.time_long_stays,
    "alert-page": alerts.time_alert_on_screen,
    "features": feature_times.time_features,
    "clicks": page_clicks.time_clicks,
    "start": start_up.time_start_up,
    "upload": uploads.time_long_uploads,
    "upload-panel": uploads.time_wide_uploads,
    "limits": stated_limits.try_limits,
    "visitors": visitors.try_many_visitors,
    "beside": shared_server.time_clicks_beside_a_reading,
    "budget": shared_server.try_memory_budget,
}


def main(names: Sequence[str]) -> None:
    """Print the table of results, a line at a time."""
    for name in names:
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark {name}. They are: {', '.join(BENCHMARKS)}.")
    for package in ("cutline", "metrics"):  # as an installation would
        compileall.compile_dir(ROOT / package, quiet=1)
    print(markdown_table(["Work", "Cutline", "Peer", "Result", "Target"]))
    for name in names:
        for line in BENCHMARKS[name]():
            print(markdown_row(line), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(BENCHMARKS))
