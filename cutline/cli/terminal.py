"""What a command prints."""

import json
import os
import sys
from collections.abc import Iterable

import click
import msgspec

from cutline import metrics as m
from cutline.document.blocks import Section
from cutline.report.json_results import Json
from cutline.report.section_text import as_text

STANDARD_OUTPUT = 1  # its file descriptor
_ERASE_TO_END_OF_LINE = "\033[K"


def sections_text(sections: Iterable[Section]) -> str:
    """Some sections as text, with an empty line between them."""
    return "\n\n".join(map(as_text, sections))


def json_text(result: Json) -> str:
    """A result as JSON that any parser reads, and so with no NaN."""
    # Python's own indenting is slow, and takes many times the text's size in memory.
    return msgspec.json.format(json.dumps(result, allow_nan=False), indent=2)


def show(text: str) -> None:
    """Print a command's results. A closed pipe or a full disk is an InputError."""
    try:
        click.echo(text)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), STANDARD_OUTPUT)  # or Python would try the rest again as it exits
        raise m.InputError(f"Cannot print the results: {error.strerror}.") from None


def show_progress(share: float, task: str) -> None:
    """Rewrite one line of standard error with how far a task has come, if a person is there to see it."""
    if task and sys.stderr.isatty():
        click.echo(f"\r{task}: {share:.0%}{_ERASE_TO_END_OF_LINE}\r", err=True, nl=False)
