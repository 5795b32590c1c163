"""Names for the arrays that the statistics pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# A number of cases: an int, unless they are weighted.
Amount = int | Any
Amounts = NDArray[Any]
