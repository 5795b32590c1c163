"""The server's readers: processes in which a slow or crashing library holds up nobody but its file's owner.

They are not `multiprocessing`'s, which would run the main script again in each, and Streamlit makes that the page.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, TypeVar, cast

import psutil

from cutline.files.supervision import ReadingStopped
from cutline.metrics import report_progress
from cutline.tables.size_limits import MB

from . import reader_process
from .reader_process import Progress, StepEnd

Output = TypeVar("Output")

_SECONDS_BETWEEN_REPORTS = 0.05
_MOST_BYTES_OF_A_SPARE = 200 * MB  # a reader that has grown past this is replaced, to give its memory back
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    f"from {reader_process.__name__} import serve; serve(server_pid=int(sys.argv[1]))"
)
_CRASHED = (
    "The file's reader stopped unexpectedly. The file may be damaged, or too large for the memory. Your work is as it "
    "was. Open the file in its own program, and save it again or as CSV."
)


class Reader:
    """One process, which runs one step at a time."""

    def __init__(self) -> None:
        isolation = "-I" if sys.flags.isolated else "-P"  # either keeps the current folder's modules out
        self._process = subprocess.Popen(
            [sys.executable, isolation, "-c", _PROGRAM, str(os.getpid()), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a library's last words may quote patient data
        )
        self._to_reader = cast(IO[bytes], self._process.stdin)
        self._from_reader = cast(IO[bytes], self._process.stdout)
        self._progress = Progress(self._process.pid)

    @property
    def is_alive(self) -> bool:
        """Whether the process still runs."""
        return self._process.poll() is None

    def resident_bytes(self) -> int:
        """The memory that the process holds, which is none if it has ended."""
        try:
            return int(psutil.Process(self._progress.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def run(self, step: Callable[[], object]) -> StepEnd:
        """Run a step, and pass on its progress. If the listener stops it, that is the end of this reader."""
        self._progress = Progress(self._progress.pid)
        with ThreadPoolExecutor(1) as background:
            exchange = background.submit(self._exchange, step)
            try:
                while wait([exchange], _SECONDS_BETWEEN_REPORTS).not_done:
                    report_progress(self._progress.share, self._progress.task)
                return exchange.result()
            except BaseException:
                self._process.kill()  # which also ends the exchange
                raise

    def _exchange(self, step: Callable[[], object]) -> StepEnd:
        try:
            self._progress = pickle.load(self._from_reader)  # it is ready
            reader_process.send(step, self._to_reader)
            while True:
                message = pickle.load(self._from_reader)
                if isinstance(message, StepEnd):
                    return message
                self._progress = message
        except (OSError, EOFError, pickle.UnpicklingError):
            raise ReadingStopped(_CRASHED) from None

    def end(self) -> None:
        """End the process, whatever it is doing."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """End the process, and close the pipes, which nothing may be using."""
        self.end()
        self._from_reader.close()
        with suppress(OSError):  # part of a step may still be waiting to be sent
            self._to_reader.close()


class Readers:
    """A reader for each step that is running, and at most one spare, so that a small file waits for none to start."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[Reader] = set()
        self._spare: Reader | None = None

    def prepare(self) -> None:
        """Start a spare reader, unless there is one."""
        with self._lock:
            if not self._spare:
                self._spare = Reader()

    def run(self, step: Callable[[], Output]) -> Output:
        """The output of a step, from a reader that does nothing else meanwhile."""
        reader = self._take()
        try:
            end = reader.run(step)
        except BaseException:
            self._release(reader, can_be_spare=False)
            raise
        self._release(reader, can_be_spare=reader.resident_bytes() < _MOST_BYTES_OF_A_SPARE)
        if end.error:
            raise end.error
        return cast(Output, end.output)

    def _take(self) -> Reader:
        with self._lock:
            reader = self._spare
            self._spare = None
            if not reader or not reader.is_alive:
                reader = Reader()
            self._busy.add(reader)
            return reader

    def _release(self, reader: Reader, can_be_spare: bool) -> None:
        with self._lock:
            self._busy.remove(reader)
            if can_be_spare and not self._spare:
                self._spare = reader
                return
        reader.close()

    def resident_bytes(self) -> int:
        """The memory that the busy readers hold."""
        with self._lock:
            return sum(reader.resident_bytes() for reader in self._busy)

    def end_all(self) -> None:
        """End every reader, as the server stops."""
        with self._lock:
            for reader in self._busy:
                reader.end()
            if self._spare:
                self._spare.close()
            self._spare = None
