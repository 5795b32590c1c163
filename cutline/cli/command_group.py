"""The group of subcommands, and the way from a command line to one of them."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import click
from threadpoolctl import threadpool_limits

from cutline import metrics as m
from cutline.report.section_text import printable
from cutline.version import VERSION

from .compare_command import compare
from .dashboard_command import dashboard
from .error_messages import message_with_flags
from .evaluate_command import evaluate
from .figures_command import figures
from .report_command import report
from .review_command import review
from .screen_command import screen
from .size_command import size
from .terminal import show_progress

_STATUS_OF_BAD_INPUT = 2
_STATUS_OF_INTERRUPTION = 130


@click.group(
    commands=[compare, dashboard, evaluate, figures, report, review, screen, size],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(VERSION, prog_name="Cutline")
def commands() -> None:
    """Explore, choose and check a cutoff or an equivocal band.

    With no command, `cutline [FILE --outcome COL --score COL]` starts the dashboard.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line. Bad input, or a lack of memory or disk, ends with one plain message and the status 2."""
    if arguments is None:
        threadpool_limits(1, "blas")  # its idle threads spin on the cores that Cutline's own need
        gc.freeze()  # or each full collection, and the exit, would go through every imported module
        arguments = sys.argv[1:]
    if not arguments or arguments[0] not in (*commands.commands, "-h", "--help", "--version"):
        arguments = ["dashboard", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected Windows console cannot otherwise print ≥
    try:
        with m.listening(show_progress):
            commands.main(list(arguments), "cutline", standalone_mode=False)
    except m.InputError as error:
        _fail(message_with_flags(error))
    except click.ClickException as error:
        _fail(error.format_message())
    except MemoryError:
        _fail("There is not enough memory for this. Close other programs, or use fewer columns or a count table.")
    except OSError as error:
        _fail(f"Cutline cannot go on: {error.strerror or error}.")
    except click.Abort:
        sys.exit(_STATUS_OF_INTERRUPTION)


def _fail(message: str) -> NoReturn:
    click.echo(printable(message), err=True)
    sys.exit(_STATUS_OF_BAD_INPUT)
