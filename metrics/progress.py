"""Progress reports from long work to a listener, which can stop the work by raising an exception."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Part = TypeVar("Part")
Output = TypeVar("Output")

# A listener gets the share that is done and the task's name. An empty name means that there is nothing new to show.
Listener = Callable[[float, str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_MOST_THREADS = 8  # each holds a part's working memory


def report_progress(share: float = 0.0, task: str = "") -> None:
    """Tell the listener, if there is one, what share of a task is done.

    Any step that reads every row should call this, if only with no arguments, so that the listener can stop it.
    """
    listener = _listener.get()
    if listener:
        listener(share, task)


def in_steps(parts: Collection[Part], task: str) -> Iterator[Part]:
    """Yield the parts of a task in turn, reporting progress before each."""
    for done, part in enumerate(parts):
        report_progress(done / len(parts), task)
        yield part


def in_parallel(work: Callable[[Part], Output], parts: Sequence[Part], task: str) -> list[Output]:
    """The output of `work` for each part, in order, worked out in threads while progress is reported.

    Threads help only with work that releases the interpreter's lock, as NumPy's and Arrow's does.
    """
    if len(parts) < 2:
        return [work(part) for part in parts]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        futures = [pool.submit(work, part) for part in parts]
        return [future.result() for future in in_steps(futures, task)]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress reports that are made inside the `with` block to this listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
