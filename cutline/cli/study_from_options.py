"""The study that the options describe."""

from dataclasses import replace

from cutline import metrics as m
from cutline.analyses.choose.stage_views import stages_view
from cutline.files.file_formats import DataFile
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.study.load_keywords import LoadRequest
from cutline.study.loading import load, read_named
from cutline.study.shaping import errors_name_the_shape

from .options import Options, open_data_file, typed_settings
from .rule_options import check_rule_options, with_rule_of_options
from .saved_analysis_options import open_saved_analysis
from .validation_options import check_validation_options, with_recalibration_of_options, with_validation_of_options


def study_of_path(path: str, options: Options) -> Study:
    """The study of a command's FILE. With --intervals, its results have the intervals that take a bootstrap."""
    study = open_study(open_data_file(path, options), options)
    return replace(study, resampled=options.get("intervals", False))


def open_study(file: DataFile, options: Options) -> Study:
    """The study of a file that the options describe, with its rule set and any validation done."""
    if any("," in code for code in options["missing"]):
        raise m.InputError("Give each missing code its own --missing, and write it without a comma.")
    check_validation_options(options)
    check_rule_options(options)

    study = open_saved_analysis(file, options) if options["analysis"] else _load_named_columns(file, options)
    study = _with_costs_and_bootstrap(study, options)
    study = with_recalibration_of_options(study, options)
    study = with_rule_of_options(study, options)
    _check_usable(study, options)
    return with_validation_of_options(study, options)


def _load_named_columns(file: DataFile, options: Options) -> Study:
    settings = typed_settings(options)
    scores = options["score"]
    picks_markers = options["best"] is not None
    if not scores and not picks_markers:  # the last formula, if there is one, is then the score
        scores = list(LoadRequest.of(settings).formulas)[-1:]
    has_outcome = options["outcome"] or options["at"] or options["event_at"]
    if not options["events_in"] and not (has_outcome and (scores or picks_markers)):
        with errors_name_the_shape(read_named(file, "", scores, settings), file):
            raise m.InputError("Name the columns with --outcome COL and --score COL, or give --analysis FILE.")
    second_tests = [options["then"]] if options["then"] else []
    return load(file, options["outcome"] or "", scores, also=second_tests, **settings)


def _with_costs_and_bootstrap(study: Study, options: Options) -> Study:
    if options["costs"]:
        study = study.changed(costs=Costs(*options["costs"]))
    resampling = {name: options[name] for name in ("resamples", "seed") if options[name] is not None}
    return study.changed(bootstrap=replace(study.analysis.bootstrap, **resampling))


def _check_usable(study: Study, options: Options) -> None:
    """Refuse costs, a rule, groups or folds that cannot be used, which a view would otherwise only note."""
    if options["costs"] and not study.rule.then:
        raise m.InputError("--costs is for a rule with a second test. Give --then COL too.")
    study.counts.matrix(study.rule)
    if options["group"]:
        for split in study.by_each_column:
            split.groups()
    if options["stages"] and stages_view.needs(study):
        raise m.InputError(stages_view.needs(study))
    if options["fold"]:
        study.folds()
