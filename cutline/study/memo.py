"""A small cache that belongs to one user's data, and goes when that does."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar, cast

from cutline.metrics import report_progress

T = TypeVar("T")


class Memo:
    """Keeps the `size` values that were used last, and calls `on_evict` when it drops one.

    It has a lock, since Streamlit may still be ending one run of a page as it starts the next.
    """

    def __init__(self, size: int, on_evict: Callable[[], None] = lambda: None) -> None:
        self._size = size
        self._on_evict = on_evict
        self._lock = Lock()
        self._kept: OrderedDict[Hashable, Any] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._kept

    def clear(self) -> None:
        """Drop every value."""
        with self._lock:
            self._kept.clear()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value that is kept under a key. If there is none, it is computed and kept."""
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return cast(T, self._kept[key])
        report_progress()
        value = compute()
        with self._lock:
            value = cast(T, self._kept.setdefault(key, value))  # another run may have finished first
            if len(self._kept) > self._size:
                self._kept.popitem(last=False)
                self._on_evict()
        return value
