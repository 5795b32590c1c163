"""The options that the commands share: one for each setting, and those for the rule and its validation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

from cutline.files.file_formats import DataFile
from cutline.setting import Setting
from cutline.study.load_keywords import SETTINGS, with_second_values
from cutline.study.loading import names_a_sheet

Options = dict[str, Any]  # what click makes of a command line, by each option's name


def _option(flag: str, metavar: str, help: str, *, repeated: bool = False, **details: Any) -> click.Option:
    if repeated:
        help += " May be repeated."
    return click.Option([flag], metavar=metavar, help=help, multiple=repeated, **details)


def _switch(flag: str, help: str) -> click.Option:
    return click.Option([flag], is_flag=True, help=help)


def _choice(flag: str, choices: list[str], help: str) -> click.Option:
    return _option(flag, "|".join(choices), help, type=click.Choice(choices))


def _option_of_setting(name: str, setting: Setting, flag: str, help: str) -> click.Option:
    """The option that takes a setting's values, under this name and flag. An empty flag is spelled as the name is."""
    spellings = [flag or "--" + name.replace("_", "-"), name]
    if setting.is_yes_or_no:
        return click.Option(spellings, is_flag=True, help=help)
    if setting.is_repeated:
        help += " May be repeated."
    takes_second = bool(setting.second) and name in SETTINGS
    if takes_second and SETTINGS[setting.second].is_repeated:
        help += " May be repeated."
    elif takes_second:
        help += " A second is for the rows in which the first is blank."
    return click.Option(
        spellings,
        type=_value_type(name, setting),
        multiple=setting.is_repeated or takes_second,
        metavar=_metavar(setting),
        help=help,
    )


def _metavar(setting: Setting) -> str:
    if setting.names_column:
        return "COL"
    return setting.metavar or "|".join(setting.choices)


def _value_type(name: str, setting: Setting) -> click.ParamType[Any]:
    if name == "horizon":  # it may come with its unit
        return click.STRING
    if setting.choices:
        return click.Choice(setting.choices)
    if float in setting.types:
        return click.FLOAT
    if int in setting.types:
        return click.INT
    return click.STRING


OUTCOME = _option("--outcome", "COL", "The column that says who had the event; or a threshold, such as 'ffr<=0.8'.")
CATALOG = _option("--catalog", "FILE", "The .sas7bcat file with a SAS file's value labels.")
SETTING_OPTIONS = {
    name: _option_of_setting(name, setting, setting.flag, setting.help) for name, setting in SETTINGS.items()
}
# The options that give a validation file its own value of a setting, by that setting's name.
SECOND_FILE_OPTIONS = {
    name: _option_of_setting(f"validate_{name}", setting, "", setting.validation_help)
    for name, setting in SETTINGS.items()
    if setting.validation_help
}

_RULE_OPTIONS = (
    _option("--cutoff", "X", "Positive at or above X; one for each score.", repeated=True),
    _option("--band", "LOW HIGH", "Equivocal strictly between LOW and HIGH.", nargs=2),
    _option("--tier", "X", "A cutoff between two tiers of risk; a score on it goes to the higher risk.", repeated=True),
    _option("--tier-name", "NAME", "A tier's name, from the lowest risk.", repeated=True),
    _option("--cv", "P%", "With --cutoff: the assay's CV, which makes a band from C5 to C95."),
    _option("--sd", "S", "The same for an SD, in the score's units."),
    _option(
        "--cutoff-for", "VALUE=X", "With --group: that group's own cutoff, or its band as LOW..HIGH.", repeated=True
    ),
    _switch("--each-group", "With --group: meet the goal of --choose in each group."),
    _option("--then", "COL", "A second test, for a band's equivocals or a cutoff's positives."),
    _option("--then-cutoff", "X", "The second test's cutoff."),
    _choice("--combined-as", ["both", "either"], "Everyone has both tests, and so many must be positive."),
    _option("--costs", "FIRST SECOND", "What each of the two tests costs.", type=float, nargs=2),
    _option("--choose", "GOAL", "Find the rule for a goal, such as youden or sensitivity=0.95."),
    _choice("--strict", ["positive", "negative", "both"], "Leave the edge out of a call."),
    _switch("--prespecified", "The rule was fixed before these data were seen."),
)

# All that describes a study.
STUDY_OPTIONS = (
    OUTCOME,
    _option("--score", "COL", "The column with the score.", repeated=True),
    *SETTING_OPTIONS.values(),
    CATALOG,
    _switch("--recalibrate", "Move to the true risk that the score stands for. The rule is on that."),
    _switch("--intercept-only", "With --recalibrate: mend the level of the risks, and not their spread."),
    _switch("--in-validation", "With --recalibrate: fit it to the validation cases, which ends their independence."),
    *_RULE_OPTIONS,
    _option("--validate", "FILE", "Judge the unchanged rule on a second file."),
    *SECOND_FILE_OPTIONS.values(),
    _option("--target", "GOAL", "What the rule must reach in validation, such as sensitivity=0.9."),
    _option("--resamples", "N", "For the bootstrap.  [default: 1000]", type=int),
    _option("--seed", "N", "For the bootstrap.  [default: 1]", type=int),
    _option("--analysis", "FILE", "Open a saved analysis, instead of naming the columns."),
    _choice(
        "--patients",
        ["same", "other"],
        "Whether a changed file, or a validation file that is numbered alike, has the same patients.",
    ),
)
OPTIONS_BY_NAME = {option.name: option for option in STUDY_OPTIONS}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
intervals_option = click.option("--intervals", is_flag=True, help="Bootstrap the intervals that have no formula.")
stability_option = click.option(
    "--stability", is_flag=True, help="Bootstrap the rule. One that was chosen is chosen again in each resample."
)


def flag_of(name: str) -> str:
    """What to type for the shared option with this name, such as "--id" for "identifier"."""
    return OPTIONS_BY_NAME[name].opts[0]


def flags_used(options: Options, names: Iterable[str]) -> list[str]:
    """The flag of each of these options that has a value on the command line."""
    return [flag_of(name) for name in names if options[name]]


def typed_settings(options: Options) -> Options:
    """The settings that are on the command line, as keywords of `load`."""
    typed = {}
    for name in SETTINGS:
        value = options.get(name)
        is_absent = value is None or value is False or value == ()
        if not is_absent:
            typed[name] = value
    return with_second_values(typed)


def has_several_scores(options: Options) -> bool:
    """Whether the command line names two or more scores. Markers that are combined are one score."""
    return len(options["score"]) > 1 and not options["combine"]


def open_data_file(path: str, options: Options) -> DataFile:
    """A command's FILE, with any catalog and any file that is joined to it."""
    file = DataFile.open(path, options["catalog"])
    if options["join"] and not names_a_sheet(options["join"]):
        return replace(file, joined=DataFile.open(options["join"]))
    return file


def input_files(file: str, options: Options) -> list[str | None]:
    """The data file, and the other files of data or labels that the options may name."""
    return [file, options["validate"], options["catalog"], options["join"], options["validate_join"]]
