"""Multiplying integers by a real factor, in 32-bit fixed point."""

import math
from collections.abc import Callable

import numpy as np

from ..accepted import Array

Rescale = Callable[[Array, float], Array]


def as_stored(scale: float) -> float:
    """A model holds each scale in float32."""
    return float(np.float32(scale))


def split(factor: float) -> tuple[int, int]:
    """A factor as a multiplier of 31 fractional bits, and a power of two."""
    fraction, exponent = math.frexp(factor)
    multiplier = math.floor(fraction * 2**31 + 0.5)
    return (2**30, exponent + 1) if multiplier == 2**31 else (multiplier, exponent)


def shifted_right(values: Array, bits: int) -> Array:
    """values / 2^bits, with halves rounded away from zero."""
    return np.asarray(np.sign(values) * ((np.abs(values) + (1 << bits) // 2) >> bits))


def rounded_twice(values: Array, factor: float) -> Array:
    """int64 values times the factor. The high half of the product is rounded with halves up, then shifted."""
    multiplier, exponent = split(factor)
    high = ((values << max(exponent, 0)) * multiplier + 2**30) >> 31
    return shifted_right(high, max(-exponent, 0))
