"""The float types: their limits, and rounding to them."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np

from .accepted import Array
from .dtypes import numpy_dtype

HALF_TYPES = ("float16", "bfloat16")

_EXPONENT_BITS = np.int64(0x7FF << 52)


@cache
def _is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.name == "bfloat16"


def float_info(dtype: np.dtype[Any]) -> "np.finfo[Any]":
    info: np.finfo[Any] = (import_module("ml_dtypes") if _is_bfloat16(dtype) else np).finfo(dtype)
    return info


def comparable(values: Array) -> Array:
    """bfloat16 as float32, which NumPy can order and reduce."""
    return values.astype(np.float32) if _is_bfloat16(values.dtype) else values


@dataclass(frozen=True)
class Format:
    name: str

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return numpy_dtype(self.name)

    @cached_property
    def roundoff(self) -> float:
        """u: the largest relative error of rounding to nearest."""
        return float(float_info(self.dtype).eps) / 2

    @cached_property
    def tiny(self) -> float:
        """The least normal value."""
        return float(float_info(self.dtype).smallest_normal)

    @cached_property
    def largest(self) -> float:
        return float(float_info(self.dtype).max)

    def round(self, values: Array) -> Array:
        """To nearest. Half types come back as float32, which NumPy compares much faster."""
        rounded = np.asarray(values).astype(self.dtype, copy=False)
        return rounded.astype(np.float32) if self.dtype.itemsize == 2 else rounded

    def ulp(self, values: Array) -> Array:
        """The spacing of this type at float64 values."""
        power_of_two = (np.asarray(values).view(np.int64) & _EXPONENT_BITS).view(np.float64)
        return np.asarray(np.maximum(power_of_two, self.tiny) * (2 * self.roundoff))

    def rounds_at_random(self, values: Array) -> bool:
        """Whether the values are so like noise that errors in rounding sums of them to this type cancel."""
        some = values.flat[:4096].astype(np.float64)
        some = some[np.isfinite(some)]
        bends = np.diff(some, 2)
        if some.size < 256 or min(np.unique(some).size, np.unique(bends).size) < 32:
            return False
        # Along a ramp every sum rounds the same way. Among wide magnitudes one term decides each sum.
        usual, large = np.percentile(np.abs(some), (50, 90))
        roughness = np.median(np.abs(bends))
        return bool(roughness >= 4 * self.ulp(np.array(usual)) and large <= 32 * usual)


FORMATS = {name: Format(name) for name in ("float64", "float32", "float16", "bfloat16")}
FLOAT64, FLOAT32 = FORMATS["float64"], FORMATS["float32"]
