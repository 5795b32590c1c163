"""An error in the command line's own terms."""

import click

from cutline import metrics as m

from .options import study_options


@click.command()
@study_options
def _shared(**_: object) -> None: ...


def with_options(error: m.InputError) -> str:
    """The message, and the options that can mend it."""
    known = {option.name: option for option in _shared.params}
    usages = [f"{known[name].opts[0]} {known[name].metavar or ''}".strip() for name in error.settings]
    return error.message + (f" Use {' or '.join(usages)}." if usages else "")
