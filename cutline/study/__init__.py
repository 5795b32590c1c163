"""A table with an analysis of it. The pages, the command line and the library all work through a `Study`."""

from .study import Study

__all__ = ["Study"]
