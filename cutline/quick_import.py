"""Importing many modules without the garbage collector's passes over them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause garbage collection for a block. Imports make no garbage, and its passes take a tenth of their time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # a program that froze its own objects keeps them so
            # This pair moves what was made to the oldest generation, so the next pass does not go through it all.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
