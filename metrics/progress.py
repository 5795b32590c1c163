"""Long work says how far it is, to whoever listens. A listener stops the work by raising an exception."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
# The share that is done and the task. Without a task, it is as before.
Listener = Callable[[float, str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_MOST_THREADS = 8  # each holds a part's working memory


def report_progress(share: float = 0.0, task: str = "") -> None:
    """With nothing to tell, it only gives the listener its turn, as any step that reads every row should."""
    if listener := _listener.get():
        listener(share, task)


def in_steps(parts: Collection[T], task: str) -> Iterator[T]:
    for done, part in enumerate(parts):
        report_progress(done / len(parts), task)
        yield part


def in_parallel(work: Callable[[T], R], parts: Sequence[T], task: str) -> list[R]:
    """For work that lets go of the interpreter, as NumPy's and Arrow's does."""
    if len(parts) < 2:
        return list(map(work, parts))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        return [each.result() for each in in_steps([pool.submit(work, part) for part in parts], task)]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
