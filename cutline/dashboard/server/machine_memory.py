"""How much memory the machine has and this process holds, and the giving back of what is no longer used."""

import ctypes
import gc
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa

# Where a container finds its own limit, in each version of Linux's control groups.
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def total_bytes() -> int:
    """The machine's memory, or the container's limit if that is lower."""
    amounts = [int(psutil.virtual_memory().total)]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            amounts.append(int(path.read_text("ascii")))
    return min(amounts)


def resident_bytes() -> int:
    """The memory that this process holds."""
    return int(psutil.Process().memory_info().rss)


def give_back() -> None:
    """Collect garbage, and return to the system all the memory that is then free."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)
