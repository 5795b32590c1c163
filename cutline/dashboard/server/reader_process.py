"""What runs in a reader's process: it takes steps from the server, and sends back their progress and their ends.

All goes by pickles, through pipes, so nothing of a file is written to disk.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import IO, Any

import psutil

from cutline.metrics import InputError, listening


@dataclass(frozen=True)
class Progress:
    """How far a step has come. `pid` is the reader's own: on Windows a launcher may stand between it and us."""

    pid: int
    share: float = 0.0
    task: str = ""


@dataclass(frozen=True)
class StepEnd:
    """A step's output, or the error that it raised."""

    output: Any = None
    error: Exception | None = None


def send(message: object, pipe: IO[bytes]) -> None:
    """Write one message, for `pickle.load` to read at the other end."""
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve(server_pid: int) -> None:
    """Run each step that comes on the standard input, until that is closed or the server has gone."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _forbid_core_dumps()
    threading.Thread(target=_end_with, args=[psutil.Process(server_pid)], daemon=True).start()
    to_server = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not come between the messages
    import_module("cutline.files.file_formats")  # while the visitor is still choosing a file
    gc.freeze()

    def report(share: float = 0.0, task: str = "") -> None:
        send(Progress(os.getpid(), share, task), to_server)

    with listening(report):
        while True:
            report()
            send(_end_of(pickle.load(sys.stdin.buffer)), to_server)
            gc.collect()  # so that a spare reader holds nothing of its last file


def _end_of(step: Callable[[], object]) -> StepEnd:
    try:
        return StepEnd(step())
    except InputError as error:
        return StepEnd(error=error.with_traceback(None))
    except MemoryError:
        return StepEnd(error=MemoryError())
    except Exception as error:  # its text may quote patient data
        return StepEnd(error=RuntimeError(f"The reader failed with {type(error).__name__}."))


def _forbid_core_dumps() -> None:
    """Keep a crash from writing this process's memory to disk."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_with(server: psutil.Process) -> None:
    """End this process once the server has gone. A busy reader would not see that its pipes are closed."""
    server.wait()
    os._exit(1)
