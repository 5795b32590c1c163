"""A setting: a field that a user can give as a flag of the commands, or as a keyword of `cutline.load`.

A dataclass's field becomes one by its annotation:

    weight: Annotated[str | None, Setting("Sampling weights.", names_column=True)] = None

The flag, the keyword, the check of its value, its renaming and its use in a validation file all follow from that entry.
To be saved, the field also needs its line in `study/saved/version_2.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from cutline.metrics import InputError


@dataclass(frozen=True)
class Setting:
    """What there is to say of a setting, beyond its field's name, type and default.

    A default of False makes it a yes or no, and a default of () lets it be repeated. A `Literal` lists its choices.

    Attributes:
        help: A sentence for `--help` and `help(cutline.load)`.
        metavar: What stands for its value there, unless that is a column or a choice.
        flag: Its flag, where that is not its name.
        names_column: Whether its values are columns. One column is looked up, helps to find the header, and may be
            given as an array. Columns follow a renaming.
        second: The setting that takes its second value, if it may be given twice. A repeated one takes all the rest.
        holds_codes: Whether its values may be written with a column, as in "age=999", which follows a renaming.
        refusal: The words that lead up to its choices, when another value is refused.
        joins_saved: Whether it may be added to a saved analysis.
        for_screen: Whether `cutline screen` takes it.
        in_validation: What a validation file makes of a setting of `Selection`. An "inherited" one is the first file's,
            unless the validation file has its own. A "shared" one is always the first file's. A "copied" one is the
            first file's as it was when the validation file was added.
        validation_help: For a setting of `Outcome` or `Selection`, the help of a second flag, --validate-NAME, which
            gives the validation file a value of its own.
    """

    help: str
    metavar: str = ""
    flag: str = ""
    names_column: bool = False
    second: str = ""
    holds_codes: bool = False
    refusal: str = "Say"
    joins_saved: bool = True
    for_screen: bool = True
    in_validation: Literal["inherited", "shared", "copied"] = "inherited"
    validation_help: str = ""

    # `settings_of` fills these in from the field. `types` are the alternatives of its type, such as float and None.
    default: object = None
    types: tuple[Any, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def is_yes_or_no(self) -> bool:
        """Whether its flag takes no value."""
        return self.default is False

    @property
    def is_repeated(self) -> bool:
        """Whether it takes any number of values."""
        return self.default == ()

    @property
    def is_one_column(self) -> bool:
        """Whether its value is the name of a single column."""
        return self.names_column and not self.is_repeated


def settings_of(owner: type) -> Mapping[str, Setting]:
    """A dataclass's settings by name, in the order of its fields."""
    return _settings_of(owner)


@cache  # the type checker takes no dataclass for hashable, so callers do not meet this directly
def _settings_of(owner: type) -> Mapping[str, Setting]:
    settings = {}
    for field in fields(owner):
        if get_origin(field.type) is Annotated:
            annotation, setting = get_args(field.type)
            types = get_args(annotation) or (annotation,)
            settings[field.name] = replace(setting, default=field.default, types=types, choices=_choices(annotation))
    return settings


def _choices(annotation: object) -> tuple[str, ...]:
    """The values of a `Literal`, which may be optional. Empty for any other type."""
    for alternative in (annotation, *get_args(annotation)):
        if get_origin(alternative) is Literal:
            return get_args(alternative)
    return ()


def check_choices(instance: object) -> None:
    """Refuse a dataclass in which a setting has a value that is not among its choices."""
    owner: type = type(instance)
    for name, setting in settings_of(owner).items():
        value = getattr(instance, name)
        if setting.choices and value not in (setting.default, *setting.choices):
            *others, last = [f"“{choice}”" for choice in setting.choices]
            raise InputError(f"{setting.refusal} {', '.join(others)} or {last}, not “{value}”.")
