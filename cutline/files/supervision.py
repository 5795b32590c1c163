"""The points at which a server can watch over the reading of a file. A command or a program just reads it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from cutline.tables.table import Table

Output = TypeVar("Output")


class ReadingStopped(Exception):
    """A reading that a server could not finish. Its text says why, and quotes nothing of the file.

    This is no `InputError`, which code may take to mean that another sheet or shape should be tried.
    """


class Supervisor:
    """Runs each step of a reading at once, in this process. A server puts its own in place of the `current` one."""

    def admit(self, read: Callable[[], Table]) -> Table:
        """The table from the whole reading of a file."""
        return read()

    def run_apart(self, step: Callable[[], Output]) -> Output:
        """The output of a step that holds the interpreter's lock for long, or could crash. Both can be pickled."""
        return step()

    def expect_a_file(self) -> None:
        """Get ready for a file that may soon come. Here that takes nothing."""


current = Supervisor()


def apart(function: Callable[..., Output], *arguments: object) -> Output:
    """The output of a module's function. On a server it runs in another process, on copies of the arguments."""
    return current.run_apart(partial(function, *arguments))
