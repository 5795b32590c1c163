"""Cutline: explore, choose and check the cutoff or equivocal band of a test or a model.

>>> import cutline
>>> study = cutline.example("kuhn").with_rule((0.4, 0.6))
>>> cutline.evaluate(study)["cases"]["used"]
1000
>>> cutline.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])["curve"]["auc"]["value"]
0.75
"""

from cutline.quick_import import collector_paused

with collector_paused():
    from cutline.analyses.markers.ranking_numbers import pick
    from cutline.library.entry_points import compare, evaluate, example, explore, load, screen
    from cutline.library.library_study import LibraryStudy as Study
    from cutline.library.planned_size import study_size
    from cutline.library.rule_files import export_rule, load_rule
    from cutline.library.study_results import choice, further, stability, sweep
    from cutline.metrics import Bootstrap, Counts, InputError
    from cutline.metrics import Thresholds as Rule  # groups and second tests are added to a study
    from cutline.report.figure_files import figures
    from cutline.report.html_report import report as report_html
    from cutline.report.notebook_figures import plots
    from cutline.report.word import word as report_docx
    from cutline.report.workbook import workbook as report_xlsx
    from cutline.study.opening import read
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
    "explore",
    "export_rule",
    "figures",
    "further",
    "load",
    "load_rule",
    "pick",
    "plots",
    "read",
    "report_docx",
    "report_html",
    "report_xlsx",
    "screen",
    "stability",
    "study_size",
    "sweep",
]
