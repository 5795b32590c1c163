"""What keeps one visitor's file from harming the others: readers in processes of their own, and a budget of memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cutline.files import supervision
from cutline.files.supervision import Output, Supervisor
from cutline.tables.table import Table

from .memory_budget import MemoryBudget
from .readers import Readers


class ServerSupervisor(Supervisor):
    """Reads files within a `limit` of bytes. `file_bytes` gives the size of those that visitors hold."""

    def __init__(self, limit: int, file_bytes: Callable[[], int]) -> None:
        self.readers = Readers()
        self.budget = MemoryBudget(limit, file_bytes, self.readers.resident_bytes)

    def admit(self, read: Callable[[], Table]) -> Table:
        """The table from a reading, if the budget has room for it."""
        return self.budget.admit(read)

    def run_apart(self, step: Callable[[], Output]) -> Output:
        """The output of a step, from a reader's process."""
        return self.readers.run(step)

    def expect_a_file(self) -> None:
        """Have a reader ready."""
        self.readers.prepare()

    @contextmanager
    def in_charge(self) -> Iterator[None]:
        """Supervise every reading in this process for the length of a block, and then end the readers."""
        former = supervision.current
        supervision.current = self
        try:
            yield
        finally:
            supervision.current = former
            self.readers.end_all()


def current_budget() -> MemoryBudget:
    """The budget of the server that is running."""
    assert isinstance(supervision.current, ServerSupervisor)
    return supervision.current.budget
