"""The options that validate a rule: on a second file, or on rows that are held out."""

from dataclasses import replace

from cutline import metrics as m
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome, OutcomeQuestion
from cutline.cells.questions import Question
from cutline.setting import settings_of
from cutline.shapes.shaped_tables import JoinedFileNeeded
from cutline.study import Study
from cutline.study.analysis import Source
from cutline.study.answers import with_answer
from cutline.study.opening import read_like
from cutline.tables.table import Table, TableLayout

from .options import SECOND_FILE_OPTIONS, Options


def check_validation_options(options: Options) -> None:
    """Refuse options for a validation that the command line does not ask for."""
    if not options["validate"] and any(options[f"validate_{name}"] for name in SECOND_FILE_OPTIONS):
        raise m.InputError("Name the validation file too, with --validate FILE. It may be the same workbook.")
    check_split_seed(options)
    has_cases = options["validate"] or _holds_rows_out(options)
    if options["target"] and not (has_cases or options["prespecified"] or options["analysis"]):
        raise m.InputError(
            "--target is for validation. Give --validate FILE or --validate-where COL=VALUE too, or --prespecified for "
            "a rule from elsewhere."
        )
    if (options["intercept_only"] or options["in_validation"]) and not options["recalibrate"]:
        raise m.InputError("Give --recalibrate too.")
    if options["in_validation"] and not has_cases:
        raise m.InputError("--in-validation needs --validate FILE or --validate-where COL=VALUE too.")


def check_split_seed(options: Options) -> None:
    """Refuse a seed where there is no random split."""
    if options["split_seed"] is not None and options["validate_random"] is None:
        raise m.InputError("--split-seed is for a random split. Give --validate-random SHARE too.")


def with_validation_of_options(study: Study, options: Options) -> Study:
    """The study with its rule validated, if the options ask for that."""
    target = options["target"] or ""
    if options["validate"]:
        return _validated_on_file(study, options, target)
    if _holds_rows_out(options) or target:
        return study.validated(target)
    return study


def with_recalibration_of_options(study: Study, options: Options) -> Study:
    """The study on its recalibrated score, if the options ask for that."""
    if not options["recalibrate"]:
        return study
    if options["in_validation"] and options["validate"]:
        study = _with_validation_file(study, options)
    return study.with_recalibration(not options["intercept_only"], options["in_validation"])


def _holds_rows_out(options: Options) -> bool:
    return bool(options["validate_where"]) or options["validate_random"] is not None


def _validated_on_file(study: Study, options: Options, target: str) -> Study:
    """The study validated on the second file. An error names that file, and the options that are for it."""
    if study.second is None:
        study = _with_validation_file(study, options)
    table = study.second
    assert table
    try:
        if options["patients"]:
            study = study.with_validation_patients(same=options["patients"] == "same")
        return study.validated(target)
    except Question as question:
        question.message = f"In {table.name}: {question.message}"
        for answer in question.answers:
            answer.settings = {_name_for_second_file(name, value): value for name, value in answer.settings.items()}
        raise
    except OutcomeQuestion as error:
        names = [f"validate_{name}" for name in error.settings]
        raise m.InputError(f"In {table.name}: {error.message}", *names) from None
    except m.InputError as error:
        raise m.InputError(f"In {table.name}: {error.message}") from None


def _with_validation_file(study: Study, options: Options) -> Study:
    layout = TableLayout(options["validate_sheet"])
    if study.analysis.cohort and not options["validate_sheet"]:
        layout = study.analysis.cohort.source.layout
    return _with_second_file(study, _read_second_file(study, layout, options), layout, options)


def _read_second_file(study: Study, layout: TableLayout, options: Options) -> Table:
    """The validation file's table, in the first one's shape."""
    try:
        return read_like(study.analysis, options["validate"], layout, options["validate_join"])
    except JoinedFileNeeded:
        raise m.InputError("The validation file needs a file of its own to be joined to it.", "validate_join") from None


def _with_second_file(study: Study, table: Table, layout: TableLayout, options: Options) -> Study:
    """The study with a table to validate on. A saved analysis keeps what it knows of that very table."""
    meanings = _second_file_settings(Outcome, options)
    cohort = study.analysis.cohort
    if cohort and cohort.source.has_data_of(Source.of(table)) and not meanings:
        study = replace(study, second=table)
    else:
        study = study.with_cohort(table, layout, **meanings)
    about_rows = _second_file_settings(Selection, options)
    if about_rows:
        return with_answer(study, about_rows, study.score.column, in_second=True)
    return study


def _second_file_settings(owner: type, options: Options) -> Options:
    """The settings of a dataclass that the options give the second file for itself, by the settings' own names."""
    values = {name: options[f"validate_{name}"] for name in settings_of(owner) if name in SECOND_FILE_OPTIONS}
    return {name: value for name, value in values.items() if value}


def _name_for_second_file(name: str, value: object) -> str:
    """The name of the option that gives the second file this value of a setting."""
    return f"validate_{name}" if name in SECOND_FILE_OPTIONS and value else name
