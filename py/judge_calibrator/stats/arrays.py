"""The kinds of array that the package passes about."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Keys = NDArray[np.uint64]
