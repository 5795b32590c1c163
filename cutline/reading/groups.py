"""Cases split into groups by a column."""

import numpy as np

from cutline.metrics import Counts, InputError

from .cases import Cases
from .categories import categories

MOST_GROUPS = 100


def split(cases: Cases, column: str, by: str = "") -> dict[str, Counts]:
    """The counts of each group. Rows with no value there form a group of their own."""
    groups = categories(cases.table, column)
    present = groups.present(cases.used)
    if len(present) > MOST_GROUPS:
        raise InputError(f"“{column}” has {len(present):,} values. Choose a column with at most {MOST_GROUPS}.")
    return {groups.names[place]: cases.count(np.flatnonzero(cases.used & (groups.codes == place))) for place in present}
