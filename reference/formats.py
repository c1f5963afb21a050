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


def is_varied(values: Array) -> bool:
    """Whether there are so many values, and so many different ones, that errors in rounding them cancel."""
    return values.size >= 256 and np.unique(comparable(values.flat[:4096])).size >= 32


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


FORMATS = {name: Format(name) for name in ("float64", "float32", "float16", "bfloat16")}
FLOAT64, FLOAT32 = FORMATS["float64"], FORMATS["float32"]
