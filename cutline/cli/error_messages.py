"""An error in the command line's own terms."""

import shlex

import click

from cutline import metrics as m
from cutline.cells.questions import Question
from cutline.words import exact

from .options import study_options


@click.command()
@study_options
def _shared(**_: object) -> None: ...


def _typed(flag: str, value: object) -> str:
    """What to type to give a setting this value."""
    if value is None or isinstance(value, bool):
        return flag if value else f"(without {flag})"
    value = exact(value) if isinstance(value, float) else value
    values = value if isinstance(value, tuple) else (value,)
    return " ".join(
        f"{flag} {shlex.quote(str(each))}" for each in ([",".join(values)] if flag == "--order" else values)
    )


def with_options(error: m.InputError) -> str:
    """The message, and the options that can mend it or answer it."""
    known = {option.name: option for option in _shared.params}
    usages = [f"{known[name].opts[0]} {known[name].metavar or ''}".strip() for name in error.settings]
    lines = [error.message + (f" Use {' or '.join(usages)}." if usages else "")]
    for answer in error.answers if isinstance(error, Question) else ():
        options = " ".join(_typed(known[name].opts[0], value) for name, value in answer.settings.items())
        lines.append(f"{answer.words}: {options}")
    return "\n  ".join(lines)
