"""--analysis: a saved analysis, with whatever the other options add to it."""

from dataclasses import replace

from cutline import metrics as m
from cutline.cases.filters import parse_held_out_filter
from cutline.cases.selection import ALERT_TERMS, Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score, codes_with_a_column
from cutline.files.file_formats import DataFile, read_bytes
from cutline.study import Study, saved
from cutline.study.analysis import Analysis
from cutline.study.answers import with_answer
from cutline.study.load_keywords import SETTINGS, LoadRequest, field_values, shape_with
from cutline.study.loading import check_follow_up, with_horizon, with_requested_names
from cutline.study.opening import reopened_study
from cutline.words import all_quoted

from .options import Options, flags_used, typed_settings
from .rule_options import has_typed_edges

_ALREADY_SETTLED = ("outcome", "score", *(name for name, setting in SETTINGS.items() if not setting.joins_saved))
_FOLLOW_UP = {"time", "time_unit", "start", "end", "horizon", "competing", "loss", "last_contact", "visits", "visit_at"}


def open_saved_analysis(file: DataFile, options: Options) -> Study:
    """The study of a saved analysis on a file, at its decision. A rule among the options takes its place."""
    misplaced = flags_used(options, _ALREADY_SETTLED)
    if misplaced:
        raise m.InputError(f"A saved analysis names its own columns. Leave out {misplaced[0]}.")
    analysis = saved.load(read_bytes(options["analysis"]))
    if options["join"] and not analysis.source.shape.joined_file:
        raise m.InputError("The saved analysis joins no second file. Leave out --join.")
    shape = shape_with(analysis.source.shape, typed_settings(options))
    study = reopened_study(file, replace(analysis, source=replace(analysis.source, shape=shape)))
    _check_columns(study)
    if options.get("is_new_period"):
        study = study.as_new_period({"same": True, "other": False}.get(options["patients"]))
    elif options["patients"]:
        study = study.with_patients(same=options["patients"] == "same")

    settings = typed_settings(options)
    request = LoadRequest.of(settings)
    study = _with_meanings(study, settings)
    if options["then"]:  # the second test joins the scores, so that the answers hold for it too
        study = study.with_score(study.analysis.score(study.table.find(options["then"])))
    study = _with_answers(study, settings)
    if request.ordered_words:
        study = study.with_score(replace(study.score, order=request.ordered_words))
    study = _with_split(study, request)

    study = _at_decision(study)
    if has_typed_edges(options) or options["choose"] or options["cutoff_for"]:
        study = study.changed(decision=None)
    study = with_requested_names(study, request)
    return study.changed(**_values_to_add(Analysis, settings, study))


def _check_columns(study: Study) -> None:
    """Refuse a file that has the outcome or the score, and so its header, but lacks another column of the analysis."""
    needed = study.analysis.essential_columns
    absent = [column for column in needed if not study.table.has(column)]
    if 0 < len(absent) < len(needed):
        raise m.InputError(
            f"The saved analysis needs {all_quoted(absent)}, which this file lacks. Give the column its old name. Or "
            "open both on the dashboard, which asks which column is which, and save the analysis again."
        )


def _values_to_add(owner: type, settings: Options, study: Study) -> Options:
    """The new values of a dataclass's fields. An empty name of a column changes nothing."""
    values = field_values(owner, settings, study.table)
    return {name: value for name, value in values.items() if value is not None}


def _with_meanings(study: Study, settings: Options) -> Study:
    """The study with what the settings say its outcomes mean. The saved analysis must have left that to a guess."""
    meanings = _values_to_add(Outcome, settings, study)
    if not meanings:
        return study
    selection = study.analysis.selection
    if selection.outcome.named:
        raise m.InputError(
            "The saved analysis says what its outcomes mean. Leave out --event, --non-event and --leave-out."
        )
    return study.with_selection(replace(selection, outcome=replace(selection.outcome, **meanings)))


def _with_answers(study: Study, settings: Options) -> Study:
    """The study with the settings that answer questions, which other data can raise anew. They hold for every score."""
    about_scores = _values_to_add(Score, settings, study)
    about_rows = _values_to_add(Selection, settings | {"horizon": None}, study)
    if "missing" in about_scores:
        codes = codes_with_a_column(study.table, about_scores["missing"])
        about_rows["no_value"] = about_rows.get("no_value", ()) + codes
    if "snooze" in about_rows:
        about_rows.setdefault("first_alert_only", False)
    if "weight" in about_rows and about_rows["weight"] == study.analysis.selection.count:
        about_rows["count"] = None  # the counts turn out to be weights

    for column in [score.column for score in study.analysis.scores]:
        analysis = study.analysis
        answers = _added_to(analysis.score(column), about_scores) | _added_to(analysis.selection, about_rows)
        study = with_answer(study, answers, column)
    if "horizon" in settings:  # only now is the unit of the follow-up settled
        study = study.with_selection(with_horizon(study.table, study.analysis.selection, settings["horizon"]))
    if not settings.keys().isdisjoint([*_FOLLOW_UP, *ALERT_TERMS]):
        check_follow_up(study.table, study.analysis.selection)
    return study


def _added_to(owner: Score | Selection, values: Options) -> Options:
    """The new values of some settings, with each repeated one's coming after those that it already has."""
    added = dict(values)
    for name, new_values in values.items():
        if SETTINGS[name].is_repeated:
            added[name] = tuple(dict.fromkeys(getattr(owner, name) + new_values))
    return added


def _with_split(study: Study, request: LoadRequest) -> Study:
    """The study with any rows that the request keeps for validation."""
    held_out = parse_held_out_filter(study.table, request.validate_where)
    if held_out and request.validate_random is not None:
        raise m.InputError("Give only one of --validate-where and --validate-random.")
    if held_out:
        return study.with_selection(replace(study.analysis.selection, held_out=held_out))
    if request.validate_random is not None:
        return study.with_random_split(request.validate_random, request.split_seed)
    return study


def _at_decision(study: Study) -> Study:
    """The study at its decision, if it has one that can be judged. A question about that is still raised."""
    decision = study.analysis.decided
    if not decision:
        return study
    try:
        return study.at_pin(decision)
    except Question:
        raise
    except m.InputError:  # the pins' table says why the decision has no figures
        return study
