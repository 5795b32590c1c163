"""Cutline: explore, choose and check the cutoff or equivocal band of a test or a model.

>>> import cutline
>>> study = cutline.example("kuhn").with_rule(cutline.Rule(0.4, 0.6))
>>> cutline.evaluate(study)["cases"]["used"]
1000
"""

from cutline.examples import example
from cutline.export.notebook import plots, plots_of
from cutline.export.plain import choice, compare, evaluate, further, screen, stability, sweep
from cutline.export.planning import study_size
from cutline.export.report import report as report_html
from cutline.metrics import Bootstrap, Counts, InputError, Rule
from cutline.results.ranking import pick
from cutline.study import Study
from cutline.study.opening import load, read
from cutline.version import VERSION as __version__

__all__ = [
    "Bootstrap",
    "Counts",
    "InputError",
    "Rule",
    "Study",
    "__version__",
    "choice",
    "compare",
    "evaluate",
    "example",
    "further",
    "load",
    "pick",
    "plots",
    "plots_of",
    "read",
    "report_html",
    "screen",
    "stability",
    "study_size",
    "sweep",
]
