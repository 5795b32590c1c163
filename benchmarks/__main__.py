"""python -m benchmarks [NAME ...]"""

import compileall
import sys

from scripts.harness import ROOT

from . import clicks, computing, features, files, limits, markers, pages, visitors

BENCHMARKS = {
    "counts": computing.counts,
    "reading": computing.reading,
    "evaluate": computing.evaluate,
    "arrays": computing.arrays,
    **files.EXTRACTS,
    **files.FORMATS,
    "scaling": computing.scaling,
    "bootstrap": computing.bootstrap,
    "resampling": computing.resampling,
    "delong": computing.delong,
    "bands": computing.bands,
    "markers": markers.ranking,
    "forest": markers.on_screen,
    "follow-up": computing.follow_up,
    "horizon": pages.horizon,
    "drag": pages.drag,
    "following": pages.following,
    "features": features.features,
    "clicks": clicks.clicks,
    "upload": pages.upload,
    "upload-panel": pages.upload_panel,
    "limits": limits.limits,
    "visitors": visitors.visitors,
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown.pop()}. They are: {', '.join(BENCHMARKS)}.")
for package in ("cutline", "metrics"):  # as an installation would
    compileall.compile_dir(ROOT / package, quiet=1)
print("| Work | Cutline | Peer | Result | Target |\n| --- | --- | --- | --- | --- |")
for name in sys.argv[1:] or BENCHMARKS:
    for line in BENCHMARKS[name]():
        print("| " + " | ".join(line) + " |", flush=True)
