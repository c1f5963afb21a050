"""The float types: their limits, and rounding to them."""

from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np

from .accepted import Array

_EXPONENT_BITS = np.int64(0x7FF << 52)


@dataclass(frozen=True)
class Format:
    dtype: np.dtype[Any]
    roundoff: float
    """u: the largest relative error of rounding to nearest."""
    tiny: float
    """The least normal value."""
    largest: float

    @classmethod
    def of(cls, scalar: Any) -> "Format":
        info = ml_dtypes.finfo(scalar)
        return cls(np.dtype(scalar), float(info.eps) / 2, float(info.smallest_normal), float(info.max))

    def round(self, values: Array) -> Array:
        """To nearest. Half types come back as float32, which NumPy compares much faster."""
        rounded = np.asarray(values).astype(self.dtype, copy=False)
        return rounded.astype(np.float32) if self.dtype.itemsize == 2 else rounded

    def ulp(self, values: Array) -> Array:
        """The spacing of this type at float64 values."""
        power_of_two = (np.asarray(values).view(np.int64) & _EXPONENT_BITS).view(np.float64)
        return np.asarray(np.maximum(power_of_two, self.tiny) * (2 * self.roundoff))


FORMATS = {
    np.dtype(scalar).name: Format.of(scalar)
    for scalar in (np.float64, np.float32, np.float16, ml_dtypes.bfloat16)
}
FLOAT64, FLOAT32 = FORMATS["float64"], FORMATS["float32"]
