"""The memory that all visitors share. Only a file that is coming in is ever refused, so nobody loses work."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from weakref import WeakKeyDictionary

from cutline import metrics as m
from cutline.files.supervision import ReadingStopped
from cutline.tables.deferred_cells import DeferredCells
from cutline.tables.table import Table

from . import machine_memory

# What the pages come to hold for each row, beside its cells: its readings, its case and its counts.
WORKING_BYTES_IN_A_ROW = 100
_SHARE_FOR_A_TEAM = 0.75  # the rest is for the system, and for work on the tables that are open


class NoRoom(ReadingStopped):
    """A file would take the server past its budget."""

    def __init__(self) -> None:
        super().__init__(
            "Cutline has too little memory free for this file. Your work is as it was. Try again when other tabs or "
            "visitors have finished, or keep only the rows and columns that you need."
        )


def default_limit(is_shared: bool) -> int:
    """The budget in bytes, where none was given. On their own machine, a user may have all its memory."""
    share = _SHARE_FOR_A_TEAM if is_shared else 1
    return int(share * machine_memory.total_bytes())


class MemoryBudget:
    """A `limit` in bytes. It is held both to the memory now in use, and to what the open tables will come to need.

    Args:
        limit: The most for the server and its readers together.
        file_bytes: Gives the size of all the files that visitors have sent, and that are still held.
        reader_bytes: Gives the memory that other processes hold for the server.
    """

    def __init__(self, limit: int, file_bytes: Callable[[], int], reader_bytes: Callable[[], int]) -> None:
        self._limit = limit
        self._file_bytes = file_bytes
        self._reader_bytes = reader_bytes
        self._bytes_with_no_data = machine_memory.resident_bytes()
        self._arriving_bytes = 0
        self._bytes_by_table = WeakKeyDictionary[Table, int]()
        self._readings: list[object] = []  # those under way, oldest first
        self._lock = threading.Lock()

    @contextmanager
    def room_for_upload(self, size: int) -> Iterator[None]:
        """Keep room for so many bytes while they arrive, or raise `NoRoom`."""
        with self._lock:
            self._check(lambda: self._has_room(size, size))
            self._arriving_bytes += size
        try:
            yield
        finally:
            with self._lock:
                self._arriving_bytes -= size

    def admit(self, read: Callable[[], Table]) -> Table:
        """The table from a reading, for which room is then kept as long as it lasts; or else raise `NoRoom`."""
        reading = object()
        with self._lock:
            self._readings.append(reading)
        try:
            return self._keep_room_for(self._read_within_limit(read, reading))
        except NoRoom as refusal:
            traceback.clear_frames(refusal.__traceback__)  # they hold all that was read
            machine_memory.give_back()
            raise
        finally:
            with self._lock:
                self._readings.remove(reading)

    def _read_within_limit(self, read: Callable[[], Table], reading: object) -> Table:
        """Read a table, looking at the memory at each report of progress. The newest reading is the one to give way."""
        with_outer_listener = copy_context()

        def watch(share: float, task: str) -> None:
            with self._lock:
                if reading is self._readings[-1]:
                    self._check(lambda: machine_memory.resident_bytes() + self._reader_bytes() <= self._limit)
            with_outer_listener.run(m.report_progress, share, task)

        with m.listening(watch):
            return read()

    def _keep_room_for(self, table: Table) -> Table:
        working_bytes = table.rows * WORKING_BYTES_IN_A_ROW
        table_bytes = _cell_bytes(table) + working_bytes
        with self._lock:
            self._check(lambda: self._has_room(table_bytes, working_bytes))
            self._bytes_by_table[table] = table_bytes
        return table

    def _has_room(self, needed: int, not_yet_resident: int) -> bool:
        """Whether the `needed` bytes fit beside all that is promised, and those not yet in use beside what is."""
        promised = self._bytes_with_no_data + self._file_bytes() + sum(self._bytes_by_table.values()) + needed
        resident = machine_memory.resident_bytes() + not_yet_resident
        return max(promised, resident) + self._arriving_bytes <= self._limit

    @staticmethod
    def _check(fits: Callable[[], bool]) -> None:
        """Raise `NoRoom` if something does not fit, even once the garbage is gone."""
        if fits():
            return
        machine_memory.give_back()
        if not fits():
            raise NoRoom


def _cell_bytes(table: Table) -> int:
    """The memory of the columns that have been read."""
    cells = table.cells
    columns = cells.loaded.values() if isinstance(cells, DeferredCells) else cells.columns
    return sum(column.nbytes for column in columns)
