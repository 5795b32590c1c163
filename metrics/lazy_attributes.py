"""An attribute that is worked out when it is first read."""

import sys
from contextlib import nullcontext
from functools import cached_property as _with_a_shared_lock
from typing import TYPE_CHECKING

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property(_with_a_shared_lock):
        """As in Python 3.12. In 3.11 all instances share one lock, so one visitor's work would hold up another's."""

        def __init__(self, function):
            super().__init__(function)
            self.lock = nullcontext()


__all__ = ["cached_property"]
